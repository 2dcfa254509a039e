//! Lean builds against counts worked by hand, and phases against the graph that they grow into.

use fabricalc_fabric::audit::audit;
use fabricalc_fabric::phases::{self, Phased, moved_links};
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::{Build, Spec};
use fabricalc_fabric::survey::survey;
use fabricalc_fabric::wire::wire;
use proptest::prelude::*;

use super::{any_spec, build, furthest_leaves, uplinks};

fn lean(gpus: u32) -> Spec {
    Spec { gpus, build: Build::Lean, ..Spec::REFERENCE }
}

fn tiers(spec: &Spec) -> [u32; 3] {
    let found = survey(&build(spec));
    [found.leaves, found.spines, found.cores]
}

#[test]
fn small_clusters_get_what_their_ports_need() {
    // At 1:1 a leaf has 32 hosts and a spine 64 links: ⌈GPUs ÷ 32⌉ and ⌈GPUs ÷ 64⌉.
    assert_eq!(tiers(&lean(64)), [1, 0, 0]);
    assert_eq!(tiers(&lean(72)), [3, 2, 0]);
    assert_eq!(tiers(&lean(128)), [4, 2, 0]);
    assert_eq!(tiers(&lean(136)), [5, 3, 0]);
    // Its 72 host links are 24 a leaf, and so 12 links from each leaf to each spine.
    assert_eq!(uplinks(&build(&lean(72)), "leaf0"), [(0, 12), (1, 12)].into());
    assert_eq!(build(&lean(4096)).links, build(&Spec::REFERENCE).links);
}

#[test]
fn a_pair_is_joined_by_half_the_host_links() {
    // NVIDIA's enterprise design: 96 GPUs on two switches of 128 ports, with 48 links between.
    let spec = Spec { radix: 128, hosts_per_leaf: Some(64), ..lean(96) };
    let found = survey(&build(&spec));
    assert_eq!((found.switches, found.links.local, found.bisection_fraction), (2, 48, 1.0));
    let tapered = survey(&build(&Spec { oversubscription: 3.0, ..lean(96) }));
    assert_eq!((tapered.switches, tapered.links.local), (2, 16));
    assert_eq!(tapered.bisection_fraction, 1.0 / 3.0);
}

#[test]
fn the_audit_finds_a_thin_pair_and_a_single_point_of_failure() {
    let spec = Spec { oversubscription: 3.0, ..lean(96) };
    let mut graph = build(&spec);
    let redundant = Spec { is_redundant: true, ..spec.clone() };
    assert_eq!(
        audit(&graph, &redundant).unwrap_err().to_string(),
        "leaf0 is a single point of failure"
    );
    graph.links.pop();
    assert!(audit(&graph, &spec).unwrap_err().to_string().contains("oversubscribed 3.2:1"));
}

#[test]
fn growing_without_a_plan_moves_the_top_tier() {
    let [small, large] = [2048, 8192].map(|gpus| build(&Spec { gpus, ..Spec::REFERENCE }));
    assert_eq!(moved_links(&small, &large), 2046);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn a_lean_plan_can_be_wired_and_never_grows_with_its_ratios(
        reference in any_spec(),
        more in prop::sample::select(&[1.05, 1.1, 4.0 / 3.0, 2.0][..]),
    ) {
        let spec = Spec { build: Build::Lean, ..reference.clone() };
        let Ok(plan) = Plan::new(&spec) else {
            // Unlike the reference, it refuses groups of fewer than four spines.
            prop_assert!(Plan::new(&reference).map_or(true, |plan| plan.tiers() == 3));
            return Ok(());
        };
        let graph = wire(&spec, &plan);
        prop_assert_eq!(audit(&graph, &spec), Ok(()));
        let found = survey(&graph);
        prop_assert_eq!(found.switches, plan.all_switches());
        prop_assert_eq!(u64::from(found.links.total), plan.links(&spec));
        prop_assert_eq!(found.longest_path_links, furthest_leaves(&graph) + 2);
        prop_assert!(
            found.bisection_fraction * spec.oversubscription * spec.core_oversubscription > 0.999_999
        );
        if let Some(whole) = Plan::new(&reference).ok().filter(|whole| whole.tiers() < 3) {
            prop_assert!(plan.all_switches() <= whole.all_switches());
        }
        for looser in [
            Spec { oversubscription: spec.oversubscription * more, ..spec.clone() },
            Spec { core_oversubscription: spec.core_oversubscription * more, ..spec.clone() },
        ] {
            prop_assert!(Plan::new(&looser).unwrap().all_switches() <= plan.all_switches());
        }
    }

    #[test]
    fn every_phase_is_a_sound_fabric_and_keeps_the_cables_of_the_last(
        today in any_spec(),
        is_lean in any::<bool>(),
        steps in [1..400u32, 1..400u32],
    ) {
        let spec = Spec {
            grow_to: vec![today.gpus + steps[0], today.gpus + steps[0] + steps[1]],
            build: if is_lean { Build::Lean } else { Build::Reference },
            ..today
        };
        let Ok(plan) = Plan::new(&spec) else { return Ok(()) };
        let nodes = spec.nodes_by_phase();
        let phased = Phased::new(wire(&spec, &plan), |host| {
            if host < plan.nodes { phases::of_node(host, &nodes) } else { 0 }
        });
        let graphs = [0, 1, 2].map(|phase| phased.after(phase));
        for (graph, &nodes) in graphs.iter().zip(&nodes) {
            prop_assert_eq!(audit(graph, &spec), Ok(()));
            prop_assert_eq!(survey(graph).nodes, nodes);
        }
        prop_assert_eq!(moved_links(&graphs[0], &graphs[1]) + moved_links(&graphs[1], &graphs[2]), 0);
        prop_assert_eq!(graphs[2].links.len() as u64, plan.links(&spec));
    }
}
