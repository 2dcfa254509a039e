//! The bisection of a dragonfly or a torus: the thinnest of its natural cuts. Finding the thinnest
//! of all cuts is intractable.

use crate::device::Device;
use crate::graph::Graph;
use crate::groups::Family;

/// The share of line rate that the first network's hosts get when one half sends to the other.
pub fn bisection_fraction(graph: &Graph) -> f64 {
    let groups = &graph.groups;
    if let Family::Torus(lattice) = groups.family {
        // Halving an odd side leaves a middle slice, which the next axis halves in turn.
        let across = |axes: [usize; 3]| {
            let rank = |switch: Device| {
                let place = lattice.place(groups.place(switch));
                axes.iter().fold(0, |rank, &axis| rank * lattice.sides[axis] + place[axis])
            };
            share_across(graph, &|switch| rank(switch) < lattice.places() / 2)
        };
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        return orders.into_iter().map(across).fold(1.0, f64::min);
    }
    let in_first = || graph.switches().filter(|&switch| groups.network(switch) == 0);
    match in_first().map(|switch| groups.group(switch) + 1).max().unwrap_or(1) {
        1 => {
            let middle = graph.switches().start + in_first().count() as u32 / 2;
            share_across(graph, &|switch| switch < middle)
        }
        count => share_across(graph, &|switch| groups.group(switch) < count / 2),
    }
}

/// The bandwidth of a cut over that of the hosts on its emptier side, at most 1.
fn share_across(graph: &Graph, is_left: &dyn Fn(Device) -> bool) -> f64 {
    let (mut hosts, mut cut) = ([0.0; 2], 0.0);
    for link in graph.endpoints().iter().filter(|link| graph.groups.network(link.upper) == 0) {
        hosts[usize::from(is_left(link.upper))] += graph.type_of(link).rate.0;
    }
    for link in graph.switch_links().iter().filter(|link| graph.groups.network(link.upper) == 0) {
        if is_left(link.lower) != is_left(link.upper) {
            cut += graph.type_of(link).rate.0;
        }
    }
    let sending = f64::min(hosts[0], hosts[1]);
    if cut < sending { cut / sending } else { 1.0 }
}
