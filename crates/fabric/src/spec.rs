//! What a fabric is asked to be.

use fabricalc_model::units::Gbps;
use fabricalc_model::{choices, round};

use crate::device::Role;
use crate::misfit::Misfit;

/// The family, and in a fat-tree how a node's ports are dealt to leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// The same port of every node in a block shares a leaf, and the rails meet above the leaves.
    Rail,
    /// All of a node's ports in a plane share a leaf.
    TopOfRack,
    /// Each rail is a network of its own.
    RailOnly,
    Dragonfly,
    DragonflyPlus,
    Torus,
}

choices!(Layout {
    Rail: "rail" "Rail-optimised",
    TopOfRack: "tor" "Top-of-rack",
    RailOnly: "rail-only" "Rail-only",
    Dragonfly: "dragonfly" "Dragonfly",
    DragonflyPlus: "dragonfly-plus" "Dragonfly+",
    Torus: "torus" "Torus",
});

impl Layout {
    pub fn is_tree(self) -> bool {
        matches!(self, Self::Rail | Self::TopOfRack | Self::RailOnly)
    }
}

/// How much of the fabric is built.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    /// Whole blocks and groups, as vendors publish them.
    Reference,
    /// The fewest switches, and then links, that keep the ratios.
    Lean,
}

choices!(Build {
    Reference: "reference" "Whole units",
    Lean: "lean" "Lean",
});

/// The most logical ports that a switch may have.
pub const MAX_RADIX: u32 = 1024;

/// The links of the fabric manager's host.
pub const MANAGER_LINKS: u32 = 4;

/// Every count is at least 1, a radix at least 2 and a ratio at least 1. `None` leaves the choice
/// to the planner.
#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    pub gpus: u32,
    /// Later counts of GPUs, rising. The fabric is planned for the last, and built in phases.
    pub grow_to: Vec<u32>,
    pub gpus_per_node: u32,
    /// A node's logical ports over all planes.
    pub ports_per_node: u32,
    /// GPUs in a scale-up domain, where that is more than a node.
    pub scale_up_gpus: Option<u32>,
    /// A switch's logical ports, at the port rate.
    pub radix: u32,
    /// A leaf's ports, where leaves are smaller than the switches above them.
    pub leaf_radix: Option<u32>,
    /// A core's ports, where they are not a spine's.
    pub core_radix: Option<u32>,
    /// The rate of a host's links.
    pub port_rate: Gbps,
    /// The rate of the links between switches, where that is not the port rate.
    pub uplink_rate: Option<Gbps>,
    pub layout: Layout,
    pub planes: u32,
    pub tiers: Option<u32>,
    pub oversubscription: f64,
    pub core_oversubscription: f64,
    pub hosts_per_leaf: Option<u32>,
    pub max_two_tier_leaves: Option<u32>,
    pub leaves_per_group: Option<u32>,
    pub spines_per_group: Option<u32>,
    /// The links to other groups on a dragonfly's leaf, or a dragonfly+'s spine.
    pub global_ports: Option<u32>,
    /// The links between two neighbours in a torus, or in a group of a dragonfly.
    pub parallel_links: Option<u32>,
    /// A torus's sides, each at most [`LONGEST_SIDE`](crate::lattice::LONGEST_SIDE).
    pub shape: Option<[u32; 3]>,
    pub is_twisted: bool,
    /// Whether a torus's routers are parts of the GPUs, and not switches.
    pub is_on_chip: bool,
    /// Whether a GPU that loses its port in one plane carries on in the others.
    pub has_failover: bool,
    pub fabric_manager: bool,
    pub build: Build,
    /// In a lean build, whether each port of a node must have a switch of its own, and each leaf
    /// two spines.
    pub is_redundant: bool,
}

