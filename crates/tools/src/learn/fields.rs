//! The fields and the sweeps that the Learn tools have in common.

use std::collections::BTreeSet;

use fabricalc_model::read::Unit;

use fabricalc_kit::field::Field;

pub const KIB: f64 = 1024.0;
pub const GIB: f64 = KIB * KIB * KIB;

pub const fn size(label: &'static str, default: &'static str) -> Field {
    Field::size(label, default).doubling(KIB, 64.0 * GIB)
}

pub const fn latency(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Microseconds, 0.0, 1e9, default)
}

/// From `from` up to `to`, doubling.
pub fn doublings(from: u64, to: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(from), |n| n.checked_mul(2)).take_while(move |&n| n <= to)
}

/// Each of the numbers once, rising.
pub fn distinct<T: Ord>(numbers: impl IntoIterator<Item = T>) -> Vec<T> {
    BTreeSet::from_iter(numbers).into_iter().collect()
}
