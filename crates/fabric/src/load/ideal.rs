//! Ideal routing: each pair's traffic is spread equally over its shortest link-level paths.
//!
//! One search from each class of leaves serves all the traffic that leaves or enters it (Brandes's accumulation, on
//! classes). Between the first hop and the last, twins carry equal shares; those two hops belong to particular leaves.

use super::twins::{Search, Twins, UNREACHED};
use super::{Loads, Traffic};
use crate::network::Network;

pub fn route(network: &Network, twins: &Twins, traffic: &Traffic) -> Loads {
    let mut loads = vec![[0.0; 2]; network.graph.links.len()];
    let demand = Demand::new(network, twins, traffic, &mut loads);
    let mut sums = Sums::new(twins);
    let mut exchange = vec![[0.0; 2]; network.switches()];
    for root in (0..twins.classes.len()).filter(|&class| demand.involves(class)) {
        demand.exchange_with(root, twins, &mut exchange);
        sums.add(twins, &twins.search(root as u32), &mut exchange);
    }
    for run in &network.runs {
        let (up, down) = (twins.edge_between(run.lower, run.upper), twins.edge_between(run.upper, run.lower));
        let load =
            [sums.on(twins, (run.lower, up), (run.upper, down)), sums.on(twins, (run.upper, down), (run.lower, up))];
        loads[run.first_link as usize..][..run.links as usize].fill(load);
    }
    Loads(loads)
}

/// In a pair of amounts for a leaf: what it receives from a class, and what it sends to it.
const IN: usize = 0;
const OUT: usize = 1;

/// Traffic between leaves, indexed by the classes that it involves.
struct Demand {
    /// For each class: the leaf at the other end, [`IN`] or [`OUT`] as that leaf sees it, and the amount.
    flows: Vec<Vec<(u32, usize, f64)>>,
    /// Each mesh's amount for a pair, and its leaves with their members. Circles are taken out as negative meshes.
    meshes: Vec<(f64, Vec<(u32, f64)>)>,
    /// For each class: the meshes with members in it, and how many.
    memberships: Vec<Vec<(usize, f64)>>,
}

impl Demand {
    /// Also puts the traffic on the endpoints' own links.
    fn new(network: &Network, twins: &Twins, traffic: &Traffic, loads: &mut [[f64; 2]]) -> Self {
        let classes = twins.classes.len();
        let mut demand =
            Self { flows: vec![Vec::new(); classes], meshes: Vec::new(), memberships: vec![Vec::new(); classes] };
        for flow in &traffic.flows {
            loads[flow.from as usize][0] += flow.amount;
            loads[flow.to as usize][1] += flow.amount;
            let (from, to) = (network.leaf(flow.from), network.leaf(flow.to));
            if from != to {
                demand.flows[twins.class_of[from as usize] as usize].push((to, IN, flow.amount));
                demand.flows[twins.class_of[to as usize] as usize].push((from, OUT, flow.amount));
            }
        }
        let mut counts = vec![0.0; network.switches()];
        for mesh in &traffic.meshes {
            demand.add_mesh(network, twins, &mesh.members, mesh.each, &mut counts);
            for circle in mesh.circles() {
                let sent = mesh.each * (mesh.members.len() - circle.len()) as f64;
                circle
                    .iter()
                    .for_each(|&(endpoint, _)| loads[endpoint as usize].iter_mut().for_each(|load| *load += sent));
                if circle.len() > 1 {
                    demand.add_mesh(network, twins, circle, -mesh.each, &mut counts);
                }
            }
        }
        demand
    }

