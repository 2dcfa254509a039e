//! `compare`: up to four designs side by side, under the same job on the same GPU.

mod input;
mod pinned;
mod view;

use fabricalc_cluster::comparison::{self, Yardstick};
use fabricalc_cluster::design::{self, Design};
use fabricalc_cluster::hardware::Hardware;
use fabricalc_cluster::routing;
use fabricalc_cluster::training::request;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::form::Form;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::codes;
use fabricalc_model::finding::{Code as _, Findings, Level};
use fabricalc_model::transformer::Shape;
use fabricalc_ordering::brief::Brief;
use fabricalc_ordering::order::Order;
use fabricalc_ordering::review;

use self::input::Input;
use self::pinned::{Pinned, title};
use crate::inputs::matched::Matched;
use crate::inputs::{cluster, failures, timing};
use crate::size;

codes!(
    enum Code {
        /// Nothing is pinned, so two examples are compared.
        Examples = "examples",
        /// A design is timed with another GPU than its own, so that only the fabrics differ.
        GpuHeld = "gpu-held",
        /// A pinned design cannot be built, and is left out of the comparison.
        Unbuildable = "unbuildable",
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
            review::Code::MEANINGS,
            routing::Code::MEANINGS,
        ],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        if !input.has_pins() {
            let message = "Press \"Pin to compare\" in the designer to add your own.";
            context.findings.info(Code::Examples, message);
        }
        if input.own_gpus {
            context.ignores(&["gpu"], "each design is timed with its own");
        }
        let (request, candidates) = (input.job.request()?, candidates(input, context)?);
        let mut yardstick = Yardstick {
            request,
            assumptions: input.timing.assumptions(),
            conditions: input.timing.conditions(&input.job),
            risks: input.risks.risks(),
            money: input.risks.money(&input.years),
        };
        let (mut designs, count) = (Vec::new(), candidates.len());
        for Candidate { name, form, brief, hardware, design } in candidates {
            (context.progress)(designs.len() as f64 / count as f64);
            let label = input.label(name);
            let (title, mut own) = (title(name, &label), Findings::default());
            let spec = design.spec().clone();
            let order = Order::new(design, &brief, &mut own).map_err(|unmet| {
                let why = size::unmet::explain(unmet, &spec, &brief).message;
                Refusal::of(&key(name, input), format!("it cannot be built, because {why}"))
            })?;
            review::note_reach(&order, None, &mut own);
            own.0.retain(|finding| finding.level != Level::Info);
            context.findings.absorb(&format!("{title}: "), own);
            let copper = order.copper_links(&brief);
            let entry = yardstick.measure(
                &title,
                order.sizing,
                &|link| copper[link],
                &mut context.findings,
            );
            designs.push(Pinned { name, label, form, hardware, entry });
        }
        Ok(Self { designs, shape: request.shape })
    }

    fn vet(input: &Input, context: &mut Context) -> Result<(), Refusal> {
        input.job.request()?;
        candidates(input, context).map(drop)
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
        timing::folded(field).or(failures::folded(field)).unwrap_or(field.place)
    }
}

/// A design that can be built, with the GPU that it is to be timed with.
struct Candidate {
    name: &'static str,
    form: Form,
    brief: Brief,
    /// As it was described.
    hardware: Hardware,
    design: Design,
}

/// The input that holds the design with this letter.
fn key(letter: &str, input: &Input) -> String {
    if input.has_pins() { letter.to_lowercase() } else { "design".into() }
}

/// One that cannot be built is a fault, and a refusal only if no other is left.
fn candidates(input: &Input, context: &mut Context) -> Result<Vec<Candidate>, Refusal> {
    let (mut candidates, mut first, mut refusals) = (Vec::new(), None, Vec::new());
    for (name, form) in input.designs() {
        let values = form.values()?;
        let sized = size::input::Input::from_values(&values);
        let (own, title) = (sized.cluster.description(), title(name, &input.label(name)));
        let timed = input.with_gpu(&own, first.as_ref().unwrap_or(&own));
        let (brief, design) = match sized
            .brief(&Matched::of(&values))
            .and_then(|brief| Ok((brief, cluster::design(timed)?)))
        {
            Ok(buildable) => buildable,
            Err(Refusal { message, .. }) => {
                let why = format!("it cannot be built, because {message}");
                let key = key(name, input);
                // The second example is ours, and need not suit every design.
                if input.has_pins() {
                    context
                        .findings
                        .fault(Code::Unbuildable, format!("{title} is left out: {why}."));
                    context.ignores(&[&key], &why);
                }
                refusals.push(Refusal::of(&key, why));
                continue;
            }
        };
        let (hardware, timed) = (own.hardware(design.last_nodes()), design.hardware());
        if (timed.gpu.name, timed.scale_up_rate()) != (hardware.gpu.name, hardware.scale_up_rate())
        {
            let [timed, own] = [timed, hardware]
                .map(|own| format!("{} ({} scale-up)", own.gpu.name, own.scale_up_rate()));
            let message = format!(
                "{title} is timed with {timed} in place of its own {own}, so that only the \
                 fabrics differ."
            );
            context.findings.info(Code::GpuHeld, message);
        }
        input.timing.check_flows(&design.hardware())?;
        first.get_or_insert(own);
        candidates.push(Candidate { name, form, brief, hardware, design });
    }
    let has_lost_its_subject =
        !input.has_pins() && candidates.first().is_some_and(|own| own.name != "A");
    if candidates.is_empty() || has_lost_its_subject {
        return Err(refusals.swap_remove(0));
    }
    Ok(candidates)
}
