//! The blocks, banks and groups of one network, found from its links alone.

use crate::graph::{Device, Graph, Role};
use crate::parts::Parts;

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
#[derive(Clone, Debug)]
pub struct Block {
    pub leaves: Vec<Device>,
    pub hosts: Vec<Device>,
}

impl Outline {
    /// The outline of the network that holds the switch `within`, or of the first.
    pub fn new(graph: &Graph, within: Option<Device>) -> Self {
        let mut whole = Parts::joined_by(graph, &[2, 3]);
        let networks: Vec<Device> = graph.devices(Role::Leaf).filter(|&leaf| whole.of(leaf) == leaf).collect();
        let root = whole.of(within.unwrap_or(graph.switches().start));
        let network = networks.iter().position(|&first| first == root).unwrap_or(0);
        let [leaves, spines, cores] =
            Role::SWITCHES.map(|role| graph.devices(role).filter(|&d| whole.of(d) == root).collect::<Vec<_>>());

        let first_switch = graph.switches().start;
        let mut first_leaf = vec![None; first_switch as usize];
        let mut blocks = Parts::apart(graph);
        for link in graph.links.iter().filter(|link| link.lower < first_switch && whole.of(link.upper) == root) {
            let first = *first_leaf[link.lower as usize].get_or_insert(link.upper);
            // A manager may hang off any leaves without making them one block.
            if graph.role(link.lower) == Role::Node {
                blocks.join(first, link.upper);
            }
        }
        let mut hosts = vec![Vec::new(); graph.count(Role::Leaf) as usize];
        for (host, leaf) in (0..).zip(first_leaf).filter_map(|(host, leaf)| Some((host, leaf?))) {
            hosts[(blocks.of(leaf) - first_switch) as usize].push(host);
        }

        let mut groups = Parts::joined_by(graph, &[2]);
        let spine_groups = groups.split(spines.into_iter());
        let mut bank_parts = groups;
        leaves.iter().for_each(|&leaf| bank_parts.join(leaf, blocks.of(leaf)));
        let bank_roots: Vec<Device> = leaves.iter().copied().filter(|&leaf| bank_parts.of(leaf) == leaf).collect();
        let mut banks = vec![Bank::default(); bank_roots.len()];
        let mut bank_of = |switch| bank_roots.binary_search(&bank_parts.of(switch)).ok();
        for leaves in blocks.split(leaves.into_iter()) {
            if let Some(bank) = bank_of(leaves[0]) {
                let hosts = std::mem::take(&mut hosts[(leaves[0] - first_switch) as usize]);
                banks[bank].blocks.push(Block { leaves, hosts });
            }
        }
        for group in spine_groups {
            if let Some(bank) = bank_of(group[0]) {
                banks[bank].spine_groups.push(group);
            }
        }
        Self { networks, network, banks, core_groups: Parts::joined_by(graph, &[3]).split(cores.into_iter()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{plan::Plan, spec::Spec, wire::wire};

    #[test]
    fn finds_the_banks_of_the_reference_fabric() {
        let outline = Outline::new(&wire(&Spec::REFERENCE, &Plan::new(&Spec::REFERENCE).unwrap()), None);
        let bank = &outline.banks[1];
        assert_eq!(
            (outline.banks.len(), outline.core_groups.len(), bank.blocks.len(), bank.spine_groups.len()),
            (2, 8, 8, 8)
        );
        assert_eq!((bank.blocks[0].leaves.len(), bank.blocks[0].hosts.clone()), (8, (256..288).collect()));
    }
}
