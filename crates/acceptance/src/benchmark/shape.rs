//! What the shape of a sweep shows that its largest sizes do not: a slow stretch, a slow half of
//! each row, slow repeats or a collapse.

use fabricalc_formats::benchmark::run::{Row, Run};
use fabricalc_model::collective::{Collective, Communicator};
use fabricalc_model::show;

use super::share::share;

/// The model is this far out on no healthy published run, for so many sizes on end.
const STRETCH_SHARE: f64 = 0.18;
const STRETCH_SIZES: usize = 3;
/// From this size up one row is enough, as it is timed over tens of milliseconds.
const STEADY_BYTES: f64 = (512 << 20) as f64;
/// Smaller messages are slow for many harmless reasons.
const LEAST_BYTES: f64 = (1 << 20) as f64;
/// One half of the rows, or the slowest tenth of the repeats, takes this many times the rest.
const SLOWER: f64 = 2.5;
/// A collapse leaves under this share of a rate that smaller messages had.
const COLLAPSED: f64 = 1.0 / 3.0;

/// Sizes that are far slower than predicted, in words.
pub fn slow_stretch(
    curve: &[(f64, f64)],
    communicator: &Communicator,
    collective: Collective,
) -> Option<String> {
    let share_at = |point: &(f64, f64)| share(&[*point], communicator, collective);
    let is_slow = |point: &(f64, f64)| share_at(point) < STRETCH_SHARE;
    let stretch = curve.chunk_by(|a, b| is_slow(a) == is_slow(b)).rfind(|stretch| {
        let largest = stretch[stretch.len() - 1].0;
        let is_long = stretch.len() >= STRETCH_SIZES && largest >= LEAST_BYTES;
        is_slow(&stretch[0]) && (is_long || largest >= STEADY_BYTES)
    })?;
    let best = stretch.iter().map(share_at).fold(0.0, f64::max);
    Some(format!(
        "{} it reaches at most {} of the predicted rate",
        sizes(stretch),
        show::percent(best)
    ))
}

/// Where a run contradicts itself, whatever its hardware, in words.
pub fn contradiction(run: &Run, curve: &[(f64, f64)]) -> Option<String> {
    let out_of_place = run.curve_of(|row| row.microseconds, 0.5);
    let in_place = run.curve_of(|row| row.in_place_microseconds, 0.5);
    let better = |row: &Row| row.microseconds.min(row.in_place_microseconds);
    let comparisons = [
        (&out_of_place, &in_place, "its out-of-place times are", "its in-place ones"),
        (&in_place, &out_of_place, "its in-place times are", "its out-of-place ones"),
        (&run.curve_of(better, 0.9), &run.curve_of(better, 0.0), "some repeats are", "others"),
    ];
    let slower = comparisons.into_iter().find_map(|(slow, quick, what, than)| {
        let ratios: Vec<(f64, f64)> =
            slow.iter().zip(quick).map(|(slow, quick)| (slow.0, slow.1 / quick.1)).collect();
        let stretch =
            ratios.chunk_by(|a, b| (a.1 > SLOWER) == (b.1 > SLOWER)).rfind(|stretch| {
                let is_long = stretch.len() >= STRETCH_SIZES.min(ratios.len());
                stretch[0].1 > SLOWER && is_long && stretch[stretch.len() - 1].0 >= LEAST_BYTES
            })?;
        let least = stretch.iter().map(|point| point.1).fold(f64::MAX, f64::min);
        Some(format!(
            "{} {what} {} times as long as {than}",
            sizes(stretch),
            show::decimals(least, 0)
        ))
    });
    slower.or_else(|| outrun(curve))
}

/// Sizes that take far longer than a larger one does.
fn outrun(curve: &[(f64, f64)]) -> Option<String> {
    let (mut quickest, mut slow) = (f64::MAX, Vec::new());
    for &(bytes, seconds) in curve.iter().rev().take_while(|point| point.0 >= LEAST_BYTES) {
        if seconds > SLOWER * quickest {
            slow.push((bytes, seconds));
        }
        quickest = quickest.min(seconds);
    }
    slow.reverse();
    (slow.len() >= 2).then(|| format!("{} it takes longer than at larger sizes", sizes(&slow)))
}

/// The size after which the rate falls for good, where it does.
pub fn collapse(curve: &[(f64, f64)]) -> Option<f64> {
    let rate = |&(bytes, seconds): &(f64, f64)| bytes / seconds;
    let peak = curve.iter().max_by(|a, b| rate(a).total_cmp(&rate(b)))?;
    let last = curve.get(curve.len().checked_sub(2)?..)?;
    last.iter()
        .all(|point| point.0 > peak.0 && rate(point) < COLLAPSED * rate(peak))
        .then_some(peak.0)
}

fn sizes(stretch: &[(f64, f64)]) -> String {
    match stretch {
        [first, .., last] => format!("from {} to {}", show::bytes(first.0), show::bytes(last.0)),
        _ => format!("at {}", show::bytes(stretch[0].0)),
    }
}
