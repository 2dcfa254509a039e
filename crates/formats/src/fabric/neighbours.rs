//! Joining many devices' LLDP neighbours into one fabric.

use std::collections::{HashMap, HashSet};

use fabricalc_model::units::Gbps;

use super::capture::Format;
use super::ethernet::{self, NamedLink};
use super::listing::Listing;
use super::names::is_mac;
use crate::problem::Problem;

#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    pub line: usize,
    pub local_port: String,
    pub device: String,
    pub port: String,
    pub rate: Option<Gbps>,
    /// The table says so.
    pub is_management: bool,
}

/// What one device printed.
pub struct View<'a> {
    pub device: &'a str,
    pub file: usize,
    pub neighbours: &'a [Neighbour],
}

pub struct Joined {
    pub listing: Listing,
    /// Links that their first end lists, and their second, which was asked too, does not.
    pub one_sided: Vec<NamedLink>,
}

impl Neighbour {
    pub fn new(line: usize, local_port: &str, device: &str, port: &str) -> Self {
        let [local_port, device, port] = [local_port, device, port].map(str::to_owned);
        Self { line, local_port, device, port, rate: None, is_management: false }
    }
}

pub fn join(views: &[View]) -> Result<Joined, Problem> {
    // Names differ in case from one program to the next, and the first spelling is kept.
    let mut spellings = HashMap::new();
    let mut end = |device: &str, port: &str| {
        let (device, port) = ethernet::end(device, port);
        (spellings.entry(device.to_ascii_lowercase()).or_insert(device).clone(), port)
    };
    let asked: HashSet<String> = views.iter().map(|view| end(view.device, "").0).collect();
    let (mut links, mut is_confirmed) = (Vec::<NamedLink>::new(), Vec::new());
    let mut link_at = HashMap::<(String, String), usize>::new();
    let mut contradicted = Vec::new();
    for view in views {
        for neighbour in view.neighbours.iter().filter(|neighbour| !neighbour.is_management) {
            let (near, far) =
                (end(view.device, &neighbour.local_port), end(&neighbour.device, &neighbour.port));
            let link = NamedLink {
                ends: [near, far],
                rate: neighbour.rate,
                file: view.file,
                line: neighbour.line,
            };
            let Some(place) = link.ends.iter().find_map(|end| link_at.get(end).copied()) else {
                link_at.extend(link.ends.clone().map(|end| (end, links.len())));
                links.push(link);
                is_confirmed.push(false);
                continue;
            };
            let (known, [near, far]) = (&mut links[place], &link.ends);
            if is_same(&known.ends[1], near)
                && is_same(&known.ends[0], far)
                && link_at.get(near).is_none_or(|&own| own == place)
            {
                // A device knows its own port's name best.
                known.ends[1] = near.clone();
                known.rate = known.rate.or(link.rate);
                link_at.insert(near.clone(), place);
                is_confirmed[place] = true;
            } else if known.ends[0] != *near {
                contradicted.push(link);
            }
        }
    }
    let unconfirmed = links
        .iter()
        .zip(is_confirmed)
        .filter(|(link, is_confirmed)| !is_confirmed && asked.contains(&link.ends[1].0));
    let mut one_sided: Vec<NamedLink> =
        unconfirmed.map(|(link, _)| link.clone()).chain(contradicted).collect();
    let listing =
        ethernet::listing(Format::Lldp, links, &HashMap::new(), &|device| asked.contains(device))?;
    let kept: HashSet<(usize, usize)> =
        listing.cables.iter().map(|cable| (cable.file, cable.line)).collect();
    let devices: HashSet<&str> = listing.units.iter().map(|unit| unit.label.as_str()).collect();
    let is_in_fabric = |link: &NamedLink| {
        kept.contains(&(link.file, link.line))
            || !link_at.contains_key(&link.ends[0])
                && link.ends.iter().all(|end| devices.contains(end.0.as_str()))
    };
    one_sided.retain(is_in_fabric);
    Ok(Joined { listing, one_sided })
}

fn is_same(a: &(String, String), b: &(String, String)) -> bool {
    a.0 == b.0 && (a.1.eq_ignore_ascii_case(&b.1) || is_mac(&a.1) || is_mac(&b.1))
}
