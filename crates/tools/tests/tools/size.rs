use serde_json::json;

use crate::{answer, assert_holds, codes, refusal, result, scenario};

/// Rows of the tables that the presets cite: GPUs, leaves, spines, cores.
#[test]
fn vendors_tables_come_out_of_the_general_rules() {
    let tables: [(&str, &[[u32; 4]]); 7] = [
        ("dgx-h100&fabric-manager=on", &[[256, 8, 4, 0], [768, 24, 16, 0], [1024, 32, 16, 0]]),
        (
            "dgx-b200",
            &[[1024, 32, 16, 0], [2048, 64, 32, 0], [4096, 128, 128, 64], [16384, 512, 512, 256]],
        ),
        ("dgx-b300-spectrum-x", &[[512, 16, 8, 0], [2048, 64, 32, 0], [8192, 256, 128, 0]]),
        ("dgx-b300-xdr", &[[576, 8, 4, 0], [2304, 32, 18, 0], [10368, 144, 72, 0]]),
        ("gb200-nvl72", &[[576, 32, 9, 0], [1152, 64, 48, 18], [9216, 512, 384, 144]]),
        ("alibaba-hpn", &[[15360, 240, 120, 0]]),
        ("deepseek-multi-plane", &[[16384, 512, 256, 0]]),
    ];
    for (preset, rows) in tables {
        for [gpus, leaves, spines, cores] in rows {
            let found = result(&format!("size?gpus={gpus}&preset={preset}"));
            assert_holds(&found, json!({ "leaves": leaves, "spines": spines, "cores": cores }));
        }
    }
    assert_holds(
        &result("size?gpus=768&fabric-manager=on"),
        json!({ "gpus": 760, "links": { "endpoint_leaf": 764 } }),
    );
    assert_holds(
        &result("size?gpus=512&preset=dgx-b300-spectrum-x"),
        json!({ "cables": 512 + 512 }),
    );
    let meta = result("size?gpus=24576&preset=meta-llama3");
    assert_holds(
        &meta,
        json!({ "leaves": 1536, "tiers": 3, "leaf_oversubscription": 1.0, "core_oversubscription": 192.0 / 28.0 }),
    );
}

#[test]
fn the_bill_keeps_links_cages_transceivers_and_cables_apart() {
    // 2% spares, rounded up: 3 + 3 + 2 switches, 205 and 41 transceivers, and 82 cables a tier.
    // A QM9700 lists at $34,555, and a twin module at either end typically draws 15 W.
    let cost = 328.0 * 34_555.0 + (10_445.0 + 2089.0) * 1000.0 + 3.0 * 4178.0 * 100.0;
    let power = 320.0 * 747.0 + (10_240.0 + 2048.0) * 15.0;
    let expected = json!({
        "links": { "total": 12_288 }, "cages": 10_240, "node_cages": 2048, "transceivers": 12_288, "cables": 12_288,
        "rack_units": 320, "power_w": power, "cost_usd": cost, "injection_tbps": 1638.4, "bisection_tbps": 819.2,
    });
    assert_holds(&result("size?preset=dgx-h100"), expected);
    // 18 + 18 ports of each of 32 leaves, and all of 9 spines.
    assert_holds(
        &result("size?gpus=576&preset=gb200-nvl72"),
        json!({ "cages": 32 * 18 + 9 * 32, "cages_installed": 41 * 32 }),
    );
}

#[test]
fn an_awkward_count_is_rounded_up_and_says_so() {
    let answer = answer(&scenario("size?gpus=1001"));
    assert_holds(
        &answer.report.result,
        json!({ "gpus": 1008, "nodes": 126, "free_ports": { "leaf": 16 } }),
    );
    assert_eq!(codes(&answer), ["rounded-up", "free-ports"]);
}

#[test]
fn refusals_name_the_value_and_a_way_out() {
    let cases = [
        ("gpus=lots", r#"gpus: "lots" is not a number, such as 64 or 4k"#),
        (
            "gpus=1048577",
            "gpus: \"1048577\" is more than the most, 1,048,576; try 65536 or gpus 1048576 with \
             radix 256",
        ),
        (
            "gpus=70000",
            "gpus: 70,000 GPUs do not fit 3 tiers of 64-port switches: the most is 65,536; try \
             65536, radix 128 or layout rail-only",
        ),
        (
            "planes=3",
            "planes: 3 planes cannot share a node's 8 ports equally; try 2, 4, nics-per-node 6 or \
             nics-per-node 9",
        ),
        (
            "hosts-per-leaf=40",
            "hosts-per-leaf: 40 hosts and their uplinks at 1:1 do not fit a 64-port leaf; try 32, \
             auto or radix 80",
        ),
        ("preset=dgx-h10", r#"preset: "dgx-h10" is not known; did you mean dgx-h100?"#),
        ("switch=node3", r#"switch: "node3" is not a switch's name; try leaf0"#),
    ];
    for (query, message) in cases {
        assert_eq!(refusal(&scenario(&format!("size?{query}"))), message);
    }
    assert!(
        refusal(&scenario("size?preset=gb200-nvl72&gpus=10000"))
            .contains("9,216; try 9216, leaves-per-group auto")
    );
}

#[test]
fn the_cable_list_has_a_row_for_each_link() {
    let export = answer(&scenario("size?gpus=2&gpus-per-node=1&nics-per-node=1&export=cables"))
        .export
        .unwrap();
    assert_eq!(
        export.bytes,
        b"a_device,a_port,b_device,b_port,gbps\nnode0,0,leaf0,0,400\nnode1,0,leaf0,1,400\n"
    );
}
