//! How a run's times stand to the model's.

use fabricalc_model::collective::{Collective, Communicator};

/// Sizes further apart than this factor are not judged together.
const WIDEST_SPAN: f64 = 16.0;

/// Measured over predicted rate: the median over the three largest sizes, or the better of fewer.
/// `curve` is bytes and seconds, by rising size.
pub fn share(curve: &[(f64, f64)], communicator: &Communicator, collective: Collective) -> f64 {
    let Some(&(largest, _)) = curve.last() else { return 1.0 };
    let judged = curve.iter().rev().take(3).filter(|(bytes, _)| bytes * WIDEST_SPAN >= largest);
    let mut shares: Vec<f64> = judged
        .map(|&(bytes, seconds)| communicator.predict(collective, bytes).seconds / seconds)
        .collect();
    shares.sort_unstable_by(f64::total_cmp);
    shares[shares.len() / 2]
}
