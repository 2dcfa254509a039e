//! Dragonflies and tori: that any which is planned can be wired, and that the audit can fail.

use fabricalc_fabric::audit::audit;
use fabricalc_fabric::blueprint::Blueprint;
use fabricalc_fabric::device::Role;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::lattice::Lattice;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::paths::Paths;
use fabricalc_fabric::spec::{Layout, Spec};
use fabricalc_fabric::survey::survey;
use fabricalc_fabric::violation::Violation;
use fabricalc_model::torus::Grid;
use fabricalc_model::units::Gbps;
use proptest::option;
use proptest::prelude::*;

fn wired(spec: &Spec) -> Graph {
    Blueprint::new(spec).unwrap().wire(spec)
}

fn torus(sides: [u32; 3], is_twisted: bool) -> Spec {
    let gpus = sides.iter().product();
    Spec {
        gpus,
        gpus_per_node: 1,
        ports_per_node: 1,
        layout: Layout::Torus,
        shape: Some(sides),
        is_twisted,
        ..Spec::REFERENCE
    }
}

fn furthest(graph: &Graph) -> u32 {
    Paths::from(&LiveFabric::healthy(graph), 0).reach[..graph.count(Role::Leaf) as usize]
        .iter()
        .flatten()
        .map(|own| own.hops - 1)
        .max()
        .unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn what_is_planned_passes_its_audit(
        layout in prop::sample::select(&[Layout::Dragonfly, Layout::DragonflyPlus, Layout::Torus][..]),
        (gpus, rails, planes, radix) in (1..900u32, 1..5u32, 1..3u32, 2..40u32),
        given in prop::array::uniform5(option::weighted(0.3, 1..7u32)),
        (oversubscription, core_oversubscription) in (1..4u32, 1..4u32),
        uplink in prop::sample::select(&[200.0, 400.0, 800.0][..]),
        (is_twisted, fabric_manager) in any::<(bool, bool)>(),
    ) {
        let [hosts_per_leaf, leaves_per_group, spines_per_group, global_ports, parallel_links] = given;
        let spec = Spec {
            gpus, gpus_per_node: rails, ports_per_node: rails * planes, planes, radix, layout, is_twisted,
            hosts_per_leaf, leaves_per_group, spines_per_group, global_ports, parallel_links, fabric_manager,
            oversubscription: oversubscription.into(),
            core_oversubscription: core_oversubscription.into(),
            uplink_rate: Some(Gbps(uplink)),
            ..Spec::REFERENCE
        };
        if let Ok(blueprint) = Blueprint::new(&spec) {
            let graph = blueprint.wire(&spec);
            prop_assert_eq!(audit(&graph, &spec), Ok(()), "{:?}", blueprint);
            let found = survey(&graph);
            prop_assert_eq!(u64::from(found.links.total), blueprint.links(&spec));
            prop_assert_eq!([found.leaves, found.spines, found.cores], blueprint.switches(&spec));
            prop_assert!(found.bisection_fraction > 0.0 && furthest(&graph) + 2 <= found.longest_path_links);
        }
    }
}

#[test]
fn the_audit_finds_two_cables_swapped_and_one_missing() {
    let dragonfly = Spec { layout: Layout::Dragonfly, gpus: 2048, ..Spec::REFERENCE };
    for spec in [
        Spec { layout: Layout::DragonflyPlus, gpus: 4096, ..Spec::REFERENCE },
        dragonfly,
        torus([4, 4, 8], true),
    ] {
        let mut graph = wired(&spec);
        let last = graph.links.pop().unwrap();
        assert!(matches!(
            audit(&graph, &spec),
            Err(Violation::UnevenGroups | Violation::UnevenAxes(_))
        ));
        let like = graph.links.iter().position(|link| link.link_type == last.link_type).unwrap();
        let first = graph.links[like];
        (graph.links[like].upper, graph.links[like].upper_port) = (last.upper, last.upper_port);
        graph.links.push(fabricalc_fabric::link::Link {
            upper: first.upper,
            upper_port: first.upper_port,
            ..last
        });
        assert!(audit(&graph, &spec).is_err(), "{:?}", spec.layout);
    }
}

/// The closed forms are those of the lesson on tori.
#[test]
fn a_torus_has_the_links_the_diameter_and_the_bisection_of_its_closed_forms() {
    for sides in
        [[4, 4, 4], [5, 5, 5], [4, 4, 8], [3, 6, 1], [2, 2, 4], [16, 1, 1], [8, 6, 4], [3, 3, 3]]
    {
        // So many hosts on a router that the cut is never more than they need.
        let spec = torus(sides, false);
        let graph = wired(&Spec { gpus: 16 * spec.gpus, hosts_per_leaf: Some(16), ..spec });
        let (grid, found) = (Grid::new(&sides, true).unwrap(), survey(&graph));
        assert_eq!(2 * found.links.local, grid.nodes() * grid.links_per_node());
        assert_eq!([furthest(&graph), found.longest_path_links - 2], [grid.diameter(); 2]);
        let cut = found.bisection_fraction * f64::from(16 * grid.nodes() / 2);
        assert_eq!(cut.round() as u32, grid.bisection_links(), "{sides:?}");
    }
}

#[test]
fn a_twist_has_the_diameter_that_a_search_finds() {
    for k in 2..8 {
        for sides in [[k, k, 2 * k], [2 * k, k, 2 * k]] {
            let graph = wired(&torus(sides, true));
            let Family::Torus(lattice) = graph.groups.family else { unreachable!() };
            assert_eq!(furthest(&graph), lattice.diameter(), "{sides:?}");
        }
    }
}

/// Google's own shapes for a slice of 128 chips, and for the pods of v4 and v5p.
#[test]
fn the_default_shape_is_the_most_even_that_fits() {
    let sides = |places, is_twisted| Lattice::holding(places, is_twisted).unwrap().sides;
    assert_eq!(
        [128, 4096, 8960].map(|own| sides(own, false)),
        [[4, 4, 8], [16, 16, 16], [16, 20, 28]]
    );
    assert_eq!([128, 129, 251].map(|own| sides(own, true)), [[4, 4, 8], [5, 5, 10], [4, 8, 8]]);
}
