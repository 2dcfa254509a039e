//! The user's own nccl-tests log, to which the predictions are scaled.

use fabricalc_cluster::collectives::{Participants, Scale};
use fabricalc_cluster::scaling::{self, Unusable};
use fabricalc_formats::benchmark::{self, run::Run};
use fabricalc_formats::problem::Problem;
use fabricalc_formats::stored;
use fabricalc_kit::context::Context;
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::view::{Annotate, Content, View};

use super::input::{Input, TOOL};
use crate::inputs::measured_on;

/// Of a log with several runs, the largest of the collective that is asked about counts.
pub fn scale(
    input: &Input,
    target: &Participants,
    context: &mut Context,
) -> Result<Scale, Refusal> {
    let Some(file) = context.only_file()? else { return Ok(Scale::NONE) };
    let asked = input.query.collective;
    let measured = input.measured_on.as_deref().map_or(Ok(*target), linked)?;
    let refuse = |why: Unusable| match why {
        Unusable::OtherGpu { found, .. } => file.refusal(&why).try_setting("gpu", found),
        Unusable::NoNetwork => file.refusal(&why).try_setting("nodes", 1),
        _ => file.refusal(&why),
    };
    let runs = file.read(runs_in)?;
    runs.iter().try_for_each(scaling::vet).map_err(refuse)?;
    let run =
        runs.iter().max_by_key(|run| (run.collective == Some(asked), run.ranks, run.rows.len()));
    let run = run.ok_or(Unusable::NoRun).map_err(refuse)?;
    context.carried = Some(File::text("run.txt", stored::run::write(run)));
    scaling::to_run(run, &measured, target, asked, &mut context.findings).map_err(refuse)
}

fn linked(link: &str) -> Result<Participants, Refusal> {
    let input: Input = measured_on::open(TOOL, "Collectives without a log", link)?;
    let placed = input.design().and_then(|design| input.participants(design.as_ref()));
    placed.map_err(|why| {
        measured_on::refusal(link, &format!("has no answer, because {}", why.message))
    })
}

/// `link` is that of the scenario on show, whose hardware the log is taken to be from.
pub fn offer_to_keep(link: &str, view: &mut View) {
    view.block("Your measurement", Content::Nothing)
        .caption(
            "Your log is taken to be from these NICs and this network, whatever you change them to. \
             To predict others from it, first give this link as the one measured on.",
        )
        .open("Keep this as the measured hardware", TOOL, &[(measured_on::KEY, link.into())]);
}

fn runs_in(text: &str) -> Result<Vec<Run>, Problem> {
    match stored::run::read(text) {
        Some(carried) => Ok(carried),
        None => Ok(benchmark::read(text)?.into_iter().map(|logged| logged.run).collect()),
    }
}
