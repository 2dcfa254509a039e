//! What else could be chosen: other layouts of the job, and other oversubscriptions of the fabric.

use fabricalc_fabric::live::LiveFabric;
use fabricalc_model::round::divisors;
use fabricalc_model::training::Job;
use fabricalc_model::units::Bytes;
use serde::Serialize;

use super::outcome::Memory;
use super::request::expert_splits;
use super::step::{Assumptions, Bench};
use crate::design::Design;
use crate::hardware::Hardware;

/// How many of the layouts that are quickest without contention go through the load engine.
pub const RANKED: usize = 6;

/// More context parallelism than this is tried only if the job already has it.
const USUAL_MOST_CP: u32 = 16;

/// The leaf oversubscriptions that are tried besides the design's own.
const RATIOS: [f64; 5] = [1.0, 2.0, 3.0, 4.0, 7.0];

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
}

/// The layouts of a job's ranks and batch that fit in memory.
pub struct Layouts {
    pub quickest: Vec<Parallelism>,
    pub valid: usize,
}

pub fn layouts(bench: &Bench, job: &Job) -> Layouts {
    let mut valid: Vec<(f64, Job)> = valid_layouts(job, &bench.hardware)
        .into_iter()
        .map(|job| (bench.estimate(&job), job))
        .collect();
    valid.sort_by(|a, b| a.0.total_cmp(&b.0));
    let timed = |(_, job): &(f64, Job)| {
        let Job { tp, cp, pp, dp, ep, .. } = *job;
        let memory_bytes = Memory::new(job, &bench.hardware).total_bytes;
        Parallelism { tp, cp, pp, dp, ep, step_s: bench.step(job).seconds, memory_bytes }
    };
    let mut quickest: Vec<Parallelism> = valid.iter().take(RANKED).map(timed).collect();
    quickest.sort_by(|a, b| a.step_s.total_cmp(&b.step_s));
    Layouts { quickest, valid: valid.len() }
}

fn valid_layouts(job: &Job, hardware: &Hardware) -> Vec<Job> {
    let (ranks, shape) = (job.ranks() as u32, job.shape);
    let suits_tp = |&tp: &u32| tp <= hardware.gpus_per_domain() && shape.heads.is_multiple_of(tp);
    let suits_cp = |&cp: &u32| cp <= job.cp.max(USUAL_MOST_CP) && job.sequence.is_multiple_of(cp);
    let suits_pp = |&pp: &u32| pp * job.interleave <= shape.layers;
    let mut valid = Vec::new();
    for tp in divisors(ranks).into_iter().filter(suits_tp) {
        for cp in divisors(ranks / tp).into_iter().filter(suits_cp) {
            for pp in divisors(ranks / tp / cp).into_iter().filter(suits_pp) {
                let dp = ranks / tp / cp / pp;
                if job.batch.is_multiple_of(dp * job.microbatch) {
                    let splits = expert_splits(&shape, dp * cp).into_iter();
                    valid.extend(splits.map(|ep| Job { tp, cp, pp, dp, ep, ..*job }));
                }
            }
        }
    }
    valid.retain(|layout| Memory::new(layout, hardware).fits);
    valid
}

/// The job on undamaged fabrics that differ from the design only in the leaves' oversubscription.
pub fn taperings(
    design: &Design,
    job: &Job,
    assumptions: Assumptions,
    progress: &dyn Fn(f64),
) -> Vec<Tapering> {
    let mut ratios = [&RATIOS[..], &[design.spec().oversubscription]].concat();
    ratios.sort_by(f64::total_cmp);
    ratios.dedup();
    let mut taperings = Vec::new();
    for (done, &oversubscription) in ratios.iter().enumerate() {
        progress(done as f64 / ratios.len() as f64);
        let mut description = design.description().clone();
        description.spec.oversubscription = oversubscription;
        let Ok(tapered) = Design::new(description) else { continue };
        let cluster = tapered.wire_unaudited();
        let fabric = LiveFabric::healthy(&cluster.graph);
        taperings.push(Tapering {
            oversubscription,
            switches: cluster.graph.switches().len() as u32,
            step_s: Bench::new(&cluster, &fabric, assumptions).step(job).seconds,
        });
    }
    taperings
}
