//! Reading counts and capacities off an audited graph.

use fabricalc_model::round;
use fabricalc_model::units::Gbps;
use serde::Serialize;

use crate::cuts;
use crate::device::Role;
use crate::graph::{Degree, Graph};
use crate::groups::Family;
use crate::link::LinkClass;
use crate::sets::DisjointSets;

/// Rates are one way.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Survey {
    pub nodes: u32,
    pub tiers: u32,
    pub networks: u32,
    /// Of a dragonfly, or of leaves that share their spines, in all networks. A torus has none.
    pub groups: Option<u32>,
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
    /// endpoints. In a dragonfly or a torus, what the thinnest natural cut does.
    pub bisection_fraction: f64,
    /// That share of half the injection.
    pub bisection_tbps: f64,
    /// Between the two endpoints of one network that lie furthest apart. In a dragonfly, by
    /// a minimal route.
    pub longest_path_links: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Links {
    pub endpoint_leaf: u32,
    pub leaf_spine: u32,
    pub spine_core: u32,
    /// Between two leaves of a pair, of a dragonfly's group or of a torus.
    pub local: u32,
    /// Between the groups of a dragonfly.
    pub global: u32,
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
    let by_type = graph.link_counts().into_iter();
    let global = by_type.filter(|(own, _)| own.class == LinkClass::Global).map(|own| own.1).sum();
    let local = total - endpoint_leaf - leaf_spine - spine_core - global;
    // With nothing above them, leaves reach each other by the links between them.
    let ratio = |degree: Degree| match spines {
        0 if degree.across_rate.0 > 0.0 => Some(degree.down_rate / degree.across_rate),
        _ => degree.oversubscription(),
    };
    let worst = |role| degrees_of(role).filter_map(ratio).reduce(f64::max);

    let family = graph.groups.family;
    let mut groups = graph.parts(&[LinkClass::LeafSpine, LinkClass::Local]);
    let group_count = groups.count(graph.devices(Role::Leaf));
    let networks = graph.parts(&LinkClass::BETWEEN_SWITCHES).count(graph.devices(Role::Leaf));
    let worst_leaf = worst(Role::Leaf).unwrap_or(1.0);
    let cut = || 1.0 / cuts::bisection_fraction(graph);
    let (longest_path_links, tightest) = match (family, group_count > networks) {
        _ if leaves == networks => (2, 1.0),
        (Family::Tree, _) if spines == 0 => (3, worst_leaf),
        (Family::Tree | Family::DragonflyPlus, false) => (4, worst_leaf),
        (Family::Tree, true) => (6, worst_leaf.max(worst_group(graph, &degrees, &mut groups))),
        (Family::Dragonfly, false) => (3, cut()),
        (Family::Dragonfly, true) => (5, cut()),
        (Family::DragonflyPlus, true) => (5, worst_leaf.max(cut())),
        (Family::Torus(lattice), _) => (2 + lattice.diameter(), cut()),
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
        groups: Some(group_count).filter(|_| !matches!(family, Family::Torus(_))),
        leaves,
        spines,
        cores,
        switches: leaves + spines + cores,
        links: Links { endpoint_leaf, leaf_spine, spine_core, local, global, total },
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
