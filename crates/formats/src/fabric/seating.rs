//! Each leaf's block and rail, decided by majority so that a few wrong or missing cables do not change them.

use fabricalc_fabric::graph::{Device, Graph, Role};
use fabricalc_model::order;

use super::{Sets, links_by_device, most_common};

pub struct Seating {
    /// The leaves that share hosts, by rail. Blocks are in order of their first host.
    pub blocks: Vec<Vec<Device>>,
    /// For each leaf, its block.
    pub block: Vec<usize>,
    /// For each leaf, the first of the host ports that it mostly serves.
    pub rail: Vec<u16>,
    /// Links of nodes that are on the wrong rail, each with the leaf that serves that port of its neighbours.
    pub strays: Vec<(usize, Device)>,
}

impl Seating {
    pub fn of(graph: &Graph) -> Self {
        let (links, first_leaf) = (links_by_device(graph), graph.switches().start);
        let leaf_of = |link: usize| (graph.links[link].upper - first_leaf) as usize;
        // For each leaf, its nodes that have several links, and how often each port number comes among them.
        let (mut nodes, mut tallies) = (Vec::new(), Vec::new());
        for leaf in graph.devices(Role::Leaf) {
            let mut down = links[leaf as usize].clone();
            down.retain(|&link| graph.links[link].lower < first_leaf);
            let mut voters = down.clone();
            voters.retain(|&link| link < graph.endpoints().len() && links[graph.links[link].lower as usize].len() > 1);
            let mut tally = Vec::new();
            for &link in if voters.is_empty() { &down } else { &voters } {
                let port = usize::from(graph.links[link].lower_port);
                tally.resize(tally.len().max(port + 1), 0usize);
                tally[port] += 1;
            }
            voters.iter_mut().for_each(|link| *link = graph.links[*link].lower as usize);
            voters.dedup();
            nodes.push(voters);
            tallies.push(tally);
        }
        let most: Vec<usize> = tallies.iter().map(|tally| tally.iter().copied().max().unwrap_or(0)).collect();
        let first_common = |leaf: usize| tallies[leaf].iter().position(|&count| count * 2 > most[leaf]).unwrap_or(0);
        let rail: Vec<u16> = (0..nodes.len()).map(|leaf| first_common(leaf) as u16).collect();

        // Two leaves are of one block if they share most of the smaller one's nodes.
        let (mut sets, mut shared) = (Sets::apart(nodes.len()), vec![(usize::MAX, 0, 0); nodes.len()]);
        for (leaf, own) in nodes.iter().enumerate() {
            for &node in own {
                for other in links[node].iter().map(|&link| leaf_of(link)) {
                    let (with, last, count) = shared[other];
                    let count = if with == leaf { count + usize::from(last != node) } else { 1 };
                    shared[other] = (leaf, node, count);
                    if count * 2 > own.len().min(nodes[other].len()) {
                        sets.join(leaf, other);
                    }
                }
            }
        }
        let (mut numbers, mut blocks) = (vec![usize::MAX; nodes.len()], Vec::new());
        let by_first_host =
            (0..graph.links.len()).take_while(|&link| graph.links[link].lower < first_leaf).map(leaf_of);
        for leaf in by_first_host.chain(0..nodes.len()) {
            let number = &mut numbers[sets.of(leaf)];
            if *number == usize::MAX {
                *number = blocks.len();
                blocks.push(Vec::new());
            }
        }
        let block: Vec<usize> = (0..nodes.len()).map(|leaf| numbers[sets.of(leaf)]).collect();
        for leaf in order::rising(&rail.iter().map(|&rail| f64::from(rail)).collect::<Vec<_>>()) {
            blocks[block[leaf]].push(first_leaf + leaf as Device);
        }

        let mut strays = Vec::new();
        for (place, link) in graph.endpoints().iter().enumerate() {
            let is_home =
                |leaf: usize| tallies[leaf].get(usize::from(link.lower_port)).is_some_and(|&n| n * 2 > most[leaf]);
            if !is_home(leaf_of(place)) {
                let home = blocks[block[leaf_of(place)]].iter().find(|&&leaf| is_home((leaf - first_leaf) as usize));
                strays.extend(home.map(|&home| (place, home)));
            }
        }
        Self { blocks, block, rail, strays }
    }

    /// For each block, the first block that uses the same spines.
    pub fn banks(&self, graph: &Graph) -> Vec<usize> {
        let leaves = graph.devices(Role::Leaf);
        let uplinks = || graph.links.iter().filter(|link| leaves.contains(&link.lower) && link.upper >= leaves.end);
        let block_of = |leaf: Device| self.block[(leaf - leaves.start) as usize];
        let (mut first, mut votes) = (vec![usize::MAX; graph.ports.len()], vec![Vec::new(); self.blocks.len()]);
        uplinks().for_each(|link| first[link.upper as usize] = first[link.upper as usize].min(block_of(link.lower)));
        uplinks().for_each(|link| votes[block_of(link.lower)].push(first[link.upper as usize] as f64));
        votes.iter().map(|votes| most_common(votes).unwrap_or(0.0) as usize).collect()
    }
}
