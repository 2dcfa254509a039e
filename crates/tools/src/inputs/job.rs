//! The inputs that describe a training job.

use std::cmp::Reverse;

use fabricalc_cluster::training::request::{Batch, Request, Unfit};
use fabricalc_cluster::training::step::Assumptions;
use fabricalc_kit::field::{Accepts, Field, Place};
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::{Refusal, neighbours};
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use fabricalc_model::training::{Dimension, Sharding};

use super::gpu::GpuFigures;
use super::model::ModelInput;

const SCHEDULE: &str = "Batch and schedule";
const OVERLAP: &str = "Overlap";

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
        /// Expert parallelism, carved out of the DP and CP ranks.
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
        /// Chunks of layers on each stage; more shrink the bubble and send more.
        interleave: u32 = Field::count("Interleave", 1, 64, "1").under(SCHEDULE),
        /// What the data-parallel ranks divide among them.
        sharding: Sharding = Field::choice::<Sharding>("Sharding", "optimizer").under(SCHEDULE),
        /// Keep only each layer's input, and run its forward pass again.
        recompute: bool = Field::new("Full recomputation", Accepts::Flag, "off").under(SCHEDULE),
    }
}

inputs! {
    pub struct TimingInput: Shared {
        ..gpu: GpuFigures,
        /// The share of TP, CP, PP and EP communication that hides behind computing: your
        /// assumption.
        overlap: f64 = Field::number("Overlap", Unit::Fraction, 0.0, 1.0, "0.5").under(OVERLAP),
        /// The same for the gradients' communication.
        dp_overlap: f64 =
            Field::number("DP overlap", Unit::Fraction, 0.0, 1.0, "0.8").under(OVERLAP),
    }
}

impl TimingInput {
    pub fn assumptions(&self) -> Assumptions {
        Assumptions {
            utilisation: self.gpu.utilisation,
            overlap: self.overlap,
            dp_overlap: self.dp_overlap,
        }
    }
}

impl JobInput {
    pub fn request(&self) -> Result<Request, Refusal> {
        let Self {
            tp, cp, pp, dp, ep, microbatch, sequence, interleave, sharding, recompute, ..
        } = *self;
        let (shape, order) = (self.model.shape()?, self.order()?);
        let batch = self.batch.map_or(Batch::Usual, Batch::Exactly);
        Ok(Request {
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

/// The section that a tool other than Training folds a field of the job into.
pub fn folded(field: &Field) -> Option<Place> {
    let is_the_jobs = JobInput::fields().contains(&field) || TimingInput::fields().contains(&field);
    is_the_jobs.then_some(Place::More("Training job"))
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
        Unfit::TooFewLayers { interleave, layers, .. } => {
            of("pp").try_values([(layers / interleave).max(1)]).try_setting("interleave", 1)
        }
        Unfit::TooFewTokens { sequence, .. } => of("cp").try_values([sequence]),
        Unfit::NoExperts { .. } => of("ep").try_values([1]),
        Unfit::UnevenExperts { ep, ref working, .. } => {
            of("ep").try_values(neighbours(working, ep))
        }
        Unfit::UnevenBatch { batch, microbatch, dp } => {
            let round = dp * microbatch;
            of("batch").try_values([(batch / round).max(1) * round, batch.next_multiple_of(round)])
        }
    }
}
