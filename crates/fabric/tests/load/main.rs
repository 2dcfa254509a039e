//! The load engine against a plain, slow reference, on damaged designs and on graphs with no
//! structure at all.

mod families;

use fabricalc_fabric::device::Role;
use fabricalc_fabric::failure::Damage;
use fabricalc_fabric::gpus::Gpus;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::infer;
use fabricalc_fabric::link::LinkClass;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::ecmp::Hashing;
use fabricalc_fabric::load::loads::Loads;
use fabricalc_fabric::load::router::{Router, Spreading};
use fabricalc_fabric::load::traffic::Traffic;
use fabricalc_fabric::load::twins::Twins;
use fabricalc_fabric::paths::Paths;
use fabricalc_fabric::patterns;
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::Spec;
use fabricalc_fabric::wire::wire;
use fabricalc_model::placement::Mapping;
use fabricalc_model::units::Gbps;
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
            for (direction, (a, b)) in
                [(link.lower, link.upper), (link.upper, link.lower)].into_iter().enumerate()
            {
                let onward = walks.iter().filter(|walk| walk.0 == a && !seen.contains(&b));
                longer
                    .extend(onward.map(|walk| (b, [&walk.1[..], &[(index, direction)]].concat())));
            }
        }
        seen.extend(longer.iter().map(|walk| walk.0));
        walks = longer;
    }
    walks.into_iter().filter(|walk| walk.0 == to).map(|walk| walk.1).collect()
}

fn pairs(traffic: &Traffic) -> Vec<(u32, u32, f64)> {
    let mut pairs: Vec<_> =
        traffic.flows.iter().map(|flow| (flow.from, flow.to, flow.amount)).collect();
    for mesh in &traffic.meshes {
        for a in &mesh.members {
            pairs.extend(mesh.members.iter().filter(|b| b.1 != a.1).map(|b| (a.0, b.0, mesh.each)));
        }
    }
    for spray in &traffic.sprays {
        let each = spray.amount / spray.to.len() as f64;
        pairs.extend(
            spray.from.iter().flat_map(|&from| spray.to.iter().map(move |&to| (from, to, each))),
        );
    }
    pairs
}

fn reference(fabric: &LiveFabric, traffic: &Traffic) -> Vec<[f64; 2]> {
    let links = &fabric.graph.links;
    let (mut loads, mut known) = (vec![[0.0; 2]; links.len()], std::collections::BTreeMap::new());
    for (from, to, share) in pairs(traffic) {
        let amount = share * fabric.graph.rate(from as usize).0;
        loads[from as usize][0] += amount;
        loads[to as usize][1] += amount;
        let leaves = (links[from as usize].upper, links[to as usize].upper);
        let paths = known.entry(leaves).or_insert_with(|| every_path(fabric, leaves.0, leaves.1));
        for &(link, direction) in paths.iter().flatten() {
            loads[link][direction] += amount / paths.len() as f64;
        }
    }
    loads
}

fn is_conserved(graph: &Graph, loads: &Loads) -> bool {
    let mut kept = vec![0.0; graph.ports.len()];
    for (link, [up, down]) in graph.links.iter().zip(&loads.0) {
        kept[link.upper as usize] += up - down;
        kept[link.lower as usize] += down - up;
    }
    graph.switches().all(|switch| kept[switch as usize].abs() < 1e-6)
}

fn designed() -> impl Strategy<Value = Graph> {
    (4..36u32, 1..3u32, prop::sample::select(&[6, 8][..])).prop_map(|(gpus, ports, radix)| {
        let spec =
            Spec { gpus, gpus_per_node: ports, ports_per_node: ports, radix, ..Spec::REFERENCE };
        wire(&spec, &Plan::new(&spec).unwrap())
    })
}

