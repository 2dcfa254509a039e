//! Switches with exactly the same neighbours and link counts are twins: the leaves of a group, the
//! cores of a core group. Shortest paths treat twins alike, so a search need only visit each class
//! of them. Damage splits classes, down to one switch each in a graph with no symmetry.

use crate::device::Role;
use crate::live::LiveFabric;

const UNREACHED: u32 = u32::MAX;

pub struct Twins {
    pub class_of: Vec<u32>,
    pub classes: Vec<Class>,
    /// Members in each class.
    pub sizes: Vec<f64>,
    pub edges: Vec<Edge>,
}

pub struct Class {
    /// In rising order.
    pub members: Vec<u32>,
    /// Its places in [`Twins::edges`], by rising class at the far end.
    pub edges: std::ops::Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    /// Between one member of each class.
    pub links: f64,
    /// From one member here to all the members there.
    pub fan: f64,
}

/// Shortest paths from one member of a class. The class itself stands for its other members, two
/// steps away.
#[derive(Default)]
pub struct Search {
    pub root: u32,
    pub distance: Vec<u32>,
    /// Link-level paths to one member of each class.
    pub paths: Vec<f64>,
    /// Beyond the first hop, each class and edge of it that leads further from the root, nearest
    /// first.
    pub steps: Vec<(u32, u32)>,
    /// The classes that it reached, nearest first.
    pub queue: Vec<u32>,
}

impl Twins {
    pub fn new(fabric: &LiveFabric) -> Self {
        let count = fabric.switches();
        let is_leaf = |switch: u32| fabric.graph.role(fabric.device(switch)) == Role::Leaf;
        let mixes: Vec<u64> = (0..count as u64).map(mix).collect();
        let fingerprint = |switch: u32| {
            let mixed = fabric
                .neighbours(switch)
                .iter()
                .map(|next| mixes[next.switch as usize].wrapping_mul(next.links.into()));
            mixed.fold(0, u64::wrapping_add)
        };
        let prints: Vec<u64> = (0..count as u32).map(fingerprint).collect();
        let mut by_print: Vec<usize> = (0..count).collect();
        by_print.sort_by_cached_key(|&switch| prints[switch]);
        let (mut class_of, mut classes, mut links_to) =
            (vec![0; count], Vec::<Class>::new(), vec![0; count]);
        for alike in by_print.chunk_by(|&a, &b| prints[a] == prints[b]) {
            let model = fabric.neighbours(alike[0] as u32);
            for next in model {
                links_to[next.switch as usize] = next.links;
            }
            // Traffic between neighbouring leaves takes their own links, so such leaves cannot
            // stand for each other.
            let beside_a_leaf = model.iter().any(|next| is_leaf(next.switch));
            let shared = classes.len();
            for &switch in alike {
                let own = fabric.neighbours(switch as u32);
                let is_twin = own.len() == model.len()
                    && own.iter().all(|next| links_to[next.switch as usize] == next.links);
                let may_join = is_twin
                    && switch != alike[0]
                    && !(beside_a_leaf && (is_leaf(switch as u32) || is_leaf(alike[0] as u32)));
                let class = if may_join { shared } else { classes.len() };
                if !may_join {
                    classes.push(Class { members: Vec::new(), edges: 0..0 });
                }
                classes[class].members.push(switch as u32);
                class_of[switch] = class as u32;
            }
            for next in model {
                links_to[next.switch as usize] = 0;
            }
        }

        // Each class is added to its neighbours' lists in turn, which leaves the lists in order.
        let mut lists = vec![Vec::new(); classes.len()];
        for (to, class) in (0..).zip(&classes) {
            for next in fabric.neighbours(class.members[0]) {
                let from = class_of[next.switch as usize] as usize;
                if classes[from].members[0] == next.switch {
                    lists[from].push(Edge {
                        to,
                        links: next.links.into(),
                        fan: f64::from(next.links) * class.members.len() as f64,
                    });
                }
            }
        }
        let mut edges = Vec::new();
        for (class, list) in classes.iter_mut().zip(lists) {
            class.edges = edges.len()..edges.len() + list.len();
            edges.extend(list);
        }
        Self {
            class_of,
            sizes: classes.iter().map(|class| class.members.len() as f64).collect(),
            classes,
            edges,
        }
    }

    pub fn edges_of(&self, class: u32) -> &[Edge] {
        &self.edges[self.classes[class as usize].edges.clone()]
    }

    /// Where the edges of a switch's class start in [`Twins::edges`].
    pub fn first_edge(&self, switch: u32) -> usize {
        self.classes[self.class_of[switch as usize] as usize].edges.start
    }

    /// Which of the edges of `from`'s class leads to `to`'s.
    pub fn edge_between(&self, from: u32, to: u32) -> usize {
        self.edges_of(self.class_of[from as usize])
            .partition_point(|edge| edge.to < self.class_of[to as usize])
    }

    /// Fills in `search`, reusing its memory.
    pub fn search(&self, root: u32, search: &mut Search) {
        let Search { distance, paths, queue, steps, .. } = search;
        // Only what the last search reached is cleared, since a fabric may be many separate networks.
        distance.resize(self.classes.len(), UNREACHED);
        for &class in queue.iter() {
            distance[class as usize] = UNREACHED;
        }
        paths.resize(self.classes.len(), 0.0);
        queue.clear();
        steps.clear();
        for edge in self.edges_of(root) {
            (distance[edge.to as usize], paths[edge.to as usize]) = (1, edge.links);
            queue.push(edge.to);
        }
        let (distance, paths, mut done) = (&mut distance[..], &mut paths[..self.classes.len()], 0);
        while let Some(&class) = queue.get(done) {
            let (next, range) =
                (distance[class as usize] + 1, self.classes[class as usize].edges.clone());
            if queue.len() == distance.len()
                && queue.last().is_some_and(|&last| distance[last as usize] < next)
            {
                // Everything is reached, and nothing lies further out.
                break;
            }
            let onward = paths[class as usize] * self.sizes[class as usize];
            for (place, edge) in (range.start as u32..).zip(&self.edges[range]) {
                let to = edge.to as usize;
                if distance[to] == next {
                    paths[to] += onward * edge.links;
                } else if distance[to] == UNREACHED {
                    (distance[to], paths[to]) = (next, onward * edge.links);
                    queue.push(edge.to);
                } else {
                    continue;
                }
                steps.push((class, place));
            }
            done += 1;
        }
        search.root = root;
    }
}

/// SplitMix64's finaliser.
pub(super) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
