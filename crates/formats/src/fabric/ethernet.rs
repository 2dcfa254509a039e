//! Making a listing of links whose ends have names, as Ethernet's do. Nothing says which devices
//! are switches or which links are for management, so both are told from the names.

use std::collections::{HashMap, HashSet};

use fabricalc_model::show;
use fabricalc_model::units::Gbps;

use super::capture::{Format, MOST_DEVICES, MOST_PORTS};
use super::listing::{Cable, Listed, Listing, Unit};
use super::names::{Names, is_mac, natural_ranks, short_host};
use crate::problem::Problem;

/// Vendors' short names of ports, each with its long one.
const ABBREVIATIONS: [(&str, &str); 6] = [
    ("Et", "Ethernet"),
    ("Eth", "Ethernet"),
    ("Ma", "Management"),
    ("Gi", "GigabitEthernet"),
    ("Te", "TenGigabitEthernet"),
    ("Hu", "HundredGigE"),
];
const SWITCH_PORTS: [&str; 7] = ["swp", "ethernet", "xe-", "et-", "ge-", "etp", "port"];
const SWITCH_NAMES: [&str; 6] = ["leaf", "spine", "core", "switch", "tor", "superspine"];
const MANAGEMENT_PORTS: [&str; 7] = ["eth0", "management", "mgmt", "em0", "fxp0", "me0", "ma1"];
const MANAGEMENT_NAMES: [&str; 6] = ["mgmt", "oob", "ipmi", "bmc", "management", "idrac"];

#[derive(Clone, Debug)]
pub struct NamedLink {
    /// Each a device and its port.
    pub ends: [(String, String); 2],
    pub rate: Option<Gbps>,
    pub file: usize,
    pub line: usize,
}

/// A device and a port, in the spelling that all programs' come to.
pub fn end(device: &str, port: &str) -> (String, String) {
    let port: String = port.split_ascii_whitespace().collect();
    let (letters, number) = port.split_at(port.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
    let long =
        ABBREVIATIONS.iter().find(|(short, _)| *short == letters).map_or(letters, |own| own.1);
    (short_host(device.trim()).to_owned(), [long, number].concat())
}

pub fn is_port_name(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "/_.-".contains(c))
}

/// Leaves out loops, links between two hosts, and the management network. `stated` says of some
/// devices whether they are switches, and `has_record` which have all their links here.
pub fn listing(
    format: Format,
    mut links: Vec<NamedLink>,
    stated: &HashMap<String, bool>,
    has_record: &dyn Fn(&str) -> bool,
) -> Result<Listing, Problem> {
    let switches = switches(&links, stated);
    drop_management(&mut links, &switches);
    links.retain(|NamedLink { ends: [a, b], .. }| {
        a.0 != b.0 && (switches.contains(&a.0) || switches.contains(&b.0))
    });
    if links.is_empty() {
        return Err(Problem::new(
            "it has no link to a switch, apart from those for management".into(),
        ));
    }
    let port_names: Vec<&str> =
        links.iter().flat_map(|link| &link.ends).map(|end| end.1.as_str()).collect();
    let mut ends: Vec<(usize, usize)> = natural_ranks(&port_names).into_iter().zip(0..).collect();
    ends.sort_unstable();
    let mut cables: Vec<Cable> = links
        .iter()
        .map(|link| Cable {
            file: link.file,
            port_names: Some(link.ends.clone().map(|end| end.1)),
            ..Cable::new([0; 2], [0; 2], link.rate, link.line)
        })
        .collect();
    let (mut names, mut units, mut used) = (Names::default(), Vec::<Unit>::new(), HashMap::new());
    // Each device's ports are numbered in the order of their names.
    for (link, side) in ends.into_iter().map(|(_, end)| (end / 2, end % 2)) {
        let (line, end @ (device, port)) = (links[link].line, &links[link].ends[side]);
        let place = names.number(device);
        if place == units.len() {
            let listed = if switches.contains(device) { Listed::Switch } else { Listed::Node };
            units.push(Unit {
                has_record: has_record(device),
                ..Unit::new(listed, 0, line, device)
            });
        }
        if let Some(other) = used.insert(end, line) {
            let (port, device) = (show::quoted(port), show::quoted(device));
            return Err(Problem::at(
                line,
                format!("port {port} of {device} has a cable already, on line {other}"),
            ));
        } else if units[place].ports == MOST_PORTS || units.len() > MOST_DEVICES {
            return Err(Problem::at(
                line,
                "this is past the limit of 2,048 ports a device or 500,000 devices".into(),
            ));
        }
        (cables[link].units[side], cables[link].ports[side]) = (place, units[place].ports as u16);
        units[place].ports += 1;
    }
    Ok(Listing::new(format, units, cables))
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.to_ascii_lowercase()
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| words.contains(&word))
}

fn switches(links: &[NamedLink], stated: &HashMap<String, bool>) -> HashSet<String> {
    let is_switch = |(device, port): &&(String, String)| {
        let port = port.to_ascii_lowercase();
        let is_a_switchs =
            port.contains('/') || SWITCH_PORTS.iter().any(|start| port.starts_with(start));
        let is_numbered = port.parse::<u32>().is_ok();
        // A host may be named for the leaf that it is under, and its ports are then no numbers.
        let is_named = has_word(device, &SWITCH_NAMES) && (is_numbered || is_mac(&port));
        stated.get(device).copied().unwrap_or(
            is_a_switchs || is_named || port.parse().is_ok_and(|number: u32| number > 32),
        )
    };
    links.iter().flat_map(|link| &link.ends).filter(is_switch).map(|end| end.0.clone()).collect()
}

/// A management switch is known by its name, or by the management ports of switches on it.
fn drop_management(links: &mut Vec<NamedLink>, switches: &HashSet<String>) {
    let is_management_port = |(device, port): &(String, String)| {
        let port = port.to_ascii_lowercase();
        switches.contains(device) && MANAGEMENT_PORTS.iter().any(|start| port.starts_with(start))
    };
    let mut managers = HashSet::new();
    for NamedLink { ends: [a, b], .. } in links.iter() {
        for (near, far) in [(a, b), (b, a)] {
            if is_management_port(near) || has_word(&far.0, &MANAGEMENT_NAMES) {
                managers.insert(far.0.clone());
            }
        }
    }
    // One that also has data links to switches is a switch of the fabric, whatever else it serves.
    for NamedLink { ends, .. } in
        links.iter().filter(|link| !link.ends.iter().any(is_management_port))
    {
        if ends.iter().all(|end| switches.contains(&end.0) && !has_word(&end.0, &MANAGEMENT_NAMES))
        {
            managers.remove(&ends[0].0);
            managers.remove(&ends[1].0);
        }
    }
    links.retain(|link| {
        !link.ends.iter().any(|end| managers.contains(&end.0) || is_management_port(end))
    });
}
