//! The cluster that a tool works on, designed or captured, with the failures that were asked for.

use fabricalc_cluster::captured;
use fabricalc_cluster::description::Description;
use fabricalc_cluster::design::Design;
use fabricalc_cluster::wired::Cluster;
use fabricalc_fabric::device::{Name, Role};
use fabricalc_fabric::failure::{Damage, Failure};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_formats::fabric::capture::Capture;
use fabricalc_formats::problem::Problem;
use fabricalc_formats::{readers, stored};
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Accepts, Field, Tie};
use fabricalc_kit::file::File;
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Basis;
use fabricalc_kit::tool::{Files, Takes};
use fabricalc_kit::view::View;
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};

use crate::inputs::cluster;
use crate::inputs::routing::RoutingInput;

codes!(
    pub enum Code {
        /// Says what the capture itself calls a device that an input named.
        Renumbered = "renumbered",
    }
);

pub const CAPTURE: Files = Files {
    label: "Or a captured fabric",
    help: "The output of ibnetdiscover or iblinkinfo, a cabling plan or a Slurm topology, to use \
           in place of the design",
    takes: Takes::Shared("captured fabric"),
    leads: false,
};

const MOST_FAILURES: usize = 256;

inputs! {
    pub struct FailInput: Shared {
        /// Parts that have died, as a comma list: spine0, a link or NIC by its port (leaf0:40,
        /// node3:1), all the links between two devices (leaf0-spine0), rail3 or plane1.
        fail: Option<String> =
            Field::new("Failed parts", Accepts::List(','), "none").optional().tied(Tie::Part),
    }
}

pub struct Subject {
    pub cluster: Cluster,
    /// `None` for a captured fabric.
    pub design: Option<Design>,
    /// Each once.
    pub failures: Vec<Failure>,
    /// For each of those, its text as it was typed.
    pub spellings: Vec<String>,
    pub damage: Damage,
}

/// A captured fabric without its names, in a form that these tools read.
pub fn anonymous(capture: &Capture) -> File {
    File::text("fabric.txt", stored::fabric::write(capture))
}

impl Subject {
    pub fn new(
        description: Description,
        fail: &FailInput,
        context: &mut Context,
    ) -> Result<Self, Refusal> {
        let (cluster, design) = match context.only_file()? {
            Some(file) => (read_capture(file, &description, context)?, None),
            None => {
                let design = cluster::design(description)?;
                cluster::note_unused(&design, context);
                (design.wire(&mut context.findings), Some(design))
            }
        };
        let mut subject = Self {
            damage: Damage::none(&cluster.graph),
            failures: Vec::new(),
            spellings: Vec::new(),
            cluster,
            design,
        };
        subject.fail(fail.fail.as_deref().unwrap_or_default(), &mut context.findings)?;
        if subject.design.is_none() && !subject.failures.is_empty() {
            let ours: Vec<String> = subject.failures.iter().map(Failure::to_string).collect();
            context.link_says("fail", ours.join(","));
        }
        Ok(subject)
    }

    pub fn graph(&self) -> &Graph {
        &self.cluster.graph
    }

    /// The routing that was asked for, or by default its family's own.
    pub fn routing(&self, asked: &RoutingInput, context: &mut Context) -> RoutingInput {
        match self.design {
            Some(_) => asked.clone(),
            None => asked.on_capture(self.graph().groups.family, context),
        }
    }

    /// What its hardware rests on. A capture shows no GPUs, so they are assumed.
    pub fn basis(&self) -> Basis {
        if self.design.is_some() { Basis::Exact } else { Basis::Modelled }
    }

    /// Says what the answer is for.
    pub fn introduce(&self, view: &mut View) {
        let line = cluster::hardware_line(&self.cluster.hardware);
        match &self.design {
            Some(design) => {
                view.hardware = line;
                if !design.spec().layout.is_tree() {
                    view.hardware += &format!(", on {}", self.graph().groups.family.with_article());
                }
                cluster::show_in_use(design, view);
            }
            None => view.hardware = format!("The captured fabric, taken as {line}"),
        }
    }

