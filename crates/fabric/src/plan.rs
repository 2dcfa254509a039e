//! Choosing a fabric's shape: how many tiers, how ports are split, and how switches are grouped.

use fabricalc_model::round::{self, divisors};

use crate::spec::{Layout, MANAGER_LINKS, Spec};

/// The most links that a graph may have: three tiers of four ports for each of 1,048,576 GPUs.
pub const MAX_LINKS: u64 = 12 << 20;

/// Among equally cheap groups, the one nearest this many leaves is chosen, as vendors do.
const USUAL_GROUP: u32 = 8;

/// A group gets this many spines where it can, so that one failure costs a leaf at most a quarter
/// of its uplinks.
const SAFE_SPINES: u32 = 4;

/// The shape of a fabric. Its separate networks are alike, and the counts below `networks` are for
/// one of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub nodes: u32,
    /// The nodes, and the places that the fabric manager takes after them.
    pub places: u32,
    pub networks: u32,
    /// A block is a set of nodes that share the same leaves.
    pub blocks: u32,
    pub nodes_per_block: u32,
    pub leaves_per_block: u32,
    /// A full leaf's ports towards hosts.
    pub downlinks: u32,
    /// Every leaf's ports towards spines, however full it is.
    pub uplinks: u32,
    pub top: Top,
}

/// What stands above the leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Top {
    Nothing,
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

/// Why a [`Spec`] has no plan.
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
}

impl Plan {
    /// The plan with the fewest tiers that the spec allows.
    pub fn new(spec: &Spec) -> Result<Self, Misfit> {
        check(spec)?;
        let nodes = spec.gpus.div_ceil(spec.gpus_per_node) - u32::from(spec.fabric_manager);
        if nodes == 0 {
            return Err(Misfit::NoNodeLeft);
        }
        let places = nodes
            + if spec.fabric_manager { MANAGER_LINKS.div_ceil(spec.ports_per_node) } else { 0 };
        let networks = spec.networks();
        let node_ports = spec.ports_per_node / networks;

        let room = spec.hosts_per_leaf.unwrap_or(spec.leaf_ports());
        let mut plan = Self {
            nodes,
            places,
            networks,
            blocks: 1,
            nodes_per_block: room / node_ports,
            leaves_per_block: 1,
            downlinks: room,
            uplinks: 0,
            top: Top::Nothing,
        };
        if !(spec.allows_tiers(1) && places <= plan.nodes_per_block) {
            if spec.tiers == Some(1) {
                return Err(Misfit::TooManyGpus);
            }
            let ports_on_leaf = if spec.layout == Layout::TopOfRack { node_ports } else { 1 };
            plan.leaves_per_block = node_ports / ports_on_leaf;
            let plans = leaf_hosts(spec, ports_on_leaf)?
                .into_iter()
                .map(|hosts| plan.with_leaves_of(hosts, ports_on_leaf, spec));
            let cost = |plan: &Result<Self, Misfit>| {
                plan.as_ref().map_or((u32::MAX, 0), |plan| {
                    (plan.tiers(), plan.switches().iter().sum::<u32>())
                })
            };
            plan = plans.min_by_key(cost).unwrap_or(Err(Misfit::TooManyGpus))?;
        }
        match plan.links(spec) {
            links if links > MAX_LINKS => Err(Misfit::TooManyLinks(links)),
            _ => Ok(plan),
        }
    }

    pub fn tiers(&self) -> u32 {
        match self.top {
            Top::Nothing => 1,
            Top::Spines(_) => 2,
            Top::Cores(_) => 3,
        }
    }

    /// Leaves, spines and cores in one network.
    pub fn switches(&self) -> [u32; 3] {
        let leaves = self.blocks * self.leaves_per_block;
        match self.top {
            Top::Nothing => [leaves, 0, 0],
            Top::Spines(spines) => [leaves, spines, 0],
            Top::Cores(groups) => {
                [leaves, groups.count * groups.spines, groups.spines * groups.cores]
            }
        }
    }

    /// Links in all networks.
    pub fn links(&self, spec: &Spec) -> u64 {
        let [leaves, spines, _] = self.switches().map(u64::from);
        let spine_uplinks =
            if let Top::Cores(groups) = self.top { groups.spine_uplinks } else { 0 };
        let between_switches = leaves * u64::from(self.uplinks) + spines * u64::from(spine_uplinks);
        let hosts = u64::from(self.nodes) * u64::from(spec.ports_per_node);
        hosts
            + u64::from(MANAGER_LINKS * u32::from(spec.fabric_manager))
            + between_switches * u64::from(self.networks)
    }

    fn with_leaves_of(
        &self,
        downlinks: u32,
        ports_on_leaf: u32,
        spec: &Spec,
    ) -> Result<Self, Misfit> {
        let (nodes_per_block, uplinks) =
            (downlinks / ports_on_leaf, uplinks_for(downlinks, spec.hosts_per_uplink()));
        let plan = Self {
            downlinks,
            uplinks,
            nodes_per_block,
            blocks: self.places.div_ceil(nodes_per_block),
            ..*self
        };
        let top = match plan.two_tiers(spec).filter(|_| spec.allows_tiers(2)) {
            Some(spines) => Top::Spines(spines),
            None if spec.allows_tiers(3) => Top::Cores(plan.three_tiers(spec)?),
            None => return Err(Misfit::TooManyGpus),
        };
        Ok(Self { top, ..plan })
    }

