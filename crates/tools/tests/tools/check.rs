//! Node captures. Every fixture here is invented.

use fabricalc_kit::engine::Detail;
use fabricalc_kit::file::{File, MAX_FILE_BYTES};
use fabricalc_tools::ENGINE;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::{answer, assert_holds, codes, refusal, reopened, scenario, with_files};

const NVIDIA: &str = include_str!("../../src/check/samples/two-islands.txt");
const RATES: &str = include_str!("../../src/check/samples/slow-gpu.txt");
const PROBE: &str = include_str!("../frozen/probe-v1.json");
const ROCM: &str = "==== Hops between two GPUs ====
     GPU0 GPU1 GPU2
GPU0 0 1 3
GPU1 1 0 2
GPU2 3 2 0
==== Link Type between two GPUs ====
     GPU0 GPU1 GPU2
GPU0 0 XGMI PCIE
GPU1 XGMI 0 PCIE
GPU2 PCIE PCIE 0
";
const ROCM_JSON: &str = r#"{"card0": {"(Topology) Numa Node": "0"}, "card1": {"(Topology) Numa Node": "1"}, "card2": {"(Topology) Numa Node": "1"},
"system": {"(Topology) Link type between DRM devices 0 and 1": "XGMI", "(Topology) Link type between DRM devices 0 and 2": "PCIE", "(Topology) Link type between DRM devices 1 and 2": "PCIE"}}"#;
const AMD_SMI_JSON: &str = r#"[
{"gpu": 0, "bdf": "0000:0c:00.0", "links": [{"gpu": 0, "link_type": "SELF"}, {"gpu": 1, "link_type": "XGMI", "num_hops": 1}, {"gpu": 2, "link_type": "PCIE", "num_hops": 3}]},
{"gpu": 1, "bdf": "0000:1c:00.0", "links": [{"gpu": 2, "link_type": "PCIE", "num_hops": 2}]},
{"gpu": 2, "bdf": "0000:2c:00.0", "links": []}]"#;
const XML: &str = r#"<system version="1">
<cpu numaid="1" affinity="f0"><pci busid="0000:81:00.0" class="0x030200"><gpu dev="2"/></pci>
  <pci busid="0000:82:00.0" class="0x030200"><gpu dev="1"><nvlink target="0000:01:00.0" count="4" tclass="0x030200"/></gpu></pci></cpu>
<cpu numaid="0" affinity="0f"><pci busid="0000:01:00.0" class="0x030200"><gpu dev="0"/></pci></cpu>
</system>"#;
const NVBANDWIDTH: &str =
    "memcpy CE GPU(row) -> GPU(column) bandwidth (GB/s)\n 0 1\n0 N/A 25.00\n1 8.00 N/A\n";

fn amd_smi() -> String {
    let text = ROCM
        .replace("Hops between two GPUs", "HOPS TABLE:")
        .replace("Link Type between two GPUs", "LINK TYPE TABLE:");
    (0..3).fold(text, |text, gpu| text.replace(&format!("GPU{gpu}"), &format!("0000:{gpu}c:00.0")))
}

fn check(files: &[&str]) -> Value {
    answer(&with_files("check", files)).report.result
}

#[test]
fn every_vendor_gives_the_same_classes() {
    let nvidia =
        "\tGPU0\tGPU1\tGPU2\nGPU0\t X \tNV4\tSYS\nGPU1\tNV4\t X \tPHB\nGPU2\tSYS\tPHB\t X \n";
    let pairs = json!({ "GPU0-GPU0": "self", "GPU1-GPU0": "direct-link", "GPU0-GPU2": "cross-socket", "GPU1-GPU2": "pcie-host" });
    let captures = [
        (nvidia, "nvidia-smi-topo"),
        (ROCM, "rocm-smi-topo"),
        (ROCM_JSON, "rocm-smi-json"),
        (&format!("user@host:~$ {ROCM_JSON}"), "rocm-smi-json"),
        (&amd_smi(), "amd-smi-topology"),
        (AMD_SMI_JSON, "amd-smi-json"),
        (XML, "nccl-xml"),
    ];
    for (text, format) in captures {
        assert_holds(
            &check(&[text])["topology"],
            json!({ "format": format, "gpus": 3, "pairs": pairs, "worst_all_gpus": "cross-socket" }),
        );
    }
}

