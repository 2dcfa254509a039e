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
use crate::plan::{Block, Plan, Top};
use crate::spec::{MANAGER_LINKS, Spec};

/// The fabric at the last size that it grows to.
pub fn wire(spec: &Spec, plan: &Plan) -> Graph {
    let [leaves, spines, cores] = plan.switches();
    let mut graph = Graph::new(|role| match role {
        Role::Node => (plan.nodes, spec.ports_per_node),
        Role::Manager => (spec.fabric_manager.into(), MANAGER_LINKS),
        Role::Leaf => (leaves * plan.networks, spec.ports_of(role)),
        Role::Spine => (spines * plan.networks, spec.ports_of(role)),
        Role::Core => (cores * plan.networks, spec.ports_of(role)),
    });
    let blocks = plan.all_blocks(spec);
    graph.links.reserve_exact(plan.links(spec) as usize);
    wire_hosts(&mut graph, spec, plan, &blocks);
    wire_leaves(&mut graph, spec, plan, &blocks);
    wire_spines(&mut graph, spec, plan);
    graph.groups = groups(&graph, spec, plan, &blocks);
    graph
}

/// The fabric manager's links take the ports that the nodes after today's last would have had.
fn wire_hosts(graph: &mut Graph, spec: &Spec, plan: &Plan, blocks: &[Block]) {
    let link_type = graph.add_link_type(LinkType {
        class: LinkClass::EndpointLeaf,
        rate: spec.port_rate,
        width: 1,
    });
    let (today, leaves) = (spec.nodes_for(spec.gpus), plan.switches()[0]);
    let (mut first_leaf, mut place, mut node) = (graph.devices(Role::Leaf).start, 0, 0);
    let mut of_manager = Vec::new();
    for block in blocks {
        let targets = targets(block, first_leaf, plan.networks, leaves);
        for seat in 0..block.nodes.min(plan.places - place) {
            let links = targets.iter().zip(0..).map(|(&(upper, stride, offset), lower_port)| {
                let upper_port = (seat * stride + offset) as u16;
                Link { lower: node, lower_port, upper, upper_port, link_type }
            });
            if (today..today + spec.manager_places()).contains(&place) {
                of_manager.extend(links);
            } else {
                graph.links.extend(links);
                node += 1;
            }
            place += 1;
        }
        first_leaf += block.leaves.len() as u32;
    }
    for (link, lower_port) in of_manager.into_iter().zip(0..MANAGER_LINKS as u16) {
        graph.links.push(Link { lower: plan.nodes, lower_port, ..link });
    }
}

/// For each port of a block's nodes: its leaf, how many of the node's ports share that leaf, and
/// its place among them. Each network has `leaves` leaves.
fn targets(
    block: &Block,
    first_leaf: Device,
    networks: u32,
    leaves: u32,
) -> Vec<(Device, u32, u32)> {
    let mut targets = Vec::new();
    for (leaf, device) in block.leaves.iter().zip(first_leaf..) {
        for offset in 0..leaf.ports_per_node {
            let in_network =
                |network: u32| (device + network * leaves, leaf.ports_per_node, offset);
            targets.extend((0..networks).map(in_network));
        }
    }
    targets
}

fn wire_leaves(graph: &mut Graph, spec: &Spec, plan: &Plan, blocks: &[Block]) {
    let [leaves, spines, _] = plan.switches();
    let spines_each = match plan.top {
        Top::Nothing => return,
        Top::Pair => return wire_pairs(graph, spec, plan),
        Top::Spines(count) => count,
        Top::Cores(groups) => groups.spines,
    };
    let mut uplinks = Uplinks::new(graph, spec, LinkClass::LeafSpine);
    let first_spine = graph.devices(Role::Spine).start;
    let planned = blocks.iter().flat_map(|block| &block.leaves).cycle();
    for ((leaf, planned), index) in graph.devices(Role::Leaf).zip(planned).zip(0..) {
        let group = plan.group_of_leaf(index % leaves);
        let first = first_spine + index / leaves * spines + group * spines_each;
        uplinks.wire(graph, leaf, planned.uplinks, first..first + spines_each);
    }
}

