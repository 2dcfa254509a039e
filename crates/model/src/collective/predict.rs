//! Choosing the fastest way to run a collective.

use super::algorithms::{self, Prediction};
use super::communicator::Communicator;
use super::constants::Constants;
use super::names::Collective;

impl Communicator {
    /// `bytes` is the size column of nccl-tests. A single rank takes no time.
    pub fn predict(&self, collective: Collective, bytes: f64) -> Prediction {
        self.predict_with(&Constants::FITTED, collective, bytes)
    }

    pub fn predict_with(
        &self,
        constants: &Constants,
        collective: Collective,
        bytes: f64,
    ) -> Prediction {
        let mut best = Prediction {
            seconds: 0.0,
            algorithm: "none",
            protocol: "Simple",
            latency_s: 0.0,
            rate_gbs: self.scale_up_rate().0,
            is_network_bound: false,
        };
        algorithms::cost(self, constants, collective, bytes, &mut |way| {
            if best.algorithm == "none" || way.seconds < best.seconds {
                best = way;
            }
        });
        best
    }

    /// Every algorithm that could run, each with its best protocol. A ring comes first.
    pub fn candidates(&self, collective: Collective, bytes: f64) -> Vec<Prediction> {
        let mut ways: Vec<Prediction> = Vec::new();
        algorithms::cost(self, &Constants::FITTED, collective, bytes, &mut |way| match ways
            .iter_mut()
            .find(|known| known.algorithm == way.algorithm)
        {
            Some(known) if way.seconds < known.seconds => *known = way,
            Some(_) => {}
            None => ways.push(way),
        });
        ways
    }
}
