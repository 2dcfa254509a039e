//! The textbook fat-tree.

/// Endpoints on `levels` levels of `radix`-port switches, if that is a number that every JSON
/// reader holds exactly.
pub fn capacity(radix: u32, levels: u32) -> Option<u64> {
    u64::from(radix / 2)
        .checked_pow(levels)?
        .checked_mul(2)
        .filter(|&endpoints| endpoints < 1 << 53)
}

/// Links on the longest path.
pub fn link_traversals(levels: u32) -> u32 {
    2 * levels
}

/// The fewest levels that hold `nodes`, if any number does.
pub fn levels_for(nodes: u64, radix: u32) -> Option<u32> {
    (1..=53).find(|&levels| capacity(radix, levels).is_some_and(|endpoints| endpoints >= nodes))
}
