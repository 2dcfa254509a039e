//! What a fabric lacks, and what it has besides, against its design.

use fabricalc_fabric::device::Device;
use fabricalc_fabric::graph::Graph;

use fabricalc_fabric::groups::Family;
use fabricalc_fabric::survey::survey;

use serde::Serialize;

use super::list::{List, link_name, whereabouts};
use super::matching::Matching;

/// Names match a dragonfly or a torus if at most one link in this many then differs.
const MOSTLY: usize = 4;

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
    /// For each device of the design, the captured one.
    #[serde(skip)]
    pub twins: Vec<Option<Device>>,
    /// The capture calls its devices as the design does.
    #[serde(skip)]
    pub has_designs_names: bool,
    /// What the lists name, whole and rising: of the design, and then of the capture.
    #[serde(skip)]
    pub absent_devices: Vec<Device>,
    #[serde(skip)]
    pub absent_links: Vec<usize>,
    #[serde(skip)]
    pub extra_devices: Vec<Device>,
    #[serde(skip)]
    pub unplanned_links: Vec<usize>,
}

impl Difference {
    /// Devices are matched by their names if that fits as well as matching them by structure does.
    /// Only fat-trees can be matched by structure.
    pub(super) fn new(built: &Graph, design: &Graph) -> Option<Self> {
        let by_name = Matching::by_name(built, design).map(|matching| Self::of(&matching, true));
        let count = |own: &Self| own.absent_links.len() + own.unplanned_links.len();

        if [built, design].iter().any(|own| own.groups.family != Family::Tree) {
            // Names such as leaf0 may be the same by chance.
            return by_name.filter(|own| count(own) * MOSTLY <= design.switch_links().len());
        }
        let by_structure = Self::of(&Matching::new(built, design), false);
        Some(by_name.filter(|own| count(own) <= count(&by_structure)).unwrap_or(by_structure))
    }

    fn of(matching: &Matching, has_designs_names: bool) -> Self {
        let (built, design) = (matching.built.graph, matching.design.graph);
        let (is_planned, is_found) = match_links(matching);
        let mut difference = Self {
            leaf_oversubscription: survey(design).leaf_oversubscription.unwrap_or(1.0),
            lacking: vec![0; built.ports.len()],
            twins: matching.design.twins.clone(),
            has_designs_names,
            absent_links: (0..is_found.len()).filter(|&link| !is_found[link]).collect(),
            unplanned_links: (0..is_planned.len()).filter(|&link| !is_planned[link]).collect(),
            ..Self::default()
        };
        let as_built = |device: Device| match matching.design.twins[device as usize] {
            Some(twin) => built.called(twin),
            None => format!("the design's {}", design.called(device)),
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
                &mut difference.absent_devices,
            ),
            (
                &matching.built,
                &is_planned,
                [&mut difference.extra_hosts, &mut difference.extra_switches],
                &mut difference.extra_devices,
            ),
        ];
        for (side, is_matched, lists, devices) in sides {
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
                    list.add(|| (side.graph.called(device), detail()));
                    devices.push(device);
                }
            }
        }
        difference
    }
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
            let is_lone = built.twins[link.lower as usize].is_none()
                && link.lower < built.graph.switches().start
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
