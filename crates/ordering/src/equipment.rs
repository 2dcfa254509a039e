//! Everything that stands in a rack.

use fabricalc_fabric::device::Role;
use fabricalc_fabric::phases::Phase;
use fabricalc_model::choices;
use fabricalc_model::units::Watts;

/// An item's place in the [`Equipment`]. The compute fabric's devices come first, in its order.
pub type Id = u32;

/// The height and the most power of what the catalogue does not list. Both are estimates.
pub const ARRAY: (u32, Watts) = (2, Watts(2000.0));
pub const SERVER: (u32, Watts) = (2, Watts(1000.0));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Network {
    Compute,
    Storage,
    InBand,
    OutOfBand,
}

choices!(Network {
    Compute: "compute" "Compute",
    Storage: "storage" "Storage",
    InBand: "in-band" "In-band",
    OutOfBand: "out-of-band" "Out-of-band",
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Node,
    /// The NVLink trays and power shelves of a rack that is one scale-up domain.
    RestOfRack,
    Switch(Network, Role),
    Manager,
    Server,
    Array,
    Pdu,
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub kind: Kind,
    /// Among those of its kind.
    pub number: u32,
    pub phase: Phase,
    pub height: u32,
    /// The most that it draws.
    pub power: Watts,
}

#[derive(Clone, Debug, Default)]
pub struct Equipment {
    pub items: Vec<Item>,
    counts: Vec<(Kind, u32)>,
}

impl Item {
    /// Such as `storage-leaf3`.
    pub fn name(&self) -> String {
        format!("{}{}", self.kind.stem(), self.number)
    }
}

impl Equipment {
    pub fn add(&mut self, kind: Kind, phase: Phase, (height, power): (u32, Watts)) -> Id {
        let number = self.count(kind);
        match self.counts.iter_mut().find(|(own, _)| *own == kind) {
            Some((_, count)) => *count += 1,
            None => self.counts.push((kind, 1)),
        }
        self.items.push(Item { kind, number, phase, height, power });
        self.items.len() as Id - 1
    }

    /// Over all phases.
    pub fn count(&self, kind: Kind) -> u32 {
        self.counts.iter().find(|(own, _)| *own == kind).map_or(0, |&(_, count)| count)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Id> {
        (0..).zip(&self.items).filter(move |(_, item)| item.kind == kind).map(|(id, _)| id)
    }
}

impl std::ops::Index<Id> for Equipment {
    type Output = Item;

    fn index(&self, id: Id) -> &Item {
        &self.items[id as usize]
    }
}

impl Kind {
    /// What its name starts with.
    pub fn stem(self) -> &'static str {
        match self {
            Self::Node => Role::Node.name(),
            Self::Manager => Role::Manager.name(),
            Self::Switch(Network::Compute, role) => role.name(),
            Self::Switch(Network::Storage, Role::Leaf) => "storage-leaf",
            Self::Switch(Network::Storage, Role::Spine) => "storage-spine",
            Self::Switch(Network::Storage, _) => "storage-core",
            Self::Switch(Network::InBand, Role::Leaf) => "inband-leaf",
            Self::Switch(Network::InBand, Role::Spine) => "inband-spine",
            Self::Switch(Network::InBand, _) => "inband-core",
            Self::Switch(Network::OutOfBand, _) => "oob",
            Self::RestOfRack => "nvlink",
            Self::Server => "server",
            Self::Array => "array",
            Self::Pdu => "pdu",
        }
    }
}
