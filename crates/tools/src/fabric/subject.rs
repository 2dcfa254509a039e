//! The fabric that a Predict tool works on, designed or captured, with the failures that were asked for.

use fabricalc_fabric::failure::{Damage, Failure};
use fabricalc_fabric::graph::{Device, Graph, Name, Role};
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::patterns::Gpus;
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Action, Paint};
use fabricalc_model::{order, show};

use super::diagram::Mark;
use super::{Design, FabricInput, captured};
use crate::field::{Accepts, Field};
use crate::report::Refusal;
use crate::tool::{Files, Job};
use crate::view::{Annotate, Block};

pub const FAILED: Paint = Paint::fill(Ink::Fault);
pub const FAILED_LINK: Paint = Paint::stroke(Ink::Fault, 1.2).dashed();
pub const NO_CONVERGENCE: &str = "Routing convergence. These are the paths once routing has settled; until then traffic is lost, and a job may time out. Pull a cable under load to see how long that takes.";

pub const CAPTURE: Files = Files {
    label: "Or a captured fabric",
    help: "The output of ibnetdiscover, or a Slurm topology.conf, to use in place of the design",
    typed: None,
};

const MOST_FAILURES: usize = 256;

inputs! {
    pub struct FailInput {
        /// Parts that have died, as a comma list: spine0, a link or NIC by its port (leaf0:40, node3:1), all the links
        /// between two devices (leaf0-spine0), rail3 or plane1.
        fail: Option<String> = Field::new("Failed parts", Accepts::Text, "none").optional(),
    }
}

pub struct Subject {
    pub graph: Graph,
    pub gpus_per_node: u32,
    pub gpus_per_domain: u32,
    pub planes: u16,
    pub network_noun: &'static str,
    pub failures: Vec<Failure>,
    pub damage: Damage,
}

impl From<Design> for Subject {
    fn from(design: Design) -> Self {
        Self {
            gpus_per_node: design.spec.gpus_per_node,
            gpus_per_domain: design.spec.scale_up_gpus.unwrap_or(design.spec.gpus_per_node),
            planes: design.spec.planes as u16,
            network_noun: design.network_noun(),
            failures: Vec::new(),
            damage: Damage::none(&design.graph),
            graph: design.graph,
        }
    }
}

