//! Ideal routing: each pair's traffic is spread equally over its shortest link-level paths.
//!
//! One search from each class of leaves serves all the traffic that leaves or enters it (Brandes's
//! accumulation, on classes). Between the first hop and the last, twins carry equal shares; those
//! two hops belong to particular leaves.

use super::loads::Loads;
use super::traffic::Traffic;
use super::twins::{Edge, Search, Twins};
use crate::live::{LiveFabric, Run};

pub fn route(fabric: &LiveFabric, twins: &Twins, traffic: &Traffic) -> Loads {
    let mut loads = vec![[0.0; 2]; fabric.graph.links.len()];
    let demand = Demand::new(fabric, twins, traffic, &mut loads);
    let is_sender: Vec<bool> =
        (0..twins.classes.len()).map(|class| demand.involves(class)).collect();
    let (mut sums, mut search) = (Sums::new(twins), Search::default());
    let mut exchange = vec![[0.0; 2]; fabric.switches()];
    for root in (0..twins.classes.len() as u32).filter(|&class| is_sender[class as usize]) {
        demand.exchange_with(root as usize, twins, &mut exchange);
        twins.search(root, &mut search);
        sums.add(twins, &search, &is_sender, &mut exchange);
    }
    // Runs come switch by switch, and within that mostly class by class.
    let is_alike = |a: &Run, b: &Run| {
        a.lower == b.lower && twins.class_of[a.upper as usize] == twins.class_of[b.upper as usize]
    };
    for runs in fabric.runs.chunk_by(is_alike) {
        let Run { lower, upper, .. } = runs[0];
        let (up, down) = (twins.edge_between(lower, upper), twins.edge_between(upper, lower));
        let ([from_above, upwards], above) =
            (sums.on(twins, lower, up), sums.shared[twins.first_edge(upper) + down]);
        let alike = [upwards + above[IN], from_above + above[OUT]];
        for run in runs {
            let load = sums.own[run.upper as usize]
                .get(down)
                .map_or(alike, |own| [alike[0] + own[IN], alike[1] + own[OUT]]);
            loads[run.first_link as usize..][..run.links as usize].fill(load);
        }
    }
    Loads(loads)
}

/// In a pair of amounts for a leaf: what it receives from a class, and what it sends to it.
const IN: usize = 0;
const OUT: usize = 1;

/// Some members of a mesh: how many, and their link rates together. What they receive goes by
/// their number, and what they send by their rates.
#[derive(Clone, Copy, Default)]
struct Members {
    count: f64,
    gbps: f64,
}

impl Members {
    fn of(fabric: &LiveFabric, members: &[(u32, u32)]) -> Self {
        let gbps =
            members.iter().map(|&(endpoint, _)| fabric.graph.rate(endpoint as usize).0).sum();
        Self { count: members.len() as f64, gbps }
    }

    fn add(&mut self, more: Self) {
        self.count += more.count;
        self.gbps += more.gbps;
    }

    fn without(self, some: Self) -> Self {
        Self { count: self.count - some.count, gbps: self.gbps - some.gbps }
    }
}

/// Traffic between leaves in Gb/s, indexed by the classes that it involves.
struct Demand {
    /// For each class: the leaf at the other end, [`IN`] or [`OUT`] as that leaf sees it, and the
    /// amount.
    flows: Vec<Vec<(u32, usize, f64)>>,
    /// Each mesh's amount for a pair, and its leaves with their members. Circles are taken out as
    /// negative meshes.
    meshes: Vec<(f64, Vec<(u32, Members)>)>,
    /// For each class: the meshes with members in it, and how many.
    memberships: Vec<Vec<(usize, Members)>>,
}

impl Demand {
    /// Also puts the traffic on the endpoints' own links.
    fn new(fabric: &LiveFabric, twins: &Twins, traffic: &Traffic, loads: &mut [[f64; 2]]) -> Self {
        let classes = twins.classes.len();
        let mut demand = Self {
            flows: vec![Vec::new(); classes],
            meshes: Vec::new(),
            memberships: vec![Vec::new(); classes],
        };
        for flow in &traffic.flows {
            let gbps = flow.amount * fabric.graph.rate(flow.from as usize).0;
            loads[flow.from as usize][0] += gbps;
            loads[flow.to as usize][1] += gbps;
            let (from, to) = (fabric.leaf(flow.from), fabric.leaf(flow.to));
            if from != to {
                demand.flows[twins.class_of[from as usize] as usize].push((to, IN, gbps));
                demand.flows[twins.class_of[to as usize] as usize].push((from, OUT, gbps));
            }
        }
        let mut counts = vec![Members::default(); fabric.switches()];
        for mesh in &traffic.meshes {
            demand.add_mesh(fabric, twins, &mesh.members, mesh.each, &mut counts);
            let all = Members::of(fabric, &mesh.members);
            for circle in mesh.circles() {
                let others = all.without(Members::of(fabric, circle));
                for &(endpoint, _) in circle {
                    let [sent, received] = &mut loads[endpoint as usize];
                    *sent += mesh.each * fabric.graph.rate(endpoint as usize).0 * others.count;
                    *received += mesh.each * others.gbps;
                }
                if circle.len() > 1 {
                    demand.add_mesh(fabric, twins, circle, -mesh.each, &mut counts);
                }
            }
        }
        demand
    }

