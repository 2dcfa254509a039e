//! Telling a captured dragonfly or torus from its links alone, though a few are wrong or missing.

mod cliques;
mod embedding;
pub mod flaws;

use crate::device::{Device, Role};
use crate::graph::Graph;
use crate::groups::Family;
use crate::infer;
use crate::link::{LinkClass, LinkType};
use crate::sets::DisjointSets;

/// A fat-tree has no link between two switches with hosts, or few. These families have at least
/// one in this many.
const RAREST_BETWEEN_HOSTS: usize = 8;

/// For each switch, those that it has links to: each once, rising.
type Neighbours = Vec<Vec<u32>>;

/// A family whose switches are all of one tier.
pub struct Flat {
    family: Family,
    /// For each switch, its group or its place in the lattice, within its network.
    labels: Vec<u32>,
}

impl Flat {
    /// `links` has each link's two switches. Every separate network must be of the same family.
    pub fn find(links: &[(u32, u32)], has_hosts: &[bool]) -> Option<Self> {
        let is_between_hosts =
            |&&(a, b): &&(u32, u32)| has_hosts[a as usize] && has_hosts[b as usize];
        if links.iter().filter(is_between_hosts).count() * RAREST_BETWEEN_HOSTS <= links.len() {
            return None;
        }
        let (mut found, mut labels) = (None, vec![0; has_hosts.len()]);
        for (switches, neighbours) in networks(links, has_hosts.len()) {
            let (family, own) = match cliques::groups(&neighbours) {
                Some(groups) => (Family::Dragonfly, groups),
                None => embedding::find(&neighbours)
                    .map(|(lattice, own)| (Family::Torus(lattice), own))?,
            };
            if *found.get_or_insert(family) != family {
                return None;
            }
            for (switch, label) in switches.into_iter().zip(own) {
                labels[switch as usize] = label;
            }
        }
        Some(Self { family: found?, labels })
    }
}

/// The switches of each separate network, and their neighbours by their places among those.
fn networks(links: &[(u32, u32)], count: usize) -> Vec<(Vec<u32>, Neighbours)> {
    let mut sets = DisjointSets::apart(count);
    for &(a, b) in links {
        sets.join(a, b);
    }
    let (numbers, mut places) = (sets.number(0..count as u32), Vec::new());
    let mut networks: Vec<(Vec<u32>, Neighbours)> = Vec::new();
    for (switch, &number) in (0..).zip(&numbers) {
        networks.resize_with(networks.len().max(number as usize + 1), Default::default);
        let (switches, neighbours) = &mut networks[number as usize];
        places.push(switches.len());
        switches.push(switch);
        neighbours.push(Vec::new());
    }
    for (from, to) in links.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).filter(|(a, b)| a != b) {
        let neighbours = &mut networks[numbers[from as usize] as usize].1;
        neighbours[places[from as usize]].push(places[to as usize] as u32);
    }
    for own in networks.iter_mut().flat_map(|(_, neighbours)| neighbours) {
        own.sort_unstable();
        own.dedup();
    }
    networks
}

/// Gives a captured graph its groups and its family, and a dragonfly's global links their class.
pub fn complete(graph: &mut Graph) {
    graph.groups = infer::groups(graph);
    if graph.count(Role::Spine) == 0 {
        complete_flat(graph);
    } else if is_dragonfly_plus(graph) {
        graph.groups.family = Family::DragonflyPlus;
    }
    if !graph.groups.family.has_global_links() {
        return;
    }
    for place in graph.host_links().len()..graph.links.len() {
        let link = graph.links[place];
        if graph.groups.group(link.lower) != graph.groups.group(link.upper)
            && graph.role(link.lower) == graph.groups.family.gateway()
        {
            let global = LinkType { class: LinkClass::Global, ..graph.type_of(&link) };
            graph.links[place].link_type = graph.add_link_type(global);
        }
    }
}

fn complete_flat(graph: &mut Graph) {
    let first = graph.switches().start;
    let mut has_hosts = vec![false; graph.switches().len()];
    for link in graph.host_links() {
        has_hosts[(link.upper - first) as usize] = true;
    }
    let links: Vec<_> =
        graph.switch_links().iter().map(|own| (own.lower - first, own.upper - first)).collect();
    let Some(Flat { family, labels }) = Flat::find(&links, &has_hosts) else { return };
    let groups = &mut graph.groups;
    groups.family = family;
    if family != Family::Dragonfly {
        groups.places = labels;
        return;
    }
    let mut firsts = Vec::new();
    for (switch, label) in groups.switches.iter_mut().zip(labels) {
        let known = firsts.iter().position(|&own| own == (switch.network, label));
        switch.group = known.unwrap_or(firsts.len()) as u32;
        firsts.extend(known.is_none().then_some((switch.network, label)));
    }
}

/// Two tiers in several groups, where most spines have links to spines of other groups.
fn is_dragonfly_plus(graph: &Graph) -> bool {
    let mut is_gateway = vec![false; graph.ports.len()];
    for link in graph.switch_links().iter().filter(|link| graph.role(link.lower) == Role::Spine) {
        if graph.groups.group(link.lower) != graph.groups.group(link.upper) {
            (is_gateway[link.lower as usize], is_gateway[link.upper as usize]) = (true, true);
        }
    }
    let is_joined = |&spine: &Device| is_gateway[spine as usize];
    graph.count(Role::Core) == 0
        && 2 * graph.devices(Role::Spine).filter(is_joined).count() as u32
            > graph.count(Role::Spine)
}
