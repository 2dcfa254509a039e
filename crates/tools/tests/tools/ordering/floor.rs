//! Racks, lengths and media.

use std::collections::{HashMap, HashSet};

use fabricalc_catalogue::media::MEDIA;
use fabricalc_catalogue::part::Form;
use fabricalc_catalogue::systems::{SYSTEMS, System};
use fabricalc_kit::engine::Detail;
use fabricalc_tools::ENGINE;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::{Row, installed, number, rows};
use crate::{answer, assert_holds, codes, refusal, result, scenario, table};

#[test]
fn a_cable_is_as_long_as_its_way_over_the_tray() {
    // 32 nodes: racks A01 to A04, the switches in A05 from unit 48 down, and then A06 to A09.
    // node0 is at unit 1: 48 × 44.45 mm + 0.3 m up, 2.4 m along, and 0.344 m down to leaf0.
    // With 1 m and 10% that is 6.8 m. node15 is at unit 25 of A04: 1.367 + 0.6 + 0.344 m gives 3.6.
    let cables = rows("preset=dgx-h100&gpus=256&floor=on", "cables");
    let to_leaf0 = |node: &str| {
        let row = cables.iter().find(|row| row["a_device"] == node && row["b_device"] == "leaf0");
        ["a_rack", "a_unit", "b_rack", "b_unit", "length_m", "medium"]
            .map(|own| &*row.unwrap()[own])
    };
    assert_eq!(to_leaf0("node0"), ["A01", "1", "A05", "48", "7", "multimode"]);
    assert_eq!(to_leaf0("node15"), ["A04", "25", "A05", "48", "5", "multimode"]);
}

#[test]
fn copper_is_chosen_where_it_reaches_and_can_be_plugged_in() {
    // A leaf on top of four nodes is at unit 33, and each cage of a node goes to one of its cages.
    // From units 1, 9, 17 and 25 that takes 2.7, 2.3, 1.9 and 1.5 m, and passive copper reaches 2.
    let bill = &result("size?preset=dgx-h100&gpus=128&layout=tor&floor=on")["bill"];
    let cables = rows("preset=dgx-h100&gpus=128&layout=tor&floor=on", "cables");
    let lengths: Vec<&str> =
        cables.iter().step_by(8).take(4).map(|row| &*row["length_m"]).collect();
    assert_eq!(lengths, ["3", "2.5", "2", "1.5"]);
    assert_eq!([installed(bill, "MCP4Y10"), installed(bill, "MCA4J80-FTF")], [32, 32]);

    // On rails the two links of a node's cage go to different leaves, however near.
    let on_rails = rows("preset=dgx-h100&gpus=256&floor=on&leaf-place=top-of-rack", "cables");
    assert!(on_rails[..256].iter().all(|row| row["medium"] == "multimode"));
    // Two single cages can share a splitter.
    assert_eq!(installed(&result("size?gpus=32&floor=on")["bill"], "MCP7Y00"), 16);
}

#[test]
fn every_cable_of_a_two_plane_bill_joins_one_pair_of_cages() {
    // 64 nodes have 8 cages each, whose two links go to different planes.
    let report = result("size?preset=dgx-b300-spectrum-x&gpus=512");
    assert_holds(&report["bill"][4], json!({ "item": "Cables, node to leaf", "installed": 1024 }));
    assert_holds(&report, json!({ "cables": 1024 }));
}

#[test]
fn what_nothing_reaches_is_a_fault() {
    // 128 racks in one row put the network row up to 40 m away, and only copper is left.
    let without_optics = "MMA4Z00-NS=none;MMS4X00-NS=none;MMS4X00-NM=none";
    let mut design = scenario("size?floor=on&racks-per-row=200&leaf-place=network-row");
    design.set("prices", without_optics).unwrap();
    let sized = answer(&design);
    assert_eq!(codes(&sized)[0], "out-of-reach");
    assert_eq!(sized.report.result["floor"]["out_of_reach"], 4096);
}

#[test]
fn a_rack_that_cannot_hold_one_thing_is_refused_with_what_would() {
    for (design, expected) in [
        (
            "preset=dgx-b200&rack-kw=12",
            "rack-kw: a rack of 12 kW cannot hold one DGX B200, which draws 14.3 kW; try 15",
        ),
        (
            "preset=gb200-nvl72&rack-kw=60",
            "a scale-up domain of 18 GB200 trays, which draws 120 kW",
        ),
        ("preset=dgx-b300-xdr&node-kw=2&rack-kw=5", "cannot hold leaf0, which draws 7 kW"),
        (
            "rack-units=6",
            "rack-units: a rack of 6 units cannot hold one node, which takes 8; try 8",
        ),
    ] {
        let refused = refusal(&scenario(&format!("size?{design}&floor=on")));
        assert!(refused.contains(expected), "{refused}");
    }
}

#[test]
fn the_limits_suit_the_node_and_are_echoed() {
    // Four H100, two B200 or one NVL72, and 4 kW for switches.
    for (preset, kw, nodes) in
        [("dgx-h100", 45.0, 4), ("dgx-b200", 33.0, 2), ("gb200-nvl72", 124.0, 18)]
    {
        let design = format!("preset={preset}&gpus=576&floor=on");
        assert_eq!(answer(&scenario(&format!("size?{design}"))).report.input["rack_kw"], kw);
        let racks = rows(&design, "racks");
        let in_first =
            racks.iter().filter(|row| row["rack"] == "A01" && row["device"].starts_with("node"));
        assert_eq!(in_first.count(), nodes);
    }
}

