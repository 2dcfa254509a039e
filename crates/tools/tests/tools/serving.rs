//! `inference`: what its instances pay the network, and what a load does to them.

use serde_json::{Value, json};

use crate::{answer, assert_holds, assert_near, codes, refusal, result, scenario};

fn figure(query: &str, pointer: &str) -> f64 {
    result(&format!("inference?instances=2&{query}")).pointer(pointer).unwrap().as_f64().unwrap()
}

fn tpot(query: &str) -> f64 {
    figure(query, "/aggregated/tpot_s/mean")
}

#[test]
fn either_way_of_serving_can_win() {
    assert_eq!(result("inference")["winner"], "disaggregated");
    assert_eq!(result("inference?tpot-slo-ms=100&kv-link-gbps=25")["winner"], "aggregated");
}

#[test]
fn every_split_is_tried() {
    let found =
        result("inference?output-tokens=64&requests-per-s=150&instances=32&tpot-slo-ms=100");
    let goodput = |split: &Value| split["goodput_per_s"].as_f64().unwrap();
    let splits = found["splits"].as_array().unwrap();
    assert_eq!(splits.len(), 31);
    // 150 prompts a second, of nearly 0.19 s each, keep 28 instances busy.
    assert_holds(&found, json!({ "prefill_instances": 30, "winner": "disaggregated" }));
    assert!(splits.iter().all(|split| goodput(split) <= goodput(&found["disaggregated"])));
}

#[test]
fn an_overloaded_system_meets_no_objective_however_long_its_answers() {
    // Twelve million tokens a second on 256 instances of 256 requests need a token every 5.5 ms.
    let query = "prompt-tokens=256&output-tokens=4000&requests-per-s=3000&instances=256&ttft-slo-ms=2000&tpot-slo-ms=50";
    let answer = answer(&scenario(&format!("inference?{query}")));
    let overloaded = json!({ "within_slo_fraction": 0.0, "is_overloaded": true });
    assert_holds(
        &answer.report.result,
        json!({ "aggregated": overloaded, "disaggregated": overloaded }),
    );
    assert!(codes(&answer).contains(&"overloaded"));
}

#[test]
fn parallelism_across_nodes_pays_the_fabric() {
    let tp = "model=deepseek-v3&concurrency=1";
    // Each of 122 all-reduces crosses the network at least twice, at some 6 µs a hop.
    assert!(tpot(tp) - tpot(&format!("{tp}&scale-up-gpus=32")) > 0.0 && tpot(tp) > 122.0 * 12e-6);
    assert!(tpot(&format!("{tp}&network=efa")) > tpot(tp) + 122.0 * 2.0 * 20e-6);
    assert!(codes(&answer(&scenario(&format!("inference?{tp}")))).contains(&"tp-leaves-domain"));

    let ep = "model=deepseek-v3&precision=fp8&ep=32&concurrency=512";
    assert_holds(&result(&format!("inference?instances=2&{ep}")), json!({ "gpus": 64 }));
    assert!(tpot(&format!("{ep}&port-gbps=100")) > 1.2 * tpot(ep));
    assert_eq!(refusal(&scenario("inference?ep=8")), "ep: 8 needs a model with experts; try 1");
}

#[test]
fn both_ways_serve_the_same_number_of_users() {
    // Little's law: 8 users, each of whose requests stays for its first token and 255 more.
    let found = result("inference?concurrency=1&length-spread=0");
    for split in found["splits"].as_array().unwrap().iter().chain([&found["aggregated"]]) {
        let mean = |key: &str| split[key]["mean"].as_f64().unwrap();
        let users =
            split["throughput_per_s"].as_f64().unwrap() * (mean("ttft_s") + 255.0 * mean("tpot_s"));
        assert_near(users, 8.0, 0.01);
    }
    assert_ne!(found["winner"], "disaggregated");
}

