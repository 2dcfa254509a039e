//! What the failures that do not stop a job do to its step, until they are repaired.

use fabricalc_fabric::failure::Damage;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_model::round;
use fabricalc_model::training::Job;

use super::census::{Census, Kind};
use super::outlook::Risks;
use crate::routing::Routing;
use crate::training::bench::{Bench, Conditions};
use crate::training::timing::Assumptions;
use crate::wired::Cluster;

#[derive(Clone, Copy, Debug)]
pub struct Slowing {
    pub kind: Kind,
    /// What its example adds to the step, as a share. `None` if it stops the job, or if the fabric
    /// is too large to route round it.
    pub longer_by: Option<f64>,
    /// Of the time, with at least one of the kind under repair.
    pub down_share: f64,
}

/// For each kind of the census. One part is failed for all of its kind.
pub fn measure(
    cluster: &Cluster,
    census: &Census,
    risks: &Risks,
    (job, assumptions, conditions): (&Job, Assumptions, Conditions),
    progress: &dyn Fn(f64),
) -> Vec<Slowing> {
    let graph = &cluster.graph;
    let routing = Routing::Spread(conditions.routing.for_failures(graph.groups.family));
    let step_s = |damage: Damage| {
        let fabric = LiveFabric::new(graph, damage);
        let bench = Bench::new(cluster, &fabric, assumptions, Conditions { routing, ..conditions });
        routing.check(&bench.router).ok().map(|()| bench.step(job).seconds)
    };
    let healthy_s = step_s(Damage::none(graph));
    let longer_by = |kind: &Kind| {
        let (healthy_s, mut damage) = (healthy_s.filter(|_| !kind.stops_job)?, Damage::none(graph));
        damage.add(graph, kind.example).expect("an example is a part of the graph");
        let damaged_s = step_s(damage)?;
        Some(if round::at_most(damaged_s, healthy_s) { 0.0 } else { damaged_s / healthy_s - 1.0 })
    };
    let mut all = Vec::new();
    for kind in &census.kinds {
        progress(all.len() as f64 / census.kinds.len() as f64);
        let in_repair = risks.rates.failures(kind) * risks.recovery.repair_s(kind.part);
        all.push(Slowing {
            kind: *kind,
            longer_by: longer_by(kind),
            down_share: -libm::expm1(-in_repair),
        });
    }
    all
}

/// The share of the job's work that is lost to running slowly.
pub fn slowed_share(all: &[Slowing]) -> f64 {
    let speed = |own: &Slowing| {
        let longer_by = own.longer_by.unwrap_or(0.0);
        1.0 - own.down_share * longer_by / (1.0 + longer_by)
    };
    1.0 - all.iter().map(speed).product::<f64>()
}
