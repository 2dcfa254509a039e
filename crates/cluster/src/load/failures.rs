//! What failures have left, and which one more would hurt most.

use std::cmp::Reverse;

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::failure::Failure;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::loads::Loads;
use fabricalc_fabric::load::router::{Router, Spreading};
use fabricalc_fabric::paths::Paths;
use serde::Serialize;

use super::demand::Demand;
use crate::routing::{Routing, Unroutable};
use crate::wired::Cluster;

/// How many unlike switches of a tier are tried.
const TRIED_PER_TIER: usize = 3;

const MOST_LINKS_TO_TRY_LINKS: usize = 200_000;

/// Switches whose loads agree to this many Gb/s are taken to be alike.
const LIKE_GBPS: f64 = 1e-4;

/// From a leaf beside the damage, the leaf that lost the largest share of its paths; of several,
/// the one with fewest.
pub struct PathsLeft {
    pub from: String,
    pub to: String,
    pub link_paths_before: u64,
    /// Of the same length as before.
    pub link_paths: u64,
    /// By any path, however long.
    pub is_joined: bool,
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
    let is_hurt = |&switch: &u32| {
        let left = after.neighbours(switch);
        left != before.neighbours(switch) && !left.is_empty()
    };
    let hurt = (0..after.switches() as u32).find(is_hurt)?;
    let leaves = 0..graph.count(Role::Leaf);
    let live_leaves =
        leaves.clone().filter(|&leaf| !after.damage.is_dead_device[after.device(leaf) as usize]);
    let from = if leaves.contains(&hurt) {
        hurt
    } else {
        let near = Paths::from(before, hurt);
        live_leaves
            .clone()
            .min_by_key(|&leaf| near.reach[leaf as usize].map_or(u32::MAX, |reach| reach.hops))?
    };
    let (was, is) = (Paths::from(before, from), Paths::from(after, from));
    let left_to = |leaf: u32| {
        let was = was.reach[leaf as usize].filter(|_| leaf != from)?;
        let as_short = is.reach[leaf as usize].filter(|is| is.hops == was.hops);
        Some(PathsLeft {
            from: graph.called(after.device(from)),
            to: graph.called(after.device(leaf)),
            link_paths_before: was.link_paths,
            link_paths: as_short.map_or(0, |is| is.link_paths),
            is_joined: is.reach[leaf as usize].is_some(),
        })
    };
    let share = |left: &PathsLeft| left.link_paths as f64 / left.link_paths_before as f64;
    live_leaves.filter_map(left_to).min_by(|a, b| {
        share(a).total_cmp(&share(b)).then(a.link_paths_before.cmp(&b.link_paths_before))
    })
}

/// Tries single failures on top of what has already failed, without hashing. Worst first, by
/// the traffic that is left.
pub fn rank(
    cluster: &Cluster,
    router: &Router,
    demand: &Demand,
    routing: Routing,
    progress: &dyn Fn(f64),
) -> Result<Vec<WorstFailure>, Unroutable> {
    let (graph, fabric) = (&cluster.graph, router.fabric);
    let spreading = routing.for_failures(graph.groups.family);
    let loads = router.route(&demand.on(cluster, fabric).traffic, spreading);
    let candidates = [busiest_links(fabric, &loads), busiest_switches(router, &loads)].concat();
    try_each(cluster, fabric, demand, spreading, &candidates, progress)
}

/// The worst of those under uniform traffic, whose `loads` these are. On a large fabric only
/// switches are tried, since one takes its links with it.
pub fn worst(
    cluster: &Cluster,
    router: &Router,
    spreading: Spreading,
    loads: &Loads,
) -> Option<WorstFailure> {
    let (fabric, is_large) = (router.fabric, cluster.graph.links.len() > MOST_LINKS_TO_TRY_LINKS);
    let links = if is_large { Vec::new() } else { busiest_links(fabric, loads) };
    let candidates = [links, busiest_switches(router, loads)].concat();
    try_each(cluster, fabric, &Demand::Uniform, spreading, &candidates, &|_| {})
        .ok()?
        .into_iter()
        .next()
}

fn try_each(
    cluster: &Cluster,
    fabric: &LiveFabric,
    demand: &Demand,
    spreading: Spreading,
    candidates: &[Failure],
    progress: &dyn Fn(f64),
) -> Result<Vec<WorstFailure>, Unroutable> {
    let (graph, mut tried) = (&cluster.graph, Vec::new());
    for &failure in candidates {
        progress(tried.len() as f64 / candidates.len() as f64);
        let mut damage = fabric.damage.clone();
        damage.add(graph, failure).expect("candidates are parts of the graph");
        let damaged = LiveFabric::new(graph, damage);
        let router = Router::new(&damaged);
        Routing::Spread(spreading).check(&router)?;
        let (stranded, throughput) =
            (damaged.stranded(), demand.spread_throughput(cluster, &router, spreading));
        tried.push(WorstFailure {
            fail: cluster.graph.spell(failure),
            disconnected_endpoints: stranded,
            throughput_fraction: throughput,
            traffic_fraction: traffic_left(graph, throughput, stranded),
        });
    }
    tried.sort_by(|a, b| a.traffic_fraction.total_cmp(&b.traffic_fraction));
    Ok(tried)
}

/// The throughput of the endpoints that are not stranded, as a share of what all could send.
pub fn traffic_left(graph: &Graph, throughput: f64, stranded: u32) -> f64 {
    throughput * (1.0 - f64::from(stranded) / graph.endpoints().len() as f64)
}

/// One of each class.
fn busiest_links(fabric: &LiveFabric, loads: &Loads) -> Vec<Failure> {
    let busiest = loads.by_class(fabric).into_iter().filter_map(|class| class.busiest);
    busiest.map(|busiest| Failure::of_link(fabric.graph, busiest.link)).collect()
}

/// Those of each tier that are not alike.
fn busiest_switches(router: &Router, loads: &Loads) -> Vec<Failure> {
    let (fabric, twins) = (router.fabric, router.twins());
    let (graph, mut candidates) = (fabric.graph, Vec::new());

    let mut carried = vec![0.0; graph.ports.len()];
    for (link, [up, down]) in graph.links.iter().zip(&loads.0) {
        carried[link.lower as usize] += up + down;
        carried[link.upper as usize] += up + down;
    }
    let load = |switch: Device| (carried[switch as usize] / LIKE_GBPS).round() as u64;
    let degree = |switch: Device| {
        twins.edges_of(twins.class_of[(switch - graph.switches().start) as usize]).len()
    };
    for role in Role::SWITCHES {
        let mut live: Vec<Device> = graph
            .devices(role)
            .filter(|&switch| !fabric.damage.is_dead_device[switch as usize])
            .collect();
        live.sort_by_cached_key(|&switch| Reverse(load(switch)));
        live.dedup_by_key(|switch| (load(*switch), degree(*switch)));
        candidates.extend(
            live.into_iter().take(TRIED_PER_TIER).map(|switch| Failure::Device(graph.name(switch))),
        );
    }
    candidates
}
