//! Several designs under one job. Each is wired once.

use fabricalc_fabric::live::LiveFabric;
use fabricalc_model::finding::{Findings, Level};
use fabricalc_model::{codes, show};

use crate::load::demand::Demand;
use crate::load::failures::{self, WorstFailure};
use crate::sizing::Sizing;
use crate::training::bench::{Bench, Conditions};
use crate::training::outcome::Outcome;
use crate::training::request::{self, Batch, Request};
use crate::training::timing::Assumptions;

codes!(
    pub enum Code {
        /// The job does not fit one of the designs, which therefore has no step time.
        NoStep = "no-step",
        /// On one of the designs the job does not fit in memory.
        OutOfMemory = "out-of-memory",
        /// One of the designs needs a larger batch than the others, to have whole microbatches.
        BatchRounded = "batch-rounded",
    }
);

/// One design, measured.
pub struct Entry {
    pub sizing: Sizing,
    /// `None` where the job does not fit the design.
    pub training: Option<Outcome>,
    /// The share of line rate that uniform traffic gets with nothing failed.
    pub healthy_throughput: f64,
    /// Of the single failures that [`failures::rank`] tries under uniform traffic.
    pub worst_failure: Option<WorstFailure>,
}

/// The job that every design is given.
pub struct Yardstick {
    request: Request,
    assumptions: Assumptions,
    conditions: Conditions,
}

impl Yardstick {
    pub fn new(request: Request, assumptions: Assumptions, conditions: Conditions) -> Self {
        Self { request, assumptions, conditions }
    }

    /// Where the batch was left open, the first design that fits settles it for the rest. Otherwise
    /// a larger cluster would be given a larger batch, and its steps would take no less time.
    pub fn measure(&mut self, title: &str, sizing: Sizing, findings: &mut Findings) -> Entry {
        let mut own = Findings::default();

        let (cluster, fabric) = (&sizing.cluster, LiveFabric::healthy(&sizing.cluster.graph));
        let healthy_throughput = Demand::Uniform.ideal_throughput(cluster, &fabric);
        let worst_failure =
            failures::rank(cluster, &fabric, &Demand::Uniform, &|_| {}).into_iter().next();
        let gpus = cluster.hardware.gpus() as u32;
        let training = match self.request.job(gpus) {
            Ok(job) => {
                request::note(&job, gpus, &mut own);
                let bench = Bench::new(cluster, &fabric, self.assumptions, self.conditions);
                Some(Outcome::new(&bench, job))
            }
            Err(unfit) => {
                own.warn(Code::NoStep, format!("It has no step time: {unfit}."));
                None
            }
        };
        own.0.retain(|finding| finding.level != Level::Info);
        if let Some(outcome) = &training {
            self.hold_batch(outcome.job.batch, &mut own);
            if !outcome.memory.fits {
                own.warn(
                    Code::OutOfMemory,
                    "The job does not fit in memory. The Training tool ranks layouts that do.",
                );
            }
        }
        findings.absorb(&format!("{title}: "), own);
        Entry { sizing, training, healthy_throughput, worst_failure }
    }

    fn hold_batch(&mut self, batch: u32, findings: &mut Findings) {
        match self.request.batch {
            Batch::Usual => self.request.batch = Batch::AtLeast(batch),
            Batch::AtLeast(held) if held != batch => {
                let (held, batch) = (show::count(held), show::count(batch));
                let message = format!(
                    "The batch of {held} is rounded up to {batch}, to make whole microbatches."
                );
                findings.info(Code::BatchRounded, message);
            }
            Batch::AtLeast(_) | Batch::Exactly(_) => {}
        }
    }
}
