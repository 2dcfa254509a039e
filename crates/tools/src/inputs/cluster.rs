//! The inputs that describe the cluster. Every tool that answers for hardware follows these.

use std::sync::LazyLock;

use fabricalc_catalogue::gpus;
use fabricalc_catalogue::systems::{SYSTEMS, System};
use fabricalc_cluster::description::Description;
use fabricalc_cluster::design::Design;
use fabricalc_cluster::hardware::Hardware;
use fabricalc_fabric::blueprint::Blueprint;
use fabricalc_fabric::capacity::MAX_GPUS;
use fabricalc_fabric::plan::Top;
use fabricalc_fabric::spec::{Build, Layout, MAX_RADIX, Spec};
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Accepts, Field, Limits, Place, Sharing};
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::view::View;
use fabricalc_kit::{inputs, link};
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::Transport;
use fabricalc_model::gpu::Gpu;
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use fabricalc_model::units::{Gbps, Gbs};

use super::{misfit, presets, sides, switches};

pub const MOST_NODE_PORTS: u32 = 256;
pub const MOST_NODES: u32 = 1 << 20;

const NODE: &str = "Node and planes";
const SWITCHES: &str = "Switches and growth";
const SHAPE: &str = "Shape";
const FAMILIES: &str = "Dragonfly and torus";

/// The inputs that only shape the fabric's switches and the links between them.
pub const WIRING: [&str; 19] = [
    "global-ports",
    "parallel-links",
    "shape",
    "twist",
    "on-chip",
    "build",
    "grow-to",
    "leaf-model",
    "core-model",
    "layout",
    "radix",
    "tiers",
    "core-oversubscription",
    "uplink-gbps",
    "hosts-per-leaf",
    "leaf-radix",
    "max-two-tier-leaves",
    "leaves-per-group",
    "spines-per-group",
];

type Options = LazyLock<Vec<(&'static str, &'static str)>>;

static GPUS: Options = LazyLock::new(|| {
    gpus::GPUS.iter().chain(gpus::UNFITTED).map(|gpu| (gpu.name, gpu.name)).collect()
});

static FABRIC_TRANSPORTS: Options = LazyLock::new(|| {
    let on_a_fabric = Transport::ALL.iter().filter(|&&transport| transport != Transport::NvLink);
    on_a_fabric.map(|transport| (transport.name(), transport.label())).collect()
});

const GPU_COUNTS: Limits = Limits { unit: Unit::Count, min: 1.0, max: MAX_GPUS as f64 };

