//! Inferring each switch's tier from how far it is from a host.

use fabricalc_fabric::device::Role;

/// Leaves that an apparent core is compared with.
const LEAVES_TRIED: usize = 4;

/// `neighbours` holds the switches that each switch is linked to. Anything above a spine is a core.
pub fn infer(neighbours: &[Vec<usize>], has_hosts: &[bool], finds_empty_leaves: bool) -> Vec<Role> {
    let is_spine = |switch: usize| {
        neighbours[switch].iter().any(|&peer| has_hosts[peer]) || neighbours[switch].is_empty()
    };
    let role = |switch: usize| match has_hosts[switch] {
        true => Role::Leaf,
        false if is_spine(switch) => Role::Spine,
        false => Role::Core,
    };
    let mut roles: Vec<Role> = (0..neighbours.len()).map(role).collect();
    // A leaf whose hosts are all down looks like a core, but its spines all serve one other leaf,
    // and a core's do not.
    let mut reached_by = vec![usize::MAX; roles.len()];
    for (switch, spines) in neighbours.iter().enumerate().filter(|_| finds_empty_leaves) {
        if roles[switch] != Role::Core || spines.iter().all(|&spine| spine == spines[0]) {
            continue;
        }
        for &leaf in
            neighbours[spines[0]].iter().filter(|&&peer| has_hosts[peer]).take(LEAVES_TRIED)
        {
            for &peer in &neighbours[leaf] {
                reached_by[peer] = leaf;
            }
            if spines.iter().all(|&spine| reached_by[spine] == leaf && roles[spine] == Role::Spine)
            {
                roles[switch] = Role::Leaf;
            }
        }
    }
    roles
}
