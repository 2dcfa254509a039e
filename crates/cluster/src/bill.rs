//! What to buy. Logical links, cages, transceivers and cables are four different counts.

use fabricalc_fabric::device::Role;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::link::LinkClass;
use fabricalc_fabric::ports::PortSet;
use fabricalc_model::round;
use fabricalc_model::units::{Dollars, Watts};
use serde::Serialize;

/// How logical ports are packaged, and the figures for one of each part.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    pub ports_per_cage: u16,
    pub node_ports_per_cage: u16,
    pub links_per_cable: u32,
    pub spares_percent: f64,
    /// The largest switch. A smaller leaf gets a share of its figures in proportion to its ports.
    pub switch: Part,
    /// In place of that share of the price.
    pub leaf_price: Option<Dollars>,
    pub switch_transceiver: Part,
    pub node_transceiver: Part,
    pub cable: Part,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Part {
    pub rack_units: u32,
    pub power: Watts,
    pub price: Dollars,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bill {
    pub counts: Counts,
    pub power: Watts,
    /// Spares included.
    pub cost: Dollars,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Counts {
    /// Switch cages that hold at least one link.
    pub cages: u32,
    /// Switch cages, used or not.
    pub cages_installed: u32,
    pub node_cages: u32,
    pub transceivers: u32,
    pub cables: u32,
    pub rack_units: u32,
}

/// Spares cost money but take no rack space or power.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    pub item: &'static str,
    pub installed: u32,
    pub spares: u32,
    pub rack_units: u32,
    pub power_w: Watts,
    pub unit_price_usd: Dollars,
    pub cost_usd: Dollars,
}

pub fn bill(graph: &Graph, radix: u32, parts: &Parts) -> Bill {
    let (node_cages, cages) = cages_in_use(graph, parts);
    let links = graph.link_counts();
    let cables = |class: LinkClass| {
        let of_class = links.iter().filter(|(link_type, _)| link_type.class == class);
        // A cable holds that many links at the port rate, and fewer wide ones.
        of_class
            .map(|(link_type, count)| {
                count.div_ceil((parts.links_per_cable / u32::from(link_type.width)).max(1))
            })
            .sum()
    };
    let cables: [u32; 3] =
        [LinkClass::EndpointLeaf, LinkClass::LeafSpine, LinkClass::SpineCore].map(cables);
    let switches = |item, role| {
        let ports = graph.devices(role).next().map_or(0, |first| graph.ports[first as usize]);
        let part = match role {
            Role::Leaf => parts.leaf(ports.into(), radix),
            _ => parts.switch.share(f64::from(ports) / f64::from(radix)),
        };
        (item, graph.count(role), part)
    };
    let items = [
        switches("Leaf switches", Role::Leaf),
        switches("Spine switches", Role::Spine),
        switches("Core switches", Role::Core),
        ("Switch transceivers", cages, parts.switch_transceiver),
        ("Node transceivers", node_cages, parts.node_transceiver),
        ("Cables, node to leaf", cables[0], parts.cable),
        ("Cables, leaf to spine", cables[1], parts.cable),
        ("Cables, spine to core", cables[2], parts.cable),
    ];
    let line = |(item, installed, part): (&'static str, u32, Part)| {
        let spares = round::ceil(f64::from(installed) * parts.spares_percent / 100.0) as u32;
        // In whole cents, so that the line multiplies out as it is shown.
        let price = Dollars((part.price.0 * 100.0).round() / 100.0);
        Line {
            item,
            installed,
            spares,
            rack_units: installed.saturating_mul(part.rack_units),
            power_w: part.power * f64::from(installed),
            unit_price_usd: price,
            cost_usd: price * f64::from(installed + spares),
        }
    };
    let lines: Vec<Line> =
        items.into_iter().filter(|&(_, installed, _)| installed > 0).map(line).collect();
    let cages_of = |switch| u32::from(graph.ports[switch as usize].div_ceil(parts.ports_per_cage));
    let counts = Counts {
        cages,
        cages_installed: graph.switches().map(cages_of).sum(),
        node_cages,
        transceivers: cages + node_cages,
        cables: cables.iter().sum(),
        rack_units: lines.iter().map(|line| line.rack_units).sum(),
    };
    Bill {
        counts,
        power: lines.iter().map(|line| line.power_w).sum(),
        cost: lines.iter().map(|line| line.cost_usd).sum(),
        lines,
    }
}

impl Parts {
    pub fn leaf(&self, ports: u32, radix: u32) -> Part {
        let share = self.switch.share(f64::from(ports) / f64::from(radix));
        Part { price: self.leaf_price.unwrap_or(share.price), ..share }
    }
}

impl Part {
    fn share(self, share: f64) -> Self {
        let rack_units = round::ceil(f64::from(self.rack_units) * share) as u32;
        Self { rack_units, power: self.power * share, price: self.price * share }
    }
}

/// On hosts, and on switches.
fn cages_in_use(graph: &Graph, parts: &Parts) -> (u32, u32) {
    // Looking a port's cage up is several times quicker than dividing.
    let most_ports = graph.ports.iter().copied().max().unwrap_or(0);
    let cages = |size: u16| (0..most_ports).map(|port| port / size).collect::<Vec<u16>>();
    let (host_cages, switch_cages) =
        (cages(parts.node_ports_per_cage), cages(parts.ports_per_cage));
    let mut used = PortSet::new(graph);
    let mut newly_used =
        |cages: &[u16], device, port: u16| u32::from(used.insert(device, cages[usize::from(port)]));
    let (mut on_hosts, mut on_switches) = (0, 0);
    for link in graph.host_links() {
        on_hosts += newly_used(&host_cages, link.lower, link.lower_port);
        on_switches += newly_used(&switch_cages, link.upper, link.upper_port);
    }
    for link in graph.switch_links() {
        for lane in 0..graph.type_of(link).width {
            on_switches += newly_used(&switch_cages, link.lower, link.lower_port + lane);
            on_switches += newly_used(&switch_cages, link.upper, link.upper_port + lane);
        }
    }
    (on_hosts, on_switches)
}
