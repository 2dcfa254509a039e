//! What a fabric lacks, and what it has besides, against its design.

use fabricalc_fabric::graph::{Device, Graph, Role};
use fabricalc_fabric::survey::survey;
use serde::Serialize;

use super::matching::Matching;
use super::{List, link_name, whereabouts};

/// What is missing has the design's names, and what is extra the capture's.
#[derive(Default, Serialize)]
pub struct Difference {
    pub(super) missing_switches: List,
    pub(super) missing_cables: List,
    pub(super) missing_hosts: List,
    pub(super) extra_switches: List,
    pub(super) extra_cables: List,
    pub(super) extra_hosts: List,
    /// On the design's fullest leaf.
    #[serde(skip)]
    pub leaf_oversubscription: f64,
    /// For each captured device, how many of its cables are missing.
    #[serde(skip)]
    pub lacking: Vec<u32>,
}

impl Difference {
    pub fn new(built: &Graph, design: &Graph) -> Self {
        let matching = Matching::new(built, design);
        let (is_planned, is_found) = match_links(&matching);
        let mut difference = Self {
            leaf_oversubscription: survey(design).leaf_oversubscription.unwrap_or(1.0),
            lacking: vec![0; built.ports.len()],
            ..Self::default()
        };
        let as_built = |device: Device| match matching.design.twins[device as usize] {
            Some(twin) => built.describe(twin),
            None => ["the design's ", &design.describe(device)].concat(),
        };
        for (place, link) in design.links.iter().enumerate().filter(|&(place, _)| !is_found[place]) {
            let ends = [link.lower, link.upper].map(|device| matching.design.twins[device as usize]);
            ends.into_iter().flatten().for_each(|twin| difference.lacking[twin as usize] += 1);
            let detail = || ["From ", &as_built(link.lower), " to ", &as_built(link.upper)].concat();
            difference.missing_cables.add(&|| (link_name(design, place), detail()));
        }
        for place in (0..built.links.len()).filter(|&place| !is_planned[place]) {
            difference.extra_cables.add(&|| (link_name(built, place), whereabouts(built, place)));
        }
        let sides = [
            (&matching.design, &is_found, [&mut difference.missing_hosts, &mut difference.missing_switches]),
            (&matching.built, &is_planned, [&mut difference.extra_hosts, &mut difference.extra_switches]),
        ];
        for (side, is_matched, lists) in sides {
            for (device, links) in (0..).zip(&side.links) {
                if side.twins[device as usize].is_none() && links.iter().all(|&link| !is_matched[link]) {
                    let list = &mut *lists[usize::from(side.graph.role(device) >= Role::Leaf)];
                    let detail = || {
                        links.first().map_or(String::new(), |&link| {
                            ["Its first cable is ", &whereabouts(side.graph, link)].concat()
                        })
                    };
                    list.add(&|| (side.graph.name(device).to_string(), detail()));
                }
            }
        }
        difference
    }

    /// Each list, whether it is missing or extra, and what it holds.
    pub(super) fn lists(&self) -> [(&List, &'static str, &'static str); 6] {
        [
            (&self.missing_switches, "missing", "switch"),
            (&self.missing_hosts, "missing", "host"),
            (&self.missing_cables, "missing", "cable"),
            (&self.extra_switches, "extra", "switch"),
            (&self.extra_hosts, "extra", "host"),
            (&self.extra_cables, "extra", "cable"),
        ]
    }
}

/// Which captured links the design has, and which of the design's were captured. Matched devices choose before lone
/// adapters, and a link on the design's own port before one on another.
fn match_links(Matching { built, design, .. }: &Matching) -> (Vec<bool>, Vec<bool>) {
    let (mut is_planned, mut is_found) = (vec![false; built.graph.links.len()], vec![false; design.graph.links.len()]);
    for (takes_lone, needs_port) in [(false, true), (false, false), (true, true), (true, false)] {
        for (link, is_planned) in built.graph.links.iter().zip(&mut is_planned).filter(|(_, is_planned)| !**is_planned)
        {
            let is_lone = link.lower < built.graph.switches().start && built.links[link.lower as usize].len() == 1;
            let (lower, Some(upper)) = (built.twins[link.lower as usize], built.twins[link.upper as usize]) else {
                continue;
            };
            let fits = |&&other: &&usize| {
                let planned = design.graph.links[other];
                let is_same_end =
                    if is_lone { planned.lower < design.graph.switches().start } else { Some(planned.lower) == lower };
                is_same_end
                    && planned.upper == upper
                    && !is_found[other]
                    && (!needs_port || planned.upper_port == link.upper_port)
            };
            if is_lone == takes_lone
                && let Some(&other) = design.links[lower.unwrap_or(upper) as usize].iter().find(fits)
            {
                (*is_planned, is_found[other]) = (true, true);
            }
        }
    }
    (is_planned, is_found)
}
