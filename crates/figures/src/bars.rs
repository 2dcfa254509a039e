//! Horizontal bars, each of one or more parts.

use crate::drawing::{Anchor, Frame, Paint, Sheet, TEXT_SIZE, clipped};
use crate::{Ink, text_width};

const PITCH: f64 = 26.0;

pub struct Bar {
    pub label: String,
    /// A length for each of the legend's entries.
    pub parts: Vec<f64>,
    /// Written at the end of the bar.
    pub total: String,
}

/// Returns the height used. `show` writes a part's length in its read-out.
pub fn draw(
    sheet: &mut Sheet,
    bars: &[Bar],
    legend: &[(Paint, &str)],
    show: fn(f64) -> String,
) -> f64 {
    let widest = |text: fn(&Bar) -> &str| {
        bars.iter().map(|bar| text_width(text(bar), TEXT_SIZE)).fold(0.0, f64::max)
    };
    let left = widest(|bar| &bar.label).min(sheet.width * 0.35) + 10.0;
    let longest = bars.iter().map(|bar| bar.parts.iter().sum()).fold(f64::MIN_POSITIVE, f64::max);
    let room = sheet.width - left - widest(|bar| &bar.total) - 8.0;
    for (row, bar) in bars.iter().enumerate() {
        let (mut x, y) = (left, (row as f64 + 0.5) * PITCH);
        sheet.text((0.0, y), &clipped(&bar.label, left - 8.0), Anchor::Start, Ink::Text);
        for (&part, &(paint, meaning)) in
            bar.parts.iter().zip(legend).filter(|(part, _)| **part > 0.0)
        {
            let frame = Frame::new(x, y - 8.0, (part / longest * room).max(1.0), 16.0);
            sheet.item(&format!("{}, {meaning}: {}", bar.label, show(part)), None, |sheet| {
                sheet.rect(frame, 1.0, paint);
            });
            x += frame.width;
        }
        sheet.text((x + 6.0, y), &bar.total, Anchor::Start, Ink::Muted);
    }
    let bottom = bars.len() as f64 * PITCH;
    if legend.len() > 1 { sheet.legend(bottom + 4.0, legend) } else { bottom }
}
