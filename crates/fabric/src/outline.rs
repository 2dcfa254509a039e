//! One network's switches and hosts, gathered by their groups for drawing.

use std::collections::BTreeMap;

use crate::device::{Device, Role};
use crate::graph::Graph;

#[derive(Clone, Debug)]
pub struct Outline {
    /// The first leaf of each separate network in the graph.
    pub networks: Vec<Device>,
    /// Which of them this outlines.
    pub network: usize,
    pub banks: Vec<Bank>,
    /// Cores that reach the same spines.
    pub core_groups: Vec<Vec<Device>>,
}

/// Blocks whose leaves share groups of spines.
#[derive(Clone, Debug, Default)]
pub struct Bank {
    pub blocks: Vec<Block>,
    pub spine_groups: Vec<Vec<Device>>,
}

/// Hosts that share leaves, and those leaves.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub leaves: Vec<Device>,
    pub hosts: Vec<Device>,
}

impl Outline {
    /// The outline of the network that holds the switch `within`, or of the first.
    pub fn new(graph: &Graph, within: Option<Device>) -> Self {
        let groups = &graph.groups;
        let mut networks = Vec::new();
        for leaf in graph.devices(Role::Leaf) {
            if groups.network(leaf) as usize == networks.len() {
                networks.push(leaf);
            }
        }
        let wanted = within.map(|switch| groups.network(switch) as usize);
        let network = wanted.filter(|&network| network < networks.len()).unwrap_or(0);
        let is_inside = |switch: &Device| groups.network(*switch) as usize == network;

        let mut blocks = vec![Block::default(); groups.banks.len()];
        let mut group_banks = BTreeMap::new();
        for leaf in graph.devices(Role::Leaf).filter(is_inside) {
            let block = groups.seat(leaf).block as usize;
            blocks[block].leaves.push(leaf);
            group_banks.entry(groups.group(leaf)).or_insert(groups.banks[block]);
        }
        for links in graph.host_links().chunk_by(|a, b| a.lower == b.lower) {
            if let Some(link) = links.iter().find(|link| is_inside(&link.upper)) {
                blocks[groups.seat(link.upper).block as usize].hosts.push(link.lower);
            }
        }

        let mut banks: BTreeMap<u32, Bank> = BTreeMap::new();
        for (block, &bank) in blocks.into_iter().zip(&groups.banks) {
            if !block.leaves.is_empty() {
                banks.entry(bank).or_default().blocks.push(block);
            }
        }
        let by_group = |role: Role| {
            let mut members: BTreeMap<u32, Vec<Device>> = BTreeMap::new();
            for switch in graph.devices(role).filter(is_inside) {
                members.entry(groups.group(switch)).or_default().push(switch);
            }
            members
        };
        for (group, spines) in by_group(Role::Spine) {
            if let Some(&bank) = group_banks.get(&group) {
                banks.entry(bank).or_default().spine_groups.push(spines);
            }
        }
        let core_groups = by_group(Role::Core).into_values().collect();
        Self { networks, network, banks: banks.into_values().collect(), core_groups }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{plan::Plan, spec::Spec, wire::wire};

    #[test]
    fn finds_the_banks_of_the_reference_fabric() {
        let outline =
            Outline::new(&wire(&Spec::REFERENCE, &Plan::new(&Spec::REFERENCE).unwrap()), None);
        let bank = &outline.banks[1];
        assert_eq!(
            (
                outline.banks.len(),
                outline.core_groups.len(),
                bank.blocks.len(),
                bank.spine_groups.len()
            ),
            (2, 8, 8, 8)
        );
        assert_eq!(
            (bank.blocks[0].leaves.len(), bank.blocks[0].hosts.clone()),
            (8, (256..288).collect())
        );
    }
}
