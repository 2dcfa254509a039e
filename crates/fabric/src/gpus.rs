//! Traffic among GPUs, which may use their scale-up domain in place of the fabric.

use fabricalc_model::placement::{self, Mapping};
use fabricalc_model::random::Random;

use crate::device::Role;
use crate::live::LiveFabric;
use crate::load::traffic::{Flow, Mesh, Traffic};
use crate::patterns::parts;

/// An all-to-all that is relayed among unlike nodes is sampled down to this many partners for each GPU.
pub const RELAYED_PARTNERS: usize = 15;

/// The GPUs of a fabric, numbered node by node. Each has an equal share of its node's ports, and
/// sends at their rate.
pub struct Gpus<'a> {
    pub fabric: &'a LiveFabric<'a>,
    pub per_node: u32,
    pub per_domain: u32,
    /// Node by node, and within a node rail by rail, so that a GPU's ports are neighbours.
    endpoints: Vec<u32>,
    /// Where each node's endpoints start, and after the last their total.
    starts: Vec<u32>,
    /// Whether a GPU sends from its node's port on the receiver's rail even where it need not.
    relays: bool,
}

/// Traffic among GPUs, and counts of the transfers that the fabric does not simply carry.
#[derive(Default)]
pub struct Exchange {
    pub traffic: Traffic,
    /// Passed to another GPU of the domain first, because the sender is not on the receiver's rail
    /// or plane.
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
        let graph = fabric.graph;
        let mut starts = vec![0; graph.count(Role::Node) as usize + 1];
        for link in graph.endpoints() {
            starts[link.lower as usize + 1] += 1;
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut endpoints: Vec<u32> = (0..graph.endpoints().len() as u32).collect();
        endpoints.sort_by_key(|&endpoint| {
            let link = graph.links[endpoint as usize];
            (link.lower, graph.groups.rail(link.lower_port))
        });
        Self { fabric, per_node, per_domain, endpoints, starts, relays: false }
    }

    /// A relay gains nothing where all of a node's ports in a plane lead to one leaf.
    pub fn relaying(self, is_allowed: bool) -> Self {
        let mut leaves: Vec<u32> =
            self.node_ports(0).iter().map(|&port| self.fabric.leaf(port)).collect();
        leaves.sort_unstable();
        leaves.dedup();
        let has_rails = leaves.len() > self.fabric.graph.groups.planes.into();
        Self { relays: is_allowed && has_rails, ..self }
    }

    pub fn count(&self) -> u32 {
        (self.starts.len() as u32 - 1) * self.per_node
    }

    pub fn is_dead(&self, gpu: u32) -> bool {
        self.fabric.damage.is_dead_device[(gpu / self.per_node) as usize]
    }

    pub fn domain(&self, gpu: u32) -> u32 {
        gpu / self.per_domain
    }

    /// Every GPU sends equally to every GPU outside its domain. Each network carries its ports'
    /// share, which in a rail-only fabric is what relaying comes to.
    pub fn all_to_all(&self) -> Traffic {
        let domain = |endpoint: u32| {
            self.domain(self.fabric.graph.links[endpoint as usize].lower * self.per_node)
        };
        let mesh = |part: Vec<u32>| {
            Mesh::new(part.into_iter().map(|endpoint| (endpoint, domain(endpoint))).collect(), 1.0)
        };
        Traffic {
            meshes: parts(self.fabric).into_iter().filter_map(mesh).collect(),
            ..Traffic::default()
        }
    }

    /// Whether any of this traffic goes from one rail to another, and so could be relayed.
    pub fn crosses_rails(&self, traffic: &Traffic) -> bool {
        let is_mixed = |mesh: &Mesh| {
            mesh.members.windows(2).any(|pair| self.rail(pair[0].0) != self.rail(pair[1].0))
        };
        traffic.flows.iter().any(|flow| self.rail(flow.from) != self.rail(flow.to))
            || traffic.meshes.iter().any(is_mixed)
    }

    /// One ring through all the GPUs, in rank order.
    pub fn ring(&self, mapping: Mapping, seed: u32) -> Exchange {
        let mut exchange = Exchange::default();
        for (from, to) in
            placement::ring(&mapping.seats(self.count() / self.per_node, self.per_node, seed))
        {
            self.send(
                from.node * self.per_node + from.local,
                to.node * self.per_node + to.local,
                1.0,
                &mut exchange,
            );
        }
        exchange
    }

    /// Rings as NCCL lays them over a group, one for each NIC: the nth GPU of a domain sends to the
    /// nth of the next. There are as many as the domain with fewest of its GPUs can feed.
    pub fn add_rings(&self, group: &[u32], exchange: &mut Exchange) {
        let domains: Vec<&[u32]> =
            group.chunk_by(|&a, &b| self.domain(a) == self.domain(b)).collect();
        let rings = domains.iter().map(|domain| domain.len()).min().unwrap_or(0);
        for (here, next) in domains.iter().zip(domains.iter().cycle().skip(1)) {
            for (&from, &to) in here.iter().zip(*next).take(rings) {
                self.send(from, to, 1.0, exchange);
            }
        }
    }

    /// Each GPU of the group sends to the one after it and the one before, half its rate to each
    /// where it has both.
    pub fn add_chain(&self, group: &[u32], exchange: &mut Exchange) {
        let share = if group.len() > 2 { 0.5 } else { 1.0 };
        for pair in group.windows(2) {
            self.send(pair[0], pair[1], share, exchange);
            self.send(pair[1], pair[0], share, exchange);
        }
    }

