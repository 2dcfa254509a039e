//! What failures have left, and which one more would hurt most.

use fabricalc_fabric::failure::Failure;
use fabricalc_fabric::graph::Role;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::Loads;
use fabricalc_fabric::load::twins::Twins;
use fabricalc_fabric::paths::Paths;
use fabricalc_model::{order, round};
use serde::Serialize;

use super::Offer;
use crate::tool::Job;

/// How many unlike switches of a tier are tried.
const TRIED_PER_TIER: usize = 3;

/// From a leaf beside the damage, the leaf that lost the largest share of its paths; of several, the one with fewest.
pub struct PathsLeft {
    pub from: String,
    pub to: String,
    pub link_paths_before: u64,
    /// Of the same length as before.
    pub link_paths: u64,
}

#[derive(Serialize)]
pub struct WorstFailure {
    pub fail: String,
    pub disconnected_endpoints: u32,
    pub throughput_fraction: f64,
    /// That throughput, times the share of endpoints that are not stranded.
    pub traffic_fraction: f64,
}

pub fn paths_left(before: &LiveFabric, after: &LiveFabric) -> Option<PathsLeft> {
    let graph = after.graph;
    let hurt = (0..after.switches() as u32).find(|&switch| {
        after.neighbours(switch) != before.neighbours(switch) && !after.neighbours(switch).is_empty()
    })?;
    let live_leaves =
        || (0..graph.count(Role::Leaf)).filter(|&leaf| !after.damage.is_dead_device[after.device(leaf) as usize]);
    let from = if hurt < graph.count(Role::Leaf) {
        hurt
    } else {
        let near = Paths::from(before, hurt);
        live_leaves().min_by_key(|&leaf| near.reach[leaf as usize].map_or(u32::MAX, |reach| reach.hops))?
    };
    let (was, is) = (Paths::from(before, from), Paths::from(after, from));
    let counts = |leaf: u32| {
        let was = was.reach[leaf as usize].filter(|_| leaf != from)?;
        Some((
            leaf,
            was.link_paths,
            is.reach[leaf as usize].filter(|is| is.hops == was.hops).map_or(0, |is| is.link_paths),
        ))
    };
    let share = |&(_, before, after): &(u32, u64, u64)| after as f64 / before as f64;
    let (to, link_paths_before, link_paths) =
        live_leaves().filter_map(counts).min_by(|a, b| share(a).total_cmp(&share(b)).then(a.1.cmp(&b.1)))?;
    let [from, to] = [from, to].map(|leaf| graph.name(after.device(leaf)).to_string());
    Some(PathsLeft { from, to, link_paths_before, link_paths })
}

/// Tries, on top of what has already failed, a rail, each tier's busiest link, and each tier's busiest switches that
/// are not alike. Worst first, by the traffic that is left.
pub fn rank(offer: &Offer, network: &LiveFabric, twins: &Twins, loads: &Loads, job: &Job) -> Vec<WorstFailure> {
    let graph = network.graph;
    let mut carried = vec![0.0; graph.ports.len()];
    for (link, [up, down]) in graph.links.iter().zip(&loads.0) {
        [link.lower, link.upper].into_iter().for_each(|device| carried[device as usize] += up + down);
    }
    let mut candidates: Vec<Failure> = loads
        .by_tier(network)
        .iter()
        .filter_map(|tier| tier.busiest)
        .map(|busiest| Failure::of_link(graph, busiest.link))
        .collect();
    let live_rail = (0..).zip(graph.endpoints()).find(|&(endpoint, _)| network.part(endpoint).is_some());
    candidates.extend(
        live_rail
            .filter(|(_, link)| graph.ports[link.lower as usize] > offer.subject.planes)
            .map(|(_, link)| Failure::Rail(link.lower_port / offer.subject.planes)),
    );
    for role in Role::SWITCHES {
        let live = graph.devices(role).filter(|&switch| !network.damage.is_dead_device[switch as usize]);
        let mut busiest = order::by(live.collect(), |&switch| -(carried[switch as usize] * 1e6).round());
        let degree = |switch: u32| twins.edges_of(twins.class_of[(switch - graph.switches().start) as usize]).len();
        busiest.dedup_by(|a, b| {
            round::same((carried[*a as usize] * 1e6).round(), (carried[*b as usize] * 1e6).round())
                && degree(*a) == degree(*b)
        });
        candidates.extend(busiest.into_iter().take(TRIED_PER_TIER).map(|switch| Failure::Device(graph.name(switch))));
    }
    let attempt = |(done, failure): (usize, &Failure)| {
        (job.progress)(done as f64 / candidates.len() as f64);
        let mut damage = network.damage.clone();
        damage.add(graph, *failure, offer.subject.planes);
        let damaged = LiveFabric::new(graph, damage);
        let (disconnected_endpoints, throughput_fraction) = (damaged.stranded(), offer.ideal_throughput(&damaged));
        let traffic_fraction =
            throughput_fraction * (1.0 - f64::from(disconnected_endpoints) / graph.endpoints().len() as f64);
        WorstFailure { fail: failure.to_string(), disconnected_endpoints, throughput_fraction, traffic_fraction }
    };
    order::by(candidates.iter().enumerate().map(attempt).collect(), |tried| tried.traffic_fraction)
}
