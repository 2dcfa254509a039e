//! The ranks of one collective and what joins them.

use super::names::Transport;
use crate::fit::FITTED;
use crate::fit::constants::AtScale;
use crate::gpu::Gpu;
use crate::units::{Gbps, Gbs};

/// Counts are at least 1, and rates above 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Communicator {
    pub gpu: Gpu,
    pub transport: Transport,
    pub nodes: u32,
    pub gpus_per_node: u32,
    /// The NICs that these ranks can use, which may be a fraction.
    pub nics_per_node: f64,
    pub nic_rate: Gbps,
    /// In place of the datasheet's rate, for a GPU that is not listed. It also lifts the limit of
    /// the GPU's PCIe link.
    pub custom_scale_up: Option<Gbs>,
    /// In place of the transport's latency for a hop between nodes.
    pub hop_us: Option<f64>,
    /// Applies to the traffic that leaves a leaf.
    pub oversubscription: f64,
    /// Consecutive nodes that share their leaves. With 1, all traffic between nodes leaves its
    /// leaf.
    pub nodes_per_leaf: u32,
    /// Whether NVSwitches reduce, where the GPU has such.
    pub nvls: bool,
    /// Whether the fabric's switches reduce too.
    pub sharp: bool,
    /// The fitted ones, unless a fit is trying others.
    pub at_scale: AtScale,
}

impl Communicator {
    pub fn new(
        gpu: Gpu,
        transport: Transport,
        nodes: u32,
        gpus_per_node: u32,
        nics_per_node: f64,
        nic_rate: Gbps,
    ) -> Self {
        Self {
            gpu,
            transport,
            nodes,
            gpus_per_node,
            nics_per_node,
            nic_rate,
            custom_scale_up: None,
            hop_us: None,
            oversubscription: 1.0,
            nodes_per_leaf: 1,
            nvls: true,
            sharp: false,
            at_scale: FITTED.collectives,
        }
    }

    pub fn ranks(&self) -> f64 {
        f64::from(self.nodes) * f64::from(self.gpus_per_node)
    }

    /// Whether any traffic goes through NICs.
    pub fn uses_network(&self) -> bool {
        self.nodes > 1 && self.transport != Transport::NvLink
    }

    pub fn scale_up_rate(&self) -> Gbs {
        self.custom_scale_up.unwrap_or(self.gpu.scale_up)
    }

    /// The line rate of a node's NICs together.
    pub fn nics_rate(&self) -> Gbs {
        (self.nic_rate * self.nics_per_node).into()
    }

    /// That rate, or what the GPUs' PCIe links can feed the NICs if that is less.
    pub fn injection(&self) -> Gbs {
        self.fed_by(self.gpus_per_node, self.nics_rate())
    }

    /// What one GPU can send while the others are quiet. It has its own NICs, or a whole one that
    /// it shares.
    pub fn lone_gpu_injection(&self) -> Gbs {
        let sharers = f64::from(self.gpus_per_node).min(self.nics_per_node).max(1.0);
        self.fed_by(1, self.nics_rate() / sharers)
    }

    fn fed_by(&self, gpus: u32, nics: Gbs) -> Gbs {
        let pcie = self.gpu.pcie() * f64::from(gpus);
        if self.custom_scale_up.is_none() && pcie < nics { pcie } else { nics }
    }
}
