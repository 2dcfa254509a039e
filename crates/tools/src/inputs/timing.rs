//! The inputs that decide how long a training job's step takes, but not what it sends.

use fabricalc_cluster::hardware::Hardware;
use fabricalc_cluster::load::hashing::TooManyFlows;
use fabricalc_cluster::routing::Ecmp;
use fabricalc_cluster::training::bench::{Conditions, MOST_FLOWS};
use fabricalc_cluster::training::timing::Assumptions;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::fit::FITTED;

use super::gpu::{GpuFigures, share};
use super::job::JobInput;
use super::routing::{Method, RoutingInput};

/// A step under ECMP is that of the median of this many hashings.
const HASHINGS: u32 = 3;

inputs! {
    pub struct TimingInput: Shared {
        ..gpu: GpuFigures,
        ..routing: RoutingInput,
        /// The share of TP, CP, PP and EP communication that hides behind computing; by default
        /// each has its own rule.
        overlap: Option<f64> = share("Overlap", 0.0).in_first_links("0.5"),
        /// The same for the gradients' communication.
        dp_overlap: Option<f64> = share("DP overlap", 0.0).in_first_links("0.8"),
    }
}

/// The section that a tool other than Training folds a field of the job into.
pub fn folded(field: &Field) -> Option<Place> {
    let is_the_jobs = JobInput::fields().contains(&field) || TimingInput::fields().contains(&field);
    is_the_jobs.then_some(Place::More("Training job"))
}

impl TimingInput {
    pub fn assumptions(&self) -> Assumptions {
        let GpuFigures { precision, software, utilisation, .. } = self.gpu;
        let Self { overlap, dp_overlap, .. } = *self;
        Assumptions {
            precision,
            software,
            utilisation,
            overlap,
            dp_overlap,
            scale: 1.0,
            constants: FITTED,
        }
    }

    pub fn conditions(&self, job: &JobInput) -> Conditions {
        Conditions {
            routing: self.routing.routing(HASHINGS),
            seating: job.seating(self.routing.seed),
        }
    }

    pub fn ecmp(&self) -> Ecmp {
        self.routing.ecmp(HASHINGS)
    }

    /// Refuses more flows than can be hashed in good time.
    pub fn check_flows(&self, hardware: &Hardware) -> Result<(), Refusal> {
        if self.routing.routing != Method::Ecmp {
            return Ok(());
        }
        let senders =
            (f64::from(hardware.nodes) * hardware.nics_per_node).max(hardware.gpus() as f64);
        TooManyFlows::check(senders as usize * self.routing.flows_per_pair as usize, MOST_FLOWS)
            .map_err(|too_many| self.routing.refusal(too_many))
    }
}
