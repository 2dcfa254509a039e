//! How long NCCL takes over a collective: every algorithm and protocol is costed, and the fastest wins.

mod algorithms;
mod constants;
mod hardware;

pub use constants::{Constants, Kernels, Wire};
pub use hardware::{Gpu, Transport};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Collective {
    AllReduce,
    AllGather,
    ReduceScatter,
    AllToAll,
    Broadcast,
    Reduce,
    SendRecv,
}

impl Collective {
    /// Bus bandwidth over algorithm bandwidth, as nccl-tests defines it.
    pub fn bus_factor(self, ranks: f64) -> f64 {
        match self {
            Self::AllReduce => 2.0 * (ranks - 1.0) / ranks,
            Self::AllGather | Self::ReduceScatter | Self::AllToAll => (ranks - 1.0) / ranks,
            Self::Broadcast | Self::Reduce | Self::SendRecv => 1.0,
        }
    }
}

/// The ranks of one collective and what joins them. Counts are at least 1, and rates above 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Communicator {
    pub gpu: Gpu,
    pub network: Transport,
    pub nodes: u32,
    pub gpus_per_node: u32,
    /// The NICs that these ranks can use, which may be a fraction.
    pub nics_per_node: f64,
    pub nic_gbps: f64,
    /// In place of the datasheet's rate, for a GPU that is not listed. It also lifts the limit of the GPU's PCIe link.
    pub scale_up_gbs: Option<f64>,
    /// In place of the transport's latency for a hop between nodes.
    pub hop_us: Option<f64>,
    /// Applies to the traffic that leaves a leaf.
    pub oversubscription: f64,
    /// Consecutive nodes that share their leaves. With 1, all traffic between nodes leaves its leaf.
    pub nodes_per_leaf: u32,
    /// Whether NVSwitches reduce, where the GPU has such.
    pub nvls: bool,
    /// Whether the fabric's switches reduce too.
    pub sharp: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    pub seconds: f64,
    /// `ring`, `tree`, `nvls`, `nvls-tree`, `nvls-sharp`, `pat`, `direct`, or `none` for a single rank.
    pub algorithm: &'static str,
    /// `LL`, `LL128` or `Simple`.
    pub protocol: &'static str,
    /// What an empty message would take this way.
    pub latency_s: f64,
    /// The algorithm bandwidth that an endless message would reach this way.
    pub rate_gbs: f64,
    /// Whether the NICs set that rate, and not the scale-up links.
    pub is_network_bound: bool,
}

impl Communicator {
    pub fn new(
        gpu: Gpu,
        network: Transport,
        nodes: u32,
        gpus_per_node: u32,
        nics_per_node: f64,
        nic_gbps: f64,
    ) -> Self {
        Self {
            gpu,
            network,
            nodes,
            gpus_per_node,
            nics_per_node,
            nic_gbps,
            scale_up_gbs: None,
            hop_us: None,
            oversubscription: 1.0,
            nodes_per_leaf: 1,
            nvls: true,
            sharp: false,
        }
    }

    /// `bytes` is the size column of nccl-tests. A single rank takes no time.
    pub fn predict(&self, collective: Collective, bytes: f64) -> Prediction {
        self.predict_with(&Constants::FITTED, collective, bytes)
    }

    pub fn predict_with(&self, constants: &Constants, collective: Collective, bytes: f64) -> Prediction {
        let mut best = Prediction {
            seconds: 0.0,
            algorithm: "none",
            protocol: "Simple",
            latency_s: 0.0,
            rate_gbs: self.link_gbs(),
            is_network_bound: false,
        };
        algorithms::cost(self, constants, collective, bytes, &mut |way| {
            if best.algorithm == "none" || way.seconds < best.seconds {
                best = way;
            }
        });
        best
    }

    /// Every algorithm that could run, each with its best protocol. A ring comes first.
    pub fn candidates(&self, collective: Collective, bytes: f64) -> Vec<Prediction> {
        let mut ways: Vec<Prediction> = Vec::new();
        algorithms::cost(self, &Constants::FITTED, collective, bytes, &mut |way| match ways
            .iter_mut()
            .find(|known| known.algorithm == way.algorithm)
        {
            Some(known) if way.seconds < known.seconds => *known = way,
            Some(_) => {}
            None => ways.push(way),
        });
        ways
    }

    pub fn ranks(&self) -> f64 {
        f64::from(self.nodes) * f64::from(self.gpus_per_node)
    }

    /// Whether any traffic goes through NICs.
    pub fn uses_network(&self) -> bool {
        self.nodes > 1 && self.network != Transport::NvLink
    }

    /// A GPU's scale-up rate by the datasheet, one way.
    pub fn link_gbs(&self) -> f64 {
        self.scale_up_gbs.unwrap_or(self.gpu.scale_up_gbs())
    }

    /// The line rate of a node's NICs together, or what its GPUs' PCIe links can feed them if that is less.
    pub fn injection_gbs(&self) -> f64 {
        let nics = self.nics_per_node * self.nic_gbps / 8.0;
        if self.scale_up_gbs.is_some() { nics } else { nics.min(f64::from(self.gpus_per_node) * self.gpu.pcie_gbs()) }
    }
}

#[cfg(test)]
mod tests;
