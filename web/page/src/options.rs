//! What the query of `embed.html` asks for. The scenario is its fragment, an ordinary link.

use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::tool::Definition;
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
    /// Set by `<fabric-calc>`, which wants to hear of sizes and results.
    pub is_hosted: bool,
}

impl Options {
    pub fn from_url() -> Self {
        let query =
            UrlSearchParams::new_with_str(&window().location().search().unwrap_or_default()).ok();
        let get = |key| query.as_ref().and_then(|query| query.get(key));
        Self {
            inputs: get("inputs").map(|list| list.split([',', ' ']).map(str::to_owned).collect()),
            theme: get("theme").unwrap_or_default(),
            is_hosted: get("hosted").is_some(),
        }
    }

    pub fn offers(&self, tool: &Definition, field: &Field) -> bool {
        match &self.inputs {
            Some(inputs) => inputs.iter().any(|name| field.is(name)),
            None => is_offered_by_default(tool, field),
        }
    }

    pub fn offers_files(&self) -> bool {
        self.inputs.as_ref().is_none_or(|inputs| inputs.iter().any(|name| name == FILES))
    }
}

pub fn is_offered_by_default(tool: &Definition, field: &Field) -> bool {
    matches!((tool.place)(field), Place::Main | Place::Figure)
}
