//! A training job's collectives as traffic among the fabric's GPUs.

use fabricalc_fabric::gpus::{Exchange, Gpus, RELAYED_PARTNERS};
use fabricalc_fabric::live::LiveFabric;
use fabricalc_model::finding::Findings;
use fabricalc_model::random::Random;
use fabricalc_model::training::{Dimension, Job, Peers};
use fabricalc_model::{choices, codes};

use crate::wired::Cluster;

codes!(
    pub enum Code {
        /// Some transfers cross their scale-up domain first, to reach the right rail or plane.
        Relayed = "relayed",
        /// There were too many pairs, so a random sample of them stands for all.
        Sampled = "sampled",
    }
);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    /// Rank r runs on GPU r.
    Packed,
    /// The job has whole scale-up domains, from anywhere in the cluster and in any order.
    Scattered,
}

choices!(Placement {
    Packed: "packed" "Packed, in order",
    Scattered: "scattered" "Scattered: a busy cluster",
});

/// Where a job's ranks are, and which ports they send from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seating {
    pub placement: Placement,
    pub seed: u32,
    /// Whether a rank may send from its node's port on the receiver's rail, as NCCL's PXN does.
    /// Where rails do not meet, it must.
    pub relays: bool,
}

/// A cluster's GPUs in the order of a job's ranks.
pub struct Seated<'a> {
    pub gpus: Gpus<'a>,
    /// For each of the job's scale-up domains, the cluster's.
    domains: Vec<u32>,
}

impl<'a> Seated<'a> {
    pub fn new(cluster: &Cluster, fabric: &'a LiveFabric, seating: Seating) -> Self {
        let gpus = cluster.gpus(fabric).relaying(seating.relays);
        let mut domains: Vec<u32> = (0..gpus.count().div_ceil(gpus.per_domain)).collect();
        if seating.placement == Placement::Scattered {
            // A last domain that is not full stays last.
            let whole = (gpus.count() / gpus.per_domain) as usize;
            Random::new(seating.seed).shuffle(&mut domains[..whole]);
        }
        Self { gpus, domains }
    }

    /// Every set of such peers at once, each GPU sending at its full rate.
    pub fn exchange(&self, job: &Job, peers: Peers) -> Exchange {
        let (gpus, mut exchange, mut group) = (&self.gpus, Exchange::default(), Vec::new());
        job.each_group(peers, &mut |ranks| {
            group.clear();
            group.extend(ranks.iter().map(|&rank| self.gpu(rank)));
            match peers {
                Peers::Along(Dimension::Pp) => gpus.add_chain(&group, &mut exchange),
                Peers::Along(Dimension::Ep) => gpus.add_all_to_all(&group, &mut exchange),
                _ => gpus.add_rings(&group, &mut exchange),
            }
        });
        exchange
    }

    /// A whole step's traffic at once, each kind in proportion to the bytes that it puts on the
    /// fabric.
    pub fn whole_step(&self, job: &Job) -> Exchange {
        let mut kinds = Vec::new();
        for stages in job.stages().chunk_by(|a, b| a.peers == b.peers) {
            let (peers, exchange) = (stages[0].peers, self.exchange(job, stages[0].peers));
            let bytes: f64 = stages.iter().map(|stage| stage.sent * stage.rounds).sum();
            let share = if exchange.traffic.is_empty() { 0.0 } else { self.leaving(job, peers) };
            kinds.push((bytes * share, exchange));
        }
        let total: f64 = kinds.iter().map(|(bytes, _)| bytes).sum();
        let mut step = Exchange::default();
        for (bytes, exchange) in &kinds {
            step.traffic.add(&exchange.traffic, bytes / total);
            step.count(exchange);
        }
        step
    }

    /// Ranks on failed nodes. They stop a job even if it sends nothing through the fabric.
    pub fn dead_ranks(&self, job: &Job) -> u64 {
        (0..job.ranks() as u32).filter(|&rank| self.gpus.is_dead(self.gpu(rank))).count() as u64
    }

    /// The share of what such peers send that leaves their scale-up domain.
    fn leaving(&self, job: &Job, peers: Peers) -> f64 {
        let ranks = job.first_group(peers);
        let local = ranks.iter().filter(|&&rank| self.gpus.domain(rank) == 0).count() as f64;
        match peers {
            Peers::Along(Dimension::Pp) => 1.0,
            Peers::Along(Dimension::Ep) => {
                (ranks.len() as f64 - local).max(1.0) / (ranks.len() - 1) as f64
            }
            _ => 1.0 / local,
        }
    }

    pub fn gpu(&self, rank: u32) -> u32 {
        let size = self.gpus.per_domain;
        self.domains[(rank / size) as usize] * size + rank % size
    }
}

pub fn note(exchange: &Exchange, findings: &mut Findings) {
    if exchange.relayed > 0 {
        findings.info(
            Code::Relayed,
            "Some transfers first cross their node to reach the receiver's rail or plane (PXN). \
             That hop is taken as free.",
        );
    }
    if exchange.is_sampled {
        let message =
            format!("The all-to-all is sampled: each GPU has {RELAYED_PARTNERS} random partners.");
        findings.info(Code::Sampled, message);
    }
}
