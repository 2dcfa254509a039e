//! What to buy. Logical links, cages, transceivers and cables are four different counts.

use fabricalc_model::round;
use serde::Serialize;

use crate::graph::{Graph, PortSet, Role};

/// How logical ports are packaged, and the figures for one of each part.
#[derive(Clone, Debug, PartialEq)]
pub struct Catalogue {
    pub ports_per_cage: u16,
    pub node_ports_per_cage: u16,
    pub links_per_cable: u32,
    pub spares_percent: f64,
    /// The largest switch. A smaller leaf gets a share of its figures in proportion to its ports.
    pub switch: Part,
    pub switch_transceiver: Part,
    pub node_transceiver: Part,
    pub cable: Part,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Part {
    pub rack_units: u32,
    pub watts: f64,
    pub price: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bill {
    /// Switch cages that hold at least one link.
    pub cages: u32,
    /// Switch cages, used or not.
    pub cages_installed: u32,
    pub node_cages: u32,
    pub transceivers: u32,
    pub cables: u32,
    pub rack_units: u32,
    pub power_w: f64,
    /// Spares included.
    pub cost_usd: f64,
    #[serde(rename = "bill")]
    pub lines: Vec<Line>,
}

/// Spares cost money but take no rack space or power.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    pub item: &'static str,
    pub installed: u32,
    pub spares: u32,
    pub rack_units: u32,
    pub power_w: f64,
    pub unit_price_usd: f64,
    pub cost_usd: f64,
}

pub fn bill(graph: &Graph, radix: u32, catalogue: &Catalogue) -> Bill {
    let (node_cages, cages) = cages_in_use(graph, catalogue);
    let mut links = [0u32; 3];
    for bundle in graph.bundles() {
        links[graph.role(bundle[0].lower).tier()] += bundle.len() as u32;
    }
    let cables = links.map(|links| links.div_ceil(catalogue.links_per_cable));
    let switches = |item, role| {
        let ports = graph.devices(role).next().map_or(0, |first| graph.ports[first as usize]);
        (item, graph.count(role), catalogue.switch.share(f64::from(ports) / f64::from(radix)))
    };
    let items = [
        switches("Leaf switches", Role::Leaf),
        switches("Spine switches", Role::Spine),
        switches("Core switches", Role::Core),
        ("Switch transceivers", cages, catalogue.switch_transceiver),
        ("Node transceivers", node_cages, catalogue.node_transceiver),
        ("Cables, node to leaf", cables[0], catalogue.cable),
        ("Cables, leaf to spine", cables[1], catalogue.cable),
        ("Cables, spine to core", cables[2], catalogue.cable),
    ];
    let line = |(item, installed, part): (&'static str, u32, Part)| {
        let spares = round::ceil(f64::from(installed) * catalogue.spares_percent / 100.0) as u32;
        Line {
            item,
            installed,
            spares,
            rack_units: installed.saturating_mul(part.rack_units),
            power_w: f64::from(installed) * part.watts,
            unit_price_usd: part.price,
            cost_usd: f64::from(installed + spares) * part.price,
        }
    };
    let lines: Vec<Line> = items.into_iter().filter(|&(_, installed, _)| installed > 0).map(line).collect();
    let cages_of = |switch| u32::from(graph.ports[switch as usize].div_ceil(catalogue.ports_per_cage));
    Bill {
        cages,
        cages_installed: graph.switches().map(cages_of).sum(),
        node_cages,
        transceivers: cages + node_cages,
        cables: cables.iter().sum(),
        rack_units: lines.iter().map(|line| line.rack_units).sum(),
        power_w: lines.iter().map(|line| line.power_w).sum(),
        cost_usd: lines.iter().map(|line| line.cost_usd).sum(),
        lines,
    }
}

impl Part {
    fn share(self, share: f64) -> Self {
        let rack_units = round::ceil(f64::from(self.rack_units) * share) as u32;
        Self { rack_units, watts: self.watts * share, price: self.price * share }
    }
}

/// On hosts, and on switches.
fn cages_in_use(graph: &Graph, catalogue: &Catalogue) -> (u32, u32) {
    let (mut used, mut counts) = (PortSet::new(graph), [0; 2]);
    let (first_switch, sizes) = (graph.switches().start, [catalogue.node_ports_per_cage, catalogue.ports_per_cage]);
    for link in &graph.links {
        for (device, port) in [(link.lower, link.lower_port), (link.upper, link.upper_port)] {
            let side = usize::from(device >= first_switch);
            counts[side] += u32::from(used.insert(device, port / sizes[side]));
        }
    }
    counts.into()
}
