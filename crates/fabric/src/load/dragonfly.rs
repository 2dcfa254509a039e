//! Minimal and Valiant routing on a dragonfly, with spines or without.
//!
//! Traffic is summed group by group. What goes from one group to another is shared equally among
//! the links between them, and inside a group it takes the shortest paths to and from those. Two
//! groups with no link left between them use all their shortest paths.

use super::between::{Between, Members, Senders};
use super::hops::Hops;
use crate::groups::Family;
use crate::live::LiveFabric;
use crate::sets::DisjointSets;

/// The groups as they stand. One that failures have split counts as several.
pub struct Dragonflies<'a> {
    fabric: &'a LiveFabric<'a>,
    groups: Vec<Group>,
    /// For each switch, its group and its place among that group's switches.
    seats: Vec<(usize, usize)>,
}

#[derive(Default)]
struct Group {
    switches: Vec<u32>,
    bundles: Vec<Bundle>,
    /// Of the groups that it can reach, those that it has no link to: itself, at least. Rising.
    strangers: Vec<usize>,
}

/// The links to one other group.
struct Bundle {
    to: usize,
    gates: Vec<Gate>,
}

#[derive(Clone, Copy)]
struct Gate {
    /// Of the switch, in its group.
    place: usize,
    slot: usize,
    /// Of the bundle's links.
    share: f64,
}

/// Gb/s in rows of one length.
struct Matrix {
    cells: Vec<f64>,
    columns: usize,
}

/// The traffic of one group. Each has a column for each of its switches.
struct Exchange {
    /// A row for each other group.
    sent: Matrix,
    received: Matrix,
    /// A row for each switch that sends.
    inside: Matrix,
}

/// The flows and the products that involve one group.
#[derive(Clone, Default)]
struct Share {
    flows: Vec<(u32, u32, f64)>,
    /// Each product's place, and its switches here by their places in the group.
    products: Vec<(usize, Vec<(usize, Members)>)>,
}

/// Traffic, indexed by group.
struct Sorted {
    shares: Vec<Share>,
    /// For each product its `each`, and its members in each group that has any.
    totals: Vec<(f64, Vec<(usize, Members)>)>,
}

impl<'a> Dragonflies<'a> {
    pub fn new(fabric: &'a LiveFabric) -> Self {
        let (count, designed) =
            (fabric.switches() as u32, |switch| fabric.graph.groups.group(fabric.device(switch)));
        let mut sets = DisjointSets::apart(count as usize);
        for run in fabric.runs.iter().filter(|run| designed(run.lower) == designed(run.upper)) {
            sets.join(run.lower, run.upper);
        }
        let (mut groups, mut seats) = (Vec::<Group>::new(), Vec::new());
        for (switch, number) in (0..).zip(sets.number(0..count)) {
            groups.resize_with(groups.len().max(number as usize + 1), Group::default);
            let switches = &mut groups[number as usize].switches;
            seats.push((number as usize, switches.len()));
            switches.push(switch);
        }
        let parts: Vec<u32> =
            groups.iter().map(|own| fabric.part_of_switch(own.switches[0])).collect();
        for (number, group) in groups.iter_mut().enumerate() {
            let mut gates = vec![Vec::new(); parts.len()];
            for (place, &switch) in group.switches.iter().enumerate() {
                for (slot, next) in fabric.slots(switch).zip(fabric.neighbours(switch)) {
                    let gate = Gate { place, slot, share: next.links.into() };
                    gates[seats[next.switch as usize].0].push(gate);
                }
            }
            for (to, mut gates) in gates.into_iter().enumerate() {
                let links: f64 = gates.iter().map(|gate| gate.share).sum();
                for gate in &mut gates {
                    gate.share /= links;
                }
                if to != number && !gates.is_empty() {
                    group.bundles.push(Bundle { to, gates });
                } else if parts[to] == parts[number] {
                    group.strangers.push(to);
                }
            }
        }
        Self { fabric, groups, seats }
    }

