//! The two ways of serving, on the same GPUs and under the same requests.

use fabricalc_model::finding::Findings;
use fabricalc_model::serving::{Load, Outcome, Service};
use fabricalc_model::{codes, show};
use serde::Serialize;

codes!(
    pub enum Code {
        /// An instance cannot hold the model and one long request.
        OutOfMemory = "out-of-memory",
        /// Requests come faster than they can be served, so their waits grow without end.
        Overloaded = "overloaded",
        /// Most requests miss an objective, whichever way they are served.
        ObjectivesMissed = "objectives-missed",
        /// An instance cannot hold the caches of all the requests in flight.
        CacheFull = "cache-full",
    }
);

/// Goodputs that differ by this share of the throughput are within the simulation's noise.
const TIE: f64 = 0.02;

/// Below this share of requests within their objectives, a winner is beside the point.
const MOST: f64 = 0.5;

/// The request rates that are tried, as shares of the one given.
const RATES: [f64; 7] = [0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0];

/// The [`Service::effort`] over all the splits, beyond which only some are tried.
const MOST_EFFORT: usize = 1_000_000;

pub struct Contest {
    pub winner: Winner,
    pub aggregated: Outcome,
    /// The split that was asked for, or the best.
    pub split: Split,
    /// Those that were tried, by rising number of prefill instances.
    pub splits: Vec<Split>,
    /// Empty at a fixed concurrency.
    pub rates: Vec<Rate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    Aggregated,
    Disaggregated,
    Tie,
}

#[derive(Clone, Copy, Serialize)]
pub struct Split {
    pub prefill_instances: u32,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Serialize)]
pub struct Rate {
    pub requests_per_s: f64,
    pub aggregated: Outcome,
    pub disaggregated: Outcome,
}

impl Contest {
    /// `None` where an instance cannot hold one request. `prefillers` must leave one to decode.
    pub fn new(
        service: &Service,
        prefillers: Option<u32>,
        progress: &dyn Fn(f64),
        findings: &mut Findings,
    ) -> Option<Self> {
        if !service.holds(1.0) {
            let gpus = show::counted(service.instance.gpus, "GPU");
            findings.warn(
                Code::OutOfMemory,
                format!("An instance of {gpus} cannot hold the model and one long request."),
            );
            return None;
        }
        let splits = splits(service, prefillers, progress);
        let allowed =
            splits.iter().filter(|own| prefillers.is_none_or(|n| n == own.prefill_instances));
        let (split, aggregated) = (best(service, allowed)?, service.aggregated());

        let noise = TIE * aggregated.throughput_per_s.max(split.outcome.throughput_per_s);
        let winner = match split.outcome.goodput_per_s - aggregated.goodput_per_s {
            lead if lead.abs() <= noise => Winner::Tie,
            lead if lead > 0.0 => Winner::Disaggregated,
            _ => Winner::Aggregated,
        };
        let rates = rates(service, split.prefill_instances);
        let contest = Self { winner, aggregated, split, splits, rates };
        contest.note(service, findings);
        Some(contest)
    }

    pub fn misses_objectives(&self) -> bool {
        self.aggregated.within_slo_fraction.max(self.split.outcome.within_slo_fraction) < MOST
    }

    fn note(&self, service: &Service, findings: &mut Findings) {
        let sides = [("aggregated", self.aggregated), ("disaggregated", self.split.outcome)];
        let limits: Vec<String> = sides
            .iter()
            .filter(|(_, outcome)| outcome.is_overloaded)
            .map(|(side, outcome)| format!("{} {side}", show::number(outcome.throughput_per_s)))
            .collect();
        if !limits.is_empty() {
            let message = format!(
                "The most requests a second that can be served is {}. At this rate waits grow \
                 without end, so in the long run none meets its objectives.",
                show::list(&limits, "and")
            );
            findings.warn(Code::Overloaded, message);
        }
        if self.misses_objectives() {
            let message = "Most requests miss an objective, whichever way they are served.";
            findings.warn(Code::ObjectivesMissed, message);
        }
        if let Load::Concurrency(each) = service.load
            && f64::from(each) > service.fullest_batch()
        {
            let message = format!(
                "An instance has room for the caches of about {} of its {} requests, at their full \
                 lengths. The others wait for their first token. A server that pages its cache as it \
                 grows holds more.",
                show::number(service.fullest_batch()),
                show::count(each)
            );
            findings.warn(Code::CacheFull, message);
        }
    }
}

/// Every split; or, where batches are very large, the one asked for, the one that can serve most and
/// evenly spaced ones, and then ever nearer neighbours of the best.
fn splits(service: &Service, asked: Option<u32>, progress: &dyn Fn(f64)) -> Vec<Split> {
    let all = 1..service.instances;
    let mut stride = (all.len() * service.effort()).div_ceil(MOST_EFFORT) as u32;
    let strongest =
        all.clone().max_by(|&a, &b| service.capacity(a).total_cmp(&service.capacity(b)));
    let mut counts: Vec<u32> =
        all.clone().step_by(stride as usize).chain(strongest).chain(asked).collect();
    let mut splits: Vec<Split> = Vec::new();
    loop {
        for count in counts.into_iter().filter(|count| all.contains(count)) {
            if let Err(place) = splits.binary_search_by_key(&count, |own| own.prefill_instances) {
                progress(splits.len() as f64 / all.len() as f64);
                splits.insert(
                    place,
                    Split { prefill_instances: count, outcome: service.disaggregated(count) },
                );
            }
        }
        let Some(so_far) = best(service, splits.iter()).filter(|_| stride > 1) else {
            return splits;
        };
        stride = stride.div_ceil(2);
        counts = vec![
            so_far.prefill_instances.saturating_sub(stride),
            so_far.prefill_instances + stride,
        ];
    }
}

fn rates(service: &Service, prefillers: u32) -> Vec<Rate> {
    let Load::Rate(given) = service.load else { return Vec::new() };
    let at = |share: f64| {
        let service = Service { load: Load::Rate(given * share), ..*service };
        Rate {
            requests_per_s: given * share,
            aggregated: service.aggregated(),
            disaggregated: service.disaggregated(prefillers),
        }
    };
    RATES.map(at).into()
}

/// The one with most goodput. Of several it is the one that serves most if they are overloaded, and
/// otherwise the one furthest inside the objectives.
fn best<'a>(service: &Service, splits: impl Iterator<Item = &'a Split>) -> Option<Split> {
    let strain = |own: &Outcome| {
        (own.ttft_s.p95 / service.objectives.ttft_s).max(own.tpot_s.p95 / service.objectives.tpot_s)
    };
    let by_merit = |a: &&Split, b: &&Split| {
        let (a, b) = (&a.outcome, &b.outcome);
        b.goodput_per_s
            .total_cmp(&a.goodput_per_s)
            .then(b.throughput_per_s.total_cmp(&a.throughput_per_s))
            .then(strain(a).total_cmp(&strain(b)))
    };
    splits.min_by(by_merit).copied()
}
