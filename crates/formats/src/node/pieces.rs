//! One host's output, with the tables and the JSON documents that the readers of nodes look
//! through.

use serde_json::Value;

use super::captures::Captures;
use super::table::{self, Table};
use crate::json;

pub struct Pieces<'a> {
    pub(super) text: &'a str,
    pub(super) tables: Vec<Table<'a>>,
    pub(super) documents: Vec<Value>,
}

/// The text without indentation, quoting or comment marks.
pub fn bare(text: &str) -> String {
    fabricalc_model::text::lines(text).flat_map(|(_, line)| [line, "\n"]).collect()
}

impl<'a> Pieces<'a> {
    /// The text must be [`bare`]. A damaged table or document is added to the problems of
    /// `captures`.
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
