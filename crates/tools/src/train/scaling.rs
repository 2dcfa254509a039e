//! Scaling the predictions to a step that the user timed.

use fabricalc_cluster::scaling::{self, Code};
use fabricalc_cluster::training::bench::Bench;
use fabricalc_cluster::training::outcome::Outcome;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_kit::form::Form;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::link;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::finding::Findings;
use fabricalc_model::show;

use super::input::{Input, TOOL};
use crate::inputs::{cluster, job, model};

const KEY: &str = "measured-on";

/// The scenario that was timed, if it is another than the one being answered.
pub fn linked(input: &Input) -> Result<Option<Input>, Refusal> {
    let (Some(link), Some(_)) = (&input.measured_on, input.measured_step_s) else {
        return Ok(None);
    };
    let refuse =
        |why: &str| Refusal::of(KEY, format!("{} {why}", show::quoted(link))).try_values(["this"]);
    if !link::is_without_files_for(TOOL, link) {
        return Err(refuse("is not a link to Training on a designed fabric"));
    }
    let timed = Input::from_values(&link::form_of(Input::fields(), link).values()?);
    if timed.fail.fail.is_some() {
        return Err(refuse("has failed parts; time a healthy run"));
    }
    let no_step = |refusal: Refusal| refuse(&format!("has no step, because {}", refusal.message));
    let hardware = cluster::design(timed.description()).map_err(no_step)?.hardware();
    timed.timing.check_flows(&hardware).map_err(no_step)?;
    let request = timed.job.request().map_err(no_step)?;
    request.job(hardware.gpus() as u32).map_err(job::refusal).map_err(no_step)?;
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
        show::decimals(scale, 3),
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

/// The link of a scenario, without its measurement.
pub fn link_to(form: &Form) -> String {
    let mut form = form.clone();
    for key in ["measured-step-s", KEY] {
        form.put(form.field(key).expect("these are inputs of train"), None);
    }
    link::write(TOOL, &form)
}
