//! A job's step, its memory and its rate, and what is wrong with it.

use fabricalc_model::finding::Findings;
use fabricalc_model::training::{Dimension, Job};
use fabricalc_model::units::Bytes;
use fabricalc_model::{codes, show};
use serde::Serialize;

use super::step::{Bench, Step, Tier};
use super::traffic;
use crate::hardware::Hardware;

codes!(
    pub enum Code {
        /// Tensor parallelism crosses the fabric.
        TpLeavesDomain = "tp-leaves-domain",
        /// The job does not fit in a GPU's memory.
        OutOfMemory = "out-of-memory",
        /// The failures cut transfers of the job, so it stops.
        JobStops = "job-stops",
    }
);

pub struct Outcome {
    pub job: Job,
    pub step: Step,
    pub memory: Memory,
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
        Self { step: bench.step(&job), memory: Memory::new(&job, &bench.hardware), job }
    }

    /// `None` where failures have stopped the job.
    pub fn step_s(&self) -> Option<f64> {
        (self.step.counts.lost == 0).then_some(self.step.seconds)
    }

    pub fn tokens_per_s(&self) -> Option<f64> {
        Some(f64::from(self.job.batch) * f64::from(self.job.sequence) / self.step_s()?)
    }

    pub fn note(&self, hardware: &Hardware, findings: &mut Findings) {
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
        traffic::note(&self.step.counts, findings);
    }
}
