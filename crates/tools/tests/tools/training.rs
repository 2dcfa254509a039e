//! `train`: its layouts, its computing, and what the network does to it.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::tab::Tab;
use crate::{answer, assert_holds, assert_near, codes, refusal, reopened, result, scenario};

fn train(query: &str) -> Value {
    result(&format!("train?{query}"))
}

fn figure(query: &str, pointer: &str) -> f64 {
    train(query).pointer(pointer).unwrap().as_f64().unwrap()
}

fn step(query: &str) -> f64 {
    figure(query, "/step_s")
}

/// Megatron-LM's tables of 2021 (A100) and 2024 (H100), which are not among the fitted runs. The
/// times follow from their TFLOP/s by their own count of FLOPs.
#[test]
fn published_runs_outside_the_fit_lie_in_the_band() {
    let a100 = "gpu=A100&port-gbps=200&sequence=2048&vocabulary=51200&recompute=on&sharding=none&software=stock";
    let h100 = "sequence=4096&vocabulary=131072";
    let runs = [
        (a100, [32, 4096, 36, 4, 1, 128, 512, 16], 142.0),
        (a100, [64, 8192, 48, 8, 2, 512, 1536, 4], 138.0),
        (a100, [160, 25600, 128, 8, 64, 3072, 3072, 1], 163.0),
        (h100, [32, 4096, 30, 2, 1, 96, 192, 1], 465.9),
        (h100, [48, 6144, 32, 4, 1, 192, 192, 1], 489.1),
    ];
    for (common, [heads, hidden, layers, tp, pp, gpus, batch, microbatch], tflops) in runs {
        let query = format!(
            "{common}&gated=off&heads={heads}&kv-heads={heads}&head-size={}&hidden={hidden}&ffn={}&layers={layers}&\
             tp={tp}&pp={pp}&gpus={gpus}&batch={batch}&microbatch={microbatch}",
            hidden / heads,
            4 * hidden
        );
        let (s, v, passes) =
            if common == a100 { (2048.0, 51200.0, 96.0) } else { (4096.0, 131072.0, 72.0) };
        let [h, l] = [hidden, layers].map(f64::from);
        let flops =
            f64::from(batch) * s * (passes * l * h * h * (1.0 + s / (6.0 * h)) + 6.0 * v * h);
        let (measured, found) = (flops / f64::from(gpus) / tflops / 1e12, train(&query));
        assert_near(found["step_s"].as_f64().unwrap(), measured, 0.15);
        assert!(
            found["step_low_s"].as_f64() < Some(measured)
                && Some(measured) < found["step_high_s"].as_f64()
        );
    }
}

#[test]
fn a_utilisation_that_is_given_sets_the_computing() {
    // Six FLOPs a parameter and twelve for each pair of tokens in a head's width.
    let flops = 8.0 * 8192.0 * (6.0 * 8.03e9 + 12.0 * 32.0 * 4096.0 * 8192.0);
    let query = "gpus=8&model=llama3-8b&tp=1&pp=1&batch=8&utilisation=0.4";
    assert_near(figure(query, "/compute_s"), flops / (8.0 * 989e12 * 0.4), 1e-3);
    assert_near(
        figure(&format!("{query}&precision=fp8"), "/compute_s"),
        flops / (8.0 * 1978e12 * 0.4),
        1e-3,
    );
}

#[test]
fn the_parts_add_up_to_the_step_and_the_step_to_the_training() {
    let found = train("gpus=256&model=mixtral-8x7b&tp=2&cp=2&pp=4&ep=8&tokens=2T&batch=1024");
    let of = |value: &Value| value.as_f64().unwrap();
    let traffic = found["traffic"].as_array().unwrap();
    let computing: f64 = found["computing"].as_object().unwrap().values().map(of).sum();
    let exposed: f64 = traffic.iter().map(|own| of(&own["exposed_s"])).sum();
    assert_eq!(traffic.len(), 5);
    assert_near(computing + of(&found["bubble_s"]) + exposed, of(&found["step_s"]), 1e-9);
    let hours = 2e12 / (1024.0 * 4096.0) * of(&found["step_s"]) / 3600.0;
    assert_near(of(&found["gpu_hours"]), 256.0 * hours, 1e-9);
}

