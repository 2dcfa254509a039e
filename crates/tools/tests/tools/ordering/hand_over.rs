//! The files that are handed over.

use std::collections::HashSet;
use std::io::{Cursor, Read, Write};
use std::process::{Command, Stdio};

use fabricalc_kit::scenario::Scenario;
use yaml_rust2::YamlLoader;

use super::{Row, parse, rows};
use crate::{answer, export, refusal, result, scenario, with_files};

const ETHERNET: &str = "preset=dgx-b300-spectrum-x&gpus=200&build=lean&floor=on";

fn exporting(design: &str, format: &str, inputs: &[(&str, &str)]) -> Scenario {
    let mut scenario = scenario(&format!("size?{design}&export={format}"));
    for (key, text) in inputs {
        scenario.set(key, text).unwrap();
    }
    scenario
}

fn file(scenario: &Scenario) -> Vec<u8> {
    answer(scenario).export.unwrap().bytes
}

#[test]
fn ports_are_named_as_their_devices_count_them() {
    let names = |design: &str, row: usize| {
        let row = &rows(design, "cables")[row];
        ["a_device", "a_port_name", "b_device", "b_port", "b_port_name"].map(|own| row[own].clone())
    };
    // The fourth node's second link is logical port 3 of the second leaf: cage 2, its second half.
    assert_eq!(
        names("preset=dgx-h100&gpus=256&floor=on", 25),
        ["node3", "osfp1p2", "leaf1", "3", "2/2"]
    );
    let ethernet = "switch-model=sn5600&gpus=512&floor=on&port-names=rail{n}";
    assert_eq!(names(ethernet, 25), ["node3", "rail1", "leaf1", "3", "swp2s1"]);
}

#[test]
fn a_naming_scheme_reaches_every_file_and_a_bad_one_is_refused() {
    let scheme =
        [("node-names", "gpu-{rack}-{n+1:3}"), ("rack-names", "r{n+10}"), ("cable-names", "={n}")];
    for format in ["cables", "racks", "labels", "ptm", "slurm", "slurm-yaml", "kueue"] {
        let text = String::from_utf8(file(&exporting("gpus=96", format, &scheme))).unwrap();
        assert!(text.contains("gpu-r11-") && !text.contains("node5"), "{format}: {text}");
    }
    let labels = parse(&file(&exporting("gpus=96", "labels", &scheme)));
    assert!(
        labels.iter().all(|row| row["cable"].starts_with("'=") && row["label"].starts_with("'="))
    );
    for (key, text, format, expected) in [
        ("node-names", "gpu", "cables", "node-names: \"gpu\" gives everything the same name"),
        (
            "node-names",
            "gpu{rack}",
            "cables",
            "node-names: \"gpu{rack}\" gives the name \"gpuA01\" twice",
        ),
        (
            "node-names",
            "leaf{n}",
            "cables",
            "node-names: \"leaf{n}\" gives the name \"leaf0\" twice",
        ),
        ("switch-names", "sw{n}", "cables", "switch-names: \"sw{n}\" gives the name \"sw0\" twice"),
        ("rack-names", "{rwo}", "cables", "has {rwo}, which is not {n}, {row} or {bay}"),
        ("node-names", "GPU_{n}", "kueue", "\"GPU_0\" cannot be a Kubernetes node's name"),
        ("node-names", "gpu {n}", "slurm", "\"gpu 0\" cannot be in a Slurm host list"),
        ("node-names", "gpu,{n}", "netbox", "node-names: \"gpu,0\" has a comma"),
        ("switch-names", "{role},{n}", "netbox", "switch-names: \"leaf,0\" has a comma"),
        ("port-names", "p,{n}", "netbox", "port-names: \"p,0\" has a comma"),
        ("topology-labels", "a:b,c,d", "kueue", "\"a:b\" is not a label's key"),
    ] {
        let refused = refusal(&exporting("gpus=96", format, &[(key, text)]));
        assert!(refused.contains(expected), "{refused}");
    }
    let from_racks = [("rack-names", "r,{n}"), ("node-names", "{rack}-{n}")];
    let refused = refusal(&exporting("gpus=96", "netbox", &from_racks));
    assert!(refused.contains("rack-names: \"r,0-0\" has a comma"), "{refused}");
}

