//! A planned fat-tree, and the counts that follow from it.

use crate::spec::{Build, MANAGER_LINKS, Spec};

/// The shape of a fabric. Its separate networks are alike, and the counts below `networks` are for
/// one of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub nodes: u32,
    /// The nodes, and the places that the fabric manager takes after them.
    pub places: u32,
    pub networks: u32,
    pub build: Build,
    /// The blocks that are built in full. A block is a set of nodes that share the same leaves.
    pub blocks: u32,
    pub nodes_per_block: u32,
    pub leaves_per_block: u32,
    /// A full leaf's ports towards hosts.
    pub downlinks: u32,
    /// Its links towards spines, or to the other switch of a pair.
    pub uplinks: u32,
    /// The part-built blocks after the full ones, in a lean build.
    pub last_blocks: Vec<Block>,
    pub top: Top,
    /// The uplinks of a spine in each of the last groups, where those are part-built.
    pub last_groups: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub nodes: u32,
    /// They share out a node's ports in order.
    pub leaves: Vec<Leaf>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaf {
    /// How many ports of each node it serves.
    pub ports_per_node: u32,
    pub uplinks: u32,
}

/// What stands above the leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Top {
    Nothing,
    /// Two leaves are joined directly.
    Pair,
    /// Every leaf reaches every spine.
    Spines(u32),
    Cores(SpineGroups),
}

/// Three tiers. The leaves of one rail in a bank of blocks share a group of spines, and spine `k`
/// of every group reaches every core of core group `k`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpineGroups {
    pub count: u32,
    /// Leaves in a full group, which is also the blocks in a bank.
    pub leaves: u32,
    /// Spines in a group, which is also the number of core groups.
    pub spines: u32,
    pub spine_uplinks: u32,
    /// Cores in a core group.
    pub cores: u32,
}

impl Plan {
    pub fn tiers(&self) -> u32 {
        match self.top {
            Top::Nothing | Top::Pair => 1,
            Top::Spines(_) => 2,
            Top::Cores(_) => 3,
        }
    }

    /// Leaves, spines and cores in one network.
    pub fn switches(&self) -> [u32; 3] {
        let leaves = self.full_leaves() + self.last_leaves().count() as u32;
        match self.top {
            Top::Nothing | Top::Pair => [leaves, 0, 0],
            Top::Spines(spines) => [leaves, spines, 0],
            Top::Cores(groups) => {
                [leaves, groups.count * groups.spines, groups.spines * groups.cores]
            }
        }
    }

    /// Switches in all networks.
    pub fn all_switches(&self) -> u32 {
        self.switches().iter().sum::<u32>() * self.networks
    }

    /// Links in all networks.
    pub fn links(&self, spec: &Spec) -> u64 {
        let hosts = u64::from(self.nodes) * u64::from(spec.ports_per_node);
        hosts
            + u64::from(MANAGER_LINKS * u32::from(spec.fabric_manager))
            + self.links_between_switches() * u64::from(self.networks)
    }

    /// What a job on the first `nodes` nodes meets when it leaves a leaf.
    pub fn oversubscription_over(&self, spec: &Spec, nodes: u32) -> f64 {
        let uplinks = spec.rate_between_switches() * f64::from(self.uplinks);
        let at_leaf = || (spec.port_rate * f64::from(self.downlinks) / uplinks).max(1.0);
        match self.top {
            Top::Nothing => 1.0,
            Top::Cores(groups) if nodes > groups.leaves * self.nodes_per_block => {
                at_leaf() * spec.core_oversubscription
            }
            Top::Pair | Top::Spines(_) | Top::Cores(_) => at_leaf(),
        }
    }

    /// Every block of one network, in order.
    pub fn all_blocks(&self, spec: &Spec) -> Vec<Block> {
        let ports_per_node = spec.ports_per_node / self.networks / self.leaves_per_block;
        let leaf = Leaf { ports_per_node, uplinks: self.uplinks };
        let full = Block {
            nodes: self.nodes_per_block,
            leaves: vec![leaf; self.leaves_per_block as usize],
        };
        [vec![full; self.blocks as usize], self.last_blocks.clone()].concat()
    }

    /// The group of spines above the `local`th leaf of a network. A reference build has a group for
    /// each rail even in a last bank that is not full, where a lean build lets rails share.
    pub fn group_of_leaf(&self, local: u32) -> u32 {
        let Top::Cores(SpineGroups { leaves: size, .. }) = self.top else { return 0 };
        if local >= self.full_leaves() {
            return local / size;
        }
        let (block, rail) = (local / self.leaves_per_block, local % self.leaves_per_block);
        let bank = block / size;
        let blocks_in_bank = match self.build {
            Build::Reference => size,
            Build::Lean => size.min(self.blocks - bank * size),
        };
        bank * self.leaves_per_block + (rail * blocks_in_bank + block % size) / size
    }

    /// The uplinks of each spine in a group.
    pub fn spine_uplinks(&self, group: u32) -> u32 {
        let Top::Cores(groups) = self.top else { return 0 };
        match group.checked_sub(groups.count - self.last_groups.len() as u32) {
            Some(last) => self.last_groups[last as usize],
            None => groups.spine_uplinks,
        }
    }

    fn full_leaves(&self) -> u32 {
        self.blocks * self.leaves_per_block
    }

    fn last_leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.last_blocks.iter().flat_map(|block| &block.leaves)
    }

    /// In one network.
    pub(super) fn links_between_switches(&self) -> u64 {
        let from_leaves = u64::from(self.full_leaves()) * u64::from(self.uplinks)
            + self.last_leaves().map(|leaf| u64::from(leaf.uplinks)).sum::<u64>();
        match self.top {
            Top::Nothing | Top::Spines(_) => from_leaves,
            Top::Pair => self.uplinks.into(),
            Top::Cores(groups) => {
                let of_one_spine_each: u32 =
                    (0..groups.count).map(|group| self.spine_uplinks(group)).sum();
                from_leaves + u64::from(of_one_spine_each) * u64::from(groups.spines)
            }
        }
    }
}
