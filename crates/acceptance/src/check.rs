//! The kinds of check that a host can have had.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Ports,
    Cabling,
    Errors,
    Pcie,
    Nvlink,
    Topology,
    PeerCopies,
    Nccl,
    Bandwidth,
    Collectives,
    /// Whether the files could be read, which is no column of the grid.
    Files,
}

impl Check {
    pub const ALL: [Self; 10] = [
        Self::Ports,
        Self::Cabling,
        Self::Errors,
        Self::Pcie,
        Self::Nvlink,
        Self::Topology,
        Self::PeerCopies,
        Self::Nccl,
        Self::Bandwidth,
        Self::Collectives,
    ];

    /// Those that every like host should have if any has, as our script collects them.
    pub(crate) const ON_EVERY_HOST: [Self; 4] =
        [Self::Ports, Self::Pcie, Self::Nvlink, Self::Topology];

    /// Its heading, what it checks, and a command whose output it reads.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::Ports => ["Ports", "ports", "ibstat"],
            Self::Cabling => ["Cables", "cabling", "ibnetdiscover, or lldpctl on every switch"],
            Self::Errors => ["Errors", "link errors", "ibqueryerrors, or mlxlink -d mlx5_0 -c"],
            Self::Pcie => ["PCIe", "PCIe", "sudo lspci -vv"],
            Self::Nvlink => ["NVLink", "NVLinks", "nvidia-smi nvlink -s"],
            Self::Topology => ["Layout", "GPU layout", "nvidia-smi topo -m, or amd-smi topology"],
            Self::PeerCopies => ["Copies", "copies between GPUs", "peer-probe, or nvbandwidth"],
            Self::Nccl => {
                ["NCCL", "NCCL's transports", "mpirun -x NCCL_DEBUG=INFO all_reduce_perf"]
            }
            Self::Bandwidth => {
                ["Pairs", "bandwidth between hosts", "ib_write_bw -d mlx5_0 --report_gbits PEER"]
            }
            Self::Collectives => ["Runs", "collectives", "mpirun all_reduce_perf -b 8 -e 8G -f 2"],
            Self::Files => ["Files", "files", ""],
        }
    }
}
