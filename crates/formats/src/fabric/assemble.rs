//! Making a graph of the devices and cables that a file lists, numbered as a design's would be.

use std::ops::Range;

use fabricalc_fabric::graph::{Device, Graph, Link, Role};
use fabricalc_model::order;

use super::names::natural_ranks;
use super::seating::Seating;
use super::{ASSUMED_GBPS, Capture, Format, Sets, far_end, hosts, links_by_device, most_common, tiers};
use crate::Problem;

#[derive(Clone, Copy, PartialEq)]
pub enum Listed {
    Switch,
    Adapter,
    /// A whole host, as Slurm lists it.
    Node,
    Aggregation,
    Router,
}

/// A device as a file lists it.
pub struct Unit {
    pub listed: Listed,
    pub ports: usize,
    pub line: usize,
    pub label: String,
}

/// At least one end is a switch. Ports count from 0.
pub struct Cable {
    pub units: [usize; 2],
    pub ports: [u16; 2],
    pub gbps: Option<f64>,
}

/// Devices in no order yet, and links between them that may point either way.
#[derive(Default)]
struct Draft {
    roles: Vec<Role>,
    ports: Vec<u16>,
    labels: Vec<String>,
    links: Vec<Link>,
    gbps: Vec<f64>,
}

pub fn assemble(format: Format, mut units: Vec<Unit>, mut cables: Vec<Cable>) -> Result<Capture, Problem> {
    cables.retain_mut(|cable| {
        if units[cable.units[0]].listed == Listed::Switch {
            cable.units.reverse();
            cable.ports.reverse();
        }
        let listed = units[cable.units[0]].listed;
        // An aggregation node's port is not on the faceplate.
        if listed == Listed::Aggregation && usize::from(cable.ports[1]) + 1 == units[cable.units[1]].ports {
            units[cable.units[1]].ports -= 1;
        }
        !matches!(listed, Listed::Aggregation | Listed::Router) && cable.units[0] != cable.units[1]
    });
    let (hosts, rails) = hosts::group(&units, &cables)?;
    if hosts.is_empty() {
        return Err(Problem::new("no host is linked to any switch in it, so its tiers cannot be told".into()));
    }
    let rates: Vec<f64> = cables.iter().filter_map(|cable| cable.gbps).collect();
    let port_gbps = most_common(&rates).unwrap_or(ASSUMED_GBPS);

    let (mut draft, mut device_of) = (Draft::default(), vec![0; units.len()]);
    let (mut neighbours, mut has_hosts) = (vec![Vec::new(); units.len()], vec![false; units.len()]);
    for &Cable { units: [a, b], .. } in &cables {
        if units[a].listed == Listed::Switch {
            neighbours[a].push(b);
            neighbours[b].push(a);
        } else {
            has_hosts[b] = true;
        }
    }
    let roles = tiers::infer(&neighbours, &has_hosts, format.lists_cables());
    for (place, unit) in units.iter().enumerate().filter(|(_, unit)| unit.listed == Listed::Switch) {
        device_of[place] = draft.device(roles[place], unit.ports, &unit.label);
    }
    let link = |draft: &mut Draft, lower, lower_port, cable: &Cable| {
        draft.links.push(Link { lower, lower_port, upper: device_of[cable.units[1]], upper_port: cable.ports[1] });
        draft.gbps.push(cable.gbps.unwrap_or(port_gbps));
    };
    for cable in cables.iter().filter(|cable| units[cable.units[0]].listed == Listed::Switch) {
        link(&mut draft, device_of[cable.units[0]], cable.ports[0], cable);
    }
    let first_host = draft.roles.len();
    for host in &hosts {
        let (role, least) =
            if host.is_manager() && format.lists_cables() { (Role::Manager, 0) } else { (Role::Node, rails) };
        let device =
            draft.device(role, host.cables.iter().map(|&(_, port)| port + 1).fold(least, usize::max), host.label);
        host.cables.iter().for_each(|&(cable, port)| link(&mut draft, device, port as u16, &cables[cable]));
    }

    // First by name, with unnamed hosts last; then by what that graph's links show.
    let labels: Vec<&str> = draft.labels.iter().map(String::as_str).collect();
    let is_unnamed = |device: usize| device.checked_sub(first_host).is_some_and(|host| !hosts[host].is_named);
    let ranks = natural_ranks(&labels).into_iter().enumerate();
    let keys: Vec<f64> =
        ranks.map(|(device, rank)| if is_unnamed(device) { labels.len() } else { rank } as f64).collect();
    let (mut graph, places) = draft.numbered(&keys, port_gbps);
    let mut is_loose = vec![false; places.len()];
    (first_host..places.len()).for_each(|device| {
        is_loose[places[device] as usize] = is_unnamed(device) && hosts[device - first_host].cables.len() == 1
    });
    let seating = Seating::of(&graph);
    let first_leaf = graph.switches().start;
    for link in graph.links.iter_mut().filter(|link| is_loose[link.lower as usize]) {
        link.lower_port = seating.rail[(link.upper - first_leaf) as usize];
        graph.ports[link.lower as usize] = graph.ports[link.lower as usize].max(link.lower_port + 1);
    }
    let keys = structural_order(&graph, &seating, &is_loose);
    let roles = (0..keys.len() as Device).map(|device| graph.role(device)).collect();
    let draft = Draft { roles, ports: graph.ports, labels: graph.labels, links: graph.links, gbps: graph.link_gbps };
    let mut graph = draft.numbered(&keys, port_gbps).0;
    if graph.link_gbps.iter().all(|&gbps| gbps == port_gbps) {
        graph.link_gbps = Vec::new();
    }
    Ok(Capture {
        format,
        graph,
        has_rates: !rates.is_empty(),
        aggregation_nodes: units.iter().filter(|unit| unit.listed == Listed::Aggregation).count() as u32,
        ungrouped_adapters: hosts.iter().filter(|host| !host.is_named).count() as u32,
    })
}