#[test]
fn a_selected_rack_shows_where_its_cables_go() {
    // Four nodes of eight links, all to the leaves in the middle of the row.
    let sized = answer(&scenario("size?gpus=512&floor=on&rack=a02"));
    let routes = &table(&sized, "Where its cables go").rows;
    assert_eq!(routes.len(), 1);
    assert_eq!((&*routes[0].cells[0], &*routes[0].cells[3]), ("A05", "32"));
    assert!(codes(&answer(&scenario("size?gpus=512&floor=on&rack=Z9"))).contains(&"no-such-rack"));
}

fn check_racks(racks: &[Row], most_kw: f64, height: f64) {
    let (mut taken, mut watts) = (HashSet::new(), HashMap::<&str, f64>::new());
    for row in racks {
        let (unit, units) = (number(row, "unit") as u32, number(row, "height_u") as u32);
        assert!(unit >= 1 && f64::from(unit + units - 1) <= height, "{row:?}");
        assert!((unit..unit + units).all(|unit| taken.insert((&row["rack"], unit))), "{row:?}");
        *watts.entry(&row["rack"]).or_default() += number(row, "watts");
    }
    assert!(watts.values().all(|&watts| watts <= most_kw * 1000.0));
    let places: HashSet<_> = racks.iter().map(|row| (&row["x_m"], &row["y_m"])).collect();
    assert_eq!(places.len(), watts.len());
}

/// Each cable reaches, and each cage holds one plug or one module.
fn check_cables(cables: &[Row], racks: &[Row]) {
    let places: HashMap<&str, &Row> = racks.iter().map(|row| (&*row["device"], row)).collect();
    let (mut ports, mut in_cage) = (HashSet::new(), HashMap::new());
    let mut cages_of = HashMap::<&str, (HashSet<_>, &str)>::new();
    for row in cables {
        let [a, b] = ["a_device", "b_device"].map(|end| places[&*row[end]]);
        let apart = |column| (number(a, column) - number(b, column)).abs();
        assert!(
            apart("x_m") + apart("y_m") + 0.04445 * apart("unit") + 1.0 <= number(row, "length_m")
        );
        let part = MEDIA.iter().find(|part| part.name == row["part"]).unwrap();
        let is_whole = part.kind.is_whole_cable();
        assert!(!is_whole || number(row, "length_m") <= part.reach_m, "{row:?}");
        for end in ["a", "b"] {
            let cell = |column: &str| &*row[&format!("{end}_{column}")];
            assert!(ports.insert((cell("device"), cell("port_name"))), "{row:?}");
            // An out-of-band switch's uplinks have cages of their own, on another network.
            let cage = (&row["network"], cell("device"), cell("cage"));
            let held = if is_whole { &row["cable"] } else { &row["part"] };
            assert_eq!(*in_cage.entry(cage).or_insert(held), held, "{row:?}");
            cages_of.entry(&row["cable"]).or_insert((HashSet::new(), &part.name)).0.insert(cage);
        }
    }
    for (cages, part) in cages_of.values() {
        let is_splitter = MEDIA.iter().any(|own| own.name == *part && own.form == Form::Splitter);
        assert!(cages.len() == 2 || is_splitter && cages.len() == 3, "{cages:?}");
    }
}

/// Whether it is a fat-tree in which each link takes one port, and so one fibre.
fn has_plain_links(system: &&System) -> bool {
    system.layout.is_tree() && system.rules.iter().all(|(input, _)| *input != "uplink-gbps")
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn every_floor_can_be_built_and_its_bill_buys_its_cables(
        preset in select(Vec::from_iter(SYSTEMS.iter().filter(has_plain_links).map(|system| system.name).chain(["custom"]))),
        gpus in prop_oneof![9..100u32, 100..1400u32],
        build in select(&["lean", "reference"][..]),
        place in select(&["auto", "top-of-rack", "network-row"][..]),
        extra in select(&[
            "", "layout=tor", "fabric-manager=on", "grow-to=1500,2500", "storage=converged",
            "oversubscription=3&hosts-per-leaf=auto", "racks-per-row=7", "rack-kw=130",
        ][..]),
    ) {
        let design = format!(
            "preset={preset}&gpus={gpus}&build={build}&leaf-place={place}&floor=on&other-networks=on&{extra}"
        );
        let report = ENGINE.answer(&scenario(&format!("size?{design}")), Detail::Report, &|_| {});
        let report = report.unwrap().report;
        prop_assert!(report.findings.iter().all(|own| own.level.name() != "fault"), "{:?}", report.findings);
        let (racks, cables) = (rows(&design, "racks"), rows(&design, "cables"));
        let limit = |name: &str| report.input[name].as_f64().unwrap();
        check_racks(&racks, limit("rack_kw"), limit("rack_units"));
        check_cables(&cables, &racks);

        let labels: HashSet<&String> = cables.iter().map(|row| &row["cable"]).collect();
        let bill = rows(&design, "bill");
        let with_length = bill.iter().filter(|line| !line["length_m"].is_empty());
        prop_assert_eq!(with_length.map(|line| number(line, "installed")).sum::<f64>(), labels.len() as f64);
        let cost: f64 = bill.iter().map(|line| number(line, "cost_usd")).sum();
        prop_assert!((cost - report.result["total_cost_usd"].as_f64().unwrap()).abs() < 1.0);
    }
}
