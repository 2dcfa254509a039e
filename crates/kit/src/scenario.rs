//! A tool with the text and files that a user gave it.

use std::collections::BTreeSet;
use std::sync::Arc;

use fabricalc_model::finding::Finding;
use fabricalc_model::show;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::field::{Accepts, Field, Tie};
use crate::file::{File, Lost};
use crate::form::{Form, preset_named};
use crate::refusal::{Fix, Refusal};
use crate::stored::link::{Data, StoredLink};
use crate::tool::{Definition, Filling, InputsIn};

#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub tool: &'static Definition,
    pub form: Form,
    /// Shared, because scenarios are copied often and files can be large.
    pub files: Arc<Vec<File>>,
    /// Set if it came from a link that should have held files. It has no answer without them.
    pub lost_files: Option<Lost>,
}

/// What can be changed on its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Files,
    /// By its place among the tool's fields.
    Input(usize),
}

impl Scenario {
    pub fn new(tool: &'static Definition) -> Self {
        Self { tool, form: Form::new(tool.fields()), files: Arc::default(), lost_files: None }
    }

    /// From an object of inputs.
    pub fn from_json(tool: &'static Definition, input: &Value) -> Result<Self, Refusal> {
        let mut scenario = Self::new(tool);
        if !(input.is_null() || input.is_object()) {
            return Err(Refusal::new(format!(
                "{} is not an object of inputs",
                show::quoted(&input.to_string())
            )));
        }
        for (name, value) in input.as_object().into_iter().flatten() {
            scenario.set_json(name, value)?;
        }
        Ok(scenario)
    }

    /// A tool as the page first shows it.
    pub fn opening(tool: &'static Definition) -> Self {
        let mut scenario = Self::new(tool);
        for (key, text) in tool.opens_with {
            scenario.set(key, text).expect("a tool opens with inputs of its own");
        }
        scenario
    }

    /// The same scenario, with any file that only holds values of inputs turned into those. An input
    /// that was given stays, or in a list comes last. Also gives what there is to say of such files.
    pub(crate) fn with_files_as_inputs(
        &self,
        inputs_in: InputsIn,
    ) -> Result<(Self, Vec<Finding>), Refusal> {
        let (mut scenario, mut all_remarks, mut used) = (self.clone(), Vec::new(), Vec::new());
        for file in self.files.iter() {
            let Some(Filling { inputs, remarks }) = inputs_in(file).transpose()? else {
                continue;
            };
            if !used.is_empty() {
                return Err(file.refusal(&"another file has set the same inputs already"));
            }
            for (key, text) in inputs {
                let field = self.tool.field(&key)?;
                let given = self.form.given(field).unwrap_or(&text);
                // The file would silently hide all that another preset fills in.
                let preset = preset_named(field, given);
                if preset.is_some_and(|preset| preset.name != text && !preset.values.is_empty()) {
                    let why = format!(
                        "this gives the {key}, and so does {}; give only one",
                        show::quoted(given)
                    );
                    return Err(file.refusal(&why));
                }
                scenario.form.put(
                    field,
                    Some(
                        &self.form.given(field).map_or(text.clone(), |own| field.join(&text, own)),
                    ),
                );
            }
            all_remarks.extend(remarks);
            used.push(file);
        }
        if !used.is_empty() {
            scenario.files =
                Arc::new(self.files.iter().filter(|file| !used.contains(file)).cloned().collect());
        }
        Ok((scenario, all_remarks))
    }

    /// Gives an input, by either spelling of its name.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        self.form.put(self.tool.field(name)?, Some(text));
        Ok(())
    }

    pub fn mend(&mut self, fix: &Fix) -> Result<(), Refusal> {
        fix.0.iter().try_for_each(|(name, text)| self.set(name, text))
    }

    /// Puts these files in place of any others.
    pub fn give_files(&mut self, files: Vec<File>) {
        (self.files, self.lost_files) = (Arc::new(files), None);
    }

    /// The same as a person does it in the page. The inputs that were given for the old files go
    /// with the last of them. Returns what to tell the user about those inputs.
    pub fn change_files(&mut self, files: Vec<File>) -> Option<String> {
        let mut tied: Vec<&Field> = self.form.all_given().map(|(field, _)| field).collect();
        tied.retain(|field| field.tie == Tie::Files && !self.form.is_unset(field));
        let old = Arc::clone(&self.files);
        self.give_files(files);
        if old.is_empty() || tied.is_empty() {
            return None;
        }
        let settings = self.form.settings(&tied);
        let old: BTreeSet<&File> = old.iter().collect();
        if self.files.iter().any(|file| old.contains(file)) {
            let has_new = self.files.iter().any(|file| !old.contains(file));
            return has_new.then(|| format!("Still in force, for the new files too: {settings}."));
        }
        for field in tied {
            self.form.put(field, None);
        }
        Some(format!("Cleared with the files: {settings}."))
    }

    pub fn part_of(&self, field: &Field) -> Option<Part> {
        self.form.place_of(field).map(Part::Input)
    }

    pub fn field_of(&self, part: Part) -> Option<&'static Field> {
        match part {
            Part::Input(place) => Some(self.tool.fields()[place]),
            Part::Files => None,
        }
    }

    /// Where it is not as another scenario of the same tool, the files first.
    pub fn differences(&self, other: &Self) -> Vec<Part> {
        let has_other_files = self.files != other.files || self.lost_files != other.lost_files;
        let (own, theirs) = (&self.form.given, &other.form.given);
        let inputs = (0..own.len()).filter(|&place| own[place] != theirs[place]).map(Part::Input);
        has_other_files.then_some(Part::Files).into_iter().chain(inputs).collect()
    }

    /// Makes these parts as they are in another scenario.
    pub(crate) fn copy(&mut self, parts: &[Part], other: &Self) {
        for &part in parts {
            match part {
                Part::Files => {
                    (self.files, self.lost_files) = (Arc::clone(&other.files), other.lost_files);
                }
                Part::Input(place) => self.form.given[place].clone_from(&other.form.given[place]),
            }
        }
    }

    /// `null` is no value, or the default where an input must have one.
    fn set_json(&mut self, name: &str, value: &Value) -> Result<(), Refusal> {
        let field = self.tool.field(name)?;
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let text = match (value, field.accepts) {
            (Value::Null, _) => field.unset.map(str::to_owned),
            (Value::Array(items), Accepts::Numbers(_) | Accepts::List(_) | Accepts::Text) => {
                Some(items.iter().map(text).collect::<Vec<_>>().join(","))
            }
            (Value::Number(_), _) => Some(field.as_written_by_a_program(&text(value))),
            _ => Some(text(value)),
        };
        self.form.put(field, text.as_deref());
        Ok(())
    }

    /// Whether its answer may outlast a frame. One that reads files always may.
    pub fn is_slow(&self) -> bool {
        !self.files.is_empty()
            || self.form.values().is_ok_and(|values| (self.tool.is_slow)(&values))
    }

    /// The link to its inputs, which asks for any files again. Only an answer can put those in it.
    pub fn link(&self) -> String {
        let has_files = !self.files.is_empty() || self.lost_files.is_some();
        self.link_with(has_files.then_some(Data::Omitted))
    }

    pub(crate) fn link_with(&self, data: Option<Data>) -> String {
        let (version, pairs) = (self.form.link_version(), self.form.link_pairs());
        StoredLink::new(version, self.tool.about.name, pairs, data).to_string()
    }
}
