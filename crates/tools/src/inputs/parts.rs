//! The inputs that say how a fabric is packaged and priced.

use fabricalc_cluster::bill::{Part, Parts};
use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_model::read::Unit;
use fabricalc_model::units::{Dollars, Watts};
use fabricalc_model::value::Value;

const PARTS: &str = "Parts and power";
const PRICES: &str = "Prices (placeholders)";

const fn watts(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Plain("W"), 0.0, 1e6, default).under(PARTS)
}

const fn price(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Dollars, 0.0, 1e9, default).under(PRICES)
}

inputs! {
    pub struct PartsInput {
        /// Logical ports that share one cage, and so one transceiver, on a switch.
        ports_per_cage: u32 = Field::count("Ports per switch cage", 1, 16, "2").under(PARTS),
        /// Logical ports that share one cage on a node.
        node_ports_per_cage: u32 = Field::count("Ports per node cage", 1, 16, "1").under(PARTS),
        /// Logical links that are bought as one cable.
        links_per_cable: u32 = Field::count("Links per cable", 1, 16, "1").under(PARTS),
        /// Spares of every part, rounded up. They cost money but take no rack space or power.
        spares_percent: f64 =
            Field::number("Spares", Unit::Plain("%"), 0.0, 100.0, "2").under(PARTS),
        /// The height of a switch.
        switch_rack_units: u32 = Field::count("Switch rack units", 1, 64, "1").under(PARTS),
        /// The power of a switch without transceivers; by default a QM9700's typical figure.
        switch_watts: Watts = watts("Switch power", "747"),
        /// The power of a switch's transceiver; by default the most that a twin 400G module draws.
        transceiver_watts: Watts = watts("Switch optic power", "17"),
        /// The power of a node's transceiver; the default is a placeholder.
        node_transceiver_watts: Watts = watts("Node optic power", "9"),
        /// The price of a switch; the default is a placeholder.
        switch_price: Dollars = price("Switch price", "30000"),
        /// The price of a leaf; by default a switch's, or its share of that by ports if it is
        /// smaller.
        leaf_price: Option<Dollars> = price("Leaf price", "auto").optional(),
        /// The price of a cable; the default is a placeholder.
        cable_price: Dollars = price("Cable price", "100"),
        /// The price of a switch's transceiver; the default is a placeholder.
        transceiver_price: Dollars = price("Switch optic price", "1000"),
        /// The price of a node's transceiver; the default is a placeholder.
        node_transceiver_price: Dollars = price("Node optic price", "600"),
    }
}

impl PartsInput {
    pub fn parts(&self) -> Parts {
        let optic = |power, price| Part { rack_units: 0, power, price };
        Parts {
            ports_per_cage: self.ports_per_cage as u16,
            node_ports_per_cage: self.node_ports_per_cage as u16,
            links_per_cable: self.links_per_cable,
            spares_percent: self.spares_percent,
            switch: Part {
                rack_units: self.switch_rack_units,
                power: self.switch_watts,
                price: self.switch_price,
            },
            leaf_price: self.leaf_price,
            switch_transceiver: optic(self.transceiver_watts, self.transceiver_price),
            node_transceiver: optic(self.node_transceiver_watts, self.node_transceiver_price),
            cable: Part { price: self.cable_price, ..Part::default() },
        }
    }

    /// Whose prices they are, in words.
    pub fn whose_prices(&self) -> &'static str {
        let prices = [
            ("switch_price", self.switch_price),
            ("cable_price", self.cable_price),
            ("transceiver_price", self.transceiver_price),
            ("node_transceiver_price", self.node_transceiver_price),
        ];
        let is_placeholder = |&(name, price): &(&str, Dollars)| {
            Self::fields()
                .iter()
                .any(|field| field.name == name && field.default_value() == Value::Number(price.0))
        };
        if prices.iter().all(is_placeholder) && self.leaf_price.is_none() {
            "placeholder prices"
        } else if prices.iter().any(is_placeholder) {
            "partly placeholder prices"
        } else {
            "your prices"
        }
    }
}
