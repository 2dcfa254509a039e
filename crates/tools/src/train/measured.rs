//! The published training runs, and how near a job is to each.

use std::sync::LazyLock;

use fabricalc_catalogue::measured::{self, Run};
use fabricalc_cluster::training::timing::{Assumptions, Timer};
use fabricalc_model::choice::Choice;
use fabricalc_model::show;
use fabricalc_model::software::{Precision, Software};
use fabricalc_model::training::{Job, Recompute};

use super::input::{Input, TOOL};
use crate::evidence::{self, Trial};

pub static TRIALS: LazyLock<Vec<Trial>> =
    LazyLock::new(|| measured::TRAINING.iter().map(trial).collect());

fn trial(run: &'static Run) -> Trial {
    let (link, input) = evidence::open::<Input>(TOOL, run);
    let (gpus, assumptions) = (input.cluster.gpus, input.timing.assumptions());
    let hardware = input.description().hardware(gpus / input.cluster.gpus_per_node);
    let job = input.job.request().ok().and_then(|request| request.job(gpus).ok());
    let job = job.expect("each run makes a job, as a test shows");
    let recomputed = if job.recompute == Recompute::Everything { ", recomputed" } else { "" };
    Trial {
        run,
        link,
        description: format!(
            "{} on {} {}, {}{recomputed}",
            run.name,
            show::count(gpus),
            hardware.gpu.name,
            assumptions.precision.name()
        ),
        traits: traits(&job, &Timer { hardware, assumptions }),
        is_quoted: true,
        predict: Box::new(move |&constants| {
            let assumptions = Assumptions { constants, ..assumptions };
            Timer { hardware, assumptions }.uncontended(&job).seconds
        }),
    }
}

pub fn traits(job: &Job, Timer { hardware, assumptions }: &Timer) -> Vec<f64> {
    let doublings = |count: u32| f64::from(count).log2();
    let mut traits = vec![
        job.shape.parameters().log2(),
        4.0 * f64::from(job.shape.experts.is_some()),
        0.4 * (job.ranks() as f64).log2(),
        0.5 * doublings(job.sequence),
        0.25 * doublings(job.tp),
        0.25 * doublings(job.pp),
        f64::from(job.sharding.divides_weights()),
        1.5 * f64::from(assumptions.precision == Precision::Fp8),
        f64::from(assumptions.software == Software::Stock),
    ];
    traits.extend(evidence::gpu_traits(&hardware.gpu));
    traits
}
