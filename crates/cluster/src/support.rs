//! Saying what no measurement supports.

use fabricalc_catalogue::gpus;
use fabricalc_model::finding::Findings;
use fabricalc_model::fit::constants::Band;
use fabricalc_model::gpu::{Generation, Gpu};
use fabricalc_model::software::Precision;
use fabricalc_model::{codes, show};

codes!(
    pub enum Code {
        /// A part of the prediction has not been compared with any measurement.
        Unmeasured = "unmeasured",
        /// Few measured runs are like this one, so the band is wider.
        ThinEvidence = "thin-evidence",
        /// The GPU has no fp8 arithmetic.
        NoFp8 = "no-fp8",
    }
);

/// Reasons why a case is unlike the measured runs.
#[derive(Default)]
pub struct Doubts(Vec<&'static str>);

impl Doubts {
    pub fn of_gpu(gpu: &Gpu) -> Self {
        let mut doubts = Self::default();
        doubts.add(gpu.is_card, "no measured run is on PCIe cards");
        let is_unfitted = gpus::UNFITTED.iter().any(|own| own.name == gpu.name);
        doubts.add(is_unfitted, "no measured run is on this accelerator");
        doubts.add(
            gpu.generation == Generation::Tpu,
            "its rings are laid along one axis as NCCL would, where XLA uses all three",
        );
        doubts
    }

    pub fn add(&mut self, holds: bool, reason: &'static str) {
        if holds {
            self.0.push(reason);
        }
    }

    pub fn band(&self, usual: Band) -> Band {
        if self.0.is_empty() { usual } else { usual.widened() }
    }

    pub fn note(&self, findings: &mut Findings) {
        if !self.0.is_empty() {
            let reasons = show::list(&self.0, "and");
            findings.info(Code::ThinEvidence, format!("The band is widened, because {reasons}."));
        }
    }
}

pub fn note_precision(gpu: &Gpu, precision: Precision, findings: &mut Findings) {
    if precision == Precision::Fp8 && !gpu.has_fp8 {
        let message =
            format!("The {} cannot multiply in fp8, so it is timed at its bf16 rate.", gpu.name);
        findings.warn(Code::NoFp8, message);
    }
}
