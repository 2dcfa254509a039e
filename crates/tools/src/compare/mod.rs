//! `compare`: up to four designs side by side, under the same job on the same GPU.

mod input;
mod pinned;
mod view;

use fabricalc_cluster::comparison::{self, Yardstick};
use fabricalc_cluster::design;
use fabricalc_cluster::training::request;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::codes;
use fabricalc_model::finding::Code as _;
use fabricalc_model::transformer::Shape;

use self::input::Input;
use self::pinned::Pinned;
use crate::inputs::{cluster, job};
use crate::size;

codes!(
    enum Code {
        /// Nothing is pinned, so two examples are compared.
        Examples = "examples",
        /// A design is timed with another GPU than its own, so that only the fabrics differ.
        GpuHeld = "gpu-held",
    }
);

pub struct Compare {
    /// At least one.
    designs: Vec<Pinned>,
    shape: Shape,
}

impl Tool for Compare {
    type Input = Input;

    const ABOUT: About = About {
        name: "compare",
        title: "Compare designs",
        question: Question::Design,
        summary: "Which of these should I build?",
        examples: &["--a '#/v1/size' --b '#/v1/size?layout=rail-only' --model llama3-405b --pp 16"],
        files: None,
        codes: &[
            Code::MEANINGS,
            comparison::Code::MEANINGS,
            design::Code::MEANINGS,
            request::Code::MEANINGS,
        ],
    };

    fn run(
        input: &Input,
        Context { progress, findings, .. }: &mut Context,
    ) -> Result<Self, Refusal> {
        if !input.has_pins() {
            findings
                .info(Code::Examples, "Press \"Pin to compare\" in the designer to add your own.");
        }
        let (request, forms) = (input.job.request()?, input.designs());
        let (mut yardstick, count) =
            (Yardstick::new(request, input.timing.assumptions()), forms.len());
        let (mut designs, mut first) = (Vec::new(), None);
        for (name, form) in forms {
            progress(designs.len() as f64 / count as f64);
            let sized = size::input::Input::from_values(&form.values()?);
            let own = sized.cluster.description();
            let timed = input.with_gpu(&own, first.get_or_insert_with(|| own.clone()));
            if timed.gpu.name != own.gpu.name {
                let (timed, own) = (timed.gpu.name, own.gpu.name);
                let message = format!(
                    "Design {name} is timed with {timed} in place of its own {own}, so that only \
                     the fabrics differ."
                );
                findings.info(Code::GpuHeld, message);
            }
            let key = if input.has_pins() { name.to_lowercase() } else { "design".into() };
            let design = match cluster::linked_design(&key, timed) {
                Ok(design) => design,
                // The second example is ours, and need not suit every design.
                Err(_) if !input.has_pins() && !designs.is_empty() => continue,
                Err(refusal) => return Err(refusal),
            };
            let hardware = own.hardware(design.plan().nodes);
            let entry = yardstick.measure(name, design, &sized.parts.parts(), findings);
            designs.push(Pinned { name, form, hardware, entry });
        }
        Ok(Self { designs, shape: request.shape })
    }

    fn results(&self) -> Results {
        Results::default()
            .modelled("designs", self.designs.iter().map(Pinned::json).collect::<Vec<_>>())
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(&self.designs, &self.shape, input, view);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }

    fn place(field: &Field) -> Place {
        job::folded(field).unwrap_or(field.place)
    }
}