#[test]
fn software_precision_and_recomputation_move_the_step_the_right_way() {
    let rising = [
        "precision=fp8",
        "",
        "selective-recompute=on",
        "recompute=on",
        "recompute=on&software=stock",
    ];
    let queries = rising.map(|query| format!("gpus=64&{query}"));
    assert!(queries.each_ref().map(|query| step(query)).is_sorted_by(|a, b| a < b));
    let held = queries.map(|query| figure(&query, "/memory/activations_bytes"));
    assert!(held[1] > held[2] && held[2] > held[3]);
    assert_eq!(step("gpus=64&gpu=A100&precision=fp8"), step("gpus=64&gpu=A100"));
    assert!(codes(&answer(&scenario("train?gpus=64&gpu=A100&precision=fp8"))).contains(&"no-fp8"));
}

#[test]
fn hybrid_sharding_gathers_in_the_node_and_reduces_across_nodes() {
    let found = train("gpus=64&model=llama3-8b&tp=1&pp=1&batch=64&sharding=hybrid");
    let weights = 2.0 * found["parameters"].as_f64().unwrap();
    let stages = json!([
        { "collective": "reduce_scatter", "ranks": 8, "tier": "scale-up", "bytes_per_gpu": weights * 7.0 / 8.0 },
        { "collective": "all_gather", "ranks": 8, "bytes_per_gpu": 2.0 * weights * 7.0 / 8.0 },
        { "collective": "all_reduce", "ranks": 8, "tier": "leaf", "bytes_per_gpu": weights / 8.0 * 14.0 / 8.0 },
    ]);
    assert_holds(
        &found,
        json!({ "stages": stages, "memory": { "weights_bytes": 2.0 * weights / 8.0 } }),
    );
    assert!(
        refusal(&scenario("train?gpus=64&tp=1&pp=1&sharding=hybrid&shards=6"))
            .ends_with("try 4 or 8")
    );
}

#[test]
fn experts_may_span_the_tp_ranks_and_slots_may_outnumber_layers() {
    let query = "gpus=256&model=deepseek-v3&tp=2&pp=4&ep=64&batch=32&order=tp,cp,dp,pp";
    // TP reduces after attention in all 61 layers, and after the feed-forward block in only 3.
    let activation = 4096.0 * 7168.0 * 2.0;
    assert_holds(&train(query)["bytes_per_gpu"]["tp"], json!(2.0 * activation * 64.0 / 4.0));
    assert!(
        refusal(&scenario(&format!("train?{query}&tp-experts=split"))).contains("DP × CP = 32")
    );
    assert_holds(
        &train("gpus=128&model=llama3-405b&pp=16&interleave=8"),
        json!({ "interleave": 8 }),
    );
    assert!(
        refusal(&scenario("train?gpus=128&model=llama3-405b&pp=16&interleave=9"))
            .contains("126 layers")
    );
}

#[test]
fn the_page_opens_in_megatrons_order_with_a_small_bubble() {
    let mut tab = Tab::new("train");
    assert_eq!(tab.link(), "#/v2/train?order=tp,cp,dp,pp&interleave=auto");
    tab.enter(&[("gpus", "16k"), ("model", "llama3-405b"), ("pp", "16")]);
    assert_holds(
        &answer(&tab.at("train")).report.result,
        json!({ "bubble_fraction": 15.0 / 128.0 }),
    );
    let load = answer(&tab.enter(&[("gpus", "128")]).at("load"));
    assert_eq!(load.report.input["order"], "tp,cp,dp,pp");
    assert!(load.report.findings.iter().all(|finding| !finding.message.contains("order")));
}

