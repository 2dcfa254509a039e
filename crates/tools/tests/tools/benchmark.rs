//! Benchmark logs in `check`. Every log here is invented.

use fabricalc_kit::report::Answer;
use fabricalc_kit::view::Effect;
use fabricalc_tools::TOOLS;
use serde_json::json;

use crate::{answer, assert_holds, codes, reopened, scenario, with_files};

const NICS: &str = "check?nics-per-node=8&nic-gbps=400&network=infiniband";

/// An all-reduce on nodes of eight H100, with a floor of 40 µs and the given plateau.
pub fn log(nodes: u32, busbw: f64, info: &str) -> String {
    let (ranks, mut log) = (8 * nodes, String::new());
    for rank in 0..ranks {
        log += &format!(
            "# Rank {rank} Group 0 Pid 1 on secret{} device {} [0x1b] NVIDIA H100\n",
            rank / 8,
            rank % 8
        );
    }
    log += &format!("secret0:1:1 [0] NCCL INFO {info}\n");
    let factor = 2.0 * f64::from(ranks - 1) / f64::from(ranks);
    for bytes in (3..=33).map(|power| 2f64.powi(power)) {
        let time = 40.0 + bytes * factor / busbw / 1e3;
        let half =
            format!("{time:.2} {:.2} {:.2} 0", bytes / time / 1e3, bytes * factor / time / 1e3);
        log += &format!("{bytes} {} float sum -1 {half} {half}\n", bytes / 4.0);
    }
    log
}

fn check(query: &str, logs: &[&str]) -> Answer {
    answer(&with_files(query, logs))
}

#[test]
fn each_fault_is_put_first() {
    // A NIC carries 48 GB/s, eight H100 reach 370 by ring and 480 with NVLS, and ACS leaves about
    // 0.6.
    let cases = [
        (4, 365.0, "", "as-expected", None),
        (1, 475.0, "Using network Socket", "as-expected", None),
        (4, 48.0, "", "slow", Some("one_nic")),
        (4, 192.0, "", "slow", Some("nic_subset")),
        (4, 96.0, "NET/IB : Using [0]mlx5_0:1/IB [1]mlx5_1:1/IB [RO]", "slow", Some("nic_subset")),
        (4, 4.0, "", "slow", Some("sockets_fallback")),
        (4, 180.0, "Channel 00 : 0[0] -> 8[0] [send] via NET/IB/0", "slow", Some("gpudirect_off")),
        (
            4,
            216.0,
            "Channel 00 : 0[0] -> 8[0] [send] via NET/IB/0/GDRDMA",
            "slow",
            Some("pcie_acs"),
        ),
        (1, 365.0, "24 coll channels, 0 nvls channels", "slow", Some("nvls_off")),
        (1, 20.0, "", "slow", Some("p2p_off")),
    ];
    for (nodes, busbw, info, verdict, cause) in cases {
        let found = &check(NICS, &[&log(nodes, busbw, info)]).report.result["benchmark"];
        assert_eq!(
            (&found["verdict"], found["causes"][0].as_str()),
            (&json!(verdict), cause),
            "{busbw} {info}"
        );
    }
}

#[test]
fn unknown_hardware_is_asked_for_unless_the_log_shows_the_fault() {
    let benchmark = |log: &str| check("check", &[log]).report.result["benchmark"].clone();
    assert_holds(
        &benchmark(&log(4, 4.0, "")),
        json!({"rows": 31, "verdict": "cannot-judge", "runs": [{"missing": ["network", "nics-per-node", "nic-gbps"]}]}),
    );
    assert_eq!(benchmark(&log(4, 4.0, "Using network Socket"))["verdict"], "slow");
    assert_eq!(
        benchmark(&log(1, 20.0, "").replace("H100", "H100 PCIe"))["verdict"],
        "cannot-judge"
    );
}

#[test]
fn a_ring_on_two_nodes_is_not_called_slow() {
    // Two NICs carry 96 GB/s, which is a ring's bus bandwidth and about half a tree's.
    let query = NICS.replace("=8", "=2");
    let verdict = |busbw, info| {
        check(&query, &[&log(2, busbw, info)]).report.result["benchmark"]["verdict"].clone()
    };
    let forced = "NCCL_ALGO set by environment to Ring";
    assert_eq!(
        [verdict(96.0, forced), verdict(96.0, ""), verdict(48.0, forced)],
        ["as-expected", "cannot-judge", "slow"]
    );
}

#[test]
fn wrong_data_is_a_fault_however_fast() {
    let healthy = log(4, 365.0, "");
    for log in [
        healthy.replacen(" 0\n", " 4.1e+09\n", 1),
        format!("{healthy}# Out of bounds values : 1 FAILED"),
    ] {
        for query in ["check", NICS] {
            let answer = check(query, &[&log]);
            assert_eq!(
                (&answer.report.result["benchmark"]["verdict"], codes(&answer)[0]),
                (&json!("corrupt"), "corrupt")
            );
        }
    }
}

#[test]
fn several_logs_are_judged_by_the_worst_and_travel_without_names() {
    let answer = check(NICS, &[&log(2, 470.0, ""), &log(4, 48.0, "")]);
    let runs = json!([{"verdict": "as-expected", "nodes": 2}, {"verdict": "slow", "nodes": 4}]);
    assert_holds(
        &answer.report.result["benchmark"],
        json!({"rows": 62, "verdict": "slow", "runs": runs}),
    );
    assert_eq!(codes(&answer), ["slow", "two-nodes"]);
    assert_eq!(reopened(&answer).report.result["benchmark"], answer.report.result["benchmark"]);
    let carried = &fabricalc_kit::link::open(&TOOLS, &answer.report.link).scenario.files[0].bytes;
    assert!(!String::from_utf8_lossy(carried).contains("secret"));
}

