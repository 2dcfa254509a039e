//! A run's own latency and bandwidth, and the hardware on which the model would match it.

use fabricalc_model::collective::{Collective, Communicator};
use fabricalc_model::units::{Gbps, Gbs};
use serde::Serialize;

use super::share::share;

/// A sweep shows its latency if it starts at no more than this many bytes, and its bandwidth if its
/// largest size takes this many latencies.
const SMALL_BYTES: f64 = 65_536.0;
const LONG_LATENCIES: f64 = 4.0;

/// A run limited elsewhere would match NICs of any speed, so they are made at most this much
/// faster.
const MOST_NIC_GAIN: f64 = 2.0;

/// Time = latency + size ÷ bandwidth.
#[derive(Serialize)]
pub struct Fit {
    pub latency_s: f64,
    pub algbw_gbs: Gbs,
}

impl Fit {
    /// The least time, and the rate that the largest size adds to it. A sweep must show both ends
    /// to have a fit.
    pub(super) fn new(curve: &[(f64, f64)]) -> Option<Self> {
        let (&(smallest, _), &(largest, seconds)) = (curve.first()?, curve.last()?);
        let latency_s = curve.iter().map(|&(_, seconds)| seconds).fold(seconds, f64::min);
        let has_both_ends = smallest <= SMALL_BYTES && seconds > LONG_LATENCIES * latency_s;
        has_both_ends
            .then(|| Self { latency_s, algbw_gbs: Gbs(largest / (seconds - latency_s) / 1e9) })
    }

    /// The communicator with the rate and the hop at which the model gives the run's times.
    pub fn matching(
        &self,
        curve: &[(f64, f64)],
        mut own: Communicator,
        collective: Collective,
    ) -> Communicator {
        let outruns = |changed: Communicator| share(curve, &changed, collective) < 1.0;
        let largest = curve.last().map_or(1.0, |&(bytes, _)| bytes);
        if own.uses_network() && (outruns(own) || own.predict(collective, largest).is_network_bound)
        {
            let gbps = solve(|gbps| outruns(Communicator { nic_rate: Gbps(gbps), ..own }));
            own.nic_rate = Gbps(gbps.min(MOST_NIC_GAIN * own.nic_rate.0));
        } else {
            let gbs = solve(|gbs| outruns(Communicator { custom_scale_up: Some(Gbs(gbs)), ..own }));
            own.custom_scale_up = Some(Gbs(gbs));
        }
        if own.uses_network() {
            let floor = |hop_us| {
                Communicator { hop_us: Some(hop_us), ..own }.predict(collective, 8.0).seconds
            };
            own.hop_us = Some(solve(|hop_us| floor(hop_us) > self.latency_s));
        }
        own
    }
}

/// The least value from 0.1 to 100,000 that is enough.
fn solve(is_enough: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.1_f64, 1e5_f64);
    for _ in 0..24 {
        let middle = (low * high).sqrt();
        if is_enough(middle) { high = middle } else { low = middle }
    }
    high
}