    /// `counts` is scratch space, left as zeroes.
    fn add_mesh(
        &mut self,
        fabric: &LiveFabric,
        twins: &Twins,
        members: &[(u32, u32)],
        each: f64,
        counts: &mut [Members],
    ) {
        let mut leaves = Vec::new();
        for &(endpoint, _) in members {
            let leaf = fabric.leaf(endpoint);
            if counts[leaf as usize].count == 0.0 {
                leaves.push((leaf, Members::default()));
            }
            counts[leaf as usize]
                .add(Members { count: 1.0, gbps: fabric.graph.rate(endpoint as usize).0 });
        }
        for (leaf, members) in &mut leaves {
            *members = std::mem::take(&mut counts[*leaf as usize]);
            let memberships = &mut self.memberships[twins.class_of[*leaf as usize] as usize];
            match memberships.last_mut().filter(|(mesh, _)| *mesh == self.meshes.len()) {
                Some((_, in_class)) => in_class.add(*members),
                None => memberships.push((self.meshes.len(), *members)),
            }
        }
        self.meshes.push((each, leaves));
    }

    fn involves(&self, class: usize) -> bool {
        !self.flows[class].is_empty() || !self.memberships[class].is_empty()
    }

    /// Adds what each leaf exchanges with the other leaves of `class`.
    fn exchange_with(&self, class: usize, twins: &Twins, exchange: &mut [[f64; 2]]) {
        for &(leaf, way, amount) in &self.flows[class] {
            exchange[leaf as usize][way] += amount;
        }
        for &(mesh, in_class) in &self.memberships[class] {
            let (each, leaves) = &self.meshes[mesh];
            for &(leaf, members) in leaves {
                let is_in_class = twins.class_of[leaf as usize] as usize == class;
                let others = if is_in_class { in_class.without(members) } else { in_class };
                exchange[leaf as usize][IN] += each * members.count * others.gbps;
                exchange[leaf as usize][OUT] += each * members.gbps * others.count;
            }
        }
    }
}

/// The load on one link, summed over the searches, coming [`IN`] to a switch and going [`OUT`] of
/// it. Each load is kept at only one of its link's two ends.
struct Sums {
    /// For each edge of each class: what all its members have alike.
    shared: Vec<[f64; 2]>,
    /// For each switch and each edge of its class: what it has besides. Empty where that is
    /// nothing.
    own: Vec<Vec<[f64; 2]>>,

    /// Scratch space, for each class.
    totals: Vec<Totals>,
}

/// Traffic between a search's root and one class.
#[derive(Clone, Copy, Default)]
struct Totals {
    /// What every member exchanges alike.
    each: [f64; 2],
    /// Over all its members: what ends there, and what goes on further from the root.
    arriving: f64,
    passing: f64,
}

impl Sums {
    fn new(twins: &Twins) -> Self {
        let (shared, own) =
            (vec![[0.0; 2]; twins.edges.len()], vec![Vec::new(); twins.class_of.len()]);
        Self { shared, own, totals: vec![Totals::default(); twins.classes.len()] }
    }

    /// All that is kept at a switch for one edge of its class.
    fn on(&self, twins: &Twins, switch: u32, edge: usize) -> [f64; 2] {
        let (shared, own) =
            (self.shared[twins.first_edge(switch) + edge], self.own[switch as usize].get(edge));
        own.map_or(shared, |own| [shared[IN] + own[IN], shared[OUT] + own[OUT]])
    }

    /// Routes what was exchanged with the search's root, and clears it. A sender is a class that
    /// has traffic of its own.
    fn add(
        &mut self,
        twins: &Twins,
        search: &Search,
        is_sender: &[bool],
        exchange: &mut [[f64; 2]],
    ) {
        for &class in &search.queue {
            self.totals[class as usize] = Totals::default();
            if is_sender[class as usize] {
                self.add_last_hops(twins, search, class, exchange);
            }
        }
        let count = self.totals.len();
        let (totals, paths, sizes) =
            (&mut self.totals[..], &search.paths[..count], &twins.sizes[..count]);
        let (edges, shared) = (&twins.edges[..], &mut self.shared[..twins.edges.len()]);
        for &(near, edge) in search.steps.iter().rev() {
            let (near, Edge { to, links, .. }) = (near as usize, edges[edge as usize]);
            let Totals { each, arriving, passing } = totals[to as usize];
            // Of the paths to one member of the far class, the share that arrives by one link of
            // this edge.
            let share = paths[near] / paths[to as usize];
            let shared = &mut shared[edge as usize];
            shared[OUT] += share * (each[IN] + passing / sizes[to as usize]);
            shared[IN] += share * each[OUT];
            totals[near].passing += share * (arriving + passing) * links * sizes[near];
        }
    }

    /// Totals what a class's members exchanged, and loads the links of those that differ from the
    /// first.
    fn add_last_hops(
        &mut self,
        twins: &Twins,
        search: &Search,
        class: u32,
        exchange: &mut [[f64; 2]],
    ) {
        let (members, edges) = (&twins.classes[class as usize].members, twins.edges_of(class));
        let distance = search.distance[class as usize];
        // No step leads to a neighbour of the root. Its one hop is both first and last, and is
        // counted as the last.
        let each = if distance == 1 { [0.0; 2] } else { exchange[members[0] as usize] };
        let mut arriving = 0.0;
        for &member in members {
            let [received, sent] = std::mem::take(&mut exchange[member as usize]);
            arriving += received;
            if [received, sent] == each {
                continue;
            }
            let own = &mut self.own[member as usize];
            own.resize(edges.len(), [0.0; 2]);
            for (own, edge) in own.iter_mut().zip(edges) {
                if distance == 1 && edge.to == search.root {
                    own[IN] += received / edge.links;
                } else if search.distance[edge.to as usize] == distance - 1 {
                    let share = search.paths[edge.to as usize] / search.paths[class as usize];
                    *own = [
                        own[IN] + (received - each[IN]) * share,
                        own[OUT] + (sent - each[OUT]) * share,
                    ];
                }
            }
        }
        self.totals[class as usize] = Totals { each, arriving, passing: 0.0 };
    }
}
