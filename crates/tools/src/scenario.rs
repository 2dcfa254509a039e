//! A tool with the text and files that a user gave it, and the way from there to an answer.

use fabricalc_figures::drawing::Action;
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use serde::{Deserialize, Serialize};

use crate::field::{Accepts, Field, Preset, Value};
use crate::report::{Finding, Level, Refusal, Report};
use crate::tool::{Definition, File, Job, MAX_FILE_BYTES};
use crate::view::View;
use crate::{Values, link};

/// The code of the finding that echoes how an input was read.
pub const READ_AS: &str = "read-as";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    #[serde(with = "by_name")]
    pub tool: &'static Definition,
    /// Keys and text, as typed.
    given: Vec<(String, String)>,
    pub files: Vec<File>,
}

/// One field of a scenario, read.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub field: &'static Field,
    /// What was given, else what a preset fills in, else the default.
    pub text: String,
    pub value: Result<Value, Refusal>,
    pub is_given: bool,
}

/// How much of the [`View`] to make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Report,
    Text,
    Pictures,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub report: Report,
    pub view: View,
    pub export: Option<File>,
    /// What the link would have carried had it been short enough.
    pub too_long_for_link: Option<File>,
}

impl Scenario {
    pub fn new(tool: &'static Definition) -> Self {
        Self { tool, given: Vec::new(), files: Vec::new() }
    }

    /// From a tool's name and an object of inputs.
    pub fn from_json(tool: &str, input: &serde_json::Value) -> Result<Self, Refusal> {
        let mut scenario = Self::new(crate::find(tool)?);
        match input {
            serde_json::Value::Null => {}
            serde_json::Value::Object(inputs) => {
                inputs.iter().try_for_each(|(name, value)| scenario.set_json(name, value))?
            }
            other => {
                return Err(Refusal::new(format!("{} is not an object of inputs", show::quoted(&other.to_string()))));
            }
        }
        Ok(scenario)
    }