inputs! {
    pub struct ClusterInput: Shared {
        /// How many GPUs; rounded up to whole nodes. 4k is 4,096.
        gpus: u32 = Field::count("GPUs", 1, MAX_GPUS, "4096"),
        /// A published system, which fills in the inputs that are not given.
        preset: Option<String> =
            Field::new("Hardware", Accepts::Preset(&presets::SYSTEMS), "custom")
                .optional()
                .giving_way_to("switch-model"),
        /// Rail-optimised gives each NIC position its own leaves; top-of-rack puts a whole node on
        /// one leaf; rail-only leaves the rails unconnected. The others are not fat-trees.
        layout: Layout = Field::choice::<Layout>("Layout", "rail"),
        /// Logical ports on a switch, at the port rate.
        radix: u32 = Field::count("Switch ports", 2, MAX_RADIX, "64").derived(switches::split_radix),
        /// The rate of a node's logical links, one way.
        port_gbps: Gbps = port_rate("Port rate", "400"),
        /// The most that a leaf's bandwidth to its hosts may exceed that of its uplinks, as 3 or
        /// 3:1.
        oversubscription: f64 = ratio("Oversubscription", "1"),
        /// Reference builds whole blocks and groups, as vendors publish them; lean takes the fewest
        /// parts that keep the ratios.
        build: Build = Field::choice::<Build>("Build", "reference").under(SWITCHES),
        /// A switch of the catalogue, which fills in the switch's inputs that are not given.
        switch_model: Option<String> =
            Field::new("Switch model", Accepts::Preset(&presets::SWITCHES), "auto")
                .optional()
                .under(SWITCHES),
        /// The model of the leaves, where it is not that of the spines.
        leaf_model: Option<String> = switches::tier_field("Leaf model").under(SWITCHES),
        /// The model of the cores, where it is not that of the spines.
        core_model: Option<String> = switches::tier_field("Core model").under(SWITCHES),
        /// Later counts of GPUs, such as 8k,16k. The fabric is designed for the last, and built in
        /// phases that move no cable.
        grow_to: Option<Vec<u64>> =
            Field::new("Grow to", Accepts::Numbers(GPU_COUNTS), "none").optional().under(SWITCHES),
        /// The GPU, for its arithmetic, its memory and its scale-up links.
        gpu: String = gpu_field("H100").under(NODE),
        /// GPUs in one server or compute tray.
        gpus_per_node: u32 = Field::count("GPUs per node", 1, 1024, "8").under(NODE),
        /// A node's logical fabric ports, over all planes.
        nics_per_node: u32 = Field::count("Ports per node", 1, MOST_NODE_PORTS, "8").under(NODE),
        /// Separate, equal networks that share a node's ports between them.
        planes: u32 = Field::count("Planes", 1, 64, "1").under(NODE),
        /// Whether a GPU that loses its port in one plane carries on in another, where the job
        /// would otherwise stop.
        failover: bool = Field::new("Failover", Accepts::Flag, "off").under(NODE),
        /// GPUs joined by NVLink or its like, such as 72; by default one node. Leaves take whole
        /// domains where they can.
        scale_up_gpus: Option<u32> =
            Field::count("Scale-up domain", 1, 16_384, "auto").optional().under(NODE),
        /// A GPU's NVLink or Infinity Fabric rate, one way; by default its datasheet's.
        scale_up_gbs: Option<Gbs> = Field::rate("Scale-up rate", "auto").optional().under(NODE),
        /// The fabric's transport, which sets its latency. For NVLink between nodes, give the
        /// scale-up domain.
        network: Transport =
            Field::new("Network", Accepts::Choice(&FABRIC_TRANSPORTS), "infiniband").under(NODE),
        /// One node gives way to ufm0, a management host with four links.
        fabric_manager: bool = Field::new("Fabric manager", Accepts::Flag, "off").under(NODE),
        /// Tiers of switches; by default the fewest that fit.
        tiers: Option<u32> = Field::count("Tiers", 1, 3, "auto").optional().under(SHAPE),
        /// The most that a spine's downlinks may outnumber its uplinks, with three tiers. In a
        /// dragonfly it thins the global links.
        core_oversubscription: f64 = ratio("Core oversubscription", "1").under(SHAPE),
        /// The rate of the links between switches; by default the port rate. A link twice as fast
        /// takes two ports.
        uplink_gbps: Option<Gbps> = port_rate("Uplink rate", "auto").optional().under(SHAPE),
        /// Host ports on a full leaf; by default as many as the oversubscription allows.
        hosts_per_leaf: Option<u32> =
            Field::count("Hosts per leaf", 1, MAX_RADIX, "auto").optional().under(SHAPE),
        /// Logical ports on a leaf, where leaves are smaller than the other switches.
        leaf_radix: Option<u32> =
            Field::count("Leaf ports", 2, MAX_RADIX, "auto").optional().under(SHAPE),
        /// A vendor's own limit on the leaves of a two-tier plane; by default the radix.
        max_two_tier_leaves: Option<u32> =
            Field::count("Two-tier leaf limit", 1, MAX_GPUS, "auto").optional().under(SHAPE),
        /// The leaves that share a group of spines, with three tiers, or a group of a dragonfly.
        leaves_per_group: Option<u32> =
            Field::count("Leaves per group", 1, MAX_RADIX, "auto").optional().under(SHAPE),
        /// The spines in such a group; with three tiers it must divide a leaf's uplinks.
        spines_per_group: Option<u32> =
            Field::count("Spines per group", 1, MAX_RADIX, "auto").optional().under(SHAPE),
        /// Links to other groups on a dragonfly's leaf, or a dragonfly+'s spine; by default balanced.
        global_ports: Option<u32> =
            Field::count("Global ports", 1, MAX_RADIX, "auto").optional().under(FAMILIES),
        /// Links between two neighbours in a torus, or inside a dragonfly's group.
        parallel_links: Option<u32> =
            Field::count("Parallel links", 1, 16, "auto").optional().under(FAMILIES),
        /// A torus's sides in routers, such as 4x4x8; by default the smallest even one that fits.
        shape: Option<String> =
            Field::new("Sides", Accepts::Text, "auto").optional().tidied(sides::tidy).under(FAMILIES),
        /// Shifts the wraparound links of a k×k×2k or k×2k×2k torus, which shortens its paths.
        twist: bool = Field::new("Twist", Accepts::Flag, "off").under(FAMILIES),
        /// A torus's routers are parts of its chips, so only the cables between them are bought.
        on_chip: bool = Field::new("Routers on the chip", Accepts::Flag, "off").under(FAMILIES),
    }
}