#[test]
fn pasting_changes_nothing() {
    let prefixed =
        |prefix: &str| NVIDIA.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>();
    let pasted = [
        NVIDIA.replace('\t', " "),
        NVIDIA.replace('\n', "\r\n\r\n"),
        NVIDIA.replace("-m\n", "-m"),
        NVIDIA
            .replace("NIC1\tNIC2", "NIC1NIC2")
            .replace("NODE\tPXB\tSYS", "NODEPXB\tSYS")
            .replace("PXB\t24-47", "PXB24-47"),
        NVIDIA.replace("\tNIC2\tCPU", "\nNIC2\tCPU").replace("\tSYS\t0-23", "\nSYS\t0-23"),
        format!("```\n{}```", prefixed(">> > ")),
        prefixed("node7: "),
    ];
    for text in pasted {
        assert_eq!(check(&[&text])["topology"], check(&[NVIDIA])["topology"], "{text}");
    }
}

#[test]
fn what_is_unknown_is_listed_with_its_line() {
    let answer = answer(&with_files(
        "check",
        &["GPU0 GPU1 GPU2 GPU3\nGPU0 X ZZ7 PIX PIX\nGPU1 ZZ7 X PIX 0-7\n"],
    ));
    let pairs =
        json!({ "GPU0-GPU1": "unknown", "GPU1-GPU2": "unknown", "GPU3-GPU0": "pcie-switch" });
    assert_holds(
        &answer.report.result["topology"],
        json!({ "pairs": pairs, "unclassified": ["ZZ7"] }),
    );
    let said = format!("{:?}", answer.report.findings);
    assert!(
        ["line 2: the code", "line 3: the row of GPU1", "line 1: the capture lacks 3 pairs"]
            .iter()
            .all(|note| said.contains(note)),
        "{said}"
    );
}

#[test]
fn groups_are_judged_by_their_worst_pair() {
    let topology =
        |query: &str| answer(&with_files(query, &[NVIDIA])).report.result["topology"].clone();
    assert_holds(
        &topology("check?group=1-3")["group"],
        json!({ "worst": "cross-socket", "worst_pair": "GPU1-GPU2", "accepted": false }),
    );
    let chosen = topology("check?group=GPU1,GPU0");
    let environment = chosen["environment"].as_str().unwrap();
    assert!(
        chosen["group"]["accepted"] == true
            && environment.contains("DEVICES=0,1")
            && environment.ends_with("HCA==mlx5_1,mlx5_0")
    );
    assert_eq!(
        answer(&with_files(
            "check?group-size=2",
            &[&ROCM
                .replace("0 XGMI", "0 PCIE")
                .replace("XGMI 0", "PCIE 0")
                .replace("0 1 3", "0 3 3")
                .replace("1 0 2", "3 0 2")]
        ))
        .report
        .result["topology"]["best_group"]["gpus"],
        json!([1, 2])
    );
    assert!(refusal(&with_files("check?group=1,1", &[NVIDIA])).contains("two GPUs or more"));
}

#[test]
fn rates_are_judged_with_their_topology_and_in_the_right_direction() {
    assert_holds(
        &check(&[RATES, NVIDIA])["bandwidth"],
        json!({ "cells": { "3-0": 6.3 }, "suspect_pairs": ["0-3", "1-3"] }),
    );
    assert_holds(
        &check(&[NVBANDWIDTH])["bandwidth"],
        json!({ "cells": { "1-0": 25.0, "0-1": 8.0 }, "suspect_pairs": ["0-1"] }),
    );
    // CUDA's devices 0 and 1 are nvidia-smi's GPU0 and GPU2, so the fast pairs are the cross-socket
    // ones.
    let renumbered = RATES.replace("pciBusID: 31", "pciBusID: b2");
    assert_holds(
        &check(&[&renumbered, NVIDIA])["bandwidth"],
        json!({ "suspect_pairs": ["0-2", "0-3", "1-2", "1-3"] }),
    );
}