/// The two switches of each network are joined by their last ports.
fn wire_pairs(graph: &mut Graph, spec: &Spec, plan: &Plan) {
    let mut uplinks = Uplinks::new(graph, spec, LinkClass::Local);
    uplinks.next_ports.fill(spec.leaf_ports() as u16 - plan.uplinks as u16 * uplinks.width);
    for first in graph.devices(Role::Leaf).step_by(2) {
        uplinks.wire(graph, first, plan.uplinks, first + 1..first + 2);
    }
}

fn wire_spines(graph: &mut Graph, spec: &Spec, plan: &Plan) {
    let Top::Cores(groups) = plan.top else { return };
    let [_, spines, cores] = plan.switches();
    let mut uplinks = Uplinks::new(graph, spec, LinkClass::SpineCore);
    let first_core = graph.devices(Role::Core).start;
    for (spine, index) in graph.devices(Role::Spine).zip(0..) {
        let (network, local) = (index / spines, index % spines);
        let first = first_core + network * cores + local % groups.spines * groups.cores;
        let count = plan.spine_uplinks(local / groups.spines);
        uplinks.wire(graph, spine, count, first..first + groups.cores);
    }
}

/// The links from one tier to the next.
struct Uplinks {
    width: u16,
    link_type: u16,
    /// For each device, the port that the next link from below takes.
    next_ports: Vec<u16>,
}

impl Uplinks {
    fn new(graph: &mut Graph, spec: &Spec, class: LinkClass) -> Self {
        let width = spec.uplink_width() as u16;
        let link_type =
            graph.add_link_type(LinkType { class, rate: spec.rate_between_switches(), width });
        Self { width, link_type, next_ports: vec![0; graph.ports.len()] }
    }

    /// Shares `count` uplinks of `lower` equally among `uppers`.
    fn wire(&mut self, graph: &mut Graph, lower: Device, count: u32, uppers: Range<Device>) {
        let (width, link_type) = (self.width, self.link_type);
        let per_pair = count / uppers.len() as u32;
        let mut lower_port = graph.ports[lower as usize] - count as u16 * width;
        for upper in uppers {
            let upper_port = &mut self.next_ports[upper as usize];
            for _ in 0..per_pair {
                graph.links.push(Link {
                    lower,
                    lower_port,
                    upper,
                    upper_port: *upper_port,
                    link_type,
                });
                lower_port += width;
                *upper_port += width;
            }
        }
    }
}

fn groups(graph: &Graph, spec: &Spec, plan: &Plan, blocks: &[Block]) -> Groups {
    let [_, spines, cores] = plan.switches();
    let (spine_groups, core_groups, blocks_per_bank) = match plan.top {
        Top::Cores(groups) => (groups.count, groups.spines, groups.leaves),
        Top::Nothing | Top::Pair | Top::Spines(_) => (1, 0, u32::MAX),
    };
    let (mut switches, mut seats) = (Vec::new(), Vec::new());
    for network in 0..plan.networks {
        let mut local = 0;
        for (block, number) in blocks.iter().zip(0..) {
            let mut port = network;
            for leaf in &block.leaves {
                let group = network * spine_groups + plan.group_of_leaf(local);
                switches.push(Membership { network, group });
                seats.push(Seat { block: number, port: port as u16 });
                port += leaf.ports_per_node * plan.networks;
                local += 1;
            }
        }
    }
    for (count, groups) in [(spines, spine_groups), (cores, core_groups)] {
        for index in 0..count * plan.networks {
            switches.push(Membership { network: index / count, group: index / (count / groups) });
        }
    }
    // The part-built blocks share the last bank's spines.
    let bank = |block: u32| block.min(plan.blocks) / blocks_per_bank;
    let mut groups = Groups {
        first_switch: graph.switches().start,
        switches,
        leaves: seats,
        banks: (0..blocks.len() as u32).map(bank).collect(),
        network_planes: vec![0; plan.networks as usize],
        port_rails: vec![0; spec.ports_per_node as usize],
        ..Groups::default()
    };
    groups.alternate_planes(spec.planes as u16);
    groups
}
