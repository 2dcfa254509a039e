//! Wiring a plan port by port.
//!
//! Switches are numbered network by network; leaves block by block, then rail by rail; spines and cores group by group.
//! A node's ports alternate between the planes. A switch's downlinks take its first ports and its uplinks its last.

use crate::graph::{Device, Graph, Link, Role};
use crate::plan::{Plan, Top};
use crate::spec::{MANAGER_LINKS, Spec};

pub fn wire(spec: &Spec, plan: &Plan) -> Graph {
    let [leaves, spines, cores] = plan.switches();
    let devices = [
        (plan.nodes, spec.ports_per_node),
        (spec.fabric_manager.into(), MANAGER_LINKS),
        (leaves * plan.networks, spec.leaf_ports()),
        (spines * plan.networks, spec.radix),
        (cores * plan.networks, spec.radix),
    ];
    let mut graph = Graph::new(devices, spec.port_gbps);
    graph.links.reserve_exact(plan.links(spec) as usize);
    wire_hosts(&mut graph, spec, plan);

    let [first_leaf, first_spine, first_core] = Role::SWITCHES.map(|role| graph.devices(role).start);
    for leaf in 0..leaves * plan.networks {
        let (network, local) = (leaf / leaves, leaf % leaves);
        let (first, count, place) = match plan.top {
            Top::Nothing => break,
            Top::Spines(count) => (0, count, local),
            Top::Cores(groups) => {
                let (block, rail) = (local / plan.leaves_per_block, local % plan.leaves_per_block);
                let group = block / groups.leaves * plan.leaves_per_block + rail;
                (group * groups.spines, groups.spines, block % groups.leaves)
            }
        };
        wire_up(&mut graph, first_leaf + leaf, plan.uplinks, first_spine + network * spines + first, count, place);
    }
    if let Top::Cores(groups) = plan.top {
        for spine in 0..spines * plan.networks {
            let (network, local) = (spine / spines, spine % spines);
            let first = first_core + network * cores + local % groups.spines * groups.cores;
            wire_up(&mut graph, first_spine + spine, groups.spine_uplinks, first, groups.cores, local / groups.spines);
        }
    }
    graph
}

/// The fabric manager's links take the ports that the nodes after the last would have had.
fn wire_hosts(graph: &mut Graph, spec: &Spec, plan: &Plan) {
    let ports_on_leaf = spec.ports_per_node / plan.networks / plan.leaves_per_block;
    let (first_leaf, leaves) = (graph.devices(Role::Leaf).start, plan.switches()[0]);
    // For each port of a node: its leaf in the first block, and its place among the node's ports on that leaf.
    let targets: Vec<(Device, u32)> = (0..spec.ports_per_node)
        .map(|port| (port % plan.networks, port / plan.networks))
        .map(|(network, rail)| (first_leaf + network * leaves + rail / ports_on_leaf, rail % ports_on_leaf))
        .collect();
    let (mut host, mut host_port) = (0, 0);
    for place in 0..plan.places {
        let (block, seat) = (place / plan.nodes_per_block, place % plan.nodes_per_block);
        if place <= plan.nodes {
            (host, host_port) = (place, 0);
        }
        for &(leaf, offset) in targets.iter().take((graph.ports[host as usize] - host_port).into()) {
            let (upper, upper_port) = (leaf + block * plan.leaves_per_block, (seat * ports_on_leaf + offset) as u16);
            graph.links.push(Link { lower: host, lower_port: host_port, upper, upper_port });
            host_port += 1;
        }
    }
}

/// Shares the uplinks of `lower` equally among `count` switches from `first`, on which it is the `place`th to arrive.
fn wire_up(graph: &mut Graph, lower: Device, uplinks: u32, first: Device, count: u32, place: u32) {
    let per_pair = uplinks / count;
    let mut lower_port = graph.ports[lower as usize] - uplinks as u16;
    for upper in first..first + count {
        for upper_port in place * per_pair..(place + 1) * per_pair {
            graph.links.push(Link { lower, lower_port, upper, upper_port: upper_port as u16 });
            lower_port += 1;
        }
    }
}