#[test]
fn hashing_and_scattering_slow_a_tapered_fabric_as_load_finds() {
    let on = |query: &str| step(&format!("gpus=1024&oversubscription=7&{query}"));
    let rising = [
        "",
        "placement=scattered",
        "placement=scattered&routing=adaptive",
        "placement=scattered&routing=ecmp&flows-per-pair=8",
        "placement=scattered&routing=ecmp",
    ];
    assert!(rising.map(on).is_sorted_by(|a, b| a < b), "{:?}", rising.map(on));
    // With gradients alone on the fabric, the two tools route the same traffic.
    let job = "gpus=1024&oversubscription=7&pp=1&placement=scattered&routing=ecmp";
    let throughput =
        result(&format!("load?{job}&pattern=train&seeds=3"))["throughput_fraction"].as_f64();
    assert_near(figure(job, "/stages/1/slowdown"), 1.0 / throughput.unwrap(), 1e-9);
}

#[test]
fn a_thin_core_is_no_worse_than_none_because_experts_traffic_is_relayed() {
    let job = "preset=dgx-b200&gpus=8192&model=deepseek-v3&pp=16&tp=1&ep=64&order=tp,cp,dp,pp";
    let [none, thin, unrelayed] =
        ["layout=rail-only", "core-oversubscription=7", "core-oversubscription=7&relay=off"]
            .map(|fabric| step(&format!("{job}&{fabric}")));
    assert_near(thin, none, 0.01);
    assert!(unrelayed > 3.0 * thin);
}

#[test]
fn racks_of_72_do_not_slow_gradients_on_a_full_fabric() {
    let answer = answer(&scenario("train?preset=gb200-nvl72&gpus=1152"));
    let stages = answer.report.result["stages"].as_array().unwrap();
    assert!(stages.iter().all(|stage| stage["slowdown"] == 1.0));
    assert!(codes(&answer).contains(&"uneven-domains"));
}

