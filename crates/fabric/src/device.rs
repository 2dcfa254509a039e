//! Hosts and switches: their roles, and their names as people write them.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

/// A device's place among all the devices of a graph.
pub type Device = u32;

/// A graph holds its devices in this order, hosts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Node,
    Manager,
    Leaf,
    Spine,
    Core,
}

impl Role {
    pub const ALL: [Self; 5] = [Self::Node, Self::Manager, Self::Leaf, Self::Spine, Self::Core];
    pub const SWITCHES: [Self; 3] = [Self::Leaf, Self::Spine, Self::Core];

    pub fn name(self) -> &'static str {
        match self {
            Self::Node => "node",
            Self::Manager => "ufm",
            Self::Leaf => "leaf",
            Self::Spine => "spine",
            Self::Core => "core",
        }
    }

    pub fn is_switch(self) -> bool {
        self >= Self::Leaf
    }
}

/// Such as `spine12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    pub role: Role,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("is not a device's name, such as leaf0 or node3")]
pub struct NotAName;

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.role.name(), self.index)
    }
}

impl FromStr for Name {
    type Err = NotAName;

    fn from_str(text: &str) -> Result<Self, NotAName> {
        let text = text.trim().to_ascii_lowercase();
        let named = |role: Role| {
            let index = text.strip_prefix(role.name())?.trim().parse().ok()?;
            Some(Self { role, index })
        };
        Role::ALL.into_iter().find_map(named).ok_or(NotAName)
    }
}

/// What a captured fabric calls its devices and ports. Empty in a design.
#[derive(Clone, Debug, Default)]
pub struct OwnNames {
    /// For each device, a name that no other has.
    pub devices: Vec<String>,
    /// The ports that have a name. A switch's others are numbered from 1.
    pub ports: HashMap<(Device, u16), String>,
}
