//! A training job as it was asked for, and the checks that make it one on a given number of GPUs.

use fabricalc_model::finding::Findings;
use fabricalc_model::round::divisors;
use fabricalc_model::training::{Dimension, Job, Sharding};
use fabricalc_model::transformer::Shape;
use fabricalc_model::{codes, show};

codes!(
    pub enum Code {
        /// The job does not use every GPU.
        IdleGpus = "idle-gpus",
        /// Tensor parallelism does not divide the attention heads.
        UnevenHeads = "uneven-heads",
    }
);

/// Tokens in a step where no batch is given.
const USUAL_TOKENS: u32 = 1 << 24;

/// A [`Job`] whose data parallelism and batch may be left open.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub shape: Shape,
    pub tp: u32,
    pub cp: u32,
    pub pp: u32,
    /// By default as much as fills the cluster.
    pub dp: Option<u32>,
    pub ep: u32,
    pub order: [Dimension; 4],
    pub batch: Batch,
    pub microbatch: u32,
    pub sequence: u32,
    pub interleave: u32,
    pub sharding: Sharding,
    pub recompute: bool,
}

/// Sequences in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Batch {
    /// About 16 million tokens, and at least a microbatch for each stage.
    Usual,
    Exactly(u32),
    /// Rounded up to whole microbatches.
    AtLeast(u32),
}

/// Why a [`Request`] makes no job.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unfit {
    #[error(
        "TP {tp} × CP {cp} × PP {pp} × DP {dp} needs {} GPUs, and the fabric has {}",
        show::count([*tp, *cp, *pp, *dp].map(u64::from).iter().product::<u64>()),
        show::count(*gpus)
    )]
    TooFewGpus { tp: u32, cp: u32, pp: u32, dp: u32, gpus: u32 },
    #[error(
        "{pp} stages of {} need more than the model's {}",
        show::counted(*interleave, "chunk"),
        show::counted(*layers, "layer")
    )]
    TooFewLayers { pp: u32, interleave: u32, layers: u32 },
    #[error("{cp} ranks cannot share a sequence of {}", show::counted(*sequence, "token"))]
    TooFewTokens { cp: u32, sequence: u32 },
    #[error("{ep} needs a model with experts")]
    NoExperts { ep: u32 },
    #[error("{ep} must divide both the {experts} experts and DP × CP = {replicas}")]
    UnevenExperts { ep: u32, experts: u32, replicas: u32, working: Vec<u32> },
    #[error(
        "{batch} sequences do not make whole microbatches of {microbatch} on {}",
        show::counted(*dp, "replica")
    )]
    UnevenBatch { batch: u32, microbatch: u32, dp: u32 },
}

impl Request {
    pub fn job(&self, gpus: u32, findings: &mut Findings) -> Result<Job, Unfit> {
        let Self {
            shape,
            tp,
            cp,
            pp,
            ep,
            order,
            microbatch,
            sequence,
            interleave,
            sharding,
            recompute,
            ..
        } = *self;
        let replica = tp * cp * pp;
        let dp = self.dp.unwrap_or((gpus / replica).max(1));
        let ranks = u64::from(replica) * u64::from(dp);
        if ranks > gpus.into() {
            return Err(Unfit::TooFewGpus { tp, cp, pp, dp, gpus });
        }
        if pp * interleave > shape.layers {
            return Err(Unfit::TooFewLayers { pp, interleave, layers: shape.layers });
        }
        if cp > sequence {
            return Err(Unfit::TooFewTokens { cp, sequence });
        }
        self.check_experts(dp * cp)?;
        let batch = self.batch_on(dp)?;

        if ranks < gpus.into() {
            let (idle, all) = (show::count(u64::from(gpus) - ranks), show::count(gpus));
            findings.warn(Code::IdleGpus, format!("The job leaves {idle} of {all} GPUs idle."));
        }
        if !shape.heads.is_multiple_of(tp) {
            let message = format!(
                "TP {tp} does not divide the {} heads, which most frameworks require.",
                shape.heads
            );
            findings.warn(Code::UnevenHeads, message);
        }
        Ok(Job {
            shape,
            tp,
            cp,
            pp,
            dp,
            ep,
            order,
            batch,
            microbatch,
            sequence,
            interleave,
            sharding,
            recompute,
        })
    }

    fn check_experts(&self, replicas: u32) -> Result<(), Unfit> {
        let (ep, working) = (self.ep, expert_splits(&self.shape, replicas));
        match self.shape.experts {
            _ if working.contains(&ep) => Ok(()),
            Some(experts) => {
                Err(Unfit::UnevenExperts { ep, experts: experts.count, replicas, working })
            }
            None => Err(Unfit::NoExperts { ep }),
        }
    }

    pub fn batch_on(&self, dp: u32) -> Result<u32, Unfit> {
        let round = dp * self.microbatch;
        match self.batch {
            Batch::Usual => Ok((USUAL_TOKENS / self.sequence).div_ceil(round).max(self.pp) * round),
            Batch::AtLeast(batch) => Ok(batch.next_multiple_of(round)),
            Batch::Exactly(batch) if batch.is_multiple_of(round) => Ok(batch),
            Batch::Exactly(batch) => {
                Err(Unfit::UnevenBatch { batch, microbatch: self.microbatch, dp })
            }
        }
    }
}

/// The expert parallelisms that divide both a model's experts and the ranks that hold the same
/// weights, rising.
pub(super) fn expert_splits(shape: &Shape, replicas: u32) -> Vec<u32> {
    let mut splits = divisors(shape.experts.map_or(1, |experts| experts.count));
    splits.retain(|&ep| replicas.is_multiple_of(ep));
    splits
}