#[test]
fn the_fit_makes_other_tools_reproduce_the_run() {
    let checked = check(NICS, &[&log(4, 100.0, "")]);
    let seconds = |bytes: f64| 40e-6 + bytes * 62.0 / 32.0 / 100e9;
    let mut offers: Vec<_> = checked.view.blocks.iter().flat_map(|block| &block.offers).collect();
    offers.retain(|offer| matches!(offer.effect, Effect::Open { .. }));
    assert_eq!(offers.len(), 2);
    for (offer, pointer) in offers.iter().zip(["/points/0/seconds", "/flat/seconds"]) {
        let Effect::Open { tool, inputs, .. } = &offer.effect else { panic!("{offer:?}") };
        for bytes in [8.0, 4e9] {
            let mut scenario = scenario(&format!("{tool}?bytes={bytes}"));
            for (key, value) in inputs {
                scenario.set(key, value).unwrap();
            }
            let found = answer(&scenario).report.result.pointer(pointer).unwrap().as_f64().unwrap();
            assert!((found / seconds(bytes) - 1.0).abs() < 0.02, "{tool}: {found} s for {bytes} B");
        }
    }
}

#[test]
fn the_cliff_is_where_the_uplinks_fill() {
    // Hosts of 25 GB/s behind six uplinks of the same rate.
    let run = |pairs: u32| {
        let megabytes = 25_000 * pairs.min(6);
        format!(
            "# OSU MPI Multiple Bandwidth / Message Rate Test v7.3\n# [ pairs: {pairs} ] [ window \
             size: 64 ]\n1048576 {megabytes}.00 1.0\n"
        )
    };
    let cliff = |counts: &[u32]| {
        let text: String = counts.iter().map(|&pairs| run(pairs)).collect();
        check("check", &[&text]).report.result["benchmark"]["cliff"].clone()
    };
    assert_holds(
        &cliff(&[12, 1, 2, 4, 8]),
        json!({"saturation_pairs": 6.0, "first_slow_pairs": 8, "oversubscription": 2.0}),
    );
    assert_holds(&cliff(&[1, 2, 4]), json!({"saturation_pairs": null, "per_pair_gbs": 25.0}));
    let alone = check("check?nodes=24&nics-per-node=1&nic-gbps=200", &[&run(12)]).report.result;
    assert_holds(
        &alone["benchmark"],
        json!({"verdict": "slow", "runs": [{"share_of_expected": 0.5}]}),
    );
}

#[test]
fn the_sample_explains_itself() {
    assert_eq!(crate::result("check?sample=one-nic")["benchmark"]["causes"][0], "one_nic");
}

/// The healthy log with the halves of some rows replaced by those of a log ten times as slow.
fn slowed(is_slow: impl Fn(f64) -> [bool; 2]) -> String {
    let (healthy, slow) = (log(4, 365.0, ""), log(4, 36.5, ""));
    let mix = |(healthy, slow): (&str, &str)| {
        let [healthy_words, slow_words] =
            [healthy, slow].map(|line| line.split(' ').collect::<Vec<_>>());
        let Ok(bytes) = healthy_words[0].parse() else { return format!("{healthy}\n") };
        let [first, second] =
            is_slow(bytes).map(|is| if is { &slow_words } else { &healthy_words });
        format!("{} {}\n", first[..9].join(" "), second[9..].join(" "))
    };
    healthy.lines().zip(slow.lines()).map(mix).collect()
}

#[test]
fn as_expected_needs_the_whole_log_to_bear_it_out() {
    let healthy = log(4, 365.0, "");
    let last_row = |log: &str| format!("{}\n", log.lines().last().unwrap());
    let slow = log(4, 36.5, "");
    let slow_rows: String = slow.lines().skip(33).map(|row| format!("{row}\n")).collect();
    let promise = "# nThread 1 nGpus 1 minBytes 8 maxBytes 34359738368 step: 2(factor)\n";
    let cases = [
        (slowed(|_| [false; 2]), "as-expected"),
        (slowed(|bytes| [(3e7..3e8).contains(&bytes); 2]), "slow"),
        (slowed(|bytes| [bytes > 5e9; 2]), "slow"),
        (slowed(|_| [true, false]), "slow"),
        (format!("{healthy}{}", last_row(&slow).repeat(19)), "slow"),
        (format!("{healthy}{slow_rows}"), "slow"),
        (log(4, 1200.0, ""), "cannot-judge"),
        (format!("{promise}{healthy}"), "incomplete"),
        (format!("{healthy}secret1: Test NCCL failure common.cu:1"), "incomplete"),
        (healthy.replacen(" 0\n", " nan\n", 1), "corrupt"),
    ];
    for (nth, (log, verdict)) in cases.into_iter().enumerate() {
        let result = check(NICS, &[&log]).report.result;
        assert_eq!(result["benchmark"]["verdict"], verdict, "case {nth}");
        assert_eq!(result["verdict"] == "accept", nth == 0, "case {nth}");
    }
}

#[test]
fn a_gpu_that_is_not_known_is_never_given_a_known_ones_name() {
    let other = log(4, 365.0, "").replace("H100", "RTX 4090");
    let missing = &check(NICS, &[&other]).report.result["benchmark"]["runs"][0]["missing"];
    assert_eq!(missing, &json!(["scale-up-gbs"]));
    for hint in ["scale-up-gbs=450", "gpu=H100"] {
        let sentence = check(&format!("{NICS}&{hint}"), &[&other]).view.sentence;
        assert!(sentence.contains("4 nodes of 8 GPUs"), "{sentence}");
    }
}