#[test]
fn the_frozen_probe_report_shows_its_slow_direction_and_corruption_is_a_fault() {
    let suspects = json!([{ "source": 1, "destination": 2, "against": "reverse" }]);
    assert_holds(
        &check(&[PROBE]),
        json!({ "bandwidth": { "suspects": suspects }, "topology": { "gpus": 4 } }),
    );
    let mut corrupt: Value = serde_json::from_str(PROBE).unwrap();
    corrupt["pairs"][0]["rates"][0]["wrong_bytes"] = 1.into();
    assert_eq!(codes(&answer(&with_files("check", &[&corrupt.to_string()])))[0], "corrupt");
}

#[test]
fn a_fleet_shows_the_node_that_is_slow_everywhere_and_its_link_names_no_host() {
    let report = |node: u32| {
        let mut report: Value = serde_json::from_str(PROBE).unwrap();
        report["host"] = format!("secret{node}").into();
        for pair in report["pairs"].as_array_mut().unwrap() {
            for rate in pair["rates"].as_array_mut().unwrap().iter_mut() {
                rate["median_gbs"] = if node == 5 { 100 } else { 200 }.into();
            }
        }
        // As a parallel shell labels the pieces of a long line.
        report.to_string().replace(",\"", &format!(",\n{node}: \"")).replacen(
            '{',
            &format!("{node}: {{"),
            1,
        ) + "\n"
    };
    let answer = answer(&with_files("check", &[&(0..8).map(report).collect::<String>()]));
    let differing = json!([{ "node": 5, "name": "secret5", "worst_share": 0.5, "reasons": ["slower than its like everywhere"] }]);
    assert_holds(
        &answer.report.result["fleet"],
        json!({ "nodes": 8, "shown": 5, "differing": differing }),
    );
    assert_holds(
        &reopened(&answer).report.result["fleet"]["differing"],
        json!([{ "node": 5, "name": null }]),
    );
}

#[test]
fn a_group_is_refused_for_what_other_captures_show_of_its_pair() {
    let probe = |change: &dyn Fn(&mut Value)| {
        let mut report: Value = serde_json::from_str(PROBE).unwrap();
        change(&mut report["pairs"][0]);
        report.to_string()
    };
    let eighth = |pair: &mut Value| {
        let largest = pair["rates"].as_array_mut().unwrap().last_mut().unwrap();
        largest["median_gbs"] = (largest["median_gbs"].as_f64().unwrap() / 8.0).into();
    };
    let cases = [
        (probe(&|_| {}), Value::Null),
        (probe(&|pair| pair["rates"][0]["wrong_bytes"] = 1.into()), json!("corrupts data")),
        (probe(&|pair| pair["peer_access"] = false.into()), json!("has no peer access")),
        (probe(&eighth), json!("is slow")),
    ];
    for (report, objection) in cases {
        let group =
            &answer(&with_files("check?group=0,1", &[&report])).report.result["topology"]["group"];
        assert_holds(group, json!({ "accepted": objection.is_null(), "objection": objection }));
    }
}

#[test]
fn rates_go_with_their_own_hosts_topology_in_any_order() {
    let flat = NVIDIA.replace("NV12", "SYS");
    let files = [("a1/p2p.txt", RATES), ("b2/topo.txt", &flat), ("a1/topo.txt", NVIDIA)];
    let mut scenario = scenario("check?node=0");
    scenario.give_files(files.map(|(name, text)| File::text(name, text.into())).into());
    assert_eq!(answer(&scenario).report.result["topology"]["pairs"]["GPU0-GPU1"], "direct-link");
}

