//! Lanes of spans over one axis of time.

use crate::axis::{Axis, Quantity};
use crate::drawing::{Anchor, Frame, Paint, Sheet, TEXT_SIZE};
use crate::{Ink, text_width};

const PITCH: f64 = 26.0;

pub struct Lane {
    pub label: String,
    pub spans: Vec<Span>,
}

pub struct Span {
    pub start_s: f64,
    pub seconds: f64,
    pub paint: Paint,
    /// What it is, for its read-out.
    pub meaning: String,
}

/// The axis is in seconds or in hours. Returns the height used.
pub fn draw(sheet: &mut Sheet, lanes: &[Lane], unit: Quantity, legend: &[(Paint, &str)]) -> f64 {
    let left =
        lanes.iter().map(|lane| text_width(&lane.label, TEXT_SIZE)).fold(0.0, f64::max) + 10.0;
    let (room, bottom) = (sheet.width - left - 22.0, lanes.len() as f64 * PITCH);
    let spans = lanes.iter().flat_map(|lane| &lane.spans);
    let end_s = spans.map(|span| span.start_s + span.seconds).fold(f64::MIN_POSITIVE, f64::max);
    let x = |seconds: f64| left + seconds / end_s * room;

    let (axis, unit_s) =
        (Axis::linear("", unit), if unit == Quantity::Hours { 3600.0 } else { 1.0 });
    for tick in axis.fit([0.0, end_s / unit_s].into_iter(), (room / 80.0) as usize, false).ticks {
        let (label, tick) = (unit.show(tick), tick * unit_s);
        if tick <= end_s {
            sheet.line(&[(x(tick), 0.0), (x(tick), bottom)], Paint::stroke(Ink::Line, 1.0));
            sheet.text((x(tick), bottom + 10.0), &label, Anchor::Middle, Ink::Muted);
        }
    }
    for (row, lane) in lanes.iter().enumerate() {
        let y = (row as f64 + 0.5) * PITCH;
        sheet.text((0.0, y), &lane.label, Anchor::Start, Ink::Text);
        for span in lane.spans.iter().filter(|span| span.seconds > 0.0) {
            let frame =
                Frame::new(x(span.start_s), y - 8.0, (span.seconds / end_s * room).max(1.5), 16.0);
            let tip = format!("{}: {}", span.meaning, unit.show(span.seconds / unit_s));
            sheet.item(&tip, None, |sheet| sheet.rect(frame, 1.0, span.paint));
        }
    }
    sheet.legend(bottom + 24.0, legend)
}
