//! A seeded run of a job, stop by stop. It shares no formula with the closed forms, and so checks
//! them.

use std::collections::VecDeque;

use super::Interrupted;
use crate::random::Random;

/// Enough for the goodput to be within a percent.
const STOPS: u32 = 20_000;

/// The first stops are kept, to be drawn.
const STOPS_KEPT: usize = 8;

/// Where a failed node must be replaced from a limited stock.
#[derive(Clone, Copy, Debug)]
pub struct Stock {
    pub spares: u32,
    pub repair_s: f64,
    /// Of the stops, those that take a node.
    pub share_of_stops: f64,
}

/// From one stop to the next, in this order.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub waiting_s: f64,
    pub restarting_s: f64,
    /// Intervals of work, each with its checkpoint.
    pub kept_s: f64,
    /// What the stop then undid.
    pub lost_s: f64,
}

pub struct Run {
    pub stops: u32,
    pub goodput: f64,
    pub first_stretches: Vec<Stretch>,
}

impl Stretch {
    pub fn seconds(&self) -> f64 {
        self.waiting_s + self.restarting_s + self.kept_s + self.lost_s
    }
}

impl Run {
    pub fn new(job: &Interrupted, interval_s: f64, stock: Option<Stock>, seed: u32) -> Self {
        let (mut random, round_s) = (Random::new(seed), interval_s + job.checkpoint_s);
        let (mut now_s, mut kept_s, mut first_stretches) = (0.0, 0.0, Vec::new());
        // When each node that is under repair comes back.
        let mut repairs = VecDeque::new();
        for _ in 0..STOPS {
            let mut waiting_s = 0.0;
            if let Some(stock) = stock.filter(|own| random.fraction() < own.share_of_stops) {
                repairs.drain(..repairs.partition_point(|&back_s| back_s <= now_s));
                repairs.push_back(now_s + stock.repair_s);
                if repairs.len() > stock.spares as usize {
                    waiting_s = repairs.pop_front().map_or(0.0, |back_s| back_s - now_s);
                }
            }
            let up_s = -job.mtbf_s * libm::log(1.0 - random.fraction());
            let restarting_s = job.restart_s.min(up_s);
            let working_s = up_s - restarting_s;
            let lost_s = if round_s > 0.0 { working_s % round_s } else { 0.0 };
            let stretch = Stretch { waiting_s, restarting_s, kept_s: working_s - lost_s, lost_s };
            (now_s, kept_s) = (now_s + stretch.seconds(), kept_s + stretch.kept_s);
            if first_stretches.len() < STOPS_KEPT {
                first_stretches.push(stretch);
            }
        }
        let working_share = if round_s > 0.0 { interval_s / round_s } else { 1.0 };
        Self { stops: STOPS, goodput: kept_s * working_share / now_s, first_stretches }
    }
}

#[cfg(test)]
mod tests {
    use super::super::waiting_share;
    use super::*;

    #[test]
    fn the_closed_forms_agree_with_the_run() {
        let mut random = Random::new(1);
        for seed in 0..24 {
            let mut up_to = |most: f64| most * random.fraction();
            let job = Interrupted {
                mtbf_s: 3600.0,
                checkpoint_s: up_to(900.0),
                restart_s: up_to(1800.0),
            };
            let interval_s = job.best_interval_s() * (0.3 + up_to(2.0));
            let stock = Stock { spares: seed % 6, repair_s: up_to(36_000.0), share_of_stops: 0.7 };
            let waiting = waiting_share(stock.spares, 0.7 * stock.repair_s / job.mtbf_s);
            for (stock, running) in [(None, 1.0), (Some(stock), 1.0 - waiting)] {
                let found = Run::new(&job, interval_s, stock, seed).goodput;
                let expected = job.goodput(interval_s) * running;
                assert!((found / expected - 1.0).abs() < 0.04, "{found}, not {expected}: {job:?}");
            }
        }
    }
}