/// Any switch may be linked to any other of its own tier or the next, and every link has a rate of
/// its own.
fn shapeless() -> impl Strategy<Value = Graph> {
    let rate = || prop::sample::select(&[Gbps(100.0), Gbps(400.0), Gbps(400.0), Gbps(800.0)][..]);
    let hosts = prop::collection::vec((0..5u32, rate()), 10);
    (hosts, prop::collection::vec((0..9u32, 0..9u32, rate()), 3..26)).prop_map(|(hosts, pairs)| {
        let mut graph = Graph::new(|role| match role {
            Role::Node => (10, 1),
            Role::Manager => (0, 0),
            Role::Leaf => (5, 64),
            Role::Spine => (3, 64),
            Role::Core => (1, 64),
        });
        for (node, (leaf, rate)) in (0..).zip(hosts) {
            graph.connect((node, 0), (10 + leaf, 0), rate).unwrap();
        }
        for (a, b, rate) in pairs {
            // Pairs that cannot be joined are left out.
            graph.connect((10 + a.min(b), 0), (10 + a.max(b), 0), rate);
        }
        graph.groups = infer::groups(&graph);
        graph
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn the_engine_agrees_with_enumerating_every_path(
        graph in prop_oneof![designed(), shapeless()],
        dead in prop::collection::vec(any::<Index>(), 0..6),
        seed: u32,
    ) {
        assert_engine_agrees(&graph, &dead, seed);
    }
}

fn assert_engine_agrees(graph: &Graph, dead: &[Index], seed: u32) {
    let mut damage = Damage::none(graph);
    for link in dead {
        *link.get_mut(&mut damage.is_dead_link) = true;
    }
    let fabric = LiveFabric::new(graph, damage);
    let (twins, gpus) = (Twins::new(&fabric), Gpus::new(&fabric, 2, 4));
    for traffic in [
        patterns::uniform(&fabric),
        patterns::permutation(&fabric, seed),
        gpus.all_to_all(),
        patterns::tornado(&fabric),
        gpus.ring(Mapping::Random, seed).traffic,
    ] {
        let (found, expected) =
            (Router::new(&fabric).route(&traffic, Spreading::Ideal), reference(&fabric, &traffic));
        assert!(
            found
                .0
                .as_flattened()
                .iter()
                .zip(expected.as_flattened())
                .all(|(a, b)| (a - b).abs() < 1e-6)
        );

        let hashed = Hashing::new(&fabric, &twins, &traffic, 2, seed).route(seed).loads;
        assert!(is_conserved(graph, &found) && is_conserved(graph, &hashed));
        let total = |loads: &[[f64; 2]]| loads.as_flattened().iter().sum::<f64>();
        assert!(
            (total(&hashed.0) - total(&expected)).abs() < 1e-6,
            "hashed flows take shortest paths"
        );
        assert!(
            hashed
                .0
                .as_flattened()
                .iter()
                .zip(expected.as_flattened())
                .all(|(&a, &b)| a == 0.0 || b > 0.0)
        );
    }
    let uniform = |graph: &Graph| {
        let fabric = LiveFabric::healthy(graph);
        let loads = Router::new(&fabric).route(&patterns::uniform(&fabric), Spreading::Ideal);
        loads.busiest(&fabric).map_or(1.0, |busiest| busiest.throughput())
    };
    let mut faster = graph.clone();
    for link_type in
        faster.link_types.iter_mut().filter(|link_type| link_type.class != LinkClass::EndpointLeaf)
    {
        link_type.rate = link_type.rate * 2.0;
    }
    assert!(uniform(&faster) >= uniform(graph) - 1e-9, "faster links between switches cannot hurt");
    let counted =
        Paths::from(&fabric, 0).reach[fabric.switches() - 1].map_or(0, |reach| reach.link_paths);
    assert_eq!(
        counted as usize,
        every_path(&fabric, graph.switches().start, graph.switches().end - 1).len()
    );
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
            .all(|(a, b)| (a - b).abs() < 0.05 * spec.port_rate.0)
    );
}
