//! Which of a host's adapters its GPUs need, as its layout shows. A count of ports cannot tell a
//! dead rail from an unplugged storage port of the same model.

use std::collections::HashMap;

use fabricalc_formats::node::topology::Topology;
use fabricalc_formats::observed::{Port, State};
use fabricalc_model::link_class::Class;

use crate::evidence::{Evidence, Source};

pub(super) struct Layouts<'a>(HashMap<&'a str, &'a Topology>);

impl<'a> Layouts<'a> {
    pub fn new(evidence: &'a Evidence) -> Self {
        let named =
            evidence.topologies.iter().filter(|seen| seen.what.nics.iter().any(Option::is_some));
        Self(named.map(|seen| (seen.host.as_str(), &seen.what)).collect())
    }

    /// The adapters that share a PCIe switch with a GPU which has none up. `None` if the layout
    /// cannot tell, or if GPUs may be meant to share adapters.
    pub fn stranding(
        &self,
        host: &str,
        ports: &[(Port, Source)],
        wanted_ports: Option<usize>,
    ) -> Option<Vec<&'a str>> {
        let topology = *self.0.get(host)?;
        let gpus = topology.gpus.len();
        let is_up = |name: &&str| {
            ports.iter().any(|(port, _)| port.device == *name && port.state == Some(State::Active))
        };
        let (mut names, mut stranded) = (Vec::new(), 0);
        for row in &topology.cells {
            let beside = row[gpus..].iter().zip(&topology.nics);
            let near: Vec<&str> = beside
                .filter(|(cell, _)| cell.class <= Class::PcieSwitch)
                .filter_map(|(_, name)| name.as_deref())
                .collect();
            if near.is_empty() {
                return None;
            } else if !near.iter().any(is_up) {
                stranded += 1;
                names.extend(near);
            }
        }
        wanted_ports.map_or(2 * stranded < gpus, |wanted| wanted >= gpus).then_some(names)
    }
}