#[test]
fn a_fleet_is_held_to_its_best_nodes_and_says_which_had_no_like() {
    let node = |nth: usize, model: &str, gbs: u32| {
        let matrix =
            NVBANDWIDTH.replace("25.00", &gbs.to_string()).replace("8.00", &gbs.to_string());
        format!(
            "Device 0: {model} (0:1:0): (n{nth})\nDevice 1: {model} (0:2:0): (n{nth})\n{matrix}"
        )
    };
    let fleet = |text: String| answer(&with_files("check", &[&text]));
    let mostly_slow =
        fleet((0..10).map(|nth| node(nth, "X", if nth < 8 { 100 } else { 200 })).collect());
    assert_eq!(mostly_slow.report.result["fleet"]["differing"].as_array().unwrap().len(), 8);
    let unlike = fleet(node(0, "X", 100) + &node(1, "Y", 200));
    assert_holds(
        &unlike.report.result,
        json!({ "verdict": "cannot-judge", "fleet": { "uncompared": 2 } }),
    );
    let carried =
        &fabricalc_kit::link::open(&fabricalc_tools::TOOLS, &unlike.report.link).scenario.files[0];
    assert!(!carried.as_utf8().contains("n1"));
}

#[test]
fn a_bad_file_is_refused_with_its_cause_but_does_not_discard_the_others() {
    let cases = [
        ("hello".to_owned(), "no capture or log was recognised"),
        ("GPU1 NV4 X SYS\n".into(), "header row"),
        (XML[..150].into(), "XML"),
        (format!("<system>{}", "<pci>".repeat(100_000)), "nested more than 32"),
        ("{\"a\":".repeat(100_000), "nested more than 128"),
        ((0..300).map(|gpu| format!("GPU{gpu} ")).collect(), "than the limit of 128"),
        (
            PROBE.replacen("\"version\":1", "\"version\":9", 1).replacen(
                "\"version\": 1",
                "\"version\": 9",
                1,
            ),
            "version 9",
        ),
        (" ".repeat(MAX_FILE_BYTES + 1), "limit of 32 MB"),
    ];
    for (text, cause) in cases {
        let message = refusal(&with_files("check", &[&text]));
        assert!(message.contains(cause), "{message}");
        let both = answer(&with_files("check", &[&text, NVIDIA]));
        assert!(codes(&both).contains(&"unread") && both.report.result["topology"]["gpus"] == 4);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn mutated_captures_get_an_answer_that_links_keep_or_one_line(
        which: Index,
        edits in prop::collection::vec(any::<(Index, Index, Index)>(), 1..5),
    ) {
        let both = [NVIDIA, RATES].concat();
        let mut bytes = which
            .get(&[&both, ROCM, ROCM_JSON, &amd_smi(), XML, NVBANDWIDTH, PROBE])
            .as_bytes()
            .to_vec();
        for (at, length, insert) in edits {
            let at = at.index(bytes.len() + 1);
            let insert = insert.get(&[
                "",
                "\n",
                "\t",
                "9",
                "-",
                "é",
                "GPU7 ",
                "99999999999999999999",
                "NaN",
                "\"",
                "<",
                "X",
            ]);
            bytes.splice(at..(at + length.index(12)).min(bytes.len()), insert.bytes());
        }
        let mut scenario = scenario("check");
        scenario.give_files(vec![File { name: "mutated".into(), bytes }]);
        match ENGINE.answer(&scenario, Detail::Pictures, &|_| {}) {
            // What was not read would be lost in a link, which then asks for the file.
Ok(answer) if codes(&answer).contains(&"unread") => prop_assert!(answer.report.link.ends_with("omitted")),
Ok(answer) => prop_assert_eq!(
                &reopened(&answer).report.result["topology"],
                &answer.report.result["topology"]
            ),
            Err(refusal) => prop_assert_eq!(refusal.to_string().lines().count(), 1),
        }
    }
}
