//! Traffic from each switch to each of its neighbours, and spreading more of it over shortest
//! paths one sender at a time.

use super::loads::Loads;
use crate::live::LiveFabric;

const UNREACHED: u32 = u32::MAX;

pub struct Hops<'a> {
    fabric: &'a LiveFabric<'a>,
    /// In Gb/s, for each of the fabric's [slots](LiveFabric::slots).
    pub carried: Vec<f64>,
    // The rest is scratch space for a search.
    visits: Vec<Visit>,
    queue: Vec<u32>,
    /// Each hop on a shortest path, nearest first: its two ends, its links and its slot.
    steps: Vec<(u32, u32, u32, u32)>,
}

#[derive(Clone, Copy)]
struct Visit {
    distance: u32,
    paths: f64,
    /// What ends here or goes on from here.
    gbps: f64,
    is_wanted: bool,
}

const UNVISITED: Visit = Visit { distance: UNREACHED, paths: 0.0, gbps: 0.0, is_wanted: false };

impl<'a> Hops<'a> {
    pub fn new(fabric: &'a LiveFabric) -> Self {
        Self {
            fabric,
            carried: vec![0.0; fabric.slot_count()],
            visits: vec![UNVISITED; fabric.switches()],
            queue: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// Spreads what `source` sends equally over the shortest paths through switches that are open.
    /// Those must reach every receiver. The search goes no further than the furthest of them.
    pub fn spread(
        &mut self,
        source: u32,
        sent: impl Iterator<Item = (u32, f64)>,
        is_open: impl Fn(u32) -> bool,
    ) {
        let Self { fabric, carried, visits, queue, steps } = self;
        let mut wanted = 0;
        for (to, gbps) in sent.filter(|&(to, gbps)| to != source && gbps != 0.0) {
            let visit = &mut visits[to as usize];
            wanted += u32::from(!visit.is_wanted);
            (visit.gbps, visit.is_wanted) = (visit.gbps + gbps, true);
        }
        if wanted == 0 {
            return;
        }
        visits[source as usize] = Visit { distance: 0, paths: 1.0, ..UNVISITED };
        queue.push(source);
        let (mut done, mut furthest) = (0, 0);
        while let Some(&near) = queue.get(done) {
            let Visit { distance, paths, .. } = visits[near as usize];
            if wanted == 0 && distance == furthest {
                break;
            }
            for (slot, next) in fabric.slots(near).zip(fabric.neighbours(near)) {
                let visit = &mut visits[next.switch as usize];
                if visit.distance == UNREACHED && is_open(next.switch) {
                    (visit.distance, furthest) = (distance + 1, distance + 1);
                    wanted -= u32::from(visit.is_wanted);
                    queue.push(next.switch);
                }
                if visit.distance == distance + 1 {
                    visit.paths += paths * f64::from(next.links);
                    steps.push((near, next.switch, next.links, slot as u32));
                }
            }
            done += 1;
        }
        for (near, far, links, slot) in steps.drain(..).rev() {
            let Visit { paths, gbps, .. } = visits[far as usize];
            let share = gbps * visits[near as usize].paths * f64::from(links) / paths;
            carried[slot as usize] += share;
            visits[near as usize].gbps += share;
        }
        for switch in queue.drain(..) {
            visits[switch as usize] = UNVISITED;
        }
    }

    /// Shares what each hop carries equally among its links.
    pub fn put_on(self, mut loads: Loads) -> Loads {
        let fabric = self.fabric;
        for run in &fabric.runs {
            let each = |from: u32, to: u32| {
                let slot = fabric.slot(from, to).expect("a run's ends are neighbours");
                (self.carried[slot] / f64::from(fabric.links_in(slot))).max(0.0)
            };
            let load = [each(run.lower, run.upper), each(run.upper, run.lower)];
            loads.0[run.first_link as usize..][..run.links as usize].fill(load);
        }
        loads
    }
}