/// Keys that put nodes in order of block; leaves of network, block and rail; and the switches above them in the order
/// that the ports below reach them.
fn structural_order(graph: &Graph, seating: &Seating, is_loose: &[bool]) -> Vec<f64> {
    let (links, first_leaf) = (links_by_device(graph), graph.switches().start as usize);
    let mut keys = vec![f64::MAX; links.len()];
    for host in 0..first_leaf {
        let link = graph.links[links[host][0]];
        let leaf = link.upper as usize - first_leaf;
        let seat = if is_loose[host] {
            (f64::from(seating.rail[leaf]) + 1.0) * 65_536.0 + f64::from(link.upper_port)
        } else {
            0.0
        };
        keys[host] = seating.block[leaf] as f64 * 1e9 + seat;
    }
    let mut networks = Sets::apart(links.len());
    for link in graph.links.iter().filter(|link| link.lower as usize >= first_leaf) {
        networks.join(link.lower as usize, link.upper as usize);
    }
    let seated = seating.blocks.concat();
    let mut first_seat = vec![f64::MAX; links.len()];
    for (seat, &leaf) in seated.iter().enumerate() {
        let network = &mut first_seat[networks.of(leaf as usize)];
        *network = network.min(seat as f64);
        keys[leaf as usize] = *network * seated.len() as f64 + seat as f64;
    }
    let mut reached = 0.0;
    for role in [Role::Leaf, Role::Spine] {
        let Range { start, end } = graph.devices(role);
        for switch in
            order::rising(&keys[start as usize..end as usize]).into_iter().map(|place| start + place as Device)
        {
            for &link in &links[switch as usize] {
                let above = far_end(graph, link, switch).0;
                if above >= end && keys[above as usize] == f64::MAX {
                    reached += 1.0;
                    keys[above as usize] = reached;
                }
            }
        }
    }
    keys
}

impl Draft {
    fn device(&mut self, role: Role, ports: usize, label: &str) -> Device {
        self.roles.push(role);
        self.ports.push(ports as u16);
        self.labels.push(label.to_owned());
        self.roles.len() as Device - 1
    }

    /// The graph with each role's devices by rising key, and where each device went.
    fn numbered(mut self, keys: &[f64], port_gbps: f64) -> (Graph, Vec<Device>) {
        let counts = Role::ALL.map(|role| (self.roles.iter().filter(|&&other| other == role).count() as u32, 0));
        let (mut graph, mut places) = (Graph::new(counts, port_gbps), vec![0; keys.len()]);
        let mut next = Role::ALL.map(|role| graph.devices(role).start);
        graph.labels = vec![String::new(); keys.len()];
        for device in order::rising(keys) {
            let place = &mut next[self.roles[device] as usize];
            graph.ports[*place as usize] = self.ports[device];
            graph.labels[*place as usize] = std::mem::take(&mut self.labels[device]);
            places[device] = *place;
            *place += 1;
        }
        for link in &mut self.links {
            let (a, b) =
                ((places[link.lower as usize], link.lower_port), (places[link.upper as usize], link.upper_port));
            let ((lower, lower_port), (upper, upper_port)) = if a.0 < b.0 { (a, b) } else { (b, a) };
            *link = Link { lower, lower_port, upper, upper_port };
        }
        let keys: Vec<f64> =
            self.links.iter().map(|link| f64::from(link.lower) * 65_536.0 + f64::from(link.lower_port)).collect();
        for link in order::rising(&keys) {
            graph.links.push(self.links[link]);
            graph.link_gbps.push(self.gbps[link]);
        }
        (graph, places)
    }
}
