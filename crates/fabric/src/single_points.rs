//! The switches and links whose loss alone parts some endpoints from others.

use crate::live::LiveFabric;

pub struct SinglePoints {
    /// For each switch. One that has endpoints always is.
    pub switches: Vec<bool>,
    /// The places of links between switches, in no order.
    pub links: Vec<usize>,
}

/// A switch in a depth-first search.
#[derive(Clone, Copy, Default)]
struct Found {
    /// When it was first reached, from 1.
    order: u32,
    /// The earliest switch that it or one below it has a further link to.
    earliest: u32,
    /// On it and below it.
    endpoints: u32,
}

impl SinglePoints {
    /// By Tarjan's search, which finds what hangs on each switch and link.
    pub fn new(fabric: &LiveFabric) -> Self {
        let mut found = vec![Found::default(); fabric.switches()];
        let mut in_parts = vec![0; fabric.switches()];
        for endpoint in 0..fabric.graph.endpoints().len() as u32 {
            found[fabric.leaf(endpoint) as usize].endpoints += 1;
            in_parts[fabric.part_of_switch(fabric.leaf(endpoint)) as usize] += 1;
        }
        let mut switches: Vec<bool> = found.iter().map(|own| own.endpoints > 0).collect();
        let (mut bridges, mut reached) = (Vec::new(), 0);
        // Each part is searched from its first switch, which is a leaf with endpoints if it has any.
        for root in (0..found.len() as u32).filter(|&own| fabric.part_of_switch(own) == own) {
            let mut path = vec![(root, fabric.neighbours(root).iter(), 0)];
            while let Some((here, neighbours, _)) = path.last_mut() {
                let (here, next) = (*here as usize, neighbours.next());
                if found[here].order == 0 {
                    reached += 1;
                    (found[here].order, found[here].earliest) = (reached, reached);
                }
                let parent = path.len().checked_sub(2).map(|above| path[above].0);
                match next {
                    Some(next) if found[next.switch as usize].order == 0 => {
                        path.push((next.switch, fabric.neighbours(next.switch).iter(), next.links));
                    }
                    Some(next) if Some(next.switch) == parent => {}
                    Some(next) => {
                        found[here].earliest =
                            found[here].earliest.min(found[next.switch as usize].order);
                    }
                    None => {
                        let (links, own) = (path.pop().map_or(0, |step| step.2), found[here]);
                        let Some(parent) = parent else { continue };
                        let above = &mut found[parent as usize];
                        let parts_some = (1..in_parts[root as usize]).contains(&own.endpoints);
                        switches[parent as usize] |= parts_some && own.earliest >= above.order;
                        if parts_some && own.earliest > above.order && links == 1 {
                            bridges.push((parent.min(here as u32), parent.max(here as u32)));
                        }
                        above.earliest = above.earliest.min(own.earliest);
                        above.endpoints += own.endpoints;
                    }
                }
            }
        }
        bridges.sort_unstable();
        let runs =
            fabric.runs.iter().filter(|run| bridges.binary_search(&(run.lower, run.upper)).is_ok());
        Self { switches, links: runs.map(|run| run.first_link as usize).collect() }
    }
}