    /// `counts` is scratch space, left as zeroes.
    fn add_mesh(&mut self, network: &Network, twins: &Twins, members: &[(u32, u32)], each: f64, counts: &mut [f64]) {
        let mut leaves = Vec::new();
        for leaf in members.iter().map(|&(endpoint, _)| network.leaf(endpoint)) {
            leaves.extend((counts[leaf as usize] == 0.0).then_some((leaf, 0.0)));
            counts[leaf as usize] += 1.0;
        }
        for (leaf, members) in &mut leaves {
            *members = std::mem::take(&mut counts[*leaf as usize]);
            let memberships = &mut self.memberships[twins.class_of[*leaf as usize] as usize];
            match memberships.last_mut().filter(|(mesh, _)| *mesh == self.meshes.len()) {
                Some((_, in_class)) => *in_class += *members,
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
                let others = in_class - if twins.class_of[leaf as usize] as usize == class { members } else { 0.0 };
                exchange[leaf as usize].iter_mut().for_each(|amount| *amount += each * members * others);
            }
        }
    }
}

/// Loads on one link, summed over the searches.
struct Sums {
    /// For each edge between classes: what passes through both its ends, arriving at the edge's own class.
    transit: Vec<f64>,
    /// For each edge of each switch's class: what ends at the switch, and what starts there.
    ends: Vec<[f64; 2]>,
    first_end: Vec<usize>,
}

impl Sums {
    fn new(twins: &Twins) -> Self {
        let mut total = 0;
        let mut take = |&class: &u32| {
            total += twins.edges_of(class).len();
            total - twins.edges_of(class).len()
        };
        let first_end = twins.class_of.iter().map(&mut take).collect();
        Self { transit: vec![0.0; twins.edges.len()], ends: vec![[0.0; 2]; total], first_end }
    }

    /// Routes what was exchanged with the search's root, and clears it.
    fn add(&mut self, twins: &Twins, search: &Search, exchange: &mut [[f64; 2]]) {
        let (mut passing, mut shares) = (vec![0.0; twins.classes.len()], Vec::new());
        for &here in search.order.iter().rev() {
            let (class, distance) = (&twins.classes[here as usize], search.distance[here as usize]);
            let edges = twins.edges_of(here);
            // The share of the paths to one member that arrives by one link of each edge. One step from the root, the
            // only edge is the root's own, and the class of the root is marked as two steps away.
            let is_before =
                |to: u32| if distance == 1 { to == search.root } else { search.distance[to as usize] == distance - 1 };
            let per_path = 1.0 / search.paths[here as usize];
            let share = |to: u32| per_path * if distance == 1 { 1.0 } else { search.paths[to as usize] };
            shares.clear();
            shares.extend(edges.iter().map(|edge| if is_before(edge.to) { share(edge.to) } else { 0.0 }));

            let mut arriving = 0.0;
            for &member in &class.members {
                let [received, sent] = std::mem::take(&mut exchange[member as usize]);
                if received != 0.0 || sent != 0.0 {
                    arriving += received;
                    // Between neighbouring leaves the first hop is the last, and is counted as that.
                    let sent = if distance == 1 { 0.0 } else { sent };
                    for (end, share) in self.ends[self.first_end[member as usize]..].iter_mut().zip(&shares) {
                        *end = [end[IN] + received * share, end[OUT] + sent * share];
                    }
                }
            }
            let onward = passing[here as usize];
            if distance > 1 && (onward != 0.0 || arriving != 0.0) {
                let per_member = onward / class.members.len() as f64;
                for ((edge, share), transit) in edges.iter().zip(&shares).zip(&mut self.transit[class.edges.clone()]) {
                    *transit += per_member * share;
                    passing[edge.to as usize] += (onward + arriving) * share * edge.fan;
                }
            }
        }
        // A leaf with no neighbours is not in the order, and had only itself to exchange with.
        if search.distance[search.root as usize] == UNREACHED {
            twins.classes[search.root as usize].members.iter().for_each(|&member| exchange[member as usize] = [0.0; 2]);
        }
    }

    /// The load on a link from one switch to another, each given with its edge to the other.
    fn on(&self, twins: &Twins, (from, out): (u32, usize), (to, back): (u32, usize)) -> f64 {
        let transit = self.transit[twins.classes[twins.class_of[to as usize] as usize].edges.start + back];
        transit
            + self.ends[self.first_end[from as usize] + out][OUT]
            + self.ends[self.first_end[to as usize] + back][IN]
    }
}
