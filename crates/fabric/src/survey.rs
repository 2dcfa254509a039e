//! Reading counts and capacities off an audited graph.

use fabricalc_model::round;
use fabricalc_model::units::Gbps;
use serde::Serialize;

use crate::device::Role;
use crate::graph::{Degree, Graph};
use crate::link::LinkClass;
use crate::sets::DisjointSets;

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
    pub injection_per_node_gbps: Gbps,
    pub injection_tbps: f64,
    /// Bandwidth down over bandwidth up on the fullest leaf, where leaves have uplinks.
    pub leaf_oversubscription: Option<f64>,
    /// The same for the fullest spine.
    pub core_oversubscription: Option<f64>,
    /// The share of line rate that the uplinks of the worst leaf or spine group leave its
    /// endpoints.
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
    /// Between the switches of a pair.
    pub local: u32,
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
    let (degrees, first_switch) = (graph.degrees(), graph.switches().start);
    let degrees_of =
        |role| graph.devices(role).map(|switch| degrees[(switch - first_switch) as usize]);
    let [leaves, spines, cores] = Role::SWITCHES.map(|role| graph.count(role));
    let [endpoint_leaf, leaf_spine, spine_core] =
        Role::SWITCHES.map(|role| degrees_of(role).map(|degree| degree.down).sum());
    let [leaf, spine, core] = Role::SWITCHES.map(|role| {
        let ports: u32 =
            graph.devices(role).map(|switch| u32::from(graph.ports[switch as usize])).sum();
        ports - degrees_of(role).map(|degree| degree.ports_used).sum::<u32>()
    });
    let total = graph.links.len() as u32;
    let local = total - endpoint_leaf - leaf_spine - spine_core;
    // With nothing above them, leaves reach each other by the links between them.
    let ratio = |degree: Degree| match spines {
        0 if degree.across_rate.0 > 0.0 => Some(degree.down_rate / degree.across_rate),
        _ => degree.oversubscription(),
    };
    let worst = |role| degrees_of(role).filter_map(ratio).reduce(f64::max);

    let mut groups = graph.parts(&[LinkClass::LeafSpine]);
    let group_count = groups.count(graph.devices(Role::Leaf));
    let networks = graph.parts(&LinkClass::BETWEEN_SWITCHES).count(graph.devices(Role::Leaf));
    let worst_leaf = worst(Role::Leaf).unwrap_or(1.0);
    let (longest_path_links, tightest) = match (leaves > networks, group_count > networks) {
        (false, _) => (2, 1.0),
        (true, _) if spines == 0 => (3, worst_leaf),
        (true, false) => (4, worst_leaf),
        (true, true) => (6, worst_leaf.max(worst_group(graph, &degrees, &mut groups))),
    };
    let bisection_fraction = if round::at_most(tightest, 1.0) { 1.0 } else { 1.0 / tightest };

    let nodes = graph.count(Role::Node);
    let like_endpoints = graph.endpoints().chunk_by(|a, b| a.link_type == b.link_type);
    let injection: Gbps =
        like_endpoints.map(|run| graph.type_of(&run[0]).rate * run.len() as f64).sum();
    Survey {
        nodes,
        tiers: [leaves, spines, cores].iter().filter(|&&count| count > 0).count() as u32,
        networks,
        leaves,
        spines,
        cores,
        switches: leaves + spines + cores,
        links: Links { endpoint_leaf, leaf_spine, spine_core, local, total },
        free_ports: FreePorts { leaf, spine, core, total: leaf + spine + core },
        injection_per_node_gbps: injection / f64::from(nodes),
        injection_tbps: injection.0 / 1000.0,
        leaf_oversubscription: worst(Role::Leaf),
        core_oversubscription: worst(Role::Spine),
        bisection_fraction,
        bisection_tbps: bisection_fraction * injection.0 / 2000.0,
        longest_path_links,
    }
}

/// Host bandwidth over bandwidth to the cores, for the worst group of leaves and spines.
fn worst_group(graph: &Graph, degrees: &[Degree], groups: &mut DisjointSets) -> f64 {
    let first_switch = graph.switches().start;
    let mut totals = vec![Degree::default(); degrees.len()];
    for (switch, degree) in graph.switches().zip(degrees) {
        let total = &mut totals[(groups.root(switch) - first_switch) as usize];
        match graph.role(switch) {
            Role::Leaf => total.down_rate += degree.down_rate,
            Role::Spine => {
                total.up += degree.up;
                total.up_rate += degree.up_rate;
            }
            _ => {}
        }
    }
    totals.into_iter().filter_map(Degree::oversubscription).fold(0.0, f64::max)
}
