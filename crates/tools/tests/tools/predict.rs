//! `predict`, against published runs and what follows from the algorithms.

use crate::{answer, codes, refusal, result, scenario};

fn busbw(query: &str) -> f64 {
    result(&format!("predict?bytes=16GiB&{query}"))["points"][0]["busbw_gbs"].as_f64().unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found / expected - 1.0).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// Published runs that no constant of the model was taken from or fitted to. The tolerance is the
/// error band that the tool states for large messages.
#[test]
fn runs_outside_the_fit_are_within_the_stated_band() {
    let runs = [
        // github.com/boeschf/nccl-benchmark-on-alps-2025, at 897cff4
        (
            "gpu=GH200&nodes=32&gpus-per-node=4&nics-per-node=4&nic-gbps=200&network=slingshot&\
             bytes=4GiB",
            92.343,
        ),
        // github.com/coreweave/nccl-tests, at cb86553
        ("gpu=H100&nodes=12&bytes=8GiB", 386.56),
        // github.com/oracle-quickstart/oci-gpu-quickstarts, at 6a0abdc
        ("collective=alltoall&gpu=MI355X&nodes=2&network=roce", 86.727),
        ("collective=alltoall&gpu=B300&nodes=2&nics-per-node=16&network=roce&bytes=8GiB", 180.976),
    ];
    for (query, measured) in runs {
        assert_near(busbw(query), measured, 0.12);
    }
}

#[test]
fn rings_add_their_nics_and_all_to_all_cannot() {
    // A 400 Gb/s NIC carries 48 GB/s of payload.
    for nics in [1.0, 2.0, 4.0] {
        assert_near(busbw(&format!("nodes=4&nics-per-node={nics}")), 48.0 * nics, 0.02);
    }
    // A GPU sends 24/32 of its buffer through one NIC, and the bus factor is 31/32.
    assert_near(busbw("nodes=4&collective=alltoall"), 48.0 * 31.0 / 24.0, 0.02);
    assert_near(busbw("nodes=4&collective=sendrecv"), 48.0, 0.02);
}

#[test]
fn two_nodes_flatter_the_fabric() {
    // The tree sends the buffer once, and the bus factor is 30/16.
    assert_near(busbw("nodes=2&nics-per-node=1"), 48.0 * 30.0 / 16.0, 0.02);
    assert!(codes(&answer(&scenario("predict?nodes=2"))).contains(&"two-nodes"));
}

#[test]
fn small_all_reduces_take_a_tree_whose_latency_grows_with_its_depth() {
    let points = [16, 256, 4096]
        .map(|nodes| result(&format!("predict?bytes=1&nodes={nodes}"))["points"][0].clone());
    assert!(points.iter().all(|point| point["algorithm"] == "tree"));
    let [a, b, c] = points.map(|point| point["seconds"].as_f64().unwrap());
    assert_near(c - b, b - a, 0.01);
}

#[test]
fn oversubscription_slows_only_what_leaves_a_leaf() {
    assert_near(busbw("collective=all_gather&oversubscription=4"), 384.0 / 4.0, 0.03);
    assert_eq!(
        busbw("collective=all_gather&oversubscription=4&nodes-per-leaf=4"),
        busbw("collective=all_gather")
    );
}

#[test]
fn a_design_supplies_the_node_and_the_taper() {
    let on = |design: &str, query: &str| {
        let mut scenario = scenario(&format!("predict?collective=alltoall&{query}"));
        scenario.set("design", design).unwrap();
        scenario
    };
    // At 3:1 a 64-port leaf has 48 hosts.
    let tapered = "#/v1/size?oversubscription=3&port-gbps=200";
    let typed = result(
        "predict?collective=alltoall&nodes=192&oversubscription=3&nic-gbps=200&nodes-per-leaf=48",
    );
    assert_eq!(answer(&on(tapered, "nodes=192")).report.result, typed);
    assert_eq!(
        refusal(&on(tapered, "nodes=513")),
        "nodes: 513 is more than the design's 512; try auto"
    );
    let rack =
        result("predict?collective=alltoall&nodes=18&gpus-per-node=4&network=nvlink&gpu=GB200");
    assert_eq!(
        answer(&on("#/v1/size?gpus=1152&preset=gb200-nvl72", "nodes=18")).report.result["points"],
        rack["points"]
    );
}

#[test]
fn one_rank_is_refused() {
    assert_eq!(
        refusal(&scenario("predict?nodes=1&gpus-per-node=1")),
        "nodes: 1 node of 1 GPU has no one to talk to; try 2"
    );
}
