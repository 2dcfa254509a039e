//! `reliability`, against rates worked by hand.

use serde_json::{Value, json};

use crate::{answer, assert_holds, assert_near, codes, result, scenario};

const MONTH_H: f64 = 730.0;

fn number(found: &Value, path: &str) -> f64 {
    found.pointer(path).and_then(Value::as_f64).unwrap()
}

fn network_stops(design: &str) -> f64 {
    number(&result(&format!("reliability?{design}")), "/stops_per_month/network")
}

#[test]
fn host_links_and_leaves_stop_the_job_and_the_rest_do_not() {
    let found = result("reliability?gpus=16384&node-failures=6.5");
    assert_near(
        number(&found, "/stops_per_month/network"),
        (16_384.0 * 780.0 + 512.0 * 700.0) * MONTH_H / 1e9,
        1e-9,
    );
    assert_holds(&found["spares"], json!({ "links": 98, "switches": 4, "nodes": 51 }));
    assert_near(
        number(&found, "/simulated_goodput_fraction"),
        number(&found, "/goodput_fraction"),
        0.01,
    );
    let stops: Vec<&Value> =
        found["parts"].as_array().unwrap().iter().map(|part| &part["stops_job"]).collect();
    assert_eq!(stops, [true, false, false, true, false, false]);
}

/// Three leaves have one uplink each, to one spine.
#[test]
fn a_lone_spine_and_its_links_stop_the_job_too() {
    let design = "gpus=21&gpus-per-node=1&nics-per-node=1&radix=8&oversubscription=7";
    assert_near(network_stops(design), (24.0 * 780.0 + 4.0 * 700.0) * MONTH_H / 1e9, 1e-9);
}

#[test]
fn failover_needs_two_ports_a_gpu_and_then_only_slows_the_job() {
    let hpn = "preset=alibaba-hpn-dual-tor&gpus=2048";
    assert!(network_stops(hpn) < 1e-4 && network_stops(hpn) > 0.0);
    assert_near(
        network_stops(&format!("{hpn}&failover=off")),
        (4096.0 * 780.0 + 32.0 * 700.0) * MONTH_H / 1e9,
        1e-9,
    );
    assert!(number(&result(&format!("reliability?{hpn}")), "/parts/0/step_longer_by") > 0.0);

    let one_port_each = answer(&scenario("reliability?planes=2&failover=on"));
    assert!(codes(&one_port_each).contains(&"no-failover"));
    assert_eq!(network_stops("planes=2&failover=on"), network_stops("planes=2"));
}

#[test]
fn copper_is_read_off_the_floor() {
    let design = "gpus=512&layout=tor&floor=on&switch-fit=0";
    let found = result(&format!("reliability?{design}"));
    let copper = number(&found, "/parts/0/copper");
    assert!(copper > 0.0);
    assert_near(network_stops(design), (512.0 - 0.9 * copper) * 780.0 * MONTH_H / 1e9, 1e-9);
}

#[test]
fn flaps_stall_the_job_unless_they_outlast_the_retries() {
    let quiet = "gpus=1000&node-failures=0&link-fit=0&switch-fit=0";
    assert_holds(
        &result(&format!("reliability?{quiet}")),
        json!({ "mtbf_s": null, "goodput_fraction": 1.0 }),
    );
    // 100 flaps a day, of 15 s on average, against a window of 30.06 s.
    let stops = network_stops(&format!("{quiet}&flaps=100&flap-s=15"));
    assert_near(stops, 100.0 * MONTH_H / 24.0 * (-30.0648_f64 / 15.0).exp(), 1e-4);
    let patient = result(&format!("reliability?{quiet}&flaps=100&flap-s=15&ib-timeout=26"));
    assert_near(number(&patient, "/goodput_fraction"), 86_400.0 / (86_400.0 + 1500.0), 1e-6);
}

/// With no spare, each failure of a node costs its whole repair: 64 × 3.5 ÷ 1,000 × 3 days for each
/// day of running.
#[test]
fn without_spare_nodes_the_job_waits_for_each_repair() {
    let goodput =
        |rest: &str| number(&result(&format!("reliability?gpus=512&{rest}")), "/goodput_fraction");
    assert_near(goodput("spare-nodes=0"), goodput("") / 1.672, 1e-9);
    assert_near(goodput("spare-nodes=20"), goodput(""), 1e-9);
}

#[test]
fn a_small_cluster_is_answered_with_a_smaller_job() {
    assert!(codes(&answer(&scenario("reliability?gpus=16"))).contains(&"smaller-job"));
}

/// 512 leaves at 700 FIT lose 0.77 in 90 days, which two spares cover 95.6% of the time.
#[test]
fn the_bill_can_take_spares_by_failure_rates() {
    let bill = &result("size?gpus=16384&spares-by=failures")["bill"];
    assert_holds(&bill[0], json!({ "installed": 512, "spares": 2 }));
    assert_holds(
        &result("size?gpus=64&spares-by=failures")["bill"][0],
        json!({ "installed": 1, "spares": 1 }),
    );
}

#[test]
fn compare_has_the_same_goodput() {
    let compared = &result("compare?a=#/v1/size&checkpoint-s=20")["designs"][0];
    let goodput = number(&result("reliability?checkpoint-s=20"), "/goodput_fraction");
    let hourly = 4096.0 * 2.5 + number(compared, "/size/cost_usd") / (5.0 * 8760.0);
    assert_holds(
        compared,
        json!({ "goodput_fraction": goodput, "tokens_per_dollar": number(compared, "/tokens_per_s") * 3600.0 * goodput / hourly }),
    );
}
