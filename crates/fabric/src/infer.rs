//! Finding a graph's [`Groups`] from its links alone.
//!
//! Rails, blocks, banks and planes are decided by majority, so that a few wrong or missing cables
//! do not change them.

use fabricalc_model::stats::most_common;

use crate::device::{Device, Role};
use crate::graph::Graph;
use crate::groups::{Groups, Membership, Seat};
use crate::link::LinkClass;
use crate::sets::DisjointSets;

pub fn groups(graph: &Graph) -> Groups {
    let links = graph.links_by_device();
    let ballots: Vec<Ballot> =
        graph.devices(Role::Leaf).map(|leaf| Ballot::new(graph, &links, leaf)).collect();
    let seat = |(block, ballot): (u32, &Ballot)| Seat { block, port: ballot.first_port() };
    let mut groups = Groups {
        first_switch: graph.switches().start,
        switches: memberships(graph),
        leaves: blocks(graph, &links, &ballots).into_iter().zip(&ballots).map(seat).collect(),
        ..Groups::default()
    };
    groups.banks = banks(graph, &groups);
    groups.strays = strays(graph, &groups, &ballots);
    find_planes(graph, &mut groups);
    groups
}

/// What one leaf's hosts say of it. Nodes with several links vote, where it has any.
struct Ballot {
    nodes: Vec<Device>,
    /// How often each port number comes.
    tally: Vec<usize>,
    most: usize,
}

impl Ballot {
    fn new(graph: &Graph, links: &[Vec<usize>], leaf: Device) -> Self {
        let own = links[leaf as usize].iter().map(|&link| graph.links[link]);
        let down: Vec<_> = own.filter(|link| !graph.role(link.lower).is_switch()).collect();
        let has_vote =
            |host: Device| graph.role(host) == Role::Node && links[host as usize].len() > 1;
        let mut nodes: Vec<Device> =
            down.iter().map(|link| link.lower).filter(|&host| has_vote(host)).collect();
        nodes.dedup();
        let mut tally = Vec::new();
        for link in down.iter().filter(|link| nodes.is_empty() || has_vote(link.lower)) {
            let port = usize::from(link.lower_port);
            tally.resize(tally.len().max(port + 1), 0);
            tally[port] += 1;
        }
        Self { nodes, most: tally.iter().copied().max().unwrap_or(0), tally }
    }

    fn serves(&self, port: u16) -> bool {
        self.tally.get(usize::from(port)).is_some_and(|&count| count * 2 > self.most)
    }

    fn first_port(&self) -> u16 {
        (0..self.tally.len() as u16).find(|&port| self.serves(port)).unwrap_or(0)
    }
}

fn memberships(graph: &Graph) -> Vec<Membership> {
    let networks = graph.parts(&LinkClass::BETWEEN_SWITCHES).number(graph.switches());
    let cores = graph.devices(Role::Core);
    let mut groups =
        graph.parts(&[LinkClass::LeafSpine]).number(graph.switches().start..cores.start);
    groups.extend(graph.parts(&[LinkClass::SpineCore]).number(cores));
    networks.into_iter().zip(groups).map(|(network, group)| Membership { network, group }).collect()
}

/// Each leaf's block. Two leaves are of one block if they share most of the smaller one's nodes,
/// and blocks are in order of their first host.
fn blocks(graph: &Graph, links: &[Vec<usize>], ballots: &[Ballot]) -> Vec<u32> {
    /// How many nodes a leaf shares with the leaf `with`, the last of which was `node`.
    #[derive(Clone, Copy, Default)]
    struct Shared {
        with: Option<u32>,
        node: Device,
        count: usize,
    }
    let first_leaf = graph.switches().start;
    let mut sets = DisjointSets::apart(ballots.len());
    let mut shared = vec![Shared::default(); ballots.len()];
    for (leaf, ballot) in (0..).zip(ballots) {
        for &node in &ballot.nodes {
            for &link in &links[node as usize] {
                let other = graph.links[link].upper - first_leaf;
                let shared = &mut shared[other as usize];
                if shared.with != Some(leaf) {
                    *shared = Shared { with: Some(leaf), node, count: 1 };
                } else if shared.node != node {
                    *shared = Shared { node, count: shared.count + 1, ..*shared };
                }
                if shared.count * 2 > ballot.nodes.len().min(ballots[other as usize].nodes.len()) {
                    sets.join(leaf, other);
                }
            }
        }
    }
    let by_first_host = graph.host_links().iter().map(|link| link.upper - first_leaf);
    let mut numbers = sets.number(by_first_host.chain(0..ballots.len() as u32));
    numbers.split_off(graph.host_links().len())
}

