//! Inputs that do not suit the parts, and bills that have to agree with what is handed over.

use std::collections::HashSet;

use super::{installed, number, rows};
use crate::{answer, refusal, result, scenario, with_files};

/// The messages of the findings with this code.
fn said(design: &str, code: &str) -> String {
    let findings = answer(&scenario(&format!("size?{design}"))).report.findings;
    findings.into_iter().filter(|own| own.code == code).map(|own| own.message).collect()
}

#[test]
fn a_named_part_that_is_asked_to_be_another_is_warned_of() {
    for (design, says) in [
        ("preset=dgx-h100&switch-model=q3400", "DGX H100 comes with 400 Gb/s for each GPU"),
        ("preset=dgx-b200&nics-per-node=16", "16 × 400 Gb/s"),
        ("preset=dgx-b300-spectrum-x&fabric-manager=on", "is for InfiniBand"),
        ("switch-model=qm9700&ports-per-cage=1", "2 ports in each cage, not 1"),
    ] {
        assert!(said(&format!("gpus=256&{design}"), "misfit").contains(says), "{design}");
    }
    for system in fabricalc_catalogue::systems::SYSTEMS {
        assert_eq!(said(&format!("preset={}&floor=on", system.name), "misfit"), "");
    }
}

#[test]
fn parts_that_are_too_slow_are_not_billed_by_name() {
    let bill = &result("size?preset=dgx-h100&switch-model=q3400&gpus=256&floor=on")["bill"];
    let nics = bill.as_array().unwrap().iter().find(|line| line["part"] == "ConnectX-8").unwrap();
    assert_eq!(nics["unit_price_usd"], 2300.0);
    let managed = "preset=dgx-b300-xdr&gpus=256&floor=on&fabric-manager=on";
    assert!(said(managed, "unlisted").contains("Fabric managers"));
    assert_eq!(installed(&result("size?uplink-gbps=800&gpus=256&floor=on")["bill"], "QM9700"), 0);
    let refused = refusal(&scenario("size?switch-model=qm9700&uplink-gbps=800"));
    assert!(refused.to_string().contains("not 800 Gb/s"), "{refused}");
}

#[test]
fn a_switchs_maximum_covers_the_modules_that_are_fitted() {
    // 32 cages of 33.5 W on the placeholder's 747 W, and 64 of 17 W on a Tomahawk's 540 W.
    for (design, watts) in [("port-gbps=800", 1819.0), ("switch-model=tomahawk-5", 1628.0)] {
        let design = format!("gpus=2048&floor=on&{design}");
        let racks = rows(&design, "racks");
        let leaf = racks.iter().find(|row| row["device"] == "leaf0").unwrap();
        assert_eq!(number(leaf, "watts"), watts);
        let result = result(&format!("size?{design}"));
        assert!(result["power_w"].as_f64() <= result["max_power_w"].as_f64());
    }
}

#[test]
fn a_placeholder_is_weighed_against_the_listed_price_of_a_port() {
    // $140,000 × 64 / 144.
    assert!(said("port-gbps=800", "placeholder-price").contains("$62,222"));
    assert_eq!(said("radix=48", "placeholder-price"), "");
}

#[test]
fn every_fibre_of_a_wide_link_is_scheduled_and_labelled() {
    let design = "gpus=512&switch-model=sn5600&uplink-gbps=800&floor=on&leaf-place=top-of-rack";
    let billed = installed(&result(&format!("size?{design}"))["bill"], "MFP7E10");
    let [cables, labels] = ["cables", "labels"].map(|format| {
        let mut rows = rows(design, format);
        rows.retain(|row| row["part"] == "MFP7E10");
        rows
    });
    assert_eq!(cables.iter().map(|row| number(row, "pieces") as u64).sum::<u64>(), billed);
    assert_eq!(labels.iter().map(|row| &row["cable"]).collect::<HashSet<_>>().len() as u64, billed);
    let uplink = cables.iter().find(|row| row["gbps"] == "800").unwrap();
    assert_eq!(uplink["a_port_name"], format!("swp{}", uplink["a_cage"]));
}

#[test]
fn a_price_that_a_comma_has_cut_is_not_taken_quietly() {
    let refused = refusal(&with_files("size", &["part,price_usd\nQM9700,31,000\n"]));
    assert!(refused.to_string().contains("more cells"), "{refused}");
    let shifted = answer(&with_files("size", &["part,price_usd,note\nQM9700,31,000\n"]));
    assert!(shifted.report.findings.iter().any(|own| own.code == "odd-price"));
    assert_eq!(said("prices=QM9700=0;MCP4Y10=90", "odd-price"), "");
}

#[test]
fn what_has_no_effect_without_a_floor_or_a_storage_network_says_so() {
    assert!(said("gpus=16&export=labels", "no-floor").contains("Turn the floor on"));
    assert!(said("gpus=16&cable-names=K{n}", "input-unused").contains("labels on a floor"));
    let converged = "gpus=64&build=lean&other-networks=on&storage-gbps=200";
    assert!(said(converged, "input-unused").contains("in-band rate"));
}
