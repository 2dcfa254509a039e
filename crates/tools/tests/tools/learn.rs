//! Figures worked by hand from the formulas in docs/learn.md.

use fabricalc_kit::view::Effect;
use fabricalc_tools::TOOLS;
use serde_json::json;

use crate::{
    answer, assert_holds, assert_near, codes, refusal, reopened, result, scenario, with_files,
};

const GIB: f64 = 1073741824.0;

#[test]
fn hand_worked_cases() {
    let cases = [
        (
            "torus?nodes=512",
            json!({ "diameter": 12, "bisection_links": 128, "all_to_all_floor_s": 256.0 * GIB / (128.0 * 50e9) }),
        ),
        (
            "torus?shape=2 × 6 × 1&mesh=on",
            json!({ "sides": [6, 2], "diameter": 6, "bisection_links": 2, "links_per_node": 3 }),
        ),
        (
            "fat-tree?radix=37&levels=2&nodes=9&oversubscription=4",
            json!({ "capacity": 648, "link_traversals": 4, "bisection_fraction": 0.25 }),
        ),
        (
            "allreduce?nodes=2&gpus-per-node=2&bytes=1GB",
            json!({
                "flat": { "seconds": 1.5 / 25.0 + 18e-6 + 0.02, "slow_bytes": 1.5e9 },
                "two_level": { "seconds": 1.0 / 100.0 + 0.5 / 25.0 + 8e-6 + 0.06, "slow_bytes": 0.5e9, "total_bytes": 1.5e9 },
                "winner": "flat",
            }),
        ),
        (
            "allreduce?nodes=1&gpus-per-node=1",
            json!({ "flat": { "seconds": 0.0 }, "winner": "tie", "crossover_nodes": null }),
        ),
        ("allreduce?nodes=1&phase-overhead-us=0", json!({ "winner": "tie" })),
        (
            "oversubscription?senders=20",
            json!({ "per_host_gbs": 40.0, "verdict": "exposed", "smallest_test_senders": 17 }),
        ),
        (
            "oversubscription?uplinks=3&local-fraction=0.9&senders=30",
            json!({ "saturation_point": 30, "verdict": "safe" }),
        ),
        (
            "oversubscription?uplinks=8&uplink-gbs=200",
            json!({ "verdict": "non-blocking", "smallest_test_senders": null }),
        ),
        (
            "placement?nodes=3&gpus-per-node=4&rails=2&mapping=cyclic&bytes=12",
            json!({ "cross_node": 12, "cross_rail": 4, "spine_bytes": 88.0 }),
        ),
        ("placement?nodes=5&mapping=snake", json!({ "cross_node": 5, "cross_rail": 1 })),
        ("placement", json!({ "pace_s": 2.0 * GIB * 511.0 / 512.0 / 25e9 + 1022.0 * 3e-6 })),
        (
            "staging?pcie-gbs=16",
            json!({ "serial": { "staged_s": 0.35, "direct_s": 0.225 }, "pipelined": { "ratio": 1.25 } }),
        ),
        (
            "injection?nics-per-node=8&nic-gbs=50&scaleup-gbs=450",
            json!({ "share_gbs": 50.0, "nics_for_target": 18, "nics_for_parity": 72 }),
        ),
    ];
    for (text, expected) in cases {
        assert_holds(&result(text), expected);
    }
}

#[test]
fn an_odd_unequal_bisection_is_marked_approximate() {
    let answer = answer(&scenario("torus?shape=4x5"));
    assert!(
        codes(&answer).contains(&"approximate")
            && answer.report.basis["bisection_links"] == "modelled"
    );
}

#[test]
fn refusals_offer_the_nearest_values_that_work() {
    let cases = [
        (
            "torus?nodes=4000",
            "nodes: 4,000 is not a whole side to the power 3; try 3375, 4096 or shape 10x20x20",
        ),
        (
            "fat-tree?nodes=4096&levels=2",
            "nodes: 4,096 do not fit 2 levels of 64-port switches: the most is 2,048; try 2048 or \
             levels 3",
        ),
        (
            "oversubscription?hosts-per-leaf=8",
            "hosts-per-leaf: \"8\" clashes with Senders: 17 is more than the leaf's 8 hosts; try \
             17 or senders 8",
        ),
        (
            "placement?nodes=1M",
            "nodes: 1,048,576 nodes of 8 are more than the limit of 1,048,576 ranks; try 131072",
        ),
    ];
    for (text, message) in cases {
        assert_eq!(refusal(&scenario(text)), message);
    }
}

