//! A network's cages, in clumps. A cage holds one plug or one module, so all the cages that links
//! tie together have to agree on a medium.

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::link::{Link, LinkClass, LinkType};
use fabricalc_fabric::sets::DisjointSets;
use fabricalc_model::units::Gbps;

use crate::networks::wired::Wired;

/// What a cage takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Socket {
    pub is_hosts: bool,
    pub links: u32,
    pub rate: Gbps,
}

/// A host's, a slower host's, and two for each tier of switches.
pub const MOST_SOCKETS: usize = 8;

pub struct Cages<'a> {
    wired: &'a Wired,
    /// For each device, its first cage and the ports in each.
    firsts: Vec<(u32, u16)>,
    pub count: usize,
    pub sockets: Vec<Socket>,
    /// For each type of link, the places in `sockets` of its lower and upper ends.
    ends: Vec<[usize; 2]>,
}

/// Cages that are tied together.
#[derive(Clone, Copy, Default)]
pub struct Clump {
    /// How many it has of each socket.
    pub cages: [u32; MOST_SOCKETS],
    /// One for each port that its links take.
    pub fibres: u32,
    pub total_m: f32,
    pub longest_m: f32,
}

impl<'a> Cages<'a> {
    pub fn new(wired: &'a Wired) -> Self {
        let graph = wired.graph();
        let mut cages =
            Self { wired, firsts: Vec::new(), count: 0, sockets: Vec::new(), ends: Vec::new() };
        for (&ports, device) in graph.ports.iter().zip(0..) {
            let size = wired.parts.cage_size(graph.role(device));
            cages.firsts.push((cages.count as u32, size));
            cages.count += usize::from(ports.div_ceil(size));
        }
        for link_type in &graph.link_types {
            let roles = match link_type.class {
                LinkClass::EndpointLeaf => [Role::Node, Role::Leaf],
                LinkClass::Local => [Role::Leaf, Role::Leaf],
                LinkClass::Global => [graph.groups.family.gateway(); 2],
                LinkClass::LeafSpine => [Role::Leaf, Role::Spine],
                LinkClass::SpineCore => [Role::Spine, Role::Core],
            };
            let ends = roles.map(|role| cages.socket_for(role, link_type));
            cages.ends.push(ends);
        }
        cages
    }

    /// For each port that a link takes, the cages at its two ends, each with its socket.
    pub fn of(&self, link: &Link) -> impl Iterator<Item = [(usize, usize); 2]> {
        let [lower, upper] = self.ends[usize::from(link.link_type)];
        let cage = |device: Device, port: u16| {
            let (first, size) = self.firsts[device as usize];
            first as usize + usize::from(port / size)
        };
        (0..self.wired.graph().type_of(link).width).map(move |lane| {
            [
                (cage(link.lower, link.lower_port + lane), lower),
                (cage(link.upper, link.upper_port + lane), upper),
            ]
        })
    }

    /// The clumps, and that of each link. `lengths` has each link's.
    pub fn clumps(&self, lengths: &[f32]) -> (Vec<Clump>, Vec<u32>) {
        let links = &self.wired.graph().links;
        let (mut sets, mut firsts) =
            (DisjointSets::apart(self.count), Vec::with_capacity(links.len()));
        for link in links {
            let mut first = None;
            for (cage, _) in self.of(link).flatten() {
                sets.join(*first.get_or_insert(cage as u32), cage as u32);
            }
            firsts.extend(first);
        }
        let of_link = sets.number(firsts.into_iter());
        let count = of_link.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut clumps, mut is_seen) = (vec![Clump::default(); count], vec![false; self.count]);
        for ((link, &clump), &length) in links.iter().zip(&of_link).zip(lengths) {
            let clump = &mut clumps[clump as usize];
            clump.longest_m = clump.longest_m.max(length);
            for ends in self.of(link) {
                clump.fibres += 1;
                clump.total_m += length;
                for (cage, socket) in ends {
                    clump.cages[socket] += u32::from(!std::mem::replace(&mut is_seen[cage], true));
                }
            }
        }
        (clumps, of_link)
    }

    /// A slower link gets slower parts where it has its cage to itself.
    fn socket_for(&mut self, role: Role, link_type: &LinkType) -> usize {
        let (links, port_rate) = (self.wired.parts.cage_size(role).into(), self.wired.port_rate);
        let rate =
            if links == 1 && link_type.rate < port_rate { link_type.rate } else { port_rate };
        let socket = Socket { is_hosts: !role.is_switch(), links, rate };
        self.sockets.iter().position(|own| *own == socket).unwrap_or_else(|| {
            self.sockets.push(socket);
            self.sockets.len() - 1
        })
    }
}
