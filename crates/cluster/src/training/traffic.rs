//! A training job's collectives as traffic among the fabric's GPUs. Rank r runs on GPU r.

use fabricalc_fabric::gpus::{Exchange, Gpus, RELAYED_PARTNERS};
use fabricalc_model::codes;
use fabricalc_model::finding::Findings;
use fabricalc_model::training::{Dimension, Job, Peers, Stage};

codes!(
    pub enum Code {
        /// Some transfers cross their scale-up domain first, to reach the right rail or plane.
        Relayed = "relayed",
        /// There were too many pairs, so a random sample of them stands for all.
        Sampled = "sampled",
    }
);

/// Every set of such peers at once, each GPU sending at its full rate.
pub fn of_peers(job: &Job, peers: Peers, gpus: &Gpus) -> Exchange {
    let mut exchange = Exchange::default();
    job.each_group(peers, &mut |ranks| match peers {
        Peers::Along(Dimension::Pp) => gpus.add_chain(ranks, &mut exchange),
        Peers::Along(Dimension::Ep) => gpus.add_all_to_all(ranks, &mut exchange),
        _ => gpus.add_rings(ranks, &mut exchange),
    });
    exchange
}

/// A whole step's traffic at once, each kind in proportion to the bytes that it puts on the fabric.
pub fn of_step(job: &Job, gpus: &Gpus) -> Exchange {
    let weighed = |stages: &[Stage]| {
        let peers = stages[0].peers;
        let bytes: f64 = stages.iter().map(|stage| stage.sent * stage.per_step).sum();
        let (ranks, exchange) = (job.first_group(peers), of_peers(job, peers, gpus));
        let local = ranks.iter().filter(|&&rank| gpus.domain(rank) == 0).count() as f64;
        let leaving = match peers {
            Peers::Along(Dimension::Pp) => 1.0,
            Peers::Along(Dimension::Ep) => {
                (ranks.len() as f64 - local).max(1.0) / (ranks.len() - 1) as f64
            }
            _ => 1.0 / local,
        };
        (if exchange.traffic.is_empty() { 0.0 } else { bytes * leaving }, exchange)
    };
    let kinds: Vec<(f64, Exchange)> =
        job.stages().chunk_by(|a, b| a.peers == b.peers).map(weighed).collect();
    let total: f64 = kinds.iter().map(|(bytes, _)| bytes).sum();
    let mut step = Exchange::default();
    for (bytes, exchange) in &kinds {
        step.traffic.add(&exchange.traffic, bytes / total);
        step.count(exchange);
    }
    step
}

pub fn note(exchange: &Exchange, findings: &mut Findings) {
    if exchange.relayed > 0 {
        findings.info(
            Code::Relayed,
            "Some transfers first cross their scale-up domain to reach the right rail or plane. \
             That hop is taken as free.",
        );
    }
    if exchange.is_sampled {
        let message =
            format!("The all-to-all is sampled: each GPU has {RELAYED_PARTNERS} random partners.");
        findings.info(Code::Sampled, message);
    }
}
