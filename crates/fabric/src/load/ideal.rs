//! Ideal routing: each pair's traffic is spread equally over its shortest link-level paths.
//!
//! One search from each class of leaves serves all the traffic that leaves or enters it (Brandes's
//! accumulation, on classes). Between the first hop and the last, twins carry equal shares; those
//! two hops belong to particular leaves.

use super::between::{Between, Members, Product};
use super::loads::Loads;
use super::twins::{Edge, Search, Twins};
use crate::live::{LiveFabric, Run};

/// Fills in the loads between switches.
pub fn spread(
    fabric: &LiveFabric,
    twins: &Twins,
    between: &Between,
    Loads(mut loads): Loads,
) -> Loads {
    let demand = Demand::new(twins, between);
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

/// Traffic between leaves in Gb/s, indexed by the classes that it involves.
struct Demand<'a> {
    /// For each class: the leaf at the other end, [`IN`] or [`OUT`] as that leaf sees it, and the
    /// amount.
    flows: Vec<Vec<(u32, usize, f64)>>,
    products: &'a [Product],
    /// For each class: the products with members in it, and how many.
    memberships: Vec<Vec<(usize, Members)>>,
}

impl<'a> Demand<'a> {
    fn new(twins: &Twins, Between { flows, products }: &'a Between) -> Self {
        let classes = twins.classes.len();
        let mut demand = Self {
            flows: vec![Vec::new(); classes],
            products,
            memberships: vec![Vec::new(); classes],
        };
        for &(from, to, gbps) in flows {
            demand.flows[twins.class_of[from as usize] as usize].push((to, IN, gbps));
            demand.flows[twins.class_of[to as usize] as usize].push((from, OUT, gbps));
        }
        for (place, product) in products.iter().enumerate() {
            for &(leaf, members) in &product.switches {
                let memberships = &mut demand.memberships[twins.class_of[leaf as usize] as usize];
                match memberships.last_mut().filter(|(own, _)| *own == place) {
                    Some((_, in_class)) => in_class.add(members),
                    None => memberships.push((place, members)),
                }
            }
        }
        demand
    }

    fn involves(&self, class: usize) -> bool {
        !self.flows[class].is_empty() || !self.memberships[class].is_empty()
    }

    /// Adds what each leaf exchanges with the other leaves of `class`.
    fn exchange_with(&self, class: usize, twins: &Twins, exchange: &mut [[f64; 2]]) {
        for &(leaf, way, amount) in &self.flows[class] {
            exchange[leaf as usize][way] += amount;
        }
        for &(place, in_class) in &self.memberships[class] {
            let Product { each, switches } = &self.products[place];
            for &(leaf, members) in switches {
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
