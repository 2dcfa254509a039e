//! Predicted times against measured ones, on equal logarithmic axes.

use crate::Ink;
use crate::axis::{Axis, Quantity};
use crate::drawing::{Action, Anchor, Frame, Paint, Sheet};

const LEFT: f64 = 52.0;
const TOP: f64 = 22.0;
const TALLEST: f64 = 400.0;

const DOT: Paint = Paint::boxed(Ink::Accent, Ink::Panel);
const OUTLIER: Paint = Paint::boxed(Ink::Second, Ink::Panel);
const EQUAL: Paint = Paint::stroke(Ink::Muted, 1.0);

pub struct Dot {
    pub measured_s: f64,
    pub predicted_s: f64,
    pub tip: String,
    pub action: Action,
}

/// `band` is the least and the most that measured over predicted should be. Returns the height used.
pub fn draw(sheet: &mut Sheet, dots: &[Dot], band: [f64; 2]) -> f64 {
    let (axis, width) = (Axis::log("", Quantity::Seconds), sheet.width - LEFT - 22.0);
    let height = width.min(TALLEST);
    let times = dots.iter().flat_map(|dot| [dot.measured_s, dot.predicted_s]);
    let (least, most) =
        times.fold((f64::MAX, 0.0_f64), |(least, most), own| (least.min(own), most.max(own)));
    let (least, most) = (least / band[1], most * band[1]);
    let place = |seconds: f64| (seconds / least).ln() / (most / least).ln();
    let at = |measured, predicted| {
        (LEFT + place(measured) * width, TOP + (1.0 - place(predicted)) * height)
    };

    let ticks = axis.fit([least, most].into_iter(), (width / 42.0) as usize, false).ticks;
    for tick in ticks.into_iter().filter(|tick| (least..=most).contains(tick)) {
        let ((x, y), label, rule) =
            (at(tick, tick), axis.quantity.show(tick), Paint::stroke(Ink::Line, 1.0));
        sheet.line(&[(x, TOP), (x, TOP + height)], rule);
        sheet.line(&[(LEFT, y), (LEFT + width, y)], rule);
        sheet.text((x, TOP + height + 11.0), &label, Anchor::Middle, Ink::Muted);
        sheet.text((LEFT - 6.0, y), &label, Anchor::End, Ink::Muted);
    }
    sheet.text((0.0, 7.0), "Predicted", Anchor::Start, Ink::Text);
    sheet.text((LEFT + width / 2.0, TOP + height + 28.0), "Measured", Anchor::Middle, Ink::Text);

    let [low, high] = band;
    sheet.line(&[at(least, least), at(most, most)], EQUAL);
    sheet.line(&[at(least, least / low), at(most * low, most)], EQUAL.dashed());
    sheet.line(&[at(least * high, least), at(most, most / high)], EQUAL.dashed());
    for dot in dots {
        let centre = at(dot.measured_s, dot.predicted_s);
        sheet.item(&dot.tip, Some(&dot.action), |sheet| {
            if (low..=high).contains(&(dot.measured_s / dot.predicted_s)) {
                sheet.circle(centre, 4.5, DOT);
            } else {
                sheet.rect(Frame::around(centre, 9.0, 9.0), 1.0, OUTLIER);
            }
        });
    }
    let legend = [
        (DOT, "inside the band"),
        (OUTLIER, "outside it"),
        (EQUAL, "no error"),
        (EQUAL.dashed(), "the band"),
    ];
    sheet.legend(TOP + height + 40.0, &legend)
}
