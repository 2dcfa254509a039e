//! `inference`: serving with prefill and decode together against apart, on the same GPUs.

mod input;
pub mod measured;
mod method;
mod view;

use fabricalc_cluster::hardware::Hardware;
use fabricalc_cluster::serving::contest::{self, Contest};
use fabricalc_cluster::serving::frontier::Frontier;
use fabricalc_cluster::serving::remarks;
use fabricalc_cluster::support;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Files, Filling, Question, Takes, Tool};
use fabricalc_kit::view::{Annotate, Content, View};
use fabricalc_model::finding::Code as _;
use fabricalc_model::fit::BANDS;
use fabricalc_model::serving::Service;
use fabricalc_model::show;
use fabricalc_model::units::Gbps;

use self::input::Input;
use crate::evidence::{self, Comparison};
use crate::inputs::gpu::GpuFigures;
use crate::inputs::{cluster, model};

pub struct Inference {
    hardware: Hardware,
    service: Service,
    /// The KV link's own rate, which the fabric may not give it.
    line_rate: Gbps,
    /// `None` where an instance cannot hold one request, as is the next.
    contest: Option<Contest>,
    /// Of the aggregated time per token.
    band: Option<[f64; 2]>,
    nearest: Vec<Comparison>,
}

impl Tool for Inference {
    type Input = Input;

    const ABOUT: About = About {
        name: input::TOOL,
        title: "Inference",
        question: Question::Predict,
        summary: "Should prefill and decode share their GPUs?",
        examples: &[
            "--model llama3-70b --prompt-tokens 8k --kv-link-gbps 100",
            "--model deepseek-v3 --precision fp8 --gpu H200 --ep 32 --concurrency 256 --output-tokens 1k --ttft-slo-ms 3000 --tpot-slo-ms 50",
            "config.json --tp 4 --ttft-slo-ms 400 --tpot-slo-ms 50",
        ],
        files: Some(Files {
            label: "Or a model's config.json",
            help: "A Hugging Face config.json sets the model's shape",
            takes: Takes::One,
            leads: false,
        }),
        codes: &[contest::Code::MEANINGS, remarks::Code::MEANINGS, support::Code::MEANINGS],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let (service, hardware) = service_on_hardware(input, context)?;
        input.note_unused(context);
        let Context { progress, findings, .. } = context;
        let contest = Contest::new(&service, input.prefill_instances, progress, findings);
        let doubts = remarks::note(&service, &hardware, input.kv_link_gbps, findings);
        let band = doubts.band(BANDS.serving);
        if let Some(contest) = &contest {
            remarks::note_winner(&service, contest, band, findings);
        }
        let together = contest.as_ref().map(|contest| contest.aggregated);
        // Little's law gives the requests that are being decoded.
        let batch = together.map_or(1.0, |own| {
            let decoding_s = own.tpot_s.mean * f64::from(service.lengths.output);
            own.throughput_per_s * decoding_s / f64::from(service.instances)
        });
        Ok(Self {
            hardware,
            service,
            line_rate: input.kv_link_gbps,
            contest,
            band: together.map(|own| band.around(own.tpot_s.mean)),
            nearest: evidence::nearest(&measured::TRIALS, &measured::traits(&service, batch)),
        })
    }

    fn vet(input: &Input, context: &mut Context) -> Result<(), Refusal> {
        service_on_hardware(input, context).map(drop)
    }

    fn results(&self) -> Results {
        let (service, contest) = (&self.service, self.contest.as_ref());
        let (instance, prompt) = (&service.instance, f64::from(service.lengths.prompt));
        let at_line_rate = Service { kv_link: self.line_rate, ..*service };
        Results::default()
            .exact("hardware", self.hardware.to_string())
            .exact("model", model::label(&instance.shape))
            .exact("kv_bytes_per_token", instance.kv_bytes_per_token() as u64)
            .exact("kv_bytes_per_prompt", instance.kv_bytes_per_token() * prompt)
            .modelled("kv_transfer_s", at_line_rate.transfer_s(prompt))
            .modelled("kv_fabric_transfer_s", service.transfer_s(prompt))
            .modelled("kv_capacity_tokens", instance.kv_capacity_tokens())
            .exact("gpus", service.gpus())
            .modelled("winner", contest.map(|contest| contest.winner))
            .modelled("aggregated", contest.map(|contest| contest.aggregated))
            .modelled("tpot_low_s", self.band.map(|[low_s, _]| low_s))
            .modelled("tpot_high_s", self.band.map(|[_, high_s]| high_s))
            .modelled("disaggregated", contest.map(|contest| contest.split.outcome))
            .modelled("prefill_instances", contest.map(|contest| contest.split.prefill_instances))
            .modelled("splits", contest.map_or(&[][..], |contest| &contest.splits))
            .modelled("rates", contest.map_or(&[][..], |contest| &contest.rates))
            .modelled("frontier", contest.map(|_| Frontier::new(service)))
            .modelled("nearest_runs", &self.nearest)
    }

    fn present(&self, _: &Input, view: &mut View) {
        let Self { hardware, service, .. } = self;
        view.hardware = cluster::hardware_line(hardware);
        GpuFigures::show_in_use(&hardware.gpu, view);
        view.uses("scale-up-gbs", hardware.scale_up_rate());
        view.uses("tp", service.instance.tp);
        if u64::from(service.gpus()) > hardware.gpus() {
            view.say("The cluster is too small for these instances.");
        }
        if service.instance.engine.replaces_the_model() {
            let cleared = ["utilisation", "memory-utilisation"].map(|key| (key, "auto".into()));
            view.block("Assumed figures", Content::Nothing)
                .caption("A utilisation is given, and takes the fitted one's place. Older links all give one.")
                .open("Use the fitted model", input::TOOL, &cleared);
        }
        if let (Some(contest), Some(band)) = (&self.contest, self.band) {
            view::present_contest(service, contest, band, view);
            evidence::present_nearest(&self.nearest, "inference", view);
        } else {
            let gpus = show::counted(service.instance.gpus, "GPU");
            view.say(&format!("An instance of {gpus} cannot hold the model and one long request."));
        }
        view::present_cache(service, view);
        method::explain(service, view);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }

    fn place(field: &Field) -> Place {
        cluster::place(field, &["gpu"])
    }

    fn inputs_in(file: &File) -> Option<Result<Filling, Refusal>> {
        model::in_config(file)
    }
}

fn service_on_hardware(input: &Input, context: &Context) -> Result<(Service, Hardware), Refusal> {
    if let Some(file) = context.files.first() {
        return Err(file.refusal(&"this is not a model's config.json"));
    }
    let design = input.gpus.map(|_| cluster::design(input.description())).transpose()?;
    let site = input.site(design.as_ref());
    let service = input.request()?.on(&site);
    let needed = service.gpus().div_ceil(site.hardware.gpus_per_node);
    let nodes = design.as_ref().map_or(needed, |_| site.hardware.nodes);
    Ok((service, Hardware { nodes, ..site.hardware }))
}
