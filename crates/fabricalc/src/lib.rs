//! Size a GPU cluster's network, predict what jobs will get from it, and check what was delivered.
//!
//! Every tool of the page and the command line is one call, with the same inputs and the same JSON
//! report.
//!
//! ```
//! use serde_json::json;
//!
//! let report = fabricalc::evaluate("size", &json!({ "gpus": "2k", "preset": "dgx-b200" }), &[])?;
//! assert_eq!(report["result"]["switches"], 96);
//! assert_eq!(fabricalc::open(report["link"].as_str().unwrap())?["result"], report["result"]);
//!
//! let error = fabricalc::evaluate("size", &json!({ "gpus": "lots" }), &[]).unwrap_err();
//! assert_eq!(error.input(), Some("gpus"));
//! # Ok::<(), fabricalc::Error>(())
//! ```

use std::fmt;

use fabricalc_kit::engine::Detail;
use fabricalc_kit::file::File;
use fabricalc_kit::link;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::report::Answer;
use fabricalc_kit::scenario::Scenario;
use fabricalc_tools::{ENGINE, TOOLS};
use serde_json::Value;

/// Runs a tool and returns its report.
///
/// `input` is an object whose values are numbers, booleans, or text as people type it. `files` are
/// names and contents, for the tools that read files.
pub fn evaluate(tool: &str, input: &Value, files: &[(&str, &[u8])]) -> Result<Value, Error> {
    let tool = TOOLS.find(tool).map_err(Error)?;
    let mut scenario = Scenario::from_json(tool, input).map_err(Error)?;
    let file = |&(name, bytes): &(&str, &[u8])| File { name: name.into(), bytes: bytes.to_vec() };
    scenario.give_files(files.iter().map(file).collect());
    report(ENGINE.answer(&scenario, Detail::Report, &|_| {}))
}

/// Evaluates a link, whole or from its `#`. What could not be read of it is among the report's
/// findings.
pub fn open(link: &str) -> Result<Value, Error> {
    report(ENGINE.answer_link(link::open(&TOOLS, link), Detail::Report))
}

fn report(answer: Result<Answer, Refusal>) -> Result<Value, Error> {
    Ok(serde_json::to_value(answer.map_err(Error)?.into_report())
        .expect("reports have string keys"))
}

/// Why a tool refused. It displays as one line that names the offending value.
#[derive(Clone, Debug)]
pub struct Error(Refusal);

impl Error {
    /// The input at fault as links spell it, where one input is.
    pub fn input(&self) -> Option<&str> {
        self.0.input.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
