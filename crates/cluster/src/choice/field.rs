//! The designs that are weighed: each layout at several ratios, on each choice of switches and planes.

use fabricalc_fabric::spec::{Build, Layout, Spec};
use fabricalc_model::units::{Dollars, Watts};

use crate::description::Description;
use crate::design::Design;
use crate::parts::Parts;

const LEAF_RATIOS: [f64; 8] = [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0, 15.0];
const CORE_RATIOS: [f64; 5] = [1.0, 2.0, 3.0, 7.0, 15.0];
/// For a dragonfly, at its leaves and on its global links.
const DRAGONFLY_RATIOS: [f64; 4] = [1.0, 2.0, 3.0, 7.0];
/// The nodes on a router of a torus.
const NODES_ON_ROUTER: [u32; 3] = [1, 2, 4];
const MOST_PARALLEL_LINKS: u32 = 16;

/// The nodes with one choice of switches and planes, and the prices of those.
#[derive(Clone, Debug, PartialEq)]
pub struct Base {
    pub description: Description,
    pub parts: Parts,
}

pub struct Candidate {
    /// Its place among the bases.
    pub base: usize,
    pub design: Design,
    /// Known before it is wired.
    pub least_cost: Dollars,
    pub least_power: Watts,
}

/// The design that was given, which is on the first base, and then every other that is distinct.
pub fn candidates(given: &Design, bases: &[Base], layouts: &[Layout]) -> Vec<Candidate> {
    let candidate = |base: usize, design: Design| {
        let bill = bases[base].parts.least_bill(&design);
        Candidate { base, design, least_cost: bill.cost(), least_power: bill.power() }
    };
    let mut all = vec![candidate(0, given.clone())];
    for (place, base) in bases.iter().enumerate() {
        for &layout in layouts {
            let first = all.len();
            for spec in variants(&Spec { layout, ..base.description.spec.clone() }) {
                let Ok(design) = Design::new(Description { spec, ..base.description.clone() })
                else {
                    continue;
                };
                let is_same = |other: &Candidate| {
                    (other.base, other.design.spec().layout) == (place, layout)
                        && other.design.blueprint().is_wired_as(design.blueprint())
                };
                if !all[..1].iter().chain(&all[first..]).any(is_same) {
                    all.push(candidate(place, design));
                }
            }
        }
    }
    all
}

/// The fuller fabrics first, so that of two which come out the same the plainer is kept.
fn variants(given: &Spec) -> Vec<Spec> {
    let free = Spec {
        tiers: None,
        hosts_per_leaf: None,
        max_two_tier_leaves: None,
        leaves_per_group: None,
        spines_per_group: None,
        global_ports: None,
        parallel_links: None,
        shape: None,
        is_twisted: false,
        oversubscription: 1.0,
        core_oversubscription: 1.0,
        ..given.clone()
    };
    match given.layout {
        Layout::Torus => tori(&free),
        Layout::Dragonfly => {
            let doubled = Spec { parallel_links: Some(2), ..free.clone() };
            tapered(&[free, doubled], &DRAGONFLY_RATIOS, &DRAGONFLY_RATIOS)
        }
        Layout::DragonflyPlus => tapered(&[free], &DRAGONFLY_RATIOS, &DRAGONFLY_RATIOS),
        Layout::Rail | Layout::TopOfRack | Layout::RailOnly => {
            // A vendor's rules are tried, and so is doing without them.
            let ruled = Spec { oversubscription: 1.0, core_oversubscription: 1.0, ..given.clone() };
            let mut shapes = vec![ruled, free.clone(), Spec { build: Build::Lean, ..free }];
            shapes.dedup();
            tapered(&shapes, &LEAF_RATIOS, &CORE_RATIOS)
        }
    }
}

fn tapered(shapes: &[Spec], at_leaf: &[f64], above: &[f64]) -> Vec<Spec> {
    let mut specs = Vec::new();
    for shape in shapes {
        for &oversubscription in at_leaf {
            for &core_oversubscription in above {
                specs.push(Spec { oversubscription, core_oversubscription, ..shape.clone() });
            }
        }
    }
    specs
}

/// With all the parallel links that a router has room for, and with half as many.
fn tori(free: &Spec) -> Vec<Spec> {
    let mut specs = Vec::new();
    for is_twisted in [false, true] {
        let plain = Spec { is_twisted, ..free.clone() };
        for hosts in NODES_ON_ROUTER.map(|nodes| nodes * free.rails()) {
            let room = free.leaf_ports().saturating_sub(hosts) / free.uplink_width() / 6;
            for parallel in [room, room / 2].map(|own| own.clamp(1, MOST_PARALLEL_LINKS)) {
                specs.push(Spec {
                    hosts_per_leaf: Some(hosts),
                    parallel_links: Some(parallel),
                    ..plain.clone()
                });
            }
        }
        specs.extend(free.is_on_chip.then_some(plain));
    }
    specs
}
