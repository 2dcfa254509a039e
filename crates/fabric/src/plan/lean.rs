//! The lean build: the fewest switches, and then links, that keep the ratios.
//!
//! Which shapes are tried does not depend on the ratios, and a shape that fits at one ratio fits at
//! any higher one. So allowing more oversubscription never takes more switches. A switch still has
//! equally many links to each switch above it, since unequal bundles block under ECMP.

use super::ports::{SAFE_SPINES, fullest_leaf, oddness, ports_on_leaf, uplinks_for};
use super::shape::{Block, Leaf, Plan, SpineGroups, Top};
use crate::misfit::Misfit;
use crate::spec::Spec;

/// The plan for hosts that `one_switch` has no room for.
pub fn plan(spec: &Spec, one_switch: &Plan) -> Result<Plan, Misfit> {
    if let Some(pair) = pair(spec, one_switch).filter(|_| spec.allows_tiers(1)) {
        return Ok(pair);
    } else if spec.tiers == Some(1) {
        return Err(Misfit::TooManyGpus);
    }
    let unit = ports_on_leaf(spec);
    let fullest = fullest_leaf(spec, unit)?;
    let mut search = Search { spec, best: None };
    for hosts in (spec.hosts_per_leaf.unwrap_or(unit)..=fullest).rev().step_by(unit as usize) {
        if fewest_switches(spec, one_switch.places, hosts) > search.switches_to_beat() {
            break;
        }
        let leaves = with_leaves_of(hosts, spec, one_switch);
        search.try_two_tiers(&leaves);
        search.try_three_tiers(&leaves);
    }
    search.best.map(|(_, plan)| plan).ok_or(Misfit::TooManyGpus)
}

/// Two switches that share the rails, or failing that the nodes.
fn pair(spec: &Spec, one_switch: &Plan) -> Option<Plan> {
    let (places, ports) = (one_switch.places, spec.ports_per_node / one_switch.networks);
    let by_rails = (ports / ports_on_leaf(spec)).is_multiple_of(2);
    let (nodes, ports_per_node) =
        if by_rails { (places, ports / 2) } else { (places.div_ceil(2), ports) };
    let downlinks = nodes * ports_per_node;
    let uplinks = uplinks_for(downlinks, spec.hosts_per_uplink());
    let leaf = Leaf { ports_per_node, uplinks };
    let last_blocks = if by_rails {
        vec![Block { nodes, leaves: vec![leaf; 2] }]
    } else {
        [nodes, places - nodes].map(|nodes| Block { nodes, leaves: vec![leaf] }).into()
    };
    let fits = downlinks <= one_switch.downlinks && has_room(spec, downlinks, uplinks);
    (fits && (by_rails || places > 1)).then(|| Plan {
        blocks: 0,
        nodes_per_block: nodes,
        downlinks,
        uplinks,
        last_blocks,
        top: Top::Pair,
        ..one_switch.clone()
    })
}

fn has_room(spec: &Spec, downlinks: u32, uplinks: u32) -> bool {
    u64::from(downlinks) + u64::from(uplinks) * u64::from(spec.uplink_width())
        <= spec.leaf_ports().into()
}

/// No network whose leaves have at most this many hosts has fewer switches.
fn fewest_switches(spec: &Spec, places: u32, hosts: u32) -> u32 {
    let endpoints = f64::from(places) * f64::from(spec.ports_per_node / spec.networks());
    let leaves = (endpoints / f64::from(hosts)).ceil();
    let (uplinks, spine_links) =
        (endpoints / spec.hosts_per_uplink(), f64::from(spec.upper_links()));
    let to_cores = if leaves > spine_links || spec.tiers == Some(3) {
        uplinks / spec.core_oversubscription
    } else {
        0.0
    };
    (leaves + (uplinks + to_cores) / spine_links + to_cores / f64::from(spec.core_links())) as u32
}

