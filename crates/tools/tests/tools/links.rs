use fabricalc_kit::engine::Detail;
use fabricalc_kit::file::File;
use fabricalc_kit::{link, saved};
use fabricalc_tools::{ENGINE, TOOLS};
use serde_json::Value;

use crate::{answer, assert_holds, scenario};

#[test]
fn a_link_holds_what_differs_and_all_that_a_preset_sets() {
    let link = |text| answer(&scenario(text)).report.link;
    assert_eq!(link("size?gpus=4k&radix=64"), "#/v1/size");
    assert_eq!(
        link("size?oversubscription=3:1&gpus=3,072&export=bill"),
        "#/v1/size?gpus=3072&oversubscription=3"
    );
    assert_eq!(
        link("size?preset=deepseek-multi-plane&layout=rail"),
        "#/v1/size?preset=deepseek-multi-plane&layout=rail&radix=64&port-gbps=400&gpu=H800&\
         gpus-per-node=8&nics-per-node=8&planes=1&network=infiniband&ports-per-cage=2&\
         node-ports-per-cage=1"
    );
}

#[test]
fn a_link_is_read_however_it_was_pasted() {
    let pasted = [
        "#/v1/size?gpus=64&radix=128",
        " <https://example.org/a/?b=c#/v1/size?gpus=64&amp;radix=128>\n",
        "v1/size/?gpus=%364&radix=128&",
    ];
    for text in pasted {
        let opened = link::open(&TOOLS, text);
        assert_eq!(
            (opened.scenario, opened.problems),
            (scenario("size?gpus=64&radix=128"), vec![]),
            "{text}"
        );
    }
}

#[test]
fn a_damaged_link_says_what_it_lost_and_keeps_the_rest() {
    let report = ENGINE
        .answer_link(
            link::open(&TOOLS, "#/v3/size?gpus=2048&radix=&colour=red&planes=%FF"),
            Detail::Report,
        )
        .unwrap()
        .report;
    assert_eq!(report.link, "#/v1/size?gpus=2048");
    let named = ["\"v3\"", "radix", "\"colour\"", "planes"];
    assert!(
        report.findings.len() == 4
            && report
                .findings
                .iter()
                .zip(named)
                .all(|(finding, name)| finding.message.contains(name))
    );
    let refusal = |text| {
        ENGINE
            .answer_link(link::open(&TOOLS, text), Detail::Report)
            .map(|_| ())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(refusal("#/v1/siz?gpus=8"), r#""siz" is not a tool; did you mean size?"#);
    assert_eq!(
        refusal("https://example.org/"),
        r#""https://example.org/" is not a fabricalc link"#
    );
}

#[test]
fn in_the_form_a_new_preset_replaces_the_old_but_not_other_edits() {
    let mut scenario = link::open(
        &TOOLS,
        &answer(&scenario("size?preset=gb200-nvl72&gpus=1152&radix=72")).report.link,
    )
    .scenario;
    scenario.form.edit(scenario.tool.field("preset").unwrap(), "dgx-h100");
    assert_eq!(scenario, crate::scenario("size?gpus=1152&preset=dgx-h100"));
}

/// Entries of these files are never edited: they are what users have stored.
#[test]
fn frozen_links_keep_their_meaning() {
    let frozen: Vec<Value> = serde_json::from_str(include_str!("../frozen/links-v1.json")).unwrap();
    for tool in TOOLS.tools {
        let defaults =
            frozen.iter().find(|case| case["link"] == format!("#/v1/{}", tool.about.name));
        assert!(
            defaults.is_some_and(|case| case["report"]["input"].is_object()),
            "{} has no frozen defaults",
            tool.about.name
        );
    }
    let results: Vec<Value> =
        serde_json::from_str(include_str!("../frozen/results-v1.json")).unwrap();
    let second: Vec<Value> = serde_json::from_str(include_str!("../frozen/links-v2.json")).unwrap();
    for case in frozen.iter().chain(&results).chain(&second) {
        let opened = link::open(&TOOLS, case["link"].as_str().unwrap());
        assert_eq!(opened.problems, []);
        let report =
            serde_json::to_value(ENGINE.answer_link(opened, Detail::Report).unwrap().report)
                .unwrap();
        assert_holds(&report, case["report"].clone());
    }
}

#[test]
fn a_first_version_link_has_its_defaults_written_in() {
    let link = |text| answer(&link::open(&TOOLS, text).scenario).report.link;
    assert_eq!(
        link("#/v1/train?gpus=64&overlap=0.2"),
        "#/v2/train?gpus=64&utilisation=0.5&overlap=0.2&dp-overlap=0.8"
    );
    assert_eq!(link("#/train?gpus=64"), "#/v2/train?gpus=64");
    assert_eq!(link("#/v2/size?gpus=64"), "#/v1/size?gpus=64");
}

#[test]
fn a_frozen_scenario_opens_whole_and_a_damaged_one_is_named() {
    const FROZEN: &str = include_str!("../frozen/scenario-v1.json");
    let open = |text: &str| {
        saved::read(&TOOLS, &File::text("a.json", text.into())).unwrap().map(|saved| saved.opened)
    };
    let report = ENGINE.answer_link(open(FROZEN).unwrap(), Detail::Report).unwrap().report;
    assert_holds(
        &report.result,
        serde_json::json!({ "mapping": "listed", "cross_node": 2, "cross_rail": 0 }),
    );
    assert_eq!(report.findings, []);
    assert_eq!(
        open(&FROZEN.replace("\"version\": 1", "\"version\": 2")).unwrap().problems.len(),
        1
    );
    assert_eq!(
        open(&FROZEN[..60]).unwrap_err().to_string(),
        "\"a.json\": this saved scenario is damaged or cut short"
    );
}
