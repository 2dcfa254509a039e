//! The bytes that are copied: different for each seed and place, and never zero, which a wiped
//! destination is.

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Fills `bytes` with the part of a pattern that starts at `offset`, a multiple of 8.
pub fn fill(bytes: &mut [u8], seed: u64, offset: u64) {
    let first = mix(seed).wrapping_add(offset / 8);
    let word = |index: usize| {
        let place = first.wrapping_add(index as u64);
        // The bit that keeps a byte from zero moves along, so that every bit is also sent as 0.
        (mix(place) | LOW_BITS << (place % 8)).to_le_bytes()
    };
    let last = word(bytes.len() / 8);
    let mut words = bytes.chunks_exact_mut(8);
    for (index, bytes) in words.by_ref().enumerate() {
        bytes.copy_from_slice(&word(index));
    }
    for (byte, value) in words.into_remainder().iter_mut().zip(last) {
        *byte = value;
    }
}

pub fn differences(expected: &[u8], found: &[u8]) -> u64 {
    if expected == found {
        0
    } else {
        expected.iter().zip(found).filter(|(a, b)| a != b).count() as u64
    }
}

/// SplitMix64's output function.
fn mix(x: u64) -> u64 {
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(length: usize, seed: u64, offset: u64) -> Vec<u8> {
        let mut bytes = vec![0; length];
        fill(&mut bytes, seed, offset);
        bytes
    }

    #[test]
    fn takes_every_value_but_zero() {
        let values: std::collections::BTreeSet<u8> = pattern(100_003, 1, 0).into_iter().collect();
        assert!(values.into_iter().eq(1..=255));
    }

    #[test]
    fn depends_on_seed_and_place() {
        let whole = pattern(2003, 1, 0);
        assert_eq!(whole[1000..], pattern(1003, 1, 1000));
        // Unrelated bytes agree at most once in 128 times.
        assert!(differences(&whole, &pattern(2003, 2, 0)) > 1950);
        assert!(differences(&whole, &pattern(2003, 1, 8)) > 1950);
    }
}
