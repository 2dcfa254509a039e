//! Phases, and lean builds as the designer reports them.

use std::collections::HashSet;

use serde_json::json;

use super::rows;
use crate::{answer, assert_holds, assert_near, codes, refusal, result, scenario};

#[test]
fn phases_add_up_to_the_last_size() {
    let report = result("size?preset=dgx-b200&gpus=2048&grow-to=4096,8192");
    // The last size has 256 leaves, 256 spines and 128 cores. The cores come first, to join the rails.
    let expected = json!([
        { "gpus": 2048, "switches": 64 + 64 + 128, "moved_cables": 0, "on_its_own": { "switches": 96 } },
        { "gpus": 4096, "switches": 128 + 128 + 128, "moved_cables": 0 },
        { "gpus": 8192, "switches": 640, "moved_cables": 0 },
    ]);
    assert_holds(&report["phases"], expected);
    assert_eq!(
        (&report["switches"], &report["cost_usd"]),
        (&json!(256), &report["phases"][0]["cost_usd"])
    );
    let spent = report["phases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|phase| phase["cost_usd"].as_f64().unwrap());
    assert_near(
        spent.sum(),
        result("size?preset=dgx-b200&gpus=8192")["cost_usd"].as_f64().unwrap(),
        1e-12,
    );
}

#[test]
fn a_later_schedule_holds_every_row_of_an_earlier_one() {
    let design = "preset=dgx-b300-spectrum-x&gpus=200&grow-to=700,1300&build=lean&floor=on&other-networks=on&fabric-manager=on";
    for format in ["cables", "racks"] {
        let [first, second, third] = [1, 2, 3].map(|phase| {
            let text = crate::export(&format!("{design}&phase={phase}"), format);
            text.lines().map(str::to_owned).collect::<HashSet<_>>()
        });
        assert!(first.is_subset(&second) && second.is_subset(&third));
        assert!(first.len() < second.len() && second.len() < third.len());
    }
    let nodes = rows(design, "racks").into_iter().filter(|row| row["device"].starts_with("node"));
    assert_eq!(nodes.count(), 24);
}

#[test]
fn the_other_tools_get_todays_part_of_the_fabric() {
    // One block of a three-tier design: another rail is five switches away, and not three.
    let hops = |design: &str| {
        result(&format!("paths?gpus=256&from=node0:0&to=node1:1{design}"))["switch_hops"].clone()
    };
    assert_eq!([hops(""), hops("&grow-to=4096")], [3, 5]);
}

#[test]
fn sizes_that_do_not_grow_or_fit_are_refused() {
    for (sizes, expected) in [
        ("8,192", "grow-to: 8 GPUs adds no node to the 4,096 before it"),
        ("16k,8k", "grow-to: 8,192 GPUs adds no node to the 16,384 before it"),
        (
            "128k",
            "grow-to: 131,072 GPUs do not fit 3 tiers of 64-port switches: the most is 65,536",
        ),
    ] {
        let refused = refusal(&scenario(&format!("size?grow-to={sizes}")));
        assert!(refused.starts_with(expected), "{refused}");
    }
}

#[test]
fn a_ninth_node_is_offered_the_lean_build_and_what_that_gives_up_is_said() {
    let has = |design: &str, code: &str| {
        codes(&answer(&scenario(&format!("size?{design}")))).contains(&code)
    };
    assert!(has("gpus=72", "lean-saves") && !has("gpus=4096", "lean-saves"));
    assert!(
        has("gpus=32&build=lean", "single-switch") && !has("gpus=72&build=lean", "single-switch")
    );
    assert!(
        has("gpus=128&build=lean", "no-free-port") && !has("gpus=72&build=lean", "no-free-port")
    );
}

#[test]
fn more_oversubscription_never_costs_more_in_a_lean_build() {
    for design in ["gpus=1024&radix=40", "gpus=3000", "gpus=200", "gpus=5000&layout=tor"] {
        let cost = |ratio| {
            result(&format!("size?{design}&build=lean&oversubscription={ratio}"))["cost_usd"]
                .as_f64()
        };
        let costs = [1.0, 1.1, 1.5, 2.0, 3.0, 4.0, 7.0].map(cost);
        assert!(costs.is_sorted_by(|a, b| a >= b), "{design}: {costs:?}");
    }
}
