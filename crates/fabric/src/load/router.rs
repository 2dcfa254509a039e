//! One fabric's routings, behind one call.

use std::cell::OnceCell;

use super::between::{Between, Senders};
use super::dragonfly::Dragonflies;
use super::hops::Hops;
use super::ideal;
use super::loads::Loads;
use super::torus::Rings;
use super::traffic::Traffic;
use super::twins::Twins;
use crate::graph::Graph;
use crate::groups::Family;
use crate::live::LiveFabric;

/// The share of an even spread that a fat-tree's adaptive routing is taken to reach. It is what
/// NVIDIA claims for Spectrum-X, and no measurement here supports it.
pub const ADAPTIVE_SHARE: f64 = 0.95;

/// Halvings in the search for the best mix of two routings.
const HALVINGS: u32 = 32;

/// How traffic is spread, where no flow is held to one path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spreading {
    /// Equally over all of a pair's shortest paths.
    Ideal,
    /// In a dragonfly, over one global link. Otherwise as `Ideal`.
    Minimal,
    /// By way of a random group or router. A fat-tree's random spine makes that `Ideal`.
    Valiant,
    /// In a fat-tree, `Ideal` at a small loss. Otherwise the best mix of the direct routes and
    /// Valiant's, which real switches can only approach.
    Adaptive,
    /// In a whole, plain torus, one axis after another. Otherwise as `Minimal`.
    DimensionOrder,
}

pub struct Router<'a> {
    pub fabric: &'a LiveFabric<'a>,
    twins: OnceCell<Twins>,
    dragonflies: OnceCell<Dragonflies<'a>>,
    rings: OnceCell<Option<Rings<'a>>>,
}

impl Spreading {
    /// What a family is built to use.
    pub fn own(family: Family) -> Self {
        match family {
            Family::Tree => Self::Ideal,
            Family::Dragonfly | Family::DragonflyPlus => Self::Adaptive,
            Family::Torus(lattice) if lattice.is_twisted => Self::Minimal,
            Family::Torus(_) => Self::DimensionOrder,
        }
    }
}

impl<'a> Router<'a> {
    pub fn new(fabric: &'a LiveFabric) -> Self {
        let (twins, dragonflies, rings) = Default::default();
        Self { fabric, twins, dragonflies, rings }
    }

    pub fn twins(&self) -> &Twins {
        self.twins.get_or_init(|| Twins::new(self.fabric))
    }

    /// Whether it is a plain torus with every neighbour in reach.
    pub fn has_dimension_order(&self) -> bool {
        self.rings().is_some()
    }

    pub fn route(&self, traffic: &Traffic, spreading: Spreading) -> Loads {
        let (fabric, graph) = (self.fabric, self.fabric.graph);
        let (between, on_hosts) = Between::new(fabric, traffic);
        if graph.groups.family == Family::Tree
            || (graph.groups.family, spreading) == (Family::DragonflyPlus, Spreading::Ideal)
        {
            let mut loads = ideal::spread(fabric, self.twins(), &between, on_hosts);
            if spreading == Spreading::Adaptive {
                // A host's link offers no choice, and loses nothing.
                for load in loads.0[graph.endpoints().len()..].as_flattened_mut() {
                    *load /= ADAPTIVE_SHARE;
                }
            }
            return loads;
        }
        let hops = match spreading {
            Spreading::Ideal => self.shortest(&between),
            Spreading::Minimal if !graph.groups.family.has_global_links() => {
                self.shortest(&between)
            }
            Spreading::Valiant => self.valiant(&between),
            Spreading::Minimal | Spreading::DimensionOrder | Spreading::Adaptive => {
                self.direct(&between)
            }
        };
        let mut loads = hops.put_on(on_hosts);
        if spreading == Spreading::Adaptive && is_overloaded(graph, &loads) {
            let detours = self.valiant(&between).put_on(loads.clone());
            mix(graph, &mut loads, &detours);
        }
        loads
    }

