//! Who sends to whom: traffic among endpoints, and among GPUs that may use their scale-up domain instead.

use fabricalc_model::placement::{self, Mapping};
use fabricalc_model::random::Random;

use crate::graph::Role;
use crate::live::LiveFabric;
use crate::load::{Flow, Mesh, Traffic};

/// An all-to-all that needs relaying is sampled down to this many partners for each GPU.
pub const RELAYED_PARTNERS: usize = 15;

fn parts(fabric: &LiveFabric) -> Vec<Vec<u32>> {
    fabric.by_part(0..fabric.graph.endpoints().len() as u32)
}

/// Every endpoint sends equally to every other that it can reach.
pub fn uniform(fabric: &LiveFabric) -> Traffic {
    let mesh = |part: Vec<u32>| Mesh::new(part.into_iter().map(|endpoint| (endpoint, endpoint)).collect(), 1.0);
    Traffic { meshes: parts(fabric).into_iter().filter_map(mesh).collect(), ..Traffic::default() }
}

/// Every endpoint sends to one other, and hears from one.
pub fn permutation(fabric: &LiveFabric, seed: u32) -> Traffic {
    let (mut random, mut traffic) = (Random::new(seed), Traffic::default());
    for mut part in parts(fabric).into_iter().filter(|part| part.len() > 1) {
        random.shuffle(&mut part);
        traffic.flows.extend(part.iter().zip(part.iter().cycle().skip(1)).map(|(&from, &to)| Flow {
            from,
            to,
            amount: 1.0,
        }));
    }
    traffic
}

/// Up to `senders` endpoints of other nodes, drawn at random, all send to `target`.
pub fn incast(fabric: &LiveFabric, target: u32, senders: usize, seed: u32) -> Traffic {
    let node = |endpoint: u32| fabric.graph.links[endpoint as usize].lower;
    let all = 0..fabric.graph.endpoints().len() as u32;
    let mut others: Vec<u32> =
        all.filter(|&other| node(other) != node(target) && fabric.connects(other, target)).collect();
    Random::new(seed).shuffle(&mut others);
    Traffic {
        flows: others.into_iter().take(senders).map(|from| Flow { from, to: target, amount: 1.0 }).collect(),
        ..Traffic::default()
    }
}

/// The GPUs of a fabric, numbered node by node. Each has an equal share of its node's ports, and sends at their rate.
pub struct Gpus<'a> {
    fabric: &'a LiveFabric<'a>,
    pub per_node: u32,
    pub per_domain: u32,
    /// Where each node's endpoints start, and after the last their total.
    starts: Vec<u32>,
}

/// Traffic among GPUs, and counts of the transfers that the fabric does not simply carry.
#[derive(Default)]
pub struct Exchange {
    pub traffic: Traffic,
    /// Passed to another GPU of the domain first, because the sender is not on the receiver's rail or plane.
    pub relayed: u64,
    /// Cut by failures.
    pub lost: u64,
    pub is_sampled: bool,
}

impl Exchange {
    /// Adds another's counts, but not its traffic.
    pub fn count(&mut self, other: &Self) {
        self.relayed += other.relayed;
        self.lost += other.lost;
        self.is_sampled |= other.is_sampled;
    }
}

