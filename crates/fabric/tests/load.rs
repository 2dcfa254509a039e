//! The load engine against a plain, slow reference, on damaged designs and on graphs with no structure at all.

use fabricalc_fabric::failure::Damage;
use fabricalc_fabric::graph::{Graph, Link};
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::ecmp::Hashing;
use fabricalc_fabric::load::twins::Twins;
use fabricalc_fabric::load::{Loads, Traffic, ideal};
use fabricalc_fabric::paths::Paths;
use fabricalc_fabric::patterns::{self, Gpus};
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::Spec;
use fabricalc_fabric::wire::wire;
use fabricalc_model::placement::Mapping;
use proptest::prelude::*;
use proptest::sample::Index;

/// Every shortest path between two switches, link by link, as (link, direction).
fn every_path(fabric: &LiveFabric, from: u32, to: u32) -> Vec<Vec<(usize, usize)>> {
    let graph = fabric.graph;
    let mut seen = vec![from];
    let mut walks = vec![(from, Vec::new())];
    while !walks.is_empty() && walks.iter().all(|walk| walk.0 != to) {
        let mut longer = Vec::new();
        for (index, link) in graph
            .links
            .iter()
            .enumerate()
            .skip(graph.endpoints().len())
            .filter(|(i, _)| !fabric.damage.is_dead_link[*i])
        {
            for (direction, (a, b)) in [(link.lower, link.upper), (link.upper, link.lower)].into_iter().enumerate() {
                let onward = walks.iter().filter(|walk| walk.0 == a && !seen.contains(&b));
                longer.extend(onward.map(|walk| (b, [&walk.1[..], &[(index, direction)]].concat())));
            }
        }
        seen.extend(longer.iter().map(|walk| walk.0));
        walks = longer;
    }
    walks.into_iter().filter(|walk| walk.0 == to).map(|walk| walk.1).collect()
}

fn reference(fabric: &LiveFabric, traffic: &Traffic) -> Vec<[f64; 2]> {
    let mut pairs: Vec<_> = traffic.flows.iter().map(|flow| (flow.from, flow.to, flow.amount)).collect();
    for mesh in &traffic.meshes {
        for a in &mesh.members {
            pairs.extend(mesh.members.iter().filter(|b| b.1 != a.1).map(|b| (a.0, b.0, mesh.each)));
        }
    }
    let links = &fabric.graph.links;
    let (mut loads, mut known) = (vec![[0.0; 2]; links.len()], std::collections::BTreeMap::new());
    for (from, to, amount) in pairs {
        loads[from as usize][0] += amount;
        loads[to as usize][1] += amount;
        let leaves = (links[from as usize].upper, links[to as usize].upper);
        let paths = known.entry(leaves).or_insert_with(|| every_path(fabric, leaves.0, leaves.1));
        paths.iter().flatten().for_each(|&(link, direction)| loads[link][direction] += amount / paths.len() as f64);
    }
    loads
}

fn is_conserved(graph: &Graph, loads: &Loads) -> bool {
    let mut kept = vec![0.0; graph.ports.len()];
    for (link, [up, down]) in graph.links.iter().zip(&loads.0) {
        kept[link.upper as usize] += up - down;
        kept[link.lower as usize] += down - up;
    }
    graph.switches().all(|switch| kept[switch as usize].abs() < 1e-9)
}

fn designed() -> impl Strategy<Value = Graph> {
    (4..36u32, 1..3u32, prop::sample::select(&[6, 8][..])).prop_map(|(gpus, ports, radix)| {
        let spec = Spec { gpus, gpus_per_node: ports, ports_per_node: ports, radix, ..Spec::REFERENCE };
        wire(&spec, &Plan::new(&spec).unwrap())
    })
}

/// Any switch may be linked to any other, leaves included.
fn shapeless() -> impl Strategy<Value = Graph> {
    (prop::collection::vec(0..5u32, 10), prop::collection::vec((0..9u32, 0..9u32), 3..22)).prop_map(
        |(leaves, pairs)| {
            let mut graph = Graph::new([(10, 1), (0, 0), (5, 64), (3, 64), (1, 64)], 400.0);
            let hosts = (0..).zip(leaves).map(|(node, leaf)| (node, 10 + leaf));
            let between = pairs.into_iter().filter(|(a, b)| a != b).map(|(a, b)| (10 + a.min(b), 10 + a.max(b)));
            graph.links.extend(hosts.chain(between).map(|(lower, upper)| Link {
                lower,
                upper,
                lower_port: 0,
                upper_port: 0,
            }));
            graph
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_engine_agrees_with_enumerating_every_path(graph in prop_oneof![designed(), shapeless()], dead in prop::collection::vec(any::<Index>(), 0..6), seed: u32) {
        let mut damage = Damage::none(&graph);
        dead.iter().for_each(|link| *link.get_mut(&mut damage.is_dead_link) = true);
        let fabric = LiveFabric::new(&graph, damage);
        let (twins, gpus) = (Twins::new(&fabric), Gpus::new(&fabric, 2, 4));
        for traffic in [patterns::uniform(&fabric), patterns::permutation(&fabric, seed), gpus.all_to_all(), gpus.ring(Mapping::Random, seed).traffic] {
            let (found, expected) = (ideal::route(&fabric, &twins, &traffic), reference(&fabric, &traffic));
            prop_assert!(found.0.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-9));

            let hashed = Hashing::new(&fabric, &twins, &traffic, 2, seed).route(seed).loads;
            prop_assert!(is_conserved(&graph, &found) && is_conserved(&graph, &hashed));
            let total = |loads: &[[f64; 2]]| loads.as_flattened().iter().sum::<f64>();
            prop_assert!((total(&hashed.0) - total(&expected)).abs() < 1e-9, "hashed flows take shortest paths");
            prop_assert!(hashed.0.as_flattened().iter().zip(expected.as_flattened()).all(|(&a, &b)| a == 0.0 || b > 0.0));
        }
        let counted = Paths::from(&fabric, 0).reach[fabric.switches() - 1].map_or(0, |reach| reach.link_paths);
        prop_assert_eq!(counted as usize, every_path(&fabric, graph.switches().start, graph.switches().end - 1).len());
    }
}

#[test]
fn many_hashed_flows_approach_ideal_spreading() {
    let spec = Spec { gpus: 16, gpus_per_node: 1, ports_per_node: 1, radix: 4, ..Spec::REFERENCE };
    let graph = wire(&spec, &Plan::new(&spec).unwrap());
    let fabric = LiveFabric::healthy(&graph);
    let (twins, traffic) = (Twins::new(&fabric), patterns::permutation(&fabric, 3));
    let hashed = Hashing::new(&fabric, &twins, &traffic, 4096, 1).route(1).loads;
    assert!(
        hashed
            .0
            .as_flattened()
            .iter()
            .zip(reference(&fabric, &traffic).as_flattened())
            .all(|(a, b)| (a - b).abs() < 0.05)
    );
}
