//! What a fabric lacks, and what it has besides, against its design.

use fabricalc_fabric::device::Device;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::link::LinkClass;
use fabricalc_fabric::survey::survey;
use fabricalc_formats::fabric::capture::Capture;
use fabricalc_model::show;
use fabricalc_model::units::Gbps;
use serde::Serialize;

use super::list::{List, link_name, whereabouts};
use super::matching::Matching;

/// What is missing has the design's names, and what is extra the capture's.
#[derive(Default, Serialize)]
pub struct Difference {
    pub missing_switches: List,
    pub missing_cables: List,
    pub missing_hosts: List,
    pub extra_switches: List,
    pub extra_cables: List,
    pub extra_hosts: List,
    /// On the design's fullest leaf.
    #[serde(skip)]
    pub leaf_oversubscription: f64,
    /// For each captured device, how many of its cables are missing.
    #[serde(skip)]
    pub lacking: Vec<u32>,
    #[serde(skip)]
    pub wrong_rates: Vec<WrongRate>,
}

/// A class of links, most of which run at another rate than the design's.
pub struct WrongRate {
    pub class: LinkClass,
    pub built: Gbps,
    pub designed: Gbps,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Missing,
    Extra,
}

impl Difference {
    pub(super) fn new(capture: &Capture, design: &Graph) -> Self {
        let built = &capture.graph;
        let matching = Matching::new(built, design);
        let (is_planned, is_found) = match_links(&matching);
        let mut difference = Self {
            leaf_oversubscription: survey(design).leaf_oversubscription.unwrap_or(1.0),
            lacking: vec![0; built.ports.len()],
            wrong_rates: if capture.has_rates { wrong_rates(built, design) } else { Vec::new() },
            ..Self::default()
        };
        let as_built = |device: Device| match matching.design.twins[device as usize] {
            Some(twin) => built.describe(twin),
            None => format!("the design's {}", design.describe(device)),
        };
        for (place, link) in design.links.iter().enumerate().filter(|&(place, _)| !is_found[place])
        {
            let ends =
                [link.lower, link.upper].map(|device| matching.design.twins[device as usize]);
            for twin in ends.into_iter().flatten() {
                difference.lacking[twin as usize] += 1;
            }
            let detail = || format!("From {} to {}", as_built(link.lower), as_built(link.upper));
            difference.missing_cables.add(|| (link_name(design, place), detail()));
        }
        for place in (0..built.links.len()).filter(|&place| !is_planned[place]) {
            difference.extra_cables.add(|| (link_name(built, place), whereabouts(built, place)));
        }
        let sides = [
            (
                &matching.design,
                &is_found,
                [&mut difference.missing_hosts, &mut difference.missing_switches],
            ),
            (
                &matching.built,
                &is_planned,
                [&mut difference.extra_hosts, &mut difference.extra_switches],
            ),
        ];
        for (side, is_matched, lists) in sides {
            for (device, links) in (0..).zip(&side.links) {
                if side.twins[device as usize].is_none()
                    && links.iter().all(|&link| !is_matched[link])
                {
                    let list = &mut *lists[usize::from(side.graph.role(device).is_switch())];
                    let detail = || {
                        links.first().map_or(String::new(), |&link| {
                            format!("Its first cable is {}", whereabouts(side.graph, link))
                        })
                    };
                    list.add(|| (side.graph.name(device).to_string(), detail()));
                }
            }
        }
        difference
    }

    /// Each list, whether it is missing or extra, and what it holds.
    pub fn lists(&self) -> [(&List, Way, &'static str); 6] {
        [
            (&self.missing_switches, Way::Missing, "switch"),
            (&self.missing_hosts, Way::Missing, "host"),
            (&self.missing_cables, Way::Missing, "cable"),
            (&self.extra_switches, Way::Extra, "switch"),
            (&self.extra_hosts, Way::Extra, "host"),
            (&self.extra_cables, Way::Extra, "cable"),
        ]
    }

    /// Such as `1 switch and 2 cables`. `None` if nothing is that way.
    pub fn summary(&self, way: Way) -> Option<String> {
        let lists = self.lists().into_iter().filter(|&(list, own, _)| own == way && list.count > 0);
        let counts: Vec<String> =
            lists.map(|(list, _, noun)| show::counted(list.count as u64, noun)).collect();
        (!counts.is_empty()).then(|| show::list(&counts, "and"))
    }
}

fn wrong_rates(built: &Graph, design: &Graph) -> Vec<WrongRate> {
    let rates = design.link_types.iter().filter_map(|designed| {
        Some(WrongRate {
            class: designed.class,
            built: built.usual_rate(designed.class)?,
            designed: designed.rate,
        })
    });
    rates.filter(|rate| rate.built != rate.designed).collect()
}

/// Which captured links the design has, and which of the design's were captured. Matched devices
/// choose before lone adapters, and a link on the design's own port before one on another.
fn match_links(Matching { built, design, .. }: &Matching) -> (Vec<bool>, Vec<bool>) {
    let (mut is_planned, mut is_found) =
        (vec![false; built.graph.links.len()], vec![false; design.graph.links.len()]);
    for (takes_lone, needs_port) in [(false, true), (false, false), (true, true), (true, false)] {
        for (link, is_planned) in
            built.graph.links.iter().zip(&mut is_planned).filter(|(_, is_planned)| !**is_planned)
        {
            let is_lone = link.lower < built.graph.switches().start
                && built.links[link.lower as usize].len() == 1;
            let (lower, Some(upper)) =
                (built.twins[link.lower as usize], built.twins[link.upper as usize])
            else {
                continue;
            };
            let fits = |&&other: &&usize| {
                let planned = design.graph.links[other];
                let is_same_end = if is_lone {
                    planned.lower < design.graph.switches().start
                } else {
                    Some(planned.lower) == lower
                };
                is_same_end
                    && planned.upper == upper
                    && !is_found[other]
                    && (!needs_port || planned.upper_port == link.upper_port)
            };
            if is_lone == takes_lone
                && let Some(&other) =
                    design.links[lower.unwrap_or(upper) as usize].iter().find(fits)
            {
                (*is_planned, is_found[other]) = (true, true);
            }
        }
    }
    (is_planned, is_found)
}
