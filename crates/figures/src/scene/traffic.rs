//! Drawing data on its way.

use super::bands::Course;
use super::inside::SCALE_UP_Y;
use super::model::{Move, Spot};
use super::stage::Stage;
use crate::Ink;
use crate::drawing::{Paint, Sheet};
use crate::outline::Outline;

/// The stylesheet sends dots along a path of this class, unless the reader wants no motion.
const FLOWING: &str = "flowing";

pub fn draw(stage: &Stage, sheet: &mut Sheet) {
    let moves = stage.moves();
    let width = if moves.len() > 4 { 1.6 } else { 2.4 };
    for is_cut in [true, false] {
        let (mut outline, mut ends) = (Outline::default(), Vec::new());
        for own in moves.iter().filter(|own| own.is_cut == is_cut) {
            trace(stage, own, &mut outline);
            ends.extend(own.spots.last().and_then(|&spot| stage.point_of(spot)));
        }
        let ink = if is_cut { Ink::Fault } else { Ink::Text };
        sheet.path(&outline, Paint::stroke(Ink::Panel, width + 2.0).faded(0.85), None);
        if is_cut {
            sheet.path(&outline, Paint::stroke(ink, width).dashed(), None);
            continue;
        }
        sheet.path(&outline, Paint::stroke(ink, width), None);
        sheet.path(&outline, Paint::stroke(Ink::Accent, width + 5.0).faded(0.0), Some(FLOWING));
        for end in ends {
            sheet.circle(end, width + 1.2, Paint::boxed(ink, Ink::Panel));
        }
    }
}

/// A hop to or from a row that is not shown is left out.
fn trace(stage: &Stage, own: &Move, outline: &mut Outline) {
    let mut is_joined = false;
    for hop in own.spots.windows(2) {
        let Some((from, to)) = stage.point_of(hop[0]).zip(stage.point_of(hop[1])) else {
            is_joined = false;
            continue;
        };
        if !is_joined {
            outline.start(from);
        }
        is_joined = true;
        let lane = stage.lane_of(hop[0].device()).expect("it has a point");
        match (hop[0], hop[1]) {
            // Between two GPUs it dips to their scale-up links.
            (Spot::Gpu(..), Spot::Gpu(..)) => {
                outline.bend([from.1 + (lane.y + SCALE_UP_Y - from.1) / 0.75; 2], to);
            }
            (a, b) if a.device() == b.device() && lane.row.holds_nodes => outline.line(to),
            (a, b) if a.device() == b.device() => outline.bend([lane.y + lane.height / 2.0; 2], to),
            _ if (lane.y..lane.y + lane.height).contains(&to.1) => {
                outline.bend(Course { ends: [(from.0, lane.y), (to.0, lane.y)] }.pulls(), to);
            }
            _ => outline.bend(Course { ends: [from, to] }.pulls(), to),
        }
    }
}
