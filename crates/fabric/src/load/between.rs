//! Traffic as the switches see it: Gb/s from one leaf to another.

use super::loads::Loads;
use super::traffic::Traffic;
use crate::live::LiveFabric;

#[derive(Default)]
pub struct Between {
    /// From one switch to another.
    pub flows: Vec<(u32, u32, f64)>,
    pub products: Vec<Product>,
}

/// Each of some switches sends to each other one: `each`, times the sender's `gbps`, times the
/// receiver's `count`. What a mesh leaves out is a product whose `each` is negative.
pub struct Product {
    pub each: f64,
    pub switches: Vec<(u32, Members)>,
}

/// Some endpoints of a mesh. What they receive goes by their number, and what they send by their
/// link rates together.
#[derive(Clone, Copy, Default)]
pub struct Members {
    pub count: f64,
    pub gbps: f64,
}

impl Members {
    pub fn add(&mut self, more: Self) {
        self.count += more.count;
        self.gbps += more.gbps;
    }

    pub fn without(self, some: Self) -> Self {
        Self { count: self.count - some.count, gbps: self.gbps - some.gbps }
    }

    fn of(fabric: &LiveFabric, members: &[(u32, u32)]) -> Self {
        let gbps =
            members.iter().map(|&(endpoint, _)| fabric.graph.rate(endpoint as usize).0).sum();
        Self { count: members.len() as f64, gbps }
    }
}

impl Product {
    pub fn total(&self) -> Members {
        let mut total = Members::default();
        for &(_, members) in &self.switches {
            total.add(members);
        }
        total
    }
}

impl Between {
    /// Also gives the loads on the endpoints' own links, which no routing changes.
    pub fn new(fabric: &LiveFabric, traffic: &Traffic) -> (Self, Loads) {
        let (mut between, mut loads) = (Self::default(), vec![[0.0; 2]; fabric.graph.links.len()]);
        let rate = |endpoint: u32| fabric.graph.rate(endpoint as usize).0;
        for flow in &traffic.flows {
            let gbps = flow.amount * rate(flow.from);
            loads[flow.from as usize][0] += gbps;
            loads[flow.to as usize][1] += gbps;
            let (from, to) = (fabric.leaf(flow.from), fabric.leaf(flow.to));
            match between.flows.last_mut() {
                _ if from == to => {}
                Some(last) if (last.0, last.1) == (from, to) => last.2 += gbps,
                _ => between.flows.push((from, to, gbps)),
            }
        }
        let mut sums =
            Sums { fabric, on_leaves: vec![None; fabric.switches()], leaves: Vec::new() };
        let both_ways =
            |&(endpoint, _): &(u32, u32)| (endpoint, Members { count: 1.0, gbps: rate(endpoint) });
        for mesh in &traffic.meshes {
            between.products.extend(sums.product(mesh.each, mesh.members.iter().map(both_ways)));
            let all = Members::of(fabric, &mesh.members);
            for circle in mesh.circles() {
                let others = all.without(Members::of(fabric, circle));
                for &(endpoint, _) in circle {
                    let [sent, received] = &mut loads[endpoint as usize];
                    *sent += mesh.each * rate(endpoint) * others.count;
                    *received += mesh.each * others.gbps;
                }
                if circle.len() > 1 {
                    between.products.extend(sums.product(-mesh.each, circle.iter().map(both_ways)));
                }
            }
        }
        for spray in &traffic.sprays {
            let each = spray.amount / spray.to.len() as f64;
            let sent: f64 = spray.from.iter().map(|&sender| rate(sender)).sum();
            for &sender in &spray.from {
                loads[sender as usize][0] += spray.amount * rate(sender);
            }
            for &receiver in &spray.to {
                loads[receiver as usize][1] += each * sent;
            }
            let senders =
                spray.from.iter().map(|&own| (own, Members { count: 0.0, gbps: rate(own) }));
            let receivers = spray.to.iter().map(|&own| (own, Members { count: 1.0, gbps: 0.0 }));
            between.products.extend(sums.product(each, senders.chain(receivers)));
        }
        (between, Loads(loads))
    }

