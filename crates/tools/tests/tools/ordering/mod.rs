//! A design as it is ordered: against vendors' tables, hand-worked figures, and its own exports.

mod as_planned;
mod floor;
mod growth;
mod hand_over;
mod misfits;
mod networks;
mod prices;

use std::collections::HashMap;

use serde_json::Value;

use crate::export;

type Row = HashMap<String, String>;

/// An export that is CSV.
fn rows(design: &str, format: &str) -> Vec<Row> {
    parse(export(design, format).as_bytes())
}

fn parse(bytes: &[u8]) -> Vec<Row> {
    csv::Reader::from_reader(bytes).deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// How many of a part a bill installs, over all its lengths.
fn installed(bill: &Value, part: &str) -> u64 {
    let lines = bill.as_array().unwrap().iter().filter(|line| line["part"] == part);
    lines.map(|line| line["installed"].as_u64().unwrap()).sum()
}
