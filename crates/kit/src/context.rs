//! One run of a tool: what it is given besides its inputs, and what it gives besides its result.

use fabricalc_model::finding::Findings;

use crate::file::File;
use crate::form::Form;
use crate::refusal::Refusal;
use crate::unused::Unused;
use crate::view::View;

/// Draws what is known so far.
pub type Sketch<'a> = &'a dyn Fn(&mut View);

pub struct Context<'a> {
    /// The inputs as they were given.
    pub form: &'a Form,
    pub files: &'a [File],
    /// Told what share of the work is done.
    pub progress: &'a dyn Fn(f64),
    pub findings: Findings,
    /// The file that an `export` input asked for.
    pub export: Option<File>,
    /// The files' content without anything that identifies a machine, in a form that the tool
    /// reads. Links carry it.
    pub carried: Option<File>,
    /// Shows what is known so far of a long answer, to anyone who is watching.
    pub sketch: &'a dyn Fn(Sketch),
    /// Whether a person is looking at the page, where an example beats an empty answer.
    pub is_on_show: bool,
    pub(crate) unused: Vec<Unused>,
    /// Inputs that the link must spell otherwise, each with its text there.
    pub(crate) respelled: Vec<(&'static str, String)>,
    /// Whether the engine asks only if there would be an answer.
    pub(crate) is_trial: bool,
}

impl<'a> Context<'a> {
    pub(crate) fn new(form: &'a Form, files: &'a [File], progress: &'a dyn Fn(f64)) -> Self {
        Self {
            form,
            files,
            progress,
            findings: Findings::default(),
            export: None,
            carried: None,
            sketch: &|_| {},
            is_on_show: false,
            unused: Vec::new(),
            respelled: Vec::new(),
            is_trial: false,
        }
    }

    /// Says that these inputs play no part in the answer. `why` follows "Not used:".
    pub fn ignores(&mut self, inputs: &[&str], why: &str) {
        self.note_unused(inputs, why, false);
    }

    /// The same for inputs whose place a file has taken.
    pub fn replaces(&mut self, inputs: &[&str], why: &str) {
        self.note_unused(inputs, why, true);
    }

    /// Gives an input other text in the link, so that the link has the same answer: one that holds
    /// the files without their names cannot use those names.
    pub fn link_says(&mut self, input: &'static str, text: String) {
        self.respelled.push((input, text));
    }

    pub fn only_file(&self) -> Result<Option<&'a File>, Refusal> {
        match self.files {
            [_, second, ..] => Err(second.refusal(&"this tool reads one file at a time")),
            files => Ok(files.first()),
        }
    }

    fn note_unused(&mut self, inputs: &[&str], why: &str, is_replaced: bool) {
        for &input in inputs {
            self.unused.push(Unused { input: input.into(), why: why.into(), is_replaced });
        }
    }
}
