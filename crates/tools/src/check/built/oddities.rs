//! What is wrong with a fabric on its own evidence: parts that differ from their peers.

use fabricalc_fabric::graph::{Device, Graph, Role};
use fabricalc_formats::fabric::seating::Seating;
use fabricalc_formats::fabric::{Capture, links_by_device, most_common};
use fabricalc_model::{order, show};
use serde::Serialize;

use super::{List, link_name, whereabouts};

#[derive(Default, Serialize)]
pub struct Oddities {
    pub(super) absent_leaves: List,
    pub(super) slow_links: List,
    pub(super) uneven_spines: List,
    pub(super) wrong_rail: List,
    /// Links between two switches of one tier.
    pub(super) sideways_links: List,
    /// The rails that blocks of several leaves have.
    #[serde(skip)]
    pub rails: Vec<u64>,
    /// Each absent leaf's block and rail, rising.
    #[serde(skip)]
    pub gaps: Vec<(usize, u64)>,
    /// The slow and the misplaced links, and the uneven spines, rising.
    #[serde(skip)]
    pub odd_links: Vec<u64>,
    #[serde(skip)]
    pub odd_spines: Vec<Device>,
}

impl Oddities {
    pub fn find(capture: &Capture, seating: &Seating) -> Self {
        let (graph, mut found) = (&capture.graph, Self::default());
        found.find_gaps(capture, seating);
        found.compare_links(graph);
        found.compare_spines(graph);
        for &(link, home) in &seating.strays {
            found.odd_links.push(link as u64);
            let detail = || format!("{}; that rail is on {}", whereabouts(graph, link), graph.describe(home));
            found.wrong_rail.add(&|| (link_name(graph, link), detail()));
        }
        found.odd_links = order::distinct(found.odd_links);
        found
    }

    /// A block that has at least half the rails evidently lacks the others.
    fn find_gaps(&mut self, Capture { graph, ungrouped_adapters, .. }: &Capture, seating: &Seating) {
        let first_leaf = graph.switches().start;
        let rail = |&leaf: &Device| u64::from(seating.rail[(leaf - first_leaf) as usize]);
        let shared: Vec<u64> = seating.blocks.iter().filter(|leaves| leaves.len() > 1).flatten().map(rail).collect();
        self.rails = order::distinct(shared);
        let last_of_nodes =
            graph.endpoints().iter().map(|link| seating.block[(link.upper - first_leaf) as usize]).max();
        for (block, leaves) in seating.blocks.iter().enumerate().take(last_of_nodes.map_or(0, |last| last + 1)) {
            let is_placed = leaves.len() > 1 || *ungrouped_adapters == 0;
            if is_placed && leaves.len() < self.rails.len() && leaves.len() * 2 >= self.rails.len() {
                for &gap in self.rails.iter().filter(|&&gap| leaves.iter().all(|leaf| rail(leaf) != gap)) {
                    self.gaps.push((block, gap));
                    let detail = || ["No leaf serves it; the block has ", &graph.describe(leaves[0])].concat();
                    self.absent_leaves.add(&|| (format!("rail {gap} of block {block}"), detail()));
                }
            }
        }
    }

    /// A link's peers are the links of its tier.
    fn compare_links(&mut self, graph: &Graph) {
        let mut rates = [Vec::new(), Vec::new(), Vec::new()];
        graph.link_gbps.iter().enumerate().for_each(|(link, &gbps)| rates[graph.tier_of_link(link)].push(gbps));
        let usual = rates.map(|rates| most_common(&rates).unwrap_or(0.0));
        for (place, link) in graph.links.iter().enumerate() {
            let usual = usual[graph.tier_of_link(place)];
            if let Some(&gbps) = graph.link_gbps.get(place).filter(|&&gbps| gbps < usual) {
                self.odd_links.push(place as u64);
                let detail =
                    || format!("{}: {}, not {}", whereabouts(graph, place), show::gbps(gbps), show::gbps(usual));
                self.slow_links.add(&|| (link_name(graph, place), detail()));
            }
            if graph.role(link.lower) == graph.role(link.upper) {
                self.sideways_links.add(&|| (link_name(graph, place), whereabouts(graph, place)));
            }
        }
    }

    /// A spine's peers are the other spines of its leaves.
    fn compare_spines(&mut self, graph: &Graph) {
        let (links, degrees) = (links_by_device(graph), graph.degrees());
        let fullest_above = |leaf: Device| {
            let spines = links[leaf as usize].iter().map(|&link| graph.links[link].upper);
            spines.filter(|&spine| graph.role(spine) == Role::Spine).map(|spine| degrees[spine as usize].down).max()
        };
        let fullest: Vec<Option<u16>> = graph.devices(Role::Leaf).map(fullest_above).collect();
        for spine in graph.devices(Role::Spine) {
            let below = links[spine as usize].iter().map(|&link| graph.links[link].lower - graph.switches().start);
            let said: Vec<f64> = below.filter_map(|leaf| Some(f64::from((*fullest.get(leaf as usize)?)?))).collect();
            let (down, most) = (degrees[spine as usize].down, most_common(&said).unwrap_or(0.0) as u16);
            if down < most {
                self.odd_spines.push(spine);
                let detail =
                    || format!("{} has {down} links down, where its fullest peer has {most}", graph.describe(spine));
                self.uneven_spines.add(&|| (graph.name(spine).to_string(), detail()));
            }
        }
    }
}
