//! `check` on invented captures of dragonflies and tori, whole and damaged, with every name and port
//! changed.

use fabricalc_model::random::Random;
use serde_json::json;

use crate::built::{Cable, cables, capture, check};
use crate::{answer, assert_holds, assert_near, codes, reopened, with_files};

const NODE: &str = "gpus-per-node=2&nics-per-node=2";

/// Each design, and what it should be recognised as.
const DESIGNS: [(&str, &str); 9] = [
    ("layout=dragonfly&radix=15&gpus=512", "dragonfly"),
    ("layout=dragonfly&radix=15&gpus=74", "dragonfly"),
    ("layout=dragonfly&radix=15&gpus=128&planes=2", "dragonfly"),
    ("layout=dragonfly-plus&radix=8&gpus=80", "dragonfly+"),
    ("layout=dragonfly-plus&radix=8&gpus=200", "dragonfly+"),
    ("layout=torus&gpus=128", "4x4x4 torus"),
    ("layout=torus&gpus=256&twist=on", "twisted 4x4x8 torus"),
    ("layout=torus&gpus=200&shape=3x5x7&parallel-links=2", "3x5x7 torus"),
    ("layout=torus&gpus=60&shape=5x6", "5x6x1 torus"),
];

fn between_switches(all: &[Cable]) -> Vec<usize> {
    (0..all.len()).filter(|&cable| !all[cable][0].0.starts_with("node")).collect()
}

#[test]
fn a_whole_one_is_recognised_and_accepted() {
    for (design, family) in DESIGNS {
        let design = format!("{design}&{NODE}");
        for (salt, against) in [(Some(7), None), (Some(8), Some(&*design)), (None, Some(&*design))]
        {
            let answer = check(&capture(&cables(&design), salt), against);
            assert_holds(&answer.report.result["fabric"], json!({ "family": family, "cores": 0 }));
            assert_eq!(
                answer.report.result["verdict"], "accept",
                "{design}: {:?}",
                answer.report.findings
            );
        }
    }
}

#[test]
fn no_missing_or_swapped_cable_passes() {
    let mut random = Random::new(1);
    for (design, family) in DESIGNS {
        let whole = cables(&format!("{design}&{NODE}"));
        let places = between_switches(&whole);
        for trial in 0..8 {
            let mut damaged = whole.clone();
            let [a, b] = [(); 2].map(|()| places[random.below(places.len() as u32) as usize]);
            let ends: std::collections::BTreeSet<_> =
                [a, b].iter().flat_map(|&own| &whole[own]).map(|end| &end.0).collect();
            // Two global links may be swapped and leave as good a dragonfly.
            if trial % 2 == 0 || ends.len() < 4 || family.starts_with("dragonfly") {
                damaged.remove(a);
            } else {
                (damaged[a][1], damaged[b][1]) = (whole[b][1].clone(), whole[a][1].clone());
            }
            let answer = check(&capture(&damaged, Some(trial)), None);
            assert_eq!(answer.report.result["fabric"]["family"], family, "{design}, trial {trial}");
            assert_eq!(answer.report.result["verdict"], "look-into", "{design}, trial {trial}");
            let items = answer.report.result["punch_list"].as_array().unwrap();
            assert!(
                items.len() == 1 || family == "dragonfly+",
                "{design}, trial {trial}: {items:?}"
            );
        }
    }
}

#[test]
fn a_dead_router_and_the_wrong_shape_are_named() {
    let design = format!("layout=torus&gpus=250&{NODE}");
    let mut damaged = cables(&design);
    damaged.retain(|[a, b]| a.0 != "leaf31" && b.0 != "leaf31");
    let answer = check(&capture(&damaged, Some(1)), None);
    assert!(answer.report.findings.iter().any(|own| own.message.contains("has no router")));

    let plain = capture(&cables(&format!("layout=torus&gpus=256&{NODE}")), Some(1));
    let answer = check(&plain, Some(&format!("layout=torus&gpus=256&twist=on&{NODE}")));
    assert_eq!(
        answer.report.findings[0].message,
        "This is a 4x4x8 torus, and the design is a twisted 4x4x8 torus."
    );
}

#[test]
fn a_fabric_too_small_to_have_peers_does_not_pass_damaged() {
    for design in [
        "layout=torus&gpus=16",
        "layout=torus&gpus=16&shape=8",
        "layout=dragonfly&radix=15&gpus=64",
        "layout=dragonfly-plus&radix=8&gpus=32",
    ] {
        let design = format!("{design}&{NODE}");
        let whole = cables(&design);
        let verdict = |text: &str, against| check(text, against).report.result["verdict"].clone();
        assert_eq!(verdict(&capture(&whole, None), Some(&design)), "accept", "{design}");
        for place in between_switches(&whole) {
            let damaged = [&whole[..place], &whole[place + 1..]].concat();
            assert_ne!(verdict(&capture(&damaged, Some(1)), None), "accept", "{design}, {place}");
        }
        let faster = format!("{design}&uplink-gbps=800&radix=64");
        let found = check(&capture(&whole, None), Some(&faster));
        assert!(codes(&found).contains(&"design-rate"), "{design}");
    }
}

#[test]
fn a_torus_that_lacks_many_links_is_not_taken_for_another() {
    let whole = cables(&format!("layout=torus&gpus=128&{NODE}"));
    for seed in 0..20 {
        let (mut random, mut damaged) = (Random::new(seed), whole.clone());
        damaged.retain(|cable| cable[0].0.starts_with("node") || random.below(100) >= 5 + seed);
        let answer = check(&capture(&damaged, Some(1)), None);
        let family = answer.report.result["fabric"]["family"].as_str().unwrap();
        assert!(["4x4x4 torus", "fat-tree"].contains(&family), "{seed}: {family}");
        assert_ne!(answer.report.result["verdict"], "accept", "{seed}");
    }
}

#[test]
fn a_dragonflys_dead_leaf_is_one_item() {
    let mut damaged = cables("layout=dragonfly&radix=16&gpus=256");
    damaged.retain(|[a, b]| a.0 != "leaf5" && b.0 != "leaf5");
    let answer = check(&capture(&damaged, None), None);
    assert_eq!(answer.report.result["punch_list"].as_array().unwrap().len(), 1);
    assert!(answer.report.findings[0].message.contains("It has 7 switches, where most have 8"));
}

#[test]
fn a_captured_dragonfly_is_routed_as_one() {
    let text = capture(
        &cables("layout=dragonfly&radix=11&gpus=342&gpus-per-node=3&nics-per-node=3"),
        Some(3),
    );
    for (link, expected) in [("load", 1.0), ("load?routing=ideal", 0.7091)] {
        let answer = answer(&with_files(link, &[&text]));
        assert_near(answer.report.result["throughput_fraction"].as_f64().unwrap(), expected, 1e-4);
        assert_eq!(codes(&answer).contains(&"other-routing"), expected < 1.0);
        assert_eq!(
            reopened(&answer).report.result["throughput_fraction"],
            answer.report.result["throughput_fraction"]
        );
    }
}
