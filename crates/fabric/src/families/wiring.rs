//! What the dragonflies and the torus share. Each plane is a network of its own, and in each a
//! node's ports fill one leaf before they go on to the next.

use crate::device::{Device, Role};
use crate::graph::Graph;
use crate::groups::{Family, Groups, Membership, Seat};
use crate::link::{Link, LinkClass, LinkType};
use crate::misfit::Misfit;
use crate::spec::{MANAGER_LINKS, Spec};

/// The host ports that one plane needs.
pub fn endpoints(spec: &Spec) -> u32 {
    (spec.nodes_for(spec.gpus) + spec.manager_places()) * spec.rails()
}

/// The GPUs that this many host ports in each plane serve.
pub fn gpus_on(spec: &Spec, endpoints: u64) -> u32 {
    let places = (endpoints / u64::from(spec.rails())).min(u32::MAX.into()) as u32;
    let nodes = (places + u32::from(spec.fabric_manager)).saturating_sub(spec.manager_places());
    nodes.saturating_mul(spec.gpus_per_node)
}

/// Refuses a switch that has no room for these hosts and links.
pub fn check_ports(spec: &Spec, role: Role, for_hosts: u32, links: u32) -> Result<(), Misfit> {
    let for_switches = links.saturating_mul(spec.uplink_width());
    if for_switches.saturating_add(for_hosts) > spec.ports_of(role) {
        return Err(Misfit::TooFewPorts { role, for_hosts, for_switches });
    }
    Ok(())
}

/// A graph whose hosts are wired, and whose switches are being joined.
pub struct Wiring<'a> {
    spec: &'a Spec,
    graph: Graph,
    /// In one plane.
    leaves: u32,
    spines: u32,
    hosts_per_leaf: u32,
    /// For each device, the port that its next link takes.
    next_ports: Vec<u16>,
}

impl<'a> Wiring<'a> {
    pub fn new(spec: &'a Spec, leaves: u32, spines: u32, hosts_per_leaf: u32) -> Self {
        let graph = Graph::new(|role| match role {
            Role::Node => (spec.nodes_for(spec.gpus), spec.ports_per_node),
            Role::Manager => (spec.fabric_manager.into(), MANAGER_LINKS),
            Role::Leaf => (leaves * spec.planes, spec.ports_of(role)),
            Role::Spine => (spines * spec.planes, spec.ports_of(role)),
            Role::Core => (0, 0),
        });
        let mut next_ports = vec![0; graph.ports.len()];
        for leaf in graph.devices(Role::Leaf) {
            next_ports[leaf as usize] = hosts_per_leaf as u16;
        }
        let mut wiring = Self { spec, graph, leaves, spines, hosts_per_leaf, next_ports };
        wiring.wire_hosts();
        wiring
    }

    /// The `index`th of a plane's leaves, or of its spines.
    pub fn switch(&self, role: Role, plane: u32, index: u32) -> Device {
        let in_plane = if role == Role::Leaf { self.leaves } else { self.spines };
        self.graph.devices(role).start + plane * in_plane + index
    }

    /// Joins the next free ports of two switches, `count` times.
    pub fn join(&mut self, a: Device, b: Device, count: u32, class: LinkClass) {
        for _ in 0..count {
            let ends = [a, b].map(|switch| (switch, self.next_ports[switch as usize]));
            self.join_ports(ends, class);
            for switch in [a, b] {
                self.next_ports[switch as usize] += self.spec.uplink_width() as u16;
            }
        }
    }

    pub fn join_ports(&mut self, [a, b]: [(Device, u16); 2], class: LinkClass) {
        let (rate, width) = (self.spec.rate_between_switches(), self.spec.uplink_width() as u16);
        let link_type = self.graph.add_link_type(LinkType { class, rate, width });
        let ((lower, lower_port), (upper, upper_port)) = (a.min(b), a.max(b));
        self.graph.links.push(Link { lower, lower_port, upper, upper_port, link_type });
    }

    /// Each plane's switches are parted equally among `groups`, and `block_of` gives the block of
    /// a leaf by its place in its plane.
    pub fn finish(mut self, family: Family, groups: u32, block_of: &dyn Fn(u32) -> u32) -> Graph {
        let (planes, mut switches) = (self.spec.planes, Vec::new());
        for in_plane in [self.leaves, self.spines] {
            for index in 0..in_plane * planes {
                let group = index / (in_plane / groups);
                switches.push(Membership { network: index / in_plane, group });
            }
        }
        let seat = |index: u32| {
            let (plane, leaf) = (index / self.leaves, index % self.leaves);
            let rail = leaf * self.hosts_per_leaf % self.spec.rails();
            Seat { block: block_of(leaf), port: (rail * planes + plane) as u16 }
        };
        let in_lattice = if matches!(family, Family::Torus(_)) { self.leaves * planes } else { 0 };
        self.graph.groups = Groups {
            family,
            first_switch: self.graph.switches().start,
            switches,
            leaves: (0..self.leaves * planes).map(seat).collect(),
            places: (0..in_lattice).map(|index| index % self.leaves).collect(),
            banks: vec![0; block_of(self.leaves - 1) as usize + 1],
            network_planes: vec![0; planes as usize],
            port_rails: vec![0; self.spec.ports_per_node as usize],
            ..Groups::default()
        };
        self.graph.groups.alternate_planes(planes as u16);
        self.graph
    }

    /// The fabric manager's links take the ports after the last node's.
    fn wire_hosts(&mut self) {
        let Spec { port_rate, ports_per_node, planes, .. } = *self.spec;
        let class = LinkClass::EndpointLeaf;
        let link_type = self.graph.add_link_type(LinkType { class, rate: port_rate, width: 1 });
        for lower in 0..self.graph.switches().start {
            for lower_port in 0..self.graph.ports[lower as usize] {
                let port = lower * ports_per_node + u32::from(lower_port);
                let (plane, seat) = (port % planes, port / planes);
                let upper = self.switch(Role::Leaf, plane, seat / self.hosts_per_leaf);
                let upper_port = (seat % self.hosts_per_leaf) as u16;
                self.graph.links.push(Link { lower, lower_port, upper, upper_port, link_type });
            }
        }
    }
}
