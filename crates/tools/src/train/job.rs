//! The inputs that describe a training job, and the checks that make them one.

use fabricalc_model::round::divisors;
use fabricalc_model::show;
use fabricalc_model::training::{self, Dimension, Sharding};

use crate::field::{Accepts, Field};
use crate::inputs::Choice;
use crate::report::{Refusal, neighbours};
use crate::tool::Job;
use crate::workload::ModelInput;

const SCHEDULE: &str = "Batch and schedule";

/// Tokens in a step where no batch is given.
const USUAL_TOKENS: u32 = 1 << 24;

choices!(Sharding {
    None: "none" "None: all-reduce",
    Optimizer: "optimizer" "The optimizer (ZeRO-1)",
    Full: "full" "Everything (ZeRO-3, FSDP)",
});

inputs! {
    pub struct JobInput {
        ..model: ModelInput,
        /// Tensor parallelism.
        tp: u32 = Field::count("Tensor (TP)", 1, 1024, "8"),
        /// Context parallelism.
        cp: u32 = Field::count("Context (CP)", 1, 1024, "1"),
        /// Pipeline stages; they may hold unequal numbers of layers.
        pp: u32 = Field::count("Pipeline (PP)", 1, 1024, "8"),
        /// Data parallelism; by default as much as fills the fabric.
        dp: Option<u32> = Field::count("Data (DP)", 1, 1 << 20, "auto").optional(),
        /// Expert parallelism, carved out of the DP and CP ranks.
        ep: u32 = Field::count("Expert (EP)", 1, 4096, "1"),
        /// The dimensions from innermost (neighbouring GPUs) to outermost.
        order: String = Field::new("Order", Accepts::Text, "tp,cp,pp,dp").under(SCHEDULE),
        /// Sequences in a step; by default about 16 million tokens, and at least a microbatch for each stage.
        batch: Option<u32> = Field::count("Batch", 1, 1 << 30, "auto").optional().under(SCHEDULE),
        /// Sequences that pass through the pipeline together.
        microbatch: u32 = Field::count("Microbatch", 1, 1024, "1").under(SCHEDULE),
        /// Tokens in a sequence.
        sequence: u32 = Field::count("Sequence", 1, 1 << 24, "8192").under(SCHEDULE),
        /// Chunks of layers on each stage; more shrink the bubble and send more.
        interleave: u32 = Field::count("Interleave", 1, 64, "1").under(SCHEDULE),
        /// What the data-parallel ranks divide among them.
        sharding: Sharding = Field::new("Sharding", Accepts::Choice(Sharding::OPTIONS), "optimizer").under(SCHEDULE),
        /// Keep only each layer's input, and run its forward pass again.
        recompute: bool = Field::new("Full recomputation", Accepts::Flag, "off").under(SCHEDULE),
    }
}

impl JobInput {
    /// The job on a fabric of `gpus`.
    pub fn job(&self, gpus: u32, findings: &mut Job) -> Result<training::Job, Refusal> {
        let Self { tp, cp, pp, ep, microbatch, sequence, interleave, sharding, recompute, .. } = *self;
        let (shape, replica) = (self.model.shape()?, tp * cp * pp);
        let dp = self.dp.unwrap_or((gpus / replica).max(1));
        let ranks = u64::from(replica) * u64::from(dp);
        if ranks > gpus.into() {
            let message = format!(
                "TP {tp} × CP {cp} × PP {pp} × DP {dp} needs {} GPUs, and the fabric has {}",
                show::count(ranks),
                show::count(gpus)
            );
            return Err(match (replica <= gpus, tp * cp <= gpus) {
                (true, _) => Refusal::of("dp", message).try_values([gpus / replica]),
                (false, true) => Refusal::of("pp", message).try_values([gpus / (tp * cp)]),
                (false, false) => Refusal::of("tp", message).try_values([1]),
            });
        }
        if pp * interleave > shape.layers {
            let message = format!(
                "{pp} stages of {} need more than the model's {}",
                show::counted(interleave, "chunk"),
                show::counted(shape.layers, "layer")
            );
            return Err(Refusal::of("pp", message).try_values([(shape.layers / interleave).max(1)]));
        }
        if cp > sequence {
            return Err(Refusal::of(
                "cp",
                format!("{cp} ranks cannot share a sequence of {}", show::counted(sequence, "token")),
            )
            .try_values([sequence]));
        }
        let experts = shape.experts.map_or(1, |experts| experts.count);
        let working: Vec<u32> = divisors(experts).into_iter().filter(|ep| (dp * cp).is_multiple_of(*ep)).collect();
        if !working.contains(&ep) {
            let why = if experts == 1 {
                "needs a model with experts".into()
            } else {
                format!("must divide both the {experts} experts and DP × CP = {}", dp * cp)
            };
            return Err(Refusal::of("ep", format!("{ep} {why}")).try_values(neighbours(&working, ep)));
        }
        let round = dp * microbatch;
        let batch = self.batch.unwrap_or_else(|| (USUAL_TOKENS / sequence).div_ceil(round).max(pp) * round);
        if !batch.is_multiple_of(round) {
            let message = format!(
                "{batch} sequences do not make whole microbatches of {microbatch} on {}",
                show::counted(dp, "replica")
            );
            return Err(Refusal::of("batch", message)
                .try_values([(batch / round).max(1) * round, batch.next_multiple_of(round)]));
        }
        if ranks < gpus.into() {
            findings.warn(
                "idle-gpus",
                format!("The job leaves {} of {} GPUs idle.", show::count(u64::from(gpus) - ranks), show::count(gpus)),
            );
        }
        if !shape.heads.is_multiple_of(tp) {
            findings.warn(
                "uneven-heads",
                format!("TP {tp} does not divide the {} heads, which most frameworks require.", shape.heads),
            );
        }
        Ok(training::Job {
            shape,
            tp,
            cp,
            pp,
            dp,
            ep,
            order: self.order()?,
            batch,
            microbatch,
            sequence,
            interleave,
            sharding,
            recompute,
        })
    }

    /// Dimensions that are left out follow in the usual order. EP is carved out, so its place means nothing.
    fn order(&self) -> Result<[Dimension; 4], Refusal> {
        let refuse = || {
            Refusal::of("order", format!("{} is not a list of tp, cp, pp and dp, each once", show::quoted(&self.order)))
                .try_values(["tp,cp,pp,dp"])
        };
        let mut order = Vec::new();
        for word in self.order.split([',', '-', ' ', '>']).filter(|word| !word.is_empty()) {
            let named = Dimension::ALL
                .into_iter()
                .find(|dimension| dimension.name().eq_ignore_ascii_case(word) && !order.contains(dimension));
            order.push(named.ok_or_else(refuse)?);
        }
        order.extend(Dimension::ALL.into_iter().filter(|dimension| !order.contains(dimension)).collect::<Vec<_>>());
        order.retain(|&dimension| dimension != Dimension::Ep);
        order.try_into().map_err(|_| refuse())
    }
}