    /// The same traffic sent to a random switch first, of all that its sender can reach.
    pub fn by_way_of_any_switch(&self, fabric: &LiveFabric) -> Self {
        let mut totals = vec![Members::default(); fabric.switches()];
        for &(from, to, gbps) in &self.flows {
            totals[from as usize].gbps += gbps;
            totals[to as usize].count += gbps;
        }
        for product in &self.products {
            let all = product.total();
            for &(switch, own) in &product.switches {
                let others = all.without(own);
                totals[switch as usize].gbps += product.each * own.gbps * others.count;
                totals[switch as usize].count += product.each * own.count * others.gbps;
            }
        }
        let mut parts = vec![Vec::new(); fabric.switches()];
        for switch in 0..fabric.switches() as u32 {
            parts[fabric.part_of_switch(switch) as usize].push(switch);
        }
        let mut products = Vec::new();
        for part in parts.iter().filter(|part| part.len() > 1) {
            let leg = |members: &dyn Fn(Members) -> Members| Product {
                each: 1.0 / part.len() as f64,
                switches: part.iter().map(|&own| (own, members(totals[own as usize]))).collect(),
            };
            products.push(leg(&|own| Members { count: 1.0, ..own }));
            products.push(leg(&|own| Members { gbps: 1.0, ..own }));
        }
        Self { flows: Vec::new(), products }
    }
}

/// Scratch space for gathering endpoints by their leaves.
struct Sums<'a> {
    fabric: &'a LiveFabric<'a>,
    on_leaves: Vec<Option<Members>>,
    leaves: Vec<u32>,
}

impl Sums<'_> {
    /// `None` if they are all on one leaf.
    fn product(
        &mut self,
        each: f64,
        endpoints: impl Iterator<Item = (u32, Members)>,
    ) -> Option<Product> {
        for (endpoint, members) in endpoints {
            let leaf = self.fabric.leaf(endpoint);
            let sum = self.on_leaves[leaf as usize].get_or_insert_with(|| {
                self.leaves.push(leaf);
                Members::default()
            });
            sum.add(members);
        }
        let taken = |leaf: u32| Some((leaf, self.on_leaves[leaf as usize].take()?));
        let switches: Vec<_> = self.leaves.drain(..).filter_map(taken).collect();
        (switches.len() > 1).then_some(Product { each, switches })
    }
}

/// Traffic indexed by its sender.
pub struct Senders<'a> {
    between: &'a Between,
    flows: Vec<Vec<(u32, f64)>>,
    /// For each switch, the products that it is in, and what it sends to one receiver of each.
    products: Vec<Vec<(usize, f64)>>,
}

impl<'a> Senders<'a> {
    pub fn new(between: &'a Between, switches: usize) -> Self {
        let (mut flows, mut products) = (vec![Vec::new(); switches], vec![Vec::new(); switches]);
        for &(from, to, gbps) in &between.flows {
            flows[from as usize].push((to, gbps));
        }
        for (place, product) in between.products.iter().enumerate() {
            for &(switch, members) in product.switches.iter().filter(|own| own.1.gbps != 0.0) {
                products[switch as usize].push((place, product.each * members.gbps));
            }
        }
        Self { between, flows, products }
    }

    /// What a switch sends, by receiver. A receiver may come several times.
    pub fn of(&self, switch: u32) -> impl Iterator<Item = (u32, f64)> {
        let in_products = self.products[switch as usize].iter().flat_map(|&(place, each)| {
            let receivers = self.between.products[place].switches.iter();
            receivers.map(move |&(to, members)| (to, each * members.count))
        });
        self.flows[switch as usize].iter().copied().chain(in_products)
    }
}
