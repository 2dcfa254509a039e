//! Making a graph of the devices and cables that a file lists, numbered as a design's would be.

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::recognise;
use fabricalc_model::stats::most_common;
use fabricalc_model::units::Gbps;

use super::capture::{ASSUMED_RATE, Capture, Format};
use super::hosts::{self, Host};
use super::listing::{Cable, Listed, Listing, Unit};
use super::names::natural_ranks;
use super::naming::{self, Called};
use super::tiers::{self, Switch};
use crate::problem::Problem;

/// Devices in no order yet, and links between them that may point either way.
#[derive(Default)]
struct Draft {
    devices: Vec<DraftDevice>,
    links: Vec<DraftLink>,
}

struct DraftLink {
    ends: [(Device, u16); 2],
    rate: Gbps,
    /// For each end, unless it is a switch's port with a number.
    port_names: [Option<String>; 2],
}

struct DraftDevice {
    role: Role,
    ports: u16,
    label: String,
    called: String,
    has_record: bool,
    /// A host that the file does not name.
    is_unnamed: bool,
}

pub fn assemble(listing: &Listing) -> Result<Capture, Problem> {
    let (format, mut units, mut cables) =
        (listing.format, listing.units.clone(), listing.cables.clone());
    let called = naming::call(&units);
    keep_fabric_cables(&mut units, &mut cables);
    if cables.is_empty() {
        return Err(Problem::new("no host or switch is linked to a switch in it".into()));
    }
    let roles = roles(format, &units, &called, &cables);
    let listed_cables = cables.len();
    cables.retain(|cable| {
        units[cable.units[0]].listed == Listed::Switch || roles[cable.units[1]] == Role::Leaf
    });
    let (hosts, rails) = hosts::group(&units, &called, &cables)?;
    let usual_rate = most_common(cables.iter().filter_map(|cable| cable.rate));
    let parts = Parts { units: &units, called: &called, roles: &roles, cables: &cables };
    let mut draft = Draft::new(format, parts, &hosts, rails, usual_rate.unwrap_or(ASSUMED_RATE));

    // First by name, with unnamed hosts last; then by what the links of that graph show.
    let labels: Vec<&str> = draft.devices.iter().map(|device| device.label.as_str()).collect();
    let name_key =
        |(rank, device): (usize, &DraftDevice)| if device.is_unnamed { usize::MAX } else { rank };
    let keys: Vec<usize> =
        natural_ranks(&labels).into_iter().zip(&draft.devices).map(name_key).collect();
    draft.sort_by(&keys);
    let by_name = draft.graph();
    let is_loose = draft.seat_loose_adapters(&by_name);
    draft.sort_by(&structural_order(&by_name, &is_loose));
    let mut graph = draft.graph();
    for DraftLink { ends, port_names, .. } in draft.links {
        let named = ends.into_iter().zip(port_names).filter_map(|(end, name)| Some((end, name?)));
        graph.own.ports.extend(named);
    }
    let unlisted = (0..)
        .zip(&draft.devices)
        .filter(|(_, own)| !own.has_record)
        .map(|(device, _)| device)
        .collect();
    (graph.labels, graph.own.devices) =
        draft.devices.into_iter().map(|device| (device.label, device.called)).unzip();
    Ok(Capture {
        format,
        graph,
        has_rates: usual_rate.is_some(),
        aggregation_nodes: units.iter().filter(|unit| unit.listed == Listed::Aggregation).count()
            as u32,
        ungrouped_adapters: hosts.iter().filter(|host| !host.is_named).count() as u32,
        links_above_leaves: (listed_cables - cables.len()) as u32,
        unlisted,
    })
}

/// A listing's units with what has been worked out for each, and the cables that are kept.
#[derive(Clone, Copy)]
struct Parts<'a> {
    units: &'a [Unit],
    called: &'a [Called],
    roles: &'a [Role],
    cables: &'a [Cable],
}

