//! The time of one training step: each collective's uncontended time from the NCCL model, slowed by what the load
//! engine finds on the fabric.

use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::ideal;
use fabricalc_fabric::load::twins::Twins;
use fabricalc_fabric::patterns::{Exchange, Gpus};
use fabricalc_model::collective::{Collective, Communicator};
use fabricalc_model::training::{Dimension, Job, Peers, Stage};
use serde::Serialize;

use super::{Input, traffic};
use crate::inputs::Choice;

/// A fabric to time jobs on.
pub struct Bench<'a> {
    input: &'a Input,
    network: &'a LiveFabric<'a>,
    twins: Twins,
    gpus: Gpus<'a>,
}

#[derive(Serialize)]
pub struct Step {
    #[serde(skip)]
    pub seconds: f64,
    pub compute_s: f64,
    pub bubble_s: f64,
    pub exposed_s: f64,
    pub exposed_fraction: f64,
    pub stages: Vec<Timed>,
    #[serde(skip)]
    pub counts: Exchange,
}

#[derive(Serialize)]
pub struct Timed {
    pub dimension: Dimension,
    pub collective: &'static str,
    pub ranks: u32,
    pub bytes_per_gpu: f64,
    /// The highest that it touches.
    pub tier: &'static str,
    pub algorithm: &'static str,
    /// For all of them in a step, as are the others.
    pub uncontended_s: f64,
    pub slowdown: f64,
    pub seconds: f64,
}

pub const TIERS: [&str; 4] = ["scale-up", "leaf", "spine", "core"];

/// How the groups of one kind lie on the fabric.
struct Lie {
    /// Scale-up domains under the most scattered group.
    domains: u32,
    tier: usize,
    slowdown: f64,
}

impl<'a> Bench<'a> {
    pub fn new(input: &'a Input, network: &'a LiveFabric<'a>, gpus: Gpus<'a>) -> Self {
        Self { input, network, twins: Twins::new(network), gpus }
    }

    pub fn step(&self, job: &Job) -> Step {
        let mut counts = Exchange::default();
        let step = self.time(job, &mut |group| {
            let (exchange, mut domains) = (traffic::of_groups(job, group, &self.gpus), 1);
            counts.count(&exchange);
            job.each_group(group, &mut |ranks| domains = self.domains(ranks).max(domains));
            if exchange.traffic.is_empty() {
                return Lie { domains, tier: 0, slowdown: 1.0 };
            }
            let busiest = ideal::route(self.network, &self.twins, &exchange.traffic)
                .by_tier(self.network)
                .map(|tier| tier.busiest);
            let slowdown = busiest.iter().flatten().map(|link| 1.0 / link.throughput()).fold(1.0, f64::max);
            Lie { domains, tier: busiest.iter().rposition(Option::is_some).map_or(0, |tier| tier + 1), slowdown }
        });
        Step { counts, ..step }
    }

    /// Without contention, and so without the load engine.
    pub fn estimate(&self, job: &Job) -> f64 {
        self.time(job, &mut |group| Lie { domains: self.domains(&job.first_group(group)), tier: 0, slowdown: 1.0 })
            .seconds
    }

    fn domains(&self, ranks: &[u32]) -> u32 {
        ranks.chunk_by(|&a, &b| self.gpus.domain(a) == self.gpus.domain(b)).count() as u32
    }

    fn time(&self, job: &Job, lie_of: &mut dyn FnMut(Peers) -> Lie) -> Step {
        let mut stages = Vec::new();
        for alike in job.stages().chunk_by(|a, b| a.group == b.group) {
            let lie = lie_of(alike[0].group);
            stages.extend(alike.iter().map(|stage| self.timed(job, stage, &lie)));
        }
        let compute_s = job.flops() / (job.ranks() as f64 * self.input.gpu.flops()) * job.imbalance();
        let exposed = |is_gradients: bool, overlap: f64| {
            let seconds: f64 = stages
                .iter()
                .filter(|stage| (stage.dimension == Dimension::Dp) == is_gradients)
                .map(|stage| stage.seconds)
                .sum();
            // Nothing can hide behind more computing than there is.
            seconds - (overlap * seconds).min(compute_s)
        };
        let (in_pipeline, after) = (exposed(false, self.input.overlap), exposed(true, self.input.dp_overlap));
        let (bubble_s, exposed_s) = ((compute_s + in_pipeline) * job.bubble_fraction(), in_pipeline + after + 0.0);
        let seconds = compute_s + bubble_s + exposed_s;
        Step {
            seconds,
            compute_s,
            bubble_s,
            exposed_s,
            exposed_fraction: exposed_s / seconds,
            stages,
            counts: Exchange::default(),
        }
    }

    fn timed(&self, job: &Job, stage: &Stage, lie: &Lie) -> Timed {
        let (fabric, ranks) = (&self.input.fabric, job.group_size(stage.group));
        let (taking_part, domains) =
            if stage.collective == Collective::SendRecv { (2, lie.domains.min(2)) } else { (ranks, lie.domains) };
        let local = taking_part.div_ceil(domains);
        let nics = f64::from(local) * f64::from(fabric.nics_per_node) / f64::from(fabric.gpus_per_node);
        let one = Communicator::new(self.input.gpu.gpu, self.input.network, domains, local, nics, fabric.port_gbps)
            .predict(stage.collective, stage.bytes);
        let uncontended_s =
            one.seconds * stage.per_step * if stage.dimension == Dimension::Pp { 1.0 } else { job.imbalance() };
        Timed {
            dimension: stage.dimension,
            collective: stage.collective.name(),
            ranks,
            bytes_per_gpu: stage.sent * stage.per_step,
            tier: TIERS[lie.tier],
            algorithm: one.algorithm,
            uncontended_s,
            slowdown: lie.slowdown,
            seconds: uncontended_s * lie.slowdown,
        }
    }
}
