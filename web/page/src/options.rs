//! What the query of `embed.html` asks for. The scenario is its fragment, an ordinary link.

use fabricalc_kit::codes::Code;
use fabricalc_kit::exercise::parts::Parts;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::tool::Definition;
use fabricalc_model::finding::{Finding, Level};
use leptos::prelude::*;
use web_sys::UrlSearchParams;

/// Stands for a tool's files in a list of inputs.
pub const FILES: &str = "files";

#[derive(Clone, Debug)]
pub struct Options {
    /// The inputs that the reader may change; by default those that the full page does not fold
    /// away.
    inputs: Option<Vec<String>>,
    pub theme: String,
    /// What a screen reader calls it.
    pub title: Option<String>,
    /// Set by `<fabric-calc>`, which wants to hear of sizes and results.
    pub is_hosted: bool,
    pub parts: Parts,
    pub is_exercise: bool,
    /// The inputs that each student is dealt, and so may not change.
    varied: Vec<String>,
    /// All of it, for the script of an exercise.
    pub query: String,
}

impl Options {
    pub fn from_url() -> Self {
        Self::from_query(&window().location().search().unwrap_or_default())
    }

    pub fn from_query(text: &str) -> Self {
        let query = UrlSearchParams::new_with_str(text).ok();
        let get = |key| query.as_ref().and_then(|query| query.get(key));
        let list = |key, separators: &[char]| {
            get(key).map(|list| list.split(separators).map(str::to_owned).collect())
        };
        let is_given = |key| get(key).is_some_and(|own| !own.trim().is_empty());
        Self {
            inputs: list("inputs", &[',', ' ']),
            theme: get("theme").unwrap_or_default(),
            title: get("title"),
            is_hosted: get("hosted").is_some(),
            parts: Parts {
                at_once: list("parts", &[',']),
                after_guess: list("reveal", &[',']),
                has_guess: is_given("guess"),
            },
            is_exercise: ["task", "goal", "guess", "vary"].into_iter().any(is_given),
            varied: list("vary", &[';'])
                .unwrap_or_default()
                .iter()
                .map(|item: &String| item.split('=').next().unwrap_or_default().trim().to_owned())
                .collect(),
            query: text.to_owned(),
        }
    }

    /// All that decides which inputs are offered.
    pub fn into_inputs(self) -> (Option<Vec<String>>, Vec<String>) {
        (self.inputs, self.varied)
    }

    pub fn offers(&self, tool: &Definition, field: &Field) -> bool {
        if self.varied.iter().any(|name| field.is(name)) {
            return false;
        }
        match &self.inputs {
            Some(inputs) => inputs.iter().any(|name| field.is(name)),
            None => is_offered_by_default(tool, field),
        }
    }

    /// A warning for each name in the list of inputs that the tool does not have.
    pub fn mistakes(&self, tool: &Definition) -> Vec<Finding> {
        let names = self.inputs.iter().flatten();
        let names =
            names.filter(|name| !(name.is_empty() || *name == FILES && tool.about.files.is_some()));
        let warning = |refusal: Refusal| {
            let message = format!("In this calculator's list of inputs, {refusal}");
            Finding::new(Level::Warning, Code::Refused, message)
        };
        names.filter_map(|name| tool.field(name).err()).map(warning).collect()
    }

    pub fn offers_files(&self) -> bool {
        self.inputs.as_ref().is_none_or(|inputs| inputs.iter().any(|name| name == FILES))
    }
}

pub fn is_offered_by_default(tool: &Definition, field: &Field) -> bool {
    matches!((tool.place)(field), Place::Main | Place::Figure | Place::Pin | Place::PinName(_))
}
