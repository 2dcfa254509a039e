//! Inputs that play no part in an answer, because of the other inputs or the files.

use fabricalc_model::finding::Findings;
use fabricalc_model::show;
use serde::{Deserialize, Serialize};

use crate::codes::Code;
use crate::field::Field;
use crate::form::Entry;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unused {
    /// In either spelling.
    pub input: String,
    /// It follows "Not used:".
    pub why: String,
    /// Whether a file has taken its place, so that the form does not let it be changed.
    pub is_replaced: bool,
}

pub fn find<'a>(unused: &'a [Unused], field: &Field) -> Option<&'a Unused> {
    unused.iter().find(|unused| field.is(&unused.input))
}

/// One finding for each reason, which names the inputs that were given in vain.
pub(crate) fn note<'a>(
    unused: &[Unused],
    entries: impl Iterator<Item = &'a Entry>,
    findings: &mut Findings,
) {
    let mut reasons: Vec<(&str, Vec<String>)> = Vec::new();
    for entry in entries.filter(|entry| entry.is_given && entry.is_changed()) {
        let Some(Unused { why, .. }) = find(unused, entry.field) else { continue };
        match reasons.iter_mut().find(|(own, _)| own == why) {
            Some((_, keys)) => keys.push(entry.field.key()),
            None => reasons.push((why, vec![entry.field.key()])),
        }
    }
    for (why, keys) in reasons {
        let verb = if keys.len() == 1 { "is" } else { "are" };
        let message = format!("{} {verb} not used: {why}.", show::list(&keys, "and"));
        findings.info(Code::InputUnused, message);
    }
}
