//! The inputs that say how a fabric is packaged and priced.

use fabricalc_catalogue::part::{Kind, Part};
use fabricalc_cluster::bill::Sparing;
use fabricalc_cluster::description::Description;
use fabricalc_cluster::parts::Parts;
use fabricalc_fabric::device::Role;
use fabricalc_kit::field::{Accepts, Field, Place};
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::values::Values;
use fabricalc_model::read::Unit;
use fabricalc_model::round;
use fabricalc_model::units::{Dollars, Watts};
use fabricalc_model::value::Value;
use fabricalc_ordering::prices::list::PriceList;
use fabricalc_ordering::prices::text;

use super::failures::STOCK;
use super::matched::Matched;

const PARTS: &str = "Parts and power";
pub const PRICES: &str = "Prices";

/// The figures of any cable or transceiver, whose place the price list takes on a floor.
pub const LINK_FIGURES: [&str; 5] = [
    "transceiver-watts",
    "node-transceiver-watts",
    "cable-price",
    "transceiver-price",
    "node-transceiver-price",
];

type Derive = fn(&Values) -> Option<f64>;

/// In the first links it was the placeholder whatever the part.
const fn watts(label: &'static str, placeholder: &'static str, listed: Derive) -> Field {
    let field = Field::number(label, Unit::Plain("W"), 0.0, 1e6, placeholder);
    field.under(PARTS).derived(listed).in_first_links(placeholder)
}

const fn price(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Dollars, 0.0, 1e9, default).under(PRICES)
}

const fn listed_price(label: &'static str, placeholder: &'static str, listed: Derive) -> Field {
    price(label, placeholder).derived(listed).in_first_links(placeholder)
}

inputs! {
    pub struct PartsInput: Extra {
        /// Logical ports that share one cage, and so one transceiver, on a switch.
        ports_per_cage: u32 = Field::count("Ports per switch cage", 1, 16, "2")
            .under(PARTS)
            .derived(|values| Some(Matched::of(values).ports_per_cage?.into())),
        /// Logical ports that share one cage on a node.
        node_ports_per_cage: u32 = Field::count("Ports per node cage", 1, 16, "1").under(PARTS),
        /// Logical links that are bought as one cable, where they join the same two cages.
        links_per_cable: u32 = Field::count("Links per cable", 1, 16, "1").under(PARTS),
        /// Spares of every part, rounded up. They cost money but take no rack space or power.
        spares_percent: f64 =
            Field::number("Flat share", Unit::Plain("%"), 0.0, 100.0, "2").under(STOCK), /// The height of a switch; by default its model's.
        switch_rack_units: u32 = Field::count("Switch rack units", 1, 64, "1")
            .under(PARTS)
            .derived(|values| Some(Matched::of(values).switch?.rack_units.into())),
        /// The typical power of a switch without transceivers; by default its model's, or a
        /// QM9700's.
        switch_watts: Watts =
            watts("Switch power", "747", |values| Some(Matched::of(values).switch?.typical.0)),
        /// The most that a switch's transceiver draws; by default its model's, or a twin 400G
        /// module's.
        transceiver_watts: Watts =
            watts("Switch optic power", "17", |values| Some(Matched::of(values).modules?[0].most.0)),
        /// The most that a node's transceiver draws; by default its model's, or a placeholder.
        node_transceiver_watts: Watts =
            watts("Node optic power", "9", |values| Some(Matched::of(values).modules?[1].most.0)),
        /// The price of a switch; by default its model's, or a placeholder.
        switch_price: Dollars = listed_price("Switch price", "30000", |values| {
            Some(Matched::of(values).switch?.price.0)
        }),
        /// The price of a leaf; by default its model's, or its share of a switch's by ports.
        leaf_price: Option<Dollars> = price("Leaf price", "auto").optional(),
        /// The price of a cable, without a floor; the default is a placeholder.
        cable_price: Dollars = price("Cable price", "100"),
        /// The price of a switch's transceiver; by default its model's, or a placeholder.
        transceiver_price: Dollars = listed_price("Switch optic price", "1000", |values| {
            Some(Matched::of(values).modules?[0].price.0)
        }),
        /// The price of a node's transceiver; by default its model's, or a placeholder.
        node_transceiver_price: Dollars = listed_price("Node optic price", "600", |values| {
            Some(Matched::of(values).modules?[1].price.0)
        }),
        /// Changes to the price list, such as QM9700=31000;MCP4Y10=none. A price list's CSV file
        /// fills this in.
        prices: Option<String> =
            Field::new("Your changes", Accepts::List(';'), "none").optional().at(Place::Figure),
    }
}

