//! Lists of a fabric's parts, named so that they can be found.

use fabricalc_fabric::graph::Graph;
use serde::Serialize;

use crate::atlas::Wire;

/// Further items are counted, not listed.
const MOST_ITEMS: usize = 1000;

#[derive(Default, Serialize)]
pub struct List {
    pub count: usize,
    pub items: Vec<Item>,
}

#[derive(Serialize)]
pub struct Item {
    pub name: String,
    pub detail: String,
}

impl List {
    /// `item` gives a name and a detail, if there is room for them.
    pub(super) fn add(&mut self, item: impl FnOnce() -> (String, String)) {
        self.count += 1;
        if self.count <= MOST_ITEMS {
            let (name, detail) = item();
            self.items.push(Item { name, detail });
        }
    }
}

/// A link as `fail` takes it: `leaf01:33-spine02:1`.
pub fn link_name(graph: &Graph, link: usize) -> String {
    wire_name(&Wire::of_link(graph, link))
}

pub fn wire_name(Wire { ends: [a, b], .. }: &Wire) -> String {
    format!("{}:{}-{}:{}", a.device, a.port, b.device, b.port)
}

/// A link as someone at the rack finds it.
pub fn whereabouts(graph: &Graph, link: usize) -> String {
    Wire::of_link(graph, link).to_string()
}
