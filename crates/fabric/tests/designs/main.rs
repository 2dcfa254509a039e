//! Designs against the textbook, against breadth-first search, and the audit against damaged
//! graphs.

mod families;
mod lean;

use std::collections::{BTreeMap, VecDeque};

use fabricalc_fabric::audit::audit;
use fabricalc_fabric::capacity::most_gpus;
use fabricalc_fabric::device::Role;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Groups;
use fabricalc_fabric::infer;
use fabricalc_fabric::misfit::Misfit;
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::{Layout, Spec};
use fabricalc_fabric::survey::survey;
use fabricalc_fabric::violation::Violation;
use fabricalc_fabric::wire::wire;
use fabricalc_model::units::Gbps;
use proptest::option;
use proptest::prelude::*;

fn build(spec: &Spec) -> Graph {
    wire(spec, &Plan::new(spec).unwrap())
}

fn uplinks(graph: &Graph, name: &str) -> BTreeMap<u32, u32> {
    let device = graph.find(name.parse().unwrap()).unwrap();
    let mut found = BTreeMap::new();
    for link in graph.links.iter().filter(|link| link.lower == device) {
        *found.entry(graph.name(link.upper).index).or_default() += 1;
    }
    found
}

#[test]
fn the_reference_fabric_is_wired_in_banks_and_groups() {
    let graph = build(&Spec::REFERENCE);
    let four_links_to_eight_from =
        |first: u32| (first..first + 8).map(|index| (index, 4)).collect::<BTreeMap<_, _>>();
    assert_eq!(uplinks(&graph, "node33"), (8..16).map(|leaf| (leaf, 1)).collect());
    for leaf in 0..128 {
        let (bank, rail) = (leaf / 64, leaf % 8);
        assert_eq!(
            uplinks(&graph, &format!("leaf{leaf}")),
            four_links_to_eight_from((bank * 8 + rail) * 8)
        );
    }
    for spine in 0..128 {
        assert_eq!(
            uplinks(&graph, &format!("spine{spine}")),
            four_links_to_eight_from(spine % 8 * 8)
        );
    }
    assert_eq!(survey(&graph).free_ports.total, 0);
}

#[test]
fn full_fat_trees_match_the_textbook() {
    for k in [4, 6, 8, 12, 36] {
        let spec = Spec { gpus_per_node: 1, ports_per_node: 1, radix: k, ..Spec::REFERENCE };
        assert_eq!(
            [1, 2, 3].map(|tiers| most_gpus(&spec, tiers).unwrap()),
            [k, k * k / 2, k * k * k / 4]
        );
        let switches = |gpus| survey(&build(&Spec { gpus, ..spec.clone() })).switches;
        assert_eq!((switches(k * k / 2), switches(k * k * k / 4)), (3 * k / 2, 5 * k * k / 4));
    }
}

#[test]
fn bisection_follows_the_uplinks_that_exist() {
    let fraction = |spec: Spec| survey(&build(&spec)).bisection_fraction;
    assert_eq!(fraction(Spec { oversubscription: 3.0, ..Spec::REFERENCE }), 1.0 / 3.0);
    assert_eq!(
        fraction(Spec { core_oversubscription: 2.0, leaves_per_group: Some(8), ..Spec::REFERENCE }),
        0.5
    );
    // 24 of each leaf's 48 host ports are filled, over 16 uplinks.
    assert_eq!(fraction(Spec { gpus: 192, oversubscription: 3.0, ..Spec::REFERENCE }), 16.0 / 24.0);
}

#[test]
fn a_faster_uplink_takes_more_ports_and_serves_more_hosts() {
    // A leaf's 64 ports are 32 hosts and 16 double uplinks, and a spine has room for 32 of those.
    let doubled =
        survey(&build(&Spec { gpus: 1024, uplink_rate: Some(Gbps(800.0)), ..Spec::REFERENCE }));
    assert_eq!((doubled.leaves, doubled.spines, doubled.links.leaf_spine), (32, 16, 32 * 16));
    assert_eq!((doubled.bisection_fraction, doubled.free_ports.total), (1.0, 0));
    // At half the rate 21 hosts need 42 uplinks, and a 22nd would need 66 ports.
    let halved =
        Plan::new(&Spec { gpus: 512, uplink_rate: Some(Gbps(200.0)), ..Spec::REFERENCE }).unwrap();
    assert_eq!((halved.downlinks, halved.uplinks), (21, 42));
    let absurd = Spec { uplink_rate: Some(Gbps(400.0 * 33.0)), ..Spec::REFERENCE };
    assert_eq!(Plan::new(&absurd), Err(Misfit::UplinkRate));
}

