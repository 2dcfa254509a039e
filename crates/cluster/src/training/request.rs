//! A training job as it was asked for, and the checks that make it one on a given number of GPUs.

use fabricalc_model::finding::Findings;
use fabricalc_model::round::{divisors, largest_divisor};
use fabricalc_model::training::{Dimension, Job, Recompute, Sharding};
use fabricalc_model::transformer::Shape;
use fabricalc_model::{codes, show};

codes!(
    pub enum Code {
        /// The job does not use every GPU.
        IdleGpus = "idle-gpus",
        /// Tensor parallelism does not divide the attention heads.
        UnevenHeads = "uneven-heads",
        /// Expert groups span the TP ranks too, so each expert is whole on its GPU.
        WholeExperts = "whole-experts",
    }
);

/// Tokens in a step where no batch is given.
const USUAL_TOKENS: u32 = 1 << 24;

/// Interleaving that is left open grows until the bubble is this small, or to this many chunks.
const SMALL_BUBBLE: f64 = 0.05;
const MOST_USUAL_CHUNKS: u32 = 8;

/// Hybrid sharding that is left open takes up to a usual node's worth of ranks.
const MOST_USUAL_SHARDS: u32 = 8;

/// A [`Job`] of which some parts may be left open.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub shape: Shape,
    pub tp: u32,
    pub cp: u32,
    pub pp: u32,
    /// By default as much as fills the cluster.
    pub dp: Option<u32>,
    pub ep: u32,
    /// By default it does wherever EP leaves room for that.
    pub tp_splits_experts: Option<bool>,
    pub order: [Dimension; 4],
    pub batch: Batch,
    pub microbatch: u32,
    pub sequence: u32,
    pub interleave: Option<u32>,
    pub sharding: Sharding,
    pub shards: Option<u32>,
    pub recompute: Recompute,
}

/// Which degrees of parallelism are left to the tool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Open {
    pub tp: bool,
    pub cp: bool,
    pub pp: bool,
    pub ep: bool,
}

impl Open {
    pub const ALL: Self = Self { tp: true, cp: true, pp: true, ep: true };
    pub const NONE: Self = Self { tp: false, cp: false, pp: false, ep: false };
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
        "{pp} stages of {} need more than the model's {}, its embedding and its loss",
        show::counted(*interleave, "chunk"),
        show::counted(*layers, "layer")
    )]
    TooFewLayers { pp: u32, interleave: u32, layers: u32 },
    #[error("{cp} ranks cannot share a sequence of {}", show::counted(*sequence, "token"))]
    TooFewTokens { cp: u32, sequence: u32 },
    #[error("{ep} needs a model with experts")]
    NoExperts { ep: u32 },
    #[error("{ep} must divide both the {experts} experts and {over} = {replicas}")]
    UnevenExperts { ep: u32, experts: u32, over: &'static str, replicas: u32, working: Vec<u32> },
    #[error("{shards} does not divide DP × CP = {replicas}")]
    UnevenShards { shards: u32, replicas: u32 },
    #[error(
        "{batch} sequences do not make whole microbatches of {microbatch} on {}",
        show::counted(*dp, "replica")
    )]
    UnevenBatch { batch: u32, microbatch: u32, dp: u32 },
}

