//! `load`: what a pattern of traffic gets from the fabric, which link limits it, and what failures
//! cost.

mod headline;
mod input;
mod view;

use fabricalc_cluster::load::demand::Demand;
use fabricalc_cluster::load::failures::{self, WorstFailure};
use fabricalc_cluster::load::hashing;
use fabricalc_cluster::load::outcome::{self, Outcome};
use fabricalc_cluster::routing::{self, Routing};
use fabricalc_cluster::training::{request, traffic};
use fabricalc_cluster::{captured, design};
use fabricalc_fabric::device::Device;
use fabricalc_fabric::failure::Failure;
use fabricalc_fabric::load::router::Router;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::finding::Code as _;

use self::input::Input;
use crate::fabric::subject::{self, CAPTURE, Subject};
use crate::inputs::routing::RoutingInput;
use crate::inputs::{cluster, timing};

/// With more links than this, an answer outlasts a frame or two.
const MOST_QUICK_LINKS: u64 = 20_000;

pub struct Load {
    subject: Subject,
    /// A switch in the network to draw.
    shown: Option<Device>,
    demand: Demand,
    routing: Routing,
    outcome: Outcome,
    worst_failures: Option<Vec<WorstFailure>>,
}

impl Tool for Load {
    type Input = Input;

    const ABOUT: About = About {
        name: "load",
        title: "Load and failures",
        question: Question::Predict,
        summary: "Which link limits the traffic, and what if a part dies?",
        examples: &[
            "--fail spine0 --worst-failures",
            "--layout dragonfly --pattern shift --routing valiant",
            "--pattern permutation --routing ecmp --flows-per-pair 16",
        ],
        files: Some(CAPTURE),
        codes: &[
            subject::Code::MEANINGS,
            captured::Code::MEANINGS,
            design::Code::MEANINGS,
            outcome::Code::MEANINGS,
            hashing::Code::MEANINGS,
            request::Code::MEANINGS,
            traffic::Code::MEANINGS,
            routing::Code::MEANINGS,
        ],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let subject = Subject::new(input.cluster.description(), &input.fail, context)?;
        let (cluster, fabric) = (&subject.cluster, subject.fabric());
        input.note_unused(context);
        let shown = input.show.as_ref().and_then(|name| match cluster.graph.read_part(name) {
            Ok(Failure::Device(name)) => cluster.graph.find(name),
            _ => None,
        });
        if let Some(switch) = shown.filter(|_| subject.design.is_none()) {
            context.link_says("show", cluster.graph.name(switch).to_string());
        }
        let shown = shown.filter(|switch| cluster.graph.switches().contains(switch));
        if input.show.is_some() && shown.is_none() {
            context.ignores(&["show"], "it is not a switch of this fabric, such as leaf0");
        }
        let (asked, router) = (subject.routing(&input.routing, context), Router::new(&fabric));
        asked.check(&router)?;
        let Context { progress, findings, .. } = context;
        let demand = input.demand(cluster, findings)?;
        let routing = asked.routing(input.seeds);
        let outcome = Outcome::new(cluster, &router, &demand, routing, progress, findings)
            .map_err(|too_many| input.routing.refusal(too_many))?;
        let ranked = input
            .worst_failures
            .then(|| failures::rank(cluster, &router, &demand, routing, progress));
        let worst_failures = ranked.transpose().map_err(|why| {
            Refusal::of("worst-failures", format!("on {why}")).try_values(["off"])
        })?;
        Ok(Self { subject, shown, demand, routing, outcome, worst_failures })
    }

    fn vet(input: &Input, context: &mut Context) -> Result<(), Refusal> {
        let worst_failures = input.worst_failures && !input.cluster.layout.is_tree();
        Self::run(&Input { worst_failures, seeds: 1, ..input.clone() }, context).map(drop)
    }

    fn results(&self) -> Results {
        let outcome = &self.outcome;
        Results::default()
            .with(self.subject.basis(), "hardware", self.subject.cluster.hardware.to_string())
            .modelled("throughput_fraction", outcome.throughput)
            .modelled("traffic_fraction", outcome.traffic_left)
            .modelled("ideal_throughput_fraction", outcome.ideal_throughput)
            .exact("disconnected_endpoints", outcome.stranded)
            .modelled("bottleneck", &outcome.bottleneck)
            .modelled("tiers", &outcome.classes)
            .modelled("ecmp", &outcome.hashed)
            .modelled("worst_failures", &self.worst_failures)
    }

    fn present(&self, input: &Input, view: &mut View) {
        headline::present(
            &self.subject,
            &self.demand,
            self.routing,
            &self.outcome,
            input.pattern,
            view,
        );
        view::present(&self.subject, &self.outcome, self.routing, self.shown, input, view);
        view::present_worst(self.worst_failures.as_deref(), view);
    }

    fn is_slow(input: &Input) -> bool {
        input.hashes()
            || !input.cluster.layout.is_tree()
            || input.worst_failures
            || input.cluster.has_more_links_than(MOST_QUICK_LINKS)
    }

    fn place(field: &Field) -> Place {
        if RoutingInput::fields().contains(&field) {
            return field.place;
        }
        timing::folded(field).unwrap_or_else(|| cluster::place(field, &["gpus"]))
    }
}
