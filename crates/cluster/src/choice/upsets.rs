//! What would overturn a choice: the design that was chosen and the one that was given, both timed
//! under less kind conditions.

use std::iter::zip;

use fabricalc_catalogue::models::MODELS;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::router::Spreading;
use fabricalc_model::round::largest_divisor;
use fabricalc_model::training::{Dimension, Job};
use serde::Serialize;

use super::search::Question;
use super::standings::Timed;
use crate::routing::{Ecmp, Routing};
use crate::training::bench::{Bench, Conditions};
use crate::training::outcome::Outcome;
use crate::training::request::{Batch, Request};
use crate::training::traffic::{Placement, Seating};

/// A trial that would take more [`Bench::effort`] than this is left out.
const MOST_EFFORT: usize = 20_000_000;

/// The model that stands for those with many experts, and its published PP and EP.
const EXPERT_MODEL: (&str, u32, u32) = ("deepseek-v3", 16, 64);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Upset {
    Ecmp,
    Scattered,
    ScatteredEcmp,
    /// In place of a dragonfly's adaptive routing, which is an upper bound.
    Minimal,
    Experts,
    /// Contention costs half as much again, as at the top of the prediction's band.
    Band,
}

#[derive(Serialize)]
pub struct Trial {
    pub upset: Upset,
    /// Of the job that fares worst. `None` where the fabric is too large to try it on.
    pub given_step_s: Option<f64>,
    pub step_s: Option<f64>,
}

impl Trial {
    pub fn slowness(&self) -> Option<f64> {
        Some(self.step_s? / self.given_step_s?)
    }
}

/// Those that the question does not assume already. `request` is the first job's.
pub fn try_all(
    question: &Question,
    request: &Request,
    ecmp: Ecmp,
    given: &Timed,
    chosen: &Timed,
) -> Vec<Trial> {
    let Conditions { routing, seating } = question.conditions;
    let (hashes, is_packed) =
        (matches!(routing, Routing::Ecmp(_)), seating.placement == Placement::Packed);
    let experts = expert_job(request, given.design.hardware().gpus() as u32);
    let is_dense = given.steps.iter().all(|(job, _)| job.shape.experts.is_none());
    let upsets = [
        (Upset::Ecmp, !hashes),
        (Upset::Scattered, is_packed),
        (Upset::ScatteredEcmp, !hashes && is_packed),
        (Upset::Minimal, is_upper_bound(chosen)),
        (Upset::Experts, is_dense && experts.is_some()),
        (Upset::Band, true),
    ];
    let upsets: Vec<Upset> = upsets.into_iter().filter(|own| own.1).map(|own| own.0).collect();
    let [given_s, chosen_s] = [given, chosen].map(|timed| {
        let cluster = timed.design.wire_unaudited();
        let fabric = LiveFabric::healthy(&cluster.graph);
        let bench = Bench::new(
            &cluster,
            &fabric,
            question.assumptions,
            Conditions { routing: timed.routing, seating },
        );
        let step_s = |upset: Upset, &(job, own_s): &(Job, f64)| {
            let under = |routing, placement| {
                let conditions = Conditions { routing, seating: Seating { placement, ..seating } };
                (bench.effort(routing) <= MOST_EFFORT)
                    .then(|| bench.step_under(&job, conditions).seconds)
            };
            match upset {
                Upset::Ecmp => under(Routing::Ecmp(ecmp), seating.placement),
                Upset::Scattered => under(timed.routing, Placement::Scattered),
                Upset::ScatteredEcmp => under(Routing::Ecmp(ecmp), Placement::Scattered),
                Upset::Minimal if is_upper_bound(timed) => {
                    under(Routing::Spread(Spreading::Minimal), seating.placement)
                }
                Upset::Minimal => Some(own_s),
                Upset::Experts => experts.map(|job| bench.step(&job).seconds),
                Upset::Band => Some(own_s + Outcome::new(&bench, job).contention_s / 2.0),
            }
        };
        let of_each_job = |&upset: &Upset| {
            // The expert-heavy model stands in for all the jobs.
            let jobs = if upset == Upset::Experts { &timed.steps[..1] } else { &timed.steps };
            jobs.iter().map(|step| step_s(upset, step)).collect::<Vec<_>>()
        };
        upsets.iter().map(of_each_job).collect::<Vec<_>>()
    });
    let mut trials = Vec::new();
    for (upset, (given_s, chosen_s)) in zip(upsets, zip(given_s, chosen_s)) {
        let of_jobs = zip(given_s, chosen_s).map(|(given_step_s, step_s)| Trial {
            upset,
            given_step_s,
            step_s,
        });
        trials.extend(of_jobs.reduce(|a, b| if b.slowness() > a.slowness() { b } else { a }));
    }
    trials
}

fn is_upper_bound(timed: &Timed) -> bool {
    timed.routing == Routing::Spread(Spreading::Adaptive) && !timed.layout().is_tree()
}

/// As near its published layout as these GPUs allow, whether or not it fits their memory.
fn expert_job(like: &Request, gpus: u32) -> Option<Job> {
    let (name, most_pp, most_ep) = EXPERT_MODEL;
    let model = MODELS.iter().find(|model| model.name == name)?;
    let ep = largest_divisor(gpus, most_ep);
    let request = Request {
        shape: model.shape,
        sequence: model.sequence,
        tp: 1,
        cp: 1,
        pp: largest_divisor(gpus / ep, most_pp),
        dp: None,
        ep,
        order: [Dimension::Tp, Dimension::Cp, Dimension::Dp, Dimension::Pp],
        batch: Batch::Usual,
        microbatch: 1,
        interleave: Some(1),
        shards: None,
        ..*like
    };
    request.job(gpus).ok().filter(|job| job.ep > 1)
}
