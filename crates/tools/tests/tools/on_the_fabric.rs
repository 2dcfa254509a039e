//! Paths, load, training and inference, against figures worked by hand or published.

use serde_json::json;

use crate::{answer, assert_holds, codes, refusal, reopened, result, scenario, with_files};

#[test]
fn paths_multiply_out_on_the_reference_fabric() {
    let cases = [
        ("to=node5", json!([1, 1, 1])),
        ("to=node40:0", json!([3, 8, 8 * 4 * 4])),
        ("to=node40:0&fail=leaf0-spine1,leaf0:32", json!([3, 7, 6 * 16 + 3 * 4])),
        ("to=node0:1", json!([5, 64, 64 * 256])),
        ("to=node0:1&hide=cores", json!([5, 64, 64 * 256])),
        ("to=node0:1&layout=rail-only", json!([null, 0, 0])),
        ("to=node5&fail=node5:0", json!([null, 0, 0])),
    ];
    for (query, expected) in cases {
        let found = result(&format!("paths?{query}"));
        assert_eq!(
            json!([found["switch_hops"], found["switch_paths"], found["link_paths"]]),
            expected,
            "{query}"
        );
    }
}

#[test]
fn throughput_is_what_the_uplinks_carry() {
    let cases = [
        // A leaf's 32 endpoints send 4,064 of 4,095 shares over the 28 uplinks that are left.
        ("fail=spine0", 28.0 * 4095.0 / (32.0 * 4064.0), 0),
        ("gpus=3072&oversubscription=3", 16.0 * 3071.0 / (48.0 * 3024.0), 0),
        // Seven of a GPU's peers are in its node, and 47 more on its leaf.
        ("gpus=3072&oversubscription=3&pattern=all-to-all", 16.0 * 3064.0 / (48.0 * 3017.0), 0),
        ("gpus=3072&oversubscription=3&pattern=ring&mapping=snake", 1.0, 0),
        ("gpus=3072&oversubscription=3&pattern=ring&mapping=cyclic&layout=tor", 1.0, 0),
        ("pattern=incast&senders=10", 0.1, 0),
        ("fail=rail3", 1.0, 512),
        ("fail=node3:1,leaf8&layout=rail-only", 1.0, 33),
        ("gpus=64&fail=leaf0", 0.0, 64),
    ];
    for (query, throughput, stranded) in cases {
        assert_holds(
            &result(&format!("load?{query}")),
            json!({ "throughput_fraction": throughput, "disconnected_endpoints": stranded }),
        );
    }
    let failed = answer(&scenario("load?fail=spine0"));
    let notes: Vec<&str> =
        failed.view.key_figures.iter().map(|figure| figure.note.as_str()).collect();
    assert_eq!((notes[0], notes[3]), ("100% before the failures", "of 128, leaf0 to leaf8"));
    assert_holds(
        &failed.report.result["bottleneck"],
        json!({ "from": "leaf0", "tier": "leaf_spine" }),
    );
    assert_eq!(
        refusal(&scenario("load?fail=core0,spine128")),
        r#"fail: "spine128" is not in this fabric, which has 128 spines, counted from 0; try core0"#
    );
}

#[test]
fn hashing_falls_short_of_ideal_and_more_flows_help() {
    let hashed = |flows| {
        result(&format!("load?gpus=512&pattern=permutation&routing=ecmp&flows-per-pair={flows}"))
    };
    let throughput = |flows| hashed(flows)["throughput_fraction"].as_f64().unwrap();
    assert!(throughput(1) < 0.4 && throughput(1) < throughput(16) && throughput(16) < 1.0);
    assert!(
        hashed(1)["ecmp"]["seeds"]
            .as_array()
            .unwrap()
            .iter()
            .all(|seed| seed["fair_fraction"].as_f64() > seed["throughput_fraction"].as_f64())
    );
}

#[test]
fn single_failures_are_ranked_by_the_traffic_left() {
    let worst = &result("load?worst-failures=on")["worst_failures"];
    assert_holds(
        &json!([worst[0], worst[1]]),
        json!([{ "fail": "spine0", "disconnected_endpoints": 0 }, { "fail": "leaf0:32" }]),
    );
}

#[test]
fn model_shapes_give_their_published_sizes() {
    let models = [
        ("llama3-8b", 8.03, 131_072),
        ("llama3-70b", 70.55, 327_680),
        ("llama3-405b", 405.85, 516_096),
        ("mixtral-8x7b", 46.70, 131_072),
        ("qwen3-30b", 30.53, 98_304),
        ("llama4-scout", 107.77, 196_608),
        ("deepseek-v3", 671.0, 70_272),
        ("gpt3-175b", 174.6, 4_718_592),
    ];
    for (model, billions, kv) in models {
        let found = result(&format!("train?gpus=64&model={model}"))["parameters"].as_f64().unwrap();
        assert!((found / 1e9 / billions - 1.0).abs() < 5e-4, "{model}: {found}");
        assert_holds(
            &result(&format!("inference?model={model}&memory=1")),
            json!({ "kv_bytes_per_token": kv, "winner": null }),
        );
    }
}

