//! `check`: whether the machine that was delivered is the one that was paid for.

mod bandwidth;
mod built;
mod evidence;
mod fleet;
mod groups;
mod node_view;
mod topology;
mod welcome;

use serde::Serialize;

use self::bandwidth::Bandwidth;
use self::built::Built;
use self::evidence::{Evidence, Machine};
use self::fleet::Fleet;
use self::topology::Node;
use self::welcome::Sample;
use crate::benchmark::{Benchmark, Hints};
use crate::field::{Accepts, Field, Place};
use crate::inputs::Choice;
use crate::report::{Basis, Refusal};
use crate::tool::{About, Files, Job, Question, Tool};
use crate::view::View;

inputs! {
    pub struct Input {
        ..hints: Hints,
        /// GPUs to judge as one job's placement, such as 0,1 or 0-3.
        group: Option<String> = Field::new("Group of GPUs", Accepts::Text, "none").optional().at(Place::Figure),
        /// Find the best group of this many GPUs.
        group_size: Option<u32> = Field::count("Best group of", 2, 128, "none").optional().at(Place::Figure),
        /// With several nodes or captures, the one to show in full, counted from 0; by default the first that stands out.
        node: Option<u32> = Field::count("Show node", 0, 1_000_000, "auto").optional().at(Place::Figure),
        /// A link to the design that a captured fabric should match.
        design: Option<String> = Field::new("Compare with a design", Accepts::Design, "none").optional(),
        /// In a captured fabric, the leaf to keep in the drawing, counted from 0.
        show_leaf: Option<u32> = Field::count("Show leaf", 0, 1_000_000, "none").optional().at(Place::Figure),
        /// An invented sample to try, used when no file is given.
        sample: Option<Sample> = Field::new("Or try an invented sample", Accepts::Choice(Sample::OPTIONS), "none").optional(),
    }
}

/// A part is `null` where no file told of it.
#[derive(Serialize)]
pub struct Check {
    topology: Option<Node>,
    fabric: Option<Built>,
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
            typed: None,
        }),
    };

    fn run(input: &Input, job: &mut Job) -> Result<Self, Refusal> {
        let sample = input.sample.filter(|_| job.files.is_empty()).map(Sample::file);
        if sample.is_some() {
            job.info("invented", "This sample is invented. It describes no real machine.".into());
        }
        let files = if job.files.is_empty() { sample.as_slice() } else { job.files };
        let mut evidence = Evidence::gather(files, job)?;
        job.carried = (!job.files.is_empty()).then(|| evidence.carried());

        let fabric = Built::new(evidence.capture.take(), input, job)?;
        let machines = evidence.machines();
        let fleet = Fleet::compare(&machines, input.node.map(|node| node as usize), job);
        let shown = fleet.as_ref().map_or(input.node.unwrap_or(0) as usize, |fleet| fleet.shown);
        let Machine { topology, sweep, .. } = match machines.get(shown) {
            Some(machine) => machine.clone(),
            None if machines.is_empty() => Machine::default(),
            None => {
                let message = format!("{shown} is past the last node here, {}", machines.len() - 1);
                return Err(Refusal::of("node", message).try_values([0]));
            }
        };
        if let (Some(group), None, false) = (&input.group, topology, files.is_empty()) {
            job.warn(
                "group-unjudged",
                format!("The group {} needs a topology capture to be judged.", fabricalc_model::show::quoted(group)),
            );
        }
        let hints = if sample.is_some() { input.hints.with_sample() } else { input.hints.clone() };
        Ok(Self {
            benchmark: Benchmark::new(&evidence.runs, &hints, job),
            fleet,
            topology: topology.map(|topology| Node::new(topology, input, job)).transpose()?,
            fabric,
            bandwidth: sweep.map(|sweep| Bandwidth::new(sweep, topology, job)),
        })
    }

    fn basis(&self, path: &str) -> Basis {
        if path.starts_with("benchmark") {
            return Benchmark::basis(path);
        }
        let is_rate = path.starts_with("fleet")
            || path.starts_with("bandwidth.") && !path.ends_with("format") && !path.ends_with(".gpus");
        if is_rate { Basis::Measured } else { Basis::Read }
    }

    fn present(&self, _: &Input, view: &mut View) {
        self.fabric.iter().for_each(|fabric| fabric.present(view));
        self.fleet.iter().for_each(|fleet| fleet.present(view));
        self.bandwidth.iter().for_each(|bandwidth| bandwidth.present(view));
        self.topology.iter().for_each(|node| node_view::present(node, view));
        self.benchmark.iter().for_each(|benchmark| benchmark.present(view));
        if view.sentence.is_empty() {
            welcome::present(view);
        }
    }
}
