//! Which device of a design each captured device is, judged by structure. Port numbers and order
//! only settle ties.

use std::cmp::Reverse;

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Groups;
use fabricalc_fabric::infer;

/// A neighbour in common outweighs being of one role, which outweighs any port numbers in common.
const NEIGHBOUR: u64 = 1 << 32;
const ROLE: u64 = 1 << 16;

pub struct Side<'a> {
    pub graph: &'a Graph,
    pub links: Vec<Vec<usize>>,
    /// Each device's counterpart on the other side.
    pub twins: Vec<Option<Device>>,
    /// The leaves of each block, and the blocks of each bank.
    blocks: Vec<Vec<Device>>,
    banks: Vec<Vec<usize>>,
    groups: Groups,
}

pub struct Matching<'a> {
    pub built: Side<'a>,
    pub design: Side<'a>,
    /// Scratch space, one for each device of the design; all zero between uses.
    scores: Vec<u64>,
}

impl<'a> Side<'a> {
    fn new(graph: &'a Graph, groups: Groups) -> Self {
        let mut banks =
            vec![Vec::new(); groups.banks.iter().max().map_or(0, |&last| last as usize + 1)];
        for (block, &bank) in groups.banks.iter().enumerate() {
            banks[bank as usize].push(block);
        }
        let (links, twins) = (graph.links_by_device(), vec![None; graph.ports.len()]);
        Self { graph, links, twins, blocks: groups.blocks(), banks, groups }
    }

    /// Makes each leaf a block of its own, and the leaves that share spines a bank.
    fn part_blocks(&mut self) {
        self.blocks = self.graph.devices(Role::Leaf).map(|leaf| vec![leaf]).collect();
        self.banks = vec![Vec::new(); self.blocks.len()];
        for (block, leaf) in self.graph.devices(Role::Leaf).enumerate() {
            self.banks[self.groups.group(leaf) as usize].push(block);
        }
        self.banks.retain(|blocks| !blocks.is_empty());
    }

    /// The host links of each block of a bank.
    fn block_sizes(&self, bank: &[usize]) -> Vec<usize> {
        let is_host_link =
            |&&link: &&usize| !self.graph.role(self.graph.links[link].lower).is_switch();
        let hosts = |&leaf: &Device| self.links[leaf as usize].iter().filter(is_host_link).count();
        bank.iter().map(|&block| self.blocks[block].iter().map(hosts).sum()).collect()
    }

    fn bank_sizes(&self) -> Vec<usize> {
        self.banks.iter().map(|bank| self.block_sizes(bank).iter().sum()).collect()
    }

    fn rail(&self, leaf: Device) -> u16 {
        self.groups.seat(leaf).port
    }

    fn is_free(&self, device: Device) -> bool {
        self.twins[device as usize].is_none()
    }
}

/// Pairs the larger with the larger. Places of the design that are equal in size are handed out in
/// order.
fn pair_by_size(built: &[usize], design: &[usize]) -> Vec<(usize, usize)> {
    let falling = |sizes: &[usize]| {
        let mut places: Vec<usize> = (0..sizes.len()).collect();
        places.sort_by_cached_key(|&place| Reverse(sizes[place]));
        places
    };
    let (built, mut pairs) = (falling(built), Vec::new());
    for equals in falling(design).chunk_by(|&a, &b| design[a] == design[b]) {
        let mut takers: Vec<usize> =
            built.iter().copied().skip(pairs.len()).take(equals.len()).collect();
        takers.sort_unstable();
        pairs.extend(takers.into_iter().zip(equals.iter().copied()));
    }
    pairs
}

impl<'a> Matching<'a> {
    pub fn new(built: &'a Graph, design: &'a Graph) -> Self {
        // The design's groups are inferred as the capture's were, so that like meets like.
        let mut matching = Self {
            built: Side::new(built, built.groups.clone()),
            design: Side::new(design, infer::groups(design)),
            scores: vec![0; design.ports.len()],
        };
        // Without host names, nothing shows which leaves share hosts.
        if matching.built.blocks.iter().all(|leaves| leaves.len() == 1) {
            matching.design.part_blocks();
        }
        matching.pair_blocks();
        matching.pair_upwards();
        for leaf in built.devices(Role::Leaf) {
            matching.pair_by_neighbours(leaf);
        }
        let leaves = [built, design].map(|graph| graph.devices(Role::Leaf).collect::<Vec<_>>());
        matching.pair_in_order(&leaves[0], &leaves[1]);
        matching.pair_upwards();
        // A host with one link may be any host's adapter, so only its link is matched.
        for host in 0..built.switches().start {
            if matching.built.links[host as usize].len() > 1 {
                matching.pair_by_neighbours(host);
            }
        }
        matching
    }

