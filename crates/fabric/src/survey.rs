//! Reading counts and capacities off an audited graph.

use serde::Serialize;

use crate::graph::{Degree, Graph, Role};
use crate::parts::Parts;

/// Rates are one way.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Survey {
    pub nodes: u32,
    pub tiers: u32,
    pub networks: u32,
    pub leaves: u32,
    pub spines: u32,
    pub cores: u32,
    pub switches: u32,
    pub links: Links,
    pub free_ports: FreePorts,
    pub injection_per_node_gbps: f64,
    pub injection_tbps: f64,
    /// Downlinks over uplinks on the fullest leaf, where leaves have uplinks.
    pub leaf_oversubscription: Option<f64>,
    /// The same for the fullest spine.
    pub core_oversubscription: Option<f64>,
    /// The share of line rate that the uplinks of the worst leaf or spine group leave its endpoints.
    pub bisection_fraction: f64,
    /// That share of half the injection.
    pub bisection_tbps: f64,
    /// Between the two endpoints of one network that lie furthest apart.
    pub longest_path_links: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Links {
    pub endpoint_leaf: u32,
    pub leaf_spine: u32,
    pub spine_core: u32,
    pub total: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FreePorts {
    pub leaf: u32,
    pub spine: u32,
    pub core: u32,
    pub total: u32,
}

pub fn survey(graph: &Graph) -> Survey {
    let degrees = graph.degrees();
    let of = |role| graph.devices(role).map(|device| degrees[device as usize]);
    let [leaves, spines, cores] = Role::SWITCHES.map(|role| graph.count(role));
    let [endpoint_leaf, leaf_spine, spine_core] = Role::SWITCHES.map(|role| of(role).map(|d| u32::from(d.down)).sum());
    let [leaf, spine, core] = Role::SWITCHES.map(|role| {
        let free = |(device, d): (u32, Degree)| u32::from(graph.ports[device as usize] - d.down - d.up);
        graph.devices(role).zip(of(role)).map(free).sum()
    });
    let worst = |role| of(role).filter(|degree| degree.up > 0).map(Degree::oversubscription).reduce(f64::max);

    let mut groups = Parts::joined_by(graph, &[2]);
    let group_count = groups.count(graph.devices(Role::Leaf));
    let networks = Parts::joined_by(graph, &[2, 3]).count(graph.devices(Role::Leaf));
    let (highest_tier_used, tightest) = match (leaves > networks, group_count > networks) {
        (false, _) => (1, None),
        (true, false) => (2, worst(Role::Leaf)),
        (true, true) => (3, worst(Role::Leaf).map(|leaf| leaf.max(worst_group(graph, &degrees, &mut groups)))),
    };
    let bisection_fraction = 1.0 / tightest.unwrap_or(1.0).max(1.0);

    let nodes = graph.count(Role::Node);
    let injection_gbps = of(Role::Node).map(|degree| f64::from(degree.up)).sum::<f64>() * graph.port_gbps;
    Survey {
        nodes,
        tiers: [leaves, spines, cores].iter().filter(|&&count| count > 0).count() as u32,
        networks,
        leaves,
        spines,
        cores,
        switches: leaves + spines + cores,
        links: Links { endpoint_leaf, leaf_spine, spine_core, total: graph.links.len() as u32 },
        free_ports: FreePorts { leaf, spine, core, total: leaf + spine + core },
        injection_per_node_gbps: injection_gbps / f64::from(nodes),
        injection_tbps: injection_gbps / 1000.0,
        leaf_oversubscription: worst(Role::Leaf),
        core_oversubscription: worst(Role::Spine),
        bisection_fraction,
        bisection_tbps: bisection_fraction * injection_gbps / 2000.0,
        longest_path_links: 2 * highest_tier_used,
    }
}

/// The most endpoints that share one link to the cores, over all groups of leaves and spines.
fn worst_group(graph: &Graph, degrees: &[Degree], groups: &mut Parts) -> f64 {
    let first_leaf = graph.devices(Role::Leaf).start;
    let mut totals = vec![(0u32, 0u32); graph.count(Role::Leaf) as usize];
    for leaf in graph.devices(Role::Leaf) {
        totals[(groups.of(leaf) - first_leaf) as usize].0 += u32::from(degrees[leaf as usize].down);
    }
    for spine in graph.devices(Role::Spine) {
        totals[(groups.of(spine) - first_leaf) as usize].1 += u32::from(degrees[spine as usize].up);
    }
    totals.iter().filter(|(_, up)| *up > 0).map(|&(down, up)| f64::from(down) / f64::from(up)).fold(0.0, f64::max)
}
