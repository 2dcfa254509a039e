//! The tools through their links and reports, in one test program so that it is linked once.

mod benchmark;
mod built;
mod built_families;
mod check;
mod choose;
mod code_list;
mod delivery;
mod editing;
mod every_tool;
mod evidence;
mod exercises;
mod families;
mod general_graph;
mod han;
mod headlines;
mod learn;
mod links;
mod model_config;
mod on_the_fabric;
mod one_cluster;
mod ordering;
mod picture;
mod predict;
mod refusals;
mod reliability;
mod serving;
mod size;
mod tab;
mod training;
mod unused;

use fabricalc_kit::engine::Detail;
use fabricalc_kit::file::File;
use fabricalc_kit::link;
use fabricalc_kit::report::Answer;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::view::{Content, Table};
use fabricalc_model::finding::Code;
use fabricalc_tools::{ENGINE, TOOLS};
use serde_json::Value;

/// A scenario written as a link, but with every value kept, readable or not.
fn scenario(text: &str) -> Scenario {
    let (tool, query) = text.split_once('?').unwrap_or((text, ""));
    let mut scenario = Scenario::new(TOOLS.find(tool).unwrap());
    for (key, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
        scenario.set(key, value).unwrap();
    }
    scenario
}

fn with_files(text: &str, contents: &[&str]) -> Scenario {
    let mut scenario = scenario(text);
    scenario.give_files(
        contents
            .iter()
            .enumerate()
            .map(|(i, content)| File::text(&format!("file{i}"), content.to_string()))
            .collect(),
    );
    scenario
}

fn answer(scenario: &Scenario) -> Answer {
    let answer = ENGINE
        .answer(scenario, Detail::Pictures, &|_| {})
        .unwrap_or_else(|refusal| panic!("{refusal}"));
    assert_codes_are_listed(&answer);
    answer
}

/// The manual's list of codes is made from what each tool says that it may give.
fn assert_codes_are_listed(answer: &Answer) {
    let own = TOOLS.find(answer.report.tool).unwrap().about.codes.iter().copied().flatten();
    let listed: Vec<&str> =
        own.chain(fabricalc_kit::codes::Code::MEANINGS).map(|(name, _)| *name).collect();
    for code in codes(answer) {
        assert!(listed.contains(&code), "{} does not list {code}", answer.report.tool);
    }
}

fn result(text: &str) -> Value {
    answer(&scenario(text)).report.result
}

/// The file that `size` exports for a design, which is given as the query of a link.
fn export(design: &str, format: &str) -> String {
    String::from_utf8(
        answer(&scenario(&format!("size?{design}&export={format}"))).export.unwrap().bytes,
    )
    .unwrap()
}

fn refusal(scenario: &Scenario) -> String {
    ENGINE
        .answer(scenario, Detail::Report, &|_| {})
        .map(|answer| answer.report)
        .unwrap_err()
        .to_string()
}

fn codes(answer: &Answer) -> Vec<&str> {
    answer.report.findings.iter().map(|finding| finding.code.as_str()).collect()
}

fn table<'a>(answer: &'a Answer, title: &str) -> &'a Table {
    let block = answer.view.blocks.iter().find(|block| block.title == title).unwrap();
    let Content::Table(table) = &block.content else { panic!("{title} is not a table") };
    table
}

fn reopened(answer: &Answer) -> Answer {
    ENGINE.answer_link(link::open(&TOOLS, &answer.report.link), Detail::Pictures).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found / expected - 1.0).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// Every field of `expected` must be in `found`; fractions to six digits.
#[track_caller]
fn assert_holds(found: &Value, expected: Value) {
    fn holds(found: &Value, expected: &Value) -> bool {
        match expected {
            Value::Object(fields) => {
                fields.iter().all(|(key, value)| found.get(key).is_some_and(|f| holds(f, value)))
            }
            Value::Array(items) => found.as_array().is_some_and(|f| {
                f.len() == items.len() && f.iter().zip(items).all(|(f, e)| holds(f, e))
            }),
            Value::Number(number) if number.is_f64() => found
                .as_f64()
                .zip(number.as_f64())
                .is_some_and(|(f, e)| (f - e).abs() <= 1e-6 * e.abs()),
            _ => found == expected,
        }
    }
    assert!(holds(found, &expected), "expected {expected}\nin {found}");
}
