//! The least that a job's step can take on a design that has not been wired.
//!
//! What leaves a run of neighbouring nodes is the same on any fabric, and under any routing it must
//! fit the links that leave their leaves or their group. Under ECMP some flows are all but sure to
//! collide as well.

use std::cell::RefCell;
use std::collections::HashMap;

use fabricalc_fabric::blueprint::Cut;
use fabricalc_fabric::gpus::RELAYED_PARTNERS;
use fabricalc_fabric::load::ecmp::MESH_FLOWS;
use fabricalc_model::training::{Dimension, Job, Peers};

use crate::design::Design;
use crate::hardware::Hardware;
use crate::routing::Routing;
use crate::training::bench::Bench;
use crate::training::timing::{Lie, Timer};
use crate::training::traffic::{Seated, Seating};
use crate::wired::Cluster;

/// An all-to-all may be sampled, on this fabric or on another, so only this much of it is counted.
const SURE_SHARE: f64 = 0.85;

/// A collision is counted on if this many links are expected to have it. That none has is then a
/// chance of about one in a million.
const SURE_LINKS: f64 = 14.0;

pub struct Bound {
    pub job: Job,
    timer: Timer,
    routing: Routing,
    kinds: Vec<Kind>,
}

/// One kind of the job's traffic, among nodes and in Gb/s.
struct Kind {
    peers: Peers,
    lie: Lie,
    flows: Vec<(u32, u32, f64)>,
    /// What one member sends to another, and each member's node.
    meshes: Vec<(f64, Vec<u32>)>,
    /// The most partners that a sender shares its rate among.
    partners: f64,
    /// The most and the mean that leaves a run, by the runs' length and number.
    known: RefCell<HashMap<(u32, u32), [f64; 2]>>,
}

impl Bound {
    /// `bench` is that of `cluster`, which has the same nodes as the designs.
    pub fn new(cluster: &Cluster, bench: &Bench, job: Job) -> Self {
        let seating = Seating { relays: false, ..bench.conditions.seating };
        let (graph, seated) = (&cluster.graph, Seated::new(cluster, bench.router.fabric, seating));
        let node = |endpoint: u32| graph.links[endpoint as usize].lower;
        let rate = |endpoint: u32| graph.rate(endpoint as usize).0;
        let mut kinds = Vec::new();
        for stages in job.stages().chunk_by(|a, b| a.peers == b.peers) {
            let peers = stages[0].peers;
            let exchange = seated.exchange(&job, peers);
            let share = if peers == Peers::Along(Dimension::Ep) { SURE_SHARE } else { 1.0 };
            let flows = exchange.traffic.flows.iter();
            let mut flows: Vec<_> = flows
                .map(|flow| (node(flow.from), node(flow.to), share * flow.amount * rate(flow.from)))
                .collect();
            flows.sort_unstable_by_key(|&(from, to, _)| (from, to));
            flows.dedup_by(|next, kept| {
                let is_same = (next.0, next.1) == (kept.0, kept.1);
                kept.2 += if is_same { next.2 } else { 0.0 };
                is_same
            });
            let meshes = exchange.traffic.meshes.iter().map(|mesh| {
                let mut nodes: Vec<u32> =
                    mesh.members.iter().map(|member| node(member.0)).collect();
                nodes.sort_unstable();
                (share * mesh.each * rate(mesh.members[0].0), nodes)
            });
            let (lie, meshes) = (bench.worst_lie(&job, peers), meshes.collect());
            let partners = match peers {
                Peers::Along(Dimension::Ep) => job.ep.into(),
                Peers::Along(Dimension::Pp) => 2.0,
                _ => 1.0,
            };
            kinds.push(Kind { peers, lie, flows, meshes, partners, known: RefCell::default() });
        }
        Self { job, timer: bench.timer, routing: bench.conditions.routing, kinds }
    }

    pub fn least_s(&self, design: &Design) -> f64 {
        let mut cuts = design.blueprint().cuts(design.spec());
        // Traffic inside a scale-up domain does not use the fabric.
        cuts.retain(|cut| cut.nodes.is_multiple_of(design.spec().nodes_per_domain()));
        let timer = Timer { hardware: design.hardware(), ..self.timer };
        let mut lie_of = |peers: Peers| {
            let kind =
                self.kinds.iter().find(|kind| kind.peers == peers).expect("it is of the same job");
            let fullest = |cut: &Cut| {
                let [most, mean] = kind.leaving(cut);
                let spread = most / f64::from(cut.links);
                let Routing::Ecmp(ecmp) = self.routing else { return spread / cut.rate.0 };
                let flow = kind.smallest_flow(&timer.hardware, ecmp.flows_per_pair);
                let among_ways = mean / flow * f64::from(cut.ways) / f64::from(cut.links);
                spread.max(flow * sure_collision(among_ways as u32, cut)) / cut.rate.0
            };
            let slowdown = cuts.iter().map(fullest).fold(1.0, f64::max);
            Lie { slowdown, ..kind.lie }
        };
        timer.step(&self.job, &mut lie_of).seconds
    }
}

impl Kind {
    /// In Gb/s. Smaller flows spread better, so this errs small.
    fn smallest_flow(&self, hardware: &Hardware, flows_per_pair: u32) -> f64 {
        let (flows_per_pair, ports) =
            (f64::from(flows_per_pair), hardware.nics_per_node * f64::from(hardware.nodes));
        let sampled = (MESH_FLOWS as f64 / flows_per_pair / ports).max(RELAYED_PARTNERS as f64);
        let rate = hardware.nic_rate.0.min(hardware.gpu_network_rate().0);
        rate / self.partners.min(sampled) / flows_per_pair
    }

    fn leaving(&self, &Cut { nodes, count, .. }: &Cut) -> [f64; 2] {
        *self.known.borrow_mut().entry((nodes, count)).or_insert_with(|| {
            let mut leaving = vec![0.0; count as usize];
            let mut add = |node: u32, gbps: f64| {
                if let Some(sum) = leaving.get_mut((node / nodes) as usize) {
                    *sum += gbps;
                }
            };
            for &(from, _, gbps) in
                self.flows.iter().filter(|flow| flow.0 / nodes != flow.1 / nodes)
            {
                add(from, gbps);
            }
            for (each, members) in &self.meshes {
                for inside in members.chunk_by(|a, b| a / nodes == b / nodes) {
                    add(inside[0], each * (inside.len() * (members.len() - inside.len())) as f64);
                }
            }
            [
                leaving.iter().copied().fold(0.0, f64::max),
                leaving.iter().sum::<f64>() / f64::from(count),
            ]
        })
    }
}

/// How many flows some link of the cut is all but sure to get, where each set of its ways has
/// `flows` hashed onto it. A link's number is binomial.
fn sure_collision(flows: u32, cut: &Cut) -> f64 {
    let (ways, links) = (f64::from(cut.ways), f64::from(cut.links) * f64::from(cut.count));
    let mut exactly = libm::pow(1.0 - 1.0 / ways, f64::from(flows));
    if cut.ways == 1 || exactly == 0.0 {
        return 0.0;
    }
    let mut more = 1.0;
    for count in 0..flows {
        more -= exactly;
        if links * more < SURE_LINKS {
            return count.into();
        }
        exactly *= f64::from(flows - count) / f64::from(count + 1) / (ways - 1.0);
    }
    flows.into()
}
