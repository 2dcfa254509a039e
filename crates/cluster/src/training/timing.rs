//! The time of a step, once it is known how its groups lie on the fabric: computing, each
//! collective's time from the NCCL model, and what of those the GPUs wait for.

use fabricalc_fabric::gpus::Exchange;
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::{Collective, Communicator};
use fabricalc_model::fit::constants::Constants;
use fabricalc_model::software::{Precision, Software};
use fabricalc_model::training::{Computing, Dimension, Job, Peers, Stage};

use super::step::{Overlap, Step, Tier, Timed};
use crate::hardware::Hardware;

// The measured runs hardly depend on these shares, so they are chosen and not fitted.

/// Stock software overlaps little of TP's traffic.
const STOCK_TP_EXPOSED: f64 = 0.9;
/// A stage waits for what it is sent, but not for what it sends.
const PP_EXPOSED: f64 = 0.5;
/// Keys and values can travel during this share of attention's time.
const CP_COVER: f64 = 0.5;
/// Weights and gradients can travel during this share of one microbatch's computing,
const DP_COVER: f64 = 0.6;
/// but the first to be gathered and the last to be reduced have nothing to hide behind.
const DP_LEAST_EXPOSED: f64 = 0.1;

/// The job's software, and what the user assumes of it in place of the model.
#[derive(Clone, Copy, Debug)]
pub struct Assumptions {
    pub precision: Precision,
    pub software: Software,
    /// The share of peak arithmetic reached while computing.
    pub utilisation: Option<f64>,
    /// The share of TP, CP, PP and EP communication that hides behind computing.
    pub overlap: Option<f64>,
    /// The same for the gradients' communication.
    pub dp_overlap: Option<f64>,
    /// What every time is multiplied by, to match a run that the user measured.
    pub scale: f64,
    pub constants: Constants,
}

/// How the ranks that take part in a stage together lie on the fabric.
#[derive(Clone, Copy)]
pub(crate) struct Lie {
    /// Scale-up domains under the most scattered set of them.
    pub domains: u32,
    /// The fewest ranks of a set that any of its domains holds.
    pub thinnest: u32,
    pub tier: Tier,
    pub slowdown: f64,
}

#[derive(Clone, Copy)]
pub struct Timer {
    pub hardware: Hardware,
    pub assumptions: Assumptions,
}

impl Assumptions {
    pub fn replace_the_model(&self) -> bool {
        self.utilisation.or(self.overlap).or(self.dp_overlap).is_some()
    }
}

impl Lie {
    /// Of one set of ranks, with the fabric to itself.
    pub fn alone(ranks: &[u32], gpus_per_domain: u32) -> Self {
        let mut lie = Self { domains: 0, thinnest: u32::MAX, tier: Tier::ScaleUp, slowdown: 1.0 };
        for held in ranks.chunk_by(|a, b| a / gpus_per_domain == b / gpus_per_domain) {
            lie.domains += 1;
            lie.thinnest = lie.thinnest.min(held.len() as u32);
        }
        lie
    }
}

impl Timer {
    /// On a fabric that holds nothing up, and so without the load engine.
    pub fn uncontended(&self, job: &Job) -> Step {
        self.held_up(job, 1.0)
    }

    /// The same on one that slows all its traffic alike.
    pub(super) fn held_up(&self, job: &Job, slowdown: f64) -> Step {
        let per_domain = self.hardware.gpus_per_domain();
        self.step(job, &mut |peers| Lie {
            slowdown,
            ..Lie::alone(&job.first_group(peers), per_domain)
        })
    }

    /// What the step would take if all its traffic were hidden.
    pub(super) fn least_s(&self, job: &Job) -> f64 {
        self.computing(job).pipeline_s() * (1.0 + job.bubble_fraction()) * self.assumptions.scale
    }

