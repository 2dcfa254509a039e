//! A cluster's nodes: their GPUs, their NICs and their scale-up domains.

use std::fmt;

use fabricalc_model::choice::Choice;
use fabricalc_model::collective::{Communicator, Transport};
use fabricalc_model::gpu::Gpu;
use fabricalc_model::show;
use fabricalc_model::units::{Gbps, Gbs};

/// Counts are at least 1. It displays as `16 nodes of 8 H100 with 8 × 400 Gb/s InfiniBand`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hardware {
    pub gpu: Gpu,
    /// In place of the GPU's own scale-up rate.
    pub custom_scale_up: Option<Gbs>,
    pub transport: Transport,
    /// Servers or compute trays, never racks.
    pub nodes: u32,
    pub gpus_per_node: u32,
    /// Logical ports over all planes. It is a fraction where ranks use a part of one.
    pub nics_per_node: f64,
    pub nic_rate: Gbps,
    pub nodes_per_domain: u32,
}

impl Hardware {
    pub fn gpus(&self) -> u64 {
        u64::from(self.nodes) * u64::from(self.gpus_per_node)
    }

    pub fn gpus_per_domain(&self) -> u32 {
        self.nodes_per_domain * self.gpus_per_node
    }

    pub fn scale_up_rate(&self) -> Gbs {
        self.custom_scale_up.unwrap_or(self.gpu.scale_up)
    }

    /// One GPU's share of its node's NICs.
    pub fn gpu_network_rate(&self) -> Gbps {
        self.nic_rate * self.nics_per_node / f64::from(self.gpus_per_node)
    }

    /// `ranks_each` ranks in each of some scale-up domains, with their GPUs' share of the NICs.
    /// The collective model calls a domain a node.
    pub fn communicator(&self, domains: u32, ranks_each: u32) -> Communicator {
        let nics = f64::from(ranks_each) * self.nics_per_node / f64::from(self.gpus_per_node);
        Communicator {
            custom_scale_up: self.custom_scale_up,
            ..Communicator::new(self.gpu, self.transport, domains, ranks_each, nics, self.nic_rate)
        }
    }
}

/// Ranks whose nodes are each a scale-up domain.
impl From<&Communicator> for Hardware {
    fn from(communicator: &Communicator) -> Self {
        let Communicator {
            gpu,
            custom_scale_up,
            transport,
            nodes,
            gpus_per_node,
            nics_per_node,
            nic_rate,
            ..
        } = *communicator;
        Self {
            gpu,
            custom_scale_up,
            transport,
            nodes,
            gpus_per_node,
            nics_per_node,
            nic_rate,
            nodes_per_domain: 1,
        }
    }
}

impl fmt::Display for Hardware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} of {} {}",
            show::counted(self.nodes, "node"),
            self.gpus_per_node,
            self.gpu.name
        )?;
        if self.nodes == 1 {
            return Ok(());
        }
        if self.transport == Transport::NvLink {
            return f.write_str(" in one NVLink domain");
        }
        write!(
            f,
            " with {} × {} {}",
            show::number(self.nics_per_node),
            self.nic_rate,
            self.transport.label()
        )?;
        if self.nodes_per_domain > 1 {
            write!(f, ", {} nodes to a scale-up domain", show::count(self.nodes_per_domain))?;
        }
        Ok(())
    }
}
