//! One run of a tool: what it is given besides its inputs, and what it gives besides its result.

use fabricalc_model::finding::Findings;

use crate::file::File;
use crate::refusal::Refusal;

pub struct Context<'a> {
    pub files: &'a [File],
    /// Told what share of the work is done.
    pub progress: &'a dyn Fn(f64),
    pub findings: Findings,
    /// The file that an `export` input asked for.
    pub export: Option<File>,
    /// The files' content without anything that identifies a machine, in a form that the tool
    /// reads. Links carry it.
    pub carried: Option<File>,
}

impl<'a> Context<'a> {
    pub fn only_file(&self) -> Result<Option<&'a File>, Refusal> {
        match self.files {
            [_, second, ..] => Err(second.refusal(&"this tool reads one file at a time")),
            files => Ok(files.first()),
        }
    }
}
