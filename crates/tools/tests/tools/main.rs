//! The tools through their links and reports, in one test program so that it is linked once.

mod benchmark;
mod built;
mod check;
mod every_tool;
mod han;
mod learn;
mod links;
mod on_the_fabric;
mod predict;
mod size;

use fabricalc_tools::link;
use fabricalc_tools::scenario::{Answer, Detail, Scenario};
use fabricalc_tools::tool::File;
use serde_json::Value;

/// A scenario written as a link, but with every value kept, readable or not.
fn scenario(text: &str) -> Scenario {
    let (tool, query) = text.split_once('?').unwrap_or((text, ""));
    let mut scenario = Scenario::new(fabricalc_tools::find(tool).unwrap());
    for (key, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
        scenario.set(key, value).unwrap();
    }
    scenario
}

fn with_files(text: &str, contents: &[&str]) -> Scenario {
    let mut scenario = scenario(text);
    scenario.files =
        contents.iter().enumerate().map(|(i, content)| File::text(&format!("file{i}"), content.to_string())).collect();
    scenario
}

fn answer(scenario: &Scenario) -> Answer {
    scenario.answer(Detail::Pictures, &|_| {}).unwrap_or_else(|refusal| panic!("{refusal}"))
}

fn result(text: &str) -> Value {
    answer(&scenario(text)).report.result
}

fn refusal(scenario: &Scenario) -> String {
    scenario.answer(Detail::Report, &|_| {}).map(|answer| answer.report).unwrap_err().to_string()
}

fn codes(answer: &Answer) -> Vec<&str> {
    answer.report.findings.iter().map(|finding| finding.code.as_str()).collect()
}

fn reopened(answer: &Answer) -> Answer {
    link::open(&answer.report.link).answer(Detail::Pictures).unwrap()
}

/// Every field of `expected` must be in `found`; fractions to six digits.
#[track_caller]
fn assert_holds(found: &Value, expected: Value) {
    fn holds(found: &Value, expected: &Value) -> bool {
        match expected {
            Value::Object(fields) => fields.iter().all(|(key, value)| found.get(key).is_some_and(|f| holds(f, value))),
            Value::Array(items) => found
                .as_array()
                .is_some_and(|f| f.len() == items.len() && f.iter().zip(items).all(|(f, e)| holds(f, e))),
            Value::Number(number) if number.is_f64() => {
                found.as_f64().zip(number.as_f64()).is_some_and(|(f, e)| (f - e).abs() <= 1e-6 * e.abs())
            }
            _ => found == expected,
        }
    }
    assert!(holds(found, &expected), "expected {expected}\nin {found}");
}
