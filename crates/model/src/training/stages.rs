//! What a job's ranks send in a step.

use super::groups::Peers;
use super::job::{Dimension, Job, Sharding};
use crate::collective::Collective::{
    self, AllGather, AllReduce, AllToAll, ReduceScatter, SendRecv,
};
use crate::transformer::ELEMENT_BYTES;

/// One kind of operation, repeated through a step.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub dimension: Dimension,
    pub peers: Peers,
    pub collective: Collective,
    /// The size as nccl-tests counts it.
    pub bytes: f64,
    /// On the average GPU, in one round.
    pub per_round: f64,
    /// More than 1 only where sharded weights are gathered afresh for each microbatch.
    pub rounds: f64,
    /// By one GPU in one round.
    pub sent: f64,
}

impl Job {
    /// Those with the same peers are neighbours.
    pub fn stages(&self) -> Vec<Stage> {
        let mut stages = self.stages_of_activations();
        stages.extend(self.stages_of_weights());
        stages.retain(|stage| self.group_size(stage.peers) > 1 && stage.sent > 0.0);
        stages
    }

    /// How often in a step the weights are gathered and the gradients reduced.
    pub fn weight_rounds(&self) -> f64 {
        if self.gathers_afresh() { self.microbatches() } else { 1.0 }
    }

    fn stages_of_activations(&self) -> Vec<Stage> {
        use Dimension::{Cp, Ep, Pp, Tp};
        let along = |dimension, collective, bytes, count| {
            self.stage(dimension, Peers::Along(dimension), collective, bytes, count)
        };
        let [tp, cp, pp] = [self.tp, self.cp, self.pp].map(f64::from);
        let (shape, activation) = (&self.shape, self.activation_bytes());
        let passes = self.forwards() + 1.0;
        let [layers, expert_layers] = [shape.layers, shape.expert_layers()]
            .map(|layers| self.microbatches() * f64::from(layers) / pp);

        let split_blocks = 2.0 * layers - if self.tp_splits_experts { 0.0 } else { expert_layers };
        let kv = self.tokens() * cp * shape.kv_bytes_per_layer(self.tp);
        // Two stages have no inner one: each is an end, and one of its sends has nowhere to go.
        let sends = 2.0 * f64::from(self.interleave) - f64::from(self.pp == 2);
        let routed =
            activation / tp * shape.experts.map_or(0.0, |experts| experts.per_token.into());
        vec![
            along(Tp, AllReduce, activation, passes * split_blocks),
            along(Cp, AllGather, kv, passes * layers),
            along(Cp, ReduceScatter, kv, layers),
            along(Pp, SendRecv, activation / tp, sends * self.microbatches()),
            along(Ep, AllToAll, routed, 2.0 * passes * expert_layers),
        ]
    }

    fn stages_of_weights(&self) -> Vec<Stage> {
        let mut stages = Vec::new();
        // Sharded weights go a layer at a time.
        let (pieces, gathers) = match self.sharding.divides_weights() {
            true => (f64::from(self.shape.layers.div_ceil(self.pp)), 2.0),
            false => (1.0, 1.0),
        };
        for (peers, parameters) in self.weights() {
            let bytes = parameters * ELEMENT_BYTES;
            let operation = |collective, times: f64| Stage {
                rounds: self.weight_rounds(),
                ..self.stage(Dimension::Dp, peers, collective, bytes / pieces, times * pieces)
            };
            if self.sharding == Sharding::None {
                stages.push(operation(AllReduce, 1.0));
            } else {
                stages.extend([operation(ReduceScatter, 1.0), operation(AllGather, gathers)]);
            }
            if peers == Peers::Shards {
                let shard = bytes / f64::from(self.shards);
                stages.push(self.stage(Dimension::Dp, Peers::ShardReplicas, AllReduce, shard, 1.0));
            }
        }
        stages
    }

    fn stage(
        &self,
        dimension: Dimension,
        peers: Peers,
        collective: Collective,
        bytes: f64,
        per_round: f64,
    ) -> Stage {
        let sent = bytes * per_round * collective.bus_factor(self.group_size(peers).into());
        Stage { dimension, peers, collective, bytes, per_round, rounds: 1.0, sent }
    }
}
