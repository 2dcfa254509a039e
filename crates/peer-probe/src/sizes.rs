//! The sizes to copy: large enough that no cache can serve them, small enough to fit.

use fabricalc_model::show;

use crate::failure::Result;

const SMALL_SIZES: [u64; 3] = [64 << 10, 1 << 20, 16 << 20];
const USUAL_LARGEST: u64 = 256 << 20;
/// How many times the L2 cache counts as well above it.
const ABOVE_L2: u64 = 4;

/// `room` is the most that one buffer could take. The sizes come smallest first, and there is at
/// least one.
pub fn choose(asked: Option<&[u64]>, l2_bytes: u64, room: u64) -> Result<Vec<u64>> {
    let sizes = asked.map_or_else(|| defaults(l2_bytes, room), <[u64]>::to_vec);
    match sizes.iter().find(|&&size| size > room) {
        Some(&size) => Err(format!(
            "a size of {} does not fit: the fullest GPU has room for {}",
            spell(size),
            spell(room)
        )),
        None => Ok(sizes),
    }
}

fn defaults(l2_bytes: u64, room: u64) -> Vec<u64> {
    let wanted = USUAL_LARGEST.max((ABOVE_L2 * l2_bytes).next_power_of_two());
    let largest = wanted.min(1 << (room / 2).max(SMALL_SIZES[0]).ilog2());
    SMALL_SIZES.into_iter().filter(|&size| size < largest).chain([largest]).collect()
}

pub fn caveat(sizes: &[u64], l2_bytes: u64) -> Option<String> {
    let largest = sizes.last().filter(|&&largest| largest < ABOVE_L2 * l2_bytes)?;
    let (largest, l2) = (spell(*largest), spell(l2_bytes));
    Some(format!(
        "the largest size, {largest}, is under {ABOVE_L2} times the {l2} L2 cache, which may \
         flatter the rates"
    ))
}

fn spell(bytes: u64) -> String {
    show::bytes(bytes as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;

    #[test]
    fn defaults_end_above_the_cache_and_within_half_the_room() {
        assert_eq!(defaults(50 * MIB, 80_000 * MIB), [MIB / 16, MIB, 16 * MIB, 256 * MIB]);
        // 4 × 126 = 504, up to a power of two.
        assert_eq!(defaults(126 * MIB, 80_000 * MIB), [MIB / 16, MIB, 16 * MIB, 512 * MIB]);
        // 40 / 2 = 20, down to a power of two.
        assert_eq!(defaults(50 * MIB, 40 * MIB), [MIB / 16, MIB, 16 * MIB]);
        assert_eq!(
            choose(None, 0, 0).unwrap_err(),
            "a size of 64 KiB does not fit: the fullest GPU has room for 0 B"
        );
    }
}
