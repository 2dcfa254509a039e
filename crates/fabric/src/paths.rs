//! Shortest paths from one switch, counted with and without parallel links.

use crate::live::LiveFabric;

pub struct Paths {
    /// For each switch; `None` where it cannot be reached.
    pub reach: Vec<Option<Reach>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// Switches on a shortest path, both ends included.
    pub hops: u32,
    pub switch_paths: u64,
    pub link_paths: u64,
}

/// Counts stop growing here, where JSON's numbers stop being exact.
const MOST_PATHS: u64 = (1 << 53) - 1;

impl Paths {
    pub fn from(fabric: &LiveFabric, source: u32) -> Self {
        let mut reach = vec![None; fabric.switches()];
        reach[source as usize] = Some(Reach { hops: 1, switch_paths: 1, link_paths: 1 });
        let (mut queue, mut done) = (vec![source], 0);
        while let Some((&switch, Some(here))) =
            queue.get(done).map(|switch| (switch, reach[*switch as usize]))
        {
            for next in fabric.neighbours(switch) {
                let there = reach[next.switch as usize].get_or_insert_with(|| {
                    queue.push(next.switch);
                    Reach { hops: here.hops + 1, switch_paths: 0, link_paths: 0 }
                });
                if there.hops == here.hops + 1 {
                    there.switch_paths = (there.switch_paths + here.switch_paths).min(MOST_PATHS);
                    there.link_paths = here
                        .link_paths
                        .saturating_mul(next.links.into())
                        .saturating_add(there.link_paths)
                        .min(MOST_PATHS);
                }
            }
            done += 1;
        }
        Self { reach }
    }

    /// For each switch on a shortest path to `target`, its place along it, from 1.
    pub fn towards(&self, fabric: &LiveFabric, target: u32) -> Vec<Option<u32>> {
        let hops = |switch: u32| self.reach[switch as usize].map(|reach| reach.hops);
        let (mut places, mut stack) = (vec![None; self.reach.len()], vec![target]);
        while let Some(switch) = stack.pop() {
            if let (None, Some(place)) = (places[switch as usize], hops(switch)) {
                places[switch as usize] = Some(place);
                stack.extend(
                    fabric
                        .neighbours(switch)
                        .iter()
                        .map(|next| next.switch)
                        .filter(|&next| hops(next) == Some(place - 1)),
                );
            }
        }
        places
    }
}

/// The links of one shortest path between two endpoints, their own included. Where there is a
/// choice of the next switch, `turn` makes it.
pub fn one_way(fabric: &LiveFabric, [from, to]: [u32; 2], turn: usize) -> Option<Vec<usize>> {
    if !fabric.connects(from, to) {
        return None;
    }
    let (paths, mut here) = (Paths::from(fabric, fabric.leaf(to)), fabric.leaf(from));
    let hops = |switch: u32| paths.reach[switch as usize].map(|reach| reach.hops);
    let mut links = vec![from as usize];
    while here != fabric.leaf(to) {
        let neighbours = fabric.neighbours(here).iter().map(|next| next.switch);
        let nearer: Vec<u32> = neighbours.filter(|&next| hops(next) < hops(here)).collect();
        let next = nearer[turn % nearer.len()];
        let ends = (here.min(next), here.max(next));
        let run = fabric.runs.iter().find(|run| (run.lower, run.upper) == ends)?;
        links.push(run.first_link as usize);
        here = next;
    }
    links.push(to as usize);
    Some(links)
}
