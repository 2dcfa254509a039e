//! `predict`, against published runs and what follows from the algorithms.

use serde_json::json;

use crate::benchmark::log;
use crate::{
    answer, assert_holds, assert_near, codes, refusal, reopened, result, scenario, with_files,
};

fn busbw(query: &str) -> f64 {
    result(&format!("predict?bytes=16GiB&{query}"))["points"][0]["busbw_gbs"].as_f64().unwrap()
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
    let points = [256, 4096, 65536]
        .map(|nodes| result(&format!("predict?bytes=1&nodes={nodes}"))["points"][0].clone());
    assert!(points.iter().all(|point| point["algorithm"] == "tree"));
    let [a, b, c] = points.map(|point| point["seconds"].as_f64().unwrap());
    assert_near(c - b, b - a, 0.02);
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
fn a_long_ring_is_limited_by_its_latency() {
    // Each of 16,383 steps carries 64 KiB for a NIC, which takes 1.4 µs: less than a hop.
    let point = |nodes| {
        result(&format!("predict?collective=all_gather&bytes=8GiB&nodes={nodes}"))["points"][0]
            .clone()
    };
    assert_eq!([&point(2048)["limit"], &point(16)["limit"]], ["latency", "network"]);
    assert!(point(2048)["seconds"].as_f64() > Some(16383.0 * 4e-6));
}

#[test]
fn pat_pays_for_each_rank() {
    let found =
        result("predict?collective=all_gather&bytes=8&nodes=1024&gpus-per-node=1&nics-per-node=1");
    // NCCL's own formula gives about 2,900 µs.
    assert_near(found["points"][0]["seconds"].as_f64().unwrap(), 2.9e-3, 0.1);
}

#[test]
fn sharp_where_there_is_none_is_a_warning() {
    for query in
        ["network=roce", "gpu=A100", "gpu=MI300X", "nvls=off", "nodes=1", "collective=alltoall"]
    {
        let answer = answer(&scenario(&format!("predict?sharp=on&{query}")));
        assert!(codes(&answer).contains(&"no-sharp"), "{query}");
        assert_eq!(answer.report.result, result(&format!("predict?{query}")));
    }
    assert!(
        busbw("sharp=on") > busbw("")
            && !codes(&answer(&scenario("predict?sharp=on"))).contains(&"no-sharp")
    );
}

#[test]
fn a_card_has_only_its_slot() {
    assert!(busbw("gpu=L40S&nodes=1") < 32.0 && busbw("gpu=H100-PCIe&nodes=1") < 64.0);
    assert_near(
        busbw("gpu=H800&nodes=1&nvls=off"),
        busbw("nodes=1&nvls=off") * 200.0 / 450.0,
        0.01,
    );
}

#[test]
fn a_log_scales_the_predictions_for_other_sizes() {
    let scaled =
        |query: &str, log: &str| with_files(&format!("predict?bytes=8GiB&{query}"), &[log]);
    let (own, larger) = (
        answer(&scaled("nodes=4", &log(4, 300.0, ""))),
        answer(&scaled("nodes=16", &log(4, 300.0, ""))),
    );
    let rate = |found: &serde_json::Value| found["points"][0]["busbw_gbs"].as_f64().unwrap();
    assert_near(rate(&own.report.result), 300.0, 0.04);
    assert_near(rate(&larger.report.result), 300.0 * busbw("nodes=16") / busbw("nodes=4"), 0.05);
    assert!(larger.view.sentence.contains("scaled to your run"));
    assert_holds(
        &reopened(&larger).report.result,
        json!({ "scale": larger.report.result["scale"] }),
    );
    assert!(codes(&answer(&scaled("", &log(4, 48.0, "")))).contains(&"far-from-model"));

    for (query, log, why) in [
        ("gpu=B200", log(4, 300.0, ""), "is on H100, and the prediction is for B200; try gpu H100"),
        ("", log(1, 400.0, ""), "nothing of the network"),
        ("nodes=1", log(4, 300.0, ""), "nothing of one scale-up domain"),
        ("", log(4, 300.0, "") + "\n# Out of bounds values : 2 FAILED\n", "wrong values"),
        ("", "hello".into(), "no nccl-tests"),
    ] {
        assert!(refusal(&scaled(query, &log)).contains(why), "{why}");
    }
}

#[test]
fn a_log_that_is_tied_to_its_hardware_predicts_other_nics() {
    let scaled = |query: &str| {
        answer(&with_files(&format!("predict?bytes=8GiB&nodes=4&{query}"), &[&log(4, 300.0, "")]))
    };
    let halved = scaled("nic-gbps=200&measured-on=#/v1/predict");
    let expected = 300.0 * busbw("nodes=4&nic-gbps=200") / busbw("nodes=4");
    assert_near(halved.report.result["points"][0]["busbw_gbs"].as_f64().unwrap(), expected, 0.04);
    assert!(!codes(&halved).contains(&"far-from-model"));
    assert!(codes(&scaled("nic-gbps=200")).contains(&"far-from-model"));
    assert!(codes(&scaled("collective=all_gather")).contains(&"scaled-by-another"));
}

#[test]
fn one_send_leaves_each_node_and_has_a_nic_to_itself() {
    for query in ["nodes=2&nics-per-node=1", "nodes=2", "nodes=16&oversubscription=4"] {
        assert_near(busbw(&format!("collective=sendrecv&{query}")), 50.0, 0.1);
    }
}

#[test]
fn a_part_filled_rack_is_not_dropped_in_silence() {
    assert!(
        codes(&answer(&scenario("predict?preset=gb200-nvl72&gpus=128"))).contains(&"part-domain")
    );
    assert!(
        refusal(&scenario("predict?preset=gb200-nvl72&nodes=32")).ends_with("scale-up-gpus 64")
    );
}

#[test]
fn one_rank_is_refused() {
    assert_eq!(
        refusal(&scenario("predict?nodes=1&gpus-per-node=1")),
        "nodes: 1 node of 1 GPU has no one to talk to; try 2"
    );
}
