//! What is wrong with a fabric on its own evidence: parts that differ from their peers.

use std::collections::{BTreeMap, BTreeSet};

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::link::LinkClass;
use fabricalc_fabric::recognise::flaws::{self, Flaw};
use fabricalc_formats::fabric::capture::Capture;
use fabricalc_model::stats::most_common;
use fabricalc_model::units::Gbps;
use serde::Serialize;

use super::list::{List, link_name, whereabouts};
use super::peers::Peers;
use crate::case::yardstick;

#[derive(Default, Serialize)]
pub struct Oddities {
    pub absent_leaves: List,
    slow_links: List,
    pub uneven_spines: List,
    wrong_rail: List,
    /// Links between two switches of one tier.
    sideways_links: List,
    /// The rails that blocks of several leaves have, each by its first node port, rising.
    #[serde(skip)]
    pub rails: Vec<u16>,
    /// Each absent leaf's block and rail.
    #[serde(skip)]
    pub gaps: BTreeSet<(usize, u16)>,
    /// The slow and the misplaced links.
    #[serde(skip)]
    pub odd_links: BTreeSet<usize>,
    #[serde(skip)]
    pub odd_spines: Vec<Device>,
    #[serde(skip)]
    pub slow: Vec<SlowLink>,
    /// Each node's link that is on another rail's leaf, and the leaf of its own rail.
    #[serde(skip)]
    pub strays: Vec<(usize, Device)>,
    /// Where a dragonfly or a torus departs from its own pattern.
    #[serde(skip)]
    pub flaws: Vec<Flaw>,
    /// The groups of a dragonfly that lack a switch.
    #[serde(skip)]
    pub small_groups: Vec<u32>,
}

pub struct SlowLink {
    pub link: usize,
    pub expected: Gbps,
    /// At least three in four of its peers have that rate.
    pub is_rare: bool,
}

impl Oddities {
    pub fn find(capture: &Capture, peers: &Peers) -> Self {
        let graph = &capture.graph;
        let mut found = Self { flaws: flaws::find(graph), ..Self::default() };
        for flaw in &found.flaws {
            if let Flaw::SmallGroup { first, .. } = *flaw {
                found.small_groups.push(graph.groups.group(first));
            }
        }
        if capture.is_whole() {
            // Only a fat-tree has a leaf for each rail.
            if graph.groups.family == Family::Tree {
                found.find_gaps(capture, peers);
            }
            found.compare_spines(graph);
            found.odd_links.extend(flaws::strays(&found.flaws));
        }
        found.compare_links(graph, peers);
        for &(link, home) in graph
            .groups
            .strays
            .iter()
            .filter(|stray| peers.is_node(graph, graph.links[stray.0].lower))
        {
            found.strays.push((link, home));
            found.odd_links.insert(link);
            let detail =
                || format!("{}; that rail is on {}", whereabouts(graph, link), graph.called(home));
            found.wrong_rail.add(|| (link_name(graph, link), detail()));
        }
        found
    }

    /// A block that has at least half the rails evidently lacks the others, unless those share its
    /// leaves.
    fn find_gaps(&mut self, Capture { graph, ungrouped_adapters, .. }: &Capture, peers: &Peers) {
        let (groups, blocks) = (&graph.groups, graph.groups.blocks());
        let rail = |&leaf: &Device| groups.seat(leaf).port;
        let rails: BTreeSet<u16> =
            blocks.iter().filter(|leaves| leaves.len() > 1).flatten().map(rail).collect();
        let of_nodes =
            graph.endpoints().iter().filter(|link| peers.apart[link.lower as usize].is_none());
        // For each block that has nodes, how many links it has from each of their ports.
        let mut served = BTreeMap::<usize, BTreeMap<u16, usize>>::new();
        for link in of_nodes {
            let block = served.entry(groups.seat(link.upper).block as usize).or_default();
            *block.entry(link.lower_port).or_default() += 1;
        }
        for (&block, ports) in &served {
            let (leaves, nodes) = (&blocks[block], ports.values().copied().max().unwrap_or(0));
            let shares_a_leaf =
                |port: u16| ports.get(&port).is_some_and(|&links| 2 * links > nodes);
            let is_placed = leaves.len() > 1 || *ungrouped_adapters == 0;
            if !is_placed || leaves.len() >= rails.len() || leaves.len() * 2 < rails.len() {
                continue;
            }
            let has_leaf = |port: u16| leaves.iter().any(|leaf| rail(leaf) == port);
            for &gap in rails.iter().filter(|&&gap| !has_leaf(gap) && !shares_a_leaf(gap)) {
                self.gaps.insert((block, gap));
                let detail =
                    || format!("No leaf serves it; the block has {}", graph.called(leaves[0]));
                self.absent_leaves.add(|| (format!("rail {gap} of block {block}"), detail()));
            }
        }
        self.rails = rails.into_iter().collect();
    }

    /// A link's peers are the links of its class, and for a host's those of hosts of its kind.
    fn compare_links(&mut self, graph: &Graph, peers: &Peers) {
        let kind = |link: usize| {
            (
                graph.class(link),
                peers.apart.get(graph.links[link].lower as usize).and_then(Option::as_ref),
            )
        };
        let mut rates = BTreeMap::<_, Vec<f64>>::new();
        for link in 0..graph.links.len() {
            rates.entry(kind(link)).or_default().push(graph.rate(link).0);
        }
        let expect = |(kind, rates): (_, Vec<f64>)| {
            let usual = yardstick(rates.iter().copied()).unwrap_or(0.0);
            (
                kind,
                (
                    Gbps(usual),
                    4 * rates.iter().filter(|&&rate| rate < usual).count() <= rates.len(),
                ),
            )
        };
        let expected: BTreeMap<_, _> = rates.into_iter().map(expect).collect();
        for link in 0..graph.links.len() {
            let (class, rate, (usual, is_rare)) =
                (graph.class(link), graph.rate(link), expected[&kind(link)]);
            if rate < usual {
                self.slow.push(SlowLink { link, expected: usual, is_rare });
                self.odd_links.insert(link);
                let detail = || format!("{}: {rate}, not {usual}", whereabouts(graph, link));
                self.slow_links.add(|| (link_name(graph, link), detail()));
            }
            if class == LinkClass::Local && graph.groups.family == Family::Tree {
                self.sideways_links.add(|| (link_name(graph, link), whereabouts(graph, link)));
            }
        }
    }

    /// A spine's peers are the other spines of its leaves.
    fn compare_spines(&mut self, graph: &Graph) {
        let (degrees, first_switch) = (graph.degrees(), graph.switches().start);
        let down = |spine: Device| degrees[(spine - first_switch) as usize].down;
        let uplinks =
            || graph.links.iter().filter(|link| graph.type_of(link).class == LinkClass::LeafSpine);
        let mut fullest_above = vec![0; graph.ports.len()];
        for link in uplinks() {
            let fullest = &mut fullest_above[link.lower as usize];
            *fullest = down(link.upper).max(*fullest);
        }
        let mut said = vec![Vec::new(); graph.ports.len()];
        for link in uplinks() {
            said[link.upper as usize].push(fullest_above[link.lower as usize]);
        }
        for spine in graph.devices(Role::Spine) {
            let (down, most) =
                (down(spine), most_common(said[spine as usize].iter().copied()).unwrap_or(0));
            if down < most {
                self.odd_spines.push(spine);
                let detail =
                    || format!("It has {down} links down, where its fullest peer has {most}");
                self.uneven_spines.add(|| (graph.called(spine), detail()));
            }
        }
    }
}
