//! A cluster with the graph of its fabric, whether that was designed or captured.

use fabricalc_fabric::gpus::Gpus;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::live::LiveFabric;

use crate::hardware::Hardware;

#[derive(Clone, Debug)]
pub struct Cluster {
    pub hardware: Hardware,
    pub graph: Graph,
}

impl Cluster {
    /// Its GPUs, on some state of its fabric.
    pub fn gpus<'a>(&self, fabric: &'a LiveFabric) -> Gpus<'a> {
        Gpus::new(fabric, self.hardware.gpus_per_node, self.hardware.gpus_per_domain())
    }
}
