//! `paths`: the shortest ways between two endpoints.

mod input;
mod picture;
mod stories;
mod view;

use fabricalc_cluster::paths::{self, Route};
use fabricalc_cluster::{captured, design};
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::finding::Code as _;

use self::input::Input;
use crate::fabric::subject::{self, CAPTURE, Subject};
use crate::inputs::cluster;

/// With more links than this, an answer outlasts a frame or two.
const MOST_QUICK_LINKS: u64 = 50_000;

pub struct Paths {
    subject: Subject,
    route: Route,
}

impl Tool for Paths {
    type Input = Input;

    const ABOUT: About = About {
        name: "paths",
        title: "Paths",
        question: Question::Predict,
        summary: "How does one endpoint reach another?",
        examples: &["--from node0:0 --to node1:1", "--to node32:0 --fail spine0"],
        files: Some(CAPTURE),
        codes: &[
            subject::Code::MEANINGS,
            captured::Code::MEANINGS,
            design::Code::MEANINGS,
            paths::Code::MEANINGS,
        ],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let subject = Subject::new(input.cluster.description(), &input.fail, context)?;
        let mut endpoint = |key, text: &Option<String>| {
            text.as_ref().map(|text| subject.endpoint(key, text, context)).transpose()
        };
        let (from, to) = (endpoint("from", &input.from)?, endpoint("to", &input.to)?);
        let findings = &mut context.findings;
        let (fabric, before) = (subject.fabric(), subject.before());
        let route =
            Route::new(&subject.cluster, &fabric, before.as_ref(), from.unwrap_or(0), to, findings);
        Ok(Self { subject, route })
    }

    fn results(&self) -> Results {
        Results::default()
            .with(self.subject.basis(), "hardware", self.subject.cluster.hardware.to_string())
            .each(Basis::Exact, &self.route.pair)
            .exact("healthy", &self.route.healthy)
            .exact("telling", &self.route.telling)
            .exact("disconnected_endpoints", self.route.stranded)
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(&self.subject, &self.route, input, view);
    }

    fn is_slow(input: &Input) -> bool {
        input.cluster.has_more_links_than(MOST_QUICK_LINKS)
    }

    fn place(field: &Field) -> Place {
        cluster::place(field, &["gpus"])
    }
}
