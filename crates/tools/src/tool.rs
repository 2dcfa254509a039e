//! What a tool is, and the type-erased form in which the front ends hold it.

use std::fmt::Display;

use fabricalc_formats::{Problem, text};
use fabricalc_model::show;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Values;
use crate::field::{Field, Place};
use crate::inputs::Inputs;
use crate::report::{Basis, Finding, Level, Refusal};
use crate::scenario::too_large;
use crate::view::View;

/// The largest file that any tool reads.
pub const MAX_FILE_BYTES: usize = 32_000_000;

/// Implemented by the tool's result type, whose serialised fields are the report's `result`.
pub(crate) trait Tool: Serialize + Sized {
    type Input: Inputs;
    const ABOUT: About;

    /// Shared inputs that matter less here than in the tool that owns them.
    const FOLDS: &[Fold] = &[];

    fn run(input: &Self::Input, job: &mut Job) -> Result<Self, Refusal>;

    /// What a field of the result rests on. `path` is dotted, as in `links.total`.
    fn basis(&self, path: &str) -> Basis;

    fn present(&self, input: &Self::Input, view: &mut View);

    /// Whether the answer may outlast a frame, and so belongs in the page's worker. One that reads files always does.
    fn is_slow(_input: &Self::Input) -> bool {
        false
    }
}

/// A section's title, and the fields to fold away under it.
pub(crate) type Fold = (&'static str, fn() -> Vec<&'static Field>);

#[derive(Clone, Copy, Debug)]
pub struct About {
    pub name: &'static str,
    pub title: &'static str,
    pub question: Question,
    /// The question that the tool answers.
    pub summary: &'static str,
    /// Arguments worth showing in `--help`.
    pub examples: &'static [&'static str],
    pub files: Option<Files>,
}

/// The files that a tool reads.
#[derive(Clone, Copy, Debug)]
pub struct Files {
    pub label: &'static str,
    pub help: &'static str,
    /// If the tool reads one file, which may as well be typed: an example of it.
    pub typed: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Design,
    Predict,
    Check,
    Learn,
}

impl Question {
    pub const ALL: [Self; 4] = [Self::Design, Self::Predict, Self::Check, Self::Learn];

    pub fn title(self) -> &'static str {
        ["Design", "Predict", "Check", "Learn"][self as usize]
    }
}

/// A file that a user brought, or one for them to save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl File {
    pub fn text(name: &str, text: String) -> Self {
        Self { name: name.to_owned(), bytes: text.into_bytes() }
    }

    /// Hands the file's text to `reader`, however it was saved. A refusal names the file.
    pub(crate) fn read<T>(&self, reader: impl FnOnce(&str) -> Result<T, Problem>) -> Result<T, Refusal> {
        self.check()?;
        reader(&text::decode(&self.bytes)).map_err(|problem| self.refusal(&problem))
    }

    /// Refuses a file that is too large, or is not text.
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        match text::is_text(&self.bytes) {
            _ if self.bytes.len() > MAX_FILE_BYTES => Err(too_large(&self.name)),
            true => Ok(()),
            false => {
                Err(self.refusal(&"this is not a text file; if it is an archive or a workbook, give the text in it"))
            }
        }
    }

    pub(crate) fn refusal(&self, why: &dyn Display) -> Refusal {
        let name = self.name.rsplit(['/', '\\']).next().unwrap_or_default();
        Refusal::new(format!("{}: {why}", show::quoted(name)))
    }
}

/// One run of a tool: what it is given besides its inputs, and what it gives besides its result.
pub struct Job<'a> {
    pub files: &'a [File],
    /// Told what share of the work is done.
    pub progress: &'a dyn Fn(f64),
    pub findings: Vec<Finding>,
    /// The file that an `export` input asked for.
    pub export: Option<File>,
    /// The files' content without anything that identifies a machine, in a form that the tool reads. Links carry it.
    pub carried: Option<File>,
}

impl<'a> Job<'a> {
    pub(crate) fn new(files: &'a [File], progress: &'a dyn Fn(f64)) -> Self {
        Self { files, progress, findings: Vec::new(), export: None, carried: None }
    }

    pub(crate) fn only_file(&self) -> Result<Option<&'a File>, Refusal> {
        self.files
            .get(1)
            .map_or(Ok(self.files.first()), |second| Err(second.refusal(&"this tool reads one file at a time")))
    }

    pub(crate) fn info(&mut self, code: &str, message: String) {
        self.findings.push(Finding::new(Level::Info, code, message));
    }

    pub(crate) fn warn(&mut self, code: &str, message: String) {
        self.findings.push(Finding::new(Level::Warning, code, message));
    }

    pub(crate) fn fault(&mut self, code: &str, message: String) {
        self.findings.push(Finding::new(Level::Fault, code, message));
    }
}

/// A result and the basis of each of its fields.
pub(crate) type Outcome = (Value, Map<String, Value>);

#[derive(Debug)]
pub struct Definition {
    pub about: About,
    fields: fn() -> Vec<&'static Field>,
    folds: &'static [Fold],
    pub(crate) is_slow: fn(&Values) -> bool,
    pub(crate) run: fn(&Values, &mut Job, Option<&mut View>) -> Result<Outcome, Refusal>,
}

impl Definition {
    pub(crate) const fn of<T: Tool>() -> Self {
        Self {
            about: T::ABOUT,
            fields: T::Input::fields,
            folds: T::FOLDS,
            is_slow: |values| T::is_slow(&T::Input::from_values(values)),
            run: run::<T>,
        }
    }

    pub fn fields(&self) -> Vec<&'static Field> {
        (self.fields)()
    }

    /// Where this tool shows one of its fields. The size of a fabric is never folded away.
    pub fn place(&self, field: &Field) -> Place {
        let fold = self.folds.iter().find(|(_, fields)| fields().contains(&field) && field.name != "gpus");
        fold.map_or(field.place, |(title, _)| Place::More(title))
    }

    /// Whether it works on the designer's fabric.
    pub fn has_fabric(&self) -> bool {
        self.fields().contains(&crate::fabric::FabricInput::fields()[0])
    }

    pub fn field(&self, name: &str) -> Result<&'static Field, Refusal> {
        let fields = self.fields();
        fields.iter().copied().find(|field| field.is(name)).ok_or_else(|| {
            let keys: Vec<String> = fields.iter().map(|field| field.key()).collect();
            let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
            Refusal::unknown(name, &format!("an input of {}", self.about.name), &keys)
        })
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.about.name == other.about.name
    }
}

fn run<T: Tool>(values: &Values, job: &mut Job, view: Option<&mut View>) -> Result<Outcome, Refusal> {
    let input = T::Input::from_values(values);
    let output = T::run(&input, job)?;
    if let Some(view) = view {
        output.present(&input, view);
    }
    let result = serde_json::to_value(&output).expect("results have string keys");
    let mut basis = Map::new();
    note_basis(&result, "", &|path| output.basis(path), &mut basis);
    Ok((result, basis))
}

/// Records the basis of every field two levels deep. An object is only as firm as its weakest field.
fn note_basis(value: &Value, path: &str, of: &dyn Fn(&str) -> Basis, notes: &mut Map<String, Value>) -> Basis {
    let fields = value.as_object().filter(|_| !path.contains('.')).into_iter().flatten();
    let inner =
        fields.map(|(key, value)| note_basis(value, format!("{path}.{key}").trim_start_matches('.'), of, notes));
    let basis = inner.max().unwrap_or_else(|| of(path));
    if !path.is_empty() {
        notes.insert(path.to_owned(), basis.name().into());
    }
    basis
}