impl PartsInput {
    pub fn price_list(&self) -> Result<PriceList, Refusal> {
        text::read(self.prices.as_deref().unwrap_or_default())
            .map_err(|why| Refusal::of("prices", why))
    }

    /// The spine has the figures of the inputs, and another tier those of its own model.
    pub fn parts(
        &self,
        description: &Description,
        matched: &Matched,
        prices: &PriceList,
        has_floor: bool,
        spares: Sparing,
    ) -> Parts {
        let spec = &description.spec;
        let named = |part: Option<&Part>| part.cloned().unwrap_or(Part::new("", Kind::Nic, 0, 0.0));
        let optic = |part: Option<&Part>, power: Watts, price: Dollars| {
            let listed = named(part);
            let typical = if listed.most == power { listed.typical } else { power };
            Part { typical, most: power, price, ..listed }
        };
        let cages = f64::from(spec.radix.div_ceil(self.ports_per_cage));
        let most = match &matched.switch {
            Some(listed) if listed.typical == self.switch_watts => listed.most,
            _ => self.switch_watts + self.transceiver_watts * cages,
        };
        let spine = Part {
            rack_units: self.switch_rack_units,
            typical: self.switch_watts,
            most,
            price: self.switch_price,
            ..named(matched.switch.as_ref())
        };
        let own = description.switch_models.map(|model| Some(&prices.entry(&model?.name)?.part));
        let leaf = own[0].cloned().unwrap_or_else(|| share(&spine, spec.leaf_ports(), spec.radix));
        let leaf = Part { price: self.leaf_price.unwrap_or(leaf.price), ..leaf };
        let per_cage = |model: Option<&Part>| {
            model.and_then(|own| own.ports_per_cage(spec.port_rate)).unwrap_or(self.ports_per_cage)
                as u16
        };
        let [in_switch, in_node] = [0, 1].map(|end| matched.modules.as_ref().map(|own| &own[end]));
        let mut ports_per_cage = [own[0], None, own[2]].map(per_cage);
        let mut switches = [leaf, spine.clone(), own[2].cloned().unwrap_or(spine)];
        for ((switch, role), per_cage) in
            switches.iter_mut().zip(Role::SWITCHES).zip(ports_per_cage)
        {
            // Without a floor, an unlisted switch has the transceivers that the inputs describe.
            if has_floor || !switch.name.is_empty() {
                *switch = prices.fully_fitted(
                    switch,
                    spec.ports_of(role),
                    per_cage.into(),
                    spec.port_rate,
                );
            }
        }
        if spec.is_on_chip {
            (switches, ports_per_cage) = ([(); 3].map(|()| named(None)), [1; 3]);
        }
        Parts {
            switches,
            ports_per_cage,
            node_ports_per_cage: self.node_ports_per_cage as u16,
            links_per_cable: self.links_per_cable,
            spares,
            are_on_chip: spec.is_on_chip,
            switch_transceiver: optic(in_switch, self.transceiver_watts, self.transceiver_price),
            node_transceiver: optic(
                in_node,
                self.node_transceiver_watts,
                self.node_transceiver_price,
            ),
            cable: Part { price: self.cable_price, ..named(None) },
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

/// A leaf with fewer ports than a switch has that share of its figures.
fn share(switch: &Part, ports: u32, of: u32) -> Part {
    if ports == of {
        return switch.clone();
    }
    let share = f64::from(ports) / f64::from(of);
    Part {
        name: "".into(),
        rack_units: round::ceil(f64::from(switch.rack_units) * share) as u32,
        typical: switch.typical * share,
        most: switch.most * share,
        price: switch.price * share,
        ..switch.clone()
    }
}
