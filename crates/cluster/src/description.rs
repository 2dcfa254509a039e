//! A cluster as it was asked for, before it is checked.

use fabricalc_catalogue::part::Part;
use fabricalc_fabric::spec::Spec;
use fabricalc_model::collective::Transport;
use fabricalc_model::gpu::Gpu;
use fabricalc_model::units::Gbs;

use crate::hardware::Hardware;

#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub gpu: Gpu,
    /// In place of the GPU's own scale-up rate.
    pub custom_scale_up: Option<Gbs>,
    pub transport: Transport,
    /// The nodes, and the compute fabric that joins them.
    pub spec: Spec,
    /// The leaf, the spine and the core, where a model was chosen.
    pub switch_models: [Option<&'static Part>; 3],
}

impl Description {
    /// That many of its nodes, whatever joins them.
    pub fn hardware(&self, nodes: u32) -> Hardware {
        Hardware {
            gpu: self.gpu,
            custom_scale_up: self.custom_scale_up,
            transport: self.transport,
            nodes,
            gpus_per_node: self.spec.gpus_per_node,
            nics_per_node: self.spec.ports_per_node.into(),
            nic_rate: self.spec.port_rate,
            nodes_per_domain: self.spec.nodes_per_domain().max(1),
        }
    }
}
