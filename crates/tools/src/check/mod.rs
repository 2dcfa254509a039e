//! `check`: whether the machine that was delivered is the one that was paid for.

mod bandwidth_view;
mod benchmark_view;
mod delivery_view;
mod fabric_pictures;
mod fabric_scene;
mod fabric_view;
mod fleet_view;
mod input;
mod intake;
mod invented;
mod node_view;
mod parts;
mod samples;
mod welcome;

use fabricalc_acceptance::atlas::Atlas;
use fabricalc_acceptance::case::Case;
use fabricalc_acceptance::codes as acceptance;
use fabricalc_acceptance::coverage::Verdict;
use fabricalc_acceptance::delivery::{Delivery, Examination};
use fabricalc_acceptance::evidence::{Evidence, Recognised};
use fabricalc_cluster::design::Design;
use fabricalc_kit::context::Context;
use fabricalc_kit::file::File;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Files, Question, Takes, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::choice::Choice;
use fabricalc_model::codes;
use fabricalc_model::finding::{Code as _, Findings};

use self::input::{Export, HintsInput, Input};
use self::parts::Parts;
use self::samples::Sample;
use crate::inputs::cluster;

codes!(
    enum Code {
        /// The files are an invented sample.
        Invented = "invented",
    }
);

/// The hints that say what was ordered, and so bear on more than a benchmark's log.
const ORDERED: [&str; 4] = ["nodes", "nics_per_node", "nic_gbps", "oversubscription"];
const ORDERED_GPUS: [&str; 3] = ["gpu", "gpus_per_node", "scale_up_gbs"];

pub struct Check {
    /// What these files are held to, or before there are any, what they would be.
    design: Option<Design>,
    sample: Option<Sample>,
    files: Vec<Recognised>,
    /// Whether hosts told of their own parts, which only the punch list and the grid show.
    has_hosts_facts: bool,
    has_plan: bool,
    parts: Parts,
    delivery: Delivery,
}

impl Tool for Check {
    type Input = Input;

    const ABOUT: About = About {
        name: "check",
        title: "Check a machine",
        question: Question::Check,
        summary: "Is the machine I was given the one I paid for?",
        examples: &[
            "--export collector > collect.sh",
            "delivery/ --design '#/v1/size?gpus=512'",
            "delivery.tar.gz --export punch-list > punch-list.csv",
            "topo.txt p2p.txt --group 0,1",
        ],
        files: Some(Files {
            label: "Captures and logs",
            help: "What your tools printed, recognised by content: files of up to 32 MB, folders, \
                   .zip or .tar.gz",
            takes: Takes::Several,
            leads: true,
        }),
        codes: &[Code::MEANINGS, acceptance::Code::MEANINGS],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let design = input
            .design
            .as_deref()
            .map(|link| cluster::linked_design("design", cluster::linked(link)?));
        let design = design.transpose()?;
        let sample = choose_sample(input, context);
        let evidence = match sample {
            Some(sample) => intake::gather(&sample.files(), context.progress)?,
            None => intake::gather(context.files, context.progress)?,
        };
        let mut hints = input.hints.hints(design.as_ref());
        if let Some(sample) = sample {
            context
                .findings
                .info(Code::Invented, "This sample is invented. It describes no real machine.");
            hints = sample.with_its_hardware(hints);
        }
        let wired = hints
            .design
            .filter(|_| evidence.fabrics.main().is_some())
            .map(|design| design.wire(&mut Findings::default()).graph);
        let designed = wired.as_ref().or_else(|| evidence.fabrics.plan_without_names());
        let case = Case { evidence: &evidence, atlas: Atlas::new(&evidence), hints, designed };
        let machines = evidence.machines();
        let examination = Examination::new(&case, &machines, input.node.map(|node| node as usize));
        let (parts, notes) = Parts::new(examination, &machines, input, &evidence)?;
        let delivery = Delivery::conclude(notes, &evidence, &mut context.findings);
        if !context.files.is_empty() {
            context.carried = intake::anonymous(&evidence, &machines);
        }
        context.export =
            input.export.map(|export| export_of(export, &delivery, &evidence)).transpose()?;
        if !context.files.is_empty() || input.sample.is_some() {
            note_unused(input, &evidence, &parts, sample.is_some(), context);
        }

        let (has_hosts_facts, has_plan) =
            (evidence.has_hosts_facts(), !evidence.fabrics.plans.is_empty());
        Ok(Self {
            design,
            sample,
            files: evidence.recognised,
            has_hosts_facts,
            has_plan,
            parts,
            delivery,
        })
    }

