//! How a training step is shown.

use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::bars::{self, Bar};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Action, Paint};
use fabricalc_model::show::{self, decimal_bytes, percent, seconds};
use fabricalc_model::training::Job;

use super::input::Input;
use crate::fabric::marks::NO_CONVERGENCE;
use crate::fabric::subject::Subject;
use crate::inputs::gpu::GpuFigures;
use crate::inputs::model;
use fabricalc_cluster::hardware::Hardware;
use fabricalc_cluster::training::options::{Layouts, Parallelism, RANKED, Tapering};
use fabricalc_cluster::training::outcome::Outcome;
use fabricalc_cluster::training::request::{Batch, Request};
use fabricalc_cluster::training::step::Step;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, Content, Table, View};

pub fn present(subject: &Subject, outcome: &Outcome, input: &Input, view: &mut View) {
    let (Outcome { job, step, memory }, gpu) = (outcome, &subject.cluster.hardware.gpu);
    subject.introduce(view);
    GpuFigures::show_in_use(gpu, view);
    view.uses("dp", show::count(job.dp));
    view.uses("batch", show::count(job.batch));

    let (ranks, time, exposed) =
        (show::counted(job.ranks(), "GPU"), seconds(step.seconds), percent(step.exposed_fraction));
    let model = show::capitalised(&model::label(&job.shape));
    let Some(rate) = outcome.tokens_per_s() else {
        view.sentence =
            format!("{model} on {ranks} stops: the failures cut some of its ranks off.");
        let note = "until the parts are restored".into();
        view.key_figure("Step", "stopped".into(), note, Basis::Modelled);
        let (cut, note) = (show::count(step.counts.lost), "with no path left".into());
        view.key_figure("Transfers cut", cut, note, Basis::Exact);
        view.block("Failures", Content::Nothing)
            .caption("A job that has stopped has no step time.")
            .input("fail")
            .open("See them on the fabric", "load", &[("pattern", "train".into())])
            .open("Restore all", "train", &[("fail", String::new())]);
        return;
    };
    let takes =
        if memory.fits { "takes" } else { "does not fit in memory. If it did, it would take" };
    view.sentence = format!(
        "{model} on {ranks} {takes} {time} a step, {exposed} of it waiting on communication."
    );
    let note = if memory.fits {
        format!("{} tokens a second", show::number(rate))
    } else {
        "if it fitted in memory".into()
    };
    view.key_figure("Step", time, note, Basis::Modelled);
    let [overlap, dp_overlap] = [input.timing.overlap, input.timing.dp_overlap].map(percent);
    let note = format!("with {overlap} overlap, {dp_overlap} for DP");
    view.key_figure("Exposed", exposed, note, Basis::Modelled);
    let (bubble, note) = (percent(job.bubble_fraction()), "of ideal compute time".into());
    view.key_figure("Bubble", bubble, note, Basis::Exact);
    let note = format!(
        "{} {} on the fullest GPU",
        if memory.fits { "of" } else { "more than the" },
        gpu.memory
    );
    view.key_figure("Memory", memory.total_bytes.to_string(), note, Basis::Modelled);

    let bars = parts(step).map(|(label, time)| Bar {
        label: label.into(),
        parts: vec![time],
        total: seconds(time),
    });
    view.drawing("Where the step goes", &|sheet| {
        bars::draw(sheet, &bars, &[(Paint::fill(Ink::Accent), "time")], seconds)
    });
    let mut table =
        Table::new(&["Collective", "Ranks", "Bytes per GPU", "Highest tier", "Slowdown", "Time"]);
    for stage in &step.stages {
        let name = format!(
            "{} {}",
            stage.dimension.name().to_uppercase(),
            stage.collective.replace('_', "-")
        );
        let slowdown = format!("{}×", show::decimals(stage.slowdown, 2));
        table.row([
            name,
            show::count(stage.ranks),
            decimal_bytes(stage.bytes_per_gpu),
            stage.tier.name().into(),
            slowdown,
            seconds(stage.seconds),
        ]);
    }
    if !table.rows.is_empty() {
        view.table("Communication in a step", table)
            .caption(
                "Times are before overlap. The slowdown is that of the fullest link with every \
                 such group running at once, under ideal routing.",
            )
            .open("See it on the fabric", "load", &[("pattern", "train".into())]);
    }
}

