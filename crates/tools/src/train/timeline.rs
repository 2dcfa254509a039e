//! A step laid out in time, with each kind of work gathered into one span.

use fabricalc_cluster::training::step::{Overlap, Step};
use fabricalc_figures::Ink;
use fabricalc_figures::axis::Quantity;
use fabricalc_figures::drawing::Paint;
use fabricalc_figures::timeline::{self, Lane, Span};
use fabricalc_kit::view::{Annotate, NONE, Table, View};
use fabricalc_model::show::{self, seconds};
use fabricalc_model::training::Dimension;

const COMPUTING: Paint = Paint::fill(Ink::Accent);
const IDLE: Paint = Paint::boxed(Ink::Soft, Ink::Wire);
const HIDDEN: Paint = Paint::boxed(Ink::SecondSoft, Ink::Second).dashed();
const EXPOSED: Paint = Paint::fill(Ink::Second);

pub fn present(step: &Step, view: &mut View) {
    let legend = [
        (COMPUTING, "computing"),
        (IDLE, "idle"),
        (EXPOSED, "waiting for traffic"),
        (HIDDEN, "traffic behind computing"),
    ];
    let lanes = lanes(step);
    view.drawing("One step", &|sheet| timeline::draw(sheet, &lanes, Quantity::Seconds, &legend)).caption(
        "The solid and idle spans add up to the step. In a real one they alternate, layer by layer.",
    );

    let mut table = Table::new(&["Part", "In the step", "Share", "Hidden"]);
    let mut add = |part: String, time: f64, hidden: String| {
        table.row([part, seconds(time), show::percent(time / step.seconds), hidden]);
    };
    add("Computing".into(), step.compute_s, NONE.into());
    add("Bubble".into(), step.bubble_s, NONE.into());
    for own in &step.traffic {
        add(format!("{} traffic", name(own)), own.exposed_s, seconds(own.hidden_s));
    }
    view.table("Where the step goes", table);
}

/// The pipeline fills, runs and drains; then the gradients are reduced and the weights updated.
fn lanes(step: &Step) -> Vec<Lane> {
    let mut clock = 0.0;
    let mut next = |seconds: f64, paint: Paint, meaning: &str| {
        clock += seconds;
        Span { start_s: clock - seconds, seconds, paint, meaning: meaning.into() }
    };
    let filling = next(step.bubble_s / 2.0, IDLE, "The pipeline fills");
    let running = next(step.computing.pipeline_s(), COMPUTING, "Forward and backward passes");
    let computing_ends = running.start_s + running.seconds;

    let mut traffic = Vec::new();
    let mut draining = None;
    let (gradients, others): (Vec<&Overlap>, Vec<&Overlap>) =
        step.traffic.iter().partition(|own| own.dimension == Dimension::Dp);
    for own in others.into_iter().chain(gradients) {
        if own.dimension == Dimension::Dp {
            draining = Some(next(step.bubble_s / 2.0, IDLE, "The pipeline drains"));
        }
        let hidden = Span {
            start_s: computing_ends - own.hidden_s,
            seconds: own.hidden_s,
            paint: HIDDEN,
            meaning: format!("{} traffic, hidden", name(own)),
        };
        let exposed = next(own.exposed_s, EXPOSED, &format!("{} traffic, exposed", name(own)));
        traffic.push(Lane { label: name(own), spans: vec![hidden, exposed] });
    }
    let draining =
        draining.unwrap_or_else(|| next(step.bubble_s / 2.0, IDLE, "The pipeline drains"));
    let updating = next(step.computing.optimizer_s, COMPUTING, "The optimizer");

    let mut lanes = vec![Lane { label: "Computing".into(), spans: vec![running, updating] }];
    if step.bubble_s > 0.0 {
        lanes.push(Lane { label: "Bubble".into(), spans: vec![filling, draining] });
    }
    lanes.extend(traffic);
    lanes
}

fn name(traffic: &Overlap) -> String {
    traffic.dimension.name().to_uppercase()
}