    fn results(&self) -> Results {
        let results = Results::default()
            .exact("hardware", self.design.as_ref().map(|design| design.hardware().to_string()))
            .read("verdict", self.delivery.verdict)
            .read("punch_list", &self.delivery.items)
            .read("coverage", delivery_view::coverage_result(&self.delivery))
            .read("files", &self.files);
        self.parts.add_to(results)
    }

    fn present(&self, input: &Input, view: &mut View) {
        if let Some(design) = &self.design {
            let whose = if self.sample.is_some() || self.files.is_empty() {
                "Your own files will be"
            } else {
                "The files are"
            };
            view.hardware =
                format!("{whose} held to {}", cluster::hardware_line(&design.hardware()));
        }
        if self.files.is_empty() {
            view.say("Collect what the machine says of itself, and give it here for a verdict.");
            return welcome::present(view);
        }
        if self.sample == Some(Sample::Delivery) {
            view.say("An invented delivery.");
            view.uses("sample", Sample::Delivery.label());
        }
        view.say(&delivery_view::sentence(&self.delivery));
        let is_unordered =
            self.design.is_none() && input.hints.nic_gbps.is_none() && !self.has_plan;
        if self.delivery.verdict == Verdict::Accept
            && is_unordered
            && (self.has_hosts_facts || self.parts.fabric.is_some())
        {
            view.say(
                "No design was given, so what is slow or absent everywhere alike would not show.",
            );
        }
        delivery_view::punch_list(&self.delivery, view);
        // One kind of capture speaks for itself. Several would all speak at once.
        if self.parts.count() == 1 && !self.has_hosts_facts {
            self.parts.present(&self.delivery, view);
            delivery_view::coverage(&self.delivery, view);
        } else {
            delivery_view::coverage(&self.delivery, view);
            if self.sample.is_some() {
                welcome::present(view);
            }
            let sentence = view.sentence.clone();
            self.parts.present(&self.delivery, view);
            (view.sentence, view.key_figures) = (sentence, Vec::new());
            delivery_view::key_figures(&self.delivery, &self.files, view);
        }
        view.leave_out(&["Whatever the files do not show: firmware, the IOMMU, routing, and how \
                          the machine behaves when it is hot or busy."]);
    }
}

/// The page opens on an example. A script that is given no file must not get an invented verdict.
fn choose_sample(input: &Input, context: &mut Context) -> Option<Sample> {
    if !context.files.is_empty() {
        return None;
    }
    if input.sample.is_none() && context.is_on_show {
        context.link_says("sample", Sample::Delivery.name().into());
        return Some(Sample::Delivery);
    }
    input.sample
}

fn export_of(export: Export, delivery: &Delivery, evidence: &Evidence) -> Result<File, Refusal> {
    match export {
        Export::Collector => Ok(File::text("collect.sh", welcome::COLLECTOR.into())),
        Export::PunchList if evidence.is_empty() => {
            Err(Refusal::of("export", "\"punch-list\" needs files to check".into()))
        }
        Export::PunchList => Ok(delivery_view::csv(delivery)),
    }
}

/// Says which inputs these files have no use for.
fn note_unused(
    input: &Input,
    evidence: &Evidence,
    parts: &Parts,
    is_sample: bool,
    context: &mut Context,
) {
    if !is_sample {
        context.replaces(&["sample"], "your own files are read");
    }
    let is_held = evidence.has_hosts_facts() || parts.fabric.is_some();
    if parts.benchmark.is_none() {
        let hints = HintsInput::fields().iter().map(|field| field.name);
        let has_gpus = evidence.has_hosts_facts() || parts.node.is_some();
        let is_used = |name: &&str| {
            is_held && ORDERED.contains(name) || has_gpus && ORDERED_GPUS.contains(name)
        };
        let unused: Vec<&str> = hints.filter(|name| !is_used(name)).collect();
        context.ignores(&unused, "there is no benchmark log");
    }
    if parts.fabric.is_none() {
        context.ignores(&["show-leaf"], "there is no capture of a fabric");
    }
    if input.design.is_some() && is_sample {
        context.ignores(&["design"], "the sample has its own invented hardware");
    }
    if parts.node.is_none() {
        context.ignores(&["group-size"], "there is no topology of a node");
    }
    if parts.node.is_none() && parts.bandwidth.is_none() {
        context.ignores(&["node"], "there is no capture of a node");
    }
}