impl Spec {
    /// The 4,096-GPU reference fabric.
    pub const REFERENCE: Self = Self {
        gpus: 4096,
        grow_to: Vec::new(),
        gpus_per_node: 8,
        ports_per_node: 8,
        scale_up_gpus: None,
        radix: 64,
        leaf_radix: None,
        core_radix: None,
        port_rate: Gbps(400.0),
        uplink_rate: None,
        layout: Layout::Rail,
        planes: 1,
        tiers: None,
        oversubscription: 1.0,
        core_oversubscription: 1.0,
        hosts_per_leaf: None,
        max_two_tier_leaves: None,
        leaves_per_group: None,
        spines_per_group: None,
        global_ports: None,
        parallel_links: None,
        shape: None,
        is_twisted: false,
        is_on_chip: false,
        has_failover: false,
        fabric_manager: false,
        build: Build::Reference,
        is_redundant: false,
    };

    /// Refuses what no family can be made of.
    pub(crate) fn check(&self) -> Result<(), Misfit> {
        if !self.ports_per_node.is_multiple_of(self.planes) {
            Err(Misfit::UnevenPlanes)
        } else if self.scale_up_gpus.is_some_and(|gpus| !gpus.is_multiple_of(self.gpus_per_node)) {
            Err(Misfit::SplitDomain)
        } else if self.leaf_ports() > self.radix {
            Err(Misfit::LeafLargerThanRadix)
        } else if self.nodes_for(self.gpus) == 0 {
            Err(Misfit::NoNodeLeft)
        } else {
            Ok(())
        }
    }

    /// The same fabric at another size, with no growth.
    pub fn resized(&self, gpus: u32) -> Self {
        Self { gpus, grow_to: Vec::new(), ..self.clone() }
    }

    pub fn last_gpus(&self) -> u32 {
        self.grow_to.iter().copied().fold(self.gpus, u32::max)
    }

    /// The fabric manager takes the place of one.
    pub fn nodes_for(&self, gpus: u32) -> u32 {
        gpus.div_ceil(self.gpus_per_node) - u32::from(self.fabric_manager)
    }

    /// The nodes that stand after each phase, today's first.
    pub fn nodes_by_phase(&self) -> Vec<u32> {
        [self.gpus].iter().chain(&self.grow_to).map(|&gpus| self.nodes_for(gpus)).collect()
    }

    /// The places of nodes that the fabric manager's links take.
    pub fn manager_places(&self) -> u32 {
        if self.fabric_manager { MANAGER_LINKS.div_ceil(self.ports_per_node) } else { 0 }
    }

    pub fn allows_tiers(&self, tiers: u32) -> bool {
        self.tiers.is_none_or(|wanted| wanted == tiers)
    }

    pub fn leaf_ports(&self) -> u32 {
        self.leaf_radix.unwrap_or(self.radix)
    }

    /// The logical ports of a switch.
    pub fn ports_of(&self, role: Role) -> u32 {
        match role {
            Role::Leaf => self.leaf_ports(),
            Role::Core => self.core_radix.unwrap_or(self.radix),
            _ => self.radix,
        }
    }

    pub fn rate_between_switches(&self) -> Gbps {
        self.uplink_rate.unwrap_or(self.port_rate)
    }

    /// How many times as fast as a host's link one between switches is.
    pub fn uplink_gain(&self) -> f64 {
        self.rate_between_switches() / self.port_rate
    }

    /// The ports that a link between switches takes. One slower than a port still takes a whole
    /// one.
    pub fn uplink_width(&self) -> u32 {
        round::ceil(self.uplink_gain()) as u32
    }

    /// The links between switches that a spine has room for.
    pub fn upper_links(&self) -> u32 {
        self.radix / self.uplink_width()
    }

    /// The same for a core.
    pub fn core_links(&self) -> u32 {
        self.ports_of(Role::Core) / self.uplink_width()
    }

    /// The host links that one uplink of a leaf may serve.
    pub fn hosts_per_uplink(&self) -> f64 {
        self.oversubscription * self.uplink_gain()
    }

    /// A node's ports in one plane.
    pub fn rails(&self) -> u32 {
        self.ports_per_node / self.planes
    }

    /// Separate networks: one a plane, or in a rail-only layout one a rail of each plane.
    pub fn networks(&self) -> u32 {
        if self.layout == Layout::RailOnly { self.ports_per_node } else { self.planes }
    }

    pub fn nodes_per_domain(&self) -> u32 {
        self.scale_up_gpus.map_or(1, |gpus| gpus / self.gpus_per_node)
    }
}
