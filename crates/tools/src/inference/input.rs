//! The inputs of `inference`.

use fabricalc_cluster::description::Description;
use fabricalc_cluster::design::Design;
use fabricalc_cluster::serving::request::{Request, Site};
use fabricalc_kit::context::Context;
use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::values::Values;
use fabricalc_model::fit::FITTED;
use fabricalc_model::read::Unit;
use fabricalc_model::serving::{Engine, Lengths, Load, Objectives};
use fabricalc_model::units::Gbps;

use crate::inputs::cluster::{self, ClusterInput, optional_gpus};
use crate::inputs::gpu::{GpuFigures, share};
use crate::inputs::model::ModelInput;

pub const TOOL: &str = "inference";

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
        requests_per_s: f64 = Field::number("Requests", Unit::Plain("/s"), 0.001, 1e6, "24").giving_way_to("concurrency"),
        /// Requests kept in flight on one instance, in place of a rate.
        concurrency: Option<u32> = Field::count("Concurrency", 1, 8192, "none").optional().under(SERVING),
        /// Copies of the model; both ways of serving get the same number.
        instances: u32 = Field::count("Instances", 2, 256, "8"),
        /// The longest acceptable time to a request's first token.
        ttft_slo_ms: f64 = slo("First token within", "1000"),
        /// The longest acceptable mean time for each later token.
        tpot_slo_ms: f64 = slo("Each token within", "25").in_first_links("15"),
        /// Instances that only prefill when disaggregated; by default the best number.
        prefill_instances: Option<u32> =
            Field::count("Prefill instances", 1, 255, "auto").optional(),
        /// The rate at which a prefill instance sends caches; by default that of one GPU's NIC.
        kv_link_gbps: Gbps =
            Field::number("KV link", Unit::Gbps, 0.01, 1e6, "400").derived(nic_rate),
        /// GPUs that split one request; by default 8, or with EP 1, and more if the model needs them.
        tp: Option<u32> = Field::count("Tensor (TP)", 1, 1024, "auto").optional().under(SERVING),
        /// GPUs among which an instance deals its experts. Each TP of them take their own requests.
        ep: u32 = Field::count("Expert (EP)", 1, 1024, "1").under(SERVING),
        /// The share of peak memory bandwidth reached while decoding; by default the fitted one.
        memory_utilisation: Option<f64> = share("Memory utilisation", 0.01).in_first_links("0.7"),
        /// Lengths are spread evenly within this share of their means.
        length_spread: f64 =
            Field::number("Length spread", Unit::Fraction, 0.0, 1.0, "0.5").under(SERVING),
        /// Seeds the arrivals and lengths, which are the same for both ways of serving.
        seed: u32 = Field::seed("1").under(SERVING),
    }
}

impl Input {
    pub fn request(&self) -> Result<Request, Refusal> {
        let Self { instances, tp, ep, memory_utilisation, seed, .. } = *self;
        if let Some(prefillers) = self.prefill_instances.filter(|&count| count >= instances) {
            let message = format!("{prefillers} of {instances} instances leave none to decode");
            return Err(Refusal::of("prefill-instances", message).try_values([instances - 1]));
        }
        let shape = self.model.shape()?;
        self.check_ep(shape.experts.map(|experts| experts.count))?;
        let GpuFigures { precision, software, utilisation, .. } = self.gpu;
        Ok(Request {
            shape,
            engine: Engine {
                precision,
                software,
                utilisation,
                memory_utilisation,
                constants: FITTED,
            },
            instances,
            tp,
            ep,
            load: self.concurrency.map_or(Load::Rate(self.requests_per_s), Load::Concurrency),
            lengths: Lengths {
                prompt: self.prompt_tokens,
                output: self.output_tokens,
                spread: self.length_spread,
            },
            objectives: Objectives {
                ttft_s: self.ttft_slo_ms / 1e3,
                tpot_s: self.tpot_slo_ms / 1e3,
            },
            kv_link: self.kv_link_gbps,
            seed,
        })
    }

    pub fn description(&self) -> Description {
        let description = self.cluster.description();
        Description { gpu: self.gpu.applied_to(description.gpu), ..description }
    }

    /// Without a design, its hardware is one node of the kind described.
    pub fn site<'a>(&self, design: Option<&'a Design>) -> Site<'a> {
        let hardware = design.map_or_else(|| self.description().hardware(1), Design::hardware);
        Site { hardware, design, oversubscription: self.cluster.oversubscription }
    }

    pub fn note_unused(&self, context: &mut Context) {
        if self.gpus.is_none() {
            cluster::ignore_fabric(context);
        }
        if self.concurrency.is_some() {
            context.ignores(&["requests-per-s"], "a concurrency is given in its place");
        }
    }

    fn check_ep(&self, experts: Option<u32>) -> Result<(), Refusal> {
        let ep = self.ep;
        let refuse =
            |why: String, fix: u32| Err(Refusal::of("ep", format!("{ep} {why}")).try_values([fix]));
        match (experts, self.tp) {
            _ if ep == 1 => Ok(()),
            (None, _) => refuse("needs a model with experts".into(), 1),
            (Some(experts), _) if ep > experts => {
                refuse(format!("is more than the {experts} experts"), experts)
            }
            (_, Some(tp)) if !ep.is_multiple_of(tp) => {
                refuse(format!("is not a multiple of TP {tp}"), ep.next_multiple_of(tp))
            }
            _ => Ok(()),
        }
    }
}
