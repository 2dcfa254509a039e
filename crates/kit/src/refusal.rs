//! Why a tool gave no answer.

use std::fmt;

use fabricalc_model::finding::{Finding, Level};
use fabricalc_model::show;
use serde::{Deserialize, Serialize};

use crate::codes::Code;

/// Why there is no answer, in one line that names the value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The input at fault, where it is one.
    pub input: Option<String>,
    /// Its value, where the page has a button in place of that and so the message leaves it out.
    pub value: Option<String>,
    /// It calls inputs by plain words, because the page has labels where flags have keys.
    pub message: String,
    /// A tool's guesses. The engine tries them, and passes on those that work.
    pub fixes: Vec<Fix>,
}

/// Inputs by their keys, and the text to give each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix(pub Vec<(String, String)>);

impl Refusal {
    pub fn new(message: String) -> Self {
        Self { input: None, value: None, message: show::one_line(&message), fixes: Vec::new() }
    }

    pub fn of(input: &str, message: String) -> Self {
        Self { input: Some(input.to_owned()), ..Self::new(message) }
    }

    /// `text` is none of `known`. A near miss is named; failing that, a short list is given whole.
    pub fn unknown(text: &str, what: &str, known: &[&str]) -> Self {
        let hint = match nearest(text, known) {
            Some(near) => format!("; did you mean {near}?"),
            None if known.len() <= 16 => format!("; choose {}", show::list(known, "or")),
            None => String::new(),
        };
        Self::new(format!("{} is not {what}{hint}", show::quoted(text)))
    }

    /// Suggests values for the input at fault.
    pub fn try_values(self, values: impl IntoIterator<Item = impl ToString>) -> Self {
        let input = self.input.clone().unwrap_or_default();
        values.into_iter().fold(self, |refusal, value| refusal.try_setting(&input, value))
    }

    pub fn try_setting(mut self, input: &str, value: impl ToString) -> Self {
        let fix = Fix(vec![(input.to_owned(), value.to_string())]);
        if !self.fixes.contains(&fix) {
            self.fixes.push(fix);
        }
        self
    }

    /// The value of a fix that changes only the input at fault.
    pub fn own_value<'a>(&self, fix: &'a Fix) -> Option<&'a str> {
        match &fix.0[..] {
            [(input, value)] if self.input.as_ref() == Some(input) => Some(value),
            _ => None,
        }
    }

    fn describe(&self, fix: &Fix) -> String {
        let settings: Vec<String> =
            fix.0.iter().map(|(input, value)| format!("{input} {value}")).collect();
        self.own_value(fix).map_or_else(|| settings.join(" with "), str::to_owned)
    }
}

/// For what was refused without stopping the rest.
impl From<Refusal> for Finding {
    fn from(refusal: Refusal) -> Self {
        Self::new(Level::Warning, Code::Refused, refusal.to_string())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(input) = &self.input {
            write!(f, "{input}: ")?;
        }
        if let Some(value) = &self.value {
            write!(f, "{}: ", show::quoted(value))?;
        }
        f.write_str(&self.message)?;
        let fixes: Vec<String> = self.fixes.iter().map(|fix| self.describe(fix)).collect();
        if fixes.is_empty() { Ok(()) } else { write!(f, "; try {}", show::list(&fixes, "or")) }
    }
}

fn nearest<'a>(text: &str, known: &[&'a str]) -> Option<&'a str> {
    let text: String =
        text.chars().take(64).collect::<String>().to_lowercase().replace('+', "-plus");
    let scored = known.iter().map(|name| (strsim::levenshtein(&text, &name.to_lowercase()), *name));
    scored
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, name)| distance <= name.len().div_ceil(4))
        .map(|(_, name)| name)
}

/// The values in `working` just below and just above `wanted`. `working` is in rising order.
pub fn neighbours(working: &[u32], wanted: u32) -> Vec<u32> {
    let above = working.partition_point(|&value| value < wanted);
    working[above.saturating_sub(1)..(above + 1).min(working.len())].to_vec()
}
