//! Summaries of a list of values.

use crate::round;

/// The least value that at least `share` of the values do not exceed.
pub fn quantile(values: &[f64], share: f64) -> Option<f64> {
    let rank = round::ceil(share * values.len() as f64) as usize;
    let mut rising = values.to_vec();
    rising.sort_unstable_by(f64::total_cmp);
    rising.get(rank.max(1) - 1).copied()
}

/// The value that comes most often; of several, the greatest. No value may be NaN.
pub fn most_common<T: Copy + PartialOrd>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut rising: Vec<T> = values.into_iter().collect();
    rising.sort_by(|a, b| a.partial_cmp(b).expect("no value is NaN"));
    let longest_run = rising.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
    Some(longest_run[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantile_is_one_of_the_values() {
        let at = |share| quantile(&[4.0, 1.0, 3.0, 2.0], share).unwrap();
        assert_eq!([0.0, 0.5, 0.75, 1.0].map(at), [1.0, 2.0, 3.0, 4.0]);
        assert_eq!(quantile(&[], 0.5), None);
    }

    #[test]
    fn a_tie_for_most_common_goes_to_the_greatest() {
        assert_eq!(most_common([3, 1, 9, 1, 3]), Some(3));
    }
}
