//! The jobs that a design is chosen for, each with the layouts of it that are tried.

use fabricalc_cluster::training::options::shortlist;
use fabricalc_cluster::training::outcome::Memory;
use fabricalc_cluster::training::request::{self, Open, Request};
use fabricalc_cluster::training::timing::Timer;
use fabricalc_kit::form::Form;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::link;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::finding::Findings;
use fabricalc_model::training::Job;
use fabricalc_model::{codes, show};

use super::input::Input;
use crate::inputs::job::{self, JobInput};
use crate::inputs::model;

codes!(
    pub enum Code {
        /// A job does not fit in memory, so its step says little.
        OutOfMemory = "out-of-memory",
    }
);

/// The first job's comes first.
pub fn layouts(
    input: &Input,
    timer: &Timer,
    findings: &mut Findings,
) -> Result<Vec<Vec<Job>>, Refusal> {
    let mut jobs = vec![of_request(&input.job.request()?, input.open(), timer)?];
    for (key, text) in [("job-b", &input.job_b), ("job-c", &input.job_c)] {
        let Some(text) = text else { continue };
        let layouts =
            further(text, input).and_then(|(request, open)| of_request(&request, open, timer));
        jobs.push(layouts.map_err(|why| Refusal::of(key, why.message).try_values(["none"]))?);
    }
    for job in jobs.iter().map(|layouts| &layouts[0]) {
        request::note(job, timer.hardware.gpus() as u32, findings);
        if !Memory::new(job, &timer.hardware).fits {
            let model = show::capitalised(&model::label(&job.shape));
            let message = format!(
                "{model} does not fit in memory, so no real step would take this time. Try more \
                 GPUs, recomputation or more sharding, with no degree of its layout fixed."
            );
            findings.warn(Code::OutOfMemory, message);
        }
    }
    Ok(jobs)
}

fn of_request(request: &Request, open: Open, timer: &Timer) -> Result<Vec<Job>, Refusal> {
    let gpus = timer.hardware.gpus() as u32;
    let mut start = request.shrunk_to(gpus, open).job(gpus);
    if start.is_err() && open.pp {
        // The usual pipeline may leave too few replicas for the experts, or be too deep for the model.
        start = Request { pp: 1, ..*request }.shrunk_to(gpus, open).job(gpus).or(start);
    }
    Ok(shortlist(timer, request, start.map_err(job::refusal)?, open))
}

/// A link's job as it stands, or a model laid out as is best and otherwise run as the first job is.
fn further(text: &str, input: &Input) -> Result<(Request, Open), Refusal> {
    if link::is_link(text) {
        if !link::is_without_files_for("train", text) {
            return Err(Refusal::new(format!("{} is not a link to Training", show::quoted(text))));
        }
        let values = link::form_of(JobInput::fields(), text).values()?;
        return Ok((JobInput::from_values(&values).request()?, Open::NONE));
    }
    let mut form = Form::new(JobInput::fields());
    form.put(form.field("model").expect("a job has a model"), Some(text));
    let JobInput { order, interleave, sharding, recompute, selective_recompute, .. } =
        input.job.clone();
    let own = JobInput::from_values(&form.values()?);
    Ok((
        JobInput { order, interleave, sharding, recompute, selective_recompute, ..own }
            .request()?,
        Open::ALL,
    ))
}
