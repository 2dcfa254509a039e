//! What else could be chosen: other layouts of the job, and other oversubscriptions of the fabric.

use fabricalc_fabric::live::LiveFabric;
use fabricalc_model::finding::Findings;
use fabricalc_model::round::divisors;
use fabricalc_model::training::Job;
use fabricalc_model::units::Bytes;
use fabricalc_model::{codes, show};
use serde::Serialize;

use super::bench::{Bench, Conditions};
use super::outcome::Memory;
use super::request::{Batch, Open, Request};
use super::timing::Timer;
use super::traffic::{Placement, Seating};
use crate::design::Design;
use crate::hardware::Hardware;
use crate::routing::{Ecmp, Routing};

codes!(
    pub enum Code {
        /// The fabric is so large that fewer alternatives were tried, to answer in good time.
        FewerOptions = "fewer-options",
        /// A more oversubscribed fabric gives a shorter step, because it is wired in another shape.
        Rewired = "rewired",
    }
);

/// How many of the layouts that are quickest without contention go through the load engine.
const RANKED: usize = 6;
/// For each design of a search: how many times slower the fabric is taken to be, and how many of the
/// layouts that are then quickest are tried. A thin fabric wants another layout than a full one.
const SHORTLISTED: [(f64, usize); 3] = [(1.0, 2), (3.0, 1), (10.0, 1)];

/// The [`Bench::effort`] that the ranking may take in all, and that of a step beyond which the
/// fabric is not designed again.
const RANKING_EFFORT: usize = 1_200_000;
const MOST_EFFORT_TO_TAPER: usize = 500_000;

/// Ranks over all the layouts that are estimated.
const MOST_RANKS_ESTIMATED: u64 = 1 << 27;

/// More context parallelism than this is tried only if the job already has it.
const USUAL_MOST_CP: u32 = 16;

/// The leaf oversubscriptions that are tried besides the design's own.
const RATIOS: [f64; 5] = [1.0, 2.0, 3.0, 4.0, 7.0];

/// A step below this share of another's is quicker by more than rounding.
const NOTABLY_QUICKER: f64 = 0.995;

/// One way to divide a job among its ranks.
#[derive(Serialize)]
pub struct Parallelism {
    pub tp: u32,
    pub cp: u32,
    pub pp: u32,
    pub dp: u32,
    pub ep: u32,
    pub step_s: f64,
    pub memory_bytes: Bytes,
}

#[derive(Serialize)]
pub struct Tapering {
    pub oversubscription: f64,
    pub switches: u32,
    pub step_s: f64,
    /// Packed, under ideal routing.
    pub best_step_s: f64,
    /// Scattered, under ECMP.
    pub busy_step_s: f64,
}

/// The layouts of a job's ranks and batch that fit in memory.
pub struct Layouts {
    pub quickest: Vec<Parallelism>,
    pub valid: usize,
}

pub fn layouts(bench: &Bench, request: &Request, job: &Job, findings: &mut Findings) -> Layouts {
    let hardware = &bench.timer.hardware;
    let valid = valid_layouts(request, job, hardware);
    let count = valid.len();
    let on_the_fabric = RANKING_EFFORT / bench.effort(bench.conditions.routing).max(1);
    if on_the_fabric == 0 {
        let message = "On a fabric this large, the other layouts are ranked without contention.";
        findings.info(Code::FewerOptions, message);
    }
    let mut quickest = Vec::new();
    for (estimate_s, job) in by_estimate(&bench.timer, &valid, 1.0, RANKED) {
        let step_s = if on_the_fabric == 0 { estimate_s } else { bench.step(&job).seconds };
        let Job { tp, cp, pp, dp, ep, .. } = job;
        let memory_bytes = Memory::new(&job, hardware).total_bytes;
        quickest.push(Parallelism { tp, cp, pp, dp, ep, step_s, memory_bytes });
        if quickest.len() == on_the_fabric {
            break;
        }
    }
    quickest.sort_by(|a, b| a.step_s.total_cmp(&b.step_s));
    Layouts { quickest, valid: count }
}

/// The few layouts that keep the degrees which are not open, fit in memory, and are quickest on a
/// full fabric or on a thin one. They have the ranks and the batch of `start`, which stands in if
/// none fits.
pub fn shortlist(timer: &Timer, request: &Request, start: Job, open: Open) -> Vec<Job> {
    if open == Open::NONE {
        return vec![start];
    }
    let mut valid = valid_layouts(request, &start, &timer.hardware);
    valid.retain(|job| {
        (open.tp || job.tp == start.tp)
            && (open.cp || job.cp == start.cp)
            && (open.pp || job.pp == start.pp)
            && (open.ep || job.ep == start.ep)
            && request.dp.is_none_or(|dp| job.dp == dp)
    });
    let (mut shortlist, degrees) = (Vec::new(), |job: &Job| [job.tp, job.cp, job.pp, job.ep]);
    for (slowdown, count) in SHORTLISTED {
        for (_, job) in by_estimate(timer, &valid, slowdown, count) {
            if shortlist.iter().all(|own| degrees(own) != degrees(&job)) {
                shortlist.push(job);
            }
        }
    }
    if shortlist.is_empty() { vec![start] } else { shortlist }
}

