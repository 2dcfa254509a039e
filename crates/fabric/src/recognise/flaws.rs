//! Where a captured dragonfly or torus departs from its own pattern.

use std::collections::BTreeMap;

use fabricalc_model::stats::most_common;

use crate::device::{Device, Role};
use crate::graph::Graph;
use crate::groups::Family;
use crate::lattice::Lattice;
use crate::link::LinkClass;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// Two switches that should be neighbours have fewer links than others such.
    Thin { ends: [Device; 2], found: u32, usual: u32 },
    /// The same for two groups, each named by its first switch.
    ThinBetweenGroups { firsts: [Device; 2], found: u32, usual: u32 },
    /// Of two groups, whose links have no others to be compared with, a switch has fewer of them
    /// than its peers.
    FewGlobal { switch: Device, found: u32, usual: u32 },
    /// A group has fewer switches than most.
    SmallGroup { first: Device, found: usize, usual: usize },
    /// A place of the torus beside this router has none.
    NoRouter { beside: Device },
    /// The link at this place joins switches that should not be neighbours.
    Stray(usize),
}

/// The links between each two things, the lesser first.
type Bundles = BTreeMap<[Device; 2], u32>;

pub fn find(graph: &Graph) -> Vec<Flaw> {
    match graph.groups.family {
        Family::Tree => Vec::new(),
        Family::Dragonfly | Family::DragonflyPlus => of_dragonfly(graph),
        Family::Torus(lattice) => of_torus(graph, lattice),
    }
}

/// The places of the links that are astray.
pub fn strays(flaws: &[Flaw]) -> impl Iterator<Item = usize> {
    flaws.iter().filter_map(|flaw| match *flaw {
        Flaw::Stray(link) => Some(link),
        _ => None,
    })
}

/// Those that have less than the upper quartile, with what they have and that. Links go missing and
/// do not appear, so the commonest count may itself be too low.
fn thin<K: Copy>(counts: &BTreeMap<K, u32>) -> impl Iterator<Item = (K, u32, u32)> {
    let mut rising: Vec<u32> = counts.values().copied().filter(|&count| count > 0).collect();
    rising.sort_unstable();
    let usual = rising.get(rising.len() * 3 / 4).copied().unwrap_or(1);
    counts
        .iter()
        .filter(move |&(_, &found)| found < usual)
        .map(move |(&key, &found)| (key, found, usual))
}

fn of_dragonfly(graph: &Graph) -> Vec<Flaw> {
    let mut groups: BTreeMap<u32, Vec<Device>> = BTreeMap::new();
    for switch in graph.switches() {
        groups.entry(graph.groups.group(switch)).or_default().push(switch);
    }
    let (mut local, mut global, mut flaws) = (Bundles::new(), Bundles::new(), Vec::new());
    let usual = most_common(groups.values().map(Vec::len)).unwrap_or(0);
    for group in groups.values() {
        if group.len() < usual {
            flaws.push(Flaw::SmallGroup { first: group[0], found: group.len(), usual });
        }
        let is_later = |other: &&Vec<Device>| {
            other[0] > group[0] && graph.groups.network(other[0]) == graph.groups.network(group[0])
        };
        global.extend(groups.values().filter(is_later).map(|other| ([group[0], other[0]], 0)));
        // With spines, a leaf's uplinks are judged as a fat-tree's are.
        for (nth, &switch) in group.iter().enumerate().filter(|_| graph.count(Role::Spine) == 0) {
            local.extend(group[nth + 1..].iter().map(|&other| ([switch, other], 0)));
        }
    }
    for (place, link) in graph.links.iter().enumerate() {
        let first = |switch: Device| groups[&graph.groups.group(switch)][0];
        let bundle = match graph.class(place) {
            LinkClass::Local => local.get_mut(&[link.lower, link.upper]),
            LinkClass::Global => {
                let [a, b] = [link.lower, link.upper].map(first);
                global.get_mut(&[a.min(b), a.max(b)])
            }
            _ => continue,
        };
        match bundle {
            Some(count) => *count += 1,
            None => flaws.push(Flaw::Stray(place)),
        }
    }
    flaws.extend(thin(&local).map(|(ends, found, usual)| Flaw::Thin { ends, found, usual }));
    flaws.extend(thin(&global).map(|(firsts, found, usual)| Flaw::ThinBetweenGroups {
        firsts,
        found,
        usual,
    }));
    if 2 * global.len() == groups.len() && flaws.is_empty() {
        flaws.extend(few_global(graph));
    }
    flaws
}

fn few_global(graph: &Graph) -> Vec<Flaw> {
    let mut counts = BTreeMap::new();
    for switch in graph.devices(graph.groups.family.gateway()) {
        counts.insert(switch, 0);
    }
    for link in graph.links.iter().filter(|link| graph.type_of(link).class == LinkClass::Global) {
        for end in [link.lower, link.upper] {
            *counts.entry(end).or_default() += 1;
        }
    }
    thin(&counts).map(|(switch, found, usual)| Flaw::FewGlobal { switch, found, usual }).collect()
}

fn of_torus(graph: &Graph, lattice: Lattice) -> Vec<Flaw> {
    let position = |switch: Device| (graph.groups.network(switch), graph.groups.place(switch));
    let routers: BTreeMap<_, Device> = graph.switches().map(|own| (position(own), own)).collect();
    // Each axis may have its own number of links, as one with a side of 2 has.
    let (mut on_axes, mut absent) = ([(); 3].map(|()| Bundles::new()), BTreeMap::new());
    for (&(network, index), &router) in &routers {
        for (axis, is_ahead) in lattice.axes().flat_map(|axis| [(axis, true), (axis, false)]) {
            let next = (network, lattice.step(index, axis, is_ahead));
            match routers.get(&next) {
                Some(&other) => _ = on_axes[axis].insert([router.min(other), router.max(other)], 0),
                None => _ = absent.entry(next).or_insert(router),
            }
        }
    }
    let mut flaws: Vec<Flaw> =
        absent.into_values().map(|beside| Flaw::NoRouter { beside }).collect();
    for (place, link) in graph.links.iter().enumerate().skip(graph.host_links().len()) {
        match on_axes.iter_mut().find_map(|bundles| bundles.get_mut(&[link.lower, link.upper])) {
            Some(count) => *count += 1,
            None => flaws.push(Flaw::Stray(place)),
        }
    }
    flaws.extend(on_axes.iter().flat_map(thin).map(|(ends, found, usual)| Flaw::Thin {
        ends,
        found,
        usual,
    }));
    flaws
}
