//! Choosing a fat-tree's shape: how many tiers, how ports are split, and how switches are grouped.

mod lean;
pub(crate) mod ports;
mod reference;
mod shape;

use self::ports::most_hosts;
pub use self::shape::{Block, Leaf, Plan, SpineGroups, Top};
use crate::misfit::Misfit;
use crate::spec::{Build, Spec};

/// The most links that a graph may have: three tiers of four ports for each of 1,048,576 GPUs.
pub const MAX_LINKS: u64 = 12 << 20;

impl Plan {
    /// The plan for the last size that the spec grows to.
    pub fn new(spec: &Spec) -> Result<Self, Misfit> {
        spec.check()?;
        if spec.hosts_per_leaf.is_some_and(|hosts| hosts > spec.leaf_ports()) {
            return Err(Misfit::LeafOverfull { most_hosts: most_hosts(spec) });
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
