//! Per-flow hashing: at each switch a flow takes one link, chosen evenly among those on a shortest
//! path.

use std::ops::Range;

use fabricalc_model::random::Random;

use super::fair::{self, Routes};
use super::loads::Loads;
use super::traffic::{Flow, Traffic};
use super::twins::{Search, Twins, mix};
use crate::graph::Graph;
use crate::live::LiveFabric;

/// Meshes are sampled down to about this many flows.
pub const MESH_FLOWS: usize = 1 << 16;

pub struct Hashing<'a> {
    fabric: &'a LiveFabric<'a>,
    twins: &'a Twins,
    /// By the class of the destination's leaf.
    flows: Vec<Flow>,
    flows_per_pair: u32,
    /// For each switch, its links as `2 * link + direction` with their far ends, in the order of
    /// its class's edges and then of those ends.
    exits: Vec<Vec<(u32, u32)>>,
    /// For each switch, its place among the members of its class.
    places: Vec<usize>,
    /// How many partners each member of a mesh was given, if that is not all of them.
    pub sampled_partners: Option<usize>,
}

/// For each class that a search reached, the runs of its members' exits that lead nearer the root.
/// Beside the root's class that is one run, with the same number of exits to each of its members.
#[derive(Default)]
struct Descents {
    of_class: Vec<Descent>,
    runs: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Default)]
struct Descent {
    first_run: usize,
    /// How many a flow can choose from.
    exits: usize,
}

impl Descents {
    fn find(&mut self, twins: &Twins, search: &Search) {
        self.of_class.resize(twins.classes.len(), Descent::default());
        self.runs.clear();
        for &class in &search.queue {
            let (mut descent, mut start) = (Descent { first_run: self.runs.len(), exits: 0 }, 0);
            for edge in twins.edges_of(class) {
                let end = start + edge.fan as usize;
                if edge.to == search.root {
                    self.runs.push(start..end);
                    descent.exits = edge.links as usize;
                } else if search.distance[edge.to as usize] == search.distance[class as usize] - 1 {
                    self.runs.push(start..end);
                    descent.exits += end - start;
                }
                start = end;
            }
            self.of_class[class as usize] = descent;
        }
    }

    /// One of them at random, by its place among all the exits.
    fn choose(&self, class: u32, draw: &mut impl FnMut(usize) -> usize) -> usize {
        let Descent { mut first_run, exits } = self.of_class[class as usize];
        let mut choice = draw(exits);
        while choice >= self.runs[first_run].len() {
            choice -= self.runs[first_run].len();
            first_run += 1;
        }
        self.runs[first_run].start + choice
    }

    /// The same for the last hop, to the member of the root's class that is at `place` in it.
    fn choose_last(
        &self,
        class: u32,
        place: usize,
        draw: &mut impl FnMut(usize) -> usize,
    ) -> usize {
        let Descent { first_run, exits } = self.of_class[class as usize];
        self.runs[first_run].start + place * exits + draw(exits)
    }
}

pub struct Outcome {
    /// With every flow at its full amount.
    pub loads: Loads,
    routes: Routes,
}

impl Outcome {
    /// The share of all the traffic that max-min fair rates deliver, at most 1.
    pub fn fair_share(&self, graph: &Graph) -> f64 {
        let rates =
            fair::rates(&self.routes, self.loads.0.as_flattened(), &|link| graph.rate(link / 2).0);
        (rates.iter().sum::<f64>() / self.routes.iter().map(|(_, amount)| amount).sum::<f64>())
            .min(1.0)
    }
}

