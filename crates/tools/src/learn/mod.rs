//! The Learn tools: one idea and one picture each, small enough to sit in a lesson.

pub mod allreduce;
pub mod fat_tree;
pub mod injection;
pub mod oversubscription;
pub mod placement;
pub mod staging;
pub mod torus;

use fabricalc_model::read::Unit;

use crate::field::Field;

const KIB: f64 = 1024.0;
const GIB: f64 = KIB * KIB * KIB;

const fn size(label: &'static str, default: &'static str) -> Field {
    Field::size(label, default).doubling(KIB, 64.0 * GIB)
}

const fn latency(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Microseconds, 0.0, 1e9, default)
}

/// From `from` up to `to`, doubling.
fn doublings(from: u64, to: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(from), |n| n.checked_mul(2)).take_while(move |&n| n <= to)
}