fn parts(step: &Step) -> [(&'static str, f64); 3] {
    [("computing", step.compute_s), ("bubble", step.bubble_s), ("communication", step.exposed_s)]
}

pub fn explain(
    outcome @ Outcome { job, step, memory }: &Outcome,
    hardware: &Hardware,
    input: &Input,
    view: &mut View,
) {
    let (ranks, time) = (show::counted(job.ranks(), "GPU"), seconds(step.seconds));

    let Job { tp, cp, pp, dp, batch, microbatch, sequence, interleave, shape, .. } = *job;
    let microbatches = show::number(job.microbatches());
    view.step(
        "Ranks",
        format!(
            "TP {tp} × CP {cp} × PP {pp} × DP {dp} = {}; {} billion parameters",
            show::count(job.ranks()),
            show::number(shape.parameters() / 1e9)
        ),
    );
    view.step(
        "Microbatches",
        format!("{} ÷ ({microbatch} × {dp}) = {microbatches}", show::count(batch)),
    );
    view.step(
        "An activation",
        format!(
            "{microbatch} × ({sequence} ÷ {cp}) × {} × 2 B = {}",
            shape.hidden,
            decimal_bytes(job.activation_bytes())
        ),
    );
    let (peak, uneven) = (show::number(hardware.gpu.tflops), show::number(job.imbalance()));
    view.step(
        "Computing",
        format!(
            "{} PFLOP ÷ ({ranks} × {peak} TFLOP/s × {}) × {uneven} for the longest stage = {}",
            show::number(job.flops() / 1e15),
            percent(input.timing.gpu.utilisation),
            seconds(step.compute_s)
        ),
    );
    view.step(
        "Bubble",
        format!(
            "({pp} − 1) ÷ ({interleave} × {microbatches}) = {}",
            percent(job.bubble_fraction())
        ),
    );
    if outcome.step_s().is_some() {
        let parts = parts(step).map(|(label, time)| format!("{} {label}", seconds(time)));
        view.step("Step", format!("{} = {time}", parts.join(" + ")));
    }
    let held = [memory.weights_bytes, memory.optimizer_bytes, memory.activations_bytes];
    view.step(
        "Memory",
        format!(
            "{} weights and gradients + {} optimizer + {} activations",
            held[0], held[1], held[2]
        ),
    );
    view.leave_out(&[
        "How well the GPUs are used. Utilisation and overlap are your assumptions, the same for \
         every layout: profile a short run to set them.",
        "Stragglers, uneven expert routing, checkpoints and the data feed, and collectives of \
         different kinds sharing a link at one moment.",
        "Memory for logits, buffers and fragmentation: leave a margin.",
        NO_CONVERGENCE,
    ]);
}

/// `own` is the design's ratio.
pub fn present_taperings(taperings: &[Tapering], outcome: &Outcome, own: f64, view: &mut View) {
    let ([base, others @ ..], Some(_)) = (taperings, outcome.step_s()) else { return };
    let Some(example) = others
        .iter()
        .find(|other| other.oversubscription == if own > 1.0 { own } else { 3.0 })
        .or(others.first())
    else {
        return;
    };
    let extra =
        |step_s: f64| show::decimals(((step_s / base.step_s - 1.0) * 100.0).max(0.0), 2) + "%";
    let saved = |switches: u32| base.switches.saturating_sub(switches);
    let verdict = format!(
        "For this job {} costs {} in step time against {}, and saves {}.",
        show::ratio(example.oversubscription),
        extra(example.step_s),
        show::ratio(base.oversubscription),
        show::counted(saved(example.switches), "switch")
    );
    if outcome.memory.fits {
        view.say(&verdict);
    }
    view.chart("Step time against oversubscription", || {
        let points =
            || taperings.iter().map(|tapering| (tapering.oversubscription, tapering.step_s));
        let chart = Chart::new(
            Axis::linear("Leaf oversubscription", Quantity::Ratio),
            Axis::linear("Step time", Quantity::Seconds),
        );
        points()
            .filter(|point| point.0 == own)
            .fold(chart.series("step", Stroke::Beaded, points()), |chart, (x, y)| {
                chart.point("yours", x, y)
            })
    })
    .caption("Each point is a fabric designed and loaded afresh, without failures.");
    let mut table =
        Table::new(&["Oversubscription", "Switches", "Switches saved", "Step", "Step longer by"]);
    for tapering in taperings {
        let [switches, saved] = [tapering.switches, saved(tapering.switches)].map(show::count);
        let row = table.row([
            show::ratio(tapering.oversubscription),
            switches,
            saved,
            seconds(tapering.step_s),
            extra(tapering.step_s),
        ]);
        (row.stands_out, row.actions) = (
            tapering.oversubscription == own,
            vec![Action::set("oversubscription", tapering.oversubscription)],
        );
    }
    view.table("What each ratio saves and costs", table);
}

pub fn present_layouts(
    Layouts { quickest: layouts, valid }: &Layouts,
    Outcome { job, step, .. }: &Outcome,
    input: &Input,
    gpus: u64,
    view: &mut View,
) {
    const TITLE: &str = "The quickest layouts that fit";
    if layouts.is_empty() {
        view.block(TITLE, Content::Nothing)
            .caption("No layout of these ranks fits in memory.")
            .open("Recompute activations", "train", &[("recompute", "on".into())]);
        return;
    }
    let mut table =
        Table::new(&["TP × CP × PP × DP", "EP", "Memory", "Step", "Share of your step"]);
    for layout in layouts {
        let name = format!("{} × {} × {} × {}", layout.tp, layout.cp, layout.pp, layout.dp);
        let row = table.row([
            name,
            layout.ep.to_string(),
            layout.memory_bytes.to_string(),
            seconds(layout.step_s),
            percent(layout.step_s / step.seconds),
        ]);
        row.stands_out =
            (layout.tp, layout.cp, layout.pp, layout.ep) == (job.tp, job.cp, job.pp, job.ep);
        row.actions = choose(layout, job, input, gpus);
    }
    view.table(TITLE, table).caption(format!(
        "Of {} with the same ranks and batch and TP inside a scale-up domain, up to {RANKED} that \
         are quickest without contention are timed on this fabric. Choosing one keeps the batch \
         at {}.",
        show::counted(*valid as u64, "layout"),
        show::count(job.batch)
    ));
}

/// What makes the job this layout. DP and the batch stay automatic wherever that gives the same.
fn choose(layout: &Parallelism, job: &Job, input: &Input, gpus: u64) -> Vec<Action> {
    let Parallelism { tp, cp, pp, dp, ep, .. } = *layout;
    let degrees = [("tp", tp), ("cp", cp), ("pp", pp), ("ep", ep)];
    let mut actions = Vec::from(degrees.map(|(key, degree)| Action::set(key, degree)));
    if input.job.dp.is_some() || gpus / u64::from(tp * cp * pp) != u64::from(dp) {
        actions.push(Action::set("dp", dp));
    }
    let usual = input.job.request().map(|request| Request { pp, batch: Batch::Usual, ..request });
    if !usual.is_ok_and(|usual| usual.batch_on(dp) == Ok(job.batch)) {
        actions.push(Action::set("batch", job.batch));
    }
    actions
}
