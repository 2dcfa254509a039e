//! `size`: what to buy, and how it is wired.

mod export;
pub mod input;
mod method;
pub mod view;

use fabricalc_cluster::design;
use fabricalc_cluster::sizing::{self, Sizing};
use fabricalc_fabric::device::{Device, Name};
use fabricalc_fabric::graph::Graph;
use fabricalc_kit::context::Context;
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::finding::{Code as _, Findings};
use fabricalc_model::{codes, show};

use self::input::Input;
use crate::inputs::cluster;

codes!(
    enum Code {
        /// The switch whose ports were asked for is not in this fabric.
        NoSuchSwitch = "no-such-switch",
    }
);

/// A design with more links than this may take longer than a frame.
const MOST_QUICK_LINKS: u64 = 50_000;

pub struct Size {
    sizing: Sizing,
    selected: Option<Device>,
}

impl Tool for Size {
    type Input = Input;

    const ABOUT: About = About {
        name: "size",
        title: "Size a fabric",
        question: Question::Design,
        summary: "What do I buy, and can it be wired?",
        examples: &[
            "--gpus 16k --preset dgx-b200",
            "--gpus 3072 --oversubscription 3:1 --json",
            "--export cables > cables.csv",
        ],
        files: None,
        codes: &[Code::MEANINGS, design::Code::MEANINGS, sizing::Code::MEANINGS],
    };
    const IS_LIGHT: bool = true;

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let design = cluster::design(input.cluster.description())?;
        let sizing = Sizing::new(design, &input.parts.parts(), &mut context.findings);
        let selected = match &input.switch {
            Some(name) => select(&sizing.cluster.graph, name, &mut context.findings)?,
            None => None,
        };
        if sizing.design.plan().tiers() < 3 {
            let why = "only a design of three tiers has groups of spines";
            context.ignores(&["leaves-per-group", "spines-per-group"], why);
        }
        sizing::review(&sizing.design, &mut context.findings);

        Ok(Self { sizing, selected })
    }

    fn export(&self, input: &Input) -> Result<Option<File>, Refusal> {
        input.export.map(|export| export.write(&self.sizing)).transpose()
    }

    fn results(&self) -> Results {
        results(&self.sizing)
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(&self.sizing, self.selected, &input.parts, view);
        method::explain(&self.sizing, input, view);
    }

    fn is_slow(input: &Input) -> bool {
        input.export.is_some() || input.cluster.has_more_links_than(MOST_QUICK_LINKS)
    }
}

pub fn results(Sizing { cluster, survey, bill, .. }: &Sizing) -> Results {
    Results::default()
        .exact("hardware", cluster.hardware.to_string())
        .exact("gpus", cluster.hardware.gpus())
        .each(Basis::Exact, survey)
        .each(Basis::Exact, &bill.counts)
        .modelled("power_w", bill.power)
        .modelled("cost_usd", bill.cost)
        .modelled("bill", &bill.lines)
        // An export's text goes here when the report is asked for whole.
        .exact("export", ())
}

/// A switch that the fabric has shrunk past is only a warning, so that a selection never blocks
/// resizing.
fn select(graph: &Graph, text: &str, findings: &mut Findings) -> Result<Option<Device>, Refusal> {
    let Some(name) = text.parse::<Name>().ok().filter(|name| name.role.is_switch()) else {
        let message = format!("{} is not a switch's name", show::quoted(text));
        return Err(Refusal::of("switch", message).try_values(["leaf0"]));
    };
    let found = graph.find(name);
    if found.is_none() {
        let count = show::counted(graph.count(name.role), name.role.name());
        let message =
            format!("There is no {name} to show: this fabric has {count}, counted from 0.");
        findings.warn(Code::NoSuchSwitch, message);
    }
    Ok(found)
}
