//! The inputs that describe the hall, and the nodes as things that stand in it.

use fabricalc_catalogue::nodes::{self, Node};
use fabricalc_fabric::spec::{Layout, Spec};
use fabricalc_kit::field::{Accepts, Field};
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::values::Values;
use fabricalc_model::read::Unit;
use fabricalc_model::units::Watts;
use fabricalc_ordering::brief::{Hall, LeafPlace};

use super::cluster::ClusterInput;
use super::matched::Matched;

const FLOOR: &str = "Floor";

/// The inputs that say how racks are filled.
pub const RACKING: [&str; 6] =
    ["rack-kw", "rack-units", "leaf-place", "racks-per-row", "node-kw", "node-units"];

/// The least that a rack's default power leaves for switches, beside its nodes.
const SWITCH_ALLOWANCE: Watts = Watts(4000.0);
/// The least height that NVIDIA advises.
const USUAL_RACK_UNITS: u32 = 48;
const MOST_RACK_UNITS: u32 = 100;

const fn kilowatts(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Plain("kW"), 0.1, 10_000.0, default).under(FLOOR)
}

inputs! {
    pub struct FloorInput: Extra {
        /// Places everything in racks, and chooses each cable's medium by its length.
        floor: bool = Field::new("Lay out the floor", Accepts::Flag, "off").under(FLOOR),
        /// Where the leaves stand; by default on top of the racks for a top-of-rack layout or a torus, and
        /// otherwise in the middle of their nodes' row.
        leaf_place: Option<LeafPlace> =
            Field::choice::<LeafPlace>("Leaves stand in", "auto").optional().under(FLOOR),
        /// The most that a rack may draw; by default enough for the usual number of these nodes,
        /// and a leaf.
        rack_kw: f64 = kilowatts("Rack power", "45").derived(usual_rack_kw),
        /// The height of a rack.
        rack_units: u32 = Field::count("Rack units", 1, MOST_RACK_UNITS, "48")
            .under(FLOOR)
            .derived(|values| Some(node_in(values).rack_units.max(USUAL_RACK_UNITS).into())),
        /// The most racks in a row; by default what makes the hall about square.
        racks_per_row: Option<u32> =
            Field::count("Racks in a row", 1, 10_000, "auto").optional().under(FLOOR),
        /// The most that a node draws; by default the preset's, or an estimate from its GPUs.
        node_kw: Option<f64> = kilowatts("Node power", "auto").optional(),
        /// The height of a node; by default the preset's, or an estimate from its GPUs.
        node_units: Option<u32> =
            Field::count("Node rack units", 1, MOST_RACK_UNITS, "auto").optional().under(FLOOR),
    }
}

impl FloorInput {
    pub fn hall(&self, spec: &Spec) -> Hall {
        let usual = match spec.layout {
            Layout::TopOfRack | Layout::Torus => LeafPlace::TopOfRack,
            _ => LeafPlace::MiddleOfRow,
        };
        Hall {
            rack_power: Watts(1000.0 * self.rack_kw),
            rack_units: self.rack_units,
            leaves: self.leaf_place.filter(|_| !spec.is_on_chip).unwrap_or(usual),
            racks_per_row: self.racks_per_row,
        }
    }

    /// The preset's node, unless its GPUs have been changed for others that draw more or less.
    pub fn node(&self, cluster: &ClusterInput) -> Node {
        let estimate = nodes::estimated(&cluster.gpu, cluster.gpus_per_node);
        let is_alike = |own: &Node| nodes::estimated(own.gpu, own.gpus).power == estimate.power;
        let node = cluster.system().map(|system| system.node).filter(is_alike).unwrap_or(estimate);
        Node {
            power: self.node_kw.map_or(node.power, |kw| Watts(1000.0 * kw)),
            rack_units: self.node_units.unwrap_or(node.rack_units),
            ..node
        }
    }
}

fn node_in(values: &Values) -> Node {
    FloorInput::from_values(values).node(&ClusterInput::from_values(values))
}

fn usual_rack_kw(values: &Values) -> Option<f64> {
    let node = node_in(values);
    let nodes = node.power * f64::from(node.per_rack) + node.rest_of_rack.unwrap_or_default().1;
    let leaf = Matched::of(values).switch.map_or(0.0, |switch| switch.most.0);
    Some(((nodes.0 + leaf.max(SWITCH_ALLOWANCE.0)) / 1000.0).ceil())
}