impl ClusterInput {
    pub fn description(&self) -> Description {
        let switch_models = [&self.leaf_model, &self.switch_model, &self.core_model]
            .map(|name| name.as_deref().and_then(fabricalc_catalogue::switches::named));
        let [leaf_ports, _, core_ports] =
            switch_models.map(|model| model?.ports_at(self.port_gbps));
        let spec = Spec {
            gpus: self.gpus,
            grow_to: self.grow_to.iter().flatten().map(|&gpus| gpus as u32).collect(),
            gpus_per_node: self.gpus_per_node,
            ports_per_node: self.nics_per_node,
            scale_up_gpus: self.scale_up_gpus,
            radix: self.radix,
            leaf_radix: self.leaf_radix.or(leaf_ports),
            core_radix: core_ports,
            port_rate: self.port_gbps,
            uplink_rate: self.uplink_gbps,
            layout: self.layout,
            planes: self.planes,
            tiers: self.tiers,
            oversubscription: self.oversubscription,
            core_oversubscription: self.core_oversubscription,
            hosts_per_leaf: self.hosts_per_leaf,
            max_two_tier_leaves: self.max_two_tier_leaves,
            leaves_per_group: self.leaves_per_group,
            spines_per_group: self.spines_per_group,
            global_ports: self.global_ports,
            parallel_links: self.parallel_links,
            shape: self.shape.as_deref().and_then(|text| sides::of_fabric(text).ok()),
            is_twisted: self.twist,
            is_on_chip: self.on_chip,
            has_failover: self.failover,
            fabric_manager: self.fabric_manager,
            build: self.build,
            is_redundant: false,
        };
        Description {
            gpu: gpu_named(&self.gpu),
            custom_scale_up: self.scale_up_gbs,
            transport: self.network,
            spec,
            switch_models,
        }
    }

    pub fn system(&self) -> Option<&'static System> {
        SYSTEMS.iter().find(|system| Some(system.name) == self.preset.as_deref())
    }

    /// Whether the design has more links than this. Where there is none, the fixes that will be
    /// tried may have one for each port in each tier.
    pub fn has_more_links_than(&self, links: u64) -> bool {
        let description = self.description();
        let nodes = description.spec.last_gpus().div_ceil(self.gpus_per_node);
        let ports = u64::from(nodes) * u64::from(self.nics_per_node);
        Design::new(description).map_or(3 * ports, |design| design.links()) > links
    }
}

/// The design that a description makes, or why there is none and what would make one.
pub fn design(description: Description) -> Result<Design, Refusal> {
    switches::check_models(&description)?;
    misfit::check_growth(&description.spec)?;
    let spec = description.spec.clone();
    Design::new(description).map_err(|found| misfit::explain(found, &spec))
}

/// Says that the fabric's inputs play no part, for a tool that was given no count of GPUs.
pub fn ignore_fabric(context: &mut Context) {
    let why = "without a number of GPUs in the cluster, no fabric is designed";
    context.ignores(&WIRING, why);
    context.ignores(&["fabric-manager"], why);
}

/// The description in a link to any tool that has one.
pub fn linked(link: &str) -> Result<Description, Refusal> {
    Ok(ClusterInput::from_values(&link::form_of(ClusterInput::fields(), link).values()?)
        .description())
}

/// As [`design`], for a description that came in a link given as the input `key`.
pub fn linked_design(key: &str, description: Description) -> Result<Design, Refusal> {
    design(description).map_err(|refusal| {
        Refusal::of(key, format!("its design cannot be built: {}", refusal.message))
    })
}