    /// `None` unless most of the captured devices have names of the design's, in their own tiers.
    pub fn by_name(built: &'a Graph, design: &'a Graph) -> Option<Self> {
        let twin = |(device, name): (Device, &String)| {
            let twin = design
                .find(name.parse().ok()?)
                .filter(|&twin| design.role(twin) == built.role(device));
            Some((device, twin.filter(|&twin| design.called(twin) == *name)?))
        };
        let twins: Vec<(Device, Device)> = (0..).zip(&built.own.devices).filter_map(twin).collect();
        if 2 * twins.len() <= built.ports.len() {
            return None;
        }
        let side = |graph: &'a Graph| Side::new(graph, graph.groups.clone());
        let mut matching = Self { built: side(built), design: side(design), scores: Vec::new() };
        for (device, twin) in twins {
            matching.pair(device, twin);
        }
        Some(matching)
    }

    fn pair(&mut self, built: Device, design: Device) {
        if self.built.is_free(built) && self.design.is_free(design) {
            (self.built.twins[built as usize], self.design.twins[design as usize]) =
                (Some(design), Some(built));
        }
    }

    fn pair_in_order(&mut self, built: &[Device], design: &[Device]) {
        let mut design = design.iter();
        for &device in built {
            if self.built.is_free(device)
                && let Some(&twin) = design.find(|&&twin| self.design.is_free(twin))
            {
                self.pair(device, twin);
            }
        }
    }

    /// Banks with banks, their blocks with blocks, and those blocks' leaves by rail.
    fn pair_blocks(&mut self) {
        for (bank, twin) in pair_by_size(&self.built.bank_sizes(), &self.design.bank_sizes()) {
            let (bank, twin) = (self.built.banks[bank].clone(), self.design.banks[twin].clone());
            for (block, other) in
                pair_by_size(&self.built.block_sizes(&bank), &self.design.block_sizes(&twin))
            {
                let leaves = self.built.blocks[bank[block]].clone();
                let others = self.design.blocks[twin[other]].clone();
                for &leaf in &leaves {
                    let is_like =
                        |&&other: &&Device| self.design.rail(other) == self.built.rail(leaf);
                    if let Some(&other) = others.iter().find(is_like) {
                        self.pair(leaf, other);
                    }
                }
                self.pair_in_order(&leaves, &others);
            }
        }
    }

    /// Each spine and then its cores, so that the cores tell the spines of the next group apart.
    fn pair_upwards(&mut self) {
        let graph = self.built.graph;
        for spine in graph.devices(Role::Spine) {
            self.pair_by_neighbours(spine);
            for link in self.built.links[spine as usize].clone() {
                let above = graph.links[link].upper;
                if graph.role(above) == Role::Core {
                    self.pair_by_neighbours(above);
                }
            }
        }
    }

    /// Pairs a device with the free one of its role that has the most neighbours in common with it.
    fn pair_by_neighbours(&mut self, device: Device) {
        let Self { built, design, scores } = self;
        if !built.is_free(device) {
            return;
        }
        let (role, mut candidates) = (built.graph.role(device), Vec::new());
        // A manager is known only by its name, which may be anything.
        let eligible = if role < Role::Leaf {
            0..design.graph.switches().start
        } else {
            design.graph.devices(role)
        };
        for &link in &built.links[device as usize] {
            let (neighbour, port) = built.graph.links[link].far_end(device);
            let Some(twin) = built.twins[neighbour as usize] else { continue };
            let mut previous = None;
            for &other in &design.links[twin as usize] {
                let candidate = design.graph.links[other].far_end(twin).0;
                if eligible.contains(&candidate) && design.is_free(candidate) {
                    let score = &mut scores[candidate as usize];
                    if *score == 0 {
                        candidates.push(candidate);
                    }
                    // Parallel links make a neighbour no more likely.
                    if previous.replace(candidate) != Some(candidate) {
                        *score +=
                            NEIGHBOUR + if design.graph.role(candidate) == role { ROLE } else { 0 };
                    }
                    *score += u64::from(design.graph.links[other].far_end(candidate).1 == port);
                }
            }
        }
        let mut best = (0, 0);
        for candidate in candidates {
            let score = std::mem::take(&mut scores[candidate as usize]);
            best = if score > best.0 { (score, candidate) } else { best };
        }
        if best.0 > 0 {
            self.pair(device, best.1);
        }
    }
}
