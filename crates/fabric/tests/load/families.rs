//! The routings of dragonflies and tori, against walking each pair's routes.

use fabricalc_fabric::blueprint::Blueprint;
use fabricalc_fabric::failure::{Damage, Failure};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::link::LinkClass;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::router::{Router, Spreading};
use fabricalc_fabric::load::traffic::Traffic;
use fabricalc_fabric::patterns;
use fabricalc_fabric::single_points::SinglePoints;
use fabricalc_fabric::spec::{Layout, Spec};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{every_path, is_conserved, pairs, reference, shapeless};

type Loads = Vec<[f64; 2]>;

fn small(layouts: &'static [Layout]) -> impl Strategy<Value = Graph> {
    (prop::sample::select(layouts), 2..60u32, 1..3u32, 1..3u32, any::<bool>()).prop_filter_map(
        "it fits",
        |(layout, gpus, planes, parallel, is_twisted)| {
            let spec = Spec {
                gpus,
                gpus_per_node: 1,
                ports_per_node: planes,
                planes,
                layout,
                is_twisted,
                radix: if layout == Layout::Torus { 16 } else { 8 },
                parallel_links: (layout == Layout::Torus).then_some(parallel),
                ..Spec::REFERENCE
            };
            Some(Blueprint::new(&spec).ok()?.wire(&spec))
        },
    )
}

fn traffics(fabric: &LiveFabric, seed: u32) -> [Traffic; 4] {
    let shift = patterns::shift(fabric, &|_| seed as usize % 3 + 1);
    [
        patterns::uniform(fabric),
        patterns::permutation(fabric, seed),
        shift,
        patterns::tornado(fabric),
    ]
}

/// Puts each pair's traffic on its hosts' links, and has `walk` take it from leaf to leaf.
fn walked(graph: &Graph, traffic: &Traffic, walk: &dyn Fn(u32, u32, f64, &mut Loads)) -> Loads {
    let mut loads = vec![[0.0; 2]; graph.links.len()];
    for (from, to, share) in pairs(traffic) {
        let (from, to) = (from as usize, to as usize);
        let gbps = share * graph.rate(from).0;
        loads[from][0] += gbps;
        loads[to][1] += gbps;
        walk(graph.links[from].upper, graph.links[to].upper, gbps, &mut loads);
    }
    loads
}

/// The links from one set of switches to another: each with its direction and its two ends.
fn links(
    graph: &Graph,
    from: &dyn Fn(u32) -> bool,
    to: &dyn Fn(u32) -> bool,
) -> Vec<(usize, usize, u32, u32)> {
    let between = graph.links.iter().enumerate().skip(graph.endpoints().len());
    let both_ways = between
        .flat_map(|(link, own)| [(link, 0, own.lower, own.upper), (link, 1, own.upper, own.lower)]);
    both_ways.filter(|&(_, _, a, b)| from(a) && to(b)).collect()
}

fn in_order(graph: &Graph, from: u32, to: u32, axis: usize, gbps: f64, loads: &mut Loads) {
    let Family::Torus(lattice) = graph.groups.family else { unreachable!() };
    if axis == 3 {
        return;
    }
    let [here, there] = [from, to].map(|own| lattice.place(graph.groups.place(own))[axis]);
    let side = lattice.sides[axis];
    let ahead = (there + side - here) % side;
    let ways =
        [(true, ahead), (false, side - ahead)].into_iter().filter(|&(_, hops)| 2 * hops <= side);
    for (is_ahead, hops) in ways.clone() {
        let (mut at, share) = (from, gbps / ways.clone().count() as f64);
        for _ in 0..hops {
            let next =
                at - graph.groups.place(at) + lattice.step(graph.groups.place(at), axis, is_ahead);
            let parallel = links(graph, &|a| a == at, &|b| b == next);
            for &(link, way, ..) in &parallel {
                loads[link][way] += share / parallel.len() as f64;
            }
            at = next;
        }
        in_order(graph, at, to, axis + 1, share, loads);
    }
}

struct Dragonfly<'a> {
    graph: &'a Graph,
    without_globals: LiveFabric<'a>,
}

impl<'a> Dragonfly<'a> {
    fn new(graph: &'a Graph) -> Self {
        let mut damage = Damage::none(graph);
        for (link, is_dead) in damage.is_dead_link.iter_mut().enumerate() {
            *is_dead = graph.class(link) == LinkClass::Global;
        }
        Self { graph, without_globals: LiveFabric::new(graph, damage) }
    }

    fn inside(&self, from: u32, to: u32, gbps: f64, loads: &mut Loads) {
        let paths = every_path(&self.without_globals, from, to);
        for &(link, way) in paths.iter().flatten() {
            loads[link][way] += gbps / paths.len() as f64;
        }
    }

    /// Goes to a group by each link in turn, and calls `then` at the switch of arrival.
    fn cross(
        &self,
        from: u32,
        group: u32,
        gbps: f64,
        loads: &mut Loads,
        then: &dyn Fn(u32, f64, &mut Loads),
    ) {
        let of = |switch| self.graph.groups.group(switch);
        let bundle = links(self.graph, &|a| of(a) == of(from), &|b| of(b) == group);
        for &(link, way, gate, arrival) in &bundle {
            let share = gbps / bundle.len() as f64;
            self.inside(from, gate, share, loads);
            loads[link][way] += share;
            then(arrival, share, loads);
        }
    }

