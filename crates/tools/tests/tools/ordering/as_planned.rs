//! `check` against the schedule and PTM's file. The captures are invented, from the schedule's rows.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use fabricalc_kit::report::Report;

use super::{Row, number, rows};
use crate::{answer, export, with_files};

const INFINIBAND: &str = "gpus=256&floor=on&other-networks=on";
const ETHERNET: &str = "gpus=256&floor=on&other-networks=on&switch-model=sn5600";

fn network(design: &str, name: &str) -> Vec<Row> {
    rows(design, "cables").into_iter().filter(|row| row["network"] == name).collect()
}

fn is_switch(device: &str) -> bool {
    device.contains("leaf") || device.contains("spine")
}

/// As `ibnetdiscover` would print these cables. `described` gives a switch's description.
fn discovered(cables: &[Row], described: fn(&str) -> &str) -> String {
    let end = |row: &Row, side: &str| {
        let (device, port) = (&row[&format!("{side}_device")], &row[&format!("{side}_port")]);
        match is_switch(device) {
            true => (device.clone(), port.parse::<u32>().unwrap() + 1),
            false => (format!("{device} mlx5_{}", port.replace("storage", "1")), 1),
        }
    };
    let mut ports = BTreeMap::<String, BTreeMap<u32, (String, u32)>>::new();
    for row in cables {
        for (near, far) in [("a", "b"), ("b", "a")] {
            let (device, port) = end(row, near);
            ports.entry(device).or_default().insert(port, end(row, far));
        }
    }
    let id = |name: &str| {
        let guid = BuildHasherDefault::<DefaultHasher>::default().hash_one(name);
        format!("{}-{guid:016x}", if is_switch(name) { "S" } else { "H" })
    };
    let label = |name: &'_ str| if is_switch(name) { described(name) } else { name }.to_owned();
    let mut text = String::new();
    for (name, links) in &ports {
        let kind = if is_switch(name) { "Switch\t64" } else { "Ca\t1" };
        text += &format!("\n{kind} \"{}\"\t# \"{}\"\n", id(name), label(name));
        for (port, (far, far_port)) in links {
            text += &format!(
                "[{port}]\t\"{}\"[{far_port}]\t# \"{}\" lid 0 4xNDR\n",
                id(far),
                label(far)
            );
        }
    }
    text
}

fn named(cables: &[Row]) -> String {
    discovered(cables, |name| name)
}

/// As `lldpctl` would print them on each switch.
fn neighbours(cables: &[Row]) -> String {
    let mut tables = BTreeMap::<&String, String>::new();
    for row in cables {
        for (near, far) in [("a", "b"), ("b", "a")] {
            let cell = |side: &str, column: &str| &row[&format!("{side}_{column}")];
            if is_switch(cell(near, "device")) {
                *tables.entry(cell(near, "device")).or_default() += &format!(
                    "Interface:    {}, via: LLDP, RID: 1\n  Chassis:\n    SysName:      {}\n  Port:\n    PortID:       ifname {}\n",
                    cell(near, "port_name"),
                    cell(far, "device"),
                    cell(far, "port_name").replace("osfp", "eth"),
                );
            }
        }
    }
    let table = |(name, table)| format!("admin@{name}:~$ lldpctl\nLLDP neighbors:\n{table}");
    tables.into_iter().map(table).collect()
}

/// Exchanges the switch ends of two cables.
fn crossed(mut cables: Vec<Row>, a: usize, b: usize) -> Vec<Row> {
    for column in ["b_device", "b_port", "b_port_name"] {
        let other = cables[b][column].clone();
        let own = cables[a].insert(column.into(), other).unwrap();
        cables[b].insert(column.into(), own);
    }
    cables
}

fn first_of(cables: &[Row], device: &str) -> usize {
    cables.iter().position(|row| row["a_device"] == device).unwrap()
}

#[track_caller]
fn checked(files: &[&str], verdict: &str, says: &str) {
    let Report { result, findings, .. } = answer(&with_files("check", files)).report;
    assert_eq!(result["verdict"], verdict, "{findings:#?}");
    assert!(findings.iter().any(|own| own.message.contains(says)), "{findings:#?}");
}

#[test]
fn a_miscabled_port_is_named_by_its_label_and_rack_whatever_the_switches_are_called() {
    let (plan, cables) = (export(INFINIBAND, "cables"), network(INFINIBAND, "compute"));
    let descriptions: [fn(&str) -> &str; 2] = [|name| name, |_| "Quantum-2 Mellanox Technologies"];
    // Another node's cable on the same leaf, which only the ports show.
    let swapped = crossed(cables.clone(), 0, first_of(&cables, "node1"));
    for described in descriptions {
        checked(
            &[&plan, &discovered(&cables, described)],
            "accept",
            "storage, in-band and out-of-band cables were not checked",
        );
        let place = "(cable C1, planned from osfp1 in rack A01 to 1/1 in rack A05)";
        checked(&[&plan, &discovered(&swapped, described)], "reject", place);
    }
}

#[test]
fn a_slip_that_was_made_on_every_port_is_not_accepted() {
    let mut cables = network(INFINIBAND, "compute");
    for row in &mut cables {
        let other_half = number(row, "b_port") as u32 ^ 1;
        row.insert("b_port".into(), other_half.to_string());
    }
    for format in ["cables", "ptm"] {
        checked(&[&export(INFINIBAND, format), &named(&cables)], "look-into", "other ports");
    }
}

#[test]
fn infiniband_is_held_to_ptms_file_without_its_ethernet() {
    let (plan, mut cables) = (export(INFINIBAND, "ptm"), network(INFINIBAND, "compute"));
    checked(&[&plan, &named(&cables)], "accept", "Ethernet cables were not checked");
    // Every node has its first two rails the other way round, so each looks like its neighbours.
    for node in 0..32 {
        cables = crossed(cables, 8 * node, 8 * node + 1);
    }
    checked(&[&plan, &named(&cables)], "reject", "node0 mlx5_0 to leaf1 port 1");
}

#[test]
fn the_storage_network_is_held_to_the_schedule_too() {
    let (plan, storage) = (export(INFINIBAND, "cables"), network(INFINIBAND, "storage"));
    let compute = named(&network(INFINIBAND, "compute"));
    checked(&[&plan, &compute, &named(&storage)], "accept", "judged against the plan");
    checked(&[&plan, &named(&storage)], "cannot-judge", "compute, in-band and out-of-band");

    let [a, b] = ["node0", "node8"].map(|node| first_of(&storage, node));
    let label = format!("cable {},", storage[a]["cable"]);
    checked(&[&plan, &compute, &named(&crossed(storage.clone(), a, b))], "reject", &label);
    let without: Vec<Row> = storage.into_iter().filter(|row| row["a_device"] != "node7").collect();
    checked(&[&plan, &compute, &named(&without)], "reject", "node7");
}

#[test]
fn lldp_of_all_the_ethernet_networks_is_held_to_the_schedule() {
    let plan = export(ETHERNET, "cables").replacen(",compute,", ",Compute,", 1);
    let cables = ["compute", "storage", "in-band"].map(|name| network(ETHERNET, name)).concat();
    checked(&[&plan, &neighbours(&cables)], "accept", "The plan's out-of-band cables");
    let last = cables.iter().rposition(|row| row["a_device"] == "node3").unwrap();
    let label = format!("cable {},", cables[last]["cable"]);
    checked(&[&plan, &neighbours(&crossed(cables, last, last + 2))], "reject", &label);
}