    /// Gives an input, by either spelling of its name. The text is not read until it is needed.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        self.put(self.tool.field(name)?, Some(text));
        Ok(())
    }

    /// Gives an input as JSON has it; `null` is no value, or the default where an input must have one.
    fn set_json(&mut self, name: &str, value: &serde_json::Value) -> Result<(), Refusal> {
        let field = self.tool.field(name)?;
        let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let text = match value {
            serde_json::Value::Null => field.unset.map(str::to_owned),
            serde_json::Value::Array(items) if matches!(field.accepts, Accepts::Numbers(_) | Accepts::Text) => {
                Some(items.iter().map(text).collect::<Vec<_>>().join(","))
            }
            _ => Some(text(value)),
        };
        self.put(field, text.as_deref());
        Ok(())
    }

    /// Gives an input or, with `None`, takes it back.
    pub fn put(&mut self, field: &Field, text: Option<&str>) {
        self.given.retain(|(key, _)| !field.is(key));
        self.given.extend(text.map(|text| (field.key(), text.to_owned())));
    }

    /// Gives an input as the form does: there, a newly chosen preset replaces what it and the one before it set.
    pub fn edit(&mut self, field: &'static Field, text: &str) {
        let presets = [self.given(field).unwrap_or(field.default), text].map(|name| preset_of(field, name));
        for preset in presets.into_iter().flatten() {
            self.given.retain(|(key, _)| preset.pairs().all(|(filled, _)| filled != key));
        }
        self.put(field, Some(text));
    }

    pub fn apply(&mut self, action: &Action) {
        let (Action::Set { input, value } | Action::Toggle { input, value }) = action;
        let Ok(field) = self.tool.field(input) else { return };
        if matches!(action, Action::Set { .. }) {
            return self.edit(field, value);
        }
        let listed = self.given(field).unwrap_or_default().split(',').map(str::trim);
        let listed: Vec<&str> = listed.filter(|item| !item.is_empty() && Some(*item) != field.unset).collect();
        let mut toggled: Vec<&str> = listed.iter().copied().filter(|item| item != value).collect();
        if toggled.len() == listed.len() {
            toggled.push(value);
        }
        self.put(field, Some(&toggled.join(",")));
    }

    /// Puts a design's link in the first free place for one, or failing that the last.
    pub fn pin(&mut self, link: &str) {
        let places: Vec<Entry> =
            self.entries().into_iter().filter(|entry| matches!(entry.field.accepts, Accepts::Design)).collect();
        let place = places.iter().find(|entry| entry.value == Ok(Value::Unset) || entry.text == link).or(places.last());
        place.into_iter().for_each(|entry| self.put(entry.field, Some(link)));
    }

    pub fn given(&self, field: &Field) -> Option<&str> {
        self.given.iter().find(|(key, _)| field.is(key)).map(|(_, text)| text.as_str())
    }

    /// Takes back what a preset fills in anyway, so that it follows the preset if another is chosen.
    pub(crate) fn defer_to_presets(&mut self) {
        let filled = self.filled();
        self.given.retain(|(key, text)| !filled.contains(&(key, text)));
    }

    fn filled(&self) -> Vec<(&'static str, &'static str)> {
        let preset = |field: &'static Field| preset_of(field, self.given(field).unwrap_or(field.default));
        self.tool.fields().into_iter().filter_map(preset).flat_map(Preset::pairs).collect()
    }

    pub fn is_untouched(&self) -> bool {
        self.given.is_empty() && self.files.is_empty()
    }

    /// Takes over the inputs that this tool shares with another, such as the fabric's, and a captured fabric.
    pub fn adopt(&mut self, other: &Self) {
        let theirs = other.tool.fields();
        for field in self.tool.fields().into_iter().filter(|own| theirs.contains(own)) {
            self.put(field, other.given(field));
        }
        if [self.tool, other.tool].iter().all(|tool| tool.has_fabric() && tool.about.files.is_some()) {
            self.files.clone_from(&other.files);
        }
    }

    pub fn entries(&self) -> Vec<Entry> {
        let filled = self.filled();
        let entry = |field: &'static Field| {
            let given = self.given(field);
            let text = given.or_else(|| Some(filled.iter().find(|(key, _)| field.is(key))?.1)).unwrap_or(field.default);
            Entry { field, text: text.to_owned(), value: field.read(text), is_given: given.is_some() }
        };
        self.tool.fields().into_iter().map(entry).collect()
    }

    pub fn values(&self) -> Result<Values, Refusal> {
        self.entries().into_iter().map(|entry| Ok((entry.field, entry.value?))).collect::<Result<_, _>>().map(Values)
    }

    /// With the default in place of any value that cannot be read.
    pub fn readable_values(&self) -> Values {
        let value = |entry: Entry| {
            (entry.field, entry.value.or_else(|_| entry.field.read(entry.field.default)).unwrap_or(Value::Unset))
        };
        Values(self.entries().into_iter().map(value).collect())
    }

    pub fn is_slow(&self) -> bool {
        !self.files.is_empty() || self.values().is_ok_and(|values| (self.tool.is_slow)(&values))
    }

    pub fn answer(&self, detail: Detail, progress: &dyn Fn(f64)) -> Result<Answer, Refusal> {
        let values = self.values()?;
        if let (Some(file), None) = (self.files.first(), self.tool.about.files) {
            return Err(Refusal::new(format!(
                "{} reads no files, so not {}",
                self.tool.about.name,
                show::quoted(&file.name)
            )));
        }
        let mut job = Job { findings: self.echoes(), ..Job::new(&self.files, progress) };
        let mut view = View { with_pictures: detail == Detail::Pictures, ..View::default() };
        let (result, basis) = (self.tool.run)(&values, &mut job, (detail != Detail::Report).then_some(&mut view))
            .map_err(|refusal| self.excuse(refusal))?;

        let packed = job.carried.as_ref().map(|file| link::pack(&file.bytes));
        let too_long_for_link = job.carried.take().filter(|_| packed == Some(None));
        if too_long_for_link.is_some() {
            job.info("link-without-file", "The files hold too much for a link, so it will ask for them again.".into());
        }
        job.findings.sort_by_key(|finding| finding.level);
        let report = Report {
            tool: self.tool.about.name,
            input: values.0.iter().map(|(field, value)| (field.name.to_owned(), field.json(value))).collect(),
            result,
            basis,
            findings: job.findings,
            link: link::write(self.tool, &values, packed.as_ref().map(Option::as_deref)),
        };
        Ok(Answer { report, view, export: job.export, too_long_for_link })
    }

    /// Owns up where the value at fault is not one that the user gave.
    fn excuse(&self, mut refusal: Refusal) -> Refusal {
        if let Some(input) = refusal.input.as_ref().filter(|input| self.given.iter().all(|(key, _)| key != *input)) {
            refusal.message.push_str(&format!(" ({input} was not given)"));
        }
        refusal
    }

    /// Says how the inputs that rest on a convention, such as `4k` or `12,5`, were read.
    fn echoes(&self) -> Vec<Finding> {
        let echo = |entry: Entry| {
            let is_conventional = match entry.field.unit()? {
                Unit::Count => entry.text.contains(['k', 'K', 'm', 'M']),
                Unit::Gbps | Unit::Gbs => entry.text.contains(|c: char| c.is_alphabetic() || c == ','),
                _ => entry.text.contains(','),
            };
            let echo = entry.field.echo(&entry.text, &entry.value.ok()?).filter(|_| is_conventional)?;
            Some(Finding::new(Level::Info, READ_AS, format!("{}: {echo}", entry.field.key())))
        };
        self.entries().into_iter().filter(|entry| entry.is_given).filter_map(echo).collect()
    }
}

impl Answer {
    /// The report, with any export as the text of `result.export`.
    pub fn into_report(mut self) -> Report {
        if let (Some(export), Some(result)) = (self.export, self.report.result.as_object_mut()) {
            result.insert("export".into(), String::from_utf8_lossy(&export.bytes).into());
        }
        self.report
    }
}

/// The refusal of a file that is over the limit, for front ends to give before they read it all.
pub fn too_large(name: &str) -> Refusal {
    Refusal::new(format!("{} is larger than the limit of {}", show::quoted(name), show::bytes(MAX_FILE_BYTES as f64)))
}

fn preset_of(field: &Field, text: &str) -> Option<&'static Preset> {
    matches!(field.accepts, Accepts::Preset(_)).then(|| field.preset(&field.read(text).ok()?))?
}

/// A scenario crosses to the page's worker with its tool named.
mod by_name {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::tool::Definition;

    pub fn serialize<S: Serializer>(tool: &&'static Definition, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(tool.about.name)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<&'static Definition, D::Error> {
        crate::find(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