#[test]
fn a_prompts_attention_is_done_by_its_own_gpus_however_wide_ep_is() {
    // 61 layers of 128 heads, with keys of 192 and values of 128, over half of 32,768 tokens each.
    let least_s = 61.0 * 128.0 * 2.0 * (192.0 + 128.0) * 16_384.0 * 32_768.0 / 989e12;
    for ep in [8, 128] {
        let query = format!(
            "model=deepseek-v3&gpu=H200&precision=fp8&tp=1&ep={ep}&prompt-tokens=32768&length-spread=0"
        );
        for load in ["requests-per-s=0.01", "concurrency=1"] {
            for side in ["aggregated", "disaggregated"] {
                assert!(
                    figure(&format!("{query}&{load}"), &format!("/{side}/ttft_s/mean")) > least_s
                );
            }
        }
    }
}

#[test]
fn an_idle_prefill_instance_answers_at_once_however_many_decode() {
    let first_token = |load: &str| {
        let found = result(&format!("inference?prefill-instances=1&output-tokens=4096&{load}"));
        found["disaggregated"]["ttft_s"]["mean"].as_f64().unwrap()
    };
    assert_near(first_token("concurrency=1"), first_token("requests-per-s=0.15"), 0.25);
}

#[test]
fn a_split_that_servers_refuse_is_a_warning() {
    for (query, is_uneven) in
        [("tp=3", true), ("model=qwen3-235b&ep=12", true), ("model=qwen3-235b&ep=16", false)]
    {
        let found = answer(&scenario(&format!("inference?instances=2&{query}")));
        assert_eq!(codes(&found).contains(&"uneven-split"), is_uneven, "{query}");
    }
}

#[test]
fn the_cache_crosses_the_designed_fabric() {
    let line_s = 4096.0 * 327_680.0 / 50e9;
    for (query, times) in [
        // A leaf at 3:1 has 48 nodes.
        ("gpus=3072&oversubscription=3&instances=64", 3.0),
        ("gpus=3072&oversubscription=3&instances=8", 1.0),
        ("precision=fp8&instances=2", 0.5),
        // Two instances share each node's one NIC.
        ("tp=4&nics-per-node=1&instances=4", 2.0),
    ] {
        let found = result(&format!("inference?output-tokens=2&{query}"));
        assert_holds(
            &found,
            json!({ "kv_fabric_transfer_s": times * line_s, "kv_transfer_s": f64::min(times, 1.0) * line_s }),
        );
    }
}

#[test]
fn memory_is_what_the_driver_reports() {
    // Nine tenths of 141 GiB on each of 8 GPUs, less the weights, at 516,096 B a token.
    let tokens = (8.0 * 0.9 * 141.0 * 1024f64.powi(3) - 2.0 * 405.85e9) / 516_096.0;
    assert_near(figure("model=llama3-405b&gpu=H200", "/kv_capacity_tokens"), tokens, 1e-3);
}

#[test]
fn the_frontier_trades_users_speed_for_gpus_and_passes_through_the_simulation() {
    let found = result("inference?instances=2&concurrency=16&length-spread=0");
    let of = |point: &Value, key: &str| point[key].as_f64().unwrap();
    for side in ["aggregated", "disaggregated"] {
        assert!(found["frontier"][side].as_array().unwrap().is_sorted_by(|a, b| {
            of(a, "tokens_per_s_per_user") > of(b, "tokens_per_s_per_user")
                && of(a, "tokens_per_s_per_gpu") < of(b, "tokens_per_s_per_gpu")
        }));
    }
    let (point, simulated) = (&found["frontier"]["aggregated"][4], &found["aggregated"]);
    assert_near(of(point, "tokens_per_s_per_user"), 1.0 / of(&simulated["tpot_s"], "mean"), 0.01);
    assert_near(
        of(point, "tokens_per_s_per_gpu"),
        of(simulated, "throughput_per_s") * 256.0 / 16.0,
        0.01,
    );
}