#[test]
fn a_rank_list_is_scored_and_its_link_names_no_host() {
    let answer = answer(&with_files(
        "placement",
        &["0 secret-a 0\n1 secret-a 1\n2 secret-b 1\n3 secret-b 2\n"],
    ));
    assert_holds(
        &answer.report.result,
        json!({ "mapping": "listed", "ranks": 4, "cross_node": 2, "cross_rail": 1 }),
    );
    assert_eq!(reopened(&answer).report, answer.report);
    let carried = fabricalc_kit::link::open(&TOOLS, &answer.report.link).scenario.files[0].clone();
    assert!(!String::from_utf8(carried.bytes).unwrap().contains("secret"));
}

#[test]
fn a_list_too_long_for_a_link_is_offered_as_a_file() {
    let list: String =
        (0..20_000).map(|rank| format!("{rank} h{} {}\n", rank / 8, rank % 8)).collect();
    let answer = answer(&with_files("placement", &[&list]));
    assert!(answer.report.link.ends_with("data=omitted") && answer.too_long_for_link.is_some());
    let lost = fabricalc_kit::link::open(&TOOLS, &answer.report.link).scenario;
    assert!(refusal(&lost).contains("give them again"));
}

/// The inputs with which a Learn tool offers to open the graph.
fn offered(link: &str) -> String {
    let view = answer(&scenario(link)).view;
    let mut offers = view.blocks.iter().flat_map(|block| &block.offers);
    let inputs = offers.find_map(|offer| match &offer.effect {
        Effect::Open { inputs, .. } => Some(inputs),
        _ => None,
    });
    let pairs = inputs.expect(link).iter().map(|(key, value)| format!("{key}={value}"));
    pairs.collect::<Vec<_>>().join("&")
}

fn most_switch_hops(design: &str) -> u64 {
    let pairs = result(&format!("paths?{design}"))["telling"].clone();
    let hops = pairs.as_array().unwrap().iter().filter_map(|pair| pair["switch_hops"].as_u64());
    hops.max().unwrap()
}

#[test]
fn the_torus_that_is_opened_has_the_closed_forms() {
    for shape in ["4x4x8", "6x6x6", "10x12", "16"] {
        let link = format!("torus?shape={shape}");
        let (closed, design) = (result(&link), offered(&link));
        assert_eq!(most_switch_hops(&design) - 1, closed["diameter"], "{shape}");
        // Half of each host's traffic crosses the cut, less what it would send to itself.
        let [nodes, share] =
            ["nodes", "bisection_fraction"].map(|key| closed[key].as_f64().unwrap());
        let throughput = result(&format!("load?{design}"))["throughput_fraction"].as_f64().unwrap();
        assert_near(throughput, (2.0 * share * (nodes - 1.0) / nodes).min(1.0), 1e-9);
    }
}

#[test]
fn the_fat_tree_that_is_opened_has_the_closed_forms() {
    for inputs in
        ["radix=8&levels=2&nodes=32", "radix=8&levels=3&nodes=128", "radix=12&levels=3&nodes=432"]
    {
        let link = format!("fat-tree?{inputs}");
        let (closed, design) = (result(&link), offered(&link));
        let wired = result(&format!("size?{design}"));
        assert_eq!(wired["nodes"], closed["capacity"]);
        assert_eq!(wired["bisection_fraction"], closed["bisection_fraction"]);
        assert_eq!(most_switch_hops(&design) + 1, closed["link_traversals"], "{inputs}");
    }
}

#[test]
fn the_leaves_that_are_opened_have_the_closed_form() {
    for (hosts, uplinks) in [(32, 16), (20, 20), (48, 8), (30, 7), (35, 29)] {
        let link =
            format!("oversubscription?hosts-per-leaf={hosts}&senders={hosts}&uplinks={uplinks}");
        let throughput =
            result(&format!("load?{}", offered(&link)))["throughput_fraction"].as_f64().unwrap();
        assert_near(50.0 * throughput, result(&link)["per_host_gbs"].as_f64().unwrap(), 1e-9);
    }
}
