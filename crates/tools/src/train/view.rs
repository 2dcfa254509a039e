//! How a training step is shown.

use fabricalc_cluster::training::outcome::Outcome;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, Content, Table, View};
use fabricalc_model::read::Unit;
use fabricalc_model::show::{self, decimal_bytes, rough_seconds, seconds};

use super::input::{Input, TOOL};
use super::timeline;
use crate::evidence;
use crate::fabric::subject::Subject;
use crate::inputs::gpu::GpuFigures;
use crate::inputs::model;

/// `link_to_keep` is given where this very scenario is the one that the user timed.
pub fn present(
    subject: &Subject,
    outcome: &Outcome,
    input: &Input,
    link_to_keep: Option<&str>,
    view: &mut View,
) {
    let Outcome { job, step, memory, timer, .. } = outcome;
    subject.introduce(view);
    GpuFigures::show_in_use(&timer.hardware.gpu, view);
    view.uses("dp", show::count(job.dp));
    view.uses("batch", show::count(job.batch));
    view.uses("interleave", job.interleave);
    view.uses("shards", show::count(job.shards));

    let model = show::capitalised(&model::label(&job.shape));
    let job_on = format!("{model} on {}", show::counted(job.ranks(), "GPU"));
    let (Some(rate), Some(band)) = (outcome.tokens_per_s(), outcome.band()) else {
        return present_stopped(&job_on, step.counts.lost, view);
    };
    let takes =
        if memory.fits { "takes" } else { "does not fit in memory. If it did, it would take" };
    let (time, waiting) = (rough_seconds(step.seconds), show::rough_percent(step.exposed_fraction));
    let how = match (input.measured_step_s, link_to_keep) {
        (None, _) => "",
        (Some(_), None) => ", scaled to your measurement",
        (Some(_), Some(_)) => ", as you measured",
    };
    view.sentence =
        format!("{job_on} {takes} {time} a step{how}, {waiting} of it waiting on communication.");

    if link_to_keep.is_some() {
        view.key_figure("Step", time, "on your own cluster".into(), Basis::Measured);
    } else {
        view.key_figure("Step", time, format!("likely {}", evidence::band(band)), Basis::Modelled);
    }
    let training_s = input.tokens / rate;
    view.key_figure(
        &format!("{} tokens", Unit::Tokens.write(input.tokens)),
        show::duration(training_s),
        format!("{} GPU-hours", show::rough(outcome.gpu_hours(training_s))),
        Basis::Modelled,
    );
    let used = show::rough_percent(outcome.flops_fraction().unwrap_or_default());
    let note = format!("of bf16 peak; {} tokens a second", show::rough(rate));
    view.key_figure("FLOPs used", used, note, Basis::Modelled);
    let of = if memory.fits { "of" } else { "more than the" };
    let note = format!("{of} {} on the fullest GPU", timer.hardware.gpu.memory);
    view.key_figure("Memory", memory.total_bytes.to_string(), note, Basis::Modelled);

    present_remedies(subject, outcome, input, link_to_keep, view);
    timeline::present(step, view);
}

fn present_stopped(job_on: &str, cut: u64, view: &mut View) {
    view.sentence = format!("{job_on} stops: the failures cut some of its ranks off.");
    let note = "until the parts are restored".into();
    view.key_figure("Step", "stopped".into(), note, Basis::Modelled);
    view.key_figure("Transfers cut", show::count(cut), "with no path left".into(), Basis::Exact);
    view.block("Failures", Content::Nothing)
        .caption("A job that has stopped has no step time.")
        .input("fail")
        .open("See the load that is left", "load", &[("pattern", "train".into())])
        .open("Restore all", TOOL, &[("fail", String::new())]);
}

/// What stands between the user and the prediction that they likely want.
fn present_remedies(
    subject: &Subject,
    outcome: &Outcome,
    input: &Input,
    link_to_keep: Option<&str>,
    view: &mut View,
) {
    if let Some(link) = link_to_keep {
        let block = view.block("Your measurement", Content::Nothing);
        if subject.design.is_some() && subject.failures.is_empty() {
            block
                .caption(
                    "The step that you gave is taken to be this scenario's, whatever you change. To \
                     predict other sizes and fabrics from it, first give this scenario's link as the one measured on.",
                )
                .open("Keep this as the measured run", TOOL, &[("measured-on", link.into())]);
        } else {
            block.caption(
                "The step that you gave is taken to be this scenario's, whatever you change.",
            );
        }
    }
    if outcome.timer.assumptions.replace_the_model() && input.measured_step_s.is_none() {
        let cleared = ["utilisation", "overlap", "dp-overlap"].map(|key| (key, "auto".into()));
        view.block("Assumed figures", Content::Nothing)
            .caption("A utilisation or an overlap is given, and takes the fitted model's place. Older links all give them.")
            .open("Use the fitted model", TOOL, &cleared);
    }
}

pub fn present_stages(Outcome { step, .. }: &Outcome, view: &mut View) {
    let mut table =
        Table::new(&["Collective", "Ranks", "Bytes per GPU", "Highest tier", "Slowdown", "Time"]);
    for stage in &step.stages {
        table.row([
            format!(
                "{} {}",
                stage.dimension.name().to_uppercase(),
                stage.collective.replace('_', "-")
            ),
            show::count(stage.ranks),
            decimal_bytes(stage.bytes_per_gpu),
            stage.tier.name().into(),
            format!("{}×", show::decimals(stage.slowdown, 2)),
            seconds(stage.seconds),
        ]);
    }
    if !table.rows.is_empty() {
        view.table("Communication in a step", table)
            .caption(
                "Times are before overlap. The slowdown is that of the fullest link with every \
                 such group running at once.",
            )
            .open("See it as load", "load", &[("pattern", "train".into())]);
    }
}