#[test]
fn every_plug_has_a_label_that_names_the_other_end() {
    // 16 splitters have three plugs each.
    let labels = rows("gpus=32&floor=on", "labels");
    assert_eq!(labels.len(), 48);
    assert_eq!(
        labels[0]["label"],
        "C1 | A01 U1 node0 osfp1 | to A01 U33 leaf0 1/1 | passive-copper 3 m | B1"
    );
    assert_eq!((&*labels[2]["port"], &*labels[2]["end"]), ("1/1 + 1/2", "b"));
}

#[test]
fn netbox_files_refer_only_to_what_came_before() {
    let design = format!("{ETHERNET}&other-networks=on");
    let mut archive =
        zip::ZipArchive::new(Cursor::new(file(&exporting(&design, "netbox", &[])))).unwrap();
    let names: Vec<String> = archive.file_names().map(|name| name.unwrap().to_string()).collect();
    assert!(names.is_sorted(), "{names:?}");
    let mut read = |kind: &str| {
        let mut all = Vec::new();
        for name in names.iter().filter(|name| name[2..].starts_with(kind)) {
            let mut bytes = Vec::new();
            archive.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
            all.extend(parse(&bytes));
        }
        all
    };
    let keys = |rows: &[Row], columns: &[&str]| -> HashSet<Vec<String>> {
        rows.iter().map(|row| columns.iter().map(|&column| row[column].clone()).collect()).collect()
    };
    let (devices, interfaces, cables) = (read("devices"), read("interfaces"), read("cables"));
    assert_eq!(keys(&devices, &["rack"]), keys(&read("racks"), &["name"]));
    assert_eq!(keys(&devices, &["role"]), keys(&read("device-roles"), &["name"]));
    assert_eq!(keys(&devices, &["device_type"]), keys(&read("device-types"), &["model"]));
    assert_eq!(keys(&interfaces, &["device"]), keys(&devices, &["name"]));
    let ends = &keys(&cables, &["side_a_device", "side_a_name"])
        | &keys(&cables, &["side_b_device", "side_b_name"]);
    assert_eq!((&ends, ends.len()), (&keys(&interfaces, &["device", "name"]), 2 * cables.len()));
    assert_eq!(cables.len(), rows(&design, "cables").len());
}

#[test]
fn kueue_gets_a_block_and_a_domain_for_each_node() {
    let documents =
        YamlLoader::load_from_str(&export("preset=gb200-nvl72&gpus=144", "kueue")).unwrap();
    let levels = documents[0]["spec"]["levels"].as_vec().unwrap();
    assert_eq!(
        (levels.len(), levels[3]["nodeLabel"].as_str()),
        (4, Some("kubernetes.io/hostname"))
    );
    let node = &documents[1 + 18]["metadata"];
    let label = |level: usize| {
        node["labels"][levels[level]["nodeLabel"].as_str().unwrap()].as_str().unwrap()
    };
    assert_eq!((documents.len(), node["name"].as_str()), (1 + 36, Some("node18")));
    assert_eq!([0, 1, 2].map(label), ["bank0", "block1", "domain1"]);
}

#[test]
fn a_lean_or_phased_fabric_that_is_built_as_designed_is_accepted() {
    for design in [
        "gpus=72&build=lean",
        "gpus=1096&build=lean",
        "gpus=96&build=lean&oversubscription=3",
        "gpus=2600&build=lean",
        "gpus=256&grow-to=4096",
    ] {
        let mut check = with_files("check", &[&export(design, "ibnetdiscover")]);
        check.set("design", &format!("#/v1/size?{design}")).unwrap();
        let report = answer(&check).report;
        assert_eq!(report.result["verdict"], "accept", "{design}: {:?}", report.findings);
    }
}

/// Graphviz is the parser that PTM uses.
#[test]
#[ignore = "needs Graphviz; `cargo xtask oracles` runs it"]
fn graphviz_reads_every_link_and_port_of_the_ptm_file() {
    let dot = file(&exporting(ETHERNET, "ptm", &[("node-names", "gpu-\"{n}\": a--b")]));
    let program =
        r#"E { printf("%s|%s|%s|%s\n", $.tail.name, $.tailport, $.head.name, $.headport) }"#;
    let mut gvpr = Command::new("gvpr")
        .arg(program)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    gvpr.stdin.take().unwrap().write_all(&dot).unwrap();
    let edges = String::from_utf8(gvpr.wait_with_output().unwrap().stdout).unwrap();
    let edges: HashSet<&str> = edges.lines().collect();
    assert_eq!(edges.len() as u64, result(&format!("size?{ETHERNET}"))["links"]["total"]);
    assert!(edges.contains("gpu-\"0\": a--b|eth1|leaf0|swp1s0"));
}