/// The `count` that are quickest if the fabric slows all traffic alike. A layout is passed over if
/// its computing and its bubble alone take longer than those.
fn by_estimate(timer: &Timer, layouts: &[Job], slowdown: f64, count: usize) -> Vec<(f64, Job)> {
    let most = layouts.first().map_or(0, |job| MOST_RANKS_ESTIMATED / job.ranks());
    let mut bounded: Vec<(f64, usize)> =
        layouts.iter().map(|job| timer.least_s(job)).zip(0..).collect();
    bounded.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut quickest: Vec<(f64, Job)> = Vec::new();
    for (least_s, place) in bounded.into_iter().take(most as usize) {
        if quickest.get(count - 1).is_some_and(|&(slowest_s, _)| slowest_s <= least_s) {
            break;
        }
        let seconds = timer.held_up(&layouts[place], slowdown).seconds;
        quickest
            .insert(quickest.partition_point(|own| own.0 <= seconds), (seconds, layouts[place]));
        quickest.truncate(count);
    }
    quickest
}

fn valid_layouts(request: &Request, job: &Job, hardware: &Hardware) -> Vec<Job> {
    let (ranks, shape) = (job.ranks() as u32, job.shape);
    let suits_tp = |&tp: &u32| tp <= hardware.gpus_per_domain() && shape.heads.is_multiple_of(tp);
    let suits_cp = |&cp: &u32| cp <= job.cp.max(USUAL_MOST_CP) && job.sequence.is_multiple_of(cp);
    let splits = divisors(shape.experts.map_or(1, |experts| experts.count));
    let request = Request { batch: Batch::Exactly(job.batch), dp: None, ..*request };
    let mut valid = Vec::new();
    for tp in divisors(ranks).into_iter().filter(suits_tp) {
        for cp in divisors(ranks / tp).into_iter().filter(suits_cp) {
            for pp in divisors(ranks / tp / cp) {
                let layout = |&ep: &u32| Request { tp, cp, pp, ep, ..request }.job(ranks).ok();
                valid.extend(splits.iter().filter_map(layout));
            }
        }
    }
    valid.retain(|layout| Memory::new(layout, hardware).fits);
    valid
}

/// The job on undamaged fabrics that differ from the design only in the leaves' oversubscription.
/// `ecmp` is for the busy cluster. Only a fat-tree has them.
pub fn taperings(
    design: &Design,
    bench: &Bench,
    job: &Job,
    ecmp: Ecmp,
    progress: &dyn Fn(f64),
    findings: &mut Findings,
) -> Vec<Tapering> {
    if design.blueprint().tree().is_none() {
        return Vec::new();
    }
    if bench.effort(Routing::Ecmp(ecmp)) > MOST_EFFORT_TO_TAPER {
        let message = "With this many links and flows, other oversubscriptions are not tried. Set one to see it.";
        findings.info(Code::FewerOptions, message);
        return Vec::new();
    }
    let own = bench.conditions;
    let under =
        |routing, placement| Conditions { routing, seating: Seating { placement, ..own.seating } };
    let extremes = [
        under(Routing::IDEAL, Placement::Packed),
        under(Routing::Ecmp(ecmp), Placement::Scattered),
    ];

    let mut ratios = [&RATIOS[..], &[design.spec().oversubscription]].concat();
    ratios.sort_unstable_by(f64::total_cmp);
    ratios.dedup();
    let mut taperings = Vec::new();
    for (done, &oversubscription) in ratios.iter().enumerate() {
        progress(done as f64 / ratios.len() as f64);
        let mut description = design.description().clone();
        description.spec.oversubscription = oversubscription;
        let Ok(tapered) = Design::new(description) else { continue };
        let cluster = tapered.wire_unaudited();
        let fabric = LiveFabric::healthy(&cluster.graph);
        let bench = Bench::new(&cluster, &fabric, bench.timer.assumptions, own);
        let step_s = bench.step(job).seconds;
        let [best_step_s, busy_step_s] = extremes
            .map(|other| if other == own { step_s } else { bench.step_under(job, other).seconds });
        let switches = cluster.graph.switches().len() as u32;
        taperings.push(Tapering { oversubscription, switches, step_s, best_step_s, busy_step_s });
    }
    note_rewiring(&taperings, findings);
    taperings
}

fn note_rewiring(taperings: &[Tapering], findings: &mut Findings) {
    let is_quicker = |pair: &&[Tapering]| {
        pair[1].step_s < NOTABLY_QUICKER * pair[0].step_s
            || pair[1].busy_step_s < NOTABLY_QUICKER * pair[0].busy_step_s
    };
    if let Some([fuller, thinner]) = taperings.windows(2).find(is_quicker) {
        let message = format!(
            "{} can be quicker than {} because it is another wiring, not the same one with fewer links. Leaves and spine groups \
             that hold more nodes keep more of this job's traffic off the tier above, and flows hash differently.",
            show::ratio(thinner.oversubscription),
            show::ratio(fuller.oversubscription)
        );
        findings.info(Code::Rewired, message);
    }
}
