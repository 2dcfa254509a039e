//! The groups that a graph's devices belong to: networks, planes, rails, blocks and banks.
//!
//! A design's builder gives them. For a captured fabric [`crate::infer`] finds them, once.

use crate::device::{Device, Role};
use crate::lattice::Lattice;

/// The pattern that a graph's switches make, which decides how it is routed and drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Family {
    /// A fat-tree, or anything that is none of the others.
    #[default]
    Tree,
    Dragonfly,
    DragonflyPlus,
    Torus(Lattice),
}

impl Family {
    pub fn has_global_links(self) -> bool {
        matches!(self, Self::Dragonfly | Self::DragonflyPlus)
    }

    /// The switches that hold a dragonfly's global links.
    pub fn gateway(self) -> Role {
        if self == Self::DragonflyPlus { Role::Spine } else { Role::Leaf }
    }

    /// Such as `an 8x8x8 torus`.
    pub fn with_article(self) -> String {
        let noun = self.noun();
        let is_vowel = ["8", "11x", "18x"].iter().any(|start| noun.starts_with(start));
        format!("{} {noun}", if is_vowel { "an" } else { "a" })
    }

    /// Such as `twisted 4x4x8 torus`.
    pub fn noun(self) -> String {
        match self {
            Self::Tree => "fat-tree".into(),
            Self::Dragonfly => "dragonfly".into(),
            Self::DragonflyPlus => "dragonfly+".into(),
            Self::Torus(lattice) if lattice.is_twisted => format!("twisted {lattice} torus"),
            Self::Torus(lattice) => format!("{lattice} torus"),
        }
    }
}

/// Everything is numbered from 0, in the order of the graph's devices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Groups {
    pub family: Family,
    pub(crate) first_switch: Device,
    pub(crate) switches: Vec<Membership>,
    pub(crate) leaves: Vec<Seat>,
    /// In a torus, each switch's place in the lattice.
    pub(crate) places: Vec<u32>,
    /// For each block, its bank.
    pub banks: Vec<u32>,
    pub planes: u16,
    /// For each network, its plane.
    pub(crate) network_planes: Vec<u16>,
    /// For each port of the usual node, its rail.
    pub(crate) port_rails: Vec<u16>,
    /// Links of nodes that are on the wrong rail, each with the leaf that serves that port of the
    /// node's neighbours.
    pub strays: Vec<(usize, Device)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Membership {
    pub network: u32,
    pub group: u32,
}

/// Where a leaf stands among the hosts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    /// A block is the leaves that share the same nodes, in all networks. In a designed dragonfly
    /// it is a group.
    pub block: u32,
    /// The first of the node ports that it serves.
    pub port: u16,
}

impl Groups {
    /// The separate network that holds a switch.
    pub fn network(&self, switch: Device) -> u32 {
        self.switches[(switch - self.first_switch) as usize].network
    }

    pub fn networks(&self) -> u32 {
        self.network_planes.len() as u32
    }

    pub fn plane(&self, switch: Device) -> u16 {
        self.network_planes[self.network(switch) as usize]
    }

    /// Leaves and the spines that they share have one number. Cores that reach the same spines
    /// have one too, counted apart. In a dragonfly it is the switch's group.
    pub fn group(&self, switch: Device) -> u32 {
        self.switches[(switch - self.first_switch) as usize].group
    }

    /// The index of a torus's router in its lattice.
    pub fn place(&self, switch: Device) -> u32 {
        self.places[(switch - self.first_switch) as usize]
    }

    pub fn seat(&self, leaf: Device) -> Seat {
        self.leaves[(leaf - self.first_switch) as usize]
    }

    /// The rail of a node's port. A rail has one port in each plane.
    pub fn rail(&self, port: u16) -> u16 {
        self.port_rails.get(usize::from(port)).copied().unwrap_or(port / self.planes)
    }

    pub fn rails(&self) -> u16 {
        self.node_ports() / self.planes
    }

    /// The ports of the usual node.
    pub fn node_ports(&self) -> u16 {
        self.port_rails.len() as u16
    }

    /// Whether each port of a node leads to a network of its own.
    pub fn is_rail_only(&self) -> bool {
        self.rails() > 1 && self.networks() == u32::from(self.node_ports())
    }

    /// What one of the separate networks is called.
    pub fn network_noun(&self) -> &'static str {
        if self.is_rail_only() {
            "rail"
        } else if self.networks() == u32::from(self.planes) {
            "plane"
        } else {
            "network"
        }
    }

    /// The leaves of each block, by the ports that they serve.
    pub fn blocks(&self) -> Vec<Vec<Device>> {
        let mut blocks = vec![Vec::new(); self.banks.len()];
        for (leaf, seat) in (self.first_switch..).zip(&self.leaves) {
            blocks[seat.block as usize].push(leaf);
        }
        for leaves in &mut blocks {
            leaves.sort_by_cached_key(|&leaf| self.seat(leaf).port);
        }
        blocks
    }

    /// Has the ports of a node, and the networks, take turns among `planes`.
    pub fn alternate_planes(&mut self, planes: u16) {
        self.planes = planes;
        self.port_rails = (0..self.node_ports()).map(|port| port / planes).collect();
        self.network_planes =
            (0..self.networks()).map(|network| (network % u32::from(planes)) as u16).collect();
    }
}
