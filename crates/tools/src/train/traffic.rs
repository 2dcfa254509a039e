//! A training job's collectives as traffic among the fabric's GPUs. Rank r runs on GPU r.

use fabricalc_fabric::patterns::{Exchange, Gpus, RELAYED_PARTNERS};
use fabricalc_model::training::{self, Dimension, Peers};

use crate::tool::Job;

/// Every group of this kind at once, each GPU sending at its full rate.
pub fn of_groups(job: &training::Job, group: Peers, gpus: &Gpus) -> Exchange {
    let mut exchange = Exchange::default();
    job.each_group(group, &mut |ranks| match group {
        Peers::Along(Dimension::Pp) => gpus.add_chain(ranks, &mut exchange),
        Peers::Along(Dimension::Ep) => gpus.add_all_to_all(ranks, &mut exchange),
        _ => gpus.add_rings(ranks, &mut exchange),
    });
    exchange
}

/// A whole step's traffic at once, each kind in proportion to the bytes that it puts on the fabric.
pub fn of_step(job: &training::Job, gpus: &Gpus) -> Exchange {
    let weighed = |stages: &[training::Stage]| {
        let (group, bytes) = (stages[0].group, stages.iter().map(|stage| stage.sent * stage.per_step).sum::<f64>());
        let (ranks, exchange) = (job.first_group(group), of_groups(job, group, gpus));
        let local = ranks.iter().filter(|&&rank| gpus.domain(rank) == 0).count() as f64;
        let leaving = match group {
            Peers::Along(Dimension::Pp) => 1.0,
            Peers::Along(Dimension::Ep) => (ranks.len() as f64 - local).max(1.0) / (ranks.len() - 1) as f64,
            _ => 1.0 / local,
        };
        (if exchange.traffic.is_empty() { 0.0 } else { bytes * leaving }, exchange)
    };
    let kinds: Vec<(f64, Exchange)> = job.stages().chunk_by(|a, b| a.group == b.group).map(weighed).collect();
    let (total, mut step) = (kinds.iter().map(|(bytes, _)| bytes).sum::<f64>(), Exchange::default());
    for (bytes, exchange) in &kinds {
        step.traffic.add(&exchange.traffic, bytes / total);
        step.count(exchange);
    }
    step
}

pub fn note(exchange: &Exchange, job: &mut Job) {
    if exchange.relayed > 0 {
        job.info("relayed", "Some transfers first cross their scale-up domain to reach the right rail or plane. That hop is taken as free.".into());
    }
    if exchange.is_sampled {
        job.info("sampled", format!("The all-to-all is sampled: each GPU has {RELAYED_PARTNERS} random partners."));
    }
}
