//! A training job: how its ranks are grouped, what each group sends, and what a GPU must hold.

use serde::Serialize;

use crate::collective::Collective;
use crate::transformer::{ELEMENT_BYTES, Shape};

/// Adam's two moments and a master copy, in fp32.
const OPTIMIZER_BYTES: f64 = 12.0;

/// A layer's activations for each hidden element of a token, with fused attention (Korthikanti et
/// al., 2022).
const ACTIVATION_BYTES: f64 = 34.0;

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
}

#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub shape: Shape,
    pub tp: u32,
    pub cp: u32,
    pub pp: u32,
    pub dp: u32,
    /// Carved out of the `cp * dp` ranks that hold the same weights.
    pub ep: u32,
    /// Innermost first.
    pub order: [Dimension; 4],
    pub batch: u32,
    pub microbatch: u32,
    pub sequence: u32,
    /// Chunks of layers on each pipeline stage.
    pub interleave: u32,
    pub sharding: Sharding,
    pub recompute: bool,
}

/// Which ranks take part in a stage together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Peers {
    Along(Dimension),
    /// Those that hold the same experts.
    ExpertReplicas,
}

/// One kind of operation, repeated through a step.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub dimension: Dimension,
    pub peers: Peers,
    pub collective: Collective,
    /// The size as nccl-tests counts it.
    pub bytes: f64,
    /// On the average GPU.
    pub per_step: f64,
    /// By one GPU in one operation.
    pub sent: f64,
}

