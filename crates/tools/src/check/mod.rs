//! `check`: whether the machine that was delivered is the one that was paid for.

mod bandwidth_view;
mod benchmark_view;
mod fabric_pictures;
mod fabric_view;
mod fleet_view;
mod input;
mod node_view;
mod samples;
mod welcome;

use fabricalc_acceptance::benchmark::runs::Benchmark;
use fabricalc_acceptance::evidence::{Evidence, Machine};
use fabricalc_acceptance::fabric::built::Built;
use fabricalc_acceptance::node::bandwidth::Bandwidth;
use fabricalc_acceptance::node::fleet::Fleet;
use fabricalc_acceptance::node::topology::{Node, read_set};
use fabricalc_acceptance::{codes as acceptance, fabric, node};
use fabricalc_cluster::collectives;
use fabricalc_cluster::design::{self, Design};
use fabricalc_fabric::device::{Device, Role};
use fabricalc_formats::node::topology::Topology;
use fabricalc_formats::stored;
use fabricalc_kit::context::Context;
use fabricalc_kit::file::File;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Files, Question, Takes, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::finding::Code as _;
use fabricalc_model::{codes, show};

use self::input::{HintsInput, Input};
use self::samples::Sample;
use crate::inputs::cluster;

codes!(
    enum Code {
        /// The capture is an invented sample.
        Invented = "invented",
        /// A file, or a part of one, could not be read. The rest was judged.
        Unread = "unread",
        /// A group of GPUs was given without a topology to judge it by.
        GroupUnjudged = "group-unjudged",
    }
);

/// Further problems are counted, not listed.
const MOST_PROBLEMS: usize = 10;

/// A part is `None` where no file told of it.
pub struct Check {
    /// What these files are held to, or before there are any, what they would be.
    design: Option<Design>,
    node: Option<Node>,
    fabric: Option<Built>,
    shown_leaf: Option<Device>,
    bandwidth: Option<Bandwidth>,
    fleet: Option<Fleet>,
    benchmark: Option<Benchmark>,
}

impl Tool for Check {
    type Input = Input;

    const ABOUT: About = About {
        name: "check",
        title: "Check a machine",
        question: Question::Check,
        summary: "Is the machine I was given the one I paid for?",
        examples: &["topo.txt --group 0,1", "topo.txt p2p.txt --json", "reports/*.json"],
        files: Some(Files {
            label: "Captures and logs",
            help: "What your tools printed, recognised by content; up to 32 MB a file",
            takes: Takes::Several,
            leads: true,
        }),
        codes: &[
            Code::MEANINGS,
            acceptance::Code::MEANINGS,
            collectives::TwoNodes::MEANINGS,
            design::Code::MEANINGS,
        ],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let design = input
            .design
            .as_deref()
            .map(|link| cluster::linked_design("design", cluster::linked(link)?));
        let design = design.transpose()?;
        let mut hints = input.hints.hints(design.as_ref());
        let sample = input.sample.filter(|_| context.files.is_empty()).map(Sample::file);
        let is_sample = sample.is_some();
        let mut evidence = if let Some(sample) = sample {
            context
                .findings
                .info(Code::Invented, "This sample is invented. It describes no real machine.");
            hints = samples::with_invented_hardware(hints);
            gather(&[sample], context)?
        } else {
            gather(context.files, context)?
        };
        if !context.files.is_empty() {
            context.carried =
                Some(File::text("captures.json", stored::captures::write(&evidence.contents)));
        }
        let (findings, has_evidence) = (&mut context.findings, !evidence.is_empty());

        let fabric = evidence.contents.fabric.take().map(|capture| {
            let designed = design.as_ref().map(|design| design.wire(findings).graph);
            let built = Built::new(capture, designed.as_ref());
            fabric::rules::judge(&built, findings);
            built
        });
        let shown_leaf = fabric
            .as_ref()
            .zip(input.show_leaf)
            .map(|(built, leaf)| find_leaf(built, leaf))
            .transpose()?;

        let machines = evidence.machines();
        let fleet = Fleet::compare(&machines, input.node.map(|node| node as usize), findings);
        let shown = fleet.as_ref().map_or(input.node.unwrap_or(0) as usize, |fleet| fleet.shown);
        let Machine { topology, sweep, .. } = find_machine(&machines, shown)?;
        if let Some(group) = input.group.as_ref().filter(|_| has_evidence && topology.is_none()) {
            let message =
                format!("The group {} needs a topology capture to be judged.", show::quoted(group));
            findings.warn(Code::GroupUnjudged, message);
        }
        let benchmark = Benchmark::new(&evidence, &hints, findings);
        let node = topology.map(|topology| examine(topology, input)).transpose()?;
        let bandwidth = sweep.map(|sweep| Bandwidth::new(sweep, topology));
        node::rules::judge(node.as_ref(), bandwidth.as_ref(), findings);
        let is_design_used = !has_evidence || fabric.is_some() || benchmark.is_some() && !is_sample;
        let design = design.clone().filter(|_| is_design_used);
        let check = Self { design, node, fabric, shown_leaf, bandwidth, fleet, benchmark };
        if has_evidence {
            check.note_unused(input, is_sample, machines.len(), context);
        }
        Ok(check)
    }

