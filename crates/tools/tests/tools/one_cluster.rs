//! Every tool answers for the one cluster that was described.

use fabricalc_catalogue::models::MODELS;
use fabricalc_catalogue::systems::SYSTEMS;

use fabricalc_kit::link;

use fabricalc_tools::TOOLS;
use serde_json::{Value, json};

use crate::tab::Tab;
use crate::{answer, assert_holds, codes, export, reopened, result, scenario};

const FOLLOWERS: [&str; 8] =
    ["compare", "load", "paths", "train", "inference", "predict", "han", "check"];

impl Tab {
    /// Goes to a tool and types into it.
    fn edit(&mut self, tool: &str, inputs: &[(&str, &str)]) {
        self.go(tool).enter(inputs);
    }

    #[track_caller]
    fn assert_every_tool_says(&mut self, hardware: &str) {
        for tool in FOLLOWERS.into_iter().chain(["size"]) {
            let answer = answer(&self.at(tool));
            assert!(answer.view.hardware.contains(hardware), "{tool}: {}", answer.view.hardware);
            assert_eq!(reopened(&answer).view.hardware, answer.view.hardware, "the link of {tool}");
        }
    }
}

#[test]
fn every_tool_follows_every_preset() {
    for system in SYSTEMS {
        let mut tab = Tab::new("size");
        tab.edit("size", &[("gpus", "576"), ("preset", system.name)]);
        let (gpus, gpu) = (system.node.gpus, system.node.gpu);
        tab.assert_every_tool_says(&format!("576 GPUs: {} nodes of {gpus} {gpu} with", 576 / gpus));
    }
}

#[test]
fn a_change_in_any_tool_reaches_the_others_and_a_new_preset_replaces_it() {
    let mut tab = Tab::new("size");
    tab.edit("size", &[("gpus", "512"), ("preset", "dgx-b200")]);
    tab.edit("train", &[("gpu", "MI300X")]);
    tab.assert_every_tool_says("64 nodes of 8 MI300X");
    tab.edit("predict", &[("gpus", "256"), ("nic-gbps", "200")]);
    tab.assert_every_tool_says("32 nodes of 8 MI300X with 8 × 200 Gb/s");
    tab.edit("inference", &[("preset", "dgx-h100")]);
    tab.assert_every_tool_says("32 nodes of 8 H100 with 8 × 400 Gb/s");
}

#[test]
fn a_reload_brings_back_the_same_cluster() {
    let mut tab = Tab::new("size");
    tab.edit("han", &[]);
    tab.edit("size", &[("gpus", "512"), ("preset", "dgx-b200")]);
    tab.edit("predict", &[("gpu", "H200")]);
    tab.reloaded().assert_every_tool_says("64 nodes of 8 H200");
}

#[test]
fn resetting_a_tool_keeps_the_cluster() {
    let mut tab = Tab::new("size");
    tab.edit("size", &[("gpus", "512"), ("preset", "dgx-b200")]);
    tab.edit("train", &[("pp", "4")]);
    let link = tab.workspace.afresh(TOOLS.find("train").unwrap()).link();
    assert!(link.contains("gpu=B200") && !link.contains("pp="), "{link}");
    assert_eq!(
        tab.workspace.afresh(TOOLS.home()).link(),
        "#/v2/size?build=lean&floor=on&other-networks=on"
    );
}

#[test]
fn a_captured_fabric_is_used_or_said_to_be_unused() {
    let mut tab = Tab::new("size");
    tab.go("load").set_files(&[&export("gpus=256", "ibnetdiscover")]);
    for tool in FOLLOWERS.into_iter().filter(|&tool| tool != "check") {
        let is_used = answer(&tab.at(tool))
            .view
            .hardware
            .starts_with("The captured fabric, taken as 256 GPUs");
        let is_said_to_be_unused = tab.workspace.unused_file(TOOLS.find(tool).unwrap()).is_some();
        assert_eq!(is_used, ["load", "paths", "train"].contains(&tool), "{tool}");
        assert_ne!(is_used, is_said_to_be_unused, "{tool}");
    }
}

