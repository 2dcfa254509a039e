//! How the other oversubscriptions and layouts are shown.

use fabricalc_cluster::training::options::{Layouts, Parallelism, Tapering};
use fabricalc_cluster::training::outcome::Outcome;
use fabricalc_cluster::training::request::{Batch, Request};
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::Action;
use fabricalc_kit::view::{Annotate, Content, Table, View};
use fabricalc_model::show::{self, percent, seconds};
use fabricalc_model::training::Job;

use super::input::{Input, TOOL};

/// `own` is the design's ratio.
pub fn present_taperings(taperings: &[Tapering], outcome: &Outcome, own: f64, view: &mut View) {
    let [base, others @ ..] = taperings else { return };
    let wanted = if own > 1.0 { own } else { 3.0 };
    let Some(example) =
        others.iter().find(|other| other.oversubscription == wanted).or(others.first())
    else {
        return;
    };
    let longer = |step_s: f64, than_s: f64| match ((step_s / than_s - 1.0) * 1000.0).round() / 10.0
    {
        percent if percent < 0.0 => format!("−{}%", show::decimals(-percent, 1)),
        percent => format!("{}%", show::decimals(percent.abs(), 1)),
    };
    let saved = |switches: u32| base.switches.saturating_sub(switches);
    if outcome.memory.fits {
        let on_busy = match longer(example.busy_step_s, base.busy_step_s) {
            _ if example.busy_step_s == example.step_s => String::new(),
            extra => format!(", or {extra} if the job is scattered under ECMP"),
        };
        view.say(&format!(
            "Going from {} to {} saves {} and adds {} to the step{on_busy}.",
            show::ratio(base.oversubscription),
            show::ratio(example.oversubscription),
            show::counted(saved(example.switches), "switch"),
            longer(example.step_s, base.step_s),
        ));
    }
    let caption = "Each point is a fabric designed and loaded afresh, without failures. No \
                   published run varies the fabric under one job, so no measurement supports these slopes.";
    let is_busy = taperings.iter().all(|own| own.step_s == own.busy_step_s);
    let (label, routing, placement) = if is_busy {
        ("Pack it, with ideal routing", "ideal", "packed")
    } else {
        ("Scatter it, under ECMP", "ecmp", "scattered")
    };
    let block =
        view.chart("Step time against oversubscription", || chart(taperings, own)).caption(caption);
    if taperings.iter().any(|own| own.best_step_s != own.busy_step_s) {
        block.open(label, TOOL, &[("routing", routing.into()), ("placement", placement.into())]);
    }

    let mut table = Table::new(&[
        "Oversubscription",
        "Switches",
        "Saved",
        "Step",
        "Longer by",
        "Scattered, ECMP",
    ]);
    for tapering in taperings {
        let row = table.row([
            show::ratio(tapering.oversubscription),
            show::count(tapering.switches),
            show::count(saved(tapering.switches)),
            seconds(tapering.step_s),
            longer(tapering.step_s, base.step_s),
            seconds(tapering.busy_step_s),
        ]);
        row.stands_out = tapering.oversubscription == own;
        row.actions = vec![Action::set("oversubscription", tapering.oversubscription)];
    }
    view.table("What each ratio saves and costs", table);
}

fn chart(taperings: &[Tapering], own: f64) -> Chart {
    let curve = |of: fn(&Tapering) -> f64| -> Vec<(f64, f64)> {
        taperings.iter().map(|own| (own.oversubscription, of(own))).collect()
    };
    let [yours, best, busy] =
        [curve(|own| own.step_s), curve(|own| own.best_step_s), curve(|own| own.busy_step_s)];
    let mut chart = Chart::new(
        Axis::linear("Leaf oversubscription", Quantity::Ratio),
        Axis::linear("Step time", Quantity::Seconds),
    );
    if let Some(&(x, y)) = yours.iter().find(|point| point.0 == own) {
        chart = chart.point("yours", x, y);
    }
    let is_between = yours != best && yours != busy;
    chart = chart.series("packed, ideal routing", Stroke::Beaded, best).series(
        "scattered, ECMP",
        Stroke::Dashed,
        busy,
    );
    if is_between { chart.series("as you have set them", Stroke::Dotted, yours) } else { chart }
}

pub fn present_layouts(
    Layouts { quickest, valid }: &Layouts,
    Outcome { job, step, timer, .. }: &Outcome,
    input: &Input,
    view: &mut View,
) {
    const TITLE: &str = "The quickest layouts that fit";
    if quickest.is_empty() {
        view.block(TITLE, Content::Nothing)
            .caption("No layout of these ranks fits in memory.")
            .open("Recompute activations", TOOL, &[("recompute", "on".into())]);
        return;
    }
    let mut table =
        Table::new(&["TP × CP × PP × DP", "EP", "Memory", "Step", "Share of your step"]);
    for layout in quickest {
        let row = table.row([
            format!("{} × {} × {} × {}", layout.tp, layout.cp, layout.pp, layout.dp),
            layout.ep.to_string(),
            layout.memory_bytes.to_string(),
            seconds(layout.step_s),
            percent(layout.step_s / step.seconds),
        ]);
        row.stands_out =
            (layout.tp, layout.cp, layout.pp, layout.ep) == (job.tp, job.cp, job.pp, job.ep);
        row.actions = choose(layout, job, input, timer.hardware.gpus());
    }
    view.table(TITLE, table).caption(format!(
        "Of {} with the same ranks and batch and TP inside a scale-up domain, those that are \
         quickest without contention are timed on this fabric. Take them as a short list to try: \
         on one published sweep our first choice was often not the fastest. Choosing one keeps the batch at {}.",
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
