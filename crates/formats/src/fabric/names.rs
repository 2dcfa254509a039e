//! Numbering names as they are met, and ordering them as people would.

use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Names(HashMap<String, usize>);

impl Names {
    /// A new name takes the next number.
    pub fn number(&mut self, name: &str) -> usize {
        let next = self.0.len();
        self.find(name).unwrap_or_else(|| {
            self.0.insert(name.to_owned(), next);
            next
        })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.get(name).copied()
    }
}

/// Each name's rank, with `node9` before `node10`. Equal names share a rank.
pub fn natural_ranks(names: &[&str]) -> Vec<usize> {
    let keys: Vec<String> = names.iter().map(|name| padded(name)).collect();
    let mut distinct: Vec<&String> = keys.iter().collect();
    distinct.sort_unstable();
    distinct.dedup();
    keys.iter().map(|key| distinct.partition_point(|other| *other < key)).collect()
}

/// Puts its length before each run of digits, so that text order is numeric order.
pub fn padded(name: &str) -> String {
    let mut key = String::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.push(char::from(b'0' + run.len().min(9) as u8));
        }
        key.extend(run.iter().map(|&byte| char::from(byte)));
    }
    key
}

/// A host's name without its domain. An address stays whole.
pub fn short_host(name: &str) -> &str {
    match name.split_once('.') {
        Some((first, _)) if first.parse::<u32>().is_err() && !is_mac(name) => first,
        _ => name,
    }
}

/// The short names that stand for several hosts, as `n0` does for `n0.rack1` and `n0.rack2`. Each
/// whole name comes with a thing that a host has only one of.
pub fn ambiguous_hosts<'a>(owned: impl Iterator<Item = (&'a str, &'a str)>) -> HashSet<&'a str> {
    let (mut owners, mut ambiguous) = (HashMap::new(), HashSet::new());
    for (host, thing) in owned.filter(|&(host, _)| short_host(host) != host) {
        if *owners.entry((short_host(host), thing)).or_insert(host) != host {
            ambiguous.insert(short_host(host));
        }
    }
    ambiguous
}

/// What the names of like hosts share: `gpu-a` of `gpu-a07`.
pub fn family(name: &str) -> String {
    name.chars().filter(|c| !c.is_ascii_digit()).map(|c| c.to_ascii_lowercase()).collect()
}

pub fn is_mac(text: &str) -> bool {
    let is_plain = text.chars().all(|c| c.is_ascii_hexdigit() || ":.-".contains(c));
    is_plain && text.len() >= 14 && text.chars().filter(char::is_ascii_hexdigit).count() == 12
}
