//! Telling a value that was meant from one that was passed on the way to another.
//!
//! Typing `2o48` passes through `2`, and `30.000` through `30.00`. Neither is a last good value to
//! fall back on, so each keystroke is applied to the draft as it was before the word was begun.

use crate::draft::Draft;

/// A word that is being typed into one control.
#[derive(Clone, Debug)]
pub struct Word {
    text: String,
    before: Draft,
}

impl Word {
    /// Makes `draft` ready for the control's new text. `word` is what the last keystroke gave.
    pub fn go_on(word: Option<Self>, text: &str, draft: &mut Draft) -> Self {
        let before = match word.filter(|word| is_one_keystroke(&word.text, text)) {
            // One stray letter after a number leaves that number as what was meant.
            Some(word) if ends_in_a_stray_letter(&word.text, text) => word.before,
            Some(word) => {
                draft.clone_from(&word.before);
                word.before
            }
            None => draft.clone(),
        };
        Self { text: text.to_owned(), before }
    }
}

fn ends_in_a_stray_letter(before: &str, after: &str) -> bool {
    after.strip_prefix(before).is_some_and(|added| added.chars().all(char::is_alphabetic))
}

/// Whether one character was put in or taken out.
fn is_one_keystroke(before: &str, after: &str) -> bool {
    before.chars().count().abs_diff(after.chars().count()) == 1
        && strsim::levenshtein(before, after) == 1
}