#[test]
fn training_traffic_follows_the_formulas() {
    let activation = 2048.0 * 12288.0 * 2.0;
    let gpt = result("train?gpus=512&model=gpt3-175b&batch=1536");
    let bytes = json!({ "tp": 8.0 * activation * 7.0 / 8.0 * 192.0 * 12.0, "pp": 2.0 * activation / 8.0 * 192.0, "cp": 0.0, "ep": 0.0 });
    assert_holds(
        &gpt,
        json!({ "bytes_per_gpu": bytes, "bubble_fraction": 7.0 / 192.0, "tier": { "tp": "scale-up", "pp": "leaf", "dp": "spine", "ep": null } }),
    );
    assert_holds(
        &gpt["bytes_per_gpu"]["dp"],
        json!(2.0 * 7.0 / 8.0 * 2.0 * gpt["parameters"].as_f64().unwrap() / 64.0),
    );
    let mixtral = result("train?gpus=8&model=mixtral-8x7b&tp=1&pp=1&ep=8&batch=8");
    assert_holds(
        &mixtral["bytes_per_gpu"]["ep"],
        json!(4.0 * 4096.0 * 2.0 * 4096.0 * 2.0 * 7.0 / 8.0 * 32.0),
    );
    let long = result("train?gpus=128&model=llama3-405b&cp=16&pp=1&sequence=128k&batch=1");
    assert_holds(
        &long["bytes_per_gpu"]["cp"],
        json!(3.0 * 2.0 * 8192.0 * 128.0 * 2.0 * 15.0 * 126.0),
    );
}

#[test]
fn training_feels_the_order_the_taper_and_the_failures() {
    assert_holds(
        &result("train?gpus=512&order=tp,dp,pp")["tier"],
        json!({ "dp": "leaf", "pp": "spine" }),
    );
    // Each expert group fills a top-of-rack leaf and its neighbour: 32 of its 56 remote peers are
    // across 16 uplinks.
    let tapered = result(
        "train?gpus=512&layout=tor&hosts-per-leaf=32&oversubscription=2&model=deepseek-v3&tp=1&\
         pp=8&ep=64&order=dp,pp",
    );
    assert_holds(
        &tapered["stages"][1],
        json!({ "dimension": "ep", "slowdown": 2.0 * 32.0 / 56.0 }),
    );
    for (query, code) in [
        ("tp=16", "tp-leaves-domain"),
        ("dp=3", "idle-gpus"),
        ("fail=leaf0", "job-stops"),
        ("tp=1&pp=1", "out-of-memory"),
    ] {
        assert!(
            codes(&answer(&scenario(&format!("train?gpus=512&{query}")))).contains(&code),
            "{query}"
        );
    }
    assert!(refusal(&scenario("train?dp=128")).contains("needs 8,192 GPUs"));
}

#[test]
fn a_captured_fabric_carries_what_its_design_does() {
    const DESIGN: &str = "gpus=192&radix=16&oversubscription=3";
    let capture = String::from_utf8(
        answer(&scenario(&format!("size?{DESIGN}&export=ibnetdiscover"))).export.unwrap().bytes,
    )
    .unwrap();
    for (query, field) in [
        ("load?fail=spine0", "throughput_fraction"),
        ("load?pattern=ring", "throughput_fraction"),
        ("paths?to=node20:3", "link_paths"),
    ] {
        let captured = answer(&with_files(query, &[&capture]));
        assert_holds(
            &captured.report.result[field],
            result(&format!("{query}&{DESIGN}"))[field].clone(),
        );
        assert_eq!(reopened(&captured).report.result[field], captured.report.result[field]);
    }
}

#[test]
fn a_stopped_job_has_no_step_time() {
    assert_holds(
        &result("train?gpus=512&fail=node0"),
        json!({ "step_s": null, "tokens_per_s": null }),
    );
}

#[test]
fn a_collective_on_a_design_takes_all_of_it_and_its_gpu() {
    let mut scenario = scenario("predict");
    scenario.set("design", "#/v1/size?gpus=512&preset=dgx-b300-spectrum-x").unwrap();
    assert_eq!(
        answer(&scenario).report.result["hardware"],
        "64 nodes of 8 B300 with 16 × 400 Gb/s RoCE"
    );
}
