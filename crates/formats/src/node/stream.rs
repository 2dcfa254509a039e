//! One host's output, with the tables and the JSON documents that readers look through.

use std::collections::HashMap;

use fabricalc_model::text;
use serde_json::Value;

use super::captures::{Captures, MOST_CAPTURES};
use super::table::{self, Table};
use crate::json;

pub struct Stream<'a> {
    pub(super) text: &'a str,
    pub(super) tables: Vec<Table<'a>>,
    pub(super) documents: Vec<Value>,
}

impl<'a> Stream<'a> {
    /// A damaged table or document is added to the problems of `captures`.
    pub fn new(text: &'a str, is_labelled: bool, captures: &mut Captures) -> Self {
        let may_have_tables = text.contains("GPU") || text.contains("TABLE");
        let tables = if may_have_tables { table::tables(text, captures) } else { Vec::new() };
        let mut found = json::documents(text);
        if is_labelled && found.first().is_some_and(Result::is_err) {
            // A parallel shell may break a long line and label each piece.
            found = text
                .find('{')
                .map(|start| json::documents(&text[start..].replace('\n', "")))
                .unwrap_or_default();
        }
        let mut documents = Vec::new();
        for document in found {
            match document {
                Ok(document) => documents.push(document),
                Err(problem) => captures.problems.push(problem),
            }
        }
        Self { text, tables, documents }
    }
}

/// What to call the host behind a label. `srun` labels lines with a task's number.
pub fn origin(label: &str) -> String {
    if label.parse::<u32>().is_ok() { format!("task {label}") } else { label.to_owned() }
}

/// The text without quoting. If a parallel shell has labelled its lines (`node7: ...`), one text
/// for each label.
pub fn by_label(text: &str) -> Vec<(Option<&str>, String)> {
    fn labelled(line: &str) -> Option<(&str, &str)> {
        let (label, rest) = line.split_once(':')?;
        let is_name = !label.is_empty()
            && label.len() < 80
            && label.bytes().all(|c| c.is_ascii_alphanumeric() || b"._-".contains(&c));
        (is_name && (rest.is_empty() || rest.starts_with([' ', '\t'])))
            .then(|| (label, rest.trim_start()))
    }
    let sample: Vec<&str> =
        text::lines(text).map(|(_, line)| line).filter(|line| !line.is_empty()).take(200).collect();
    let mut labels: Vec<(&str, &str)> = sample.iter().copied().filter_map(labelled).collect();
    // The `key: value` lines of an environment report look labelled too, but a shell's labels
    // repeat or lead to JSON.
    let repeats = |label| labels.iter().filter(|(other, _)| *other == label).count() > 1;
    labels = labels
        .iter()
        .copied()
        .filter(|&(label, rest)| rest.starts_with('{') || repeats(label))
        .collect();
    if labels.is_empty() || labels.len() * 3 < sample.len() * 2 {
        return vec![(None, text::lines(text).flat_map(|(_, line)| [line, "\n"]).collect())];
    }
    let (mut places, mut streams) = (HashMap::new(), Vec::new());
    for (label, rest) in text::lines(text).filter_map(|(_, line)| labelled(line)) {
        let place = *places.entry(label).or_insert(streams.len());
        if place == streams.len() {
            streams.push((Some(label), String::new()));
        }
        streams[place].1.extend([rest, "\n"]);
        if streams.len() > 2 * MOST_CAPTURES {
            break;
        }
    }
    streams
}
