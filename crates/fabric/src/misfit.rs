//! Why a [`Spec`](crate::spec::Spec) makes no fabric.

use crate::device::Role;
use crate::lattice::Lattice;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    /// The planes do not divide a node's ports.
    UnevenPlanes,
    /// The scale-up domain is not a whole number of nodes.
    SplitDomain,
    LeafLargerThanRadix,
    /// The fabric manager would take the only node.
    NoNodeLeft,
    /// The hosts of a leaf and their uplinks need more ports than it has.
    LeafOverfull {
        most_hosts: u32,
    },
    /// A top-of-rack leaf's host ports are not a whole number of nodes.
    SplitNode,
    /// At the uplink rate, a leaf has no room for a host and its uplinks, or a spine for two links.
    UplinkRate,
    /// The spines of a group cannot share a leaf's uplinks equally.
    UnevenSpines {
        uplinks: u32,
    },
    TooManyGpus,
    TooManyLinks(u64),
    /// A switch of a dragonfly or a torus needs this many ports, for hosts and for other switches.
    TooFewPorts {
        role: Role,
        for_hosts: u32,
        for_switches: u32,
    },
    /// A dragonfly's global ports reach no more groups, and those hold no more GPUs.
    TooManyGroups {
        most_groups: u32,
        most_gpus: u32,
    },
    /// The torus that was asked for has fewer routers than the hosts need, or none is large enough.
    TorusTooSmall {
        routers: u32,
        most_gpus: u32,
    },
    CannotTwist(Lattice),
    /// Only a fat-tree is built in phases.
    CannotGrow,
    /// Only a torus with a router for each port of a node can have them on the chip.
    NotOnChip,
}
