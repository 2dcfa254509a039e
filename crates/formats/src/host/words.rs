//! What the readers of hosts share.

use crate::found::{Content, Found};

/// The two sides of `Key : value`.
pub fn key_and_value(line: &str) -> Option<(&str, &str)> {
    line.split_once(':').map(|(key, value)| (key.trim(), value.trim()))
}

/// The number with which a value starts, as in `200 Gb/sec` or `32GT/s`.
pub fn leading_number(value: &str) -> Option<f64> {
    let end = value.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(value.len());
    value[..end].parse().ok().filter(|&number: &f64| number < 1e12)
}

/// Adds a list of one host's parts. Where a part comes again, another host's list has begun.
pub fn add_each_host<T, K: Eq + std::hash::Hash>(
    found: &mut Found,
    format: &str,
    parts: Vec<T>,
    line_and_key: impl Fn(&T) -> (usize, Option<K>),
    content: fn(Vec<T>) -> Content,
) {
    let (mut keys, mut own, mut first) = (std::collections::HashSet::new(), Vec::new(), 0);
    for part in parts {
        let (line, key) = line_and_key(&part);
        if key.as_ref().is_some_and(|key| keys.contains(key)) {
            found.add(format, first, content(std::mem::take(&mut own)));
            keys.clear();
        }
        keys.extend(key);
        if own.is_empty() {
            first = line;
        }
        own.push(part);
    }
    if !own.is_empty() {
        found.add(format, first, content(own));
    }
}
