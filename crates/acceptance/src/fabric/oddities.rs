//! What is wrong with a fabric on its own evidence: parts that differ from their peers.

use std::collections::{BTreeMap, BTreeSet};

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::link::LinkClass;
use fabricalc_formats::fabric::capture::Capture;
use fabricalc_model::stats::most_common;
use serde::Serialize;

use super::list::{List, link_name, whereabouts};
use crate::codes::Code;

#[derive(Default, Serialize)]
pub struct Oddities {
    pub absent_leaves: List,
    slow_links: List,
    uneven_spines: List,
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
}

impl Oddities {
    pub fn find(capture: &Capture) -> Self {
        let (graph, mut found) = (&capture.graph, Self::default());
        found.find_gaps(capture);
        found.compare_links(graph);
        found.compare_spines(graph);
        for &(link, home) in &graph.groups.strays {
            found.odd_links.insert(link);
            let detail = || {
                format!("{}; that rail is on {}", whereabouts(graph, link), graph.describe(home))
            };
            found.wrong_rail.add(|| (link_name(graph, link), detail()));
        }
        found
    }

    /// Each kind of oddity with its code and its title.
    pub fn lists(&self) -> [(&List, Code, &'static str); 5] {
        [
            (&self.absent_leaves, Code::AbsentLeaf, "Missing leaves"),
            (&self.slow_links, Code::SlowLink, "Links below their peers' rate"),
            (&self.wrong_rail, Code::WrongRail, "Host links on the wrong rail"),
            (&self.uneven_spines, Code::UnevenSpines, "Spines with fewer links than their peers"),
            (&self.sideways_links, Code::SidewaysLink, "Links within a tier"),
        ]
    }

    /// A block that has at least half the rails evidently lacks the others.
    fn find_gaps(&mut self, Capture { graph, ungrouped_adapters, .. }: &Capture) {
        let (groups, blocks) = (&graph.groups, graph.groups.blocks());
        let rail = |&leaf: &Device| groups.seat(leaf).port;
        let rails: BTreeSet<u16> =
            blocks.iter().filter(|leaves| leaves.len() > 1).flatten().map(rail).collect();
        let with_nodes = graph
            .endpoints()
            .iter()
            .map(|link| groups.seat(link.upper).block + 1)
            .max()
            .unwrap_or(0);
        for (block, leaves) in blocks.iter().enumerate().take(with_nodes as usize) {
            let is_placed = leaves.len() > 1 || *ungrouped_adapters == 0;
            if !is_placed || leaves.len() >= rails.len() || leaves.len() * 2 < rails.len() {
                continue;
            }
            for &gap in rails.iter().filter(|&&gap| leaves.iter().all(|leaf| rail(leaf) != gap)) {
                self.gaps.insert((block, gap));
                let detail =
                    || format!("No leaf serves it; the block has {}", graph.describe(leaves[0]));
                self.absent_leaves.add(|| (format!("rail {gap} of block {block}"), detail()));
            }
        }
        self.rails = rails.into_iter().collect();
    }

    /// A link's peers are the links of its class.
    fn compare_links(&mut self, graph: &Graph) {
        let mut usual_rates = BTreeMap::new();
        for link in 0..graph.links.len() {
            let (class, rate) = (graph.class(link), graph.rate(link));
            let usual = *usual_rates
                .entry(class)
                .or_insert_with(|| graph.usual_rate(class).unwrap_or(rate));
            if rate < usual {
                self.odd_links.insert(link);
                let detail = || format!("{}: {rate}, not {usual}", whereabouts(graph, link));
                self.slow_links.add(|| (link_name(graph, link), detail()));
            }
            if class == LinkClass::Local {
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
                let detail = || {
                    format!(
                        "{} has {down} links down, where its fullest peer has {most}",
                        graph.describe(spine)
                    )
                };
                self.uneven_spines.add(|| (graph.name(spine).to_string(), detail()));
            }
        }
    }
}
