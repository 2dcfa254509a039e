//! The out-of-band network: a port for everything that is managed, on a switch in the same pod.
//! The switches meet only through their uplinks, as hosts of the in-band network.

use fabricalc_catalogue::part::Part;
use fabricalc_cluster::design::note_audit;
use fabricalc_cluster::parts::Parts;
use fabricalc_fabric::audit;
use fabricalc_fabric::device::Role;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::phases::Phased;
use fabricalc_model::finding::Findings;

use super::wired::Wired;
use crate::brief::Brief;
use crate::equipment::{Equipment, Id, Kind, Network};
use crate::floor::pods::Packer;

/// A switch is filled to 40 ports of 48, which leaves room for what was forgotten.
const FILL: f64 = 40.0 / 48.0;

/// As NVIDIA's tables have them.
const PDUS_IN_NODE_RACK: usize = 3;
const PDUS_IN_NETWORK_RACK: usize = 2;

/// The NVLink trays of a rack, and an array's controllers.
const REST_OF_RACK_PORTS: u32 = 9;
const ARRAY_PORTS: u32 = 2;

const SWITCH: Kind = Kind::Switch(Network::OutOfBand, Role::Leaf);

/// Adds switches and PDUs to every pod, and wires them.
pub fn connect(
    packer: &mut Packer,
    equipment: &mut Equipment,
    switch: &Part,
    brief: &Brief,
    findings: &mut Findings,
) -> Wired {
    let room = (f64::from(switch.ports) * FILL).round() as u32;
    // Each managed port, as its item and its switch.
    let (mut ports, mut switches): (Vec<(Id, u32)>, Vec<Id>) = (Vec::new(), Vec::new());
    for pod in 0..packer.pods.len() {
        let (first, phase) = (switches.len() as u32, packer.pods[pod].phase(equipment));
        let ports_of = |item: Id, equipment: &Equipment| ports_of(equipment[item].kind, brief);
        // Another switch may open another rack, whose PDUs need ports too.
        loop {
            let racks = || packer.pods[pod].racks();
            let pdus: usize = racks().map(|rack| pdus_in(rack.has_nodes)).sum();
            let others: u32 =
                racks().flat_map(|rack| &rack.items).map(|&item| ports_of(item, equipment)).sum();
            if (others + pdus as u32).div_ceil(room) <= switches.len() as u32 - first {
                break;
            }
            switches.push(equipment.add(SWITCH, phase, (switch.rack_units, switch.most)));
            packer.add_to_pod(pod, switches[switches.len() - 1], equipment);
        }
        let mut managed = Vec::new();
        for rack in packer.pods[pod].racks_mut() {
            let phase = rack.phase(equipment);
            for _ in 0..pdus_in(rack.has_nodes) {
                rack.items.push(equipment.add(Kind::Pdu, phase, Default::default()));
            }
            for &item in &rack.items {
                managed.extend((0..ports_of(item, equipment)).map(|_| item));
            }
        }
        // Shared out evenly, so that every switch has free ports.
        let each = (managed.len() as u32).div_ceil(switches.len() as u32 - first);
        ports
            .extend(managed.into_iter().zip(0..).map(|(item, place)| (item, first + place / each)));
    }
    let (graph, hosts) = wire(&ports, switches.len() as u32, switch);
    note_audit(audit::ports(&graph), findings);
    let members: Vec<Id> = hosts.into_iter().chain(switches).collect();
    Wired {
        network: Network::OutOfBand,
        phased: Phased {
            graph,
            phases: members.iter().map(|&item| equipment[item].phase).collect(),
        },
        members: members.into_iter().map(Some).collect(),
        parts: Parts {
            switches: [switch.clone(), switch.clone(), switch.clone()],
            ports_per_cage: [1; 3],
            node_ports_per_cage: 1,
            are_on_chip: false,
            ..brief.parts.clone()
        },
        port_rate: switch.rate,
        is_infiniband: false,
    }
}

fn pdus_in(has_nodes: bool) -> usize {
    if has_nodes { PDUS_IN_NODE_RACK } else { PDUS_IN_NETWORK_RACK }
}

fn ports_of(kind: Kind, brief: &Brief) -> u32 {
    match kind {
        Kind::Node => brief.node.management_ports,
        Kind::RestOfRack => REST_OF_RACK_PORTS,
        Kind::Array => ARRAY_PORTS,
        // It is reached through its uplinks.
        SWITCH => 0,
        Kind::Switch(..) | Kind::Manager | Kind::Server | Kind::Pdu => 1,
    }
}

/// The graph, and the item of each of its hosts.
fn wire(ports: &[(Id, u32)], switches: u32, switch: &Part) -> (Graph, Vec<Id>) {
    let hosts: Vec<&[(Id, u32)]> = ports.chunk_by(|a, b| a.0 == b.0).collect();
    let mut graph = Graph::new(|role| match role {
        Role::Node => (hosts.len() as u32, 0),
        Role::Leaf => (switches, switch.ports),
        _ => (0, 0),
    });
    let mut used = vec![0; switches as usize];
    for (own, host) in hosts.iter().zip(0..) {
        graph.ports[host as usize] = own.len() as u16;
        for (&(_, leaf), port) in own.iter().zip(0..) {
            let upper = (hosts.len() as u32 + leaf, used[leaf as usize]);
            graph.connect((host, port), upper, switch.rate);
            used[leaf as usize] += 1;
        }
    }
    (graph, hosts.iter().map(|own| own[0].0).collect())
}
