//! The storage and in-band networks. In both, each host has two ports on different switches.

use fabricalc_catalogue::part::{self, Part};
use fabricalc_cluster::design::note_audit;
use fabricalc_cluster::parts::Parts;
use fabricalc_fabric::audit::audit;
use fabricalc_fabric::link::{LinkClass, LinkType};
use fabricalc_fabric::phases::{Phase, Phased};
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::{Build, Spec};
use fabricalc_fabric::wire::wire;
use fabricalc_model::finding::Findings;
use fabricalc_model::round;
use fabricalc_model::units::{Gbps, Gbs};

use super::wired::Wired;
use crate::brief::{Brief, Ports};
use crate::equipment::{Equipment, Id, Kind, Network};

pub const PORTS_PER_HOST: u32 = 2;

/// The share of its line rate that an array's port is planned to carry.
const ARRAY_PORT_SHARE: f64 = 0.8;

/// The rate of an out-of-band switch's uplinks.
const MANAGEMENT_UPLINK: Gbps = Gbps(100.0);

/// What one array gives the nodes. Its leaves are as oversubscribed as theirs.
pub fn array_rate(ports: Ports) -> Gbs {
    let share = ARRAY_PORT_SHARE.min(1.0 / ports.oversubscription);
    Gbs::from(ports.rate * f64::from(PORTS_PER_HOST) * share)
}

/// The most that a node can read while all do.
pub fn node_rate(ports: Ports) -> Gbs {
    Gbs::from(ports.rate * f64::from(PORTS_PER_HOST) / ports.oversubscription)
}

pub fn arrays_for(rate: Gbs, ports: Ports) -> u32 {
    round::ceil(rate / array_rate(ports)) as u32
}

/// A host of a network, or only the two ports that are kept for one.
#[derive(Clone, Copy)]
pub struct Host {
    pub item: Option<Id>,
    pub phase: Phase,
}

/// A lean, audited fat-tree over these hosts. `None` if no listed switch makes one.
pub fn connect(
    network: Network,
    hosts: &[Host],
    ports: Ports,
    is_infiniband: bool,
    brief: &Brief,
    findings: &mut Findings,
) -> Option<Wired> {
    let on = |switch: &'_ Part| {
        let spec = Spec {
            gpus: hosts.len() as u32,
            gpus_per_node: 1,
            ports_per_node: PORTS_PER_HOST,
            radix: switch.ports_at(ports.rate)?,
            port_rate: ports.rate,
            oversubscription: ports.oversubscription,
            build: Build::Lean,
            is_redundant: true,
            ..Spec::REFERENCE
        };
        Some((Plan::new(&spec).ok()?, spec, switch.clone()))
    };
    let of_kind = |kind: part::Kind| {
        // A switch that is made for this rate needs no splitters.
        let made_for_it = brief.prices.switches(kind).filter(|switch| switch.rate == ports.rate);
        made_for_it.chain(brief.prices.switches(kind)).find_map(on)
    };
    let (plan, spec, switch) = is_infiniband
        .then(|| of_kind(part::Kind::InfinibandSwitch))
        .flatten()
        .or_else(|| of_kind(part::Kind::EthernetSwitch))?;
    let graph = wire(&spec, &plan);
    note_audit(audit(&graph, &spec), findings);
    let per_cage = switch.ports_per_cage(ports.rate).unwrap_or(usual_ports_per_cage(ports.rate));
    let switch = brief.prices.fully_fitted(&switch, spec.radix, per_cage, ports.rate);
    Some(Wired {
        network,
        phased: Phased::new(graph, |host| hosts[host as usize].phase),
        members: hosts.iter().map(|host| host.item).collect(),
        port_rate: ports.rate,
        is_infiniband: switch.kind == part::Kind::InfinibandSwitch,
        parts: Parts {
            switches: [switch.clone(), switch.clone(), switch],
            ports_per_cage: [per_cage as u16; 3],
            node_ports_per_cage: 1,
            are_on_chip: false,
            ..brief.parts.clone()
        },
    })
}

/// For a user's own switch, whose cages are not known.
fn usual_ports_per_cage(rate: Gbps) -> u32 {
    if rate >= Gbps(400.0) { 2 } else { 1 }
}

/// Takes out the links of hosts that are not there, and slows those of out-of-band switches.
pub fn finish(wired: &mut Wired, equipment: &Equipment) {
    let (graph, members) = (&mut wired.phased.graph, &wired.members);
    graph.links.retain(|link| members[link.lower as usize].is_some());
    let rate =
        if wired.port_rate < MANAGEMENT_UPLINK { wired.port_rate } else { MANAGEMENT_UPLINK };
    let slow = graph.add_link_type(LinkType { class: LinkClass::EndpointLeaf, rate, width: 1 });
    for link in &mut graph.links {
        let kind = members[link.lower as usize].map(|item| equipment[item].kind);
        if matches!(kind, Some(Kind::Switch(Network::OutOfBand, _))) {
            link.link_type = slow;
        }
    }
}
