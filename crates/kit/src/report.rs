//! What a tool gives back when it answers.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fabricalc_model::finding::{Finding, Level};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::file::File;
use crate::unused::Unused;
use crate::view::View;

/// The JSON that the command line prints and the APIs return.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub tool: &'static str,
    pub input: Map<String, Value>,
    pub result: Value,
    /// For each field of `result`, nested ones by their dotted paths.
    pub basis: Map<String, Value>,
    /// That of the worst finding, and `info` if there is none.
    pub level: Level,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub link: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub report: Report,
    pub view: View,
    pub unused: Vec<Unused>,
    pub export: Option<File>,
    /// What the link would have carried had it been short enough.
    pub too_long_for_link: Option<File>,
}

impl Report {
    /// Each comes before the others of its level.
    pub fn add_findings(&mut self, findings: Vec<Finding>) {
        self.findings.splice(..0, findings);
        self.findings.sort_by_key(|finding| finding.level);
        self.level = self.findings.first().map_or(Level::Info, |worst| worst.level);
    }
}

impl Answer {
    /// The report, with any export as the text of `result.export`, or an archive in base64. It is put there last, so that a
    /// large file is not held twice.
    pub fn into_report(mut self) -> Report {
        if let (Some(export), Some(result)) = (self.export, self.report.result.as_object_mut()) {
            let text = String::from_utf8(export.bytes)
                .unwrap_or_else(|own| STANDARD.encode(own.as_bytes()));
            result.insert("export".into(), text.into());
        }
        self.report
    }
}
