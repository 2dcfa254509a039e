//! Which of a node's GPUs and adapters belong together.

use fabricalc_fabric::sets::DisjointSets;
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::link_class::{Class, Grade};

/// Steps allowed to the search for one grade of group. Real nodes need a few dozen.
const SEARCH_STEPS: u32 = 20_000;

/// The first of the pairs with the worst class.
pub fn worst_pair(topology: &Topology, gpus: &[usize]) -> Option<(usize, usize)> {
    let pairs =
        gpus.iter().enumerate().flat_map(|(i, &a)| gpus[i + 1..].iter().map(move |&b| (a, b)));
    pairs.min_by_key(|&(a, b)| std::cmp::Reverse(topology.cells[a][b].class))
}

/// `size` GPUs whose worst pair is as good as any that was found.
pub fn best_group(topology: &Topology, size: usize) -> Option<Vec<usize>> {
    let count = topology.gpus.len();
    let grades = || topology.cells.iter().flat_map(|row| &row[..count]).map(|cell| cell.grade());
    let mut limit = grades().min()?;
    loop {
        let candidates: Vec<usize> = (0..count).collect();
        let mut group = Vec::new();
        if grow(topology, limit, size, &mut group, &candidates, &mut { SEARCH_STEPS }) {
            return Some(group);
        }
        limit = grades().filter(|&grade| grade > limit).min()?;
    }
}

fn grow(
    topology: &Topology,
    limit: Grade,
    size: usize,
    group: &mut Vec<usize>,
    candidates: &[usize],
    steps: &mut u32,
) -> bool {
    for (i, &gpu) in candidates.iter().enumerate() {
        if group.len() == size || group.len() + candidates.len() - i < size || *steps == 0 {
            break;
        }
        *steps -= 1;
        group.push(gpu);
        let rest: Vec<usize> = candidates[i + 1..]
            .iter()
            .copied()
            .filter(|&other| topology.cells[gpu][other].grade() <= limit)
            .collect();
        if !grow(topology, limit, size, group, &rest, steps) {
            group.pop();
        }
    }
    group.len() == size
}

/// Sets of two or more GPUs joined by direct links, though perhaps not all to all.
pub fn islands(topology: &Topology) -> Vec<Vec<usize>> {
    let count = topology.gpus.len();
    let mut joined = DisjointSets::apart(count);
    for (a, row) in (0..).zip(&topology.cells) {
        for (b, _) in (0..a).zip(row).filter(|(_, cell)| cell.class == Class::DirectLink) {
            joined.join(a, b);
        }
    }
    let numbers = joined.number(0..count as u32);
    let members =
        |island: u32| (0..count).filter(|&gpu| numbers[gpu] == island).collect::<Vec<_>>();
    (0..count as u32).map(members).filter(|island| island.len() > 1).collect()
}

/// Each GPU's nearest adapter. Equally near ones are shared out, and virtual interfaces are passed
/// over.
pub fn nearest_nics(topology: &Topology) -> Vec<Option<usize>> {
    let (gpus, mut users) = (topology.gpus.len(), vec![0; topology.nics.len()]);
    let is_virtual = |nic: usize| {
        topology.nics[nic]
            .as_ref()
            .is_some_and(|name| ["veth", "br-", "docker"].iter().any(|v| name.starts_with(v)))
    };
    let nearest = |gpu: usize| {
        let cell = |nic: usize| &topology.cells[gpu][gpus + nic];
        let usable =
            (0..users.len()).filter(|&nic| cell(nic).class != Class::Unknown && !is_virtual(nic));
        let nic = usable.min_by_key(|&nic| {
            (cell(nic).class, matches!(&*cell(nic).code, "PXB" | "NODE"), users[nic])
        })?;
        users[nic] += 1;
        Some(nic)
    };
    (0..gpus).map(nearest).collect()
}
