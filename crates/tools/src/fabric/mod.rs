//! The fabric's inputs, which every tool that works on a fabric shares, and the audited design that they give.

pub mod captured;
pub mod diagram;
pub mod faceplate;
mod misfit;
mod presets;
pub mod subject;

use fabricalc_fabric::audit::audit;
use fabricalc_fabric::capacity::MAX_GPUS;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::{Layout, Spec};
use fabricalc_fabric::wire::wire;
use fabricalc_model::read::Unit;
use fabricalc_model::show;

use crate::field::{Accepts, Field, Preset};
use crate::inputs::{Choice, Inputs};
use crate::report::Refusal;
use crate::scenario::Scenario;
use crate::tool::Job;

pub const MAX_RADIX: u32 = 1024;

const NODE: &str = "Node and planes";
const SHAPE: &str = "Shape";

choices!(Layout {
    Rail: "rail" "Rail-optimised",
    TopOfRack: "tor" "Top-of-rack",
    RailOnly: "rail-only" "Rail-only",
});

inputs! {
    pub struct FabricInput {
        /// How many GPUs; rounded up to whole nodes. 4k is 4,096.
        gpus: u32 = Field::count("GPUs", 1, MAX_GPUS, "4096"),
        /// A published system, which fills in the inputs that are not given.
        preset: Option<String> = Field::new("Hardware", Accepts::Preset(presets::PRESETS), "custom").optional(),
        /// Rail-optimised gives each NIC position its own leaves; top-of-rack puts a whole node on one leaf;
        /// rail-only leaves the rails unconnected.
        layout: Layout = Field::new("Layout", Accepts::Choice(Layout::OPTIONS), "rail"),
        /// Logical ports on a switch, at the port rate.
        radix: u32 = Field::count("Switch ports", 2, MAX_RADIX, "64"),
        /// The rate of every logical link, one way.
        port_gbps: f64 = Field::number("Port rate", Unit::Gbps, 0.1, 102_400.0, "400"),
        /// The most that a leaf's host links may outnumber its uplinks, as 3 or 3:1.
        oversubscription: f64 = Field::number("Oversubscription", Unit::Ratio, 1.0, 1024.0, "1"),
        /// GPUs in one server or compute tray.
        gpus_per_node: u32 = Field::count("GPUs per node", 1, 1024, "8").under(NODE),
        /// A node's logical fabric ports, over all planes.
        nics_per_node: u32 = Field::count("Ports per node", 1, 256, "8").under(NODE),
        /// Separate, equal networks that share a node's ports between them.
        planes: u32 = Field::count("Planes", 1, 64, "1").under(NODE),
        /// GPUs joined by NVLink or its like, such as 72; by default one node. Leaves take whole domains where they can.
        scale_up_gpus: Option<u32> = Field::count("Scale-up domain", 1, 16_384, "auto").optional().under(NODE),
        /// One node gives way to ufm0, a management host with four links.
        fabric_manager: bool = Field::new("Fabric manager", Accepts::Flag, "off").under(NODE),
        /// Tiers of switches; by default the fewest that fit.
        tiers: Option<u32> = Field::count("Tiers", 1, 3, "auto").optional().under(SHAPE),
        /// The most that a spine's downlinks may outnumber its uplinks, with three tiers.
        core_oversubscription: f64 = Field::number("Core oversubscription", Unit::Ratio, 1.0, 1024.0, "1").under(SHAPE),
        /// Host ports on a full leaf; by default as many as the oversubscription allows.
        hosts_per_leaf: Option<u32> = Field::count("Hosts per leaf", 1, MAX_RADIX, "auto").optional().under(SHAPE),
        /// Logical ports on a leaf, where leaves are smaller than the other switches.
        leaf_radix: Option<u32> = Field::count("Leaf ports", 2, MAX_RADIX, "auto").optional().under(SHAPE),
        /// A vendor's own limit on the leaves of a two-tier plane; by default the radix.
        max_two_tier_leaves: Option<u32> = Field::count("Two-tier leaf limit", 1, MAX_GPUS, "auto").optional().under(SHAPE),
        /// With three tiers, the leaves that share a group of spines; by default the cheapest size.
        leaves_per_group: Option<u32> = Field::count("Leaves per group", 1, MAX_RADIX, "auto").optional().under(SHAPE),
        /// With three tiers, the spines in such a group; it must divide a leaf's uplinks.
        spines_per_group: Option<u32> = Field::count("Spines per group", 1, MAX_RADIX, "auto").optional().under(SHAPE),
    }
}

