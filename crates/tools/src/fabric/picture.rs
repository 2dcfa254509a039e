//! The picture of a fabric, in its family's own shape.

use fabricalc_fabric::groups::Family;
use fabricalc_figures::drawing::Sheet;

use super::diagram::Diagram;
use super::{dragonfly_picture, torus_picture};

/// Returns the height used.
pub fn draw(diagram: &Diagram, sheet: &mut Sheet) -> f64 {
    let bottom = match diagram.graph.groups.family {
        Family::Tree => return diagram.draw_tiers(sheet),
        Family::Dragonfly | Family::DragonflyPlus => dragonfly_picture::draw(diagram, sheet),
        Family::Torus(lattice) => torus_picture::draw(diagram, lattice, sheet),
    };
    sheet.legend(bottom, &diagram.look.legend())
}
