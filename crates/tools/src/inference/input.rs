//! The inputs of `inference`.

use fabricalc_cluster::serving::Request;
use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::values::Values;
use fabricalc_model::read::Unit;
use fabricalc_model::units::Gbps;

use crate::inputs::cluster::{ClusterInput, optional_gpus};
use crate::inputs::gpu::GpuFigures;
use crate::inputs::model::ModelInput;

const SERVING: &str = "Serving";

const fn slo(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Plain("ms"), 0.1, 1e7, default)
}

/// A GPU's own ports together, or the one that it shares.
fn nic_rate(values: &Values) -> Option<f64> {
    let hardware = ClusterInput::from_values(values).description().hardware(1);
    Some(hardware.gpu_network_rate().0.max(hardware.nic_rate.0))
}

inputs! {
    pub struct Input {
        ..model: ModelInput,
        ..cluster: ClusterInput,
        ..gpu: GpuFigures,
        /// The GPUs of the whole cluster, which the instances must fit in; by default as many as
        /// they need.
        gpus: Option<u32> = optional_gpus(),
        /// The mean length of a prompt.
        prompt_tokens: u32 = Field::count("Prompt tokens", 1, 1 << 24, "4096"),
        /// The mean length of an answer.
        output_tokens: u32 = Field::count("Output tokens", 1, 1 << 17, "256"),
        /// Requests arrive at random at this mean rate.
        requests_per_s: f64 = Field::number("Requests", Unit::Plain("/s"), 0.001, 1e6, "24"),
        /// Copies of the model; both ways of serving get the same number.
        instances: u32 = Field::count("Instances", 2, 256, "8"),
        /// The longest acceptable time to a request's first token.
        ttft_slo_ms: f64 = slo("First token within", "1000"),
        /// The longest acceptable mean time for each later token.
        tpot_slo_ms: f64 = slo("Each token within", "15"),
        /// Instances that only prefill when disaggregated; by default the best number tried.
        prefill_instances: Option<u32> =
            Field::count("Prefill instances", 1, 255, "auto").optional(),
        /// The rate at which a prefill instance sends caches; by default that of one GPU's NIC.
        kv_link_gbps: Gbps =
            Field::number("KV link", Unit::Gbps, 0.01, 1e6, "400").derived(nic_rate),
        /// GPUs in an instance; by default 8, or more if the model needs them.
        tp: Option<u32> =
            Field::count("GPUs per instance", 1, 1024, "auto").optional().under(SERVING),
        /// The share of peak memory bandwidth reached while decoding: your assumption.
        memory_utilisation: f64 =
            Field::number("Memory utilisation", Unit::Fraction, 0.01, 1.0, "0.7").under(SERVING),
        /// Lengths are spread evenly within this share of their means.
        length_spread: f64 =
            Field::number("Length spread", Unit::Fraction, 0.0, 1.0, "0.5").under(SERVING),
        /// Seeds the arrivals and lengths, which are the same for both ways of serving.
        seed: u32 = Field::seed("1").under(SERVING),
    }
}

impl Input {
    pub fn request(&self) -> Result<Request, Refusal> {
        let Self {
            instances,
            requests_per_s,
            prompt_tokens,
            output_tokens,
            length_spread,
            seed,
            ..
        } = *self;
        if let Some(prefillers) = self.prefill_instances.filter(|&count| count >= instances) {
            let message = format!("{prefillers} of {instances} instances leave none to decode");
            return Err(Refusal::of("prefill-instances", message).try_values([instances - 1]));
        }
        Ok(Request {
            shape: self.model.shape()?,
            instances,
            gpus_per_instance: self.tp,
            requests_per_s,
            prompt_tokens,
            output_tokens,
            length_spread,
            kv_link: self.kv_link_gbps,
            ttft_slo_s: self.ttft_slo_ms / 1e3,
            tpot_slo_s: self.tpot_slo_ms / 1e3,
            utilisation: self.gpu.utilisation,
            memory_utilisation: self.memory_utilisation,
            seed,
        })
    }
}
