//! Showing a fabric: its explorable picture, and the shape of a dragonfly or a torus.

use fabricalc_fabric::device::Device;
use fabricalc_fabric::groups::Family;
use fabricalc_figures::drawing::Action;
use fabricalc_kit::view::{Annotate, View};

use super::diagram::Diagram;
use super::scene::builder::Builder;
use super::{dragonfly_picture, torus_picture};

/// Nothing for a fat-tree, whose rows are its shape. `wanted` is kept in view, and `turn_to` is
/// what makes another switch the wanted one.
pub fn shape(
    builder: &Builder,
    wanted: Option<Device>,
    turn_to: &dyn Fn(Device) -> Action,
    view: &mut View,
) {
    let groups = &builder.graph.groups;
    if groups.family == Family::Tree {
        return;
    }
    let diagram = Diagram::new(builder.graph, &builder.scene, wanted, turn_to);
    let block = match groups.family {
        Family::Torus(lattice) => {
            view.drawing("Shape", &|sheet| torus_picture::draw(&diagram, lattice, sheet))
        }
        _ => view.drawing("Shape", &|sheet| dragonfly_picture::draw(&diagram, sheet)),
    };
    let which = match groups.networks() {
        1 => String::new(),
        _ => format!(" This is {} {}.", groups.network_noun(), diagram.network),
    };
    block.caption(format!(
        "The same fabric in the same colours. A line stands for all the links between its ends.{which}"
    ));
}
