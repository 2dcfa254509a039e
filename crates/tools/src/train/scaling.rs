//! Scaling the predictions to a step that the user timed.

use fabricalc_cluster::scaling::{self, Code};
use fabricalc_cluster::training::bench::Bench;
use fabricalc_cluster::training::outcome::Outcome;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::finding::Findings;
use fabricalc_model::show;
use fabricalc_model::training::Job;

use super::input::{Input, TOOL};
use crate::inputs::{cluster, job, measured_on, model};

/// The scenario that was timed, if it is another than the one being answered.
pub fn linked(input: &Input) -> Result<Option<Input>, Refusal> {
    let (Some(link), Some(measured_s)) = (&input.measured_on, input.measured_step_s) else {
        return Ok(None);
    };
    let refuse = |why: &str| measured_on::refusal(link, why);
    let timed: Input = measured_on::open(TOOL, "Training on a designed fabric", link)?;
    if timed.fail.fail.is_some() {
        return Err(refuse("has failed parts; time a healthy run"));
    }
    let no_step = |refusal: Refusal| refuse(&format!("has no step, because {}", refusal.message));
    let hardware = cluster::design(timed.description()).map_err(no_step)?.hardware();
    timed.timing.check_flows(&hardware).map_err(no_step)?;
    let request = timed.job.request().map_err(no_step)?;
    let job = request.job(hardware.gpus() as u32).map_err(job::refusal).map_err(no_step)?;
    check_possible(measured_s, &job, &timed)?;
    Ok(Some(timed))
}

/// The model's account of a scenario that [`linked`] has passed.
pub fn outcome(timed: &Input) -> Result<Outcome, Refusal> {
    let cluster = cluster::design(timed.description())?.wire(&mut Findings::default());
    let job = timed.job.request()?.job(cluster.hardware.gpus() as u32).map_err(job::refusal)?;
    let (fabric, conditions) =
        (LiveFabric::healthy(&cluster.graph), timed.timing.conditions(&timed.job));
    Ok(Outcome::new(&Bench::new(&cluster, &fabric, timed.timing.assumptions(), conditions), job))
}

/// What every time is to be multiplied by. `modelled` is the model's account of the run.
pub fn scale(measured_s: f64, modelled: &Outcome, findings: &mut Findings) -> f64 {
    let scale = measured_s / modelled.step.seconds;
    let message = format!(
        "Every time is multiplied by {}, because you measured {} for {} on {} and the model gives {}.",
        show::rough(scale),
        show::seconds(measured_s),
        model::label(&modelled.job.shape),
        show::counted(modelled.job.ranks(), &format!("{} GPU", modelled.timer.hardware.gpu.name)),
        show::seconds(modelled.step.seconds),
    );
    findings.info(Code::Scaled, message);
    if scaling::is_far(scale) {
        let message = "Your step is further from the model than software usually explains. Make sure \
                       that the batch, the sequence and the layout are the run's, and check the machine.";
        findings.warn(Code::FarFromModel, message);
    }
    scale
}

/// Refuses a step that is shorter than its arithmetic alone could be.
pub fn check_possible(measured_s: f64, job: &Job, input: &Input) -> Result<(), Refusal> {
    let gpu = input.description().gpu;
    let peak = job.ranks() as f64 * gpu.flops() * input.timing.gpu.precision.peak(&gpu);
    let least_s = job.model_flops() / peak;
    if measured_s >= least_s {
        return Ok(());
    }
    let message = format!(
        "{} is less than the {} that a batch of {} × {} tokens takes at the GPUs' peak; give the batch and the sequence of your run",
        show::seconds(measured_s),
        show::rough_seconds(least_s),
        show::count(job.batch),
        show::count(job.sequence),
    );
    Err(Refusal::of("measured-step-s", message))
}
