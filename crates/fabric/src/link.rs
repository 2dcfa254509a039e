//! Logical links, each with its own class and rate.

use fabricalc_model::units::Gbps;
use serde::Serialize;

use crate::device::{Device, Role};

/// `lower` is the end that comes first in the graph, which between two tiers is the one nearer the
/// hosts. Ports count from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub lower: Device,
    pub upper: Device,
    pub lower_port: u16,
    pub upper_port: u16,
    /// Its place in the graph's `link_types`. A graph has millions of links, and few types.
    pub link_type: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkType {
    pub class: LinkClass,
    pub rate: Gbps,
    /// The ports that it takes at each end, from the one that the link names.
    pub width: u16,
}

/// What a link joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LinkClass {
    EndpointLeaf,
    /// Two switches of one tier.
    Local,
    LeafSpine,
    SpineCore,
    /// Two groups of a dragonfly.
    Global,
}

impl Link {
    /// The device at the other end from `near`, and its port.
    pub fn far_end(&self, near: Device) -> (Device, u16) {
        if self.lower == near {
            (self.upper, self.upper_port)
        } else {
            (self.lower, self.lower_port)
        }
    }
}

impl LinkClass {
    pub const BETWEEN_SWITCHES: [Self; 4] =
        [Self::Local, Self::LeafSpine, Self::SpineCore, Self::Global];

    /// The class of a link whose builder gave none. `None` if no link may join these roles.
    pub fn between(lower: Role, upper: Role) -> Option<Self> {
        match (lower, upper) {
            (Role::Node | Role::Manager, Role::Leaf) => Some(Self::EndpointLeaf),
            (Role::Leaf, Role::Spine) => Some(Self::LeafSpine),
            (Role::Spine, Role::Core) => Some(Self::SpineCore),
            _ if lower == upper && lower.is_switch() => Some(Self::Local),
            _ => None,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::EndpointLeaf => "node to leaf",
            Self::Local => "between neighbours",
            Self::LeafSpine => "leaf to spine",
            Self::SpineCore => "spine to core",
            Self::Global => "between groups",
        }
    }
}