choices!(Sharding {
    None: "none" "None: all-reduce",
    Optimizer: "optimizer" "The optimizer (ZeRO-1)",
    Full: "full" "Everything (ZeRO-3, FSDP)",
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

impl Job {
    pub fn ranks(&self) -> u64 {
        [self.tp, self.cp, self.pp, self.dp].into_iter().map(u64::from).product()
    }

    pub fn microbatches(&self) -> f64 {
        f64::from(self.batch) / (f64::from(self.microbatch) * f64::from(self.dp))
    }

    /// Of the ideal compute time.
    pub fn bubble_fraction(&self) -> f64 {
        f64::from(self.pp - 1) / (f64::from(self.interleave) * self.microbatches())
    }

    /// The layers of the longest stage over those of the average one. The longest sets the pace.
    pub fn imbalance(&self) -> f64 {
        f64::from(self.shape.layers.div_ceil(self.pp) * self.pp) / f64::from(self.shape.layers)
    }

    pub fn flops(&self) -> f64 {
        let passes = if self.recompute { 4.0 } else { 3.0 };
        passes
            * self.shape.forward_flops(self.sequence.into())
            * f64::from(self.batch)
            * f64::from(self.sequence)
    }

    pub fn activation_bytes(&self) -> f64 {
        self.tokens() * f64::from(self.shape.hidden) * ELEMENT_BYTES
    }

    pub fn stages(&self) -> Vec<Stage> {
        let (shape, mut stages) = (&self.shape, Vec::new());
        let mut add = |dimension, peers, collective, bytes: f64, per_step: f64| {
            let ranks = f64::from(self.group_size(peers));
            let sent = match collective {
                Collective::AllReduce => 2.0 * bytes * (ranks - 1.0) / ranks,
                Collective::SendRecv => bytes,
                _ => bytes * (ranks - 1.0) / ranks,
            };
            stages.extend((ranks > 1.0 && bytes * per_step > 0.0).then_some(Stage {
                dimension,
                peers,
                collective,
                bytes,
                per_step,
                sent,
            }));
        };
        let mut along = |dimension, collective, bytes, per_step| {
            add(dimension, Peers::Along(dimension), collective, bytes, per_step);
        };
        let [tp, cp, pp] = [self.tp, self.cp, self.pp].map(f64::from);
        let (activation, forwards) =
            (self.activation_bytes(), if self.recompute { 2.0 } else { 1.0 });
        let per_layer = self.microbatches() * f64::from(shape.layers) / pp;

        along(Dimension::Tp, Collective::AllReduce, activation, 2.0 * (forwards + 1.0) * per_layer);
        let kv = self.tokens() * cp * shape.kv_bytes_per_layer(self.tp);
        along(Dimension::Cp, Collective::AllGather, kv, (forwards + 1.0) * per_layer);
        along(Dimension::Cp, Collective::ReduceScatter, kv, per_layer);
        // Two stages have no inner one: each is an end, and one of its sends has nowhere to go.
        let sends = 2.0 * f64::from(self.interleave) - f64::from(self.pp == 2);
        along(Dimension::Pp, Collective::SendRecv, activation / tp, sends * self.microbatches());
        let routed =
            activation / tp * shape.experts.map_or(0.0, |experts| experts.per_token.into());
        along(
            Dimension::Ep,
            Collective::AllToAll,
            routed,
            2.0 * (forwards + 1.0) * self.microbatches() * f64::from(shape.expert_layers()) / pp,
        );

        for (peers, parameters) in self.weights() {
            let mut reduce = |collective, times| {
                add(Dimension::Dp, peers, collective, parameters * ELEMENT_BYTES, times);
            };
            if self.sharding == Sharding::None {
                reduce(Collective::AllReduce, 1.0);
            } else {
                reduce(Collective::ReduceScatter, 1.0);
                reduce(
                    Collective::AllGather,
                    if self.sharding == Sharding::Full { 2.0 } else { 1.0 },
                );
            }
        }
        stages
    }

    /// Bytes on the fullest GPU: weights and gradients, optimizer state, and activations.
    pub fn memory(&self) -> [f64; 3] {
        let held = |bytes: f64, is_sharded: bool| {
            let share = |(peers, parameters): (Peers, f64)| {
                parameters / if is_sharded { self.group_size(peers).into() } else { 1.0 }
            };
            bytes * self.imbalance() * self.weights().into_iter().map(share).sum::<f64>()
        };
        let per_layer = self.tokens() * f64::from(self.shape.hidden) / f64::from(self.tp);
        let layers = f64::from(self.shape.layers.div_ceil(self.pp))
            * self.microbatches().min(self.pp.into());
        let activations = per_layer
            * if self.recompute {
                ELEMENT_BYTES * layers + ACTIVATION_BYTES
            } else {
                ACTIVATION_BYTES * layers
            };
        [
            held(2.0 * ELEMENT_BYTES, self.sharding == Sharding::Full),
            held(OPTIMIZER_BYTES, self.sharding != Sharding::None),
            activations,
        ]
    }

    pub fn group_size(&self, peers: Peers) -> u32 {
        match peers {
            Peers::Along(Dimension::Dp) => self.dp * self.cp,
            Peers::Along(dimension) => self.degree(dimension),
            Peers::ExpertReplicas => self.dp * self.cp / self.ep,
        }
    }

    /// The ranks of the group that holds rank 0, in rising order. Every other group is this one,
    /// shifted.
    pub fn first_group(&self, peers: Peers) -> Vec<u32> {
        match peers {
            Peers::Along(Dimension::Dp) => self.span(&[Dimension::Cp, Dimension::Dp]),
            Peers::Along(Dimension::Ep) => {
                self.first_group(Peers::Along(Dimension::Dp))[..self.ep as usize].to_vec()
            }
            Peers::ExpertReplicas => self
                .first_group(Peers::Along(Dimension::Dp))
                .into_iter()
                .step_by(self.ep as usize)
                .collect(),
            Peers::Along(dimension) => self.span(&[dimension]),
        }
    }

    pub fn each_group(&self, peers: Peers, visit: &mut dyn FnMut(&[u32])) {
        let (varying, ep) = (
            if let Peers::Along(own @ (Dimension::Tp | Dimension::Cp | Dimension::Pp)) = peers {
                vec![own]
            } else {
                vec![Dimension::Cp, Dimension::Dp]
            },
            self.ep as usize,
        );
        let fixed: Vec<Dimension> =
            self.order.into_iter().filter(|dimension| !varying.contains(dimension)).collect();
        let first = self.span(&varying);
        for base in self.span(&fixed) {
            let ranks: Vec<u32> = first.iter().map(|rank| base + rank).collect();
            match peers {
                Peers::Along(Dimension::Ep) => {
                    for peers in ranks.chunks(ep) {
                        visit(peers);
                    }
                }
                Peers::ExpertReplicas => {
                    for expert in 0..ep {
                        visit(&ranks[expert..].iter().copied().step_by(ep).collect::<Vec<_>>());
                    }
                }
                Peers::Along(_) => visit(&ranks),
            }
        }
    }

    /// The ranks reached from 0 by moving along `dimensions`, in rising order.
    fn span(&self, dimensions: &[Dimension]) -> Vec<u32> {
        let (mut ranks, mut stride) = (vec![0], 1);
        for dimension in self.order {
            if dimensions.contains(&dimension) {
                ranks = (0..self.degree(dimension))
                    .flat_map(|i| ranks.iter().map(move |rank| rank + i * stride))
                    .collect();
            }
            stride *= self.degree(dimension);
        }
        ranks
    }

    fn degree(&self, dimension: Dimension) -> u32 {
        match dimension {
            Dimension::Tp => self.tp,
            Dimension::Cp => self.cp,
            Dimension::Pp => self.pp,
            Dimension::Dp => self.dp,
            Dimension::Ep => self.ep,
        }
    }

    /// Of one microbatch on one context-parallel rank.
    fn tokens(&self) -> f64 {
        f64::from(self.microbatch) * f64::from(self.sequence) / f64::from(self.cp)
    }

    /// Parameters on a GPU, by the ranks that hold the same ones.
    fn weights(&self) -> [(Peers, f64); 2] {
        let split = f64::from(self.tp) * f64::from(self.pp);
        let experts = if self.ep > 1 { self.shape.expert_parameters() } else { 0.0 };
        [
            (Peers::Along(Dimension::Dp), (self.shape.parameters() - experts) / split),
            (Peers::ExpertReplicas, experts / split / f64::from(self.ep)),
        ]
    }
}
