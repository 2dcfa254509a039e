//! `han`: what Open MPI does with a HAN rules file, and a safe one for the user's cluster.

mod case;
mod findings;
mod input;
mod map;
mod view;

use fabricalc_cluster::design::Design;
use fabricalc_han::names::Component;
use fabricalc_han::notes::Lint;
use fabricalc_han::read::Fate;
use fabricalc_han::{text, write};
use fabricalc_kit::context::Context;
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Files, Question, Takes, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::finding::Code;
use fabricalc_model::show;
use fabricalc_model::units::Gbs;

use self::case::Case;
use self::input::Input;
use crate::inputs::cluster;

/// Real rules files run to a few kilobytes.
const LARGEST_FILE: usize = 1 << 20;

/// A link carries a file of this length even if it is not yet a rules file, as one being typed is
/// not.
const LONGEST_DRAFT: usize = 200;

pub struct Han {
    case: Case,
    design: Option<Design>,
}

/// Whether a file that was dropped on another tool belongs here.
pub fn is_rules_file(file: &File) -> bool {
    let is_small = file.bytes.len() <= LARGEST_FILE;
    let looks_like_one =
        || text::looks_like_rules(fabricalc_model::text::decode(&file.bytes).as_bytes());
    file.name.ends_with(".rules") || is_small && looks_like_one()
}

impl Tool for Han {
    type Input = Input;

    const ABOUT: About = About {
        name: "han",
        title: "Open MPI rules",
        question: Question::Predict,
        summary: "What will Open MPI do with this HAN rules file?",
        examples: &[
            "my.rules --openmpi 4.1 --mca coll_han_priority=100",
            "my.rules --collective bcast --comm-size 64 --bytes 4KiB",
            "--nodes 16 --phase-overhead-us 50 --export rules > han.rules",
        ],
        files: Some(Files {
            label: "Your rules file, or none to generate one",
            help: "The file that coll_han_dynamic_rules_filename names. Links carry it without \
                   its comments",
            takes: Takes::Typed("1\nbcast 1\n  2 1\n    1 2\n      0 tuned\n      65536 han"),
            leads: true,
        }),
        codes: &[Lint::MEANINGS, findings::Code::MEANINGS],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let file = context.only_file()?;
        if let Some(file) = file {
            file.check()?;
            if file.bytes.len() > LARGEST_FILE {
                return Err(file.refusal(&"this is over 1 MiB, too large for a rules file"));
            }
        }
        let design = match &input.design {
            Some(link) => Some(cluster::linked_design("design", cluster::linked(link)?)?),
            None => None,
        };
        let case = Case::new(input, file.map(|file| file.bytes.clone()))?;
        findings::lints(&case, &mut context.findings);
        findings::obstacles(&case, &mut context.findings);
        carry(&case, context);
        context.export = input.export.map(|_| File::text(write::FILE_NAME, case.generated.clone()));
        Ok(Self { case, design })
    }

    fn results(&self) -> Results {
        let case @ Case { reading, mca, call, generated, .. } = &self.case;
        let decision = case.decide(*call);
        let is_han = decision.component == Component::Han;
        let algorithm = is_han.then(|| mca.algorithm(call.collective, decision.asked).name());
        let decided = case.decision_basis();
        Results::default()
            .with(case.file_basis(), "valid", reading.fate == Fate::Loaded)
            .exact("collective", call.collective.name())
            .exact("comm_size", call.comm_size)
            .with(decided, "component", decision.component.name())
            .with(decided, "source", if decision.rule.is_some() { "file" } else { "mca" })
            .with(decided, "algorithm", algorithm)
            .with(decided, "line", decision.rule.map(|rule| rule.line))
            .with(decided, "consulted", case.is_consulted())
            .with(decided, "usable", case.can_be_served_by(decision.component))
            .with(case.file_basis(), "lints", case.lints())
            .modelled("generated", generated)
            .exact("flags", write::flags(mca).join(" "))
            .modelled("export", None::<String>)
    }

    fn present(&self, input: &Input, view: &mut View) {
        view.hardware = self.hardware_line(input);
        view::present(&self.case, view);
    }
}

impl Han {
    fn hardware_line(&self, input: &Input) -> String {
        let nodes = show::counted(input.nodes, "node");
        let ranks = format!("{nodes} of {}", show::counted(input.gpus_per_node, "GPU"));
        let Some(hardware) = self.design.as_ref().map(Design::hardware) else { return ranks };
        let line = cluster::hardware_line(&hardware);
        let rates = [hardware.scale_up_rate(), hardware.nic_rate.into()];
        if rates != [input.intra_gbs, input.inter_gbs].map(Gbs) {
            let [inside, between] = [input.intra_gbs, input.inter_gbs].map(Gbs);
            format!("{ranks}, at your own rates of {inside} in a node and {between} between nodes")
        } else if (hardware.nodes, hardware.gpus_per_node) == (input.nodes, input.gpus_per_node) {
            line
        } else {
            format!("{ranks}, with the rates of {line}")
        }
    }
}

/// Some other file, dropped here by mistake, may name machines outside its comments, and stays out
/// of the link.
fn carry(case: &Case, context: &mut Context) {
    let Some(bytes) = &case.given else { return };
    let bare = text::without_comments(bytes);
    if case.reading.fate != Fate::Discarded
        || bare.len() <= LONGEST_DRAFT
        || text::looks_like_rules(&bare)
    {
        context.carried = Some(File { name: write::FILE_NAME.into(), bytes: bare });
    } else {
        let message = "This does not look like a rules file, so the link will ask for it again.";
        context.findings.info(fabricalc_kit::codes::Code::LinkWithoutFile, message);
    }
}
