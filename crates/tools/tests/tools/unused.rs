//! An input that plays no part says so, and one that says so plays none.

use fabricalc_kit::engine::Detail;
use fabricalc_kit::scenario::Scenario;
use fabricalc_tools::{ENGINE, TOOLS};

use crate::editing::{FOUR_GPUS, LOG};
use crate::every_tool::telling_values;
use crate::{answer, export, scenario, with_files};

fn notes(scenario: &Scenario) -> Vec<String> {
    let findings = answer(scenario).report.findings.into_iter();
    findings.filter(|finding| finding.code == "input-unused").map(|own| own.message).collect()
}

#[test]
fn an_input_given_in_vain_is_named() {
    let capture = export("gpus=128", "ibnetdiscover");
    let cases = [
        (
            with_files("load?gpus=64&tiers=3", &[&capture]),
            "gpus and tiers are not used: the captured",
        ),
        (scenario("check?design=#/v1/size&sample=one-nic"), "design is not used: the sample"),
        (with_files("check?ranks=8", &[FOUR_GPUS]), "ranks is not used: there is no benchmark log"),
        (scenario("torus?shape=4x8&dims=2"), "dims is not used: the sides decide"),
        (scenario("predict?core-oversubscription=7"), "core-oversubscription is not used: without"),
        (scenario("load?gpus=128&show=lef0"), "show is not used: it is not a switch"),
    ];
    for (scenario, start) in cases {
        let notes = notes(&scenario);
        assert!(notes.len() == 1 && notes[0].starts_with(start), "{notes:?}");
    }
}

#[test]
fn no_input_that_is_said_to_be_unused_changes_the_result() {
    let capture = export("gpus=64", "ibnetdiscover");
    let mut scenarios: Vec<Scenario> = TOOLS.tools.iter().map(Scenario::new).collect();
    scenarios.retain(|own| !["inference", "compare", "load"].contains(&own.tool.about.name));
    scenarios.extend(["load", "paths", "train"].map(|tool| with_files(tool, &[&capture])));
    scenarios.extend([FOUR_GPUS, LOG, &capture].map(|file| with_files("check", &[file])));
    scenarios.push(with_files("placement", &["0 a 0\n1 b 0\n"]));
    let links = ["size?gpus=512", "torus?shape=4x8", "predict?nvls=off&design=#/v1/size?gpu=B200"];
    scenarios.extend(links.map(scenario));
    let mut tried = 0;
    for scenario in scenarios {
        let answered = answer(&scenario);
        for unused in &answered.unused {
            let (mut changed, field) =
                (scenario.clone(), scenario.tool.field(&unused.input).unwrap());
            let values = match field.name {
                "cable_names" => vec!["K{n}".to_owned()],
                _ => telling_values(field),
            };
            let is_readable = |text: &&String| field.read(text).is_ok() && !text.ends_with("torus");
            let value = values.iter().rfind(is_readable).unwrap();
            changed.form.put(field, Some(value));
            let result =
                ENGINE.answer(&changed, Detail::Report, &|_| {}).map(|own| own.report.result);
            let name = (scenario.tool.about.name, field.name, value);
            assert_eq!(result.as_ref(), Ok(&answered.report.result), "{name:?}");
            tried += 1;
        }
    }
    assert!(tried > 100);
}
