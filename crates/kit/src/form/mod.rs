//! The text given for a list of fields, and the values that it comes to with presets and defaults.

mod editing;
mod sharing;

use fabricalc_model::show;

use crate::field::{Accepts, Field, Place, Preset, Sharing};
use crate::refusal::Refusal;
use crate::stored::link::{FIRST, LATEST};
use crate::values::Values;
use fabricalc_model::value::Value;

#[derive(Clone, Debug)]
pub struct Form {
    fields: &'static [&'static Field],
    /// For each field, its text as typed.
    pub(crate) given: Vec<Option<String>>,
    /// For each field, text that a preset took the place of.
    pub(crate) set_aside: Vec<Option<String>>,
}

/// What was set aside plays no part in an answer.
impl PartialEq for Form {
    fn eq(&self, other: &Self) -> bool {
        (self.fields, &self.given) == (other.fields, &other.given)
    }
}

/// One field of a form, read.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub field: &'static Field,
    /// What was given, else what a preset fills in, else the default.
    pub text: String,
    pub value: Result<Value, Refusal>,
    /// What a link that does not name this input means by that, presets aside.
    pub default: Value,
    pub is_given: bool,
    /// Whether its default was worked out from the other inputs.
    is_derived: bool,
}

impl Entry {
    /// With the default in place of text that cannot be read.
    pub fn readable(&self) -> &Value {
        self.value.as_ref().unwrap_or(&self.default)
    }

    /// The default that links of the first version mean, unless it is today's.
    fn first_default(&self) -> Option<&'static str> {
        self.field
            .first_default
            .filter(|first| self.field.read(first).as_ref() != Ok(&self.default))
    }

    pub fn is_changed(&self) -> bool {
        *self.readable() != self.default
    }
}