/// The blocks of a plan whose leaves have at most `hosts` hosts, and no uplinks yet.
fn with_leaves_of(hosts: u32, spec: &Spec, one_switch: &Plan) -> Plan {
    let unit = ports_on_leaf(spec);
    let (nodes_per_block, rails) = (hosts / unit, spec.ports_per_node / one_switch.networks / unit);
    let most_shared = if spec.is_redundant { 1 } else { rails };
    let block = |(nodes, leaves): (u32, u32)| {
        let leaf = |place: u32| Leaf {
            ports_per_node: unit * (rails / leaves + u32::from(place < rails % leaves)),
            uplinks: 0,
        };
        Block { nodes, leaves: (0..leaves).map(leaf).collect() }
    };
    let left_over = one_switch.places % nodes_per_block;
    let last = part_blocks(left_over, nodes_per_block, rails, most_shared);
    Plan {
        blocks: one_switch.places / nodes_per_block,
        nodes_per_block,
        leaves_per_block: rails,
        downlinks: hosts,
        last_blocks: last.into_iter().map(block).collect(),
        ..one_switch.clone()
    }
}

/// The nodes and leaves of blocks that hold fewer `nodes` than the `room` that a leaf has for one
/// rail. They are one block, unless it saves a leaf to fill a half or a quarter block first.
fn part_blocks(nodes: u32, room: u32, rails: u32, most_shared: u32) -> Vec<(u32, u32)> {
    if nodes == 0 {
        return Vec::new();
    }
    let leaves = rails.div_ceil((room / nodes).min(most_shared));
    let can_be_filled =
        |&shared: &u32| rails.is_multiple_of(shared) && (1..nodes).contains(&(room / shared));
    if let Some(shared) = (2..=most_shared).find(can_be_filled) {
        let mut split = vec![(room / shared, rails / shared)];
        split.extend(part_blocks(nodes - room / shared, room, rails, most_shared));
        if split.iter().map(|&(_, leaves)| leaves).sum::<u32>() < leaves {
            return split;
        }
    }
    vec![(nodes, leaves)]
}

/// Switches, links between them, and how unusual the groups are.
type Cost = (u32, u64, (bool, u32));

struct Search<'a> {
    spec: &'a Spec,
    best: Option<(Cost, Plan)>,
}

