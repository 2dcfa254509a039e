//! The bisection of a dragonfly or a torus: the thinnest of its natural cuts. Finding the thinnest
//! of all cuts is intractable.

use crate::device::Device;
use crate::graph::Graph;
use crate::groups::Family;

/// The bandwidth of that cut in the first network over that of half its hosts, at most 1.
pub fn bisection_fraction(graph: &Graph) -> f64 {
    let groups = &graph.groups;
    if let Family::Torus(lattice) = groups.family {
        // Halving an odd side leaves a middle slice, which the next axis halves in turn.
        let across = |axes: [usize; 3]| {
            share_across(graph, &|switch| {
                let place = lattice.place(groups.place(switch));
                axes.iter().fold(0, |rank, &axis| rank * lattice.sides[axis] + place[axis])
            })
        };
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        return orders.into_iter().map(across).fold(1.0, f64::min);
    }
    if graph.switches().any(|switch| groups.network(switch) == 0 && groups.group(switch) > 0) {
        share_across(graph, &|switch| groups.group(switch))
    } else {
        share_across(graph, &|switch| switch - graph.switches().start)
    }
}

/// For the cut between two ranks that comes nearest to halving the hosts.
fn share_across(graph: &Graph, rank: &dyn Fn(Device) -> u32) -> f64 {
    let mut hosts = vec![0.0; graph.switches().len()];
    for link in graph.endpoints().iter().filter(|link| graph.groups.network(link.upper) == 0) {
        hosts[rank(link.upper) as usize] += graph.type_of(link).rate.0;
    }
    let half = hosts.iter().sum::<f64>() / 2.0;
    let (mut first_right, mut left) = (0, 0.0);
    while left + hosts[first_right] / 2.0 < half {
        left += hosts[first_right];
        first_right += 1;
    }
    let is_left = |switch: Device| (rank(switch) as usize) < first_right;
    let mut cut = 0.0;
    for link in graph.switch_links().iter().filter(|link| graph.groups.network(link.upper) == 0) {
        if is_left(link.lower) != is_left(link.upper) {
            cut += graph.type_of(link).rate.0;
        }
    }
    // With all the hosts on one switch there is nothing to cut.
    if first_right == 0 { 1.0 } else { f64::min(cut / half, 1.0) }
}
