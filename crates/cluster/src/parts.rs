//! What a fabric is made of, with every link taken as optical. Logical links, cages, transceivers
//! and cables are four different counts.

use fabricalc_catalogue::part::Part;
use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::link::{Link, LinkClass};
use fabricalc_fabric::ports::PortSet;
use fabricalc_fabric::spec::MANAGER_LINKS;
use fabricalc_model::units::Watts;
use serde::Serialize;

use crate::bill::{Bill, Sparing};
use crate::design::Design;

/// How logical ports are packaged, and the figures for one of each part. A part that is not listed
/// has no name.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    /// The leaf, the spine and the core.
    pub switches: [Part; 3],
    /// For each of those.
    pub ports_per_cage: [u16; 3],
    pub node_ports_per_cage: u16,
    pub links_per_cable: u32,
    pub spares: Sparing,
    /// Whether the switches, and their links to the nodes, come with the GPUs.
    pub are_on_chip: bool,
    pub switch_transceiver: Part,
    pub node_transceiver: Part,
    pub cable: Part,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Counts {
    /// Switch cages that hold at least one link.
    pub cages: u32,
    /// Switch cages, used or not.
    pub cages_installed: u32,
    pub node_cages: u32,
    pub transceivers: u32,
    /// As a vendor's table counts them, whichever cages their links join.
    pub cables: u32,
    pub rack_units: u32,
}

impl Parts {
    pub fn switch(&self, role: Role) -> &Part {
        &self.switches[role as usize - Role::Leaf as usize]
    }

    pub fn cage_size(&self, role: Role) -> u16 {
        match (role as usize).checked_sub(Role::Leaf as usize) {
            Some(tier) => self.ports_per_cage[tier],
            None => self.node_ports_per_cage,
        }
    }

    pub fn count(&self, graph: &Graph) -> Counts {
        let (node_cages, cages) = self.cages_in_use(graph);
        let cages_of = |switch: Device| {
            u32::from(graph.ports[switch as usize].div_ceil(self.cage_size(graph.role(switch))))
        };
        let links = graph.link_counts().into_iter().filter(|(own, _)| self.is_cabled(own.class));
        Counts {
            cages,
            cages_installed: graph.switches().map(cages_of).sum(),
            node_cages,
            transceivers: cages + node_cages,
            cables: links.map(|(own, count)| count.div_ceil(self.in_cable(own.width))).sum(),
            rack_units: Role::SWITCHES
                .map(|role| graph.count(role).saturating_mul(self.switch(role).rack_units))
                .iter()
                .sum(),
        }
    }

    pub fn bill(&self, graph: &Graph, counts: &Counts) -> Bill {
        let mut bill = self.bill_of_switches(|role| graph.count(role));
        let in_switch = Part { most: Watts(0.0), ..self.switch_transceiver.clone() };
        bill.add("Switch transceivers", &in_switch, None, counts.cages);
        bill.add("Node transceivers", &self.node_transceiver, None, counts.node_cages);
        for (class, count) in self.pluggable_cables(graph) {
            bill.add(&format!("Cables, {}", class.label()), &self.cable, None, count);
        }
        bill
    }

    /// No more than the bill of a design that does not grow, and known before it is wired: it takes
    /// every cage and cable to be full.
    pub fn least_bill(&self, design: &Design) -> Bill {
        let (spec, switches) = (design.spec(), design.blueprint().switches(design.spec()));
        let mut bill = self.bill_of_switches(|role| switches[role as usize - Role::Leaf as usize]);
        let of_nodes = design.nodes() * spec.ports_per_node;
        let of_switches = (design.links() as u32 - of_nodes).saturating_sub(MANAGER_LINKS);
        let of_nodes = if self.are_on_chip { 0 } else { of_nodes };
        let in_cage = self.ports_per_cage.into_iter().fold(1, u16::max);
        let cages = (of_nodes + 2 * of_switches * spec.uplink_width()) / u32::from(in_cage);
        bill.add("", &self.switch_transceiver, None, cages);
        bill.add("", &self.node_transceiver, None, of_nodes / u32::from(self.node_ports_per_cage));
        bill.add("", &self.cable, None, (of_nodes + of_switches) / self.links_per_cable);
        bill
    }

    pub fn bill_of_switches(&self, count: impl Fn(Role) -> u32) -> Bill {
        let mut bill = Bill::new(self.spares);
        if self.are_on_chip {
            return bill;
        }
        let items = ["Leaf switches", "Spine switches", "Core switches"];
        for (item, role) in items.into_iter().zip(Role::SWITCHES) {
            bill.add(item, self.switch(role), None, count(role));
        }
        bill
    }

    /// Whether links of a class need cables.
    pub fn is_cabled(&self, class: LinkClass) -> bool {
        !(self.are_on_chip && class == LinkClass::EndpointLeaf)
    }

    /// A cable holds `links_per_cable` links at the port rate, and fewer wide ones.
    fn in_cable(&self, width: u16) -> u32 {
        (self.links_per_cable / u32::from(width)).max(1)
    }

    /// A cable joins two cages, so only links between the same two can share one.
    fn pluggable_cables(&self, graph: &Graph) -> Vec<(LinkClass, u32)> {
        let cage = |device: Device, port: u16| (device, port / self.cage_size(graph.role(device)));
        let share_a_cage =
            |a: &Link, b: &Link| cage(a.lower, a.lower_port) == cage(b.lower, b.lower_port);
        let (mut cables, mut far_cages) = (Vec::new(), Vec::new());
        for run in graph.runs() {
            let link_type = graph.type_of(&run[0]);
            if !self.is_cabled(link_type.class) {
                continue;
            }
            let in_cable = self.in_cable(link_type.width) as usize;
            let mut cables_from = |links: &[Link]| -> usize {
                far_cages.clear();
                far_cages.extend(links.iter().map(|link| cage(link.upper, link.upper_port)));
                far_cages.sort_unstable();
                far_cages.chunk_by(|a, b| a == b).map(|same| same.len().div_ceil(in_cable)).sum()
            };
            let count = match in_cable {
                1 => run.len(),
                _ => run.chunk_by(share_a_cage).map(&mut cables_from).sum(),
            };
            cables.push((link_type.class, count as u32));
        }
        cables
    }

    /// On hosts, and on switches.
    fn cages_in_use(&self, graph: &Graph) -> (u32, u32) {
        // Looking a port's cage up is several times quicker than dividing.
        let most_ports = graph.ports.iter().copied().max().unwrap_or(0);
        let cages = Role::ALL.map(|role| {
            (0..most_ports).map(|port| port / self.cage_size(role)).collect::<Vec<u16>>()
        });
        let mut used = PortSet::new(graph);
        let mut newly_used = |device: Device, port: u16| {
            u32::from(used.insert(device, cages[graph.role(device) as usize][usize::from(port)]))
        };
        let (mut on_hosts, mut on_switches) = (0, 0);
        for link in graph.host_links().iter().filter(|_| !self.are_on_chip) {
            on_hosts += newly_used(link.lower, link.lower_port);
            on_switches += newly_used(link.upper, link.upper_port);
        }
        for link in graph.switch_links() {
            for lane in 0..graph.type_of(link).width {
                on_switches += newly_used(link.lower, link.lower_port + lane);
                on_switches += newly_used(link.upper, link.upper_port + lane);
            }
        }
        (on_hosts, on_switches)
    }
}
