//! Published runs that the models are fitted to and held against, each with its source.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub source: &'static Source,
    pub name: &'static str,
    pub seconds: f64,
    /// What the model gives when it is fitted without any run from this source.
    pub left_out_s: f64,
    /// The hardware and the job, as the query of a link.
    pub inputs: &'static str,
}

#[derive(Debug, PartialEq)]
pub struct Source {
    /// As the tables spell it.
    pub key: &'static str,
    pub name: &'static str,
    /// Where it was published, with the commits that were read.
    pub reference: &'static str,
}

pub static TRAINING: LazyLock<Vec<Run>> = LazyLock::new(|| runs(include_str!("training.txt")));
pub static SERVING: LazyLock<Vec<Run>> = LazyLock::new(|| runs(include_str!("serving.txt")));
pub static COLLECTIVES: LazyLock<Vec<Run>> =
    LazyLock::new(|| runs(include_str!("collectives.txt")));

#[rustfmt::skip]
const SOURCES: &[Source] = &[
    source("mosaicml",        "MosaicML",              "github.com/mosaicml/llm-foundry, 8c8dd48f7"),
    source("nvidia-dgxc",     "NVIDIA DGX Cloud",      "github.com/NVIDIA/dgxc-benchmarking, 8f5cbb3799ea and 85d92846ecd5"),
    source("nvidia-bridge",   "Megatron Bridge",       "github.com/NVIDIA-NeMo/Megatron-Bridge, 067f987df"),
    source("megatron-2022",   "Korthikanti et al.",    "arxiv.org/abs/2205.05198, by way of github.com/calculon-ai/calculon, caa4b11"),
    source("mt-nlg",          "MT-NLG",                "arxiv.org/abs/2201.11990, as others quote it"),
    source("meta-llama3",     "Meta",                  "arxiv.org/abs/2407.21783, as others quote it"),
    source("torchtitan",      "TorchTitan",            "github.com/pytorch/torchtitan, b5bcd76c6"),
    source("amd-primus",      "AMD Primus",            "github.com/AMD-AGI/Primus, fd1eeabb"),
    source("hf-nanotron",     "Hugging Face",          "The Ultra-Scale Playbook, by way of github.com/vinjn/nanotron-ultrascale-playbook, 924e4d0"),
    source("inferencemax",    "InferenceMAX",          "github.com/ai-dynamo/aiconfigurator, 095f58a51; the origin is inferred from its labels"),
    source("argonne",         "Argonne",               "github.com/argonne-lcf/LLM-Inference-Bench, 4211f5d"),
    source("dstack",          "dstack",                "github.com/dstackai/benchmarks, 06c957a"),
    source("cscs-alps",       "CSCS Alps",             "github.com/boeschf/nccl-benchmark-on-alps-2025, 897cff4; medians of runs that vary severalfold"),
    source("coreweave-gb200", "CoreWeave GB200",       "github.com/coreweave/nccl-tests, cb86553"),
    source("coreweave-h100",  "CoreWeave H100",        "github.com/coreweave/nccl-tests, cb86553"),
    source("azure-h100",      "Azure ND H100 v5",      "a public blog post, whose address is not known"),
    source("nersc-perlmutter", "NERSC Perlmutter",     "github.com/sparticlesteve/nccl-benchmarking, 190882b"),
    source("oci-mi355x",      "Oracle Cloud MI355X",   "github.com/oracle-quickstart/oci-gpu-quickstarts, 6a0abdc"),
    source("oci-b300",        "Oracle Cloud B300",     "github.com/oracle-quickstart/oci-gpu-quickstarts, 6a0abdc"),
    source("nccl-issue-1531", "An NCCL user",          "github.com/NVIDIA/nccl/issues/1531; the GPUs are H800"),
];

const fn source(key: &'static str, name: &'static str, reference: &'static str) -> Source {
    Source { key, name, reference }
}

fn runs(table: &'static str) -> Vec<Run> {
    let rows = table.lines().filter(|line| !line.starts_with('#'));
    rows.map(|row| run(row).expect("the tables are well formed, as a test shows")).collect()
}

fn run(row: &'static str) -> Option<Run> {
    let cells: Vec<&str> = row.split(" | ").collect();
    let [key, name, seconds, left_out_s, inputs] = cells[..] else { return None };
    Some(Run {
        source: SOURCES.iter().find(|source| source.key == key)?,
        name,
        seconds: seconds.parse().ok()?,
        left_out_s: left_out_s.parse().ok()?,
        inputs,
    })
}
