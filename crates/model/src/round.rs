//! Rounding and comparing without letting floating-point error move a whole number.

/// Far above the error of a few operations, far below any difference that a person types.
const TOLERANCE: f64 = 1e-12;

/// Whether two figures differ by no more than rounding error.
pub fn same(a: f64, b: f64) -> bool {
    (a - b).abs() <= TOLERANCE * a.abs().max(b.abs())
}

pub fn at_most(a: f64, b: f64) -> bool {
    a <= b || same(a, b)
}

/// `12 / (1 - 0.7)` is 39.99999999999999 in floating point; this gives 40.
pub fn floor(x: f64) -> f64 {
    if same(x, x.round()) { x.round() } else { x.floor() }
}

pub fn ceil(x: f64) -> f64 {
    if same(x, x.round()) { x.round() } else { x.ceil() }
}

/// The divisors of `n`, smallest first.
pub fn divisors(n: u32) -> Vec<u32> {
    let small: Vec<u32> = (1..=n.isqrt()).filter(|d| n.is_multiple_of(*d)).collect();
    let large = small.iter().rev().map(|d| n / d).filter(|&d| d > n.isqrt());
    small.iter().copied().chain(large).collect()
}

/// The largest divisor of `most` that also divides `n`.
pub fn largest_divisor(n: u32, most: u32) -> u32 {
    divisors(most).into_iter().rfind(|&own| n.is_multiple_of(own)).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_error_does_not_move_a_whole_number() {
        assert_eq!(floor(12.0 / (1.0 - 0.7)), 40.0);
        assert_eq!(ceil(0.07 * 400.0 * 8.0 / 28.0), 8.0);
        assert_eq!((floor(39.9999), ceil(8.0001)), (39.0, 9.0));
    }

    #[test]
    fn divisors_match_a_scan() {
        for n in 1..200 {
            assert_eq!(divisors(n), (1..=n).filter(|d| n % d == 0).collect::<Vec<_>>());
        }
    }
}
