//! The torus, plain or twisted: a router at each place of a lattice, joined to its neighbours.

use super::wiring::{Wiring, check_ports, endpoints, gpus_on};
use crate::device::Role;
use crate::graph::Graph;
use crate::groups::Family;
use crate::lattice::{LONGEST_SIDE, Lattice};
use crate::link::LinkClass;
use crate::misfit::Misfit;
use crate::spec::Spec;

/// One plane. Hosts fill its routers in order, and any that are left only pass traffic on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Torus {
    pub lattice: Lattice,
    /// Host ports on a router.
    pub hosts: u32,
    /// The links to each neighbour.
    pub parallel: u32,
}

impl Torus {
    pub fn new(spec: &Spec) -> Result<Self, Misfit> {
        let hosts = spec.hosts_per_leaf.unwrap_or(if spec.is_on_chip { 1 } else { spec.rails() });
        if spec.is_on_chip && hosts > 1 {
            return Err(Misfit::NotOnChip);
        }
        let (routers, is_twisted) = (endpoints(spec).div_ceil(hosts), spec.is_twisted);
        let largest = [LONGEST_SIDE / if is_twisted { 2 } else { 1 }, LONGEST_SIDE, LONGEST_SIDE];
        let lattice = match spec.shape {
            Some(sides) => Lattice { sides, is_twisted },
            None => Lattice::holding(routers, is_twisted)
                .unwrap_or(Lattice { sides: largest, is_twisted }),
        };
        if is_twisted && !lattice.can_twist() {
            return Err(Misfit::CannotTwist(lattice));
        }
        if lattice.places() < routers {
            let most_gpus = gpus_on(spec, u64::from(lattice.places()) * u64::from(hosts));
            return Err(Misfit::TorusTooSmall { routers, most_gpus });
        }
        let torus = Self { lattice, hosts, parallel: spec.parallel_links.unwrap_or(1) };
        check_ports(spec, Role::Leaf, hosts, torus.router_links())?;
        Ok(torus)
    }

    /// A router's links to others.
    pub fn router_links(&self) -> u32 {
        2 * self.lattice.axes().count() as u32 * self.parallel
    }

    pub fn links(&self) -> u64 {
        u64::from(self.lattice.places()) * u64::from(self.router_links() / 2)
    }

    /// The hosts whose traffic shares the fullest link, where the first `endpoints` all send to
    /// each other by shortest paths. A twist is not counted.
    pub fn hosts_per_link(&self, endpoints: u32) -> f64 {
        let (mut routers, mut most) = (endpoints.div_ceil(self.hosts), 0.0_f64);
        for side in self.lattice.sides {
            // A ring's middle is crossed in two places, and a line's in one.
            let crossing = match routers {
                1 => 0.0,
                _ if routers >= side => f64::from(side) / 8.0,
                _ => f64::from(routers) / 4.0,
            };
            (routers, most) = (routers.div_ceil(side), most.max(crossing));
        }
        most * f64::from(self.hosts) / f64::from(self.parallel)
    }

    /// After its hosts' ports a router has those ahead and behind on x, then on y, then on z.
    pub fn wire(&self, spec: &Spec) -> Graph {
        let Self { lattice, hosts, parallel } = *self;
        let mut wiring = Wiring::new(spec, lattice.places(), 0, hosts);
        let port = |link: u32| (hosts + link * spec.uplink_width()) as u16;
        for plane in 0..spec.planes {
            let first = wiring.switch(Role::Leaf, plane, 0);
            for index in 0..lattice.places() {
                for (axis, nth) in lattice.axes().zip(0..) {
                    let next = lattice.step(index, axis, true);
                    for link in 2 * nth * parallel..(2 * nth + 1) * parallel {
                        let ends =
                            [(first + index, port(link)), (first + next, port(link + parallel))];
                        wiring.join_ports(ends, LinkClass::Local);
                    }
                }
            }
        }
        // A block is the routers of one node, or one router that has several nodes.
        let block_of =
            |router: u32| if hosts < spec.rails() { router * hosts / spec.rails() } else { router };
        wiring.finish(Family::Torus(lattice), 1, &block_of)
    }
}