    /// Local, global, local; either local part may be absent.
    pub fn minimal(&self, between: &Between) -> Hops<'a> {
        self.route(between, false)
    }

    /// Minimally to a random third group, and minimally from there. Without spines, traffic inside
    /// a group goes by way of a random switch of it.
    pub fn valiant(&self, between: &Between) -> Hops<'a> {
        self.route(between, true)
    }

    fn route(&self, between: &Between, detours: bool) -> Hops<'a> {
        let (sorted, mut hops) = (self.sort(between), Hops::new(self.fabric));
        let in_transit = detours.then(|| self.in_transit(&sorted));
        let mut senders = None;
        for (number, group) in self.groups.iter().enumerate() {
            let mut exchange = self.exchange(number, &sorted);
            if let Some(in_transit) = &in_transit {
                self.detour(number, &mut exchange);
                self.pass_on(group, in_transit, &mut exchange.inside, &mut hops);
            }
            let Exchange { sent, received, inside } = &mut exchange;
            for Bundle { to, gates } in &group.bundles {
                let (sent, received) = (sent.row(*to), received.row(*to));
                let total: f64 = sent.iter().sum();
                for gate in gates {
                    hops.carried[gate.slot] += total * gate.share;
                    for place in 0..group.switches.len() {
                        inside.row_mut(place)[gate.place] += sent[place] * gate.share;
                        inside.row_mut(gate.place)[place] += received[place] * gate.share;
                    }
                }
            }
            for (place, &switch) in group.switches.iter().enumerate() {
                let to_others =
                    group.switches.iter().copied().zip(inside.row(place).iter().copied());
                hops.spread(switch, to_others, |next| self.seats[next as usize].0 == number);

                let is_unrouted = |other: usize| sent.row(other)[place] != 0.0;
                if group.strangers.iter().any(|&other| is_unrouted(other)) {
                    let senders =
                        senders.get_or_insert_with(|| Senders::new(between, self.seats.len()));
                    let is_far = |&(to, _): &(u32, f64)| {
                        let other = self.seats[to as usize].0;
                        is_unrouted(other) && group.strangers.binary_search(&other).is_ok()
                    };
                    hops.spread(switch, senders.of(switch).filter(is_far), |_| true);
                }
            }
        }
        hops
    }

    fn sort(&self, between: &Between) -> Sorted {
        let mut shares = vec![Share::default(); self.groups.len()];
        for &flow @ (from, to, _) in &between.flows {
            let [from, to] = [from, to].map(|switch| self.seats[switch as usize].0);
            shares[from].flows.push(flow);
            if to != from {
                shares[to].flows.push(flow);
            }
        }
        let mut totals = Vec::new();
        for (nth, product) in between.products.iter().enumerate() {
            let mut groups = Vec::new();
            for &(switch, members) in &product.switches {
                let (number, place) = self.seats[switch as usize];
                match shares[number].products.last_mut().filter(|own| own.0 == nth) {
                    Some((_, here)) => here.push((place, members)),
                    None => {
                        shares[number].products.push((nth, vec![(place, members)]));
                        groups.push((number, Members::default()));
                    }
                }
            }
            for (number, total) in &mut groups {
                for &(_, members) in shares[*number].products.last().iter().flat_map(|own| &own.1) {
                    total.add(members);
                }
            }
            totals.push((product.each, groups));
        }
        Sorted { shares, totals }
    }

    fn exchange(&self, number: usize, Sorted { shares, totals }: &Sorted) -> Exchange {
        let size = self.groups[number].switches.len();
        let [mut sent, mut received] = [(); 2].map(|()| Matrix::new(self.groups.len(), size));
        let mut inside = Matrix::new(size, size);
        for &(from, to, gbps) in &shares[number].flows {
            match [from, to].map(|switch| self.seats[switch as usize]) {
                [(a, from), (b, to)] if a == b => inside.row_mut(from)[to] += gbps,
                [(a, from), (b, _)] if a == number => sent.row_mut(b)[from] += gbps,
                [(a, _), (_, to)] => received.row_mut(a)[to] += gbps,
            }
        }
        for (nth, here) in &shares[number].products {
            let (each, groups) = &totals[*nth];
            for &(place, own) in here {
                for &(other, all) in groups.iter().filter(|total| total.0 != number) {
                    sent.row_mut(other)[place] += each * own.gbps * all.count;
                    received.row_mut(other)[place] += each * own.count * all.gbps;
                }
                for &(to, receiver) in here.iter().filter(|other| other.0 != place) {
                    inside.row_mut(place)[to] += each * own.gbps * receiver.count;
                }
            }
        }
        Exchange { sent, received, inside }
    }

    /// The groups that have links to both of these.
    fn ways_between(&self, a: usize, b: usize) -> f64 {
        let (own, others) = (&self.groups[a], &self.groups[b]);
        let is_neighbour = |other: &&usize| own.strangers.binary_search(other).is_err();
        own.bundles.len() as f64 - others.strangers.iter().filter(is_neighbour).count() as f64
    }

    /// What each group sends each other one by way of any one third.
    fn in_transit(&self, sorted: &Sorted) -> Matrix {
        let count = self.groups.len();
        let mut in_transit = Matrix::new(count, count);
        for from in 0..count {
            let sent = self.exchange(from, sorted).sent;
            for to in 0..count {
                let total: f64 = sent.row(to).iter().sum();
                if total != 0.0 && self.ways_between(from, to) > 0.0 {
                    in_transit.row_mut(from)[to] = total / self.ways_between(from, to);
                }
            }
        }
        in_transit
    }

    /// Makes a group's traffic that of its first and last legs.
    fn detour(&self, number: usize, Exchange { sent, received, inside }: &mut Exchange) {
        let group = &self.groups[number];
        let size = group.switches.len();
        for matrix in [sent, received] {
            // By each way, to each group and to all.
            let (mut each, mut all) = (Matrix::new(self.groups.len(), size), vec![0.0; size]);
            for &other in group.bundles.iter().map(|bundle| &bundle.to).chain(&group.strangers) {
                let ways = self.ways_between(number, other);
                for place in (0..size).filter(|_| ways > 0.0) {
                    let gbps = std::mem::take(&mut matrix.row_mut(other)[place]) / ways;
                    each.row_mut(other)[place] = gbps;
                    all[place] += gbps;
                }
            }
            for &Bundle { to, .. } in &group.bundles {
                for (place, cell) in matrix.row_mut(to).iter_mut().enumerate() {
                    let beyond =
                        self.groups[to].strangers.iter().map(|&other| each.row(other)[place]);
                    *cell += all[place] - beyond.sum::<f64>();
                }
            }
        }
        if self.fabric.graph.groups.family == Family::Dragonfly {
            let rows = || inside.cells.chunks(size);
            let sent: Vec<f64> = rows().map(|row| row.iter().sum()).collect();
            let received: Vec<f64> = (0..size).map(|to| rows().map(|row| row[to]).sum()).collect();
            for (nth, cell) in inside.cells.iter_mut().enumerate() {
                *cell = (sent[nth / size] + received[nth % size]) / size as f64;
            }
        }
    }

    /// Adds the traffic that only passes through a group. Where the same switches share the links to
    /// both its ends, it turns at the one that it came to.
    fn pass_on(&self, group: &Group, in_transit: &Matrix, inside: &mut Matrix, hops: &mut Hops) {
        let mut crossing = vec![0.0; group.switches.len()];
        for arrival in &group.bundles {
            crossing.fill(0.0);
            for exit in &group.bundles {
                let gbps = in_transit.row(arrival.to)[exit.to];
                if gbps == 0.0 {
                    continue;
                }
                let turns = arrival.shares().eq(exit.shares());
                for gate in &exit.gates {
                    hops.carried[gate.slot] += gbps * gate.share;
                    if !turns {
                        crossing[gate.place] += gbps * gate.share;
                    }
                }
            }
            for gate in &arrival.gates {
                for (cell, gbps) in inside.row_mut(gate.place).iter_mut().zip(&crossing) {
                    *cell += gbps * gate.share;
                }
            }
        }
    }
}

impl Bundle {
    fn shares(&self) -> impl Iterator<Item = (usize, f64)> {
        self.gates.iter().map(|gate| (gate.place, gate.share))
    }
}

impl Matrix {
    fn new(rows: usize, columns: usize) -> Self {
        Self { cells: vec![0.0; rows * columns], columns }
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.columns..][..self.columns]
    }

    fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.cells[row * self.columns..][..self.columns]
    }
}
