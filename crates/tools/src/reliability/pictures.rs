//! The first stops of a simulated run, and goodput against the checkpoint interval.

use fabricalc_cluster::reliability::outlook::{Recovery, Risks};
use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Paint, Sheet};
use fabricalc_figures::timeline::{self, Lane, Span};
use fabricalc_model::reliability::run::{Run, Stretch};
use fabricalc_model::show;

use super::answer::Reliability;

/// In the order of a stretch: a lane's label, what its spans are, and their paint.
const LANES: [(&str, &str, Paint); 4] = [
    ("Waiting", "Waiting for a node", Paint::fill(Ink::Muted)),
    ("Restarting", "Restarting", Paint::fill(Ink::Fault)),
    ("Work kept", "Work and its checkpoints", Paint::fill(Ink::Accent)),
    ("Work lost", "Work since the last checkpoint", Paint::fill(Ink::Second)),
];

pub fn run(run: &Run, sheet: &mut Sheet) -> f64 {
    let mut lanes = LANES.map(|(label, ..)| Lane { label: label.into(), spans: Vec::new() });
    let mut start_s = 0.0;
    for &Stretch { waiting_s, restarting_s, kept_s, lost_s } in &run.first_stretches {
        let spans = [waiting_s, restarting_s, kept_s, lost_s].into_iter().zip(LANES);
        for (lane, (seconds, (_, meaning, paint))) in lanes.iter_mut().zip(spans) {
            lane.spans.extend((seconds > 0.0).then(|| Span {
                start_s,
                seconds,
                paint,
                meaning: meaning.into(),
            }));
            start_s += seconds;
        }
    }
    let [waiting, restarting, kept, lost] = lanes;
    let lanes: Vec<Lane> = [kept, lost, restarting]
        .into_iter()
        .chain(Some(waiting).filter(|own| !own.spans.is_empty()))
        .collect();
    timeline::draw(sheet, &lanes, Quantity::Hours, &[]) - 16.0
}

pub fn intervals(answer: &Reliability, own_s: f64) -> Chart {
    let goodput = |interval_s: f64| {
        let recovery = Recovery { interval_s: Some(interval_s), ..answer.risks.recovery };
        (interval_s / 60.0, Risks { recovery, ..answer.risks }.outlook(&answer.census).goodput)
    };
    let curve = (-20..=20).map(|step| goodput(own_s * 10f64.powf(f64::from(step) / 16.0)));
    let (minutes, own) = goodput(own_s);
    Chart::new(
        Axis::log("Minutes of work between checkpoints", Quantity::Number),
        Axis::linear("Goodput", Quantity::Percent),
    )
    .series("goodput", Stroke::Solid, curve)
    .point(&format!("every {}", show::duration(own_s)), minutes, own)
}