#[test]
fn a_measured_step_scales_other_sizes() {
    let measured = 1.25 * step("gpus=64");
    let own = answer(&scenario(&format!("train?gpus=64&measured-step-s={measured}")));
    assert_holds(&own.report.result, json!({ "step_s": measured, "scale": 1.25 }));

    let mut larger =
        scenario(&format!("train?gpus=512&oversubscription=3&measured-step-s={measured}"));
    larger.set("measured-on", "#/v2/train?gpus=64").unwrap();
    let scaled = answer(&larger);
    assert_holds(
        &reopened(&scaled).report.result,
        json!({ "step_s": 1.25 * step("gpus=512&oversubscription=3") }),
    );
    assert!(
        scaled.view.sentence.contains("scaled to your measurement") && codes(&scaled) == ["scaled"]
    );

    larger.set("measured-step-s", "1000").unwrap();
    assert!(codes(&answer(&larger)).contains(&"far-from-model"));
    for link in ["#/v1/size?gpus=64", "#/v2/train?gpus=8", "#/v2/train?fail=spine0"] {
        larger.set("measured-on", link).unwrap();
        assert!(refusal(&larger).starts_with("measured-on: "), "{link}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    /// The hosts stay on their leaves, so that only the links differ. More links are hashed
    /// differently, and so are not compared under ECMP.
    #[test]
    fn more_or_faster_links_never_lengthen_a_step(
        job in select(&[
            "model=llama3-8b&tp=1&pp=1&sharding=full", "tp=8&pp=4", "tp=4&cp=4&pp=2", "tp=16&pp=2",
            "model=mixtral-8x7b&tp=2&pp=2&ep=8", "model=qwen3-30b&tp=1&pp=4&ep=32",
        ][..]),
        order in select(&["tp,cp,pp,dp", "tp,cp,dp,pp"][..]),
        routing in select(&["ideal", "adaptive", "ecmp"][..]),
        placement in select(&["packed", "scattered"][..]),
        layout in select(&["rail", "tor"][..]),
        ratio in select(&[2, 4][..]),
    ) {
        let common = format!(
            "gpus=256&radix=64&hosts-per-leaf=8&order={order}&routing={routing}&placement={placement}&{job}"
        );
        let on = |fabric: String| step(&format!("{common}&layout={layout}&{fabric}")) / (1.0 + 1e-9);
        let thin = step(&format!("{common}&layout={layout}&oversubscription={ratio}"));
        let faster = on(format!("oversubscription={ratio}&port-gbps=800"));
        prop_assert!(faster <= thin);
        let faster_inside = on(format!("oversubscription={ratio}&scale-up-gbs=900"));
        prop_assert!(faster_inside <= thin);
        if routing != "ecmp" {
            let wider = on(format!("oversubscription={}", ratio / 2));
            prop_assert!(wider <= thin);
        }
        if routing == "ideal" && layout == "rail" {
            let apart = step(&format!("{common}&layout=rail-only&oversubscription={ratio}&tiers=2"));
            let joined = on(format!("oversubscription={ratio}"));
            prop_assert!(joined <= apart, "{} with the rails joined, and {} without", joined, apart);
        }
    }
}

#[test]
fn a_measured_step_quicker_than_the_gpus_peak_is_refused() {
    // 2,048 × 8,192 tokens at 6 × 70 billion FLOPs each take 512 H100 at least 14 s.
    for query in ["gpus=512", "measured-on=#/v2/train?gpus=512"] {
        let line = refusal(&scenario(&format!("train?{query}&measured-step-s=13")));
        assert!(line.starts_with("measured-step-s: 13 s is less than"), "{line}");
    }
}

#[test]
fn a_thinner_fabric_that_is_quicker_is_explained() {
    // At 3:1 a rail's 22 leaves fit under one group of spines, and so avoid the 7:1 core.
    let job = "model=deepseek-v3&pp=16&tp=1&ep=64&order=tp,cp,dp,pp";
    let found = answer(&scenario(&format!(
        "train?preset=dgx-b200&gpus=8192&core-oversubscription=7&{job}"
    )));
    assert!(codes(&found).contains(&"rewired") && found.view.sentence.contains("or −"));
}

#[test]
fn interleaving_cannot_beat_one_microbatchs_way_through_every_layer() {
    // A lone microbatch keeps one of 16 stages busy at a time, however the layers are dealt.
    for interleave in ["1", "5", "auto"] {
        let found = train(&format!("gpus=128&pp=16&batch=1&interleave={interleave}"));
        assert_holds(&found, json!({ "bubble_fraction": 15.0 }));
    }
    // The first of 4 takes 16 stages' time, and the last ends 3 fifths of one later.
    assert_near(
        train("gpus=128&pp=16&batch=4&interleave=5")["bubble_fraction"].as_f64().unwrap(),
        16.6 / 4.0 - 1.0,
        1e-9,
    );
}

#[test]
fn a_pipeline_holds_the_weights_that_it_does_not_gather_again() {
    let found = train("gpus=512&model=llama3-405b&tp=1&pp=2&recompute=on&sharding=full");
    assert_near(found["memory"]["weights_bytes"].as_f64().unwrap(), 4.0 * 405.85e9 / 2.0, 0.01);
}

#[test]
fn a_very_long_sequence_stays_below_the_gpus_peak() {
    let found = train("gpus=512&gpu=A100&model=llama3-8b&tp=8&pp=1&cp=8&sequence=1048576&batch=8");
    assert!(found["flops_fraction"].as_f64().unwrap() < 0.8);
}

#[test]
fn a_dead_node_stops_a_job_that_never_uses_the_fabric() {
    let step = |fail: &str| {
        train(&format!("gpus=64&model=llama3-8b&tp=8&pp=1&dp=1&fail={fail}"))["step_s"].clone()
    };
    assert!(step("node0").is_null() && step("node1").is_number());
}