impl<'a> Gpus<'a> {
    pub fn new(fabric: &'a LiveFabric, per_node: u32, per_domain: u32) -> Self {
        let mut starts = vec![0; fabric.graph.count(Role::Node) as usize + 1];
        fabric.graph.endpoints().iter().for_each(|link| starts[link.lower as usize + 1] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        Self { fabric, per_node, per_domain, starts }
    }

    pub fn count(&self) -> u32 {
        (self.starts.len() as u32 - 1) * self.per_node
    }

    pub fn domain(&self, gpu: u32) -> u32 {
        gpu / self.per_domain
    }

    /// Every GPU sends equally to every GPU outside its domain. Each network carries its ports' share, which in a
    /// rail-only fabric is what relaying comes to.
    pub fn all_to_all(&self) -> Traffic {
        let domain = |endpoint: u32| self.domain(self.fabric.graph.links[endpoint as usize].lower * self.per_node);
        let mesh =
            |part: Vec<u32>| Mesh::new(part.into_iter().map(|endpoint| (endpoint, domain(endpoint))).collect(), 1.0);
        Traffic { meshes: parts(self.fabric).into_iter().filter_map(mesh).collect(), ..Traffic::default() }
    }

    /// One ring through all the GPUs, in rank order.
    pub fn ring(&self, mapping: Mapping, seed: u32) -> Exchange {
        let mut exchange = Exchange::default();
        for (from, to) in placement::ring(&mapping.seats(self.count() / self.per_node, self.per_node, seed)) {
            self.send(from.node * self.per_node + from.local, to.node * self.per_node + to.local, 1.0, &mut exchange);
        }
        exchange
    }

    /// Rings as NCCL lays them over a group, one for each NIC: the nth GPU of a domain sends to the nth of the next.
    pub fn add_rings(&self, group: &[u32], exchange: &mut Exchange) {
        let domains: Vec<&[u32]> = group.chunk_by(|&a, &b| self.domain(a) == self.domain(b)).collect();
        let rings = domains.iter().map(|domain| domain.len()).max().unwrap_or(0);
        for (here, next) in domains.iter().zip(domains.iter().cycle().skip(1)) {
            (0..rings).for_each(|ring| self.send(here[ring % here.len()], next[ring % next.len()], 1.0, exchange));
        }
    }

    /// Each GPU of the group sends to the one after it and the one before, half its rate to each where it has both.
    pub fn add_chain(&self, group: &[u32], exchange: &mut Exchange) {
        let share = if group.len() > 2 { 0.5 } else { 1.0 };
        for pair in group.windows(2) {
            self.send(pair[0], pair[1], share, exchange);
            self.send(pair[1], pair[0], share, exchange);
        }
    }

    pub fn add_all_to_all(&self, group: &[u32], exchange: &mut Exchange) {
        let ports = self.ports(group[0]).len() as u32;
        let lane = |lane: u32| group.iter().map(move |&gpu| (self.ports(gpu).start + lane, self.domain(gpu)));
        let is_direct = (0..ports)
            .all(|i| lane(i).all(|(endpoint, _)| self.fabric.connects(endpoint, self.ports(group[0]).start + i)));
        if is_direct && group.iter().all(|&gpu| self.ports(gpu).len() as u32 == ports) {
            let amount = self.rate(group[0]) / f64::from(ports);
            return exchange.traffic.meshes.extend((0..ports).filter_map(|i| Mesh::new(lane(i).collect(), amount)));
        }
        let (count, mut random) = (group.len(), Random::new(group[0]));
        let outside = group.iter().filter(|&&gpu| self.domain(gpu) != self.domain(group[0])).count();
        let shifts = RELAYED_PARTNERS.min(count - 1);
        let mut ring = group.to_vec();
        random.shuffle(&mut ring);
        exchange.is_sampled |= shifts < count - 1;
        let share = (count - 1) as f64 / shifts as f64 / outside.max(1) as f64;
        (0..count).for_each(|i| {
            (1..=shifts).for_each(|shift| self.send(ring[i], ring[(i + shift) % count], share, exchange))
        });
    }

    /// `share` of the sender's rate, over whichever of the receiver's ports can be reached.
    fn send(&self, from: u32, to: u32, share: f64, exchange: &mut Exchange) {
        if self.domain(from) == self.domain(to) {
            return;
        }
        let (own, before) = (self.ports(from), exchange.traffic.flows.len());
        for (lane, target) in self.ports(to).enumerate() {
            let own_first = own.clone().cycle().skip(lane).take(own.len());
            let source = own_first
                .chain(self.node_ports(from))
                .find(|&source| self.fabric.connected_when_healthy(source, target));
            if let Some(source) = source.filter(|&source| self.fabric.connects(source, target)) {
                exchange.relayed += u64::from(!own.contains(&source));
                exchange.traffic.flows.push(Flow { from: source, to: target, amount: 0.0 });
            }
        }
        let flows = &mut exchange.traffic.flows[before..];
        let amount = share * self.rate(from) / flows.len() as f64;
        flows.iter_mut().for_each(|flow| flow.amount = amount);
        exchange.lost += u64::from(flows.is_empty());
    }

    fn node_ports(&self, gpu: u32) -> std::ops::Range<u32> {
        let node = (gpu / self.per_node) as usize;
        self.starts[node]..self.starts[node + 1]
    }

    /// Its own ports, or the one that it shares.
    fn ports(&self, gpu: u32) -> std::ops::Range<u32> {
        let (all, local) = (self.node_ports(gpu), gpu % self.per_node);
        let at = |local: u32| all.start + local * all.len() as u32 / self.per_node;
        at(local)..at(local + 1).max(at(local) + 1).min(all.end)
    }

    /// In line rates.
    fn rate(&self, gpu: u32) -> f64 {
        self.node_ports(gpu).len() as f64 / f64::from(self.per_node)
    }
}
