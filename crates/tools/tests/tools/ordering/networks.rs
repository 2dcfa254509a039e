//! The storage, in-band and out-of-band networks.

use std::collections::{HashMap, HashSet};

use serde_json::json;

use super::{installed, rows};
use crate::{assert_holds, refusal, result, scenario};

const SUPERPOD: &str =
    "preset=dgx-h100&gpus=1024&fabric-manager=on&other-networks=on&floor=on&rack-kw=42";

#[test]
fn a_superpod_has_what_nvidia_lists_for_it() {
    // RA-11333-001, tables 7 and 8: 38 racks, 108 PDUs, 8 in-band switches, and 1,536 and 508
    // modules on the compute fabric. Our fabric manager has two cages more.
    let report = result(&format!("size?{SUPERPOD}"));
    assert_holds(
        &report,
        json!({ "floor": { "racks": 38 }, "other_networks": { "in_band": { "switches": 8 } } }),
    );
    let modules = ["MMA4Z00-NS", "MMA4Z00-NS-FLT"].map(|part| installed(&report["bill"], part));
    assert_eq!(modules, [1536, 508 + 2]);
    let racks = rows(SUPERPOD, "racks");
    assert_eq!(racks.iter().filter(|row| row["device"].starts_with("pdu")).count(), 108);
    // It rounds the other two up, to 16 and 8, and its table is an estimate.
    for (network, published) in [("storage", 16.0), ("out_of_band", 8.0)] {
        let switches = report["other_networks"][network]["switches"].as_f64().unwrap();
        assert!((switches / published - 1.0_f64).abs() <= 0.25, "{network}: {switches}");
    }
}

#[test]
fn everything_is_managed_and_no_host_hangs_on_one_switch() {
    let (racks, cables) = (rows(SUPERPOD, "racks"), rows(SUPERPOD, "cables"));
    let mut peers = HashMap::<(&str, &str), HashSet<&str>>::new();
    for row in &cables {
        peers.entry((&row["network"], &row["a_device"])).or_default().insert(&row["b_device"]);
    }
    let switches = |network, device| peers.get(&(network, device)).map_or(0, HashSet::len);
    for device in racks.iter().map(|row| &*row["device"]) {
        let is = |stems: &[&str]| stems.iter().any(|stem| device.starts_with(stem));
        assert_eq!(switches("out-of-band", device) > 0, !is(&["oob"]), "{device}");
        if is(&["node", "array"]) {
            assert_eq!(switches("storage", device), 2, "{device}");
        }
        if is(&["node", "server", "oob", "ufm"]) {
            assert_eq!(switches("in-band", device), 2, "{device}");
        }
    }
}

#[test]
fn a_basepod_shares_one_pair_of_switches() {
    let report = result("size?preset=dgx-h100&gpus=32&build=lean&other-networks=on");
    let expected = json!({
        "storage": { "switches": 0, "cost_usd": 0.0 }, "in_band": { "switches": 2 }, "out_of_band": { "switches": 1 },
    });
    assert_holds(&report["other_networks"], expected);
    assert_eq!(report["cost_usd"], result("size?preset=dgx-h100&gpus=32&build=lean")["cost_usd"]);
}

#[test]
fn storage_is_sized_from_its_rate() {
    // At 4:3 two ports of 50 GB/s carry 75, so 1,000 GB/s take 14 arrays.
    let racks = rows("gpus=256&other-networks=on&storage-gbs=1000", "racks");
    assert_eq!(racks.iter().filter(|row| row["device"].starts_with("array")).count(), 14);
    let refused = refusal(&scenario("size?gpus=256&other-networks=on&storage-gbs=3000"));
    assert!(
        refused.starts_with("storage-gbs: 3,000 GB/s is more than the 2,400 GB/s"),
        "{refused}"
    );
}
