//! `reliability`: how often a job on the whole cluster stops, what that costs, and what to stock.

mod answer;
mod method;
mod pictures;
mod remedies;
mod view;

use fabricalc_cluster::design;
use fabricalc_cluster::reliability::census::{Census, can_fail_over};
use fabricalc_cluster::reliability::slowing;
use fabricalc_cluster::training::request::{Open, Unfit};
use fabricalc_fabric::live::LiveFabric;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::codes;
use fabricalc_model::finding::{Code as _, Findings};
use fabricalc_model::training::Job;
use fabricalc_ordering::order::Order;

use self::answer::Input;
pub use self::answer::Reliability;
use crate::inputs::failures::{FitInput, RisksInput, StockInput};
use crate::inputs::matched::Matched;
use crate::inputs::{cluster, job, purchase, timing};
use crate::size::unmet;

codes!(
    enum Code {
        /// Failover is on, and a GPU has no port in another plane to fail over to.
        NoFailover = "no-failover",
        /// The job was made smaller to fit the cluster.
        SmallerJob = "smaller-job",
        /// The job loses most of its time.
        MostlyStopped = "mostly-stopped",
    }
);

impl Tool for Reliability {
    type Input = Input;

    const ABOUT: About = About {
        name: "reliability",
        title: "Reliability",
        question: Question::Predict,
        summary: "How often does the job stop, and what does that cost?",
        examples: &[
            "--gpus 16k --checkpoint-s 10 --restart-s 300",
            "--preset alibaba-hpn-dual-tor --gpus 15360 --flaps 20",
        ],
        files: None,
        codes: &[Code::MEANINGS, design::Code::MEANINGS],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let (order, copper, job) = prepare(input, context)?;
        let (design, cluster, risks) =
            (&order.sizing.design, &order.sizing.cluster, input.risks.risks());
        let census =
            Census::new(&LiveFabric::healthy(&cluster.graph), design.spec(), &|link| copper[link]);
        let outlook = risks.outlook(&census);
        let timed = (&job, input.timing.assumptions(), input.timing.conditions(&input.job));
        let slowings = slowing::measure(cluster, &census, &risks, timed, context.progress);
        if design.spec().has_failover && !can_fail_over(design.spec()) {
            let message =
                "Failover changes nothing here: it needs two planes, and two ports for each GPU.";
            context.findings.warn(Code::NoFailover, message);
        }
        if outlook.goodput < 0.5 {
            let message = "The job loses more than half of its time. Look at what would help, and \
                           check the rates and their units.";
            context.findings.warn(Code::MostlyStopped, message);
        }
        let spares =
            risks.spares(&census, input.purchase.stock.lead_s(), input.purchase.stock.confidence);
        Ok(Self {
            remedies: remedies::try_all(design, &census, &risks),
            run: outlook.simulate(input.timing.routing.seed),
            design: design.clone(),
            gpu_hour: input.risks.gpu_hour_price,
            job,
            risks,
            census,
            outlook,
            slowings,
            spares,
        })
    }

    fn vet(input: &Input, context: &mut Context) -> Result<(), Refusal> {
        prepare(input, context).map(drop)
    }

    fn results(&self) -> Results {
        self.all_results()
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(self, input, view);
        method::explain(self, view);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }

    fn place(field: &Field) -> Place {
        match field.name {
            _ if FitInput::fields().contains(&field) => Place::Main,
            _ if RisksInput::fields().contains(&field) || StockInput::fields().contains(&field) => {
                field.place
            }
            "seed" => Place::Figure,
            "floor" => Place::More("Cluster"),
            _ => timing::folded(field)
                .or(purchase::unlisted(field))
                .unwrap_or_else(|| cluster::place(field, &["gpus"])),
        }
    }
}

/// The design as it is ordered, which of its links are copper, and the job.
fn prepare(input: &Input, context: &mut Context) -> Result<(Order, Vec<bool>, Job), Refusal> {
    let mut description = input.cluster.description();
    description.gpu = input.timing.gpu.applied_to(description.gpu);
    let design = cluster::design(description)?;
    cluster::note_unused(&design, context);
    let job = fitted_job(input, design.hardware().gpus() as u32, &mut context.findings)?;
    let (spec, matched) = (design.spec().clone(), Matched::of(&context.form.values()?));
    let brief = input.purchase.brief(&input.cluster, &matched)?;
    let order = Order::new(design, &brief, &mut context.findings)
        .map_err(|own| unmet::explain(own, &spec, &brief))?;

    if input.risks.flaps == 0.0 {
        context.ignores(&["flap-s"], "no rate of flaps is given");
    }
    context.ignores(&["flows-per-pair"], "failures are weighed without hashing");
    let copper = order.copper_links(&brief);
    Ok((order, copper, job))
}

/// The job only shows what a failure does to a step, so one that is too large is no reason to refuse.
fn fitted_job(input: &Input, gpus: u32, findings: &mut Findings) -> Result<Job, Refusal> {
    let request = input.job.request()?;
    let fitted = request.job(gpus).or_else(|unfit| match unfit {
        Unfit::TooFewGpus { .. } if request.dp.is_none() => {
            let job = request.shrunk_to(gpus, Open::ALL).job(gpus)?;
            let message =
                format!("The job is timed at TP {} and PP {}, to fit these GPUs.", job.tp, job.pp);
            findings.info(Code::SmallerJob, message);
            Ok(job)
        }
        _ => Err(unfit),
    });
    fitted.map_err(job::refusal)
}
