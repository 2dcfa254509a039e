//! The parts of the price list that the designer's inputs come to. The defaults of their figures
//! are derived from these, so this works on values that may not all be valid.

use fabricalc_catalogue::part::Part;
use fabricalc_catalogue::systems::{SYSTEMS, Switch};
use fabricalc_kit::values::Values;
use fabricalc_model::units::Gbps;
use fabricalc_ordering::prices::list::PriceList;
use fabricalc_ordering::prices::text;

use super::switches::kind_for;

#[derive(Clone, Debug, Default)]
pub struct Matched {
    /// The model that was chosen, or the preset's. Failing those it is the first with the same
    /// ports, if there is a floor or the user has priced it.
    pub switch: Option<Part>,
    pub ports_per_cage: Option<u32>,
    /// For that switch's cages and the nodes', where no floor chooses them.
    pub modules: Option<[Part; 2]>,
    /// The first with the same ports, where it is not used.
    pub lookalike: Option<Part>,
}

impl Matched {
    pub fn of(values: &Values) -> Self {
        Self::find(values).unwrap_or_default()
    }

    fn find(values: &Values) -> Option<Self> {
        let prices = text::read(&values.get::<String>("prices").unwrap_or_default()).ok()?;
        let (rate, has_floor) = (values.get::<Gbps>("port_gbps")?, values.get("floor")?);
        let (switch, is_named) = find_switch(values, &prices)?;
        if !(is_named || has_floor || prices.entry(&switch.name)?.has_own_price()) {
            return Some(Self { lookalike: Some(switch.clone()), ..Self::default() });
        }
        let links = [values.get("ports_per_cage")?, values.get("node_ports_per_cage")?];
        let modules = prices.modules(rate, links).filter(|_| !has_floor);
        Some(Self {
            switch: Some(switch.clone()),
            ports_per_cage: switch.ports_per_cage(rate),
            modules: modules.map(|pair| pair.map(Part::clone)),
            lookalike: None,
        })
    }
}

/// The switch, and whether a model or a preset names it.
fn find_switch<'a>(values: &Values, prices: &'a PriceList) -> Option<(&'a Part, bool)> {
    if let Some(model) = values.get::<String>("switch_model") {
        return Some((&prices.entry(&model)?.part, true));
    }
    let (ports, rate) = (values.get::<u32>("radix")?, values.get::<Gbps>("port_gbps")?);
    let uplink = values.get::<Gbps>("uplink_gbps").unwrap_or(rate);
    let preset = values.get::<String>("preset");
    let system = SYSTEMS.iter().find(|system| Some(system.name) == preset.as_deref());
    let mut alike = prices
        .switches(kind_for(values.get("network")?))
        .filter(|own| own.ports_at(rate) == Some(ports) && own.ports_at(uplink).is_some());
    let is_own = |switch: &Part| switch.source.is_empty();
    match system.map(|system| system.switch) {
        Some(Switch::Model(name)) => {
            let alike: Vec<&Part> = alike.collect();
            let named = alike.iter().find(|own| is_own(own) || own.name == name);
            named.map(|&own| (own, true)).or(alike.first().map(|&own| (own, false)))
        }
        // The system's own is not known, so a listed one has to have its cages as well.
        Some(Switch::Assumed(..)) => alike
            .find(|own| is_own(own) || own.ports_per_cage(rate) == values.get("ports_per_cage"))
            .map(|own| (own, false)),
        None => alike.next().map(|own| (own, false)),
    }
}
