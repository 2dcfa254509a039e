//! `train`: a training job's step on the cluster.

pub mod input;
pub mod measured;
mod method;
mod options_view;
mod picture;
mod scaling;
mod timeline;
mod view;

use fabricalc_cluster::training::bench::Bench;
use fabricalc_cluster::training::options::{self, Layouts, Tapering};
use fabricalc_cluster::training::outcome::{self, Outcome};
use fabricalc_cluster::training::step::Tier;
use fabricalc_cluster::training::{request, traffic};
use fabricalc_cluster::{captured, design, routing, support};
use fabricalc_fabric::load::router::Router;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Files, Filling, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::finding::Code as _;
use fabricalc_model::training::{Dimension, Job};
use fabricalc_model::{codes, show};

use self::input::Input;
use crate::evidence::{self, Comparison};
use crate::fabric::subject::{self, CAPTURE, Subject};
use crate::inputs::timing::TimingInput;
use crate::inputs::{cluster, job, measured_on, model};

codes!(
    enum Code {
        /// The step is timed with these parts failed.
        Failures = "failures",
    }
);

pub struct Train {
    subject: Subject,
    outcome: Outcome,
    layouts: Layouts,
    /// Empty for a captured fabric, which cannot be designed again.
    taperings: Vec<Tapering>,
    nearest: Vec<Comparison>,
    tokens: f64,
    /// Where this very scenario is the one that the user timed, the link that would keep it so.
    link_to_keep: Option<String>,
}

impl Tool for Train {
    type Input = Input;

    const ABOUT: About = About {
        name: input::TOOL,
        title: "Training",
        question: Question::Predict,
        summary: "How long is a step on this fabric?",
        examples: &[
            "--gpus 16k --model llama3-405b --pp 16 --interleave auto --order tp,cp,dp,pp --tokens 15T",
            "--model deepseek-v3 --tp 1 --pp 16 --ep 64 --routing ecmp --placement scattered",
            "config.json --gpus 512 --precision fp8",
            "--gpus 2048 --measured-step-s 31 --measured-on '#/v2/train?gpus=512'",
        ],
        files: Some(Files {
            label: "A model's config.json, or a captured fabric",
            help: "A Hugging Face config.json sets the model. The output of ibnetdiscover or \
                   iblinkinfo, a cabling plan or a Slurm topology takes the design's place",
            ..CAPTURE
        }),
        codes: &[
            Code::MEANINGS,
            subject::Code::MEANINGS,
            captured::Code::MEANINGS,
            design::Code::MEANINGS,
            request::Code::MEANINGS,
            outcome::Code::MEANINGS,
            options::Code::MEANINGS,
            traffic::Code::MEANINGS,
            support::Code::MEANINGS,
            routing::Code::MEANINGS,
            fabricalc_cluster::scaling::Code::MEANINGS,
        ],
    };

    /// Megatron's order of ranks, and a bubble that does not hide everything else.
    const OPENS_WITH: &[(&str, &str)] = &[("order", "tp,cp,dp,pp"), ("interleave", "auto")];

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let ((subject, job), timed) = (job_on_fabric(input, context)?, scaling::linked(input)?);
        input.note_unused(context);
        let timing = TimingInput {
            routing: subject.routing(&input.timing.routing, context),
            ..input.timing.clone()
        };
        let (fabric, conditions) = (subject.fabric(), timing.conditions(&input.job));
        let mut bench =
            Bench::new(&subject.cluster, &fabric, input.timing.assumptions(), conditions);
        let (mut outcome, mut link_to_keep) = (Outcome::new(&bench, job), None);
        let Context { progress, findings, form, .. } = context;
        if let Some(measured_s) = input.measured_step_s.filter(|_| outcome.step_s().is_some()) {
            link_to_keep =
                timed.is_none().then(|| measured_on::link(input::TOOL, form, &["measured-step-s"]));
            let modelled = timed.as_ref().map_or(Ok(outcome), scaling::outcome)?;
            bench.timer.assumptions.scale = scaling::scale(measured_s, &modelled, findings);
            outcome = Outcome::new(&bench, job);
        }
        if let Some(parts) = &input.fail.fail {
            findings.info(Code::Failures, format!("This is with {} failed.", show::quoted(parts)));
        }
        outcome.note(findings);
        if outcome.step.stages.iter().any(|stage| stage.tier > Tier::ScaleUp) {
            conditions.routing.note(&bench.router, findings);
        }