/// For each unit, though only a switch's means anything.
fn roles(format: Format, units: &[Unit], called: &[Called], cables: &[Cable]) -> Vec<Role> {
    let is_switch = |unit: usize| units[unit].listed == Listed::Switch;
    // Names are a hint where a capture may well lack a leaf's hosts.
    let trusts_names =
        format == Format::Lldp || cables.iter().all(|cable| is_switch(cable.units[0]));
    let places: Vec<usize> = (0..units.len()).filter(|&unit| is_switch(unit)).collect();
    let switch = |&unit: &usize| Switch {
        neighbours: Vec::new(),
        hosts: 0,
        name: if trusts_names { &called[unit].device } else { "" },
    };
    let mut switches: Vec<Switch> = places.iter().map(switch).collect();
    for cable in cables {
        match cable.units.map(|unit| places.binary_search(&unit)) {
            [Ok(a), Ok(b)] => {
                switches[a].neighbours.push(b);
                switches[b].neighbours.push(a);
            }
            [_, Ok(leaf)] => switches[leaf].hosts += 1,
            _ => {}
        }
    }
    let mut roles = vec![Role::Node; units.len()];
    for (unit, role) in places.into_iter().zip(tiers::infer(&switches, format.lists_cables())) {
        roles[unit] = role;
    }
    roles
}

/// Drops loops and the cables of routers and aggregation nodes, and puts a host's end first.
fn keep_fabric_cables(units: &mut [Unit], cables: &mut Vec<Cable>) {
    cables.retain_mut(|cable| {
        if units[cable.units[0]].listed == Listed::Switch {
            cable.reverse();
        }
        let listed = units[cable.units[0]].listed;
        // An aggregation node's port is not on the faceplate.
        if listed == Listed::Aggregation
            && usize::from(cable.ports[1]) + 1 == units[cable.units[1]].ports
        {
            units[cable.units[1]].ports -= 1;
        }
        !matches!(listed, Listed::Aggregation | Listed::Router) && cable.units[0] != cable.units[1]
    });
}

impl Draft {
    fn new(format: Format, parts: Parts, hosts: &[Host], rails: usize, usual_rate: Gbps) -> Self {
        let Parts { units, called, roles, cables } = parts;
        let (mut draft, mut device_of) = (Self::default(), vec![0; units.len()]);
        for (place, unit) in
            units.iter().enumerate().filter(|(_, unit)| unit.listed == Listed::Switch)
        {
            device_of[place] = draft.add(DraftDevice {
                role: roles[place],
                ports: unit.ports as u16,
                label: unit.label.clone(),
                called: called[place].device.clone(),
                has_record: unit.has_record,
                is_unnamed: false,
            });
        }
        let link = |near: (Device, u16), cable: &Cable| {
            let has_name = |end: usize| {
                cable.port_names.is_some() || units[cable.units[end]].listed == Listed::Adapter
            };
            DraftLink {
                ends: [near, (device_of[cable.units[1]], cable.ports[1])],
                rate: cable.rate.unwrap_or(usual_rate),
                port_names: [0, 1]
                    .map(|end| has_name(end).then(|| naming::port_of(called, cable, end))),
            }
        };
        for cable in cables.iter().filter(|cable| units[cable.units[0]].listed == Listed::Switch) {
            draft.links.push(link((device_of[cable.units[0]], cable.ports[0]), cable));
        }
        for host in hosts {
            let is_manager = host.is_manager() && format.lists_cables();
            let (role, least_ports) =
                if is_manager { (Role::Manager, 0) } else { (Role::Node, rails) };
            let ports = host.cables.iter().map(|&(_, port)| port + 1).fold(least_ports, usize::max);
            let device = draft.add(DraftDevice {
                role,
                ports: ports as u16,
                label: host.label.to_owned(),
                called: host.called.to_owned(),
                has_record: host
                    .cables
                    .iter()
                    .any(|&(cable, _)| units[cables[cable].units[0]].has_record),
                is_unnamed: !host.is_named,
            });
            for &(cable, port) in &host.cables {
                draft.links.push(link((device, port as u16), &cables[cable]));
            }
        }
        draft
    }

