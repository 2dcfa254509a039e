//! What the fullest GPU of a job holds.

use super::job::{Job, Recompute, Sharding};
use crate::transformer::ELEMENT_BYTES;

/// Adam's two moments and a master copy, in fp32.
const OPTIMIZER_BYTES: f64 = 12.0;

impl Job {
    /// Bytes of weights and gradients, of optimizer state, and of activations.
    pub fn memory(&self) -> [f64; 3] {
        let weights = self.parameters_held(self.gathers_afresh());
        [
            2.0 * ELEMENT_BYTES * weights,
            OPTIMIZER_BYTES * self.parameters_updated(),
            ELEMENT_BYTES * self.activations_held(),
        ]
    }

    pub(super) fn parameters_updated(&self) -> f64 {
        self.parameters_held(self.sharding != Sharding::None)
    }

    fn parameters_held(&self, are_sharded: bool) -> f64 {
        let mut held = 0.0;
        for (peers, parameters) in self.weights() {
            held += parameters / if are_sharded { self.group_size(peers).into() } else { 1.0 };
        }
        held * self.imbalance()
    }

    /// The input of every operation is kept, with attention fused and the sequence divided among
    /// the TP ranks. The first stage has the most microbatches in flight.
    fn activations_held(&self) -> f64 {
        let shape = &self.shape;
        let hidden = f64::from(shape.hidden);
        let queries = f64::from(shape.heads * shape.head_size);
        let keys_and_values = shape.kv_bytes_per_layer(1) / ELEMENT_BYTES;
        let widened = shape.active_ffn() * (shape.ffn_matrices() - 1.0);
        let costly = 2.0 * hidden + queries + keys_and_values + widened;
        // What the two norms, attention and the activation function give.
        let cheap = 2.0 * hidden + queries + shape.active_ffn();

        let layers =
            f64::from(shape.layers.div_ceil(self.pp)) * self.microbatches().min(self.pp.into());
        let per_token = match self.recompute {
            Recompute::Nothing => layers * (costly + cheap),
            Recompute::Selective => layers * costly + cheap,
            Recompute::Everything => layers * hidden + costly + cheap,
        };
        per_token * self.tokens() / f64::from(self.tp)
    }
}
