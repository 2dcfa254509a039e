//! How a switch's ports are split between the links below it and those above, in either build.

use fabricalc_model::round;

use crate::misfit::Misfit;
use crate::spec::{Layout, Spec};

/// Among equally cheap groups, the one nearest this many leaves is chosen, as vendors do.
const USUAL_GROUP: u32 = 8;

/// A group gets this many spines where it can, so that one failure costs a leaf at most a quarter
/// of its uplinks.
pub const SAFE_SPINES: u32 = 4;

/// How far a group's size is from the usual one. Less is better.
pub fn oddness(leaves: u32) -> (bool, u32) {
    (leaves < USUAL_GROUP, leaves.abs_diff(USUAL_GROUP))
}

/// How many of a node's ports share a leaf in a full block.
pub fn ports_on_leaf(spec: &Spec) -> u32 {
    if spec.layout == Layout::TopOfRack { spec.ports_per_node / spec.networks() } else { 1 }
}

/// The host ports of the fullest leaf, in multiples of `unit` unless the spec gives them.
pub fn fullest_leaf(spec: &Spec, unit: u32) -> Result<u32, Misfit> {
    let most_hosts = most_hosts(spec);
    if spec.rate_between_switches() != spec.port_rate && (most_hosts == 0 || spec.upper_links() < 2)
    {
        return Err(Misfit::UplinkRate);
    }
    let fullest = spec.hosts_per_leaf.unwrap_or(most_hosts / unit * unit);
    if fullest > most_hosts {
        Err(Misfit::LeafOverfull { most_hosts })
    } else if fullest == 0 || !fullest.is_multiple_of(ports_on_leaf(spec)) {
        Err(Misfit::SplitNode)
    } else {
        Ok(fullest)
    }
}

/// The most host ports that leave a leaf room for the uplinks that they need.
pub fn most_hosts(spec: &Spec) -> u32 {
    let (ports, width) = (spec.leaf_ports(), spec.uplink_width());
    let beside =
        |uplinks: u32| hosts_served(uplinks, spec).min(ports.saturating_sub(uplinks * width));
    // With this many uplinks the hosts that they serve just fit; with one more, the ports run out.
    let balanced =
        round::floor(f64::from(ports) / (f64::from(width) + spec.hosts_per_uplink())) as u32;
    beside(balanced).max(beside(balanced + 1))
}

pub fn hosts_served(uplinks: u32, spec: &Spec) -> u32 {
    round::floor(f64::from(uplinks) * spec.hosts_per_uplink()) as u32
}

pub fn uplinks_for(downlinks: u32, per_uplink: f64) -> u32 {
    round::ceil(f64::from(downlinks) / per_uplink) as u32
}