/// Each block's bank: it is with the first block that uses most of the same spines.
fn banks(graph: &Graph, groups: &Groups) -> Vec<u32> {
    let uplinks =
        || graph.links.iter().filter(|link| graph.type_of(link).class == LinkClass::LeafSpine);
    let mut first_users = vec![u32::MAX; graph.ports.len()];
    for link in uplinks() {
        let first = &mut first_users[link.upper as usize];
        *first = groups.seat(link.lower).block.min(*first);
    }
    let blocks = groups.leaves.iter().map(|seat| seat.block + 1).max().unwrap_or(0);
    let mut votes = vec![Vec::new(); blocks as usize];
    for link in uplinks() {
        votes[groups.seat(link.lower).block as usize].push(first_users[link.upper as usize]);
    }
    let firsts = votes.into_iter().map(|votes| most_common(votes).unwrap_or(0));
    DisjointSets::apart(blocks as usize).number(firsts)
}

fn strays(graph: &Graph, groups: &Groups, ballots: &[Ballot]) -> Vec<(usize, Device)> {
    let (blocks, mut strays) = (groups.blocks(), Vec::new());
    for (place, link) in graph.endpoints().iter().enumerate() {
        let is_home =
            |leaf: Device| ballots[(leaf - groups.first_switch) as usize].serves(link.lower_port);
        if is_home(link.upper) {
            continue;
        }
        let block = &blocks[groups.seat(link.upper).block as usize];
        if let Some(&home) = block.iter().find(|&&leaf| is_home(leaf)) {
            strays.push((place, home));
        }
    }
    strays
}

/// Networks are planes if the usual node has as many ports in each, and more than one. With one
/// port in each they are taken for rails, since the links cannot tell the two apart.
fn find_planes(graph: &Graph, groups: &mut Groups) {
    let port_networks = usual_networks(graph, groups);
    let mut reached: Vec<u32> = Vec::new();
    let mut port_planes = Vec::new();
    for network in &port_networks {
        if !reached.contains(network) {
            reached.push(*network);
        }
        port_planes
            .extend(reached.iter().position(|known| known == network).map(|plane| plane as u16));
    }
    let ports_in = |plane: u16, ports: &[u16]| ports.iter().filter(|&&own| own == plane).count();
    let rails = ports_in(0, &port_planes);
    groups.planes = reached.len() as u16;
    if rails < 2 || (0..groups.planes).any(|plane| ports_in(plane, &port_planes) != rails) {
        groups.planes = 1;
        port_planes.fill(0);
    }
    let rail = |(port, &plane): (usize, &u16)| ports_in(plane, &port_planes[..port]) as u16;
    groups.port_rails = port_planes.iter().enumerate().map(rail).collect();

    let networks = groups.switches.iter().map(|switch| switch.network + 1).max().unwrap_or(0);
    let mut votes = vec![Vec::new(); networks as usize];
    for link in graph.endpoints() {
        votes[groups.network(link.upper) as usize]
            .extend(port_planes.get(usize::from(link.lower_port)).copied());
    }
    groups.network_planes =
        votes.into_iter().map(|votes| most_common(votes).unwrap_or(0)).collect();
}

/// For each port of the usual node, the network that it leads to on most nodes.
fn usual_networks(graph: &Graph, groups: &Groups) -> Vec<u32> {
    let nodes = || graph.endpoints().chunk_by(|a, b| a.lower == b.lower);
    let usual_ports = most_common(nodes().map(<[_]>::len)).unwrap_or(0);
    let mut votes = vec![Vec::new(); usual_ports];
    for links in nodes().filter(|links| links.len() == usual_ports) {
        for (votes, link) in votes.iter_mut().zip(links) {
            votes.push(groups.network(link.upper));
        }
    }
    votes.into_iter().filter_map(most_common).collect()
}
