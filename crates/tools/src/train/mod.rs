//! `train`: a training job's step on the fabric.

pub mod job;
mod options;
mod step;
pub mod traffic;
mod view;

use fabricalc_model::collective::Transport;
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use fabricalc_model::training::{self, Dimension};
use serde::Serialize;
use serde_json::{Map, Value};

use self::job::JobInput;
use self::options::{Layout, Tapering};
use self::step::{Bench, Step, TIERS};
use crate::fabric::FabricInput;
use crate::fabric::subject::{FailInput, Subject};
use crate::field::{Accepts, Field};
use crate::inputs::{Choice, Inputs};
use crate::report::{Basis, Refusal};
use crate::tool::{About, Fold, Job, Question, Tool};
use crate::view::View;
use crate::workload::GpuInput;

const ASSUMED: &str = "Overlap and transport";

inputs! {
    pub struct Input {
        ..fabric: FabricInput,
        ..job: JobInput,
        ..gpu: GpuInput,
        ..fail: FailInput,
        /// The share of TP, CP, PP and EP communication that hides behind computing: your assumption.
        overlap: f64 = Field::number("Overlap", Unit::Fraction, 0.0, 1.0, "0.5").under(ASSUMED),
        /// The same for the gradients' communication.
        dp_overlap: f64 = Field::number("DP overlap", Unit::Fraction, 0.0, 1.0, "0.8").under(ASSUMED),
        /// The fabric's transport, which sets its latency.
        network: Transport = Field::new("Transport", Accepts::Choice(Transport::OPTIONS), "infiniband").under(ASSUMED),
    }
}

#[derive(Serialize)]
pub struct Train {
    ranks: u64,
    dp: u32,
    batch: u32,
    parameters: f64,
    bubble_fraction: f64,
    bytes_per_gpu: Map<String, Value>,
    /// `null` for a dimension that sends nothing.
    tier: Map<String, Value>,
    /// `null`, like the rate, where failures have stopped the job.
    step_s: Option<f64>,
    tokens_per_s: Option<f64>,
    #[serde(flatten)]
    step: Step,
    memory: Memory,
    valid_layouts: usize,
    layouts: Vec<Layout>,
    oversubscription: Vec<Tapering>,
    #[serde(skip)]
    job: training::Job,
}

#[derive(Serialize)]
struct Memory {
    weights_bytes: f64,
    optimizer_bytes: f64,
    activations_bytes: f64,
    total_bytes: f64,
    fits: bool,
}

impl Tool for Train {
    type Input = Input;

    const ABOUT: About = About {
        name: "train",
        title: "Training",
        question: Question::Predict,
        summary: "How long is a step on this fabric?",
        examples: &[
            "--gpus 16k --model llama3-405b --pp 16",
            "--model deepseek-v3 --tp 1 --pp 16 --ep 64 --oversubscription 3",
        ],
        files: None,
    };
    const FOLDS: &[Fold] = &[("Fabric", FabricInput::fields), ("Failures", FailInput::fields)];

    fn run(input: &Input, findings: &mut Job) -> Result<Self, Refusal> {
        if input.network == Transport::NvLink {
            let message =
                "\"nvlink\" is not a fabric's transport; give the size of the NVLink domain as scale-up-gpus".into();
            return Err(Refusal::of("network", message).try_values(["infiniband"]));
        }
        let subject = Subject::new(&input.fabric, &input.fail, findings)?;
        let network = subject.network();
        let gpus = subject.gpus(&network);
        let job = input.job.job(gpus.count(), findings)?;
        let bench = Bench::new(input, &network, gpus);
        let (step, capacity) = (bench.step(&job), input.gpu.accelerator().memory_bytes);
        let [weights_bytes, optimizer_bytes, activations_bytes] = job.memory();
        let total_bytes = weights_bytes + optimizer_bytes + activations_bytes;
        let (layouts, valid_layouts) = options::layouts(&bench, &job, capacity, subject.gpus_per_domain);

        let of = |dimension| step.stages.iter().filter(move |stage| stage.dimension == dimension);
        let each = |value: &dyn Fn(Dimension) -> Value| {
            Dimension::ALL.iter().map(|&dimension| (dimension.name().into(), value(dimension))).collect()
        };
        let tier = |dimension| TIERS.into_iter().rfind(|tier| of(dimension).any(|stage| stage.tier == *tier));
        if tier(Dimension::Tp).is_some_and(|tier| tier != TIERS[0]) {
            let domain = subject.gpus_per_domain;
            findings.warn(
                "tp-leaves-domain",
                format!("TP leaves the {domain}-GPU scale-up domain, so every layer waits on the fabric."),
            );
        }
        if total_bytes > capacity {
            let [needed, there] = [total_bytes, capacity].map(show::decimal_bytes);
            findings.warn("out-of-memory", format!("The job needs {needed} on a GPU that has {there}. Try another layout, recomputation or more sharding."));
        }
        if step.counts.lost > 0 {
            let transfers = show::counted(step.counts.lost, "transfer");
            findings.fault(
                "job-stops",
                format!("The failures cut {transfers}, so the job stops. The times below are those of the transfers that are left."),
            );
        }
        if let Some(parts) = &input.fail.fail {
            findings.info("failures", format!("This is with {} failed.", show::quoted(parts)));
        }
        let step_s = (step.counts.lost == 0).then_some(step.seconds);
        traffic::note(&step.counts, findings);
        Ok(Self {
            ranks: job.ranks(),
            dp: job.dp,
            batch: job.batch,
            parameters: job.shape.parameters(),
            bubble_fraction: job.bubble_fraction(),
            bytes_per_gpu: each(&|dimension| {
                of(dimension).fold(0.0, |sum, stage| sum + stage.bytes_per_gpu).round().into()
            }),
            tier: each(&|dimension| tier(dimension).into()),
            step_s,
            tokens_per_s: step_s.map(|seconds| f64::from(job.batch) * f64::from(job.sequence) / seconds),
            memory: Memory {
                weights_bytes,
                optimizer_bytes,
                activations_bytes,
                total_bytes,
                fits: total_bytes <= capacity,
            },
            valid_layouts,
            layouts,
            oversubscription: options::taperings(input, &job, findings.progress),
            step,
            job,
        })
    }

    fn basis(&self, path: &str) -> Basis {
        Basis::modelled_if(
            !["ranks", "dp", "batch", "parameters", "bubble_fraction", "bytes_per_gpu", "tier"]
                .iter()
                .any(|exact| path.starts_with(exact)),
        )
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(self, input, view);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }
}

/// The step's time and whether the job fits in memory, without the findings and the alternatives.
pub fn step_seconds(input: &Input) -> Result<(f64, bool), Refusal> {
    let unheard = &mut Job::new(&[], &|_| {});
    let subject = Subject::from(input.fabric.design(unheard)?);
    let network = subject.network();
    let gpus = subject.gpus(&network);
    let job = input.job.job(gpus.count(), unheard)?;
    let fits = job.memory().iter().sum::<f64>() <= input.gpu.accelerator().memory_bytes;
    Ok((Bench::new(input, &network, gpus).step(&job).seconds, fits))
}
