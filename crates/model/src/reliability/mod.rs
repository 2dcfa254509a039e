//! What stops cost a job that keeps checkpoints, and how many spares cover them. Failures come at
//! random, at a steady rate.

pub mod run;

pub const HOUR_S: f64 = 3600.0;
pub const DAY_S: f64 = 24.0 * HOUR_S;
pub const MONTH_S: f64 = 730.0 * HOUR_S;
pub const YEAR_S: f64 = 12.0 * MONTH_S;

/// A part's failures in a second, from those in 10⁹ hours.
pub fn from_fit(fit: f64) -> f64 {
    fit / 1e9 / HOUR_S
}

/// The same from events in 1,000 days.
pub fn from_thousand_days(events: f64) -> f64 {
    events / 1000.0 / DAY_S
}

/// How long NCCL waits on a dead link, for its `NCCL_IB_TIMEOUT` and `NCCL_IB_RETRY_CNT`.
pub fn retry_window_s(timeout: u32, retries: u32) -> f64 {
    4.096e-6 * f64::from(timeout).exp2() * f64::from(retries)
}

/// A job that stops now and then.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted {
    /// The mean time between stops. It is finite.
    pub mtbf_s: f64,
    /// How long a checkpoint blocks it.
    pub checkpoint_s: f64,
    pub restart_s: f64,
}

impl Interrupted {
    /// The work between checkpoints that loses least, by Daly's estimate (FGCS 22(3), 2006).
    pub fn best_interval_s(&self) -> f64 {
        let share = self.checkpoint_s / (2.0 * self.mtbf_s);
        if share >= 1.0 {
            return self.mtbf_s;
        }
        let young = (2.0 * self.checkpoint_s * self.mtbf_s).sqrt();
        young * (1.0 + share.sqrt() / 3.0 + share / 9.0) - self.checkpoint_s
    }

    /// The share of its time that goes into work that is kept. This is Daly's exact form, in which
    /// a checkpoint or a restart may itself be interrupted.
    pub fn goodput(&self, interval_s: f64) -> f64 {
        let restarted = libm::exp(-self.restart_s / self.mtbf_s);
        match (interval_s + self.checkpoint_s) / self.mtbf_s {
            0.0 => restarted,
            round => restarted * interval_s / self.mtbf_s / libm::expm1(round),
        }
    }
}

/// The share of its time that a job waits for a node, where `in_repair` would be under repair on
/// average if it never waited. It is Erlang's loss formula, whatever the spread of repair times.
pub fn waiting_share(spares: u32, in_repair: f64) -> f64 {
    (1..=spares + 1).fold(1.0, |share, places| with_one_more_place(share, places, in_repair))
}

/// Erlang's share for this many places, from that for one fewer.
pub fn with_one_more_place(share: f64, places: u32, in_repair: f64) -> f64 {
    in_repair * share / (f64::from(places) + in_repair * share)
}

/// The fewest spares that cover a Poisson demand of this mean with this confidence, which is below 1.
pub fn spares(mean: f64, confidence: f64) -> u32 {
    /// Standard deviations from the mean, beyond which no probability is left.
    const TAIL: f64 = 12.0;
    let reach = TAIL * (mean.sqrt() + 1.0);
    let (least, most) = ((mean - reach).max(0.0) as u32, (mean + reach) as u32);
    // In proportion to their probabilities, which themselves would underflow.
    let mut weights = vec![1.0];
    for count in least..most {
        weights.push(weights[weights.len() - 1] * mean / (f64::from(count) + 1.0));
    }
    let (wanted, mut sum) = (confidence * weights.iter().sum::<f64>(), 0.0);
    let covers = |weight: &f64| {
        sum += weight;
        sum >= wanted
    };
    weights.iter().position(covers).map_or(most, |place| least + place as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 2,048 nodes at 6.50 failures in 1,000 node-days (Kokolis et al., HPCA 2025), worked by hand.
    #[test]
    fn intervals_and_goodput_match_the_worked_example() {
        let mtbf_s = 1.0 / (2048.0 * from_thousand_days(6.5));
        for (checkpoint_s, minutes, goodput) in [(300.0, 29.64, 0.6932), (10.0, 5.89, 0.9028)] {
            let job = Interrupted { mtbf_s, checkpoint_s, restart_s: 300.0 };
            let best = job.best_interval_s();
            assert!((best / 60.0 - minutes).abs() < 0.005, "{best}");
            assert!((job.goodput(best) - goodput).abs() < 5e-5);
            assert!([0.9, 1.1].iter().all(|other| job.goodput(other * best) < job.goodput(best)));
        }
    }

    /// As `scipy.stats.poisson.ppf` has them.
    #[test]
    fn spares_are_poisson_quantiles() {
        let found =
            [48.48, 82.90, 1.93, 39.94].map(|mean| [0.95, 0.99].map(|own| spares(mean, own)));
        assert_eq!(found, [[60, 65], [98, 105], [4, 6], [51, 55]]);
        assert_eq!([spares(0.0, 0.99), spares(1e6, 0.5)], [0, 1_000_000]);
    }

    #[test]
    fn nccl_waits_half_a_minute_by_default() {
        assert_eq!(retry_window_s(20, 7).round(), 30.0);
    }
}