        let layouts = options::layouts(&bench, &input.job.request()?, &job, findings);
        let second_half = |done: f64| progress(done.midpoint(1.0));
        let taperings = subject.design.as_ref().map_or_else(Vec::new, |design| {
            options::taperings(design, &bench, &job, input.timing.ecmp(), &second_half, findings)
        });
        let nearest = evidence::nearest(&measured::TRIALS, &measured::traits(&job, &bench.timer));
        Ok(Self {
            subject,
            outcome,
            layouts,
            taperings,
            nearest,
            tokens: input.tokens,
            link_to_keep,
        })
    }

    fn vet(input: &Input, context: &mut Context) -> Result<(), Refusal> {
        job_on_fabric(input, context)?;
        scaling::linked(input).map(drop)
    }

    fn results(&self) -> Results {
        let outcome @ Outcome { job, step, memory, .. } = &self.outcome;
        let (mut bytes, mut tiers) = (Results::default(), Results::default());
        for dimension in Dimension::ALL {
            bytes = bytes.exact(dimension.name(), outcome.bytes_per_gpu(dimension).round());
            tiers = tiers.exact(dimension.name(), step.tier(dimension));
        }
        let training_s = outcome.tokens_per_s().map(|rate| self.tokens / rate);
        Results::default()
            .with(self.subject.basis(), "hardware", self.subject.cluster.hardware.to_string())
            .exact("model", model::label(&job.shape))
            .exact("ranks", job.ranks())
            .exact("dp", job.dp)
            .exact("batch", job.batch)
            .exact("interleave", job.interleave)
            .exact("parameters", job.shape.parameters())
            .exact("bubble_fraction", job.bubble_fraction())
            .part("bytes_per_gpu", bytes)
            .part("tier", tiers)
            .modelled("step_s", outcome.step_s())
            .modelled("step_low_s", outcome.band().map(|[low_s, _]| low_s))
            .modelled("step_high_s", outcome.band().map(|[_, high_s]| high_s))
            .modelled("tokens_per_s", outcome.tokens_per_s())
            .modelled("flops_fraction", outcome.flops_fraction())
            .modelled("training_s", training_s)
            .modelled("gpu_hours", training_s.map(|seconds| outcome.gpu_hours(seconds)))
            .modelled("scale", outcome.timer.assumptions.scale)
            .each(Basis::Modelled, step)
            .modelled("memory", memory)
            .modelled("valid_layouts", self.layouts.valid)
            .modelled("layouts", &self.layouts.quickest)
            .modelled("oversubscription", &self.taperings)
            .modelled("nearest_runs", &self.nearest)
    }

    fn present(&self, input: &Input, view: &mut View) {
        let (subject, outcome) = (&self.subject, &self.outcome);
        view::present(subject, outcome, input, self.link_to_keep.as_deref(), view);
        if view.with_pictures {
            picture::present(subject, outcome, input.job.seating(input.timing.routing.seed), view);
        }
        if outcome.step_s().is_some() {
            options_view::present_taperings(
                &self.taperings,
                outcome,
                input.cluster.oversubscription,
                view,
            );
            view::present_stages(outcome, view);
            options_view::present_layouts(&self.layouts, outcome, input, view);
            evidence::present_nearest(&self.nearest, "training", view);
        }
        method::explain(outcome, view);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }

    fn place(field: &Field) -> Place {
        match field.name {
            "fail" => Place::More("Failures"),
            "routing" | "flows_per_pair" | "seed" => Place::More(job::NETWORK),
            _ => cluster::place(field, &["gpus", "gpu"]),
        }
    }

    fn inputs_in(file: &File) -> Option<Result<Filling, Refusal>> {
        model::in_config(file)
    }
}

fn job_on_fabric(input: &Input, context: &mut Context) -> Result<(Subject, Job), Refusal> {
    let subject = Subject::new(input.description(), &input.fail, context)?;
    input.timing.check_flows(&subject.cluster.hardware)?;
    subject.routing(&input.timing.routing, context).check(&Router::new(&subject.fabric()))?;
    let gpus = subject.cluster.hardware.gpus() as u32;
    let job = input.job.job(gpus, &mut context.findings)?;
    if let (Some(measured_s), None) = (input.measured_step_s, &input.measured_on) {
        scaling::check_possible(measured_s, &job, input)?;
    }
    Ok((subject, job))
}
