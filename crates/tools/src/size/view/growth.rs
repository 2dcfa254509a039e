//! The phases of growth, and how the same hardware scales.

use fabricalc_cluster::sizing::Sizing;
use fabricalc_fabric::capacity::{self, most_gpus};
use fabricalc_fabric::spec::{Build, Spec};
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_kit::view::{Annotate, Content, NONE, Table, View};
use fabricalc_model::show;
use fabricalc_model::units::Dollars;
use fabricalc_ordering::growth::Step;

use super::bill;
use crate::size::answer::Size;

pub fn present(size: &Size, move_price: Dollars, view: &mut View) {
    let sizing = &size.order.sizing;
    if !sizing.design.spec().layout.is_tree() {
        if view.with_pictures {
            view.block("Phases", Content::Nothing).caption("Only a fat-tree is planned in phases.");
        }
        return;
    }
    if !size.steps.is_empty() {
        view.table("Phases", phases(size)).caption(
            "Every phase is part of the last one's design, so it only adds switches and cables.",
        );
        view.table(
            "Building ahead, against re-cabling",
            against_recabling(&size.steps, move_price),
        )
        .caption(verdict(&size.steps, move_price))
        .input("move-price");
        for phase in 1..size.steps.len() {
            let added = size.order.added_in(phase as u8);
            view.table(&format!("What phase {} adds", phase + 1), bill::materials(&added));
        }
    } else if let Some(later) = doubled(sizing).filter(|_| view.with_pictures) {
        view.block("Phases", Content::Nothing)
            .caption("Design for a later size now, and fill it in phases that move no cable.")
            .open(
                &format!("Plan for {} GPUs", show::count(later)),
                "size",
                &[("grow-to", later.to_string())],
            );
    }
    view.chart("Switches per GPU as the cluster grows", || growth(sizing)).caption(
        "The same hardware at other sizes, in whole blocks. Each step up is the price of another \
         tier.",
    );
}

fn doubled(Sizing { design, .. }: &Sizing) -> Option<u32> {
    let gpus = 2 * design.spec().gpus.next_multiple_of(design.spec().gpus_per_node);
    (gpus <= capacity::MAX_GPUS && design.with_spec(design.spec().resized(gpus)).is_some())
        .then_some(gpus)
}

fn phases(Size { steps, brief, .. }: &Size) -> Table {
    let mut columns = vec!["Phase", "GPUs", "Switches", "Links", "Racks", "Cables moved", "Adds"];
    columns.extend(brief.others.map(|_| "With the other networks"));
    let mut table = Table::new(&columns);
    for (step, number) in steps.iter().zip(1..) {
        let cells = [
            if number == 1 { "1, today".into() } else { number.to_string() },
            show::count(step.gpus),
            show::count(step.switches),
            show::count(step.links),
            step.racks.map_or(NONE.into(), show::count),
            show::count(step.moved_cables),
            show::millions(step.cost_usd.0),
            show::millions(step.total_cost_usd.0),
        ];
        table.row(&cells[..columns.len()]);
    }
    table
}

fn against_recabling(steps: &[Step], move_price: Dollars) -> Table {
    let mut table = Table::new(&[
        "GPUs",
        "Built ahead, so far",
        "Built for this size",
        "Its switches",
        "Cables to move",
        "Moving them",
    ]);
    let mut spent = 0.0;
    for step in steps {
        spent += step.cost_usd.0;
        let alone = step.on_its_own.map_or([NONE; 4].map(String::from), |own| {
            let moving = move_price * f64::from(own.moved_cables);
            [
                show::millions(own.cost_usd.0),
                show::count(own.switches),
                show::count(own.moved_cables),
                show::millions(moving.0),
            ]
        });
        table.row([&[show::count(step.gpus), show::millions(spent)][..], &alone].concat());
    }
    table
}

fn verdict(steps: &[Step], move_price: Dollars) -> String {
    let Some(alone) = steps[0].on_its_own else { return String::new() };
    let moved: u32 = steps.iter().filter_map(|step| Some(step.on_its_own?.moved_cables)).sum();
    let now = match steps[0].cost_usd.0 - alone.cost_usd.0 {
        more if more > 0.0 => format!("{} more", show::millions(more)),
        _ => "no more".into(),
    };
    format!(
        "Building the compute fabric ahead costs {now} today. Designing each size afresh would \
         move {} later, for {} and an outage. A cable counts as moved if either end changes its \
         switch or port; one that is then too short is not priced.",
        show::counted(moved, "cable"),
        show::millions(move_price.0 * f64::from(moved)),
    )
}

fn growth(size: &Sizing) -> Chart {
    let spec = Spec {
        fabric_manager: false,
        build: Build::Reference,
        ..size.design.spec().resized(size.design.spec().gpus)
    };
    let curve = capacity::curve(&spec);
    let mut chart = Chart::new(
        Axis::log("GPUs", Quantity::Count),
        Axis::linear("Switches per GPU", Quantity::Number),
    );
    for (tiers, stroke) in [(1, Stroke::Dotted), (2, Stroke::Dashed), (3, Stroke::Solid)] {
        let of_tiers = curve.iter().filter(|point| point.tiers == tiers);
        let points = of_tiers.map(|point| {
            (f64::from(point.gpus), f64::from(point.switches) / f64::from(point.gpus))
        });
        chart = chart.series(&show::counted(tiers, "tier"), stroke, points);
    }
    let gpus = size.cluster.hardware.gpus() as f64;
    chart = chart.point("this design", gpus, f64::from(size.survey.switches) / gpus);
    for tiers in (1..3).filter(|&tiers| curve.iter().any(|point| point.tiers == tiers + 1)) {
        if let Some(most) = most_gpus(&spec, tiers) {
            chart =
                chart.rule(&format!("tier {} past {}", tiers + 1, show::count(most)), most.into());
        }
    }
    chart
}
