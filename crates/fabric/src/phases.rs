//! Building a fabric in phases. It is wired once, at its last size, and each phase installs some
//! more of it, so no cable ever moves.

use std::collections::HashSet;

use crate::device::{Device, Role};
use crate::graph::Graph;
use crate::groups::Groups;
use crate::link::{Link, LinkClass};

/// Today's is 0.
pub type Phase = u8;

/// A graph at its last size. Within each role its devices are numbered in the order in which they
/// are installed, so they keep their names from phase to phase.
#[derive(Clone, Debug)]
pub struct Phased {
    pub graph: Graph,
    /// For each device.
    pub phases: Vec<Phase>,
}

impl Phased {
    /// A switch is installed when the hosts first need it. `host_phase` gives theirs.
    pub fn new(graph: Graph, host_phase: impl Fn(Device) -> Phase) -> Self {
        let hosts = graph.switches().start as usize;
        let mut phases: Vec<Phase> = (0..hosts as Device).map(host_phase).collect();
        if phases.iter().all(|&phase| phase == 0) {
            return Self { phases: vec![0; graph.ports.len()], graph };
        }
        phases.resize(graph.ports.len(), Phase::MAX);
        add_switches(&graph, &mut phases);
        let mut order: Vec<Device> = (0..graph.ports.len() as Device).collect();
        order[hosts..].sort_by_cached_key(|&switch| (graph.role(switch), phases[switch as usize]));
        let phases = order.iter().map(|&device| phases[device as usize]).collect();
        Self { graph: select(&graph, &order), phases }
    }

    /// What stands after a phase.
    pub fn after(&self, phase: Phase) -> Graph {
        let devices = (0..).zip(&self.phases).filter(|&(_, &own)| own <= phase);
        select(&self.graph, &devices.map(|(device, _)| device).collect::<Vec<_>>())
    }

    pub fn of_link(&self, link: &Link) -> Phase {
        self.phases[link.lower as usize].max(self.phases[link.upper as usize])
    }
}

/// The phase of a node, given how many stand after each.
pub fn of_node(node: u32, nodes_by_phase: &[u32]) -> Phase {
    nodes_by_phase.partition_point(|&nodes| nodes <= node) as Phase
}

/// The links of `before` that `after` does not have between the same ports of the same names.
pub fn moved_links(before: &Graph, after: &Graph) -> u32 {
    let ends = |graph: &Graph, link: &Link| {
        let end = |device, port: u16| {
            let name = graph.name(device);
            (name.role as u64) << 48 | u64::from(name.index) << 16 | u64::from(port)
        };
        (end(link.lower, link.lower_port), end(link.upper, link.upper_port))
    };
    let mut moved: HashSet<(u64, u64)> =
        before.links.iter().map(|link| ends(before, link)).collect();
    for link in &after.links {
        moved.remove(&ends(after, link));
    }
    moved.len() as u32
}

/// Leaves come with the first host of their block. Spines wait until their network has two leaves to join, and
/// cores until it has two groups.
fn add_switches(graph: &Graph, phases: &mut [Phase]) {
    let groups = &graph.groups;
    let follow_lower_ends = |class: LinkClass, needed: &[Phase], phases: &mut [Phase]| {
        for link in graph.links.iter().filter(|link| graph.type_of(link).class == class) {
            let wanted =
                phases[link.lower as usize].max(needed[groups.network(link.upper) as usize]);
            phases[link.upper as usize] = phases[link.upper as usize].min(wanted);
        }
    };
    follow_lower_ends(LinkClass::EndpointLeaf, &vec![0; groups.networks() as usize], phases);

    for block in groups.blocks() {
        let first = block.iter().map(|&leaf| phases[leaf as usize]).min().unwrap_or(0);
        for leaf in block {
            phases[leaf as usize] = first;
        }
    }
    // Each network's leaves, as their phases and groups.
    let mut leaves = vec![Vec::new(); groups.networks() as usize];
    for leaf in graph.devices(Role::Leaf) {
        leaves[groups.network(leaf) as usize].push((phases[leaf as usize], groups.group(leaf)));
    }
    let (mut spines_needed, mut cores_needed) = (Vec::new(), Vec::new());
    for leaves in &mut leaves {
        leaves.sort_unstable();
        let (first, first_group) = leaves[0];
        spines_needed.push(leaves.get(1).map_or(first, |&(phase, _)| phase));
        let elsewhere = leaves.iter().find(|&&(_, group)| group != first_group);
        cores_needed.push(elsewhere.map_or(first, |&(phase, _)| phase));
    }
    follow_lower_ends(LinkClass::LeafSpine, &spines_needed, phases);
    follow_lower_ends(LinkClass::SpineCore, &cores_needed, phases);
}

/// The graph of these devices, numbered in this order. The roles, and the hosts, keep theirs.
fn select(graph: &Graph, devices: &[Device]) -> Graph {
    let mut selected = Graph::new(|role| {
        (devices.iter().filter(|&&device| graph.role(device) == role).count() as u32, 0)
    });
    let mut numbers = vec![None; graph.ports.len()];
    for (&device, number) in devices.iter().zip(0..) {
        numbers[device as usize] = Some(number);
        selected.ports[number as usize] = graph.ports[device as usize];
    }
    let renumbered = |link: &Link| {
        let (lower, upper) = numbers[link.lower as usize].zip(numbers[link.upper as usize])?;
        Some(Link { lower, upper, ..*link })
    };
    selected.links = graph.links.iter().filter_map(renumbered).collect();
    selected.link_types.clone_from(&graph.link_types);

    let (groups, switches) = (&graph.groups, &devices[selected.switches().start as usize..]);
    let leaves = &switches[..selected.count(Role::Leaf) as usize];
    let leaves: Vec<_> = leaves.iter().map(|&leaf| groups.seat(leaf)).collect();
    let blocks = leaves.iter().map(|seat| seat.block as usize + 1).max().unwrap_or(0);
    let membership = |&switch: &Device| groups.switches[(switch - groups.first_switch) as usize];
    selected.groups = Groups {
        first_switch: selected.switches().start,
        switches: switches.iter().map(membership).collect(),
        leaves,
        banks: groups.banks[..blocks].to_vec(),
        ..groups.clone()
    };
    selected
}
