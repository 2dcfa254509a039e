//! Lists of a fabric's parts, named so that they can be found.

use fabricalc_fabric::graph::Graph;
use serde::Serialize;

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

/// A link as the cable list has it, with ports counted from 0: `leaf0:32-spine0:0`.
pub fn link_name(graph: &Graph, link: usize) -> String {
    let link = graph.links[link];
    format!(
        "{}:{}-{}:{}",
        graph.name(link.lower),
        link.lower_port,
        graph.name(link.upper),
        link.upper_port
    )
}

/// A link as someone at the rack finds it, with switches' ports counted from 1.
pub fn whereabouts(graph: &Graph, link: usize) -> String {
    let link = graph.links[link];
    let near = if graph.role(link.lower).is_switch() {
        format!("port {}", link.lower_port + 1)
    } else {
        format!("rail {}", link.lower_port)
    };
    format!(
        "{} {near} to {} port {}",
        graph.describe(link.lower),
        graph.describe(link.upper),
        link.upper_port + 1
    )
}