    fn two_tiers(&self, spec: &Spec) -> Option<u32> {
        let leaves = self.blocks * self.leaves_per_block;
        let is_allowed = leaves <= spec.max_two_tier_leaves.unwrap_or(spec.radix);
        fewest_above(leaves, self.uplinks, spec.upper_links()).filter(|_| is_allowed)
    }

    /// The grouping with the fewest switches, and then the fewest links.
    fn three_tiers(&self, spec: &Spec) -> Result<SpineGroups, Misfit> {
        let spine_counts = match spec.spines_per_group {
            Some(spines) if self.uplinks.is_multiple_of(spines) => vec![spines],
            Some(_) => return Err(Misfit::UnevenSpines { uplinks: self.uplinks }),
            None => divisors(self.uplinks),
        };
        let sizes = match spec.leaves_per_group {
            Some(leaves) => leaves..=leaves,
            None => 1..=self.blocks.min(spec.radix),
        };
        let grouped = |leaves: u32, spines: u32| {
            let count = self.blocks.div_ceil(leaves) * self.leaves_per_block;
            let down = leaves * (self.uplinks / spines);
            let spine_uplinks = uplinks_for(down, spec.core_oversubscription);
            if down + spine_uplinks > spec.upper_links() {
                return None;
            }
            let cores = fewest_above(count, spine_uplinks, spec.upper_links())?;
            Some(SpineGroups { count, leaves, spines, spine_uplinks, cores })
        };
        sizes
            .flat_map(|leaves| {
                spine_counts.iter().filter_map(move |&spines| grouped(leaves, spines))
            })
            .min_by_key(|groups| {
                (
                    groups.count == 1,
                    SAFE_SPINES.saturating_sub(groups.spines),
                    groups.spines * (groups.count + groups.cores),
                    groups.spines * groups.count * groups.spine_uplinks,
                    (groups.leaves < USUAL_GROUP, groups.leaves.abs_diff(USUAL_GROUP)),
                )
            })
            .ok_or(Misfit::TooManyGpus)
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

/// The numbers of host ports worth trying on a leaf, most first. Left to itself a leaf takes whole
/// scale-up domains, or failing that whole nodes.
fn leaf_hosts(spec: &Spec, ports_on_leaf: u32) -> Result<Vec<u32>, Misfit> {
    let (most_hosts, domain) = (most_hosts(spec), ports_on_leaf * spec.nodes_per_domain());
    if spec.rate_between_switches() != spec.port_rate && (most_hosts == 0 || spec.upper_links() < 2)
    {
        return Err(Misfit::UplinkRate);
    }
    let unit = if domain <= most_hosts { domain } else { ports_on_leaf };
    let fullest = spec.hosts_per_leaf.unwrap_or(most_hosts / unit * unit);
    if fullest > most_hosts {
        return Err(Misfit::LeafOverfull { most_hosts });
    }
    if fullest == 0 || !fullest.is_multiple_of(ports_on_leaf) {
        return Err(Misfit::SplitNode);
    }
    let mut hosts = vec![fullest];
    // A ratio that does not divide the radix can leave a prime number of uplinks, which few spines
    // can share equally.
    let most_uplinks = (spec.leaf_ports() - most_hosts) / spec.uplink_width();
    let is_uneven =
        !round::same(f64::from(most_uplinks) * spec.hosts_per_uplink(), most_hosts.into());
    if spec.hosts_per_leaf.is_none() && spec.oversubscription > 1.0 && is_uneven {
        let fewer_uplinks = (1..uplinks_for(fullest, spec.hosts_per_uplink())).rev().take(2);
        let emptier = fewer_uplinks.map(|uplinks| hosts_served(uplinks, spec) / unit * unit);
        hosts.extend(emptier.filter(|&hosts| hosts > 0));
    }
    Ok(hosts)
}

/// The most host ports that leave a leaf room for the uplinks that they need.
fn most_hosts(spec: &Spec) -> u32 {
    let (ports, width) = (spec.leaf_ports(), spec.uplink_width());
    let beside =
        |uplinks: u32| hosts_served(uplinks, spec).min(ports.saturating_sub(uplinks * width));
    // With this many uplinks the hosts that they serve just fit; with one more, the ports run out.
    let balanced =
        round::floor(f64::from(ports) / (f64::from(width) + spec.hosts_per_uplink())) as u32;
    beside(balanced).max(beside(balanced + 1))
}

fn hosts_served(uplinks: u32, spec: &Spec) -> u32 {
    round::floor(f64::from(uplinks) * spec.hosts_per_uplink()) as u32
}

fn uplinks_for(downlinks: u32, per_uplink: f64) -> u32 {
    round::ceil(f64::from(downlinks) / per_uplink) as u32
}

/// The fewest switches that can each take the same whole number of links from every switch below.
fn fewest_above(below: u32, uplinks_each: u32, radix: u32) -> Option<u32> {
    let links_per_pair = (1..=(radix / below).min(uplinks_each))
        .rev()
        .find(|links| uplinks_each.is_multiple_of(*links));
    links_per_pair.map(|links| uplinks_each / links)
}
