//! Seeded randomness that matches Python's `random.Random(seed)`, so that a course's tables can be
//! reproduced.

use rand_mt::Mt;

pub struct Random(Mt);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(Mt::new_with_key([seed]))
    }

    /// An index below `n`, which is at least 1: the top bits of one output, drawn again while too
    /// large.
    pub fn below(&mut self, n: u32) -> u32 {
        loop {
            let drawn = self.0.next_u32() >> n.leading_zeros();
            if drawn < n {
                return drawn;
            }
        }
    }

    /// At least 0 and below 1.
    pub fn fraction(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / 4_294_967_296.0
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shuffles_as_python_does() {
        // x = list(range(10)); random.Random(7).shuffle(x)
        let mut items: Vec<u32> = (0..10).collect();
        Random::new(7).shuffle(&mut items);
        assert_eq!(items, [8, 3, 1, 4, 7, 0, 9, 6, 2, 5]);
    }
}
