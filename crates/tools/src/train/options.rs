//! What else could be chosen: other layouts of the job, and other oversubscriptions of the fabric.

use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::patterns::Gpus;
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::Spec;
use fabricalc_fabric::wire::wire;
use fabricalc_model::order;
use fabricalc_model::round::divisors;
use fabricalc_model::training::Job;
use serde::Serialize;

use super::Input;
use super::step::Bench;

/// How many of the layouts that are quickest without contention go through the load engine.
pub const RANKED: usize = 6;

#[derive(Serialize)]
pub struct Layout {
    pub tp: u32,
    pub cp: u32,
    pub pp: u32,
    pub dp: u32,
    pub ep: u32,
    pub step_s: f64,
    pub memory_bytes: f64,
}

#[derive(Serialize)]
pub struct Tapering {
    pub oversubscription: f64,
    pub switches: u32,
    pub step_s: f64,
}

/// Layouts of the same ranks and batch that fit in memory, quickest first, and how many there are in all.
pub fn layouts(bench: &Bench, job: &Job, memory_bytes: f64, gpus_per_domain: u32) -> (Vec<Layout>, usize) {
    let (ranks, shape, mut valid) = (job.ranks() as u32, job.shape, Vec::new());
    let memory = |job: &Job| job.memory().iter().sum::<f64>();
    for tp in divisors(ranks).into_iter().filter(|&tp| tp <= gpus_per_domain && shape.heads.is_multiple_of(tp)) {
        for cp in divisors(ranks / tp).into_iter().filter(|&cp| cp <= job.cp.max(16) && job.sequence.is_multiple_of(cp))
        {
            for pp in divisors(ranks / tp / cp).into_iter().filter(|&pp| pp * job.interleave <= shape.layers) {
                let dp = ranks / tp / cp / pp;
                let splits = divisors(shape.experts.map_or(1, |experts| experts.count))
                    .into_iter()
                    .filter(|ep| (dp * cp).is_multiple_of(*ep));
                let candidates = splits.map(|ep| Job { tp, cp, pp, dp, ep, ..*job });
                valid
                    .extend(candidates.filter(|other| {
                        job.batch.is_multiple_of(dp * job.microbatch) && memory(other) <= memory_bytes
                    }));
            }
        }
    }
    let count = valid.len();
    let timed = |job: Job| {
        let Job { tp, cp, pp, dp, ep, .. } = job;
        Layout { tp, cp, pp, dp, ep, step_s: bench.step(&job).seconds, memory_bytes: memory(&job) }
    };
    let quickest = order::by(valid, |job| bench.estimate(job)).into_iter().take(RANKED);
    (order::by(quickest.map(timed).collect(), |layout| layout.step_s), count)
}

/// The job on undamaged fabrics that differ only in the leaves' oversubscription.
pub fn taperings(input: &Input, job: &Job, progress: &dyn Fn(f64)) -> Vec<Tapering> {
    let mut ratios = vec![1.0, 2.0, 3.0, 4.0, 7.0];
    ratios.extend(Some(input.fabric.oversubscription).filter(|own| !ratios.contains(own)));
    let tapering = |(done, oversubscription): (usize, f64)| {
        progress(0.5 + done as f64 / 12.0);
        let spec = Spec { oversubscription, ..input.fabric.spec() };
        let graph = wire(&spec, &Plan::new(&spec).ok()?);
        let network = LiveFabric::healthy(&graph);
        let gpus = Gpus::new(&network, spec.gpus_per_node, spec.scale_up_gpus.unwrap_or(spec.gpus_per_node));
        Some(Tapering {
            oversubscription,
            switches: graph.switches().len() as u32,
            step_s: Bench::new(input, &network, gpus).step(job).seconds,
        })
    };
    order::by(ratios, |&ratio| ratio).into_iter().enumerate().filter_map(tapering).collect()
}
