//! Choosing a fabric's shape: how many tiers, how ports are split, and how switches are grouped.

mod lean;
mod ports;
mod reference;
mod shape;

use self::ports::most_hosts;
pub use self::shape::{Block, Leaf, Misfit, Plan, SpineGroups, Top};
use crate::spec::{Build, Spec};

/// The most links that a graph may have: three tiers of four ports for each of 1,048,576 GPUs.
pub const MAX_LINKS: u64 = 12 << 20;

impl Plan {
    /// The plan for the last size that the spec grows to.
    pub fn new(spec: &Spec) -> Result<Self, Misfit> {
        check(spec)?;
        if spec.nodes_for(spec.gpus) == 0 {
            return Err(Misfit::NoNodeLeft);
        }
        let nodes = spec.nodes_for(spec.last_gpus());
        let room = spec.hosts_per_leaf.unwrap_or(spec.leaf_ports());
        let one_switch = Self {
            nodes,
            places: nodes + spec.manager_places(),
            networks: spec.networks(),
            build: spec.build,
            blocks: 1,
            nodes_per_block: room / (spec.ports_per_node / spec.networks()),
            leaves_per_block: 1,
            downlinks: room,
            uplinks: 0,
            last_blocks: Vec::new(),
            top: Top::Nothing,
            last_groups: Vec::new(),
        };
        let is_enough = one_switch.places <= one_switch.nodes_per_block && !spec.is_redundant;
        let plan = match spec.build {
            _ if is_enough && spec.allows_tiers(1) => one_switch,
            Build::Reference => reference::plan(spec, &one_switch)?,
            Build::Lean => lean::plan(spec, &one_switch)?,
        };
        match plan.links(spec) {
            links if links > MAX_LINKS => Err(Misfit::TooManyLinks(links)),
            _ => Ok(plan),
        }
    }
}

fn check(spec: &Spec) -> Result<(), Misfit> {
    if !spec.ports_per_node.is_multiple_of(spec.planes) {
        Err(Misfit::UnevenPlanes)
    } else if spec.scale_up_gpus.is_some_and(|gpus| !gpus.is_multiple_of(spec.gpus_per_node)) {
        Err(Misfit::SplitDomain)
    } else if spec.leaf_ports() > spec.radix {
        Err(Misfit::LeafLargerThanRadix)
    } else if spec.hosts_per_leaf.is_some_and(|hosts| hosts > spec.leaf_ports()) {
        Err(Misfit::LeafOverfull { most_hosts: most_hosts(spec) })
    } else {
        Ok(())
    }
}
