//! A plan's cables, with their ends spelled as a capture spells them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use fabricalc_formats::fabric::capture::Format;
use fabricalc_formats::fabric::names::{family, is_mac, padded};

use super::comparison::Comparison;
use crate::atlas::{End, Wire};
use crate::evidence::fabrics::Fabric;

/// Leaves are named from hosts, spines from leaves, and cores from spines.
const TIERS: usize = 3;

pub struct Translation {
    pub wires: Vec<Wire>,
    pub ports: Ports,
    /// Whether some switches were known by their neighbours, and not by their names.
    pub has_inferred_switches: bool,
}

/// How the plan's ports stand to the capture's.
#[derive(Clone, Copy, PartialEq)]
pub enum Ports {
    MostlyAgree,
    /// They are counted alike, and most cables are on others than the plan's.
    MostlyDiffer,
    Incomparable,
}

pub fn translate(plan: &Fabric, mut wires: Vec<Wire>, found: &[Wire], of: Format) -> Translation {
    take_spellings(&mut wires, found);
    name_host_ports(&mut wires, found);
    let is_infiniband = of != Format::Lldp;
    if is_infiniband {
        number_cages(&mut wires);
    }
    // We count a switch's ports from 0 and InfiniBand does from 1. A bare list may be anyone's.
    let shifts: &[u32] = if is_infiniband && plan.fixes_ports() { &[1] } else { &[0, 1] };
    let attempt = |&shift: &u32| {
        let mut wires = wires.clone();
        if plan.capture.format == Format::Cables {
            name_switch_ports(&mut wires, found, shift);
        }
        let has_inferred_switches = !plan_has_the_names(&wires, found);
        if has_inferred_switches {
            name_switches(&mut wires, found);
        }
        (Comparison::new(&wires, found, true).same.len(), wires, has_inferred_switches)
    };
    let (agreeing, wires, has_inferred_switches) =
        shifts.iter().map(attempt).max_by_key(|own| own.0).expect("there is a shift");
    let ports = if 2 * agreeing >= Comparison::new(&wires, found, false).same.len() {
        Ports::MostlyAgree
    } else if count_ports_alike(&wires, found) {
        Ports::MostlyDiffer
    } else {
        Ports::Incomparable
    };
    Translation { wires, ports, has_inferred_switches }
}

fn ends(wires: &[Wire]) -> impl Iterator<Item = &End> {
    wires.iter().flat_map(|wire| &wire.ends)
}

fn ends_mut(wires: &mut [Wire]) -> impl Iterator<Item = &mut End> {
    wires.iter_mut().flat_map(|wire| &mut wire.ends)
}

/// Names that differ only in case are the same.
fn take_spellings(wires: &mut [Wire], found: &[Wire]) {
    let spellings: HashMap<String, &String> =
        ends(found).map(|end| (end.device.to_lowercase(), &end.device)).collect();
    for end in ends_mut(wires) {
        if let Some(&own) = spellings.get(&end.device.to_lowercase()) {
            end.device.clone_from(own);
        }
    }
}

/// Where the plan's name for a host's port is not in use, it stands for the port that most like
/// hosts have at that place in the order of names. If a whole rail is down, no host has all its
/// ports, and it stands for the port that most have on the planned switch.
fn name_host_ports(wires: &mut [Wire], found: &[Wire]) {
    let in_use: HashSet<&String> =
        ends(found).filter(|end| end.is_host).map(|end| &end.port).collect();
    let host_ends = || ends(wires).filter(|end| end.is_host);
    let is_in_use = |end: &&End| in_use.contains(&end.port) && end.port.parse::<u32>().is_err();
    if 2 * host_ends().filter(is_in_use).count() > host_ends().count() {
        return;
    }
    let (mut by_order, mut by_switch) = (Votes::default(), Votes::default());
    let captured = by_host(found);
    for (host, planned) in by_host(wires) {
        let Some(own) = captured.get(host) else { continue };
        let port = |wire: &Wire| wire.ends[0].port.clone();
        for (place, wire) in planned.iter().enumerate() {
            let key = (family(host), port(wire));
            if own.len() == planned.len() {
                by_order.add(key.clone(), port(own[place]));
            }
            for other in own.iter().filter(|other| other.ends[1].device == wire.ends[1].device) {
                by_switch.add(key.clone(), port(other));
            }
        }
    }
    let (by_order, by_switch) = (by_order.winners(), by_switch.winners());
    for end in ends_mut(wires).filter(|end| end.is_host) {
        let key = (family(&end.device), end.port.clone());
        if let Some(name) = by_order.get(&key).or(by_switch.get(&key)).filter(|own| !is_mac(own)) {
            end.port.clone_from(name);
        }
    }
}

