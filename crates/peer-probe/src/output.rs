//! Writing the report.

use std::fs::{self, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use fabricalc_formats::probe::Report;

use crate::failure::Result;

/// Finds a bad path before the sweep rather than after it, and leaves an earlier report as it is.
pub fn check(path: Option<&Path>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    OpenOptions::new()
        .append(true)
        .create(true)
        .open(path)
        .map(drop)
        .map_err(|error| unwritable(path, &error))
}

/// Indented in a file or on a terminal. Otherwise one line in one write, for a parallel shell to
/// gather.
pub fn write(report: &Report, path: Option<&Path>) -> Result<()> {
    let is_for_people = path.is_some() || io::stdout().is_terminal();
    let json = if is_for_people {
        serde_json::to_string_pretty(report)
    } else {
        serde_json::to_string(report)
    };
    let json = json.expect("a report holds only text, numbers and lists") + "\n";
    if let Some(path) = path {
        return fs::write(path, json).map_err(|error| unwritable(path, &error));
    }
    match io::stdout().write_all(json.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the report: {error}"))
        }
        _ => Ok(()),
    }
}

fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("cannot write {path:?}: {error}")
}