    fn minimal(&self, from: u32, to: u32, gbps: f64, loads: &mut Loads) {
        match self.graph.groups.group(to) {
            group if group == self.graph.groups.group(from) => self.inside(from, to, gbps, loads),
            group => self.cross(from, group, gbps, loads, &|at, share, loads| {
                self.inside(at, to, share, loads)
            }),
        }
    }
}

fn assert_same(found: &Loads, expected: &Loads) {
    let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
    assert_eq!(pairs.find(|(a, b)| (*a - *b).abs() > 1e-6), None);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn dimension_order_is_as_walked(graph in small(&[Layout::Torus]), seed: u32) {
        let fabric = LiveFabric::healthy(&graph);
        let router = Router::new(&fabric);
        for traffic in traffics(&fabric, seed).iter().filter(|_| router.has_dimension_order()) {
            let expected = walked(&graph, traffic, &|from, to, gbps, loads| in_order(&graph, from, to, 0, gbps, loads));
            assert_same(&router.route(traffic, Spreading::DimensionOrder).0, &expected);
        }
    }

    #[test]
    fn minimal_routes_are_as_walked(graph in small(&[Layout::Dragonfly, Layout::DragonflyPlus]), seed: u32) {
        let (fabric, plain) = (LiveFabric::healthy(&graph), Dragonfly::new(&graph));
        for traffic in &traffics(&fabric, seed)[1..] {
            let expected = walked(&graph, traffic, &|from, to, gbps, loads| plain.minimal(from, to, gbps, loads));
            assert_same(&Router::new(&fabric).route(traffic, Spreading::Minimal).0, &expected);
        }
    }

    #[test]
    fn every_routing_delivers_round_any_damage(
        graph in small(&[Layout::Dragonfly, Layout::DragonflyPlus, Layout::Torus]),
        dead in prop::collection::vec(any::<Index>(), 0..24),
        seed: u32,
    ) {
        let mut damage = Damage::none(&graph);
        for link in dead {
            *link.get_mut(&mut damage.is_dead_link) = true;
        }
        let fabric = LiveFabric::new(&graph, damage);
        let router = Router::new(&fabric);
        for (nth, traffic) in traffics(&fabric, seed).iter().enumerate() {
            if nth == 1 && graph.links.len() < 150 {
                assert_same(&router.route(traffic, Spreading::Ideal).0, &reference(&fabric, traffic));
            }
            let [minimal, in_order, valiant, adaptive] =
                [Spreading::Minimal, Spreading::DimensionOrder, Spreading::Valiant, Spreading::Adaptive].map(|spreading| {
                    let loads = router.route(traffic, spreading);
                    assert!(is_conserved(&graph, &loads), "{spreading:?}");
                    let dead = loads.0.iter().zip(&fabric.damage.is_dead_link).filter(|own| *own.1);
                    assert!(dead.into_iter().all(|(load, _)| *load == [0.0; 2]));
                    loads.busiest(&fabric).map_or(1.0, |link| link.throughput())
                });
            prop_assert!(adaptive >= in_order.max(valiant) - 1e-6 && minimal > 0.0);
        }
    }

    #[test]
    fn single_points_are_those_whose_loss_strands_something(graph in prop_oneof![shapeless(), small(&[Layout::DragonflyPlus])]) {
        let single = SinglePoints::new(&LiveFabric::healthy(&graph));
        let strands = |kill: &dyn Fn(&mut Damage)| {
            let mut damage = Damage::none(&graph);
            kill(&mut damage);
            LiveFabric::new(&graph, damage).stranded() > 0
        };
        for (switch, &is_single) in graph.switches().zip(&single.switches) {
            prop_assert_eq!(strands(&|damage| damage.add(&graph, Failure::Device(graph.name(switch))).unwrap()), is_single);
        }
        for link in graph.endpoints().len()..graph.links.len() {
            prop_assert_eq!(strands(&|damage| damage.is_dead_link[link] = true), single.links.contains(&link));
        }
    }
}

/// With one link between any two groups, no detour can turn at the switch that it came to by choice.
#[test]
fn valiant_routes_are_as_walked() {
    let spec = Spec {
        gpus: 72,
        gpus_per_node: 1,
        ports_per_node: 1,
        radix: 7,
        layout: Layout::Dragonfly,
        ..Spec::REFERENCE
    };
    let graph = Blueprint::new(&spec).unwrap().wire(&spec);
    let (fabric, plain, of) =
        (LiveFabric::healthy(&graph), Dragonfly::new(&graph), |own| graph.groups.group(own));
    let traffic = patterns::permutation(&fabric, 5);
    let expected = walked(&graph, &traffic, &|from, to, gbps, loads| {
        if of(from) != of(to) {
            for third in (0..9).filter(|third| ![of(from), of(to)].contains(third)) {
                plain.cross(from, third, gbps / 7.0, loads, &|at, share, loads| {
                    plain.minimal(at, to, share, loads)
                });
            }
        } else if from != to {
            for via in graph.switches().filter(|&own| of(own) == of(from)) {
                plain.inside(from, via, gbps / 4.0, loads);
                plain.inside(via, to, gbps / 4.0, loads);
            }
        }
    });
    assert_same(&Router::new(&fabric).route(&traffic, Spreading::Valiant).0, &expected);
}
