//! The reference build: whole blocks and whole groups, as vendors publish them.

use fabricalc_model::round::{self, divisors};

use super::ports::{
    SAFE_SPINES, fullest_leaf, hosts_served, most_hosts, oddness, ports_on_leaf, uplinks_for,
};
use super::shape::{Plan, SpineGroups, Top};
use crate::misfit::Misfit;
use crate::spec::Spec;

/// The plan with the fewest tiers, for hosts that `one_switch` has no room for.
pub fn plan(spec: &Spec, one_switch: &Plan) -> Result<Plan, Misfit> {
    if spec.tiers == Some(1) {
        return Err(Misfit::TooManyGpus);
    }
    let ports_on_leaf = ports_on_leaf(spec);
    let leaves_per_block = spec.ports_per_node / one_switch.networks / ports_on_leaf;
    let base = Plan { leaves_per_block, ..one_switch.clone() };
    let plans = leaf_hosts(spec, ports_on_leaf)?
        .into_iter()
        .map(|hosts| base.with_leaves_of(hosts, ports_on_leaf, spec));
    let cost = |plan: &Result<Plan, Misfit>| {
        plan.as_ref().map_or((u32::MAX, 0), |plan| (plan.tiers(), plan.all_switches()))
    };
    plans.min_by_key(cost).unwrap_or(Err(Misfit::TooManyGpus))
}

impl Plan {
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
            ..self.clone()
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
            let cores = fewest_above(count, spine_uplinks, spec.core_links())?;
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
                    oddness(groups.leaves),
                )
            })
            .ok_or(Misfit::TooManyGpus)
    }
}

/// The numbers of host ports worth trying on a leaf, most first. Left to itself a leaf takes whole
/// scale-up domains, or failing that whole nodes.
fn leaf_hosts(spec: &Spec, ports_on_leaf: u32) -> Result<Vec<u32>, Misfit> {
    let (most_hosts, domain) = (most_hosts(spec), ports_on_leaf * spec.nodes_per_domain());
    let unit = if domain <= most_hosts { domain } else { ports_on_leaf };
    let fullest = fullest_leaf(spec, unit)?;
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

/// The fewest switches that can each take the same whole number of links from every switch below.
fn fewest_above(below: u32, uplinks_each: u32, radix: u32) -> Option<u32> {
    let links_per_pair = (1..=(radix / below).min(uplinks_each))
        .rev()
        .find(|links| uplinks_each.is_multiple_of(*links));
    links_per_pair.map(|links| uplinks_each / links)
}