    pub fn fabric(&self) -> LiveFabric<'_> {
        LiveFabric::new(self.graph(), self.damage.clone())
    }

    /// The fabric before the failures, if there are any.
    pub fn before(&self) -> Option<LiveFabric<'_>> {
        (!self.failures.is_empty()).then(|| LiveFabric::healthy(self.graph()))
    }

    /// The endpoint that `text`, the value of `input`, names. A bare node means its first port.
    pub fn endpoint(
        &self,
        input: &'static str,
        text: &str,
        context: &mut Context,
    ) -> Result<u32, Refusal> {
        let refuse = |why: String| {
            Refusal::of(input, format!("{} {why}", show::quoted(text))).try_values(["auto"])
        };
        let (name, port) = match self.graph().read_part(text) {
            Ok(Failure::Port(name @ Name { role: Role::Node, .. }, port)) => (name, Some(port)),
            Ok(Failure::Device(name @ Name { role: Role::Node, .. })) => (name, None),
            _ => {
                let example = self.graph().spell(Failure::of_link(self.graph(), 0));
                let example = if self.design.is_some() { "node3:1" } else { &example };
                return Err(refuse(format!("is not an endpoint, such as {example}")));
            }
        };
        self.say_which(text, Failure::Device(name), &mut context.findings);
        let mut endpoints = self.graph().endpoints().iter();
        match endpoints.position(|link| {
            link.lower == name.index && port.is_none_or(|port| link.lower_port == port)
        }) {
            Some(endpoint) => {
                if self.design.is_none() {
                    context.link_says(input, Failure::of_link(self.graph(), endpoint).to_string());
                }
                Ok(endpoint as u32)
            }
            None => {
                Err(refuse(format!("is not in this fabric{}", self.hint(Failure::Device(name)))))
            }
        }
    }

    fn fail(&mut self, list: &str, findings: &mut Findings) -> Result<(), Refusal> {
        let items: Vec<&str> =
            list.split(',').map(str::trim).filter(|item| !item.is_empty()).collect();
        if items.len() > MOST_FAILURES {
            let message =
                format!("{} parts are more than the limit of {MOST_FAILURES}", items.len());
            return Err(Refusal::of("fail", message));
        }
        for &item in &items {
            let why = match self.graph().read_part(item) {
                Err(_) if self.design.is_none() && !self.graph().own.devices.is_empty() => {
                    let example = self.graph().spell(Failure::of_link(self.graph(), 0));
                    format!("is not a part of this fabric, such as {example}")
                }
                Err(unread) => unread.to_string(),
                Ok(failure) if self.failures.contains(&failure) => continue,
                Ok(failure) => match self.damage.add(&self.cluster.graph, failure) {
                    Err(absent) => format!("{absent}{}", self.hint(failure)),
                    Ok(()) => {
                        self.say_which(item, failure, findings);
                        self.failures.push(failure);
                        self.spellings.push(item.to_owned());
                        continue;
                    }
                },
            };
            let others: Vec<&str> = items.iter().copied().filter(|&other| other != item).collect();
            let without = if others.is_empty() { "none".into() } else { others.join(",") };
            let message = format!("{} {why}", show::quoted(item));
            return Err(Refusal::of("fail", message).try_values([without]));
        }
        Ok(())
    }

    /// Our numbering still names a captured device where its own names do not, so say which it is.
    fn say_which(&self, text: &str, part: Failure, findings: &mut Findings) {
        let (Failure::Device(name) | Failure::Port(name, _) | Failure::Between(name, _)) = part
        else {
            return;
        };
        let own = self.graph().spell(Failure::Device(name));
        if own != name.to_string() && !text.to_lowercase().contains(&own.to_lowercase()) {
            let message =
                format!("{name} is the device that the capture calls {}.", show::quoted(&own));
            findings.info(Code::Renumbered, message);
        }
    }

    /// What the fabric has in place of a part that it lacks.
    fn hint(&self, failure: Failure) -> String {
        let graph = self.graph();
        let (count, noun) = match failure {
            Failure::Between(..) => return String::new(),
            Failure::Device(name) | Failure::Port(name, _) => match graph.find(name) {
                Some(_) => return ": that port has no link".into(),
                None => (graph.count(name.role), name.role.name()),
            },
            Failure::Rail(_) => (graph.groups.rails().into(), "rail"),
            Failure::Plane(_) => (graph.groups.planes.into(), "plane"),
        };
        format!(", which has {}, counted from 0", show::counted(count, noun))
    }
}

/// Also gives the link the capture's anonymous form to carry.
fn read_capture(
    file: &File,
    described: &Description,
    context: &mut Context,
) -> Result<Cluster, Refusal> {
    let unknown = || {
        Err(Problem::new(
            "this is no capture of a fabric, such as ibnetdiscover's output or a Slurm topology"
                .into(),
        ))
    };
    let capture = file.read(|text| readers::fabric(text).unwrap_or_else(unknown))?;
    context.carried = Some(anonymous(&capture));
    let why = "the captured fabric decides";
    context.replaces(&cluster::WIRING, why);
    context.replaces(&["gpus", "port-gbps", "oversubscription", "fabric-manager"], why);
    captured::cluster(capture, described, &mut context.findings)
        .map_err(|empty| file.refusal(&empty))
}
