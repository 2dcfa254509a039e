//! A product's tools.

use crate::field::{Field, Sharing};
use crate::refusal::Refusal;
use crate::tool::Definition;

#[derive(Debug)]
pub struct Toolbox {
    /// In the order of the navigation.
    pub tools: &'static [Definition],
    /// The name of the tool that an empty link opens. Its shared inputs are what the others follow.
    pub home: &'static str,
}

impl Toolbox {
    pub fn find(&self, name: &str) -> Result<&'static Definition, Refusal> {
        self.tools.iter().find(|tool| tool.about.name == name).ok_or_else(|| {
            let names: Vec<&str> = self.tools.iter().map(|tool| tool.about.name).collect();
            Refusal::unknown(name, "a tool", &names)
        })
    }

    pub fn home(&self) -> &'static Definition {
        self.find(self.home).expect("the home tool is in the toolbox")
    }

    /// Whether the page starts some tool with this text for the field.
    pub(crate) fn opens_with(&self, field: &Field, text: &str) -> bool {
        let mut openings = self.tools.iter().flat_map(|tool| tool.opens_with);
        openings.any(|&(key, own)| field.is(key) && own == text)
    }

    /// Whether a tool has all of the home tool's shared inputs, as they are there.
    pub fn has_all_shared(&self, tool: &Definition) -> bool {
        let mut shared =
            self.home().fields().iter().filter(|field| field.sharing == Sharing::Shared);
        shared.all(|field| tool.fields().contains(field))
    }
}