    pub(crate) fn step(&self, job: &Job, lie_of: &mut dyn FnMut(Peers) -> Lie) -> Step {
        let mut stages = Vec::new();
        for alike in job.stages().chunk_by(|a, b| a.peers == b.peers) {
            let lie = lie_of(alike[0].peers);
            stages.extend(alike.iter().map(|stage| self.timed(job, stage, lie)));
        }
        let computing = self.computing(job).scaled(self.assumptions.scale);
        let mut traffic = Vec::new();
        for alike in stages.chunk_by(|a, b| a.dimension == b.dimension) {
            let (dimension, seconds) =
                (alike[0].dimension, alike.iter().map(|own| own.seconds).sum());
            let hidden_s = self.hidden_s(job, &computing, dimension, seconds);
            traffic.push(Overlap { dimension, hidden_s, exposed_s: seconds - hidden_s });
        }

        let waits = |is_gradients: bool| {
            let these =
                traffic.iter().filter(|own| (own.dimension == Dimension::Dp) == is_gradients);
            these.fold(0.0, |sum, own| sum + own.exposed_s)
        };
        let compute_s = computing.pipeline_s() + computing.optimizer_s;
        let bubble_s = (computing.pipeline_s() + waits(false)) * job.bubble_fraction();
        let exposed_s = waits(false) + waits(true);
        let seconds = compute_s + bubble_s + exposed_s;
        Step {
            seconds,
            compute_s,
            bubble_s,
            exposed_s,
            exposed_fraction: exposed_s / seconds,
            computing,
            traffic,
            stages,
            counts: Exchange::default(),
        }
    }

    fn computing(&self, job: &Job) -> Computing {
        let Assumptions { precision, software, utilisation, constants, .. } = &self.assumptions;
        let gpu = &self.hardware.gpu;
        match utilisation {
            Some(share) => Computing::at_rate(job, gpu.flops() * precision.peak(gpu) * share),
            None => Computing::new(job, gpu, *precision, *software, &constants.training),
        }
    }

    /// Of a dimension's `seconds` of communication, what passes while the GPUs compute.
    fn hidden_s(
        &self,
        job: &Job,
        computing: &Computing,
        dimension: Dimension,
        seconds: f64,
    ) -> f64 {
        let Assumptions { software, overlap, dp_overlap, constants, .. } = &self.assumptions;
        let assumed = if dimension == Dimension::Dp { dp_overlap } else { overlap };
        let hidden_s = match (assumed, dimension) {
            (Some(share), _) => share * seconds,
            (None, Dimension::Tp) if *software == Software::Stock => {
                (1.0 - STOCK_TP_EXPOSED) * seconds
            }
            (None, Dimension::Tp) => (1.0 - constants.training.tuned_tp_exposed) * seconds,
            (None, Dimension::Pp) => (1.0 - PP_EXPOSED) * seconds,
            (None, Dimension::Ep) => (1.0 - constants.training.ep_exposed) * seconds,
            (None, Dimension::Cp) => seconds.min(CP_COVER * computing.attention_s),
            (None, Dimension::Dp) => {
                let covering_s = computing.pipeline_s() * job.weight_rounds() / job.microbatches();
                ((1.0 - DP_LEAST_EXPOSED) * seconds).min(DP_COVER * covering_s)
            }
        };
        // Nothing can hide behind more computing than there is.
        hidden_s.min(computing.pipeline_s())
    }

    fn timed(&self, job: &Job, stage: &Stage, lie: Lie) -> Timed {
        let ranks = job.group_size(stage.peers);
        let (taking_part, domains) = match stage.collective {
            Collective::SendRecv => (2, lie.domains.min(2)),
            _ => (ranks, lie.domains),
        };
        let each = taking_part.div_ceil(domains);
        // Every ring passes through every domain, so there are as many as the thinnest has NICs for.
        let with_nics = match stage.collective {
            Collective::SendRecv | Collective::AllToAll => each,
            _ => lie.thinnest.min(each),
        };
        let alone = Communicator {
            at_scale: self.assumptions.constants.collectives,
            nics_per_node: self.hardware.communicator(domains, with_nics).nics_per_node,
            ..self.hardware.communicator(domains, each)
        };
        let slowed = Communicator { nic_rate: alone.nic_rate / lie.slowdown, ..alone };
        let [alone, slowed] = [alone, slowed].map(|own| own.predict(stage.collective, stage.bytes));

        let is_by_layer = stage.dimension != Dimension::Pp;
        let imbalance = if is_by_layer { job.imbalance() } else { 1.0 };
        let times = stage.per_round * stage.rounds * imbalance * self.assumptions.scale;
        Timed {
            dimension: stage.dimension,
            collective: stage.collective.name(),
            ranks,
            bytes_per_gpu: stage.sent * stage.rounds,
            tier: lie.tier,
            algorithm: slowed.algorithm,
            uncontended_s: alone.seconds * times,
            slowdown: lie.slowdown,
            seconds: slowed.seconds * times,
            thinnest: [with_nics, each],
        }
    }
}