/// A fabric, wired and audited.
#[derive(Clone, Debug)]
pub struct Design {
    pub spec: Spec,
    pub plan: Plan,
    pub graph: Graph,
}

impl FabricInput {
    /// The fabric of the link that was given as `input`.
    pub fn from_link(input: &str, link: &str) -> Result<Self, Refusal> {
        Ok(Self::from_values(&linked_scenario(input, link)?.values()?))
    }

    pub fn spec(&self) -> Spec {
        Spec {
            gpus: self.gpus,
            gpus_per_node: self.gpus_per_node,
            ports_per_node: self.nics_per_node,
            scale_up_gpus: self.scale_up_gpus,
            radix: self.radix,
            leaf_radix: self.leaf_radix,
            port_gbps: self.port_gbps,
            layout: self.layout,
            planes: self.planes,
            tiers: self.tiers,
            oversubscription: self.oversubscription,
            core_oversubscription: self.core_oversubscription,
            hosts_per_leaf: self.hosts_per_leaf,
            max_two_tier_leaves: self.max_two_tier_leaves,
            leaves_per_group: self.leaves_per_group,
            spines_per_group: self.spines_per_group,
            fabric_manager: self.fabric_manager,
        }
    }

    pub fn preset(&self) -> Option<&'static Preset> {
        presets::PRESETS.iter().find(|preset| Some(preset.name) == self.preset.as_deref())
    }

    /// Links in the design, or none if there is no design.
    pub fn links(&self) -> u64 {
        let spec = self.spec();
        Plan::new(&spec).map_or(0, |plan| plan.links(&spec))
    }

    pub fn design(&self, job: &mut Job) -> Result<Design, Refusal> {
        let spec = self.spec();
        let plan = Plan::new(&spec).map_err(|misfit| misfit::explain(misfit, &spec))?;
        let graph = wire(&spec, &plan);
        if let Err(violation) = audit(&graph, &spec) {
            job.fault(
                "audit-failed",
                format!("This design failed its audit, which is a bug in fabricalc: {violation}."),
            );
        }
        let whole = spec.gpus.next_multiple_of(spec.gpus_per_node);
        if whole != spec.gpus {
            let nodes = show::counted(whole / spec.gpus_per_node, "whole node");
            let (asked, whole) = (show::counted(spec.gpus, "GPU"), show::count(whole));
            job.info("rounded-up", format!("Rounded up from {asked} to {whole}: {nodes} of {}.", spec.gpus_per_node));
        }
        let design = Design { spec, plan, graph };
        if self.fabric_manager {
            let left = show::counted(design.gpus(), "GPU");
            job.info("fabric-manager", format!("One node gives way to the fabric manager, ufm0, which leaves {left}."));
        }
        Ok(design)
    }
}

/// The scenario of a link that must be whole, and must describe a fabric that fits.
pub fn linked_scenario(input: &str, link: &str) -> Result<Scenario, Refusal> {
    let refuse = |why: String| Refusal::of(input, format!("{} is not a link to a design: {why}", show::quoted(link)));
    let opened = crate::link::open(link);
    if let Some(why) =
        opened.no_such_tool.map(|refusal| refusal.message).or(opened.problems.into_iter().next().map(|p| p.message))
    {
        return Err(refuse(why));
    }
    if !opened.scenario.tool.has_fabric() {
        return Err(refuse(format!("{} has no fabric", opened.scenario.tool.about.name)));
    }
    let spec = FabricInput::from_values(&opened.scenario.values()?).spec();
    Plan::new(&spec).map_err(|misfit| refuse(misfit::explain(misfit, &spec).message))?;
    Ok(opened.scenario)
}

impl Design {
    pub fn gpus(&self) -> u32 {
        self.plan.nodes * self.spec.gpus_per_node
    }

    /// What one of its separate networks is called.
    pub fn network_noun(&self) -> &'static str {
        if self.spec.layout == Layout::RailOnly { "rail" } else { "plane" }
    }
}