    fn results(&self) -> Results {
        Results::default()
            .exact("hardware", self.design.as_ref().map(|design| design.hardware().to_string()))
            .read("topology", &self.node)
            .read("fabric", &self.fabric)
            .part_or_null(
                "bandwidth",
                self.bandwidth.as_ref().map(bandwidth_view::results),
                Basis::Read,
            )
            .measured("fleet", &self.fleet)
            .part_or_null(
                "benchmark",
                self.benchmark.as_ref().map(benchmark_view::results),
                Basis::Read,
            )
    }

    fn present(&self, _: &Input, view: &mut View) {
        if let Some(design) = &self.design {
            let line = cluster::hardware_line(&design.hardware());
            view.hardware = format!("Fabric captures and logs are held to {line}");
        }
        if let Some(built) = &self.fabric {
            fabric_view::present(built, self.shown_leaf, view);
        }
        if let Some(fleet) = &self.fleet {
            fleet_view::present(fleet, view);
        }
        if let Some(bandwidth) = &self.bandwidth {
            bandwidth_view::present(bandwidth, view);
        }
        if let Some(node) = &self.node {
            node_view::present(node, view);
        }
        if let Some(benchmark) = &self.benchmark {
            benchmark_view::present(benchmark, view);
        }
        if view.sentence.is_empty() {
            welcome::present(view);
        }
    }
}

impl Check {
    /// Says which inputs these files have no use for.
    fn note_unused(&self, input: &Input, is_sample: bool, machines: usize, context: &mut Context) {
        if !is_sample {
            context.replaces(&["sample"], "your own files are read");
        }
        if self.benchmark.is_none() {
            let hints: Vec<&str> = HintsInput::fields().iter().map(|field| field.name).collect();
            context.ignores(&hints, "there is no benchmark log");
        }
        if self.fabric.is_none() {
            context.ignores(&["show-leaf"], "there is no capture of a fabric");
        }
        if input.design.is_some() && self.design.is_none() {
            let why = if is_sample {
                "the sample has its own invented hardware"
            } else {
                "only a fabric's capture or a benchmark log is compared with a design"
            };
            context.ignores(&["design"], why);
        }
        if self.node.is_none() {
            context.ignores(&["group-size"], "there is no topology of a node");
        }
        if machines == 0 {
            context.ignores(&["node"], "there is no capture of a node");
        }
    }
}

/// A file that cannot be read is a warning, unless there is nothing else.
fn gather(files: &[File], context: &mut Context) -> Result<Evidence, Refusal> {
    let (mut evidence, mut refusals) = (Evidence::default(), Vec::new());
    for (done, file) in files.iter().enumerate() {
        (context.progress)(done as f64 / files.len() as f64);
        match file.decode() {
            Ok(text) => {
                let problems = evidence
                    .read(file.short_name(), &text)
                    .map_err(|too_many| file.refusal(&too_many))?;
                refusals.extend(problems.iter().map(|problem| file.refusal(problem)));
            }
            Err(refusal) => refusals.push(refusal),
        }
    }
    if let Some(first) = refusals.first().filter(|_| evidence.is_empty()) {
        return Err(first.clone());
    }
    for refusal in refusals.iter().take(MOST_PROBLEMS) {
        context.findings.warn(Code::Unread, format!("Not read: {refusal}."));
    }
    if refusals.len() > MOST_PROBLEMS {
        let more = show::count((refusals.len() - MOST_PROBLEMS) as u64);
        context.findings.warn(Code::Unread, format!("{more} more could not be read."));
    }
    evidence.merge_statuses();
    Ok(evidence)
}

fn find_leaf(built: &Built, leaf: u32) -> Result<Device, Refusal> {
    built.capture.graph.devices(Role::Leaf).nth(leaf as usize).ok_or_else(|| {
        Refusal::of("show-leaf", format!("{leaf} is past the last leaf here, {}", built.leaves - 1))
            .try_values([0])
    })
}

fn find_machine<'a>(machines: &[Machine<'a>], place: usize) -> Result<Machine<'a>, Refusal> {
    match machines.get(place) {
        Some(&machine) => Ok(machine),
        None if machines.is_empty() => Ok(Machine::default()),
        None => {
            let message = format!("{place} is past the last node here, {}", machines.len() - 1);
            Err(Refusal::of("node", message).try_values([0]))
        }
    }
}

fn examine(topology: &Topology, input: &Input) -> Result<Node, Refusal> {
    let group = input.group.as_deref().map(|text| read_set(topology, text)).transpose();
    let group = group.map_err(|bad| Refusal::of("group", bad.to_string()).try_values(["none"]))?;
    let (gpus, size) = (topology.gpus.len(), input.group_size.map(|size| size as usize));
    if let Some(size) = size.filter(|&size| size > gpus) {
        let message =
            format!("{size} is more than this node's {}", show::counted(gpus as u64, "GPU"));
        let working = if gpus > 1 { gpus.to_string() } else { "none".into() };
        return Err(Refusal::of("group-size", message).try_values([working]));
    }
    Ok(Node::new(topology, group, size))
}
