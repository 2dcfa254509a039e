//! Fabrics that are not a three-tier tree of one rate.

use serde_json::json;

use crate::{answer, assert_holds, export, reopened, result, scenario, with_files};

/// An invented ibnetdiscover capture of switches in a ring, each with `hosts` hosts, all at NDR.
fn ring(switches: usize, hosts: usize) -> String {
    let guid = |switch: usize| format!("S-{:016x}", 0x100 + switch);
    let mut text = String::new();
    for switch in 0..switches {
        text += &format!("Switch\t{} \"{}\"\t\t# \"sw{switch}\"\n", hosts + 2, guid(switch));
        for port in 1..=hosts {
            let host = switch * hosts + port;
            text +=
                &format!("[{port}]\t\"H-{host:016x}\"[1]\t\t# \"host{host} mlx5_0\" lid 0 4xNDR\n");
        }
        let (next, previous) =
            (guid((switch + 1) % switches), guid((switch + switches - 1) % switches));
        let (onward, back) = (hosts + 1, hosts + 2);
        text += &format!("[{onward}]\t\"{next}\"[{back}]\t\t# \"sw\" lid 0 4xNDR\n");
        text += &format!("[{back}]\t\"{previous}\"[{onward}]\t\t# \"sw\" lid 0 4xNDR\n\n");
        for port in 1..=hosts {
            let host = switch * hosts + port;
            text += &format!("Ca\t1 \"H-{host:016x}\"\t\t# \"host{host} mlx5_0\"\n");
            text += &format!("[1]\t\"{}\"[{port}]\t\t# lid 0 \"sw\" lid 0 4xNDR\n\n", guid(switch));
        }
    }
    text
}

/// The same capture with every link between two switches at another speed.
fn with_switch_links(capture: &str, speed: &str) -> String {
    let mut is_in_switch = false;
    let mut changed = String::new();
    for line in capture.lines() {
        if line.starts_with("Switch") || line.starts_with("Ca") {
            is_in_switch = line.starts_with("Switch");
        }
        let joins_switches = is_in_switch && line.starts_with('[') && line.contains("\"S-");
        changed += &if joins_switches { line.replace("NDR", speed) } else { line.to_owned() };
        changed.push('\n');
    }
    changed
}

#[test]
fn uplinks_count_by_their_own_rate() {
    let capture = export("gpus=512", "ibnetdiscover");
    // A leaf's 32 endpoints send 480 of 511 shares over 32 uplinks.
    for (speed, throughput) in [("NDR", 1.0), ("XDR", 1.0), ("HDR", 0.5 * 511.0 / 480.0)] {
        let loaded = answer(&with_files("load", &[&with_switch_links(&capture, speed)]));
        assert_holds(&loaded.report.result, json!({ "throughput_fraction": throughput }));
        assert_holds(
            &reopened(&loaded).report.result,
            json!({ "throughput_fraction": throughput }),
        );
    }
}

#[test]
fn an_uplink_twice_as_fast_takes_two_ports_and_carries_twice_as_much() {
    let sized = result("size?gpus=512&uplink-gbps=800");
    assert_holds(
        &sized,
        json!({ "leaves": 16, "spines": 8, "links": { "endpoint_leaf": 512, "leaf_spine": 256 } }),
    );
    // Without one of 8 spines, a leaf has 14 uplinks of twice the rate.
    let throughput = 14.0 * 2.0 * 511.0 / (32.0 * 480.0);
    assert_holds(
        &result("load?gpus=512&uplink-gbps=800&fail=spine0"),
        json!({ "throughput_fraction": throughput }),
    );
}

#[test]
fn a_ring_of_switches_is_full_between_its_switches() {
    // Of 5 switches with 4 hosts each, a link carries three pairs of switches one way: 48 flows of
    // 1/19.
    let loaded = answer(&with_files("load", &[&ring(5, 4)]));
    let expected = json!({ "throughput_fraction": 19.0 / 48.0, "bottleneck": { "tier": "local" } });
    assert_holds(&loaded.report.result, expected);
}

#[test]
fn two_planes_are_read_back_as_two_planes() {
    let capture = export("gpus=512&preset=dgx-b300-spectrum-x", "ibnetdiscover");
    let loaded = answer(&with_files("load?fail=plane1", &[&capture]));
    // Each GPU has a port in each plane.
    assert_holds(&loaded.report.result, json!({ "disconnected_endpoints": 512 }));
    for answer in [&loaded, &reopened(&loaded)] {
        let hardware = answer.report.result["hardware"].as_str().unwrap();
        assert!(
            hardware.starts_with("64 nodes of 8 ") && hardware.contains("16 × 400 Gb/s"),
            "{hardware}"
        );
    }
}

#[test]
fn a_list_that_is_given_twice_is_joined() {
    let twice =
        fabricalc_kit::link::open(&fabricalc_tools::TOOLS, "#/v1/load?fail=spine0&fail=spine1");
    assert_eq!(twice.scenario, scenario("load?fail=spine0,spine1"));
}
