//! The figures in a lesson's text, worked out by the tools.

use anyhow::{Context, Result, anyhow, ensure};
use fabricalc_kit::engine::Detail;
use fabricalc_kit::exercise::figure::Figure;
use fabricalc_kit::exercise::judge;
use fabricalc_kit::link;
use fabricalc_kit::report::Answer;
use fabricalc_tools::{ENGINE, TOOLS};
use serde_json::Value;

/// The link to a scenario that is written as `size?gpus=64`.
pub fn link_to(scenario: &str) -> String {
    format!("#/v2/{scenario}")
}

pub fn answer(scenario: &str, detail: Detail) -> Result<Answer> {
    let opened = link::open(&TOOLS, &link_to(scenario));
    ensure!(opened.problems.is_empty(), "{scenario}: {}", opened.problems[0].message);
    ENGINE.answer_link(opened, detail).map_err(|refusal| anyhow!("{scenario}: {refusal}"))
}

pub fn report(scenario: &str) -> Result<Value> {
    Ok(serde_json::to_value(answer(scenario, Detail::Report)?.report)?)
}

/// Puts its value in place of each `{{scenario field}}`. A `{{holds scenario goal}}` leaves
/// nothing, and fails if the goal is not met.
pub fn fill(text: &str) -> Result<String> {
    let mut pieces = text.split("{{");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (asked, rest) = piece.split_once("}}").context("a {{ is not closed")?;
        filled += &value_of(asked).with_context(|| format!("in {{{{{asked}}}}}"))?;
        filled += rest;
    }
    Ok(filled)
}

fn value_of(asked: &str) -> Result<String> {
    match asked.split_whitespace().collect::<Vec<_>>()[..] {
        ["holds", scenario, goal] => {
            let outcomes =
                judge::goal(&ENGINE, &report(scenario)?, goal).map_err(|own| anyhow!("{own}"))?;
            ensure!(outcomes.iter().all(|own| own.is_met), "it no longer holds: {outcomes:?}");
            Ok(String::new())
        }
        [scenario, field] => {
            let figure =
                Figure::find(&ENGINE, &report(scenario)?, field).map_err(|own| anyhow!("{own}"))?;
            ensure!(!figure.value.is_null(), "it is not known");
            Ok(figure.shown())
        }
        _ => Err(anyhow!("it is not a scenario and a field")),
    }
}
