//! Sorting, in one place: every distinct call to a sort compiles to kilobytes of its own in the page.

/// The places of `keys` from least to greatest. Equal keys keep their order.
pub fn rising(keys: &[f64]) -> Vec<usize> {
    let mut places: Vec<usize> = (0..keys.len()).collect();
    places.sort_unstable_by(|&a, &b| keys[a].total_cmp(&keys[b]).then(a.cmp(&b)));
    places
}

/// `items` by rising key. Equal keys keep their order.
pub fn by<T>(items: Vec<T>, key: impl Fn(&T) -> f64) -> Vec<T> {
    let places = rising(&items.iter().map(key).collect::<Vec<_>>());
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    places.into_iter().filter_map(|place| items[place].take()).collect()
}

/// Each of the numbers once, rising.
pub fn distinct(numbers: impl IntoIterator<Item = impl Into<u64>>) -> Vec<u64> {
    let mut numbers = by(numbers.into_iter().map(Into::into).collect(), |&number| number as f64);
    numbers.dedup();
    numbers
}

/// The least value that at least `share` of the values do not exceed.
pub fn quantile(values: &[f64], share: f64) -> Option<f64> {
    let rank = crate::round::ceil(share * values.len() as f64) as usize;
    rising(values).get(rank.max(1) - 1).map(|&place| values[place])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_stably_and_ranks_by_share() {
        assert_eq!(by(vec!["bb", "a", "cc", ""], |word| word.len() as f64), ["", "a", "bb", "cc"]);
        assert_eq!(
            [0.0, 0.5, 0.75, 1.0].map(|share| quantile(&[4.0, 1.0, 3.0, 2.0], share).unwrap()),
            [1.0, 2.0, 3.0, 4.0]
        );
        assert_eq!((quantile(&[], 0.5), distinct([3u32, 1, 3])), (None, vec![1, 3]));
    }
}
