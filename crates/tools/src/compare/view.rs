//! How designs are shown side by side.

use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, NONE, Table, View};
use fabricalc_model::show;
use fabricalc_model::transformer::Shape;

use super::input::Input;
use super::pinned::Pinned;
use crate::inputs::cluster::hardware_line;
use crate::inputs::job::JobInput;
use crate::inputs::model;

/// Figures that differ by less than this share are the same.
const SAME: f64 = 1e-6;

/// A row's label, its figure, and how that is written.
type Measure = (&'static str, fn(&Pinned) -> Option<f64>, fn(f64) -> String);

const FABRIC: [Measure; 12] = [
    ("GPUs", |pinned| Some(pinned.hardware.gpus() as f64), show::number),
    ("Tiers", |pinned| Some(pinned.entry.sizing.survey.tiers.into()), show::number),
    ("Switches", |pinned| Some(pinned.entry.sizing.survey.switches.into()), show::number),
    ("Leaves", |pinned| Some(pinned.entry.sizing.survey.leaves.into()), show::number),
    ("Spines", |pinned| Some(pinned.entry.sizing.survey.spines.into()), show::number),
    ("Cores", |pinned| Some(pinned.entry.sizing.survey.cores.into()), show::number),
    ("Logical links", |pinned| Some(pinned.entry.sizing.survey.links.total.into()), show::number),
    (
        "Transceivers",
        |pinned| Some(pinned.entry.sizing.bill.counts.transceivers.into()),
        show::number,
    ),
    ("Bisection", |pinned| Some(pinned.entry.sizing.survey.bisection_tbps * 1e3), show::gbps),
    ("Share of full", |pinned| Some(pinned.entry.sizing.survey.bisection_fraction), show::percent),
    ("Power", |pinned| Some(pinned.entry.sizing.bill.power.0), show::watts),
    ("Cost", |pinned| Some(pinned.entry.sizing.bill.cost.0), show::millions),
];

const JOB: [Measure; 3] = [
    ("Batch", |pinned| pinned.batch().map(f64::from), show::number),
    ("Step time", Pinned::step_s, show::seconds),
    ("Tokens a second", Pinned::tokens_per_s, show::number),
];

const TRAFFIC_LEFT: Measure = (
    "Uniform traffic left after it",
    |pinned| Some(pinned.entry.worst_failure.as_ref()?.traffic_fraction),
    show::percent,
);

pub fn present(designs: &[Pinned], shape: &Shape, input: &Input, view: &mut View) {
    let (first, model) = (&designs[0], model::label(shape));
    view.hardware = format!("Design {} is {}", first.name, hardware_line(&first.hardware));
    if !input.own_gpus {
        view.uses("gpu", first.timed_gpu());
    }
    if !input.has_pins() {
        view.say(
            "Nothing is pinned, so here is the current design beside another oversubscription.",
        );
    } else if designs.len() == 1 {
        view.say(&format!(
            "Design {} is pinned. Change it in the designer and pin it again to compare.",
            first.name
        ));
    }
    for other in &designs[1..] {
        view.say(&verdict(first, other, &model));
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
            &format!("Design {}", pinned.name),
            show::millions(sizing.bill.cost.0),
            note,
            Basis::Modelled,
        );
    }
    present_measures(designs, input.has_pins(), view);
    present_inputs(designs, view);

    let JobInput { tp, cp, pp, .. } = input.job;
    let gpu = if input.own_gpus { "each design's own GPU" } else { first.timed_gpu() };
    let job = format!(
        "{model} at TP {tp}, CP {cp} and PP {pp}, with one batch for all, on {gpu}, as the \
         Training tool times it"
    );
    view.step("Tokens a second", job);
    view.step(
        "Failures",
        "uniform traffic under ideal routing, ranked as in Load and failures".into(),
    );
    view.leave_out(&[
        "The GPUs' own cost. Cost and power are the compute fabric's alone.",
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
    let [from, to] = [first, other].map(|pinned| pinned.entry.sizing.bill.cost.0);
    let cost = words(from, to, ["more", "less", "the same"]);
    let rate = first.tokens_per_s().zip(other.tokens_per_s()).map(|(from, to)| {
        format!(
            ", and trains {model} on {} tokens a second",
            words(from, to, ["more", "fewer", "as many"])
        )
    });
    format!("Against {}, {} costs {cost}{}.", first.name, other.name, rate.unwrap_or_default())
}

fn present_measures(designs: &[Pinned], are_pinned: bool, view: &mut View) {
    let mut table = table("Measure", designs);
    for measure in FABRIC {
        add_measure(&mut table, designs, measure);
    }
    add_row(&mut table, designs, "Timed with", |pinned| pinned.timed_gpu().into());
    for measure in JOB {
        add_measure(&mut table, designs, measure);
    }
    add_row(&mut table, designs, "Worst single failure", |pinned| {
        pinned.entry.worst_failure.as_ref().map_or(NONE.into(), |worst| worst.fail.clone())
    });
    add_measure(&mut table, designs, TRAFFIC_LEFT);
    let mut block = view.table("Side by side", table).caption(format!(
        "Rows that differ are bold, with the change from {}. Counts are exact; power, cost, times \
         and throughput are modelled.",
        designs[0].name
    ));
    for Pinned { name, .. } in designs.iter().filter(|_| are_pinned) {
        block = block.open(
            &format!("Remove {name}"),
            "compare",
            &[(&name.to_lowercase(), String::new())],
        );
    }
}

fn present_inputs(designs: &[Pinned], view: &mut View) {
    let mut table = table("Input", designs);
    let entries: Vec<_> = designs.iter().map(|pinned| pinned.form.entries()).collect();
    for (place, field) in designs[0].form.fields().iter().enumerate() {
        let texts: Vec<String> =
            entries.iter().map(|own| field.write(own[place].readable())).collect();
        if texts.iter().any(|text| *text != texts[0]) {
            table.row([vec![field.label.to_owned()], texts].concat());
        }
    }
    let mut block = view.table("Inputs that differ", table);
    for Pinned { name, form, .. } in designs {
        let given: Vec<_> =
            form.all_given().map(|(field, text)| (field.name, text.to_owned())).collect();
        block = block.open_afresh(&format!("Open {name} in the designer"), "size", &given);
    }
}

fn table(first_column: &str, designs: &[Pinned]) -> Table {
    let names = designs.iter().map(|pinned| pinned.name);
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

fn add_row(table: &mut Table, designs: &[Pinned], label: &str, cell: impl Fn(&Pinned) -> String) {
    let row = table
        .row([label.to_owned()].into_iter().chain(designs.iter().map(cell)).collect::<Vec<_>>());
    row.stands_out = row.cells[1..].iter().any(|cell| *cell != row.cells[1]);
}

/// As a share of `from`, unless there is no change or nothing to set it against.
fn change(from: f64, to: f64) -> Option<f64> {
    (from > 0.0 && (to / from - 1.0).abs() > SAME).then(|| to / from - 1.0)
}