    /// Roughly the steps that uniform traffic takes to route.
    pub fn effort(&self, spreading: Spreading) -> f64 {
        let (groups, switches) = (&self.fabric.graph.groups, self.fabric.switches() as f64);
        let (slots, networks) = (self.fabric.slot_count() as f64, f64::from(groups.networks()));
        let searches = switches / networks * slots;
        match (groups.family, spreading) {
            (Family::Tree, _) => slots,
            (Family::DragonflyPlus, Spreading::Ideal) => searches / 2.0,
            (_, Spreading::Ideal) | (Family::Torus(_), Spreading::Minimal) => searches,
            (Family::Torus(_), _) if !self.has_dimension_order() => searches,
            (Family::Torus(lattice), _) => switches * f64::from(lattice.sides.iter().sum::<u32>()),
            (_, spreading) => {
                let last = self.fabric.graph.switches().end - 1;
                let count = f64::from(groups.group(last) + 1);
                let passing = if spreading == Spreading::Minimal { 0.0 } else { count / networks };
                slots * (switches / count + passing / 2.0)
            }
        }
    }

    fn rings(&self) -> Option<&Rings<'a>> {
        self.rings.get_or_init(|| Rings::new(self.fabric)).as_ref()
    }

    fn dragonflies(&self) -> Option<&Dragonflies<'a>> {
        let has_groups = self.fabric.graph.groups.family.has_global_links();
        has_groups.then(|| self.dragonflies.get_or_init(|| Dragonflies::new(self.fabric)))
    }

    /// The family's own way that makes no detour.
    fn direct(&self, between: &Between) -> Hops<'a> {
        match (self.dragonflies(), self.rings()) {
            (Some(dragonflies), _) => dragonflies.minimal(between),
            (None, Some(rings)) => rings.route(between),
            (None, None) => self.shortest(between),
        }
    }

    fn valiant(&self, between: &Between) -> Hops<'a> {
        match self.dragonflies() {
            Some(dragonflies) => dragonflies.valiant(between),
            None => self.direct(&between.by_way_of_any_switch(self.fabric)),
        }
    }

    /// For graphs without twins.
    fn shortest(&self, between: &Between) -> Hops<'a> {
        let (senders, mut hops) =
            (Senders::new(between, self.fabric.switches()), Hops::new(self.fabric));
        for switch in 0..self.fabric.switches() as u32 {
            hops.spread(switch, senders.of(switch), |_| true);
        }
        hops
    }
}

/// Whether a link between switches is over its rate, so that a detour might gain something.
fn is_overloaded(graph: &Graph, loads: &Loads) -> bool {
    let mut between_switches = graph.host_links().len()..graph.links.len();
    between_switches.any(|link| loads.utilisation(graph, link) > 1.0 + 1e-9)
}

/// Sends the share of all traffic by the detours that leaves the fullest link emptiest. That
/// link's load is convex in the share, so its slope says on which side the best one lies.
fn mix(graph: &Graph, direct: &mut Loads, detours: &Loads) {
    let mut lines = Vec::new();
    for link in graph.host_links().len()..graph.links.len() {
        let rate = graph.rate(link).0;
        for (from, to) in direct.0[link].into_iter().zip(detours.0[link]) {
            lines.push((from / rate, (to - from) / rate));
        }
    }
    let (mut low, mut high) = (0.0_f64, 1.0);
    for _ in 0..HALVINGS {
        let share = low.midpoint(high);
        let at = |&(start, slope): &(f64, f64), share: f64| start + share * slope;
        let Some(&fullest) = lines.iter().max_by(|a, b| at(a, share).total_cmp(&at(b, share)))
        else {
            return;
        };
        if fullest.1 < 0.0 {
            low = share
        } else {
            high = share
        }
        lines.retain(|line| {
            *line == fullest
                || at(line, low) > at(&fullest, low)
                || at(line, high) > at(&fullest, high)
        });
        lines.dedup();
    }
    let share = if high == 1.0 { high } else { low };
    for (load, other) in direct.0.as_flattened_mut().iter_mut().zip(detours.0.as_flattened()) {
        *load += share * (other - *load);
    }
}
