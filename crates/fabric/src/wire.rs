//! Wiring a planned fat-tree port by port.
//!
//! Switches are numbered network by network; leaves block by block, then rail by rail; spines and
//! cores group by group. A node's ports alternate between the planes. A switch's downlinks take its
//! first ports and its uplinks its last.

use std::ops::Range;

use crate::device::{Device, Role};
use crate::graph::Graph;
use crate::groups::{Groups, Membership, Seat};
use crate::link::{Link, LinkClass, LinkType};
use crate::plan::{Plan, Top};
use crate::spec::{MANAGER_LINKS, Spec};

pub fn wire(spec: &Spec, plan: &Plan) -> Graph {
    let [leaves, spines, cores] = plan.switches();
    let mut graph = Graph::new(|role| match role {
        Role::Node => (plan.nodes, spec.ports_per_node),
        Role::Manager => (spec.fabric_manager.into(), MANAGER_LINKS),
        Role::Leaf => (leaves * plan.networks, spec.leaf_ports()),
        Role::Spine => (spines * plan.networks, spec.radix),
        Role::Core => (cores * plan.networks, spec.radix),
    });
    graph.links.reserve_exact(plan.links(spec) as usize);
    wire_hosts(&mut graph, spec, plan);
    wire_leaves(&mut graph, spec, plan);
    wire_spines(&mut graph, spec, plan);
    graph.groups = groups(&graph, spec, plan);
    graph
}

/// The fabric manager's links take the ports that the nodes after the last would have had.
fn wire_hosts(graph: &mut Graph, spec: &Spec, plan: &Plan) {
    let link_type = graph.add_link_type(LinkType {
        class: LinkClass::EndpointLeaf,
        rate: spec.port_rate,
        width: 1,
    });
    let ports_on_leaf = ports_on_leaf(spec, plan);
    let (first_leaf, leaves) = (graph.devices(Role::Leaf).start, plan.switches()[0]);
    // For each port of a node: its leaf in the first block, and its place among the node's ports
    // on that leaf.
    let targets: Vec<(Device, u32)> = (0..spec.ports_per_node)
        .map(|port| (port % plan.networks, port / plan.networks))
        .map(|(network, rail)| {
            (first_leaf + network * leaves + rail / ports_on_leaf, rail % ports_on_leaf)
        })
        .collect();
    let (mut host, mut host_port) = (0, 0);
    for place in 0..plan.places {
        let (block, seat) = (place / plan.nodes_per_block, place % plan.nodes_per_block);
        if place <= plan.nodes {
            (host, host_port) = (place, 0);
        }
        let unwired = graph.ports[host as usize] - host_port;
        for &(leaf, offset) in targets.iter().take(unwired.into()) {
            let upper = leaf + block * plan.leaves_per_block;
            let upper_port = (seat * ports_on_leaf + offset) as u16;
            graph.links.push(Link {
                lower: host,
                lower_port: host_port,
                upper,
                upper_port,
                link_type,
            });
            host_port += 1;
        }
    }
}

fn wire_leaves(graph: &mut Graph, spec: &Spec, plan: &Plan) {
    let [leaves, spines, _] = plan.switches();
    let spines_each = match plan.top {
        Top::Nothing => return,
        Top::Spines(count) => count,
        Top::Cores(groups) => groups.spines,
    };
    let uplinks = Uplinks::new(graph, spec, LinkClass::LeafSpine, plan.uplinks);
    let first_spine = graph.devices(Role::Spine).start;
    for (leaf, index) in graph.devices(Role::Leaf).zip(0..) {
        let (group, place) = group_of_leaf(plan, index % leaves);
        let first = first_spine + index / leaves * spines + group * spines_each;
        uplinks.wire(graph, leaf, first..first + spines_each, place);
    }
}

fn wire_spines(graph: &mut Graph, spec: &Spec, plan: &Plan) {
    let Top::Cores(groups) = plan.top else { return };
    let [_, spines, cores] = plan.switches();
    let uplinks = Uplinks::new(graph, spec, LinkClass::SpineCore, groups.spine_uplinks);
    let first_core = graph.devices(Role::Core).start;
    for (spine, index) in graph.devices(Role::Spine).zip(0..) {
        let (network, local) = (index / spines, index % spines);
        let first = first_core + network * cores + local % groups.spines * groups.cores;
        uplinks.wire(graph, spine, first..first + groups.cores, local / groups.spines);
    }
}

/// The uplinks of each switch in a tier.
struct Uplinks {
    count: u16,
    width: u16,
    link_type: u16,
}

impl Uplinks {
    fn new(graph: &mut Graph, spec: &Spec, class: LinkClass, count: u32) -> Self {
        let width = spec.uplink_width() as u16;
        let link_type =
            graph.add_link_type(LinkType { class, rate: spec.rate_between_switches(), width });
        Self { count: count as u16, width, link_type }
    }

    /// Shares those of `lower` equally among `uppers`, on which it is the `place`th to arrive.
    fn wire(&self, graph: &mut Graph, lower: Device, uppers: Range<Device>, place: u32) {
        let Self { count, width, link_type } = *self;
        let per_pair = count / uppers.len() as u16;
        let mut lower_port = graph.ports[lower as usize] - count * width;
        for upper in uppers {
            for parallel in 0..per_pair {
                let upper_port = (place as u16 * per_pair + parallel) * width;
                graph.links.push(Link { lower, lower_port, upper, upper_port, link_type });
                lower_port += width;
            }
        }
    }
}

fn groups(graph: &Graph, spec: &Spec, plan: &Plan) -> Groups {
    let [leaves, spines, cores] = plan.switches();
    let (spine_groups, core_groups, blocks_per_bank) = match plan.top {
        Top::Cores(groups) => (groups.count, groups.spines, groups.leaves),
        Top::Nothing | Top::Spines(_) => (1, 0, plan.blocks),
    };
    let (mut switches, mut seats) = (Vec::new(), Vec::new());
    for index in 0..leaves * plan.networks {
        let (network, local) = (index / leaves, index % leaves);
        switches.push(Membership {
            network,
            group: network * spine_groups + group_of_leaf(plan, local).0,
        });
        let port =
            local % plan.leaves_per_block * ports_on_leaf(spec, plan) * plan.networks + network;
        seats.push(Seat { block: local / plan.leaves_per_block, port: port as u16 });
    }
    for (count, groups) in [(spines, spine_groups), (cores, core_groups)] {
        for index in 0..count * plan.networks {
            switches.push(Membership { network: index / count, group: index / (count / groups) });
        }
    }
    let mut groups = Groups {
        first_switch: graph.switches().start,
        switches,
        leaves: seats,
        banks: (0..plan.blocks).map(|block| block / blocks_per_bank).collect(),
        network_planes: vec![0; plan.networks as usize],
        port_rails: vec![0; spec.ports_per_node as usize],
        ..Groups::default()
    };
    groups.alternate_planes(spec.planes as u16);
    groups
}

/// The group of spines above the `local`th leaf of a network, and the leaf's place in that group.
fn group_of_leaf(plan: &Plan, local: u32) -> (u32, u32) {
    let Top::Cores(groups) = plan.top else { return (0, local) };
    let (block, rail) = (local / plan.leaves_per_block, local % plan.leaves_per_block);
    (block / groups.leaves * plan.leaves_per_block + rail, block % groups.leaves)
}

/// How many of one node's ports share a leaf.
fn ports_on_leaf(spec: &Spec, plan: &Plan) -> u32 {
    spec.ports_per_node / plan.networks / plan.leaves_per_block
}