#[test]
fn a_prime_number_of_uplinks_is_given_up_for_a_cheaper_one() {
    // At 4:1 the fullest leaf is 51 + 13, which forces groups of 13 spines or of one.
    let plan = Plan::new(&Spec { oversubscription: 4.0, ..Spec::REFERENCE }).unwrap();
    assert_eq!((plan.downlinks, plan.uplinks), (48, 12));
}

#[test]
fn the_audit_finds_each_kind_of_damage() {
    let spec = Spec { gpus: 512, ..Spec::REFERENCE };
    let found = |spec: &Spec, damage: &dyn Fn(&mut Graph)| {
        let mut graph = build(spec);
        damage(&mut graph);
        audit(&graph, spec).unwrap_err().to_string()
    };
    let swap = |graph: &mut Graph, a: usize, b: usize| {
        let (first, second) = (graph.links[a], graph.links[b]);
        (graph.links[a].upper, graph.links[a].upper_port) = (second.upper, second.upper_port);
        (graph.links[b].upper, graph.links[b].upper_port) = (first.upper, first.upper_port);
    };
    assert_eq!(found(&spec, &|g| g.links[8].upper_port = 0), "port 0 of leaf0 is used twice");
    assert_eq!(found(&spec, &|g| g.links[0].upper_port = 64), "leaf0 has no port 64");
    assert_eq!(found(&spec, &|g| g.ports[64] = 65), "leaf0 has more ports than the radix allows");
    assert_eq!(found(&spec, &|g| _ = g.links.remove(9)), "node1 has a port with no link");
    assert_eq!(
        found(&spec, &|g| _ = g.links.pop()),
        "leaf15 is oversubscribed 1.032:1, more than was asked"
    );
    assert!(found(&spec, &|g| g.link_types[1].rate = Gbps(200.0)).contains("wrong rate"));
    assert!(found(&spec, &|g| swap(g, 0, 512)).starts_with("node0 is linked to spine0"));
    assert!(found(&spec, &|g| swap(g, 512, 548)).contains("same number of links"));
    assert!(found(&spec, &|g| swap(g, 8, 9)).contains("wrong plane or rail"));
    let planes = Spec { planes: 2, layout: Layout::TopOfRack, ..spec.clone() };
    assert!(found(&planes, &|g| swap(g, 8, 9)).contains("wrong plane or rail"));
    let racks = Spec { layout: Layout::TopOfRack, ..spec.clone() };
    assert!(found(&racks, &|g| swap(g, 1, 100)).contains("wrong plane or rail"));
    let rail_only = build(&Spec { layout: Layout::RailOnly, ..spec.clone() });
    assert_eq!(audit(&rail_only, &spec), Err(Violation::Networks { found: 8, expected: 1 }));
}

/// The most switch-to-switch links between two leaves that can reach each other.
fn furthest_leaves(graph: &Graph) -> u32 {
    let mut neighbours = vec![Vec::new(); graph.ports.len()];
    for link in graph.links.iter().filter(|link| graph.switches().contains(&link.lower)) {
        neighbours[link.lower as usize].push(link.upper as usize);
        neighbours[link.upper as usize].push(link.lower as usize);
    }
    let from = |leaf: u32| {
        let mut distance = vec![None; neighbours.len()];
        let mut queue = VecDeque::from([(leaf as usize, 0)]);
        while let Some((switch, steps)) = queue.pop_front() {
            if distance[switch].is_none() {
                distance[switch] = Some(steps);
                queue.extend(neighbours[switch].iter().map(|&next| (next, steps + 1)));
            }
        }
        graph.devices(Role::Leaf).filter_map(|other| distance[other as usize]).max().unwrap()
    };
    let leaves = graph.devices(Role::Leaf);
    from(leaves.start).max(from(leaves.end - 1))
}

