//! A fabric as a file described it.

use fabricalc_fabric::graph::Graph;
use fabricalc_model::units::Gbps;

/// The most switches and adapters in a file, and the most names that its host lists may expand to.
pub const MOST_DEVICES: usize = 500_000;
/// The most ports of one host.
pub const MOST_HOST_PORTS: usize = 256;
/// Stands in for every link's rate where a file gives none.
pub const ASSUMED_RATE: Gbps = Gbps(400.0);

/// It has a leaf with a host, and every host has a link.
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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Ibnetdiscover,
    SlurmTree,
    SlurmBlock,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ibnetdiscover => "ibnetdiscover",
            Self::SlurmTree => "slurm-tree",
            Self::SlurmBlock => "slurm-block",
        }
    }

    /// Whether its links are cables. Slurm's only say what is near what.
    pub fn lists_cables(self) -> bool {
        self == Self::Ibnetdiscover
    }
}