impl<'a> Hashing<'a> {
    pub fn new(
        fabric: &'a LiveFabric,
        twins: &'a Twins,
        traffic: &Traffic,
        flows_per_pair: u32,
        seed: u32,
    ) -> Self {
        let (mut flows, mut sampled_partners) = (traffic.flows.clone(), None);
        let members: usize = traffic.meshes.iter().map(|mesh| mesh.members.len()).sum();
        let allowed = (MESH_FLOWS / flows_per_pair as usize / members.max(1)).max(1);
        let mut random = Random::new(seed);
        for mesh in &traffic.meshes {
            // Each shift of a shuffled ring gives everyone one partner to send to and one to hear
            // from.
            let (mut ring, count) = (mesh.members.clone(), mesh.members.len());
            let shifts = allowed.min(count - 1);
            sampled_partners = sampled_partners.or((shifts < count - 1).then_some(shifts));
            random.shuffle(&mut ring);
            let amount = mesh.each * (count - 1) as f64 / shifts as f64;
            let pairs =
                (0..count).flat_map(|i| (1..=shifts).map(move |shift| (i, (i + shift) % count)));
            flows.extend(pairs.filter(|&(a, b)| ring[a].1 != ring[b].1).map(|(a, b)| Flow {
                from: ring[a].0,
                to: ring[b].0,
                amount,
            }));
        }
        let sprayers: usize = traffic.sprays.iter().map(|spray| spray.from.len()).sum();
        let allowed = (MESH_FLOWS / flows_per_pair as usize / sprayers.max(1)).max(1);
        for spray in &traffic.sprays {
            let (mut receivers, partners) = (spray.to.clone(), allowed.min(spray.to.len()));
            sampled_partners =
                sampled_partners.or((partners < receivers.len()).then_some(partners));
            random.shuffle(&mut receivers);
            let senders = spray.from.iter().flat_map(|&from| std::iter::repeat_n(from, partners));
            let amount = spray.amount / partners as f64;
            flows.extend(senders.zip(receivers.iter().cycle()).map(|(from, &to)| Flow {
                from,
                to,
                amount,
            }));
        }
        let mut by_class = vec![Vec::new(); twins.classes.len()];
        for flow in flows {
            by_class[twins.class_of[fabric.leaf(flow.to) as usize] as usize].push(flow);
        }

        let mut exits = vec![Vec::new(); fabric.switches()];
        for run in &fabric.runs {
            for link in run.first_link..run.first_link + run.links {
                exits[run.lower as usize].push((2 * link, run.upper));
                exits[run.upper as usize].push((2 * link + 1, run.lower));
            }
        }
        for exits in &mut exits {
            exits.sort_by_key(|&(_, to)| (twins.class_of[to as usize], to));
        }
        let mut places = vec![0; fabric.switches()];
        for class in &twins.classes {
            for (place, &member) in class.members.iter().enumerate() {
                places[member as usize] = place;
            }
        }
        let flows = by_class.concat();
        Self { fabric, twins, flows, flows_per_pair, exits, places, sampled_partners }
    }

    pub fn flows(&self) -> usize {
        self.flows.len() * self.flows_per_pair as usize
    }

    pub fn route(&self, seed: u32) -> Outcome {
        let mut routes = Routes::default();
        let loads = self.hash(seed, &mut |links, gbps| {
            routes.links.extend(links);
            routes.finish(gbps);
        });
        Outcome { loads, routes }
    }

    /// The loads of [`Self::route`], without keeping the routes.
    pub fn loads(&self, seed: u32) -> Loads {
        self.hash(seed, &mut |_, _| {})
    }

    /// `keep` is given each flow's links and its rate.
    fn hash(&self, seed: u32, keep: &mut dyn FnMut(&[u32], f64)) -> Loads {
        let (fabric, twins) = (self.fabric, self.twins);
        let mut loads = vec![[0.0; 2]; fabric.graph.links.len()];
        let (mut links, mut draws) = (Vec::new(), mix(seed.into()));
        let mut draw = |choices: usize| {
            draws = draws.wrapping_add(1);
            (((mix(draws) >> 32) * choices as u64) >> 32) as usize
        };
        let (mut search, mut descents) = (Search::default(), Descents::default());
        let class_of = |flow: &Flow| twins.class_of[fabric.leaf(flow.to) as usize];
        for flows in self.flows.chunk_by(|a, b| class_of(a) == class_of(b)) {
            twins.search(class_of(&flows[0]), &mut search);
            descents.find(twins, &search);
            for flow in flows
                .iter()
                .flat_map(|flow| std::iter::repeat_n(flow, self.flows_per_pair as usize))
            {
                let (mut here, target) = (fabric.leaf(flow.from), fabric.leaf(flow.to));
                links.clear();
                links.push(2 * flow.from);
                while here != target {
                    let class = twins.class_of[here as usize];
                    let exit = match search.distance[class as usize] {
                        1 => descents.choose_last(class, self.places[target as usize], &mut draw),
                        _ => descents.choose(class, &mut draw),
                    };
                    let (link, next) = self.exits[here as usize][exit];
                    links.push(link);
                    here = next;
                }
                links.push(2 * flow.to + 1);
                let gbps = flow.amount * fabric.graph.rate(flow.from as usize).0
                    / f64::from(self.flows_per_pair);
                for &link in &links {
                    loads[link as usize / 2][link as usize % 2] += gbps;
                }
                keep(&links, gbps);
            }
        }
        Loads(loads)
    }
}
