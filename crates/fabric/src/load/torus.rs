//! Dimension-order routing: along x, then y, then z, each the short way round. A tie is split.

use super::between::{Between, Members, Product};
use super::hops::Hops;
use crate::groups::Family;
use crate::lattice::Lattice;
use crate::live::LiveFabric;

/// A plain torus in which every router still reaches all its neighbours.
pub struct Rings<'a> {
    fabric: &'a LiveFabric<'a>,
    lattice: Lattice,
    /// For each switch, its place in the lattice, after the places of the networks before its own.
    positions: Vec<u32>,
    /// For each position and axis, the slots that lead ahead and behind.
    slots: Vec<[[usize; 2]; 3]>,
}

/// For each position, axis and direction: how much more leaves it than left the one before.
type Changes = Vec<[[f64; 2]; 3]>;

impl<'a> Rings<'a> {
    pub fn new(fabric: &'a LiveFabric) -> Option<Self> {
        let groups = &fabric.graph.groups;
        let Family::Torus(lattice @ Lattice { is_twisted: false, .. }) = groups.family else {
            return None;
        };
        let position = |switch| groups.network(switch) * lattice.places() + groups.place(switch);
        let positions: Vec<u32> = fabric.graph.switches().map(position).collect();
        let mut switches = vec![None; (groups.networks() * lattice.places()) as usize];
        for (switch, &position) in (0..).zip(&positions) {
            switches[position as usize] = Some(switch);
        }
        let mut slots = vec![[[0; 2]; 3]; switches.len()];
        for (position, own) in (0..).zip(&mut slots) {
            let (here, index) = (switches[position as usize]?, position % lattice.places());
            for axis in lattice.axes() {
                for (slot, is_ahead) in own[axis].iter_mut().zip([true, false]) {
                    let next = position - index + lattice.step(index, axis, is_ahead);
                    *slot = fabric.slot(here, switches[next as usize]?)?;
                }
            }
        }
        Some(Self { fabric, lattice, positions, slots })
    }

    pub fn route(&self, between: &Between) -> Hops<'a> {
        let mut changes = vec![[[0.0; 2]; 3]; self.slots.len()];
        for &(from, to, gbps) in &between.flows {
            self.add_flow(from, to, gbps, &mut changes);
        }
        let by_axis =
            self.lattice.places() as usize * self.lattice.sides.iter().sum::<u32>() as usize;
        for product in &between.products {
            if product.switches.len().saturating_pow(2) > by_axis {
                self.add_product(product, &mut changes);
                continue;
            }
            for &(from, sender) in &product.switches {
                for &(to, receiver) in &product.switches {
                    self.add_flow(
                        from,
                        to,
                        product.each * sender.gbps * receiver.count,
                        &mut changes,
                    );
                }
            }
        }
        let mut hops = Hops::new(self.fabric);
        for axis in self.lattice.axes() {
            let (stride, side) = (self.stride(axis) as usize, self.lattice.sides[axis] as usize);
            for position in 0..changes.len() {
                for (way, &slot) in self.slots[position][axis].iter().enumerate() {
                    if position / stride % side > 0 {
                        changes[position][axis][way] += changes[position - stride][axis][way];
                    }
                    hops.carried[slot] += changes[position][axis][way];
                }
            }
        }
        hops
    }

    fn stride(&self, axis: usize) -> u32 {
        self.lattice.sides[..axis].iter().product()
    }

    fn add_flow(&self, from: u32, to: u32, gbps: f64, changes: &mut Changes) {
        let mut position = self.positions[from as usize];
        let target = self.lattice.place(self.positions[to as usize] % self.lattice.places());
        for axis in self.lattice.axes() {
            position = self.add_leg(position, axis, target[axis], gbps, changes);
        }
    }

    /// Along one axis, traffic has its receiver's place on the axes before and its sender's on those
    /// after. So the senders can be summed over the first, and the receivers over the second.
    fn add_product(&self, product: &Product, changes: &mut Changes) {
        let places = self.lattice.places();
        let first = self.positions[product.switches[0].0 as usize] / places * places;
        for axis in self.lattice.axes() {
            let (stride, side) = (self.stride(axis), self.lattice.sides[axis]);
            let mut sent = vec![0.0; (places / stride) as usize];
            let mut received = vec![0.0; (stride * side) as usize];
            for &(switch, Members { count, gbps }) in &product.switches {
                let index = self.positions[switch as usize] - first;
                sent[(index / stride) as usize] += product.each * gbps;
                received[(index % (stride * side)) as usize] += count;
            }
            for index in 0..places {
                for to in 0..side {
                    let receivers = received[(index % stride + to * stride) as usize];
                    let gbps = sent[(index / stride) as usize] * receivers;
                    self.add_leg(first + index, axis, to, gbps, changes);
                }
            }
        }
    }

    /// Goes along an axis to the coordinate `to`, and returns the position there.
    fn add_leg(
        &self,
        position: u32,
        axis: usize,
        to: u32,
        gbps: f64,
        changes: &mut Changes,
    ) -> u32 {
        let (stride, side) = (self.stride(axis), self.lattice.sides[axis]);
        let from = position / stride % side;
        let (ring, ahead) = (position - from * stride, (to + side - from) % side);
        // Each of `hops` routers, from `start` upwards, sends it on in one direction.
        let mut add = |way: usize, start: u32, hops: u32, gbps: f64| {
            let mut change =
                |at: u32, by: f64| changes[(ring + at * stride) as usize][axis][way] += by;
            change(start, gbps);
            if start + hops >= side {
                change(0, gbps);
            }
            change((start + hops) % side, -gbps);
        };
        let share = if 2 * ahead == side { gbps / 2.0 } else { gbps };
        if ahead > 0 && 2 * ahead <= side {
            add(0, from, ahead, share);
        }
        if 2 * ahead >= side {
            add(1, (to + 1) % side, side - ahead, share);
        }
        ring + to * stride
    }
}
