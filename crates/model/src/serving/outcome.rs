//! What the requests of a simulated run got.

use serde::Serialize;

use super::batching::{Gap, Served};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Outcome {
    /// Time to first token.
    pub ttft_s: Spread,
    /// Over every gap between two tokens.
    pub itl_s: Spread,
    /// Over each request's mean gap.
    pub tpot_s: Spread,
    /// In the long run, so 0 where the system is overloaded.
    pub within_slo_fraction: f64,
    pub goodput_per_s: f64,
    /// The requests that are finished in a second.
    pub throughput_per_s: f64,
    /// Whether requests come faster than they can be served, so that waits grow without end.
    pub is_overloaded: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
}

/// The longest acceptable times to the first token, and for each later one.
#[derive(Clone, Copy, Debug)]
pub struct Objectives {
    pub ttft_s: f64,
    pub tpot_s: f64,
}

impl Outcome {
    /// `served` is the steady part of a run, and is not empty.
    pub(super) fn new(
        served: &[Served],
        gaps: &[Gap],
        objectives: Objectives,
        throughput_per_s: f64,
        is_overloaded: bool,
    ) -> Self {
        let ttft = |own: &Served| own.first_token - own.request.arrives;
        let tpot = |own: &Served| {
            (own.last_token - own.first_token) / f64::from((own.request.output - 1).max(1))
        };
        let is_within =
            |own: &&Served| ttft(own) <= objectives.ttft_s && tpot(own) <= objectives.tpot_s;
        let within = if is_overloaded { 0 } else { served.iter().filter(is_within).count() };
        let within_slo_fraction = within as f64 / served.len() as f64;

        let period = served[0].first_token..=served[served.len() - 1].last_token;
        let gaps = gaps.iter().filter(|gap| period.contains(&gap.at));
        Self {
            ttft_s: Spread::of(served.iter().map(|own| (ttft(own), 1.0)).collect()),
            itl_s: Spread::of(gaps.map(|gap| (gap.seconds, gap.tokens)).collect()),
            tpot_s: Spread::of(served.iter().map(|own| (tpot(own), 1.0)).collect()),
            within_slo_fraction,
            goodput_per_s: within_slo_fraction * throughput_per_s,
            throughput_per_s,
            is_overloaded,
        }
    }
}

impl Spread {
    /// Of values with weights; zeroes if there are none.
    fn of(mut samples: Vec<(f64, f64)>) -> Self {
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let total: f64 = samples.iter().map(|sample| sample.1).sum();
        let at = |share: f64| {
            let mut seen = 0.0;
            let reaches = |sample: &&(f64, f64)| {
                seen += sample.1;
                seen >= share * total
            };
            samples.iter().find(reaches).map_or(0.0, |sample| sample.0)
        };
        Self {
            mean: samples.iter().fold(0.0, |sum, (value, weight)| sum + value * weight)
                / total.max(1.0),
            p50: at(0.5),
            p95: at(0.95),
            p99: at(0.99),
        }
    }
}
