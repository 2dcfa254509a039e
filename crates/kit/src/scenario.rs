//! A tool with the text and files that a user gave it.

use fabricalc_model::show;
use serde_json::Value;

use crate::field::Accepts;
use crate::file::File;
use crate::form::Form;
use crate::refusal::Refusal;
use crate::stored::link::{Data, StoredLink};
use crate::tool::Definition;

#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub tool: &'static Definition,
    pub form: Form,
    pub files: Vec<File>,
}

impl Scenario {
    pub fn new(tool: &'static Definition) -> Self {
        Self { tool, form: Form::new(tool.fields()), files: Vec::new() }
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

    /// Gives an input, by either spelling of its name.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        self.form.put(self.tool.field(name)?, Some(text));
        Ok(())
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

    /// The link to its inputs. Only an answer can give the link to files.
    pub fn link(&self) -> String {
        self.link_with(None)
    }

    pub(crate) fn link_with(&self, data: Option<Data>) -> String {
        StoredLink::new(self.tool.about.name, self.form.link_pairs(), data).to_string()
    }
}
