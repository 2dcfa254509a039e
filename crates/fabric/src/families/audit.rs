//! Checking that a graph's links make a dragonfly or a torus.

use crate::device::{Device, Role};
use crate::graph::Graph;
use crate::lattice::{Lattice, Place};
use crate::link::LinkClass;
use crate::spec::Spec;
use crate::violation::Violation;

/// Groups are found from the links inside them. Each must be whole, and every two in a plane must
/// have as many global links.
pub fn dragonfly(graph: &Graph, spec: &Spec) -> Result<(), Violation> {
    let first = graph.switches().start;
    let group_of = graph.parts(&[LinkClass::Local, LinkClass::LeafSpine]).number(graph.switches());
    let group = |switch: Device| group_of[(switch - first) as usize];
    let groups = group_of.iter().max().map_or(0, |last| last + 1);
    let pairs = |count: u32| u64::from(count) * u64::from(count - 1) / 2;
    let (mut local, mut global) = (Vec::new(), Vec::new());
    for link in graph.switch_links() {
        let (ends, class) = ((link.lower, link.upper), graph.type_of(link).class);
        match (group(link.lower), group(link.upper)) {
            _ if class == LinkClass::Local => local.push(pack(ends)),
            (a, b) if class == LinkClass::Global && a != b => global.push(pack((a, b))),
            _ if class == LinkClass::Global => {
                return Err(Violation::NotNeighbours(graph.name(ends.0), graph.name(ends.1)));
            }
            _ => {}
        }
    }
    let leaves = graph.count(Role::Leaf) / groups;
    let local_pairs = if graph.count(Role::Spine) > 0 { 0 } else { pairs(leaves) };
    let is_whole = spec.leaves_per_group.is_none_or(|asked| asked == leaves)
        && has_equal_bundles(local, u64::from(groups) * local_pairs)
        && has_equal_bundles(global, u64::from(spec.planes) * pairs(groups / spec.planes));
    if is_whole { Ok(()) } else { Err(Violation::UnevenGroups) }
}

fn pack((a, b): (u32, u32)) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

/// Whether the links join this many different pairs, each as often.
fn has_equal_bundles(mut links: Vec<u64>, pairs: u64) -> bool {
    links.sort_unstable();
    let mut bundles = links.chunk_by(|a, b| a == b);
    bundles.clone().count() as u64 == pairs
        && bundles.all(|bundle| bundle.len() as u64 * pairs == links.len() as u64)
}

/// Every link must be one step along an axis, and every router must have as many on each.
pub fn torus(graph: &Graph, spec: &Spec, lattice: Lattice) -> Result<(), Violation> {
    let first = graph.switches().start;
    let mut on_axes = vec![[0; 3]; graph.switches().len()];
    for link in graph.switch_links() {
        let [a, b] = [link.lower, link.upper].map(|end| lattice.place(graph.groups.place(end)));
        let axis = axis_between(lattice, a, b).or_else(|| axis_between(lattice, b, a));
        let Some(axis) = axis else {
            return Err(Violation::NotNeighbours(graph.name(link.lower), graph.name(link.upper)));
        };
        for end in [link.lower, link.upper] {
            on_axes[(end - first) as usize][axis] += 1;
        }
    }
    let each = 2 * spec.parallel_links.unwrap_or(1);
    let expected = lattice.sides.map(|side| if side > 1 { each } else { 0 });
    match on_axes.iter().position(|own| *own != expected) {
        Some(router) => Err(Violation::UnevenAxes(graph.name(first + router as Device))),
        None => Ok(()),
    }
}

/// The axis along which `to` is one step after `from`.
fn axis_between(Lattice { sides, is_twisted }: Lattice, from: Place, to: Place) -> Option<usize> {
    let ahead = [0, 1, 2].map(|axis| (to[axis] + sides[axis] - from[axis]) % sides[axis]);
    (0..3).find(|&axis| {
        let is_shifted = |other: usize| is_twisted && to[axis] == 0 && sides[other] > sides[axis];
        let expected = |other: usize| match other {
            _ if other == axis => 1,
            _ if is_shifted(other) => sides[other] / 2,
            _ => 0,
        };
        ahead == [0, 1, 2].map(expected)
    })
}
