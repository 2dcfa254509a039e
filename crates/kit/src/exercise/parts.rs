//! The parts of an answer that an embedding page shows, at once or after a guess.

use fabricalc_model::show;

use crate::message::Shown;
use crate::view::View;

/// The parts that are not blocks, each with its label.
const SENTENCE: (&str, &str) = ("sentence", "The sentence and findings");
const FIGURES: (&str, &str) = ("figures", "Key figures");
const METHOD: (&str, &str) = ("method", "Method and limits");

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parts {
    /// By default all, or with a guess none.
    pub at_once: Option<Vec<String>>,
    /// By default all.
    pub after_guess: Option<Vec<String>>,
    pub has_guess: bool,
}

impl Parts {
    /// Takes out of an answer what is not to be seen. Returns a remark on each listed part that it
    /// does not have.
    pub fn conceal(&self, shown: &mut Shown, has_guessed: bool) -> Vec<String> {
        let known: Vec<String> = of(&shown.view).into_iter().map(|(key, _)| key).collect();
        let listed = self.at_once.iter().chain(&self.after_guess).flatten();
        let is_absent = |name: &&String| {
            !name.is_empty() && !shown.view.is_partial && !known.iter().any(|key| names(name, key))
        };
        let remark = |name: &String| {
            format!(
                "This answer has no part {}; it has {}.",
                show::quoted(name),
                show::list(&known, "and")
            )
        };
        let remarks = listed.filter(is_absent).map(remark).collect();

        let lists = |list: &Option<Vec<String>>, key: &str| {
            list.as_ref().map(|list| list.iter().any(|name| names(name, key)))
        };
        let shows = |key: &str| {
            lists(&self.at_once, key).unwrap_or(!self.has_guess)
                || has_guessed && lists(&self.after_guess, key).unwrap_or(true)
        };
        let view = &mut shown.view;
        if !shows(SENTENCE.0) {
            view.sentence.clear();
            shown.findings.clear();
        }
        if !shows(FIGURES.0) {
            view.key_figures.clear();
        }
        if !shows(METHOD.0) {
            view.method.clear();
            view.leaves_out.clear();
        }
        view.blocks.retain(|block| shows(&key_of(&block.title)));
        remarks
    }
}

/// The key and the label of each part of an answer.
pub fn of(view: &View) -> Vec<(String, String)> {
    let own = |(key, label): (&str, &str)| (key.to_owned(), label.to_owned());
    let mut parts = vec![own(SENTENCE), own(FIGURES)];
    for block in &view.blocks {
        let key = key_of(&block.title);
        if !parts.iter().any(|(known, _)| *known == key) {
            parts.push((key, block.title.clone()));
        }
    }
    parts.push(own(METHOD));
    parts
}

/// A title's words up to the first that has a digit, since those follow the inputs.
fn key_of(title: &str) -> String {
    let words = title.split([' ', '-']).enumerate();
    let words = words.take_while(|(place, word)| *place == 0 || !word.contains(char::is_numeric));
    let plain = |word: &str| word.replace(|letter: char| !letter.is_alphanumeric(), "");
    words.map(|(_, word)| plain(word).to_lowercase()).collect::<Vec<_>>().join("-")
}

fn names(name: &str, key: &str) -> bool {
    key_of(name.trim()) == key
}