impl Request {
    pub fn job(&self, gpus: u32) -> Result<Job, Unfit> {
        let Self {
            shape, tp, cp, pp, ep, order, microbatch, sequence, sharding, recompute, ..
        } = *self;
        let replica = tp * cp * pp;
        let dp = self.dp.unwrap_or((gpus / replica).max(1));
        if u64::from(replica) * u64::from(dp) > gpus.into() {
            return Err(Unfit::TooFewGpus { tp, cp, pp, dp, gpus });
        }
        let interleave = self.interleave.unwrap_or(1);
        if pp * interleave > shape.pipeline_slots() {
            return Err(Unfit::TooFewLayers { pp, interleave, layers: shape.layers });
        }
        if cp > sequence {
            return Err(Unfit::TooFewTokens { cp, sequence });
        }
        let mut job = Job {
            shape,
            tp,
            cp,
            pp,
            dp,
            ep,
            tp_splits_experts: self.splits_experts(dp * cp)?,
            order,
            batch: self.batch_on(dp)?,
            microbatch,
            sequence,
            interleave,
            sharding,
            shards: self.shards_among(dp * cp)?,
            recompute,
        };
        if self.interleave.is_none() && job.fills_pipeline() {
            let most = (shape.pipeline_slots() / pp).min(MOST_USUAL_CHUNKS);
            job.interleave = ((job.bubble_fraction() / SMALL_BUBBLE).ceil() as u32).clamp(1, most);
        }
        Ok(job)
    }

    /// The same with the open degrees made to divide the GPUs. An open EP becomes 1.
    pub fn shrunk_to(&self, gpus: u32, open: Open) -> Self {
        let (mut request, mut left) = (*self, gpus);
        let degrees =
            [(&mut request.tp, open.tp), (&mut request.cp, open.cp), (&mut request.pp, open.pp)];
        for (degree, _) in degrees.iter().filter(|(_, is_open)| !is_open) {
            left = (left / **degree).max(1);
        }
        for (degree, _) in degrees.into_iter().filter(|&(_, is_open)| is_open) {
            *degree = largest_divisor(left, *degree);
            left /= *degree;
        }
        Self { ep: if open.ep { 1 } else { self.ep }, ..request }
    }

    /// Whether TP splits the experts. `replicas` ranks hold the same other weights.
    fn splits_experts(&self, replicas: u32) -> Result<bool, Unfit> {
        let ep = self.ep;
        let Some(experts) = self.shape.experts else {
            return if ep == 1 { Ok(true) } else { Err(Unfit::NoExperts { ep }) };
        };
        let splits = self.tp_splits_experts.unwrap_or(replicas.is_multiple_of(ep) || self.tp == 1);
        let (over, replicas) =
            if splits { ("DP × CP", replicas) } else { ("TP × DP × CP", self.tp * replicas) };
        if experts.count.is_multiple_of(ep) && replicas.is_multiple_of(ep) {
            return Ok(splits);
        }
        let mut working = divisors(experts.count);
        working.retain(|&ep| replicas.is_multiple_of(ep));
        Err(Unfit::UnevenExperts { ep, experts: experts.count, over, replicas, working })
    }

    fn shards_among(&self, replicas: u32) -> Result<u32, Unfit> {
        let divides = |shards: &u32| replicas.is_multiple_of(*shards);
        match self.shards {
            _ if self.sharding != Sharding::Hybrid => Ok(replicas),
            Some(shards) if !divides(&shards) => Err(Unfit::UnevenShards { shards, replicas }),
            Some(shards) => Ok(shards),
            None => Ok((1..=MOST_USUAL_SHARDS).rfind(divides).unwrap_or(1)),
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

/// What is odd about a job on this many GPUs.
pub fn note(job: &Job, gpus: u32, findings: &mut Findings) {
    let Job { tp, ep, shape, .. } = *job;
    if job.ranks() < gpus.into() {
        let (idle, all) = (show::count(u64::from(gpus) - job.ranks()), show::count(gpus));
        findings.warn(Code::IdleGpus, format!("The job leaves {idle} of {all} GPUs idle."));
    }
    if !shape.heads.is_multiple_of(tp) {
        let message = format!(
            "TP {tp} does not divide the {} heads, which most frameworks require.",
            shape.heads
        );
        findings.warn(Code::UnevenHeads, message);
    }
    if !job.tp_splits_experts && tp > 1 {
        let message =
            format!("TP does not split the experts: EP {ep} is carved out of TP × CP × DP.");
        findings.info(Code::WholeExperts, message);
    }
}
