//! A run's own latency and bandwidth, and the inputs that hand them to other tools.

use fabricalc_model::collective::{Collective, Communicator};
use serde::Serialize;

use super::judge::share;
use crate::inputs::Choice;
use crate::view::{Annotate, Block};

/// Time = latency + size ÷ bandwidth.
#[derive(Serialize)]
pub struct Fit {
    pub latency_s: f64,
    pub algbw_gbs: f64,
}

impl Fit {
    /// The least time, and the rate that the largest size adds to it. A sweep must show both ends to have a fit.
    pub fn new(curve: &[(f64, f64)]) -> Option<Self> {
        let (first, last) = (curve.first()?, curve.last()?);
        let latency_s = curve.iter().fold(first.1, |least, point| point.1.min(least));
        let has_both_ends = first.0 <= 65_536.0 && last.1 > 4.0 * latency_s;
        has_both_ends.then(|| Self { latency_s, algbw_gbs: last.0 / (last.1 - latency_s) / 1e9 })
    }

    /// Offers `predict` with the rates at which it matches the run, and `allreduce` with a flat ring that does.
    pub fn offer(
        &self,
        block: &mut Block,
        curve: &[(f64, f64)],
        mut communicator: Communicator,
        collective: Collective,
    ) {
        let text = |value: f64| format!("{value:.3}");
        let matching =
            |change: &dyn Fn(f64) -> Communicator| solve(&|rate| share(curve, &change(rate), collective) < 1.0);
        let mut inputs =
            vec![("collective", collective.name().to_owned()), ("gpu", communicator.gpu.name().to_owned())];
        let largest = curve.last().map_or(1.0, |point| point.0);
        let is_slower = share(curve, &communicator, collective) < 1.0;
        if communicator.uses_network() && (is_slower || communicator.predict(collective, largest).is_network_bound) {
            let gbps = matching(&|nic_gbps| Communicator { nic_gbps, ..communicator });
            communicator.nic_gbps = gbps.min(2.0 * communicator.nic_gbps);
        } else {
            communicator.scale_up_gbs = Some(matching(&|gbs| Communicator { scale_up_gbs: Some(gbs), ..communicator }));
        }
        if communicator.uses_network() {
            let floor = |hop_us| Communicator { hop_us: Some(hop_us), ..communicator }.predict(collective, 8.0).seconds;
            inputs.push(("hop-us", text(solve(&|hop_us| floor(hop_us) > self.latency_s))));
        }
        inputs.extend(communicator.scale_up_gbs.map(|gbs| ("scale-up-gbs", text(gbs))));
        let shape =
            [("nodes", communicator.nodes.to_string()), ("gpus-per-node", communicator.gpus_per_node.to_string())];
        inputs.extend_from_slice(&shape);
        inputs.extend([
            ("network", communicator.network.name().to_owned()),
            ("nics-per-node", communicator.nics_per_node.to_string()),
            ("nic-gbps", text(communicator.nic_gbps)),
            ("oversubscription", communicator.oversubscription.to_string()),
            ("nodes-per-leaf", communicator.nodes_per_leaf.to_string()),
        ]);
        let block = block.open_afresh("Predict with these rates", "predict", &inputs);
        if collective == Collective::AllReduce {
            let rate = text((self.algbw_gbs * collective.bus_factor(communicator.ranks())).max(0.001));
            let step = text(self.latency_s * 1e6 / (2.0 * (communicator.ranks() - 1.0)));
            let [rate_key, step_key] =
                if communicator.nodes > 1 { ["inter-gbs", "alpha-inter-us"] } else { ["intra-gbs", "alpha-intra-us"] };
            let [nodes, gpus] = shape;
            let inputs = [nodes, gpus, (rate_key, rate), (step_key, step), ("phase-overhead-us", "0".into())];
            block.open_afresh("Use them in the textbook ring", "allreduce", &inputs);
        }
    }
}

/// The least value from 0.1 to 100,000 that is enough.
fn solve(is_enough: &dyn Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.1_f64, 1e5_f64);
    for _ in 0..24 {
        let middle = (low * high).sqrt();
        *(if is_enough(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}