/// Each host's cables, in the order of its ports' names.
fn by_host(wires: &[Wire]) -> HashMap<&String, Vec<&Wire>> {
    let mut hosts = HashMap::<_, Vec<&Wire>>::new();
    for wire in wires.iter().filter(|wire| wire.ends[0].is_host) {
        hosts.entry(&wire.ends[0].device).or_default().push(wire);
    }
    for wires in hosts.values_mut() {
        wires.sort_by_cached_key(|wire| padded(&wire.ends[0].port));
    }
    hosts
}

/// With two ports to a cage, `2/1` is port 3.
fn number_cages(wires: &mut [Wire]) {
    let cage_and_half = |end: &End| {
        let (cage, half) = end.port.split_once('/').filter(|_| !end.is_host)?;
        Some((u32::from(cage.parse::<u16>().ok()?.checked_sub(1)?), half.parse::<u16>().ok()?))
    };
    let Some(halves) = ends(wires).filter_map(cage_and_half).map(|own| own.1).max() else { return };
    for end in ends_mut(wires) {
        if let Some((cage, half)) = cage_and_half(end) {
            end.port = (cage * u32::from(halves) + u32::from(half)).to_string();
        }
    }
}

/// Writes switches' port numbers as the capture does.
fn name_switch_ports(wires: &mut [Wire], found: &[Wire], shift: u32) {
    let example = found.first().map_or("", |wire| &wire.ends[1].port);
    let stem = example.trim_end_matches(|c: char| c.is_ascii_digit());
    for end in ends_mut(wires).filter(|end| !end.is_host) {
        if let Ok(number) = end.port.parse::<u16>() {
            end.port = format!("{stem}{}", u32::from(number) + shift);
        }
    }
}

fn switches(wires: &[Wire]) -> HashSet<String> {
    ends(wires).filter(|end| !end.is_host).map(|end| end.device.clone()).collect()
}

/// A captured switch that is called by its GUID may be one that the plan has.
fn plan_has_the_names(wires: &[Wire], found: &[Wire]) -> bool {
    let [planned, captured] = [wires, found].map(switches);
    let mut strangers = captured.difference(&planned);
    planned.is_subset(&captured)
        || !planned.is_disjoint(&captured) && !strangers.any(|name| name.starts_with("0x"))
}

/// Takes each planned switch whose name the capture lacks for the captured one that most of its
/// cables lead to.
fn name_switches(wires: &mut [Wire], found: &[Wire]) {
    let captured = switches(found);
    let mut far_ends = HashMap::new();
    for Wire { ends: [a, b], .. } in found {
        far_ends.extend([(a, b), (b, a)]);
    }
    for _ in 0..TIERS {
        let (planned, mut votes) = (switches(wires), Votes::default());
        for Wire { ends: [a, b], .. } in wires.iter() {
            for (near, far) in [(a, b), (b, a)] {
                if !far.is_host
                    && !captured.contains(&far.device)
                    && let Some(own) = far_ends.get(near)
                    && !own.is_host
                    && !planned.contains(&own.device)
                {
                    votes.add(far.device.clone(), own.device.clone());
                }
            }
        }
        let names = votes.one_each();
        for end in ends_mut(wires).filter(|end| !end.is_host) {
            if let Some(name) = names.get(&end.device) {
                end.device.clone_from(name);
            }
        }
    }
}

/// Whether most ports of the capture, on hosts and on switches, have names that the plan uses.
fn count_ports_alike(wires: &[Wire], found: &[Wire]) -> bool {
    [false, true].into_iter().all(|is_host| {
        let of_kind = |end: &&End| end.is_host == is_host;
        let planned: HashSet<&String> = ends(wires).filter(of_kind).map(|end| &end.port).collect();
        let captured = || ends(found).filter(of_kind);
        2 * captured().filter(|end| planned.contains(&end.port)).count() >= captured().count()
    })
}

/// How often each thing of the plan was seen to have each name in the capture.
#[derive(Default)]
struct Votes<K>(BTreeMap<(K, String), usize>);

impl<K: Ord> Votes<K> {
    fn add(&mut self, thing: K, name: String) {
        *self.0.entry((thing, name)).or_default() += 1;
    }

    fn most_first(self) -> impl Iterator<Item = (K, String)> {
        let mut votes: Vec<_> = self.0.into_iter().collect();
        votes.sort_by_key(|&(_, count)| Reverse(count));
        votes.into_iter().map(|(pair, _)| pair)
    }

    fn winners(self) -> BTreeMap<K, String> {
        let mut names = BTreeMap::new();
        for (thing, name) in self.most_first() {
            names.entry(thing).or_insert(name);
        }
        names
    }

    /// The same, with no name given twice.
    fn one_each(self) -> BTreeMap<K, String> {
        let (mut names, mut taken) = (BTreeMap::new(), HashSet::new());
        for (thing, name) in self.most_first() {
            if !names.contains_key(&thing) && taken.insert(name.clone()) {
                names.insert(thing, name);
            }
        }
        names
    }
}
