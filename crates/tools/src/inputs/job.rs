//! The inputs that describe a training job.

use std::cmp::Reverse;

use fabricalc_cluster::training::request::{self, Batch, Request, Unfit};
use fabricalc_cluster::training::traffic::{Placement, Seating};
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Accepts, Field};
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::{Refusal, neighbours};
use fabricalc_model::finding::Findings;
use fabricalc_model::round::divisors;
use fabricalc_model::training::{Dimension, Job, Recompute, Sharding};
use fabricalc_model::{choices, show};

use super::model::ModelInput;

pub const SCHEDULE: &str = "Batch and schedule";
pub const NETWORK: &str = "Routing and placement";
const MEMORY: &str = "Sharding and recomputation";

/// What tensor parallelism does with the experts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TpExperts {
    Auto,
    Split,
    Whole,
}

choices!(TpExperts {
    Auto: "auto" "Split if EP allows",
    Split: "split" "Split by TP",
    Whole: "whole" "Whole on a GPU",
});

inputs! {
    pub struct JobInput: Shared {
        ..model: ModelInput,
        /// Tensor parallelism.
        tp: u32 = Field::count("Tensor (TP)", 1, 1024, "8"),
        /// Context parallelism.
        cp: u32 = Field::count("Context (CP)", 1, 1024, "1"),
        /// Pipeline stages; they may hold unequal numbers of layers.
        pp: u32 = Field::count("Pipeline (PP)", 1, 1024, "8"),
        /// Data parallelism; by default as much as fills the fabric.
        dp: Option<u32> = Field::count("Data (DP)", 1, 1 << 20, "auto").optional(),
        /// Expert parallelism, carved out of the DP and CP ranks, and if need be the TP ranks.
        ep: u32 = Field::count("Expert (EP)", 1, 4096, "1"),
        /// The dimensions from innermost (neighbouring GPUs) to outermost.
        order: String = Field::new("Order", Accepts::List(','), "tp,cp,pp,dp").under(SCHEDULE),
        /// Sequences in a step; by default about 16 million tokens, and at least a microbatch for
        /// each stage.
        batch: Option<u32> = Field::count("Batch", 1, 1 << 30, "auto").optional().under(SCHEDULE),
        /// Sequences that pass through the pipeline together.
        microbatch: u32 = Field::count("Microbatch", 1, 1024, "1").under(SCHEDULE),
        /// Tokens in a sequence.
        sequence: u32 = Field::count("Sequence", 1, 1 << 24, "8192").under(SCHEDULE),
        /// Chunks of layers on each stage; more shrink the bubble and send more. With auto,
        /// enough for a bubble of 5%, up to 8.
        interleave: Option<u32> = Field::count("Interleave", 1, 64, "1").or("auto").under(SCHEDULE),
        /// What the data-parallel ranks divide among them.
        sharding: Sharding = Field::choice::<Sharding>("Sharding", "optimizer").under(MEMORY),
        /// Under hybrid sharding, the ranks that share one copy; by default up to 8.
        shards: Option<u32> = Field::count("Shards in a group", 1, 1 << 20, "auto").optional().under(MEMORY),
        /// Whether TP splits each expert. Whole experts let EP span the TP ranks too.
        tp_experts: TpExperts = Field::choice::<TpExperts>("Experts", "auto").under(MEMORY),
        /// Keep only each layer's input, and run its forward pass again.
        recompute: bool = Field::new("Full recomputation", Accepts::Flag, "off").under(MEMORY),
        /// Run only attention, the norms and the activation function again.
        selective_recompute: bool = Field::new("Selective recomputation", Accepts::Flag, "off").under(MEMORY),
        /// Packed puts rank r on GPU r; scattered takes the job's nodes or racks in a random order.
        placement: Placement = Field::choice::<Placement>("Placement", "packed").under(NETWORK),
        /// Whether NCCL may send through another GPU of the node to stay on a rail (PXN).
        relay: bool = Field::new("Relay (PXN)", Accepts::Flag, "on").under(NETWORK),
    }
}

