//! A training job, and the counts that follow from its layout.

use serde::Serialize;

use crate::transformer::{ELEMENT_BYTES, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Dimension {
    Tp,
    Cp,
    Pp,
    Dp,
    Ep,
}

/// What is divided among the data-parallel ranks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharding {
    None,
    Optimizer,
    Full,
    /// Everything, within groups that each hold a copy.
    Hybrid,
}

/// What is worked out again in the backward pass, in place of being kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recompute {
    Nothing,
    /// Attention, the norms and the activation function, but no product with weights.
    Selective,
    Everything,
}

#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub shape: Shape,
    pub tp: u32,
    pub cp: u32,
    pub pp: u32,
    pub dp: u32,
    /// Carved out of the `cp * dp` ranks that hold the same weights, and out of the `tp` ranks too
    /// where those do not split the experts.
    pub ep: u32,
    pub tp_splits_experts: bool,
    /// Innermost first.
    pub order: [Dimension; 4],
    pub batch: u32,
    pub microbatch: u32,
    pub sequence: u32,
    /// Chunks of layers on each pipeline stage.
    pub interleave: u32,
    pub sharding: Sharding,
    /// Under hybrid sharding, the ranks that share one copy. It divides `cp * dp`.
    pub shards: u32,
    pub recompute: Recompute,
}

choices!(Sharding {
    None: "none" "None: all-reduce",
    Optimizer: "optimizer" "The optimizer (ZeRO-1)",
    Full: "full" "Everything (ZeRO-3, FSDP)",
    Hybrid: "hybrid" "Everything, in groups (HSDP)",
});

impl Dimension {
    pub const ALL: [Self; 5] = [Self::Tp, Self::Cp, Self::Pp, Self::Dp, Self::Ep];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tp => "tp",
            Self::Cp => "cp",
            Self::Pp => "pp",
            Self::Dp => "dp",
            Self::Ep => "ep",
        }
    }
}

impl Sharding {
    pub fn divides_weights(self) -> bool {
        matches!(self, Self::Full | Self::Hybrid)
    }
}

impl Job {
    pub fn ranks(&self) -> u64 {
        [self.tp, self.cp, self.pp, self.dp].into_iter().map(u64::from).product()
    }

    pub fn microbatches(&self) -> f64 {
        f64::from(self.batch) / (f64::from(self.microbatch) * f64::from(self.dp))
    }

    pub fn tokens_per_step(&self) -> f64 {
        f64::from(self.batch) * f64::from(self.sequence)
    }

    /// Whether there is a microbatch for every stage.
    pub fn fills_pipeline(&self) -> bool {
        self.microbatches() >= self.pp.into()
    }

    /// Of the ideal compute time. With fewer microbatches than stages, interleaving gains little:
    /// the first must still pass through every layer in turn, and the others follow a chunk apart.
    pub fn bubble_fraction(&self) -> f64 {
        let (stages, chunks, microbatches) =
            (f64::from(self.pp), f64::from(self.interleave), self.microbatches());
        if self.fills_pipeline() {
            (stages - 1.0) / (chunks * microbatches)
        } else {
            (stages - microbatches + (microbatches - 1.0) / chunks) / microbatches
        }
    }

    /// The layers of the longest stage over those of the average one. The longest sets the pace.
    pub fn imbalance(&self) -> f64 {
        f64::from(self.shape.layers.div_ceil(self.pp) * self.pp) / f64::from(self.shape.layers)
    }

    /// Of a step, with attention causal and nothing recomputed.
    pub fn model_flops(&self) -> f64 {
        3.0 * self.shape.forward_flops(f64::from(self.sequence) / 2.0) * self.tokens_per_step()
    }

    pub fn activation_bytes(&self) -> f64 {
        self.tokens() * f64::from(self.shape.hidden) * ELEMENT_BYTES
    }

    /// Whether sharded weights are let go after each microbatch. A pipeline keeps them gathered.
    pub(super) fn gathers_afresh(&self) -> bool {
        self.sharding.divides_weights() && self.pp == 1
    }

    /// How often each layer's weights are used in the forward direction.
    pub(super) fn forwards(&self) -> f64 {
        if self.recompute == Recompute::Everything { 2.0 } else { 1.0 }
    }

    /// Of one microbatch on one context-parallel rank.
    pub(super) fn tokens(&self) -> f64 {
        f64::from(self.microbatch) * f64::from(self.sequence) / f64::from(self.cp)
    }

    /// The ranks that share one expert's matrices.
    pub(super) fn expert_tp(&self) -> f64 {
        if self.tp_splits_experts { self.tp.into() } else { 1.0 }
    }
}