    fn add(&mut self, device: DraftDevice) -> Device {
        self.devices.push(device);
        self.devices.len() as Device - 1
    }

    /// Puts the devices in a graph's order, by role and then by key, and the links after them.
    fn sort_by(&mut self, keys: &[impl Ord + Copy]) {
        let mut devices: Vec<(usize, DraftDevice)> = self.devices.drain(..).enumerate().collect();
        devices.sort_by_key(|(place, device)| (device.role, keys[*place]));
        let mut moved_to = vec![0; devices.len()];
        for (place, device) in devices {
            moved_to[place] = self.devices.len() as Device;
            self.devices.push(device);
        }
        for DraftLink { ends, port_names, .. } in &mut self.links {
            *ends = ends.map(|(device, port)| (moved_to[device as usize], port));
            if ends[0] > ends[1] {
                ends.reverse();
                port_names.reverse();
            }
        }
        self.links.sort_unstable_by_key(|link| link.ends[0]);
    }

    /// The graph of a sorted draft, without its labels.
    fn graph(&self) -> Graph {
        let count = |role| self.devices.iter().filter(|device| device.role == role).count() as u32;
        let mut graph = Graph::new(|role| (count(role), 0));
        graph.ports = self.devices.iter().map(|device| device.ports).collect();
        for &DraftLink { ends: [lower, upper], rate, .. } in &self.links {
            graph.connect(lower, upper, rate).expect("inferred tiers are at most one apart");
        }
        recognise::complete(&mut graph);
        graph
    }

    /// An unnamed adapter with one link is given the port that its leaf serves on other hosts.
    /// Returns, for each device, whether it is one.
    fn seat_loose_adapters(&mut self, graph: &Graph) -> Vec<bool> {
        let mut is_loose = vec![false; self.devices.len()];
        for links in self.links.chunk_by_mut(|a, b| a.ends[0].0 == b.ends[0].0) {
            if let [DraftLink { ends: [(host, port), (leaf, _)], .. }] = links
                && let device = &mut self.devices[*host as usize]
                && device.is_unnamed
            {
                *port = graph.groups.seat(*leaf).port;
                device.ports = device.ports.max(*port + 1);
                is_loose[*host as usize] = true;
            }
        }
        is_loose
    }
}

/// Keys that put nodes in order of block; leaves of network, block and rail; and the switches above
/// them in the order that the ports below reach them.
fn structural_order(graph: &Graph, is_loose: &[bool]) -> Vec<[u32; 3]> {
    const UNREACHED: [u32; 3] = [u32::MAX; 3];
    let (links, groups) = (graph.links_by_device(), &graph.groups);
    let mut keys = vec![UNREACHED; links.len()];
    for host in 0..graph.switches().start as usize {
        let link = graph.links[links[host][0]];
        let seat = groups.seat(link.upper);
        keys[host] = if is_loose[host] {
            [seat.block, u32::from(seat.port) + 1, link.upper_port.into()]
        } else {
            [seat.block, 0, 0]
        };
    }
    let mut first_seats = vec![None; groups.networks() as usize];
    for (seat, leaf) in (0..).zip(groups.blocks().concat()) {
        let first_seat = *first_seats[groups.network(leaf) as usize].get_or_insert(seat);
        keys[leaf as usize] = [first_seat, seat, 0];
    }
    let mut reached = 0;
    for role in [Role::Leaf, Role::Spine] {
        let mut switches: Vec<Device> = graph.devices(role).collect();
        switches.sort_by_cached_key(|&switch| keys[switch as usize]);
        for switch in switches {
            for &link in &links[switch as usize] {
                let above = graph.links[link].far_end(switch).0;
                if graph.role(above) > role && keys[above as usize] == UNREACHED {
                    keys[above as usize] = [reached, 0, 0];
                    reached += 1;
                }
            }
        }
    }
    keys
}
