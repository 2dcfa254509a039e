//! Things that can be chosen, as points on two axes, with a line through the best of them.

use crate::axis::{Axis, Scale};
use crate::drawing::{Action, Anchor, Frame, Paint, Sheet, TEXT_SIZE};
use crate::{Ink, text_width};

const TOP: f64 = 26.0;
const HEIGHT: f64 = 230.0;
/// Kept free at each end of an axis, as a share of it.
const MARGIN: f64 = 0.07;

const TAG_HEIGHT: f64 = 14.0;
/// Where a label may stand from its point, the best first: to the right in its own widths, and down.
const TAG_PLACES: [(f64, f64); 5] =
    [(0.0, -17.0), (0.65, -10.0), (-0.65, -10.0), (0.0, 17.0), (0.0, -32.0)];

const LINE: Paint = Paint::stroke(Ink::Accent, 1.2);
const LIMIT: Paint = Paint::stroke(Ink::Second, 1.0).dashed();
const OTHER: Paint = Paint::boxed(Ink::Panel, Ink::Muted);
const UNBEATEN: Paint = Paint::boxed(Ink::Accent, Ink::Panel);
const RING: Paint = Paint::stroke(Ink::Text, 1.4);

pub struct Plot {
    pub x: Axis,
    pub y: Axis,
    pub spots: Vec<Spot>,
    /// Where the limits lie on the two axes.
    pub limits: [Option<f64>; 2],
}

pub struct Spot {
    pub x: f64,
    pub y: f64,
    pub is_on_frontier: bool,
    /// Written beside it, with a ring round it. Empty for most.
    pub label: &'static str,
    pub tip: String,
    pub action: Option<Action>,
}

/// A scale that spans its values and little more, since their differences are the point.
fn fitted(axis: &Axis, values: impl Iterator<Item = f64> + Clone, ticks: f64) -> Scale {
    let (least, most) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
    let margin = MARGIN * (most - least).max(most / 50.0);
    axis.fit([(least - margin).max(0.0), most + margin].into_iter(), ticks as usize, false)
}

/// The place for the label of the point `at` that is clear of other labels and hides fewest dots.
fn place_tag(
    at: (f64, f64),
    width: f64,
    [left, right]: [f64; 2],
    tags: &[Frame],
    dots: &[Frame],
) -> Frame {
    let frames = TAG_PLACES.map(|(widths, down)| {
        let centre = (at.0 + widths * width).clamp(left + width / 2.0, right - width / 2.0);
        Frame::around((centre, at.1 + down), width, TAG_HEIGHT)
    });
    let is_free = |frame: &Frame| !tags.iter().any(|tag| overlap(tag, frame));
    let hidden = |frame: &Frame| dots.iter().filter(|dot| overlap(dot, frame)).count();
    frames.into_iter().filter(is_free).min_by_key(hidden).unwrap_or(frames[0])
}

fn overlap(a: &Frame, b: &Frame) -> bool {
    let (at, other) = (a.centre(), b.centre());
    (at.0 - other.0).abs() < a.width.midpoint(b.width)
        && (at.1 - other.1).abs() < a.height.midpoint(b.height)
}

impl Plot {
    /// There is at least one spot. Returns the height used.
    pub fn draw(&self, sheet: &mut Sheet) -> f64 {
        let across = fitted(&self.x, self.spots.iter().map(|spot| spot.x), sheet.width / 85.0);
        let up = fitted(&self.y, self.spots.iter().map(|spot| spot.y), 6.0);
        let labels: Vec<_> =
            up.ticks.iter().map(|&tick| (tick, self.y.quantity.show(tick))).collect();
        let left = labels.iter().map(|own| text_width(&own.1, TEXT_SIZE)).fold(0.0, f64::max) + 8.0;
        let (right, bottom) = (sheet.width - 14.0, TOP + HEIGHT);
        let x = |value: f64| left + across.place(value) * (right - left);
        let y = |value: f64| bottom - up.place(value) * HEIGHT;

        let rule = Paint::stroke(Ink::Line, 1.0);
        for (tick, label) in &labels {
            sheet.line(&[(left, y(*tick)), (right, y(*tick))], rule);
            sheet.text((left - 6.0, y(*tick)), label, Anchor::End, Ink::Muted);
        }
        for &tick in &across.ticks {
            sheet.line(&[(x(tick), TOP), (x(tick), bottom)], rule);
            sheet.text(
                (x(tick), bottom + 11.0),
                &self.x.quantity.show(tick),
                Anchor::Middle,
                Ink::Muted,
            );
        }
        sheet.text((0.0, 8.0), &self.y.label, Anchor::Start, Ink::Text);
        sheet.text((left.midpoint(right), bottom + 28.0), &self.x.label, Anchor::Middle, Ink::Text);

        let mut legend = vec![(UNBEATEN, "on the frontier"), (OTHER, "timed, and beaten")];
        let limits = [
            self.limits[0]
                .map(x)
                .filter(|at| (left..right).contains(at))
                .map(|at| [(at, TOP), (at, bottom)]),
            self.limits[1]
                .map(y)
                .filter(|at| (TOP..bottom).contains(at))
                .map(|at| [(left, at), (right, at)]),
        ];
        for line in limits.iter().flatten() {
            sheet.line(line, LIMIT);
        }
        legend.extend(limits.iter().any(Option::is_some).then_some((LIMIT, "your limit")));

        let unbeaten = self.spots.iter().filter(|spot| spot.is_on_frontier);
        let mut line: Vec<_> = unbeaten.map(|spot| (x(spot.x), y(spot.y))).collect();
        line.sort_by(|a, b| a.0.total_cmp(&b.0));
        sheet.line(&line, LINE);
        let mut spots: Vec<&Spot> = self.spots.iter().collect();
        spots.sort_by_key(|spot| (!spot.label.is_empty(), spot.is_on_frontier));
        let mut tags: Vec<Frame> = Vec::new();
        let dot = |spot: &Spot| Frame::around((x(spot.x), y(spot.y)), 8.0, 8.0);
        let dots: Vec<Frame> = self.spots.iter().map(dot).collect();
        for spot in spots {
            let at = (x(spot.x), y(spot.y));
            sheet.item(&spot.tip, spot.action.as_ref(), |sheet| {
                let (radius, paint) =
                    if spot.is_on_frontier { (4.5, UNBEATEN) } else { (3.0, OTHER) };
                sheet.circle(at, radius, paint);
            });
            if !spot.label.is_empty() {
                sheet.circle(at, 7.0, RING);
                let width = text_width(spot.label, TEXT_SIZE) + 6.0;
                let frame = place_tag(at, width, [left, sheet.width], &tags, &dots);
                sheet.tag(frame.centre(), spot.label, Ink::Text);
                tags.push(frame);
            }
        }
        sheet.legend(bottom + 38.0, &legend)
    }
}