impl Form {
    pub fn new(fields: &'static [&'static Field]) -> Self {
        Self { fields, given: vec![None; fields.len()], set_aside: vec![None; fields.len()] }
    }

    pub fn fields(&self) -> &'static [&'static Field] {
        self.fields
    }

    /// By either spelling of its name.
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().copied().find(|field| field.is(name))
    }

    pub fn given(&self, field: &Field) -> Option<&str> {
        self.given[self.place_of(field)?].as_deref()
    }

    /// Whether an input is left without a value, by its own text or its default.
    pub fn is_unset(&self, field: &Field) -> bool {
        field.read(self.given(field).unwrap_or(field.default)) == Ok(Value::Unset)
    }

    /// Each input that was given, with its text.
    pub fn all_given(&self) -> impl Iterator<Item = (&'static Field, &str)> {
        self.fields
            .iter()
            .zip(&self.given)
            .filter_map(|(&field, text)| Some((field, text.as_deref()?)))
    }

    /// Gives an input or, with `None`, takes it back. The text is not read until it is needed.
    pub fn put(&mut self, field: &Field, text: Option<&str>) {
        if let Some(place) = self.place_of(field) {
            self.given[place] = text.map(str::to_owned);
        }
    }

    /// Gives an input that may have been given already, in which case a list grows.
    pub fn add(&mut self, field: &Field, text: &str) {
        let joined = self.given(field).map(|earlier| field.join(earlier, text));
        self.put(field, Some(joined.as_deref().unwrap_or(text)));
    }

    /// Takes back what a preset fills in anyway, so that it follows the preset if another is
    /// chosen.
    pub fn defer_to_presets(&mut self) {
        let (presets, entries) = (self.presets(), self.entries());
        for (entry, given) in entries.iter().zip(&mut self.given) {
            let would_change = entry.is_derived && entry.is_changed();
            given.take_if(|text| filled(&presets, entry.field) == Some(text) && !would_change);
        }
    }

    /// A derived default takes a preset's place too, and those after it are derived from it.
    pub fn entries(&self) -> Vec<Entry> {
        let presets = self.presets();
        let entry = |field: &'static Field, given: Option<&str>, derived: Option<&str>| {
            let default = derived.unwrap_or(field.default);
            let text = given.or(derived).or_else(|| filled(&presets, field)).unwrap_or(default);
            let value = field.read(text);
            let default = if text == default { value.clone() } else { field.read(default) };
            let default = default.unwrap_or_else(|_| field.default_value());
            let (is_given, is_derived) = (given.is_some(), derived.is_some());
            Entry { field, text: text.to_owned(), value, default, is_given, is_derived }
        };
        let pairs = self.fields.iter().zip(&self.given);
        let mut entries: Vec<Entry> =
            pairs.map(|(field, given)| entry(field, given.as_deref(), None)).collect();
        let mut values = values_of(&entries);
        for own in &mut entries {
            let field = own.field;
            if let Some(default) = field.derived_default(&values) {
                *own = entry(field, self.given(field), Some(&default));
                values.replace(field.name, own.readable());
            }
        }
        entries
    }

    pub fn values(&self) -> Result<Values, Refusal> {
        checked_values(&self.entries())
    }

    /// The keys and text that a link holds: what differs from the defaults, and every input that a
    /// chosen preset sets. Text that cannot be read counts as the default.
    pub fn link_pairs(&self) -> Vec<(String, String)> {
        let entries = self.entries();

        let changed_presets: Vec<&Preset> = entries
            .iter()
            .filter(|entry| entry.is_changed())
            .flat_map(|entry| {
                [entry.field.preset(entry.readable()), entry.field.preset(&entry.default)]
            })
            .flatten()
            .collect();
        entries
            .iter()
            .filter(|entry| entry.field.place != Place::Command)
            .filter(|entry| entry.is_changed() || filled(&changed_presets, entry.field).is_some())
            .map(|entry| (entry.field.key(), entry.field.write(entry.readable())))
            .collect()
    }

    /// The earliest version of links whose defaults for these inputs are today's. So a tool whose
    /// defaults have not changed keeps making links that every release can open.
    pub(crate) fn link_version(&self) -> u32 {
        if self.entries().iter().any(|entry| entry.first_default().is_some()) {
            LATEST
        } else {
            FIRST
        }
    }

    /// Writes in the defaults that a link of this version meant by what it left out.
    pub(crate) fn migrate(&mut self, version: u32) {
        if version != FIRST {
            return;
        }
        for (entry, given) in self.entries().iter().zip(&mut self.given) {
            if given.is_none() {
                *given = entry.first_default().map(str::to_owned);
            }
        }
    }

    /// The inputs whose values are not the ones that the preset chosen in `field` gives them.
    pub fn departures(&self, field: &Field) -> Vec<&'static Field> {
        let preset = Vec::from_iter(self.chosen_preset(field));
        let departs = |other: &Field, text: &str| {
            filled(&preset, other).is_some_and(|own| other.read(own) != other.read(text))
        };
        self.all_given()
            .filter(|(other, text)| departs(other, text))
            .map(|(other, _)| other)
            .collect()
    }

    /// These inputs by their labels, with their values: `GPU H100 and Nodes 2`.
    pub fn settings(&self, fields: &[&Field]) -> String {
        let mut entries = self.entries();
        entries.retain(|entry| fields.contains(&entry.field));
        let setting =
            |own: &Entry| format!("{} {}", own.field.label, own.field.spell(own.readable()));
        show::list(&entries.iter().map(setting).collect::<Vec<_>>(), "and")
    }

    pub(crate) fn place_of(&self, field: &Field) -> Option<usize> {
        self.fields.iter().position(|own| *own == field)
    }

    fn chosen_preset(&self, field: &Field) -> Option<&'static Preset> {
        preset_named(field, self.given(field).unwrap_or(field.default))
    }

    /// Where two fill in one input, the later field's wins, and so it comes first.
    fn presets(&self) -> Vec<&'static Preset> {
        let choosers =
            self.fields.iter().filter(|field| matches!(field.accepts, Accepts::Preset(_)));
        choosers.rev().filter_map(|field| self.chosen_preset(field)).collect()
    }
}

pub(crate) fn checked_values(entries: &[Entry]) -> Result<Values, Refusal> {
    match entries.iter().find_map(|entry| entry.value.as_ref().err()) {
        Some(refusal) => Err(refusal.clone()),
        None => Ok(values_of(entries)),
    }
}

pub(crate) fn preset_named(field: &Field, text: &str) -> Option<&'static Preset> {
    let Accepts::Preset(_) = field.accepts else { return None };
    field.preset(&field.read(text).ok()?)
}

/// The text that one of the presets has for a field.
fn filled(presets: &[&'static Preset], field: &Field) -> Option<&'static str> {
    let mut pairs = presets.iter().flat_map(|preset| &preset.values);
    pairs.find(|(key, _)| field.is_filled_by(key)).map(|(_, text)| text.as_str())
}

/// A field that stands for another gives its value under both names.
fn values_of(entries: &[Entry]) -> Values {
    let mut values = Vec::new();
    for entry in entries {
        values.push((entry.field.name, entry.readable().clone()));
        if let Sharing::StandsFor(name) = entry.field.sharing {
            values.push((name, entry.readable().clone()));
        }
    }
    Values(values)
}