impl Search<'_> {
    /// In one network.
    fn switches_to_beat(&self) -> u32 {
        self.best.as_ref().map_or(u32::MAX, |((switches, ..), _)| *switches)
    }

    fn consider(&mut self, plan: Plan) {
        let group = if let Top::Cores(groups) = plan.top { groups.leaves } else { 0 };
        let cost = (plan.switches().iter().sum(), plan.links_between_switches(), oddness(group));
        if self.best.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.best = Some((cost, plan));
        }
    }

    fn try_two_tiers(&mut self, leaves: &Plan) {
        let (spec, count) = (self.spec, leaves.switches()[0]);
        let most = spec.max_two_tier_leaves.unwrap_or(u32::MAX).min(spec.upper_links());
        if !spec.allows_tiers(2) || count > most {
            return;
        }
        for spines in 1 + u32::from(spec.is_redundant)..spec.leaf_ports() {
            let Some(plan) = under(spines, leaves, spec) else { continue };
            if plan.links_between_switches() <= u64::from(spines * spec.upper_links()) {
                return self.consider(plan);
            }
        }
    }

    fn try_three_tiers(&mut self, leaves: &Plan) {
        let (spec, count) = (self.spec, leaves.switches()[0]);
        if !spec.allows_tiers(3) {
            return;
        }
        let needed = uplinks_for(leaves.downlinks, spec.hosts_per_uplink());
        let fewest = SAFE_SPINES.min(needed).max(1 + u32::from(spec.is_redundant));
        let spine_counts =
            spec.spines_per_group.map_or(fewest..=spec.leaf_ports() - 1, |given| given..=given);
        // One group alone would leave the cores with nothing to join.
        let sizes = spec.leaves_per_group.map_or(
            count.div_ceil(spec.core_links())..=(count - 1).clamp(1, spec.upper_links()),
            |given| given..=given,
        );
        for spines in spine_counts {
            let Some(plan) = under(spines, leaves, spec) else { continue };
            // What comes down from one spine of each group, and so must go up to one core group.
            let all_down = (plan.links_between_switches() / u64::from(spines)) as u32;
            let all_up = uplinks_for(all_down, spec.core_oversubscription);
            for size in sizes.clone() {
                self.try_groups(&plan, [spines, size], all_up.div_ceil(spec.core_links()));
            }
        }
    }

    /// Gives each `size` leaves their own `spines`, and those the fewest cores.
    fn try_groups(&mut self, plan: &Plan, [spines, size]: [u32; 2], fewest_cores: u32) {
        let (spec, leaves) = (self.spec, plan.switches()[0]);
        let count = leaves.div_ceil(size);
        let room_for_cores = self.switches_to_beat().saturating_sub(leaves) / spines;
        let most_cores = room_for_cores.saturating_sub(count).min(spec.upper_links());
        // The links that come down from a spine, in a full group and in each of the others.
        let (full_leaves, bundle) = (plan.blocks * plan.leaves_per_block, plan.uplinks / spines);
        let (full_groups, full_down) = (full_leaves / size, size * bundle);
        let least_up = uplinks_for(full_down, spec.core_oversubscription);
        if most_cores < fewest_cores || full_groups > 0 && full_down + least_up > spec.upper_links()
        {
            return;
        }
        let mut rest = vec![bundle; (full_leaves % size) as usize];
        let last_leaves = plan.last_blocks.iter().flat_map(|block| &block.leaves);
        rest.extend(last_leaves.map(|leaf| leaf.uplinks / spines));
        let last_down: Vec<u32> =
            rest.chunks(size as usize).map(|bundles| bundles.iter().sum()).collect();

        for cores in fewest_cores..=most_cores {
            let up =
                |down: u32| uplinks_for(down, spec.core_oversubscription).next_multiple_of(cores);
            let fits = |&down: &u32| down + up(down) <= spec.upper_links();
            let all_up =
                full_groups * up(full_down) + last_down.iter().map(|&down| up(down)).sum::<u32>();
            if (full_groups == 0 || fits(&full_down))
                && last_down.iter().all(fits)
                && all_up <= cores * spec.core_links()
            {
                let spine_uplinks = up(if full_groups > 0 { full_down } else { last_down[0] });
                return self.consider(Plan {
                    top: Top::Cores(SpineGroups {
                        count,
                        leaves: size,
                        spines,
                        spine_uplinks,
                        cores,
                    }),
                    last_groups: last_down.iter().map(|&down| up(down)).collect(),
                    ..plan.clone()
                });
            }
        }
    }
}

/// The leaves under these spines, each with the uplinks that it needs, if all have room for them.
fn under(spines: u32, leaves: &Plan, spec: &Spec) -> Option<Plan> {
    let uplinks = |hosts: u32| {
        let uplinks = uplinks_for(hosts, spec.hosts_per_uplink()).next_multiple_of(spines);
        has_room(spec, hosts, uplinks).then_some(uplinks)
    };
    // Where no block is full, the first leaf stands for the usual one.
    let (nodes_per_block, downlinks) = match leaves.last_blocks.first() {
        Some(first) if leaves.blocks == 0 => {
            (first.nodes, first.nodes * first.leaves[0].ports_per_node)
        }
        _ => (leaves.nodes_per_block, leaves.downlinks),
    };
    let top = Top::Spines(spines);
    let mut plan =
        Plan { uplinks: uplinks(downlinks)?, nodes_per_block, downlinks, top, ..leaves.clone() };
    for block in &mut plan.last_blocks {
        for leaf in &mut block.leaves {
            leaf.uplinks = uplinks(block.nodes * leaf.ports_per_node)?;
        }
    }
    Some(plan)
}