impl JobInput {
    pub fn request(&self) -> Result<Request, Refusal> {
        let Self { tp, cp, pp, dp, ep, microbatch, sequence, interleave, sharding, shards, .. } =
            *self;
        Ok(Request {
            shape: self.model.shape()?,
            tp,
            cp,
            pp,
            dp,
            ep,
            tp_splits_experts: match self.tp_experts {
                TpExperts::Auto => None,
                TpExperts::Split => Some(true),
                TpExperts::Whole => Some(false),
            },
            order: self.order()?,
            batch: self.batch.map_or(Batch::Usual, Batch::Exactly),
            microbatch,
            sequence,
            interleave,
            sharding,
            shards,
            recompute: match (self.recompute, self.selective_recompute) {
                (true, _) => Recompute::Everything,
                (false, true) => Recompute::Selective,
                (false, false) => Recompute::Nothing,
            },
        })
    }

    pub fn job(&self, gpus: u32, findings: &mut Findings) -> Result<Job, Refusal> {
        let job = self.request()?.job(gpus).map_err(refusal)?;
        request::note(&job, gpus, findings);
        Ok(job)
    }

    pub fn seating(&self, seed: u32) -> Seating {
        Seating { placement: self.placement, seed, relays: self.relay }
    }

    pub fn note_unused(&self, context: &mut Context) {
        if self.sharding != Sharding::Hybrid {
            context.ignores(&["shards"], "the sharding is not hybrid");
        }
        if self.recompute {
            context.ignores(&["selective-recompute"], "everything is recomputed");
        }
        if self.model.experts.is_none() {
            context.ignores(&["tp-experts"], "the model has no experts");
        }
    }

    /// Dimensions that are left out follow in the usual order. EP is carved out, so its place means
    /// nothing.
    fn order(&self) -> Result<[Dimension; 4], Refusal> {
        let refuse = || {
            Refusal::of(
                "order",
                format!(
                    "{} is not a list of tp, cp, pp and dp, each once",
                    show::quoted(&self.order)
                ),
            )
            .try_values(["tp,cp,pp,dp"])
        };
        let mut order = Vec::new();
        for word in self.order.split([',', '-', ' ', '>']).filter(|word| !word.is_empty()) {
            let named = Dimension::ALL.into_iter().find(|dimension| {
                dimension.name().eq_ignore_ascii_case(word) && !order.contains(dimension)
            });
            order.push(named.ok_or_else(refuse)?);
        }
        order.extend(
            Dimension::ALL
                .into_iter()
                .filter(|dimension| !order.contains(dimension))
                .collect::<Vec<_>>(),
        );
        order.retain(|&dimension| dimension != Dimension::Ep);
        order.try_into().map_err(|_| refuse())
    }
}

/// The input at fault, and values for it that would work.
pub fn refusal(unfit: Unfit) -> Refusal {
    let of = |input| Refusal::of(input, unfit.to_string());
    match unfit {
        Unfit::TooFewGpus { tp, cp, pp, gpus, .. } if tp * cp * pp <= gpus => {
            of("dp").try_values([gpus / (tp * cp * pp)]).try_values(["auto"])
        }
        Unfit::TooFewGpus { tp, cp, pp, gpus, .. } => {
            let (mut degrees, replica) = ([("pp", pp), ("cp", cp), ("tp", tp)], tp * cp * pp);
            degrees.sort_by_key(|&(_, degree)| Reverse(degree));
            let smaller = degrees.into_iter().filter(|&(_, degree)| degree > 1);
            smaller.fold(of(degrees[0].0), |refusal, (input, degree)| {
                refusal.try_setting(input, (gpus / (replica / degree)).max(1))
            })
        }
        Unfit::TooFewLayers { pp, interleave, layers } if interleave > 1 && pp <= layers + 2 => {
            of("interleave").try_values([((layers + 2) / pp).to_string(), "auto".into()])
        }
        Unfit::TooFewLayers { interleave, layers, .. } => {
            of("pp").try_values([((layers + 2) / interleave).max(1)]).try_setting("interleave", 1)
        }
        Unfit::TooFewTokens { sequence, .. } => of("cp").try_values([sequence]),
        Unfit::NoExperts { .. } => of("ep").try_values([1]),
        Unfit::UnevenExperts { ep, ref working, .. } => {
            of("ep").try_values(neighbours(working, ep))
        }
        Unfit::UnevenShards { shards, replicas } => {
            of("shards").try_values(neighbours(&divisors(replicas), shards))
        }
        Unfit::UnevenBatch { batch, microbatch, dp } => {
            let round = dp * microbatch;
            of("batch").try_values([(batch / round).max(1) * round, batch.next_multiple_of(round)])
        }
    }
}