#[test]
fn a_linked_design_is_spelled_out_in_the_form_without_changing_the_answer() {
    for design in [
        "gpus=2048%26preset=dgx-b200",
        "gpus=1152%26preset=gb200-nvl72%26oversubscription=3",
        "gpus=64",
    ] {
        let opened =
            link::open(&TOOLS, &format!("#/v1/predict?network=roce&design=%23/v1/size%3F{design}"));
        let as_linked = answer(&opened.scenario);
        let in_form = answer(&opened.for_form().0);
        assert_eq!(in_form.report.result, as_linked.report.result);
        assert_eq!(in_form.report.input["design"], Value::Null);
        let gpu = in_form.report.input["gpu"].as_str().unwrap();
        assert!(in_form.view.hardware.contains(gpu), "{gpu} in {}", in_form.view.hardware);
    }
}

#[test]
fn a_link_keeps_the_gpu_of_its_preset() {
    // A B200 has 900 GB/s of NVLink, which ASTRA-sim counts in units of 2^30 bytes.
    let sized = answer(&scenario("size?gpus=64&preset=dgx-b200"));
    let without_preset = sized.report.link.replace("preset=dgx-b200&", "");
    let (_, query) = without_preset.split_once('?').unwrap();
    assert!(
        export(query, "astra-sim").contains("bandwidth: [ 838.19"),
        "{}",
        export(query, "astra-sim")
    );
}

#[test]
fn a_model_is_named_only_while_it_has_its_published_shape() {
    for model in MODELS {
        assert_eq!(result(&format!("inference?model={}", model.name))["model"], model.label);
    }
    for tool in ["train", "inference", "compare"] {
        let sentence = answer(&scenario(&format!("{tool}?layers=32&hidden=4096"))).view.sentence;
        assert!(!sentence.contains("Llama"), "{sentence}");
    }
    assert!(
        result("train?vocabulary=32000")["model"].as_str().unwrap().starts_with("your model of")
    );
}

fn compared(a: &str, b: &str, query: &str) -> fabricalc_kit::report::Answer {
    let mut scenario = scenario(&format!("compare?{query}"));
    scenario.set("a", &format!("#/v1/size?{a}")).unwrap();
    scenario.set("b", &format!("#/v1/size?{b}")).unwrap();
    answer(&scenario)
}

/// B's tokens a second over A's.
fn speed_up(answer: &fabricalc_kit::report::Answer) -> f64 {
    let rate =
        |design: usize| answer.report.result["designs"][design]["tokens_per_s"].as_f64().unwrap();
    rate(1) / rate(0)
}

#[test]
fn compare_holds_the_gpu_unless_asked_not_to() {
    let (a, b) = ("gpus=1024&preset=dgx-b200", "gpus=1024&preset=alibaba-hpn");
    let held = compared(a, b, "");
    assert_holds(&held.report.result["designs"], json!([{ "gpu": "B200" }, { "gpu": "B200" }]));
    // Both give each GPU 400 Gb/s at full bandwidth.
    assert!(
        (speed_up(&held) - 1.0).abs() < 0.05 && codes(&held).contains(&"gpu-held"),
        "{}",
        held.view.sentence
    );
    assert!(speed_up(&compared(a, b, "own-gpus=on")) < 0.6);
}

#[test]
fn compare_holds_the_batch_so_twice_the_gpus_are_faster() {
    let doubled = compared("gpus=1024&preset=dgx-b200", "gpus=2048&preset=dgx-b200", "");
    let designs = &doubled.report.result["designs"];
    assert_eq!(designs[0]["batch"], designs[1]["batch"]);
    // Short of 2, because each pipeline has half as many microbatches for its bubble.
    assert!((1.7..2.0).contains(&speed_up(&doubled)), "{}", doubled.view.sentence);
}

#[test]
fn the_nodes_of_a_rack_scale_system_are_its_trays() {
    let predicted = answer(&scenario("predict?preset=gb200-nvl72&gpus=1152&nodes=72"));
    assert_eq!(predicted.report.result["ranks"], 72 * 4);
    assert!(predicted.view.sentence.contains("72 nodes of 4 GB200"), "{}", predicted.view.sentence);
}

#[test]
fn open_mpi_rules_are_for_the_nodes_of_the_design() {
    let mut tab = Tab::new("size");
    tab.edit("size", &[("gpus", "2048"), ("preset", "dgx-b200")]);
    let report = answer(&tab.at("han")).report;
    assert_holds(
        &report.input.into(),
        json!({ "nodes": 256, "intra_gbs": 900.0, "inter_gbs": 50.0 }),
    );
    assert_eq!(report.result["comm_size"], 2048);
}
