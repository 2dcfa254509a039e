//! The user's own nccl-tests log, to which the predictions are scaled.

use fabricalc_cluster::collectives::{Participants, Scale};
use fabricalc_cluster::scaling::{self, Unusable};
use fabricalc_formats::benchmark::{self, run::Run};
use fabricalc_formats::problem::Problem;
use fabricalc_formats::stored;
use fabricalc_kit::context::Context;
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::collective::Collective;

/// Of a log with several runs, the largest of the collective that is asked about counts.
pub fn scale(
    target: &Participants,
    asked: Collective,
    context: &mut Context,
) -> Result<Scale, Refusal> {
    let Some(file) = context.only_file()? else { return Ok(Scale::NONE) };
    let refuse = |why: Unusable| file.refusal(&why);
    let runs = file.read(runs_in)?;
    runs.iter().try_for_each(scaling::vet).map_err(refuse)?;
    let run =
        runs.iter().max_by_key(|run| (run.collective == Some(asked), run.ranks, run.rows.len()));
    let run = run.ok_or(Unusable::NoRun).map_err(refuse)?;
    context.carried = Some(File::text("run.txt", stored::run::write(run)));
    scaling::to_run(run, target, asked, &mut context.findings).map_err(refuse)
}

fn runs_in(text: &str) -> Result<Vec<Run>, Problem> {
    match stored::run::read(text) {
        Some(carried) => Ok(carried),
        None => Ok(benchmark::read(text)?.into_iter().map(|logged| logged.run).collect()),
    }
}