impl Subject {
    pub fn new(fabric: &FabricInput, fail: &FailInput, job: &mut Job) -> Result<Self, Refusal> {
        let mut subject = match job.only_file()? {
            Some(file) => Self::captured(captured::graph(file, job)?, job)?,
            None => Self::from(fabric.design(job)?),
        };
        let items: Vec<&str> =
            fail.fail.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|item| !item.is_empty()).collect();
        if items.len() > MOST_FAILURES {
            return Err(Refusal::of(
                "fail",
                format!("{} parts are more than the limit of {MOST_FAILURES}", items.len()),
            ));
        }
        for item in &items {
            let others: Vec<&str> = items.iter().copied().filter(|other| other != item).collect();
            let without = if others.is_empty() { "none".into() } else { others.join(",") };
            let refuse =
                |why: String| Refusal::of("fail", format!("{} {why}", show::quoted(item))).try_values([&without]);
            let failure = item.parse().map_err(|()| {
                refuse(format!(
                    "is not a part, such as spine0, leaf0:40, leaf0-spine0 or rail3{}",
                    subject.renamed(item)
                ))
            })?;
            if !subject.damage.add(&subject.graph, failure, subject.planes) {
                return Err(refuse(format!("is not in this fabric{}{}", subject.hint(failure), subject.renamed(item))));
            }
            subject.say_which(failure, job);
            subject.failures.push(failure);
        }
        Ok(subject)
    }

    /// A capture does not say where the GPUs are, so each node is given one for each port of the usual node.
    fn captured(graph: Graph, job: &mut Job) -> Result<Self, Refusal> {
        let ports: Vec<f64> =
            graph.endpoints().chunk_by(|a, b| a.lower == b.lower).map(|links| links.len() as f64).collect();
        let gpus = order::quantile(&ports, 0.5)
            .ok_or_else(|| Refusal::new("the captured fabric has no hosts to send anything".into()))?
            as u32;
        job.info(
            "captured",
            format!(
                "This is the captured fabric, not the design. Its devices are renumbered from 0, and each node is taken to have {}.",
                show::counted(gpus, "GPU")
            ),
        );
        let damage = Damage::none(&graph);
        Ok(Self {
            graph,
            gpus_per_node: gpus,
            gpus_per_domain: gpus,
            planes: 1,
            network_noun: "network",
            failures: Vec::new(),
            damage,
        })
    }

    pub fn network(&self) -> LiveFabric<'_> {
        LiveFabric::new(&self.graph, self.damage.clone())
    }

    /// The network before the failures, if there are any.
    pub fn before(&self) -> Option<LiveFabric<'_>> {
        (!self.failures.is_empty()).then(|| LiveFabric::healthy(&self.graph))
    }

    pub fn gpus<'a>(&self, network: &'a LiveFabric) -> Gpus<'a> {
        Gpus::new(network, self.gpus_per_node, self.gpus_per_domain)
    }

    /// The endpoint that `text`, the value of `input`, names. A bare node means its first port.
    pub fn endpoint(&self, input: &str, text: &str, job: &mut Job) -> Result<u32, Refusal> {
        let refuse = |why: String| Refusal::of(input, format!("{} {why}", show::quoted(text))).try_values(["auto"]);
        let (name, port) = match text.parse() {
            Ok(Failure::Port(name @ Name { role: Role::Node, .. }, port)) => (name, Some(port)),
            Ok(Failure::Device(name @ Name { role: Role::Node, .. })) => (name, None),
            _ => return Err(refuse(format!("is not an endpoint, such as node3:1{}", self.renamed(text)))),
        };
        self.say_which(Failure::Device(name), job);
        let found = self
            .graph
            .endpoints()
            .iter()
            .position(|link| link.lower == name.index && port.is_none_or(|port| link.lower_port == port));
        found
            .map(|endpoint| endpoint as u32)
            .ok_or_else(|| refuse(format!("is not in this fabric{}", self.hint(Failure::Device(name)))))
    }

    pub fn link_name(&self, link: usize) -> String {
        Failure::of_link(&self.graph, link).to_string()
    }

    /// The switches at the failures, to keep in view.
    pub fn failed_switches(&self) -> Vec<Device> {
        let named = self.failures.iter().filter_map(|failure| match *failure {
            Failure::Device(name) | Failure::Port(name, _) | Failure::Between(name, _) => self.graph.find(name),
            Failure::Rail(_) | Failure::Plane(_) => None,
        });
        let leaf_of = |host| self.graph.links.iter().find(|link| link.lower == host).map(|link| link.upper);
        named
            .rev()
            .take(4)
            .filter_map(|device| if self.graph.switches().contains(&device) { Some(device) } else { leaf_of(device) })
            .collect()
    }

    /// A switch that fails, or is restored, when chosen.
    pub fn switch_mark(&self, switch: Device, paint: Paint) -> Mark {
        let is_dead = self.damage.is_dead_device[switch as usize];
        let tip = format!("{}: select to {}", self.graph.describe(switch), if is_dead { "restore" } else { "fail" });
        let action = Some(Action::toggle("fail", self.graph.name(switch)));
        Mark { paint: if is_dead { FAILED } else { paint }, tip, action, is_crossed_out: is_dead }
    }

    /// Likewise a link, with `note` in its read-out.
    pub fn link_mark(&self, link: usize, paint: Paint, note: &str) -> Mark {
        let (name, is_dead) = (self.link_name(link), self.damage.is_dead_link[link]);
        let tip = format!(
            "{name} to {}: {}",
            self.graph.name(self.graph.links[link].upper),
            if is_dead { "failed" } else { note }
        );
        Mark {
            tip,
            action: Some(Action::toggle("fail", name)),
            ..Mark::plain(if is_dead { FAILED_LINK } else { paint })
        }
    }

    /// Adds buttons for what cannot be pointed at.
    pub fn offer_failures<'b>(&self, block: Option<&'b mut Block>, tool: &str) -> Option<&'b mut Block> {
        let listed = |extra: Option<Failure>| {
            self.failures.iter().chain(&extra).map(Failure::to_string).collect::<Vec<_>>().join(",")
        };
        let rails =
            self.graph.endpoints().iter().take(256).map(|link| link.lower_port / self.planes + 1).max().unwrap_or(0);
        let next_rail = (0..rails).map(Failure::Rail).find(|rail| !self.failures.contains(rail)).filter(|_| rails > 1);
        let block = next_rail.into_iter().fold(block, |block, rail| {
            block.open(&format!("Fail {rail}"), tool, &[("fail", listed(Some(rail)))], false)
        });
        if self.failures.is_empty() {
            block
        } else {
            block.open("Restore all", tool, &[("fail", String::new())], false)
        }
    }

    /// A capture's devices are renumbered, and its own names may look like ours.
    fn say_which(&self, part: Failure, job: &mut Job) {
        let (Failure::Device(name) | Failure::Port(name, _) | Failure::Between(name, _)) = part else { return };
        if let Some(label) = self
            .graph
            .find(name)
            .and_then(|device| self.graph.labels.get(device as usize))
            .filter(|label| !label.is_empty() && **label != name.to_string())
        {
            job.info("renumbered", format!("{name} is the device that the capture calls {}.", show::quoted(label)));
        }
    }

    /// Our name for the captured device that calls itself `text`, if there is one.
    fn renamed(&self, text: &str) -> String {
        let found = self.graph.labels.iter().position(|label| label.split([' ', ';', ':']).any(|word| word == text));
        found
            .map(|device| format!("; the capture's device of that name is {} here", self.graph.name(device as Device)))
            .unwrap_or_default()
    }

    fn hint(&self, failure: Failure) -> String {
        match failure {
            Failure::Device(name) | Failure::Port(name, _) => match self.graph.find(name) {
                Some(_) => ": that port has no link".into(),
                None => format!(
                    ", which has {}, counted from 0",
                    show::counted(self.graph.count(name.role), name.role.name())
                ),
            },
            _ => String::new(),
        }
    }
}
