//! Which device of a design each captured device is, judged by structure. Port numbers and order only settle ties.

use fabricalc_fabric::graph::{Device, Graph, Role};
use fabricalc_formats::fabric::seating::Seating;
use fabricalc_formats::fabric::{far_end, links_by_device};
use fabricalc_model::order;

/// A neighbour in common outweighs being of one role, which outweighs any port numbers in common.
const NEIGHBOUR: u64 = 1 << 32;
const KIND: u64 = 1 << 16;

pub struct Side<'a> {
    pub graph: &'a Graph,
    pub links: Vec<Vec<usize>>,
    /// Each device's counterpart on the other side.
    pub twins: Vec<Option<Device>>,
    seating: Seating,
}

pub struct Matching<'a> {
    pub built: Side<'a>,
    pub design: Side<'a>,
    /// Scratch space, one for each device of the design; all zero between uses.
    scores: Vec<u64>,
}

impl<'a> Side<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self { graph, links: links_by_device(graph), twins: vec![None; graph.ports.len()], seating: Seating::of(graph) }
    }

    /// Makes each leaf a block of its own.
    fn part_blocks(&mut self) {
        self.seating.blocks = self.graph.devices(Role::Leaf).map(|leaf| vec![leaf]).collect();
        self.seating.block = (0..self.seating.blocks.len()).collect();
    }

    /// The blocks of each bank, and each block's host links.
    fn banks(&self) -> (Vec<Vec<usize>>, Vec<f64>) {
        let (first_leaf, count) = (self.graph.switches().start, self.seating.blocks.len());
        let (mut banks, mut sizes) = (vec![Vec::new(); count], vec![0.0; count]);
        self.seating.banks(self.graph).iter().enumerate().for_each(|(block, &bank)| banks[bank].push(block));
        banks.retain(|blocks| !blocks.is_empty());
        for link in self.graph.links.iter().take_while(|link| link.lower < first_leaf) {
            sizes[self.seating.block[(link.upper - first_leaf) as usize]] += 1.0;
        }
        (banks, sizes)
    }

    fn rail(&self, leaf: Device) -> u16 {
        self.seating.rail[(leaf - self.graph.switches().start) as usize]
    }

    fn is_free(&self, device: Device) -> bool {
        self.twins[device as usize].is_none()
    }
}

/// Pairs the larger with the larger. Places of the design that are equal in size are handed out in order.
fn pair_by_size(built: &[f64], design: &[f64]) -> Vec<(usize, usize)> {
    let falling = |sizes: &[f64]| order::rising(&sizes.iter().map(|size| -size).collect::<Vec<_>>());
    let (built, mut pairs) = (falling(built), Vec::new());
    for equals in falling(design).chunk_by(|&a, &b| design[a] == design[b]) {
        let takers: Vec<f64> = built.iter().skip(pairs.len()).take(equals.len()).map(|&place| place as f64).collect();
        pairs.extend(
            order::rising(&takers).into_iter().zip(equals).map(|(taker, &place)| (takers[taker] as usize, place)),
        );
    }
    pairs
}

impl<'a> Matching<'a> {
    pub fn new(built: &'a Graph, design: &'a Graph) -> Self {
        let mut matching =
            Self { built: Side::new(built), design: Side::new(design), scores: vec![0; design.ports.len()] };
        // Without host names, nothing shows which leaves share hosts.
        if matching.built.seating.blocks.iter().all(|leaves| leaves.len() == 1) {
            matching.design.part_blocks();
        }
        matching.pair_blocks();
        matching.pair_upwards();
        built.devices(Role::Leaf).for_each(|leaf| matching.pair_by_neighbours(leaf));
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

    fn pair(&mut self, built: Device, design: Device) {
        if self.built.is_free(built) && self.design.is_free(design) {
            (self.built.twins[built as usize], self.design.twins[design as usize]) = (Some(design), Some(built));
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
        let [built, design] = [&self.built, &self.design].map(Side::banks);
        let sizes = |blocks: &[usize], of: &[f64]| blocks.iter().map(|&block| of[block]).collect::<Vec<f64>>();
        let totals = [&built, &design]
            .map(|(banks, of)| banks.iter().map(|bank| sizes(bank, of).iter().sum()).collect::<Vec<f64>>());
        for (bank, twin) in pair_by_size(&totals[0], &totals[1]) {
            let (bank, twin) = (&built.0[bank], &design.0[twin]);
            for (block, other) in pair_by_size(&sizes(bank, &built.1), &sizes(twin, &design.1)) {
                let leaves = self.built.seating.blocks[bank[block]].clone();
                let others = self.design.seating.blocks[twin[other]].clone();
                for &leaf in &leaves {
                    let is_like = |&&other: &&Device| self.design.rail(other) == self.built.rail(leaf);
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
        let eligible = if role < Role::Leaf { 0..design.graph.switches().start } else { design.graph.devices(role) };
        for &link in &built.links[device as usize] {
            let (neighbour, port) = far_end(built.graph, link, device);
            let Some(twin) = built.twins[neighbour as usize] else { continue };
            let mut previous = None;
            for &other in &design.links[twin as usize] {
                let candidate = far_end(design.graph, other, twin).0;
                if eligible.contains(&candidate) && design.is_free(candidate) {
                    let score = &mut scores[candidate as usize];
                    candidates.extend((*score == 0).then_some(candidate));
                    // Parallel links make a neighbour no more likely.
                    if previous.replace(candidate) != Some(candidate) {
                        *score += NEIGHBOUR + if design.graph.role(candidate) == role { KIND } else { 0 };
                    }
                    *score += u64::from(far_end(design.graph, other, candidate).1 == port);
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