/// The builder's groups as far as links can show them: planes that have one port of a node each
/// look like rails.
fn with_rails_for_planes(graph: &Graph, spec: &Spec) -> Groups {
    let mut groups = graph.groups.clone();
    if spec.networks() == spec.ports_per_node {
        groups.alternate_planes(1);
    }
    groups
}

prop_compose! {
    fn any_spec()(
        (gpus, gpus_per_node, rails, planes) in (prop_oneof![1..60u32, 1..1500u32], 1..9u32, 1..5u32, 1..4u32),
        (radix, smaller_leaf, domain) in (2..50u32, option::weighted(0.1, 2..40u32), option::weighted(0.2, 1..7u32)),
        layout in prop::sample::select(&[Layout::Rail, Layout::TopOfRack, Layout::RailOnly][..]),
        ratios in [prop::sample::select(&[1.0, 1.0, 1.5, 2.0, 3.0, 7.0][..]), prop::sample::select(&[1.0, 2.0, 2.7][..])],
        (tiers, hosts_per_leaf) in (option::weighted(0.2, 1..4u32), option::weighted(0.2, 1..20u32)),
        shape in [option::weighted(0.1, 1..20u32), option::weighted(0.2, 1..9u32), option::weighted(0.1, 1..5u32)],
        fabric_manager in prop::bool::weighted(0.3),
        uplink_gbps in option::weighted(0.3, prop::sample::select(&[100.0, 200.0, 600.0, 800.0, 1600.0][..])),
    ) -> Spec {
        Spec {
            gpus, gpus_per_node, planes, radix, layout, tiers, hosts_per_leaf, fabric_manager,
            ports_per_node: rails * planes,
            scale_up_gpus: domain.map(|nodes| nodes * gpus_per_node),
            leaf_radix: smaller_leaf.map(|ports| ports.min(radix)),
            port_rate: Gbps(400.0),
            uplink_rate: uplink_gbps.map(Gbps),
            oversubscription: ratios[0],
            core_oversubscription: ratios[1],
            max_two_tier_leaves: shape[0],
            leaves_per_group: shape[1],
            spines_per_group: shape[2],
..Spec::REFERENCE
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn every_plan_can_be_wired_and_every_limit_is_true(spec in any_spec()) {
        match Plan::new(&spec) {
            Ok(plan) => {
                let mut graph = wire(&spec, &plan);
                prop_assert_eq!(audit(&graph, &spec), Ok(()));
                let found = survey(&graph);
                prop_assert_eq!(
                    found.nodes + u32::from(spec.fabric_manager),
                    spec.gpus.div_ceil(spec.gpus_per_node)
                );
                prop_assert_eq!(
                    found.switches,
                    plan.switches().iter().sum::<u32>() * plan.networks
                );
                prop_assert_eq!(u64::from(found.links.total), plan.links(&spec));
                prop_assert_eq!(found.tiers, spec.tiers.unwrap_or(plan.tiers()));
                prop_assert_eq!(found.longest_path_links, furthest_leaves(&graph) + 2);
                prop_assert!(
                    found.bisection_fraction * spec.oversubscription * spec.core_oversubscription
                        > 0.999_999
                );
                // A block that holds only the manager has no nodes to show that its leaves belong
                // together.
                if !spec.fabric_manager {
                    prop_assert_eq!(&infer::groups(&graph), &with_rails_for_planes(&graph, &spec));
                }
                let first = graph.host_links().len();
                graph.links[first..].sort_by_key(|link| link.upper_port);
                prop_assert_eq!(audit(&graph, &spec), Ok(()), "their order does not matter");
                if graph.links.len() > first {
                    graph.links.reverse();
                    prop_assert!(matches!(audit(&graph, &spec), Err(Violation::OutOfOrder(_))));
                }
            }
            Err(Misfit::TooManyGpus) => {
                if let Some(most) = most_gpus(&spec, 3) {
                    let fits = |gpus| Plan::new(&Spec { gpus, ..spec.clone() }).is_ok();
                    prop_assert!(most < spec.gpus && fits(most) && !fits(most + 1));
                }
            }
            Err(_) => {}
        }
    }
}
