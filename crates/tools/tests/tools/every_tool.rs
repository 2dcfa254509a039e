//! What holds for every tool, present and future.

use fabricalc_kit::engine::Detail;
use fabricalc_kit::field::{Accepts, Field, Place};
use fabricalc_kit::scenario::Scenario;
use fabricalc_model::finding::Level;
use fabricalc_tools::{ENGINE, TOOLS};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::refusals::assert_helpful;
use crate::{answer, assert_codes_are_listed, reopened};

#[test]
fn every_tool_opens_on_a_finished_answer() {
    for tool in TOOLS.tools {
        let answer = answer(&Scenario::new(tool));
        assert!(
            answer.view.sentence.ends_with('.') && !answer.view.leaves_out.is_empty(),
            "{}",
            tool.about.name
        );
        assert!(
            answer
                .report
                .result
                .as_object()
                .unwrap()
                .keys()
                .all(|key| answer.report.basis.contains_key(key))
        );
        let again = Scenario::from_json(tool, &answer.report.input.clone().into()).unwrap();
        assert_eq!(
            crate::answer(&again).report,
            answer.report,
            "a report's input gives the report"
        );
    }
}

#[test]
fn every_preset_sets_inputs_that_exist() {
    for field in TOOLS.tools.iter().flat_map(|tool| tool.fields()) {
        let Accepts::Preset(presets) = field.accepts else { continue };
        for (key, text) in presets.iter().flat_map(|preset| &preset.values) {
            assert!(
                TOOLS
                    .tools
                    .iter()
                    .any(|tool| tool.field(key).is_ok_and(|field| field.read(text).is_ok())),
                "{key}={text}"
            );
        }
    }
}

/// Values at and near a field's limits, and ordinary ones.
pub fn telling_values(field: &Field) -> Vec<String> {
    match field.accepts {
        Accepts::Number(limits) | Accepts::Numbers(limits) => {
            let values = [limits.min, limits.max, 1.0, 2.0, 3.0, 7.0, 16.0, 72.0, 1000.0, 0.5];
            values.map(|value| limits.unit.write(value)).into()
        }
        Accepts::Choice(_) | Accepts::Preset(_) => {
            field.options().iter().map(|(name, _)| name.to_string()).collect()
        }
        Accepts::Link | Accepts::OwnLink => {
            ["#/v1/size?gpus=64", "#/v1/size?gpus=300&oversubscription=3", "#/v1/torus"]
                .map(String::from)
                .into()
        }
        Accepts::Flag => vec!["on".into()],
        Accepts::Text | Accepts::List(_) => {
            ["leaf0", "spine1", "core0", "node1:0", "rail0", "0,1", "3x4", "<é>"]
                .map(String::from)
                .into()
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40 * TOOLS.tools.len() as u32 + 100,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn odd_inputs_get_a_sound_answer_or_one_line(
        tool: Index,
        edits in prop::collection::vec(any::<(Index, Index)>(), 1..6),
    ) {
        let mut scenario = Scenario::new(tool.get(TOOLS.tools));
        let mut fields = scenario.tool.fields().to_vec();
        fields.retain(|field| field.place != Place::Command);
        // A small fabric keeps the test quick.
        scenario.set("gpus", "300").ok();
        for (field, value) in edits {
            let field = field.get(&fields);
            scenario.form.put(field, Some(value.get::<String>(&telling_values(field))));
        }
        match ENGINE.answer(&scenario, Detail::Pictures, &|_| {}) {
            Ok(answer) => {
                let shown = format!("{:?} {:?}", answer.view, answer.report.findings);
                let mut words = shown.split(|c: char| !c.is_alphanumeric());
                prop_assert!(!words.any(|word| word == "NaN" || word == "inf"), "{:?}", scenario);
                prop_assert!(!shown.contains("audit-failed"));
                assert_codes_are_listed(&answer);
                let levels = answer.report.findings.iter().map(|finding| finding.level);
                prop_assert_eq!(answer.report.level, levels.min().unwrap_or(Level::Info));
                prop_assert_eq!(reopened(&answer).report.result, answer.report.result);
            }
            Err(refusal) => {
                prop_assert_eq!(refusal.to_string().lines().count(), 1);
                assert_helpful(&scenario, &refusal);
            }
        }
    }
}
