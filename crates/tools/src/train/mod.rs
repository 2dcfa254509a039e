//! `train`: a training job's step on the cluster.

mod input;
mod view;

use fabricalc_cluster::training::options::{self, Layouts, Tapering};
use fabricalc_cluster::training::outcome::{self, Outcome};
use fabricalc_cluster::training::step::Bench;
use fabricalc_cluster::training::{request, traffic};
use fabricalc_cluster::{captured, design};
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::finding::Code as _;
use fabricalc_model::training::{Dimension, Job};
use fabricalc_model::{codes, show};

use self::input::Input;
use crate::fabric::subject::{self, CAPTURE, Subject};
use crate::inputs::{cluster, job, model};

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
        files: Some(CAPTURE),
        codes: &[
            Code::MEANINGS,
            subject::Code::MEANINGS,
            captured::Code::MEANINGS,
            design::Code::MEANINGS,
            request::Code::MEANINGS,
            outcome::Code::MEANINGS,
            traffic::Code::MEANINGS,
        ],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let (subject, job) = job_on_fabric(input, context)?;
        let Context { progress, findings, .. } = context;
        let (hardware, fabric, assumptions) =
            (subject.cluster.hardware, subject.fabric(), input.timing.assumptions());
        let bench = Bench::new(&subject.cluster, &fabric, assumptions);
        let (outcome, layouts) = (Outcome::new(&bench, job), options::layouts(&bench, &job));
        if let Some(parts) = &input.fail.fail {
            findings.info(Code::Failures, format!("This is with {} failed.", show::quoted(parts)));
        }
        outcome.note(&hardware, findings);
        let second_half = |done: f64| progress(done.midpoint(1.0));
        let taperings = match &subject.design {
            Some(design) => options::taperings(design, &job, assumptions, &second_half),
            None => Vec::new(),
        };
        Ok(Self { subject, outcome, layouts, taperings })
    }

    fn vet(input: &Input, context: &mut Context) -> Result<(), Refusal> {
        job_on_fabric(input, context).map(drop)
    }

    fn results(&self) -> Results {
        let Outcome { job, step, memory } = &self.outcome;
        let (mut bytes, mut tiers) = (Results::default(), Results::default());
        for dimension in Dimension::ALL {
            bytes = bytes.exact(dimension.name(), step.bytes_per_gpu(dimension).round());
            tiers = tiers.exact(dimension.name(), step.tier(dimension));
        }
        Results::default()
            .with(self.subject.basis(), "hardware", self.subject.cluster.hardware.to_string())
            .exact("model", model::label(&job.shape))
            .exact("ranks", job.ranks())
            .exact("dp", job.dp)
            .exact("batch", job.batch)
            .exact("parameters", job.shape.parameters())
            .exact("bubble_fraction", job.bubble_fraction())
            .part("bytes_per_gpu", bytes)
            .part("tier", tiers)
            .modelled("step_s", self.outcome.step_s())
            .modelled("tokens_per_s", self.outcome.tokens_per_s())
            .each(Basis::Modelled, step)
            .modelled("memory", memory)
            .modelled("valid_layouts", self.layouts.valid)
            .modelled("layouts", &self.layouts.quickest)
            .modelled("oversubscription", &self.taperings)
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(&self.subject, &self.outcome, input, view);
        view::present_taperings(
            &self.taperings,
            &self.outcome,
            input.cluster.oversubscription,
            view,
        );
        if self.outcome.step_s().is_some() {
            let gpus = self.subject.cluster.hardware.gpus();
            view::present_layouts(&self.layouts, &self.outcome, input, gpus, view);
        }
        view::explain(&self.outcome, &self.subject.cluster.hardware, input, view);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }

    fn place(field: &Field) -> Place {
        if field.is("fail") {
            Place::More("Failures")
        } else {
            cluster::place(field, &["gpus", "gpu"])
        }
    }
}

fn job_on_fabric(input: &Input, context: &mut Context) -> Result<(Subject, Job), Refusal> {
    let mut description = input.cluster.description();
    description.gpu = input.timing.gpu.applied_to(description.gpu);
    let subject = Subject::new(description, &input.fail, context)?;
    let gpus = subject.cluster.hardware.gpus() as u32;
    let job = input.job.request()?.job(gpus, &mut context.findings).map_err(job::refusal)?;
    Ok((subject, job))
}
