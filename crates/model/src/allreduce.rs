//! All-reduce by one flat ring against two levels, in the latency-and-bandwidth model.

use serde::Serialize;

use crate::round;

/// The crossover is sought up to this many nodes.
pub const MOST_NODES: u32 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Tier {
    pub gbs: f64,
    pub step_us: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub nodes: u32,
    pub gpus_per_node: u32,
    pub bytes: f64,
    pub fast: Tier,
    pub slow: Tier,
    pub phase_us: f64,
}

/// What one rank does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Cost {
    pub seconds: f64,
    pub total_bytes: f64,
    pub fast_bytes: f64,
    pub slow_bytes: f64,
    pub fast_steps: u64,
    pub slow_steps: u64,
    pub phases: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Winner {
    Flat,
    TwoLevel,
    Tie,
}

/// Bytes that each rank of a ring sends to all-reduce `bytes`.
pub fn ring_bytes(bytes: f64, ranks: u64) -> f64 {
    2.0 * bytes * (ranks - 1) as f64 / ranks as f64
}

impl Setup {
    pub fn ranks(&self) -> u64 {
        u64::from(self.nodes) * u64::from(self.gpus_per_node)
    }

    pub fn flat(&self) -> Cost {
        let ring = (ring_bytes(self.bytes, self.ranks()), 2 * (self.ranks() - 1));
        let phases = u32::from(self.ranks() > 1);
        if self.nodes > 1 {
            self.cost((0.0, 0), ring, phases)
        } else {
            self.cost(ring, (0.0, 0), phases)
        }
    }

    pub fn two_level(&self) -> Cost {
        let (nodes, gpus) = (u64::from(self.nodes), u64::from(self.gpus_per_node));
        let inside = (ring_bytes(self.bytes, gpus), 2 * (gpus - 1));
        let between = (ring_bytes(self.bytes / gpus as f64, nodes), 2 * (nodes - 1));
        self.cost(inside, between, 2 * u32::from(gpus > 1) + u32::from(nodes > 1))
    }

    pub fn winner(&self) -> Winner {
        match (self.flat().seconds, self.two_level().seconds) {
            (flat, two_level) if round::same(flat, two_level) => Winner::Tie,
            (flat, two_level) if flat < two_level => Winner::Flat,
            _ => Winner::TwoLevel,
        }
    }

    /// The fewest nodes at which two levels strictly win. They never do on one node, and from two
    /// on their lead grows by the latency of the slow steps that each node adds to the flat ring,
    /// so it can be sought by halving.
    pub fn crossover(&self) -> Option<u32> {
        let wins = |nodes| Self { nodes, ..*self }.winner() == Winner::TwoLevel;
        if wins(2) {
            return Some(2);
        }
        let (mut losing, mut winning) = (2, Some(MOST_NODES).filter(|&most| wins(most))?);
        while winning - losing > 1 {
            let middle = winning.midpoint(losing);
            if wins(middle) { winning = middle } else { losing = middle }
        }
        Some(winning)
    }

    fn cost(
        &self,
        (fast_bytes, fast_steps): (f64, u64),
        (slow_bytes, slow_steps): (f64, u64),
        phases: u32,
    ) -> Cost {
        let on = |tier: Tier, bytes: f64, steps: u64| {
            bytes / (tier.gbs * 1e9) + steps as f64 * tier.step_us * 1e-6
        };
        let seconds = on(self.fast, fast_bytes, fast_steps)
            + on(self.slow, slow_bytes, slow_steps)
            + f64::from(phases) * self.phase_us * 1e-6;
        // The two totals are equal algebraically; one expression keeps them equal in floating point
        // too.
        let total_bytes = ring_bytes(self.bytes, self.ranks());
        Cost { seconds, total_bytes, fast_bytes, slow_bytes, fast_steps, slow_steps, phases }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    prop_compose! {
        fn any_job()(nodes in 1..5000u32, gpus_per_node in 1..17u32, size in 0..34, rates in [1.0..400.0, 1.0..100.0],
                     step_us in prop::sample::select(&[0.0, 0.5, 3.0, 40.0][..]), phase_us in 0.0..30000.0) -> Setup {
            let (fast, slow) = (Tier { gbs: rates[0], step_us: 1.0 }, Tier { gbs: rates[1], step_us });
            Setup { nodes, gpus_per_node, bytes: 2f64.powi(size), fast, slow, phase_us }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 100,
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn both_send_the_same_bytes(setup in any_job()) {
            let (flat, two_level) = (setup.flat(), setup.two_level());
            prop_assert!(round::same(
                flat.fast_bytes + flat.slow_bytes,
                two_level.fast_bytes + two_level.slow_bytes
            ));
            prop_assert!(round::same(
                two_level.total_bytes,
                two_level.fast_bytes + two_level.slow_bytes
            ));
        }

        #[test]
        fn the_crossover_matches_a_linear_scan(setup in any_job()) {
            let scanned =
                (1..=20_000).find(|&nodes| Setup { nodes, ..setup }.winner() == Winner::TwoLevel);
            prop_assert_eq!(setup.crossover().filter(|&nodes| nodes <= 20_000), scanned);
        }
    }
}
