//! Serving a model on a cluster's GPUs, with prefill and decode together against apart.

use fabricalc_model::finding::Findings;
use fabricalc_model::gpu::Gpu;
use fabricalc_model::serving::{Instance, Outcome, Service};
use fabricalc_model::transformer::Shape;
use fabricalc_model::units::Gbps;
use fabricalc_model::{codes, show};
use serde::Serialize;

codes!(
    pub enum Code {
        /// An instance cannot hold the model and one long request.
        OutOfMemory = "out-of-memory",
        /// A queue was still growing when the simulated run ended.
        Overloaded = "overloaded",
        /// Most requests miss an objective, whichever way they are served.
        ObjectivesMissed = "objectives-missed",
    }
);

/// An instance starts with this many GPUs, and doubles up to the largest until it has room for
/// some of the longest requests.
const USUAL_INSTANCE: u32 = 8;
const LARGEST_INSTANCE: u32 = 64;
const REQUESTS_HELD: f64 = 4.0;

/// The simulated requests for each instance, and the least and the most in all.
const REQUESTS_PER_INSTANCE: usize = 250;
const FEWEST_REQUESTS: usize = 2000;
const MOST_REQUESTS: usize = 16_000;

/// Shares of requests within their objectives that are this close are within the simulation's
/// noise.
const TIE: f64 = 0.02;

/// Below this share of requests within their objectives, a winner is beside the point.
const MOST: f64 = 0.5;

/// The request rates that are tried, as shares of the one given.
const RATES: [f64; 7] = [0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0];

/// A wait this long, as a share of the run and in mean prefills, shows a queue that is growing.
const GROWING_SHARE: f64 = 0.1;
const GROWING_PREFILLS: f64 = 10.0;

/// What is to be served, and how well.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub shape: Shape,
    pub instances: u32,
    pub gpus_per_instance: Option<u32>,
    pub requests_per_s: f64,
    pub prompt_tokens: u32,
    pub output_tokens: u32,
    pub length_spread: f64,
    pub kv_link: Gbps,
    pub ttft_slo_s: f64,
    pub tpot_slo_s: f64,
    /// The shares of a GPU's peak arithmetic and peak memory bandwidth that are reached.
    pub utilisation: f64,
    pub memory_utilisation: f64,
    pub seed: u32,
}

/// The two ways of serving, on the same GPUs.
pub struct Contest {
    pub winner: Winner,
    pub aggregated: Outcome,
    /// The split that was asked for, or the best.
    pub split: Split,
    pub splits: Vec<Split>,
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

impl Request {
    pub fn on(&self, gpu: &Gpu) -> Service {
        let instance = Instance {
            shape: self.shape,
            gpus: self.gpus_per_instance.unwrap_or(USUAL_INSTANCE),
            flops: gpu.flops() * self.utilisation,
            memory_rate: gpu.memory_rate * self.memory_utilisation,
            memory: gpu.memory,
        };
        let Self {
            instances,
            requests_per_s,
            prompt_tokens,
            output_tokens,
            kv_link,
            ttft_slo_s,
            tpot_slo_s,
            ..
        } = *self;
        let mut service = Service {
            instance,
            instances,
            requests_per_s,
            prompt_tokens,
            output_tokens,
            spread: self.length_spread,
            kv_link,
            ttft_slo_s,
            tpot_slo_s,
            requests: (REQUESTS_PER_INSTANCE * instances as usize)
                .clamp(FEWEST_REQUESTS, MOST_REQUESTS),
            seed: self.seed,
        };
        while self.gpus_per_instance.is_none()
            && service.instance.gpus < LARGEST_INSTANCE
            && service.instance.kv_capacity_tokens()
                < REQUESTS_HELD * service.longest_request_tokens()
        {
            service.instance.gpus *= 2;
        }
        service
    }
}

pub fn misses_objectives(together: &Outcome, apart: &Outcome) -> bool {
    together.within_slo_fraction.max(apart.within_slo_fraction) < MOST
}

impl Contest {
    /// `None` where an instance cannot hold one request. `prefillers` must leave one to decode.
    pub fn new(
        service: &Service,
        prefillers: Option<u32>,
        progress: &dyn Fn(f64),
        findings: &mut Findings,
    ) -> Option<Self> {
        if service.instance.kv_capacity_tokens() < service.longest_request_tokens() {
            let gpus = show::counted(service.instance.gpus, "GPU");
            findings.warn(
                Code::OutOfMemory,
                format!("An instance of {gpus} cannot hold the model and one long request."),
            );
            return None;
        }
        let splits = splits(service, prefillers);
        let split = best(
            service,
            splits.iter().filter(|split| prefillers.is_none_or(|n| n == split.prefill_instances)),
        )?;
        let aggregated = service.aggregated();
        let mut rates = Vec::new();
        for share in RATES {
            progress((rates.len() + 1) as f64 / (RATES.len() + 1) as f64);
            let service = Service { requests_per_s: service.requests_per_s * share, ..*service };
            rates.push(Rate {
                requests_per_s: service.requests_per_s,
                aggregated: service.aggregated(),
                disaggregated: service.disaggregated(split.prefill_instances),
            });
        }
        if is_overloaded(service, &aggregated) || is_overloaded(service, &split.outcome) {
            let message = "At this rate a queue is still growing when the run ends, so its waits \
                           would be longer yet.";
            findings.warn(Code::Overloaded, message);
        }
        if misses_objectives(&aggregated, &split.outcome) {
            let message = "Most requests miss an objective, whichever way they are served.";
            findings.warn(Code::ObjectivesMissed, message);
        }
        let winner = match split.outcome.within_slo_fraction - aggregated.within_slo_fraction {
            lead if lead.abs() <= TIE => Winner::Tie,
            lead if lead > 0.0 => Winner::Disaggregated,
            _ => Winner::Aggregated,
        };
        Some(Self { winner, aggregated, split, splits, rates })
    }
}

/// Prefill on each eighth of the instances, on one, on all but one, and on `also`.
fn splits(service: &Service, also: Option<u32>) -> Vec<Split> {
    let eighths = (1..8).map(|eighth| (service.instances * eighth / 8).max(1));
    let mut counts: Vec<u32> = eighths.chain([1, service.instances - 1]).chain(also).collect();
    counts.sort_unstable();
    counts.dedup();
    counts
        .into_iter()
        .map(|count| Split { prefill_instances: count, outcome: service.disaggregated(count) })
        .collect()
}

/// The one that serves most; of several, the one furthest inside the objectives.
fn best<'a>(service: &Service, splits: impl Iterator<Item = &'a Split>) -> Option<Split> {
    let strain = |own: &Outcome| {
        (own.ttft_s.p95 / service.ttft_slo_s).max(own.tpot_s.p95 / service.tpot_slo_s)
    };
    let by_merit = |a: &&Split, b: &&Split| {
        let (a, b) = (&a.outcome, &b.outcome);
        b.goodput_per_s.total_cmp(&a.goodput_per_s).then(strain(a).total_cmp(&strain(b)))
    };
    splits.min_by(by_merit).copied()
}

fn is_overloaded(service: &Service, outcome: &Outcome) -> bool {
    let run_s = service.requests as f64 / service.requests_per_s;
    let prefill_s = service.instance.prefill_s(service.prompt_tokens.into());
    outcome.ttft_s.p95 > (GROWING_SHARE * run_s).max(GROWING_PREFILLS * prefill_s)
}
