//! What the page and its worker send each other. They are always of one release, so these types may
//! change freely.

use std::sync::Arc;

use fabricalc_model::finding::Finding;
use serde::{Deserialize, Serialize};

use crate::draft::{Change, Draft, Settled};
use crate::engine::Engine;
use crate::file::{File, Lost};
use crate::refusal::Refusal;
use crate::report::Answer;
use crate::scenario::{Part, Scenario};
use crate::settle::settle;
use crate::tool::Filling;
use crate::toolbox::Toolbox;
use crate::unused::Unused;
use crate::view::View;

/// The start of the error that the worker throws when its code panics.
pub const PANICKED: &str = "fabricalc panicked: ";

#[derive(Serialize, Deserialize)]
pub enum Question {
    /// It is answered by a [`Reply`].
    Answer(Request),
    /// Whether a file only holds values of inputs. It is answered by a [`Filled`], or by `None`.
    Filling { file: File, tool: String, may_change_tool: bool },
}

/// The tool whose inputs a file holds, and those.
pub type Filled = (String, Result<Filling, Refusal>);

/// A draft, by the name of its tool.
#[derive(Serialize, Deserialize)]
pub struct Request {
    tool: String,
    typed: Vec<Option<String>>,
    in_force: Vec<Option<String>>,
    changes: Vec<Change>,
    files: Files,
    /// Only where they are not the same.
    files_in_force: Option<Files>,
}

type Files = (Arc<Vec<File>>, Option<Lost>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub settled: Settled,
    pub answer: Result<Shown, Refusal>,
}

/// An answer as the page holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub view: View,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub unused: Vec<Unused>,
    pub link: String,
    pub report_json: String,
    pub export: Option<File>,
    pub too_long_for_link: Option<File>,
}

pub fn reply(
    engine: &Engine,
    draft: &Draft,
    progress: &dyn Fn(f64),
    on_sketch: Option<&dyn Fn(View)>,
) -> Reply {
    let (settled, answer) = settle(engine, draft, progress, on_sketch);
    Reply { settled, answer: answer.map(Shown::new) }
}

impl Shown {
    fn new(Answer { report, view, unused, export, too_long_for_link }: Answer) -> Self {
        Self {
            report_json: serde_json::to_string_pretty(&report).expect("reports have string keys"),
            view,
            findings: report.findings,
            unused,
            link: report.link,
            export,
            too_long_for_link,
        }
    }
}

impl Request {
    pub fn new(Draft { typed, in_force, changes }: &Draft) -> Self {
        let files = |scenario: &Scenario| (Arc::clone(&scenario.files), scenario.lost_files);
        let has_new_files = changes.iter().any(|change| change.parts.contains(&Part::Files));
        Self {
            tool: typed.tool.about.name.to_owned(),
            typed: typed.form.given.clone(),
            in_force: in_force.form.given.clone(),
            changes: changes.clone(),
            files: files(typed),
            files_in_force: has_new_files.then(|| files(in_force)),
        }
    }

    pub fn into_draft(self, toolbox: &Toolbox) -> Draft {
        let tool = toolbox.find(&self.tool).expect("the page has the same tools");
        let scenario = |given, (files, lost_files)| {
            let mut scenario = Scenario { files, lost_files, ..Scenario::new(tool) };
            scenario.form.given = given;
            scenario
        };
        let files_in_force = self.files_in_force.unwrap_or_else(|| self.files.clone());
        Draft {
            typed: scenario(self.typed, self.files),
            in_force: scenario(self.in_force, files_in_force),
            changes: self.changes,
        }
    }
}
