//! A whole fabric as it was built: what it has, what is odd about it, and how it differs from its design.

mod difference;
mod findings;
mod matching;
mod oddities;
mod pictures;
pub mod sample;
mod view;

use fabricalc_fabric::graph::{Device, Graph, Role};
use fabricalc_formats::fabric::Capture;
use fabricalc_formats::fabric::seating::Seating;
use serde::Serialize;

use self::difference::Difference;
use self::oddities::Oddities;
use crate::fabric::FabricInput;
use crate::report::Refusal;
use crate::tool::Job;

/// Further items are counted, not listed.
const MOST_ITEMS: usize = 1000;

/// What a Slurm file cannot tell is `null`.
#[derive(Serialize)]
pub struct Built {
    format: &'static str,
    /// Linked adapter ports, or in a Slurm file nodes.
    hosts: usize,
    nodes: u32,
    leaves: u32,
    spines: u32,
    cores: u32,
    links: usize,
    host_links: usize,
    switch_links: usize,
    aggregation_nodes: u32,
    ungrouped_adapters: u32,
    port_gbps: Option<f64>,
    worst_leaf_oversubscription: Option<f64>,
    leaves_above_1_to_1: Option<usize>,
    each_leaf: Vec<Leaf>,
    #[serde(flatten)]
    oddities: Oddities,
    design: Option<Difference>,
    #[serde(skip)]
    capture: Capture,
    #[serde(skip)]
    seating: Seating,
    #[serde(skip)]
    selected: Option<Device>,
}

#[derive(Serialize)]
struct Leaf {
    name: String,
    label: String,
    block: usize,
    rail: u16,
    down: u32,
    up: u32,
    /// Host bandwidth over uplink bandwidth.
    oversubscription: Option<f64>,
}

#[derive(Default, Serialize)]
struct List {
    count: usize,
    items: Vec<Item>,
}

#[derive(Serialize)]
struct Item {
    name: String,
    detail: String,
}

impl List {
    /// `item` gives a name and a detail, if there is room for them.
    fn add(&mut self, item: &dyn Fn() -> (String, String)) {
        self.count += 1;
        if self.count <= MOST_ITEMS {
            let (name, detail) = item();
            self.items.push(Item { name, detail });
        }
    }
}

impl Leaf {
    fn is_above(&self, ratio: f64) -> bool {
        self.oversubscription.is_some_and(|own| own > ratio + 1e-9)
    }
}

impl Built {
    pub fn new(capture: Option<Capture>, input: &super::Input, job: &mut Job) -> Result<Option<Self>, Refusal> {
        let design = input.design.as_deref().map(|link| FabricInput::from_link("design", link)).transpose()?;
        let Some(capture) = capture else { return Ok(None) };
        let (graph, is_cabled) = (&capture.graph, capture.format.lists_cables());
        let seating = Seating::of(graph);
        let each_leaf = leaves(graph, &seating, is_cabled);
        let host_links = graph.links.partition_point(|link| link.lower < graph.switches().start);
        let design = design.map(|design| design.design(job)).transpose()?;
        let selected = input.show_leaf.map(|leaf| {
            graph.devices(Role::Leaf).nth(leaf as usize).ok_or_else(|| {
                let last = graph.count(Role::Leaf) - 1;
                Refusal::of("show-leaf", format!("{leaf} is past the last leaf here, {last}")).try_values([0])
            })
        });
        let built = Self {
            format: capture.format.name(),
            hosts: if is_cabled { host_links } else { graph.count(Role::Node) as usize },
            nodes: graph.count(Role::Node),
            leaves: graph.count(Role::Leaf),
            spines: graph.count(Role::Spine),
            cores: graph.count(Role::Core),
            links: graph.links.len(),
            host_links,
            switch_links: graph.links.len() - host_links,
            aggregation_nodes: capture.aggregation_nodes,
            ungrouped_adapters: capture.ungrouped_adapters,
            port_gbps: capture.has_rates.then_some(graph.port_gbps),
            worst_leaf_oversubscription: each_leaf.iter().filter_map(|leaf| leaf.oversubscription).reduce(f64::max),
            leaves_above_1_to_1: is_cabled.then(|| each_leaf.iter().filter(|leaf| leaf.is_above(1.0)).count()),
            oddities: if is_cabled { Oddities::find(&capture, &seating) } else { Oddities::default() },
            design: design.as_ref().filter(|_| is_cabled).map(|design| Difference::new(graph, &design.graph)),
            selected: selected.transpose()?,
            each_leaf,
            seating,
            capture,
        };
        findings::note(&built, design.as_ref().map(|design| &design.graph), job);
        Ok(Some(built))
    }

    fn leaf(&self, leaf: Device) -> &Leaf {
        &self.each_leaf[(leaf - self.capture.graph.switches().start) as usize]
    }

    /// The ratio that a leaf should keep within: its design's, or 1.
    fn allowed_ratio(&self) -> f64 {
        self.design.as_ref().map_or(1.0, |design| design.leaf_oversubscription.max(1.0))
    }

    fn oversubscribed(&self) -> usize {
        self.each_leaf.iter().filter(|leaf| leaf.is_above(self.allowed_ratio())).count()
    }
}

fn leaves(graph: &Graph, seating: &Seating, is_cabled: bool) -> Vec<Leaf> {
    let range = graph.devices(Role::Leaf);
    // Down and up: how many links, and their capacity.
    let mut totals = vec![[(0, 0.0); 2]; range.len()];
    for (place, link) in graph.links.iter().enumerate() {
        let (leaf, side) = if link.lower < range.start { (link.upper, 0) } else { (link.lower, 1) };
        if leaf < range.end && (side == 0 || link.upper >= range.end) {
            let total = &mut totals[(leaf - range.start) as usize][side];
            *total = (total.0 + 1, total.1 + graph.capacity(place));
        }
    }
    let leaf = |(place, device): (usize, Device)| {
        let [down, up] = totals[place];
        Leaf {
            name: graph.name(device).to_string(),
            label: graph.labels.get(device as usize).cloned().unwrap_or_default(),
            block: seating.block[place],
            rail: seating.rail[place],
            down: down.0,
            up: up.0,
            oversubscription: (is_cabled && up.0 > 0).then(|| down.1 / up.1),
        }
    };
    range.enumerate().map(leaf).collect()
}

/// A link as the cable list has it, with ports counted from 0: `leaf0:32-spine0:0`.
fn link_name(graph: &Graph, link: usize) -> String {
    let link = graph.links[link];
    format!("{}:{}-{}:{}", graph.name(link.lower), link.lower_port, graph.name(link.upper), link.upper_port)
}

/// A link as someone at the rack finds it, with switches' ports counted from 1.
fn whereabouts(graph: &Graph, link: usize) -> String {
    let link = graph.links[link];
    let (noun, port) = if link.lower < graph.switches().start { ("rail", 0) } else { ("port", 1) };
    let (lower, upper) = (graph.describe(link.lower), graph.describe(link.upper));
    format!("{lower} {noun} {} to {upper} port {}", link.lower_port + port, link.upper_port + 1)
}
