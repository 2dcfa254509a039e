//! What a captured fabric has.

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::{Degree, Graph};
use fabricalc_fabric::link::LinkClass;
use fabricalc_formats::fabric::capture::Capture;
use fabricalc_model::round::at_most;
use fabricalc_model::stats::most_common;
use fabricalc_model::units::Gbps;
use serde::Serialize;

use super::changes::Changes;
use super::difference::Difference;
use super::oddities::Oddities;
use super::peers::Peers;
use crate::evidence::Source;
use crate::evidence::fabrics::Fabric;

/// What a Slurm file cannot tell is `null`.
#[derive(Serialize)]
pub struct Built {
    format: &'static str,
    /// Such as `fat-tree`, which also stands for any pattern that was not recognised.
    family: String,
    /// Linked adapter ports, or in a Slurm file nodes.
    pub hosts: usize,
    pub nodes: u32,
    pub leaves: u32,
    pub spines: u32,
    pub cores: u32,
    pub links: usize,
    host_links: usize,
    pub switch_links: usize,
    aggregation_nodes: u32,
    pub ungrouped_adapters: u32,
    /// The rate of most host links, or without any of most links.
    pub port_gbps: Option<Gbps>,
    pub worst_leaf_oversubscription: Option<f64>,
    leaves_above_1_to_1: Option<usize>,
    pub each_leaf: Vec<Leaf>,
    #[serde(flatten)]
    pub oddities: Oddities,
    /// Against the design, where there is one and the capture lists cables.
    pub design: Option<Difference>,
    /// Since an earlier capture, where there is one.
    pub changes: Option<Changes>,
    #[serde(skip)]
    pub designed_nodes: Option<u32>,
    #[serde(skip)]
    pub capture: Capture,
    #[serde(skip)]
    pub source: Source,
    /// It is the one that is shown, and held to what was ordered.
    #[serde(skip)]
    pub is_main: bool,
    #[serde(skip)]
    pub peers: Peers,
    /// For each device, the places of its links.
    #[serde(skip)]
    pub links_of: Vec<Vec<usize>>,
}

#[derive(Serialize)]
pub struct Leaf {
    pub name: String,
    pub label: String,
    pub block: u32,
    /// The first of the node ports that it serves.
    pub rail: u16,
    pub down: u32,
    pub up: u32,
    /// Host bandwidth over uplink bandwidth.
    pub oversubscription: Option<f64>,
}

impl Leaf {
    pub fn is_above(&self, ratio: f64) -> bool {
        self.oversubscription.is_some_and(|own| !at_most(own, ratio))
    }
}

impl Built {
    pub fn new(
        Fabric { capture, source, .. }: &Fabric,
        design: Option<&Graph>,
        is_main: bool,
    ) -> Self {
        let (graph, is_cabled) = (&capture.graph, capture.format.lists_cables());
        let leaf = |(device, degree): (Device, Degree)| Leaf {
            name: graph.called(device),
            label: graph.labels.get(device as usize).cloned().unwrap_or_default(),
            block: graph.groups.seat(device).block,
            rail: graph.groups.seat(device).port,
            down: degree.down,
            up: degree.up,
            oversubscription: degree.oversubscription().filter(|_| is_cabled),
        };
        let each_leaf: Vec<Leaf> =
            graph.devices(Role::Leaf).zip(graph.degrees()).map(leaf).collect();
        let above_leaves = capture.links_above_leaves as usize;
        let (host_links, peers) = (graph.host_links().len() + above_leaves, Peers::new(graph));
        Self {
            format: capture.format.name(),
            family: graph.groups.family.noun(),
            hosts: if is_cabled { host_links } else { graph.count(Role::Node) as usize },
            nodes: graph.count(Role::Node),
            leaves: graph.count(Role::Leaf),
            spines: graph.count(Role::Spine),
            cores: graph.count(Role::Core),
            links: graph.links.len() + above_leaves,
            host_links,
            switch_links: graph.switch_links().len(),
            aggregation_nodes: capture.aggregation_nodes,
            ungrouped_adapters: capture.ungrouped_adapters,
            port_gbps: graph
                .usual_rate(LinkClass::EndpointLeaf)
                .or_else(|| most_common((0..graph.links.len()).map(|link| graph.rate(link))))
                .filter(|_| capture.has_rates),
            worst_leaf_oversubscription: each_leaf
                .iter()
                .filter_map(|leaf| leaf.oversubscription)
                .reduce(f64::max),
            leaves_above_1_to_1: is_cabled
                .then(|| each_leaf.iter().filter(|leaf| leaf.is_above(1.0)).count()),
            oddities: if capture.format.is_captured() {
                Oddities::find(capture, &peers)
            } else {
                Oddities::default()
            },
            design: design
                .filter(|_| capture.format.is_captured() && capture.is_whole())
                .and_then(|design| Difference::new(graph, design)),
            changes: None,
            designed_nodes: design.map(|design| design.count(Role::Node)),
            each_leaf,
            capture: capture.clone(),
            source: *source,
            is_main,
            peers,
            links_of: graph.links_by_device(),
        }
    }

    pub fn lists_cables(&self) -> bool {
        self.capture.format.lists_cables()
    }

    /// The rate of most of the nodes' links.
    pub fn node_rate(&self) -> Option<Gbps> {
        let graph = &self.capture.graph;
        let of_nodes = graph
            .host_links()
            .iter()
            .filter(|link| self.peers.apart[link.lower as usize].is_none());
        most_common(of_nodes.map(|link| graph.type_of(link).rate))
    }

    pub fn leaf(&self, leaf: Device) -> &Leaf {
        &self.each_leaf[(leaf - self.capture.graph.switches().start) as usize]
    }

    /// The ratio that a leaf should keep within: its design's, or that of most leaves.
    pub fn allowed_ratio(&self) -> f64 {
        let usual = || most_common(self.each_leaf.iter().filter_map(|leaf| leaf.oversubscription));
        self.design
            .as_ref()
            .map(|design| design.leaf_oversubscription)
            .or_else(usual)
            .unwrap_or(1.0)
            .max(1.0)
    }
}
