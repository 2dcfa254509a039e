//! Finding a dragonfly's groups. Two switches of one group have the rest of it as common
//! neighbours, and two of different groups have next to none.

use std::collections::HashSet;

use fabricalc_model::stats::most_common;

use crate::sets::DisjointSets;

/// Fewer switches that are all joined might as well be a ring.
const SMALLEST_GROUP: usize = 4;

/// The share of the links inside groups, and of the pairs of groups, that must be there.
const LEAST_WHOLE: f64 = 0.75;

/// Each switch's group, if they make one or several that are nearly whole.
pub fn groups(neighbours: &[Vec<u32>]) -> Option<Vec<u32>> {
    let mut is_near = vec![usize::MAX; neighbours.len()];
    let mut shared = Vec::new();
    for (switch, own) in neighbours.iter().enumerate() {
        for &next in own {
            is_near[next as usize] = switch;
        }
        let in_common = |&next: &u32| {
            neighbours[next as usize]
                .iter()
                .filter(|&&other| is_near[other as usize] == switch)
                .count()
        };
        shared.push(own.iter().map(in_common).collect::<Vec<_>>());
    }
    let usual = most_common(shared.iter().filter_map(|own| own.iter().copied().max()))?;
    let mut sets = DisjointSets::apart(neighbours.len());
    for (switch, (own, shared)) in (0..).zip(neighbours.iter().zip(&shared)) {
        for (&next, _) in own.iter().zip(shared).filter(|&(_, &count)| 2 * count > usual) {
            sets.join(switch, next);
        }
    }
    // In a small group, a missing link can leave a switch with few in common with anyone.
    let mut groups = sets.number(0..neighbours.len() as u32);
    for (switch, own) in neighbours.iter().enumerate() {
        if shared[switch].iter().all(|&count| 2 * count <= usual) {
            groups[switch] = most_common(own.iter().map(|&next| groups[next as usize]))?;
        }
    }
    let groups = DisjointSets::apart(neighbours.len()).number(groups.into_iter());
    is_whole(neighbours, &groups).then_some(groups)
}

fn is_whole(neighbours: &[Vec<u32>], groups: &[u32]) -> bool {
    let mut sizes = vec![0; groups.iter().max().map_or(0, |&last| last as usize + 1)];
    let (mut inside, mut joined) = (0, HashSet::new());
    for (own, &group) in neighbours.iter().zip(groups) {
        sizes[group as usize] += 1;
        for other in own.iter().map(|&next| groups[next as usize]) {
            if other == group {
                inside += 1;
            } else {
                joined.insert((group, other));
            }
        }
    }
    let ordered_pairs = |count: usize| (count * (count - 1)) as f64;
    most_common(sizes.iter().copied()) >= Some(SMALLEST_GROUP)
        && f64::from(inside)
            >= LEAST_WHOLE * sizes.iter().map(|&size| ordered_pairs(size)).sum::<f64>()
        && joined.len() as f64 >= LEAST_WHOLE * ordered_pairs(sizes.len())
}
