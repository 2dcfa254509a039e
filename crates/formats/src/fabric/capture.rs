//! A fabric as a file described it.

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_model::units::Gbps;

/// The most switches and adapters in a file, and the most names that its host lists may expand to.
pub const MOST_DEVICES: usize = 500_000;
pub const MOST_PORTS: usize = 2048;
/// The most ports of one host.
pub const MOST_HOST_PORTS: usize = 256;
/// Stands in for every link's rate where a file gives none.
pub const ASSUMED_RATE: Gbps = Gbps(400.0);

/// It has a leaf, and every host has a link.
#[derive(Clone, Debug)]
pub struct Capture {
    pub format: Format,
    pub graph: Graph,
    /// If not, every link has [`ASSUMED_RATE`].
    pub has_rates: bool,
    /// Switches' own reduction engines, which are left out of the graph.
    pub aggregation_nodes: u32,
    /// Adapters whose description names no host. Each is a node of its own.
    pub ungrouped_adapters: u32,
    /// Hosts' links to spines and cores, which are left out of the graph too.
    pub links_above_leaves: u32,
    /// The devices that are known only as the far end of some links, rising.
    pub unlisted: Vec<Device>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Ibnetdiscover,
    Iblinkinfo,
    Ibdiagnet,
    Lldp,
    Ptm,
    Cables,
    SlurmTree,
    SlurmBlock,
    SlurmYamlTree,
    SlurmYamlBlock,
}

impl Capture {
    pub fn is_listed(&self, device: Device) -> bool {
        self.unlisted.binary_search(&device).is_err()
    }

    /// Whether a link that it lacks is not in the fabric. Every link has an end on a leaf or a
    /// spine, and LLDP need not be asked of the top tier.
    pub fn is_whole(&self) -> bool {
        let graph = &self.graph;
        let may_be_unlisted = |&device: &Device| match graph.role(device) {
            Role::Node | Role::Manager => true,
            Role::Leaf => false,
            Role::Spine => self.format == Format::Lldp && graph.count(Role::Core) == 0,
            Role::Core => self.format == Format::Lldp,
        };
        graph.switches().start > 0 && self.unlisted.iter().all(may_be_unlisted)
    }
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ibnetdiscover => "ibnetdiscover",
            Self::Iblinkinfo => "iblinkinfo",
            Self::Ibdiagnet => "ibdiagnet",
            Self::Lldp => "lldp",
            Self::Ptm => "ptm",
            Self::Cables => "cables",
            Self::SlurmTree => "slurm-tree",
            Self::SlurmBlock => "slurm-block",
            Self::SlurmYamlTree | Self::SlurmYamlBlock => "slurm-yaml",
        }
    }

    /// Whether its links are cables. Slurm's only say what is near what.
    pub fn lists_cables(self) -> bool {
        self.is_captured() || self.is_plan()
    }

    /// Whether it tells of links that were up.
    pub fn is_captured(self) -> bool {
        matches!(self, Self::Ibnetdiscover | Self::Iblinkinfo | Self::Ibdiagnet | Self::Lldp)
    }

    pub fn is_plan(self) -> bool {
        matches!(self, Self::Ptm | Self::Cables)
    }

    pub fn is_tree(self) -> bool {
        matches!(self, Self::SlurmTree | Self::SlurmYamlTree)
    }
}
