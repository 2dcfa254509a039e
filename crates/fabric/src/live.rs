//! The switches of a possibly damaged fabric as traffic sees them: who neighbours whom, and by how
//! many live links.
//!
//! Switches are numbered from 0 here. An endpoint is the index of a node's link, since those come
//! first in a graph.

use std::ops::Range;

use crate::device::Device;
use crate::failure::Damage;
use crate::graph::Graph;
use crate::sets::DisjointSets;

pub struct LiveFabric<'a> {
    pub graph: &'a Graph,
    pub damage: Damage,
    first: Device,
    starts: Vec<u32>,
    neighbours: Vec<Neighbour>,
    /// For each switch, the first switch that it can reach.
    parts: Vec<u32>,

    /// The live links between switches, in runs that join the same two.
    pub(crate) runs: Vec<Run>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    pub switch: u32,
    pub links: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub lower: u32,
    pub upper: u32,
    pub first_link: u32,
    pub links: u32,
}

impl<'a> LiveFabric<'a> {
    pub fn new(graph: &'a Graph, damage: Damage) -> Self {
        let (first, count) = (graph.switches().start, graph.switches().len());
        let mut runs: Vec<Run> = Vec::with_capacity(graph.links.len() - graph.endpoints().len());
        let start = graph.endpoints().len();
        for (index, (link, &is_dead)) in
            (start..).zip(graph.links[start..].iter().zip(&damage.is_dead_link[start..]))
        {
            if is_dead || link.lower < first {
                continue;
            }
            let (lower, upper) = (link.lower - first, link.upper - first);
            match runs.last_mut() {
                Some(run)
                    if (run.lower, run.upper, run.first_link + run.links)
                        == (lower, upper, index as u32) =>
                {
                    run.links += 1;
                }
                _ => runs.push(Run { lower, upper, first_link: index as u32, links: 1 }),
            }
        }
        let (starts, neighbours) = adjacency(count, &runs);
        let mut fabric = Self { graph, damage, first, starts, neighbours, parts: Vec::new(), runs };
        fabric.parts = fabric.find_parts();
        fabric
    }

    pub fn healthy(graph: &'a Graph) -> Self {
        Self::new(graph, Damage::none(graph))
    }

    pub fn switches(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn neighbours(&self, switch: u32) -> &[Neighbour] {
        &self.neighbours[self.slots(switch)]
    }

    /// A slot is a number for a switch and one of its neighbours. These are a switch's, in the
    /// order of its neighbours.
    pub fn slots(&self, switch: u32) -> Range<usize> {
        self.starts[switch as usize] as usize..self.starts[switch as usize + 1] as usize
    }

    pub fn slot(&self, from: u32, to: u32) -> Option<usize> {
        self.slots(from).find(|&slot| self.neighbours[slot].switch == to)
    }

    pub fn slot_count(&self) -> usize {
        self.neighbours.len()
    }

    pub fn links_in(&self, slot: usize) -> u32 {
        self.neighbours[slot].links
    }

    /// The first switch that it can reach.
    pub fn part_of_switch(&self, switch: u32) -> u32 {
        self.parts[switch as usize]
    }

    pub fn device(&self, switch: u32) -> Device {
        self.first + switch
    }

    pub fn leaf(&self, endpoint: u32) -> u32 {
        self.graph.links[endpoint as usize].upper - self.first
    }

    /// What the endpoint can reach, named by its first switch; `None` if its own link is dead.
    pub fn part(&self, endpoint: u32) -> Option<u32> {
        (!self.damage.is_dead_link[endpoint as usize])
            .then(|| self.parts[self.leaf(endpoint) as usize])
    }

    pub fn connects(&self, a: u32, b: u32) -> bool {
        self.part(a).is_some_and(|part| Some(part) == self.part(b))
    }

    pub fn connected_when_healthy(&self, a: u32, b: u32) -> bool {
        self.network(a) == self.network(b)
    }

    fn network(&self, endpoint: u32) -> u32 {
        self.graph.groups.network(self.graph.links[endpoint as usize].upper)
    }

    /// `endpoints` by part, without the dead ones.
    pub fn by_part(&self, endpoints: impl Iterator<Item = u32>) -> Vec<Vec<u32>> {
        let (mut places, mut members) = (vec![None; self.switches()], Vec::<Vec<u32>>::new());
        for (endpoint, part) in
            endpoints.filter_map(|endpoint| Some((endpoint, self.part(endpoint)?)))
        {
            let place = *places[part as usize].get_or_insert_with(|| {
                members.push(Vec::new());
                members.len() - 1
            });
            members[place].push(endpoint);
        }
        members
    }

    /// Endpoints cut off from the largest remaining part of the network that they were in.
    pub fn stranded(&self) -> u32 {
        let endpoints = self.graph.endpoints().len() as u32;
        let (mut sizes, mut largest) = (vec![0; self.switches()], vec![0; self.switches()]);
        for (endpoint, part) in
            (0..endpoints).filter_map(|endpoint| Some((endpoint, self.part(endpoint)?)))
        {
            sizes[part as usize] += 1;
            let whole = &mut largest[self.network(endpoint) as usize];
            *whole = sizes[part as usize].max(*whole);
        }
        endpoints - largest.iter().sum::<u32>()
    }

    /// Those that [`Self::stranded`] counts. Of parts that are as large, the first remains.
    pub fn stranded_endpoints(&self) -> Vec<u32> {
        let endpoints = 0..self.graph.endpoints().len() as u32;
        let mut largest: Vec<Vec<u32>> = vec![Vec::new(); self.graph.groups.networks() as usize];
        for part in self.by_part(endpoints.clone()) {
            let whole = &mut largest[self.network(part[0]) as usize];
            if part.len() > whole.len() {
                *whole = part;
            }
        }
        let remains = |endpoint: u32| {
            largest[self.network(endpoint) as usize]
                .first()
                .is_some_and(|&first| self.connects(endpoint, first))
        };
        endpoints.filter(|&endpoint| !remains(endpoint)).collect()
    }

    fn find_parts(&self) -> Vec<u32> {
        let mut parts = DisjointSets::apart(self.switches());
        for run in &self.runs {
            parts.join(run.lower, run.upper);
        }
        (0..self.switches() as u32).map(|switch| parts.root(switch)).collect()
    }
}

/// Each switch's neighbours once, however its parallel links were scattered.
fn adjacency(count: usize, runs: &[Run]) -> (Vec<u32>, Vec<Neighbour>) {
    let mut ends = vec![0u32; count + 1];
    for run in runs {
        ends[run.lower as usize + 1] += 1;
        ends[run.upper as usize + 1] += 1;
    }
    for switch in 0..count {
        ends[switch + 1] += ends[switch];
    }
    let mut neighbours = vec![Neighbour::default(); 2 * runs.len()];
    for run in runs {
        for (from, switch) in [(run.lower, run.upper), (run.upper, run.lower)] {
            neighbours[ends[from as usize] as usize] = Neighbour { switch, links: run.links };
            ends[from as usize] += 1;
        }
    }
    let (mut starts, mut kept, mut next) = (vec![0], 0, 0);
    let mut last_place = vec![usize::MAX; count];
    for &end in &ends[..count] {
        let start = kept;
        while next < end as usize {
            let neighbour = neighbours[next];
            let place = &mut last_place[neighbour.switch as usize];
            if (start..kept).contains(place) {
                neighbours[*place].links += neighbour.links;
            } else {
                (*place, neighbours[kept]) = (kept, neighbour);
                kept += 1;
            }
            next += 1;
        }
        starts.push(kept as u32);
    }
    neighbours.truncate(kept);
    (starts, neighbours)
}
