//! Pictures of many senders behind fewer links: a node's GPUs behind its NICs, and a leaf's hosts
//! behind its uplinks.

use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Anchor, Frame, Paint, Sheet};
use fabricalc_model::show;

/// More things in a row than this are not drawn one by one.
const MOST_DRAWN: u64 = 64;
const WIDEST_PITCH: f64 = 56.0;
const BUSY: Paint = Paint::fill(Ink::Accent);
const IDLE: Paint = Paint::boxed(Ink::Soft, Ink::Wire);
const SHORT: Paint = Paint::fill(Ink::Second);

pub struct Funnel<'a> {
    /// What is between the two rows, such as `The leaf`.
    pub middle: &'a str,
    pub senders: Side<'a>,
    pub outlets: Side<'a>,
    /// How many of the senders send.
    pub busy: u64,
    /// What those offer in all, and what the outlets can carry.
    pub offered_gbs: f64,
    pub carried_gbs: f64,
}

#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub count: u64,
    pub noun: &'a str,
}

impl Funnel<'_> {
    /// Returns the height used. The two bands are as wide as their rates.
    pub fn draw(&self, sheet: &mut Sheet) -> f64 {
        let is_short = self.offered_gbs > self.carried_gbs * (1.0 + 1e-9);
        let (centre, room) = (sheet.width / 2.0, sheet.width - 24.0);
        let width = |gbs: f64| (0.8 * room * gbs / self.offered_gbs.max(self.carried_gbs)).max(1.5);
        let outlet = if is_short { SHORT } else { BUSY };
        let [carried, offered] = [self.carried_gbs, self.offered_gbs].map(show::gbs);
        let outlets = show::counted(self.outlets.count, self.outlets.noun);
        let senders = show::counted(self.busy, self.senders.noun);
        sheet.text(
            (centre, 8.0),
            &format!("{outlets}: {carried} in all"),
            Anchor::Middle,
            Ink::Text,
        );
        draw_row(sheet, 20.0, self.outlets, self.outlets.count, outlet);
        sheet.rect(
            Frame::around((centre, 62.0), width(self.carried_gbs), 40.0),
            0.0,
            outlet.faded(0.4),
        );
        sheet.rect(
            Frame::around((centre, 126.0), width(self.offered_gbs), 40.0),
            0.0,
            BUSY.faded(0.4),
        );
        sheet.labelled(
            Frame::around((centre, 94.0), 0.8 * room + 16.0, 24.0),
            self.middle,
            Paint::boxed(Ink::Panel, Ink::Muted),
        );
        draw_row(sheet, 150.0, self.senders, self.busy, BUSY);
        sheet.text(
            (centre, 181.0),
            &format!("{senders} could send {offered}"),
            Anchor::Middle,
            Ink::Text,
        );
        sheet.legend(190.0, &[(BUSY, "in use"), (SHORT, "the bottleneck"), (IDLE, "idle")])
    }
}

/// The first `busy` have the paint.
fn draw_row(sheet: &mut Sheet, y: f64, Side { count, noun }: Side, busy: u64, paint: Paint) {
    let drawn = count.min(MOST_DRAWN);
    let pitch = ((sheet.width - 24.0) / drawn as f64).min(WIDEST_PITCH);
    let left = (sheet.width - pitch * drawn as f64) / 2.0;
    for nth in 0..drawn {
        let frame = Frame::new(left + pitch * (nth as f64 + 0.08), y, pitch * 0.84, 18.0);
        let label = if pitch >= WIDEST_PITCH && noun.len() < 5 { noun } else { "" };
        sheet.labelled(frame, label, if nth * count < busy * drawn { paint } else { IDLE });
    }
}
