//! Choosing which of many things in a row to show.

/// Up to `most` of `total` things, in order: those in `focus`, then the first and last, then from
/// the front.
pub fn choose(total: usize, most: usize, focus: &[usize]) -> Vec<usize> {
    let mut chosen = Vec::new();
    for index in focus
        .iter()
        .copied()
        .chain([0, total.saturating_sub(1)])
        .chain(1..total)
        .filter(|&i| i < total)
    {
        if chosen.len() >= most.max(1) {
            break;
        }
        if let Err(place) = chosen.binary_search(&index) {
            chosen.insert(place, index);
        }
    }
    chosen
}
