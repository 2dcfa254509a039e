//! What the page and its worker send each other. They are always of one release, so these types may
//! change freely.

use std::borrow::Cow;

use fabricalc_model::finding::Finding;
use serde::{Deserialize, Serialize};

use crate::engine::{Detail, Engine};
use crate::file::File;
use crate::refusal::Refusal;
use crate::scenario::Scenario;
use crate::toolbox::Toolbox;
use crate::view::View;

/// The start of the error that the worker throws when its code panics.
pub const PANICKED: &str = "fabricalc panicked: ";

/// A scenario, by the names of its tool and its inputs.
#[derive(Serialize, Deserialize)]
pub struct Request<'a> {
    tool: &'a str,
    given: Vec<(&'a str, &'a str)>,
    files: Cow<'a, [File]>,
}

/// An answer as the page holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub view: View,
    pub findings: Vec<Finding>,
    pub link: String,
    pub report_json: String,
    pub export: Option<File>,
    pub too_long_for_link: Option<File>,
}

pub type Reply = Result<Shown, Refusal>;

pub fn reply(engine: &Engine, scenario: &Scenario, progress: &dyn Fn(f64)) -> Reply {
    let answer = engine.answer(scenario, Detail::Pictures, progress)?;
    Ok(Shown {
        report_json: serde_json::to_string_pretty(&answer.report)
            .expect("reports have string keys"),
        view: answer.view,
        findings: answer.report.findings,
        link: answer.report.link,
        export: answer.export,
        too_long_for_link: answer.too_long_for_link,
    })
}

impl<'a> Request<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let given = scenario.form.all_given().map(|(field, text)| (field.name, text));
        Self {
            tool: scenario.tool.about.name,
            given: given.collect(),
            files: Cow::Borrowed(&scenario.files),
        }
    }

    pub fn into_scenario(self, toolbox: &Toolbox) -> Result<Scenario, Refusal> {
        let mut scenario = Scenario::new(toolbox.find(self.tool)?);
        for (name, text) in self.given {
            scenario.set(name, text)?;
        }
        scenario.files = self.files.into_owned();
        Ok(scenario)
    }
}
