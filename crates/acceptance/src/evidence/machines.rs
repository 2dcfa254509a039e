//! Putting each host's peer rates beside its topology.

use std::collections::HashMap;

use fabricalc_formats::node::sweep::Sweep;
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::link_class::Class;

use super::{Evidence, Seen, Source};

/// The captures that describe the inside of one node. A host that was measured twice is two.
#[derive(Clone, Default)]
pub struct Machine<'a> {
    pub host: &'a str,
    /// Its host or its file, unless a link carried it.
    pub name: Option<&'a str>,
    /// Whether the files say which host it is.
    pub is_named: bool,
    pub topology: Option<Topology>,
    pub topology_source: Source,
    pub sweep: Option<&'a Sweep>,
    pub sweep_source: Source,
}

impl Evidence {
    /// Those with rates first, in the order of the files.
    pub fn machines(&self) -> Vec<Machine<'_>> {
        let mut of_host = HashMap::<&str, Vec<&Seen<Topology>>>::new();
        for topology in &self.topologies {
            of_host.entry(&topology.host).or_default().push(topology);
        }
        let layouts: Vec<&Seen<Topology>> = self
            .topologies
            .iter()
            .filter(|own| is_kept(own, &of_host[own.host.as_str()]))
            .collect();
        let mut layout_of = HashMap::new();
        for (place, layout) in layouts.iter().enumerate() {
            layout_of.entry(layout.host.as_str()).or_insert(place);
        }
        let with_statuses = |layout: &Seen<Topology>| {
            let mut topology = layout.what.clone();
            for other in of_host[layout.host.as_str()].iter().filter(|other| {
                !other.what.has_classes() && other.what.gpus.len() == layout.what.gpus.len()
            }) {
                topology
                    .p2p_status
                    .retain(|(.., status)| status != "OK" && layout.what.has_classes());
                topology.p2p_status.extend(other.what.p2p_status.iter().cloned());
            }
            topology
        };
        let (mut machines, mut is_used) = (Vec::new(), vec![false; layouts.len()]);
        for Seen { what: sweep, host, source } in &self.sweeps {
            // A lone topology is taken for every node's, unless it names another.
            let may_share = layouts.len() == 1
                && (self.unnamed.contains(host) || self.unnamed.contains(&layouts[0].host));
            let place = layout_of
                .get(host.as_str())
                .copied()
                .or((may_share && source.line > 0).then_some(0));
            let mut machine = Machine {
                sweep: Some(sweep),
                sweep_source: *source,
                ..self.machine(host, *source)
            };
            match place {
                Some(place)
                    if sweep.topology.is_none()
                        || layouts[place].host == *host && !host.is_empty() =>
                {
                    (machine.topology, machine.topology_source) =
                        (Some(with_statuses(layouts[place])), layouts[place].source);
                    is_used[place] = true;
                }
                _ => {
                    (machine.topology, machine.topology_source) = (sweep.topology.clone(), *source)
                }
            }
            machines.push(machine);
        }
        for (layout, _) in layouts.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
            let topology = Some(with_statuses(layout));
            machines.push(Machine {
                topology,
                topology_source: layout.source,
                ..self.machine(&layout.host, layout.source)
            });
        }
        machines
    }

    /// What a link carried has no line.
    fn machine<'a>(&'a self, host: &'a str, source: Source) -> Machine<'a> {
        let name = if host.is_empty() { &self.files[source.file] } else { host };
        Machine {
            host,
            name: Some(name).filter(|_| source.line > 0),
            is_named: !self.unnamed.contains(host),
            ..Machine::default()
        }
    }
}

/// Of one host's topologies, those in the format that shows the most are kept. A table of statuses
/// is kept only if there is no topology to add it to.
fn is_kept(own: &Seen<Topology>, of_host: &[&Seen<Topology>]) -> bool {
    const MOST_COMPARED: usize = 8;
    let worth = |topology: &Topology| {
        let has_direct_links =
            topology.cells.iter().flatten().any(|cell| cell.class == Class::DirectLink);
        (topology.has_classes(), has_direct_links, topology.format == "nvidia-smi-topo")
    };
    let rivals = of_host
        .iter()
        .take(MOST_COMPARED)
        .map(|other| &other.what)
        .filter(|other| other.gpus.len() == own.what.gpus.len());
    rivals.rev().max_by_key(|other| worth(other)).is_none_or(|best| best.format == own.what.format)
}
