//! How designs are shown side by side.

use fabricalc_cluster::hardware::Hardware;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, Content, NONE, Table, View};
use fabricalc_model::choice::Choice;
use fabricalc_model::show;
use fabricalc_model::transformer::Shape;

use super::input::Input;
use super::pinned::Pinned;
use crate::inputs::cluster::hardware_line;
use crate::inputs::gpu::GpuFigures;
use crate::inputs::job::JobInput;
use crate::inputs::model;
use crate::size::view::within;

/// Figures that differ by less than this share are the same.
const SAME: f64 = 1e-6;

/// A row's label, its figure, and how that is written.
type Measure = (&'static str, fn(&Pinned) -> Option<f64>, fn(f64) -> String);

const FABRIC: [Measure; 8] = [
    ("GPUs", |pinned| Some(pinned.hardware.gpus() as f64), show::number),
    ("Tiers", |pinned| Some(pinned.entry.sizing.survey.tiers.into()), show::number),
    ("Switches", |pinned| Some(pinned.entry.sizing.survey.switches.into()), show::number),
    ("Leaves", |pinned| Some(pinned.entry.sizing.survey.leaves.into()), show::number),
    ("Spines", |pinned| Some(pinned.entry.sizing.survey.spines.into()), show::number),
    ("Cores", |pinned| Some(pinned.entry.sizing.survey.cores.into()), show::number),
    ("Logical links", |pinned| Some(pinned.entry.sizing.survey.links.total.into()), show::number),
    ("Transceivers", |pinned| Some(pinned.entry.sizing.counts.transceivers.into()), show::number),
];

const BISECTION: [Measure; 2] = [
    ("Bisection", |pinned| Some(pinned.entry.sizing.survey.bisection_tbps * 1e3), show::gbps),
    ("Share of full", |pinned| Some(pinned.entry.sizing.survey.bisection_fraction), show::percent),
];

const BILL: [Measure; 2] = [
    ("Power", |pinned| Some(pinned.entry.sizing.bill.power().0), show::watts),
    ("Cost", |pinned| Some(pinned.entry.sizing.bill.cost().0), show::millions),
];

const JOB: [Measure; 5] = [
    ("Batch", |pinned| pinned.batch().map(f64::from), show::number),
    ("Step time", Pinned::step_s, show::seconds),
    ("Tokens a second", Pinned::tokens_per_s, show::number),
    ("Goodput", |pinned| Some(pinned.entry.goodput), show::percent),
    ("Tokens a dollar", |pinned| pinned.entry.tokens_per_dollar, show::rough),
];

const HEALTHY: Measure =
    ("Uniform traffic, nothing failed", |pinned| pinned.entry.healthy_throughput, show::percent);

const TRAFFIC_LEFT: Measure = (
    "Uniform traffic after that failure",
    |pinned| Some(pinned.entry.worst_failure.as_ref()?.traffic_fraction),
    show::percent,
);

pub fn present(designs: &[Pinned], shape: &Shape, input: &Input, view: &mut View) {
    let (first, model) = (&designs[0], model::label(shape));
    let hardware =
        Hardware { gpu: input.timing.gpu.applied_to(first.hardware.gpu), ..first.hardware };
    view.hardware = format!("{} is {}", first.title(), hardware_line(&hardware));
    if !input.own_gpus {
        GpuFigures::show_in_use(&first.entry.sizing.cluster.hardware.gpu, view);
        view.uses("gpu", first.timed_gpu());
    }
    if !input.has_pins() {
        view.say(
            "Nothing is pinned, so here is the current design beside another oversubscription.",
        );
    } else if designs.len() == 1 {
        view.say(&format!(
            "There is only {} to show. Pin another design to compare it with.",
            first.label
        ));
    }
    for (place, other) in designs[1..].iter().enumerate() {
        // The first of these sentences says what they all compare.
        view.say(&match place {
            0 => format!("Against {}, {}", first.label, verdict(first, other, &model)),
            _ => verdict(first, other, "it"),
        });
    }
    for pinned in designs {
        let sizing = &pinned.entry.sizing;
        let rate =
            pinned.tokens_per_s().map(|rate| format!(", {} tokens a second", show::number(rate)));
        let note = format!(
            "{}{}",
            show::counted(sizing.survey.switches, "switch"),
            rate.unwrap_or_default()
        );
        view.key_figure(
            &pinned.title(),
            show::millions(sizing.bill.cost().0),
            note,
            Basis::Modelled,
        );
    }
    present_measures(designs, view);
    present_inputs(designs, view);

    let JobInput { tp, cp, pp, .. } = input.job;
    let gpu = if input.own_gpus { "each design's own GPU" } else { first.timed_gpu() };
    let job = format!(
        "{model} at TP {tp}, CP {cp} and PP {pp}, with one batch for all, on {gpu}, as the \
         Training tool times it"
    );
    view.step("Tokens a second", job);
    view.step("Failures", "uniform traffic without hashing, ranked as in Load and failures".into());
    view.step(
        "Routing",
        "as given; but a dragonfly or a torus takes its own in place of ideal spreading".into(),
    );
    view.step("Tokens a dollar", format!(
        "tokens a second × goodput, as Reliability finds it, over GPUs at {} an hour and the fabric spread over {} years",
        input.risks.gpu_hour_price, show::number(input.years.years)));
    view.leave_out(&[
        "The GPUs' own cost, but in tokens a dollar. Cost and power are the compute fabric's alone.",
        "Real prices, unless each design has them, and the storage, front-end and management \
         networks.",
        "Other jobs. A fabric that suits this one may not suit the next.",
    ]);
}

fn verdict(first: &Pinned, other: &Pinned, model: &str) -> String {
    let words = |from: f64, to: f64, [more, less, same]: [&str; 3]| match change(from, to) {
        Some(share) => {
            format!("{} {}", show::percent(share.abs()), if share > 0.0 { more } else { less })
        }
        None => same.to_owned(),
    };
    let [from, to] = [first, other].map(|pinned| pinned.entry.sizing.bill.cost().0);
    let cost = words(from, to, ["more", "less", "the same"]);
    let rate = first.tokens_per_s().zip(other.tokens_per_s()).map(|(from, to)| {
        if !(first.fits_in_memory() && other.fits_in_memory()) {
            return ", and the job does not fit in memory as it is laid out".to_owned();
        }
        format!(
            ", and trains {model} on {} tokens a second",
            words(from, to, ["more", "fewer", "as many"])
        )
    });
    let size = match [other, first].map(|pinned| show::count(pinned.hardware.gpus())) {
        [own, others] if own != others => format!(", with {own} GPUs in place of {others},"),
        _ => String::new(),
    };
    let mut sentence = format!("{}{size} costs {cost}{}", other.label, rate.unwrap_or_default());
    if other.entry.sizing.has_separate_rails() && !first.entry.sizing.has_separate_rails() {
        sentence += ", but has no path between its rails";
    }
    sentence + "."
}

fn present_measures(designs: &[Pinned], view: &mut View) {
    let mut table = table("Measure", designs);
    add_row(&mut table, designs, "Layout", |pinned| {
        pinned.entry.sizing.design.spec().layout.label().into()
    });
    for measure in FABRIC {
        add_measure(&mut table, designs, measure);
    }
    for measure in BISECTION {
        add_within_rails(&mut table, designs, measure);
    }
    for measure in BILL {
        add_measure(&mut table, designs, measure);
    }
    add_row(&mut table, designs, "Timed with", |pinned| pinned.timed_gpu().into());
    for measure in JOB {
        add_measure(&mut table, designs, measure);
    }
    add_within_rails(&mut table, designs, HEALTHY);
    add_row(&mut table, designs, "Worst single failure", |pinned| {
        pinned.entry.worst_failure.as_ref().map_or(NONE.into(), |worst| worst.fail.clone())
    });
    add_within_rails(&mut table, designs, TRAFFIC_LEFT);
    view.table("Side by side", table).caption(format!(
        "Rows that differ are bold, with the change from {}. Counts are exact; power, cost, times \
         and throughput are modelled.",
        designs[0].label
    ));
}

fn present_inputs(designs: &[Pinned], view: &mut View) {
    let mut table = table("Input", designs);
    let entries: Vec<_> = designs.iter().map(|pinned| pinned.form.entries()).collect();
    for (place, field) in designs[0].form.fields().iter().enumerate() {
        let texts: Vec<String> =
            entries.iter().map(|own| field.spell(own[place].readable())).collect();
        if texts.iter().any(|text| *text != texts[0]) {
            table.row([vec![field.label.to_owned()], texts].concat());
        }
    }
    let content = if table.rows.is_empty() { Content::Nothing } else { Content::Table(table) };
    let mut block = view.block("Inputs that differ", content);
    for Pinned { label, form, .. } in designs {
        let given: Vec<_> =
            form.all_given().map(|(field, text)| (field.name, text.to_owned())).collect();
        block = block.open_afresh(&format!("Open {label} in the designer"), "size", &given);
    }
}

fn table(first_column: &str, designs: &[Pinned]) -> Table {
    let names = designs.iter().map(|pinned| pinned.label.as_str());
    Table::new(&[first_column].into_iter().chain(names).collect::<Vec<_>>())
}

fn add_measure(table: &mut Table, designs: &[Pinned], (label, figure, write): Measure) {
    add_row(table, designs, label, |pinned| {
        let Some(value) = figure(pinned) else { return NONE.into() };
        match figure(&designs[0]).and_then(|first| change(first, value)) {
            Some(share) => {
                let sign = if share > 0.0 { "+" } else { "−" };
                format!("{} ({sign}{})", write(value), show::percent(share.abs()))
            }
            None => write(value),
        }
    });
}

/// For a figure that, where the rails are separate, is about each rail alone. It is then not set
/// against one that is about a whole fabric.
fn add_within_rails(table: &mut Table, designs: &[Pinned], measure: Measure) {
    add_measure(table, designs, measure);
    let (_, figure, write) = measure;
    let row = table.rows.last_mut().expect("a row was just added");
    for (cell, pinned) in row.cells[1..].iter_mut().zip(designs) {
        let [own, first] = [pinned, &designs[0]].map(|pinned| within(&pinned.entry.sizing));
        if let Some(value) = figure(pinned).filter(|_| own != first) {
            *cell = write(value);
            row.stands_out = true;
        }
        *cell += own;
    }
}

fn add_row(table: &mut Table, designs: &[Pinned], label: &str, cell: impl Fn(&Pinned) -> String) {
    let row = table
        .row([label.to_owned()].into_iter().chain(designs.iter().map(cell)).collect::<Vec<_>>());
    row.stands_out = row.cells[1..].iter().any(|cell| *cell != row.cells[1]);
}

/// As a share of `from`, unless there is no change or nothing to set it against.
fn change(from: f64, to: f64) -> Option<f64> {
    (from > 0.0 && (to / from - 1.0).abs() > SAME).then(|| to / from - 1.0)
}
