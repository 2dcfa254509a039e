//! Several designs under one job. Each is wired once.

use fabricalc_fabric::live::LiveFabric;
use fabricalc_model::finding::{Findings, Level};
use fabricalc_model::{codes, show};

use crate::load::demand::Demand;
use crate::load::failures::{self, WorstFailure};
use crate::reliability::census::Census;
use crate::reliability::money::{Money, paid_gpus};
use crate::reliability::outlook::Risks;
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
    /// `None` where the job does not fit the design. This and the next two are also `None` where it
    /// is too large to route.
    pub training: Option<Outcome>,
    /// The share of line rate that uniform traffic gets with nothing failed.
    pub healthy_throughput: Option<f64>,
    /// Under uniform traffic.
    pub worst_failure: Option<WorstFailure>,
    pub goodput: f64,
    pub tokens_per_dollar: Option<f64>,
}

/// The job that every design is given.
pub struct Yardstick {
    pub request: Request,
    pub assumptions: Assumptions,
    pub conditions: Conditions,
    pub risks: Risks,
    pub money: Money,
}

impl Yardstick {
    /// Where the batch was left open, the first design that fits settles it for the rest. Otherwise
    /// a larger cluster would be given a larger batch, and its steps would take no less time.
    pub fn measure(
        &mut self,
        title: &str,
        sizing: Sizing,
        is_copper: &dyn Fn(usize) -> bool,
        findings: &mut Findings,
    ) -> Entry {
        let mut own = Findings::default();

        let (cluster, fabric) = (&sizing.cluster, LiveFabric::healthy(&sizing.cluster.graph));
        let routing = self.conditions.routing.on(cluster.graph.groups.family);
        let bench = Bench::new(
            cluster,
            &fabric,
            self.assumptions,
            Conditions { routing, ..self.conditions },
        );
        let (router, spreading) =
            (&bench.router, routing.for_failures(cluster.graph.groups.family));
        let routable = routing.check(router);
        let loads = routable
            .is_ok()
            .then(|| router.route(&Demand::Uniform.on(cluster, &fabric).traffic, spreading));
        let healthy_throughput =
            loads.as_ref().map(|loads| Demand::Uniform.throughput(cluster, loads.busiest(&fabric)));
        let worst_failure =
            loads.and_then(|loads| failures::worst(cluster, router, spreading, &loads));
        let gpus = cluster.hardware.gpus() as u32;
        let job = routable
            .map_err(|why| format!("the routing {why}"))
            .and_then(|()| self.request.job(gpus).map_err(|unfit| unfit.to_string()));
        let training = match job {
            Ok(job) => {
                request::note(&job, gpus, &mut own);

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
        if training.is_some() {
            routing.note(router, &mut own);
        }
        findings.absorb(&format!("{title}: "), own);
        let goodput =
            self.risks.outlook(&Census::new(&fabric, sizing.design.spec(), is_copper)).goodput;
        let gpus = paid_gpus(&cluster.hardware, &self.risks.recovery);
        let tokens_per_s = training.as_ref().and_then(Outcome::tokens_per_s);
        let tokens_per_dollar = tokens_per_s
            .map(|rate| self.money.tokens_per_dollar(rate * goodput, gpus, sizing.bill.cost()));
        Entry { sizing, training, healthy_throughput, worst_failure, goodput, tokens_per_dollar }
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
