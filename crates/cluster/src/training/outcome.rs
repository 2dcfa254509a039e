//! A job's step, its memory and its rate, how sure those are, and what is wrong with it.

use fabricalc_model::finding::Findings;
use fabricalc_model::fit::BANDS;

use fabricalc_model::training::{Dimension, Job};
use fabricalc_model::units::Bytes;
use fabricalc_model::{codes, show};
use serde::Serialize;

use super::bench::Bench;
use super::step::{Step, Tier};
use super::timing::Timer;
use super::traffic;
use crate::hardware::Hardware;
use crate::support::{self, Doubts};

codes!(
    pub enum Code {
        /// Tensor parallelism crosses the fabric.
        TpLeavesDomain = "tp-leaves-domain",
        /// The job does not fit in a GPU's memory.
        OutOfMemory = "out-of-memory",
        /// The failures cut transfers of the job, so it stops.
        JobStops = "job-stops",
        /// A group has few ranks in some scale-up domain, whose NICs then limit all its rings.
        UnevenDomains = "uneven-domains",
    }
);

/// A share of the step that is worth a remark.
const NOTICEABLE: f64 = 0.02;

/// No measured run waits longer than this share of its step, by the model's account.
const MOST_EXPOSED_SEEN: f64 = 0.4;

pub struct Outcome {
    pub job: Job,
    pub timer: Timer,
    pub step: Step,
    pub memory: Memory,
    /// What sharing the fabric's links adds to the step.
    pub contention_s: f64,
}

/// On the fullest GPU.
#[derive(Serialize)]
pub struct Memory {
    pub weights_bytes: Bytes,
    pub optimizer_bytes: Bytes,
    pub activations_bytes: Bytes,
    pub total_bytes: Bytes,
    pub fits: bool,
}

impl Memory {
    pub fn new(job: &Job, hardware: &Hardware) -> Self {
        let [weights_bytes, optimizer_bytes, activations_bytes] = job.memory().map(Bytes);
        let total_bytes = weights_bytes + optimizer_bytes + activations_bytes;
        Self {
            weights_bytes,
            optimizer_bytes,
            activations_bytes,
            total_bytes,
            fits: total_bytes <= hardware.gpu.memory,
        }
    }
}

impl Outcome {
    pub fn new(bench: &Bench, job: Job) -> Self {
        let (timer, step) = (bench.timer, bench.step(&job));
        let contention_s = (step.seconds - bench.uncontended_s(&job)).max(0.0);
        Self { job, timer, step, memory: Memory::new(&job, &timer.hardware), contention_s }
    }

    /// `None` where failures have stopped the job.
    pub fn step_s(&self) -> Option<f64> {
        (self.step.counts.lost == 0).then_some(self.step.seconds)
    }

    /// The times that a real step is likely to lie between. No measurement says what contention
    /// costs, so the low end has half of it and the high end half as much again.
    pub fn band(&self) -> Option<[f64; 2]> {
        let (step_s, band) = (self.step_s()?, self.doubts().band(BANDS.training));
        let leeway = self.contention_s / 2.0;
        Some([(step_s - leeway) * band.low, (step_s + leeway) * band.high])
    }

    pub fn tokens_per_s(&self) -> Option<f64> {
        Some(self.job.tokens_per_step() / self.step_s()?)
    }

    pub fn gpu_hours(&self, seconds: f64) -> f64 {
        seconds * self.job.ranks() as f64 / 3600.0
    }

    /// The share of the GPUs' bf16 peak that goes into the model's own arithmetic.
    pub fn flops_fraction(&self) -> Option<f64> {
        let peak = self.job.ranks() as f64 * self.timer.hardware.gpu.flops();
        Some(self.job.model_flops() / (self.step_s()? * peak))
    }

    /// What a GPU sends along a dimension in a step, with sharded weights gathered once.
    pub fn bytes_per_gpu(&self, dimension: Dimension) -> f64 {
        let own = self.job.stages().into_iter().filter(|stage| stage.dimension == dimension);
        own.fold(0.0, |sum, stage| sum + stage.sent)
    }

    pub fn is_contended(&self) -> bool {
        self.contention_s > NOTICEABLE * self.step.seconds
    }

    pub fn note(&self, findings: &mut Findings) {
        let hardware = &self.timer.hardware;
        if self.step.tier(Dimension::Tp) > Some(Tier::ScaleUp) {
            let domain = hardware.gpus_per_domain();
            let message = format!(
                "TP leaves the {domain}-GPU scale-up domain, so every layer waits on the fabric."
            );
            findings.warn(Code::TpLeavesDomain, message);
        }
        if !self.memory.fits {
            let message = format!(
                "The job needs {} on a GPU that has {}. Try another layout, recomputation or more \
                 sharding.",
                self.memory.total_bytes, hardware.gpu.memory
            );
            findings.warn(Code::OutOfMemory, message);
        }
        if self.step.counts.lost > 0 {
            let message = format!(
                "The failures cut {}, so the job stops.",
                show::counted(self.step.counts.lost, "transfer")
            );
            findings.fault(Code::JobStops, message);
        }
        self.note_uneven_domains(findings);
        traffic::note(&self.step.counts, findings);
        support::note_precision(&hardware.gpu, self.timer.assumptions.precision, findings);
        self.doubts().note(findings);
        if self.is_contended() {
            let message = format!(
                "Full links add {} to the step. That comes from the flow model alone: no \
                 published run varies the fabric under one job.",
                show::seconds(self.contention_s)
            );
            findings.info(support::Code::Unmeasured, message);
        }
    }

    fn note_uneven_domains(&self, findings: &mut Findings) {
        let is_thin = |[fewest, usual]: [u32; 2]| fewest < usual;
        let Some(stage) = self.step.stages.iter().find(|stage| is_thin(stage.thinnest)) else {
            return;
        };
        let ([fewest, usual], domain) = (stage.thinnest, self.timer.hardware.gpus_per_domain());
        let mut message = format!(
            "{} groups do not fall evenly on scale-up domains of {domain} GPUs. One that has {} in \
             a domain and {usual} in another runs all its rings at the rate of the fewer NICs.",
            stage.dimension.name().to_uppercase(),
            show::counted(fewest, "rank"),
        );
        if !domain.is_power_of_two() {
            message +=
                &format!(" Operators avoid this by using {} GPUs of each.", 1 << domain.ilog2());
        }
        findings.info(Code::UnevenDomains, message);
    }

    fn doubts(&self) -> Doubts {
        let Timer { hardware, assumptions } = &self.timer;
        let mut doubts = Doubts::of_gpu(&hardware.gpu);
        doubts.add(
            self.job.shape.experts.is_some(),
            "runs of one model with experts differ threefold between releases of their software",
        );
        doubts.add(
            self.step.exposed_fraction > MOST_EXPOSED_SEEN && !self.is_contended(),
            "few measured runs wait this long on communication",
        );
        doubts.add(
            assumptions.replace_the_model(),
            "a utilisation or an overlap that was given takes the fitted model's place",
        );
        doubts
    }
}
