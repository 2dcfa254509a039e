//! `inference`: serving with prefill and decode together against apart, on the same GPUs.

mod input;
mod view;

use fabricalc_cluster::hardware::Hardware;
use fabricalc_cluster::serving::{self, Contest};
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::finding::Code as _;
use fabricalc_model::serving::Service;
use fabricalc_model::{codes, show};

use self::input::Input;
use crate::inputs::{cluster, model};

codes!(
    enum Code {
        /// The instances need more GPUs than the cluster has.
        TooFewGpus = "too-few-gpus",
    }
);

pub struct Inference {
    hardware: Hardware,
    service: Service,
    /// `None` where an instance cannot hold one request.
    contest: Option<Contest>,
}

impl Tool for Inference {
    type Input = Input;

    const ABOUT: About = About {
        name: "inference",
        title: "Inference",
        question: Question::Predict,
        summary: "Should prefill and decode share their GPUs?",
        examples: &[
            "--model llama3-70b --prompt-tokens 8k --kv-link-gbps 100",
            "--ttft-slo-ms 400 --tpot-slo-ms 50",
        ],
        files: None,
        codes: &[Code::MEANINGS, serving::Code::MEANINGS],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let (service, hardware) = service_on_hardware(input)?;
        if input.gpus.is_none() {
            cluster::ignore_fabric(context);
        }
        let Context { progress, findings, .. } = context;
        if u64::from(service.gpus()) > hardware.gpus() {
            let (needed, there) = (show::count(service.gpus()), show::count(hardware.gpus()));
            findings.warn(
                Code::TooFewGpus,
                format!("These instances need {needed} GPUs, and the cluster has {there}."),
            );
        }
        let contest = Contest::new(&service, input.prefill_instances, progress, findings);
        Ok(Self { hardware, service, contest })
    }

    fn vet(input: &Input, _: &mut Context) -> Result<(), Refusal> {
        service_on_hardware(input).map(drop)
    }

    fn results(&self) -> Results {
        let (service, contest) = (&self.service, self.contest.as_ref());
        let (shape, prompt) = (&service.instance.shape, f64::from(service.prompt_tokens));
        Results::default()
            .exact("hardware", self.hardware.to_string())
            .exact("model", model::label(shape))
            .exact("kv_bytes_per_token", shape.kv_bytes_per_token() as u64)
            .exact("kv_bytes_per_prompt", shape.kv_bytes_per_token() * prompt)
            .modelled("kv_transfer_s", service.transfer_s(prompt))
            .modelled("kv_capacity_tokens", service.instance.kv_capacity_tokens())
            .exact("gpus", service.gpus())
            .modelled("winner", contest.map(|contest| contest.winner))
            .modelled("aggregated", contest.map(|contest| contest.aggregated))
            .modelled("disaggregated", contest.map(|contest| contest.split.outcome))
            .modelled("prefill_instances", contest.map(|contest| contest.split.prefill_instances))
            .modelled("splits", contest.map_or(&[][..], |contest| &contest.splits))
            .modelled("rates", contest.map_or(&[][..], |contest| &contest.rates))
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(&self.hardware, &self.service, self.contest.as_ref(), input, view);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }

    fn place(field: &Field) -> Place {
        cluster::place(field, &["gpu"])
    }
}

fn service_on_hardware(input: &Input) -> Result<(Service, Hardware), Refusal> {
    let mut description = input.cluster.description();
    description.gpu = input.gpu.applied_to(description.gpu);
    let service = input.request()?.on(&description.gpu);
    let hardware = match input.gpus {
        Some(_) => cluster::design(description)?.hardware(),
        None => description.hardware(service.gpus().div_ceil(description.spec.gpus_per_node)),
    };
    Ok((service, hardware))
}