/// The line that says what an answer is for. It is the same in every tool.
pub fn hardware_line(hardware: &Hardware) -> String {
    let is_nominal =
        hardware.custom_scale_up.is_none() && gpus::named(hardware.gpu.name) == Some(hardware.gpu);
    let figures = if is_nominal { "" } else { ", with your own figures for the GPU" };
    format!("{}: {hardware}{figures}", show::counted(hardware.gpus(), "GPU"))
}

/// Says what the design made of the inputs that were left to it.
pub fn show_in_use(design: &Design, view: &mut View) {
    let (spec, hardware) = (design.spec(), design.hardware());
    view.uses("scale-up-gpus", hardware.gpus_per_domain());
    view.uses("scale-up-gbs", hardware.scale_up_rate());

    view.uses("uplink-gbps", spec.rate_between_switches());
    view.uses("hosts-per-leaf", design.blueprint().hosts_per_leaf());
    view.uses("leaf-radix", spec.leaf_ports());
    match design.blueprint() {
        Blueprint::Tree(plan) => {
            view.uses("tiers", plan.tiers());
            view.uses("max-two-tier-leaves", spec.upper_links());
            if let Top::Cores(groups) = plan.top {
                view.uses("leaves-per-group", groups.leaves);
                view.uses("spines-per-group", groups.spines);
            }
        }
        Blueprint::Dragonfly(dragonfly) => {
            view.uses("leaves-per-group", dragonfly.leaves);
            view.uses("spines-per-group", dragonfly.spines);
            view.uses("global-ports", dragonfly.global_ports);
            view.uses("parallel-links", dragonfly.parallel);
        }
        Blueprint::Torus(torus) => {
            view.uses("shape", torus.lattice);
            view.uses("parallel-links", torus.parallel);
        }
    }
}

/// Says which inputs are for another family than the design's.
pub fn note_unused(design: &Design, context: &mut Context) {
    let layout = design.spec().layout;
    if layout != Layout::Torus {
        context.ignores(&["shape", "twist"], "the layout is not a torus");
    }
    if layout.is_tree() {
        return context.ignores(&["global-ports", "parallel-links"], "the layout is a fat-tree");
    }
    context.ignores(
        &["build", "tiers", "max-two-tier-leaves", "core-model"],
        "the layout is not a fat-tree",
    );
    if layout == Layout::Dragonfly {
        context.ignores(&["spines-per-group"], "a plain dragonfly has no spines");
    } else if layout == Layout::Torus {
        let of_groups = ["global-ports", "leaves-per-group", "spines-per-group"];
        context.ignores(&of_groups, "a torus has no groups");
        let why = "a torus is thinned by its hosts per leaf, and thickened by its parallel links";
        context.ignores(&["oversubscription", "core-oversubscription"], why);
    }
}

/// Where a tool other than the designer shows a field: those of the cluster are folded away,
/// except the ones that are `kept`.
pub fn place(field: &Field, kept: &[&str]) -> Place {
    let is_the_clusters = |name| ClusterInput::fields().iter().any(|own| own.name == name);
    match field.shared_name() {
        Some(name) if kept.contains(&name) => Place::Main,
        Some(name) if is_the_clusters(name) => Place::More("Cluster"),
        _ => field.place,
    }
}

/// The cluster's size, for a tool that can answer without one.
pub fn optional_gpus() -> Field {
    Field::count("GPUs in the cluster", 1, MAX_GPUS, "none")
        .optional()
        .sharing(Sharing::StandsFor("gpus"))
}

/// A link to the cluster, for a tool that follows it without having its inputs.
pub fn followed_design() -> Field {
    Field::new("Design", Accepts::Link, "none")
        .optional()
        .at(Place::Unlisted)
        .sharing(Sharing::Follows)
}

pub fn gpu_field(default: &'static str) -> Field {
    Field::new("GPU", Accepts::Choice(&GPUS), default)
}

/// For the value of a [`gpu_field`].
pub fn gpu_named(name: &str) -> Gpu {
    gpus::named(name).expect("the choices are the catalogue's")
}

pub const fn port_rate(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Gbps, 0.1, 102_400.0, default)
}

pub const fn ratio(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Ratio, 1.0, 1024.0, default)
}

/// The NICs that some ranks can use, which may be a fraction.
pub const fn nics(default: &'static str) -> Field {
    Field::number("NICs per node", Unit::Plain(""), 0.01, 1024.0, default)
}
