//! Exports, and `check` on invented captures that are made by damaging them.

use std::collections::BTreeSet;

use fabricalc_kit::report::Answer;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{answer, assert_holds, codes, export, refusal, reopened, scenario, with_files};

/// 32 nodes of four ports in four blocks: 16 leaves with 8 links each way, and 8 spines.
const TWO_TIERS: &str = "gpus=128&gpus-per-node=4&nics-per-node=4&radix=16";
/// A full bank and part of another.
const THREE_TIERS: &str = "gpus=104&gpus-per-node=4&nics-per-node=4&radix=8";

type End = (String, u32);
pub type Cable = [End; 2];

pub fn cables(design: &str) -> Vec<Cable> {
    let cable = |row: &str| {
        let cells: Vec<&str> = row.split(',').collect();
        [0, 2].map(|cell| (cells[cell].to_owned(), cells[cell + 1].parse().unwrap()))
    };
    export(design, "cables").lines().skip(1).map(cable).collect()
}

fn name([a, b]: &Cable) -> String {
    format!("{}:{}-{}:{}", a.0, a.1, b.0, b.1)
}

/// The cables in ibsim's short form. With a salt, every name, every switch's port and the order of
/// records change.
pub fn capture(cables: &[Cable], salt: Option<u64>) -> String {
    let hash = |text: &str, salt| {
        text.bytes().fold(salt, |h: u64, b| {
            (h ^ u64::from(b)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        })
    };
    let end = |(device, port): &End| {
        let alias = salt.map_or(device.clone(), |salt| format!("x{}", hash(device, salt)));
        let port_shift = salt.map_or(0, |salt| hash(device, salt) as u32 % 64);
        if device.starts_with("node") {
            (format!("{alias} HCA-{port}"), 1)
        } else {
            (alias, (port ^ port_shift) + 1)
        }
    };
    let ends: BTreeSet<(End, End)> =
        cables.iter().flat_map(|[a, b]| [(end(a), end(b)), (end(b), end(a))]).collect();
    let (mut text, mut last) = (String::new(), "");
    for ((own, port), (peer, peer_port)) in &ends {
        if last != own {
            text +=
                &format!("\n{} \"{own}\"\n", if own.contains(' ') { "Ca 1" } else { "Switch 64" });
        }
        text += &format!("[{port}] \"{peer}\"[{peer_port}] # lid 0 4xNDR\n");
        last = own;
    }
    text
}

pub fn check(text: &str, design: Option<&str>) -> Answer {
    let mut scenario = with_files("check", &[text]);
    if let Some(design) = design {
        scenario.set("design", &format!("#/v1/size?{design}")).unwrap();
    }
    answer(&scenario)
}

fn names(list: &Value) -> Vec<&str> {
    list["items"].as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

/// Missing switches, hosts and cables, then extra ones.
fn differences(answer: &Answer) -> Vec<u64> {
    let lists = answer.report.result["fabric"]["design"].as_object().unwrap();
    let count = |way, what| lists[&format!("{way}_{what}")]["count"].as_u64().unwrap();
    ["missing", "extra"]
        .iter()
        .flat_map(|way| ["switches", "hosts", "cables"].map(|what| count(way, what)))
        .collect()
}

#[test]
fn an_export_is_wired_as_designed() {
    let designs = [
        TWO_TIERS,
        THREE_TIERS,
        "gpus=8",
        "gpus=1024&fabric-manager=on",
        "gpus=264&fabric-manager=on",
    ];
    let more = [
        "gpus=600&layout=tor&oversubscription=3",
        "gpus=600&layout=rail-only",
        "gpus=576&preset=gb200-nvl72",
    ];
    let manager_outgrows_nodes = "gpus=40&nics-per-node=2&fabric-manager=on";
    for design in designs.into_iter().chain(more).chain([manager_outgrows_nodes]) {
        let answer = check(&export(design, "ibnetdiscover"), Some(design));
        assert_eq!(differences(&answer), [0; 6], "{design}");
        assert!(
            codes(&answer).iter().all(|&code| code == "fabric-manager"),
            "{design}: {:?}",
            answer.report.findings
        );
    }
}

#[test]
fn what_is_taken_out_is_named() {
    let (mut kept, gone) = (cables(TWO_TIERS), ["leaf6", "spine2", "node9"]);
    kept.retain(|cable| !cable.iter().any(|end| gone.contains(&end.0.as_str())));
    let answer = check(&capture(&kept, None), Some(TWO_TIERS));
    // The leaf had 16 cables, the spine 15 more, and the node, which was under that leaf, 3 more.
    assert_eq!(differences(&answer), [2, 1, 34, 0, 0, 0]);
    let fabric = &answer.report.result["fabric"];
    assert_eq!(names(&fabric["design"]["missing_switches"]), ["leaf6", "spine2"]);
    assert_eq!(names(&fabric["design"]["missing_hosts"]), ["node9"]);
    assert_eq!(names(&fabric["absent_leaves"]), ["rail 2 of block 1"]);
    assert_holds(
        fabric,
        json!({"worst_leaf_oversubscription": 8.0 / 7.0, "leaves_above_1_to_1": 12}),
    );

    let again = reopened(&answer);
    assert_eq!((differences(&again), codes(&again)), (differences(&answer), codes(&answer)));
    assert_eq!(again.report.result["fabric"]["each_leaf"][0]["label"], "");
}

#[test]
fn crossed_and_extra_cables_are_found() {
    let mut all = cables(TWO_TIERS);
    let (first, second) = (all[0][1].clone(), all[1][1].clone());
    (all[0][1], all[1][1]) = (second, first);
    all.push([("node99".into(), 0), ("leaf0".into(), 40)]);
    all.push([("leaf3".into(), 40), ("spine99".into(), 0)]);
    let answer = check(&capture(&all, None), Some(TWO_TIERS));
    assert_eq!(
        names(&answer.report.result["fabric"]["wrong_rail"]),
        ["node0:HCA-0-leaf1:1", "node0:HCA-1-leaf0:1"]
    );
    assert_eq!(differences(&answer)[3..5], [1, 1]);
}

#[test]
fn a_narrow_uplink_counts_for_half() {
    let text = capture(&cables(TWO_TIERS), None)
        .replace("[9] \"spine0\"[1] # lid 0 4x", "[9] \"spine0\"[1] # lid 0 2x")
        .replace("[1] \"leaf0\"[9] # lid 0 4x", "[1] \"leaf0\"[9] # lid 0 2x");
    let result = check(&text, None).report.result;
    assert_eq!(names(&result["fabric"]["slow_links"]), ["leaf0:9-spine0:1"]);
    assert_holds(
        &result["fabric"],
        json!({"worst_leaf_oversubscription": 8.0 / 7.5, "design": null}),
    );
}

#[test]
fn adapters_without_host_names_still_match() {
    let text = capture(&cables(THREE_TIERS), Some(5)).replace(" HCA-", " factory default ");
    assert_eq!(differences(&check(&text, Some(THREE_TIERS))), [0; 6]);
}

#[test]
fn the_sample_shows_its_faults() {
    let answer = answer(&scenario("check?sample=missing-leaf"));
    assert_eq!(codes(&answer), ["absent-leaf", "oversubscribed", "oversubscribed", "invented"]);
    assert_eq!(names(&answer.report.result["fabric"]["uneven_spines"]).len(), 3);
}

#[test]
fn slurm_cannot_tell_oversubscription() {
    let answer = check(&export(TWO_TIERS, "slurm"), Some(TWO_TIERS));
    let expected = json!({"hosts": 32, "leaves": 4, "spines": 1, "worst_leaf_oversubscription": null, "design": null});
    assert_holds(&answer.report.result["fabric"], expected);
}

#[test]
fn astra_sim_has_binary_gigabytes() {
    // 450e9 and 50e9 over 2^30; three tiers are six links.
    let text = export("gpus=4096", "astra-sim");
    for line in ["npus_count: [ 8, 512 ]", "bandwidth: [ 419.10, 46.57 ]", "latency: [ 500, 1500 ]"]
    {
        assert!(text.contains(line), "{text}");
    }
    assert!(export("gpus=8", "astra-sim").contains("npus_count: [ 8 ]"));
}

#[test]
fn a_design_that_a_format_cannot_hold_is_refused() {
    assert!(refusal(&scenario("size?port-gbps=333&export=ibnetdiscover")).contains("333 Gb/s"));
    assert!(refusal(&scenario("size?export=slurm-block")).contains("\"slurm-block\": Slurm"));
    assert!(
        refusal(&scenario("size?gpus=80&preset=gb200-nvl72&export=astra-sim")).contains("80 GPUs")
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn removed_cables_are_missing_under_any_names(
        is_tall: bool,
        salt: u64,
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..5),
    ) {
        let design = if is_tall { THREE_TIERS } else { TWO_TIERS };
        let mut kept = cables(design);
        let gone: BTreeSet<String> =
            cuts.iter().map(|cut| name(&kept.remove(cut.index(kept.len())))).collect();
        let plain = check(&capture(&kept, None), Some(design)).report.result;
        prop_assert_eq!(
            names(&plain["fabric"]["design"]["missing_cables"])
                .into_iter()
                .map(String::from)
                .collect::<BTreeSet<_>>(),
            gone
        );
        prop_assert_eq!(
            differences(&check(&capture(&kept, Some(salt)), Some(design))),
            [0, 0, cuts.len() as u64, 0, 0, 0]
        );
    }

    #[test]
    fn any_wreck_is_answered(
        salt: u64,
        keeps in prop::collection::vec(0..3u8, 312),
        moves in prop::collection::vec((0..312usize, 0..312usize), 0..30),
    ) {
        let mut all = cables(THREE_TIERS);
        for (a, b) in
            moves.into_iter().map(|(a, b)| (a % all.len(), b % all.len())).collect::<Vec<_>>()
        {
            (all[a][1], all[b][1]) = (all[b][1].clone(), all[a][1].clone());
        }
        let kept: Vec<Cable> = all
            .into_iter()
            .zip(keeps)
            .filter(|([a, b], keep)| *keep > 0 && a.0 != b.0)
            .map(|(cable, _)| cable)
            .collect();
        let answer = check(&capture(&kept, Some(salt)), Some(THREE_TIERS));
        let found = differences(&answer);
        // Hosts' links to what is taken for a spine are not compared, and a link cannot carry them.
        if answer.report.findings.iter().all(|finding| finding.code != "other-hosts") && !answer.report.link.ends_with("omitted") {
            prop_assert_eq!(cables(THREE_TIERS).len() as u64 - found[2] + found[5], kept.len() as u64);
            prop_assert_eq!(differences(&reopened(&answer)), found);
        }
    }
}