    pub fn add_all_to_all(&self, group: &[u32], exchange: &mut Exchange) {
        if self.send_directly(group) {
            return self.add_meshes(group, exchange);
        }
        // Where every node has the same GPUs in the group, relaying leaves each of those with all
        // its node's traffic for its own rail.
        let nodes: Vec<&[u32]> =
            group.chunk_by(|a, b| a / self.per_node == b / self.per_node).collect();
        if nodes.iter().all(|node| node.len() == nodes[0].len()) {
            let rail = |place: usize| nodes.iter().map(|node| node[place]).collect();
            let rails: Vec<Vec<u32>> = (0..nodes[0].len()).map(rail).collect();
            if rails.iter().all(|rail| self.send_directly(rail)) {
                let before = exchange.traffic.meshes.len();
                for rail in &rails {
                    self.add_meshes(rail, exchange);
                }
                exchange.relayed += (exchange.traffic.meshes.len() - before) as u64;
                return;
            }
        }
        self.add_sampled(group, exchange);
    }

    /// The ports by which one GPU's data leaves for another, and arrives; the first, if it takes several.
    pub fn endpoints_between(&self, from: u32, to: u32) -> Option<[u32; 2]> {
        let mut exchange = Exchange::default();
        self.send(from, to, 1.0, &mut exchange);
        exchange.traffic.flows.first().map(|flow| [flow.from, flow.to])
    }

    /// Whether each of these GPUs sends to all the others from its own ports.
    fn send_directly(&self, group: &[u32]) -> bool {
        let first = self.ports(group[0]);
        let matches = |(&a, &b): (&u32, &u32)| {
            self.fabric.connects(a, b) && (!self.relays || self.rail(a) == self.rail(b))
        };
        group.iter().all(|&gpu| {
            let own = self.ports(gpu);
            own.len() == first.len() && own.iter().zip(first).all(matches)
        })
    }

    /// One for each of a GPU's ports.
    fn add_meshes(&self, group: &[u32], exchange: &mut Exchange) {
        let lanes = self.ports(group[0]).len();
        let amount = self.rate(group[0]) / lanes as f64;
        for lane in 0..lanes {
            let members = group.iter().map(|&gpu| (self.ports(gpu)[lane], self.domain(gpu)));
            exchange.traffic.meshes.extend(Mesh::new(members.collect(), amount));
        }
    }

    fn add_sampled(&self, group: &[u32], exchange: &mut Exchange) {
        let (count, mut random) = (group.len(), Random::new(group[0]));
        let outside =
            group.iter().filter(|&&gpu| self.domain(gpu) != self.domain(group[0])).count();
        let shifts = RELAYED_PARTNERS.min(count - 1);
        let mut ring = group.to_vec();
        random.shuffle(&mut ring);
        exchange.is_sampled |= shifts < count - 1;
        let share = (count - 1) as f64 / shifts as f64 / outside.max(1) as f64;
        for i in 0..count {
            for shift in 1..=shifts {
                self.send(ring[i], ring[(i + shift) % count], share, exchange);
            }
        }
    }

    /// `share` of the sender's rate, over whichever of the receiver's ports can be reached.
    fn send(&self, from: u32, to: u32, share: f64, exchange: &mut Exchange) {
        if self.domain(from) == self.domain(to) {
            return;
        }
        let (own, before) = (self.ports(from), exchange.traffic.flows.len());
        for (lane, &target) in self.ports(to).iter().enumerate() {
            let usual = own.get(lane).copied().filter(|&port| self.is_in_line(port, target));
            let source = usual.or_else(|| self.other_source(from, lane, target));
            if let Some(source) = source.filter(|&source| self.fabric.connects(source, target)) {
                exchange.relayed += u64::from(usual.is_none() && !own.contains(&source));
                exchange.traffic.flows.push(Flow { from: source, to: target, amount: 0.0 });
            }
        }
        let flows = &mut exchange.traffic.flows[before..];
        let amount = share * self.rate(from) / flows.len() as f64;
        for flow in flows.iter_mut() {
            flow.amount = amount;
        }
        exchange.lost += u64::from(flows.is_empty());
    }

    /// Whether traffic for `target` may leave by this port without more ado.
    fn is_in_line(&self, port: u32, target: u32) -> bool {
        self.fabric.connected_when_healthy(port, target)
            && (!self.relays || self.rail(port) == self.rail(target))
    }

    /// The GPU's own ports come first, from the one in this lane, and then its node's.
    fn other_source(&self, from: u32, lane: usize, target: u32) -> Option<u32> {
        let own = self.ports(from);
        let own_first = own.iter().cycle().skip(lane).take(own.len());
        let mut ports = own_first.chain(self.node_ports(from)).copied();
        let in_line = ports.clone().find(|&port| self.is_in_line(port, target));
        in_line.or_else(|| ports.find(|&port| self.fabric.connected_when_healthy(port, target)))
    }

    fn rail(&self, endpoint: u32) -> u16 {
        let graph = self.fabric.graph;
        graph.groups.rail(graph.links[endpoint as usize].lower_port)
    }

    fn node_ports(&self, gpu: u32) -> &[u32] {
        let node = (gpu / self.per_node) as usize;
        &self.endpoints[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// Its own ports, or the one that it shares.
    fn ports(&self, gpu: u32) -> &[u32] {
        let (all, local) = (self.node_ports(gpu), gpu % self.per_node);
        if all.len() == self.per_node as usize {
            // The usual node, for which the divisions below would take a tenth of `train`.
            return std::slice::from_ref(&all[local as usize]);
        }
        let at = |local: u32| local as usize * all.len() / self.per_node as usize;
        &all[at(local)..at(local + 1).max(at(local) + 1).min(all.len())]
    }

    /// Its share of its node's ports.
    fn rate(&self, gpu: u32) -> f64 {
        self.node_ports(gpu).len() as f64 / f64::from(self.per_node)
    }
}
