//! Hosts sharing one leaf's uplinks.

use serde::Serialize;

use crate::round;

#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub hosts: u32,
    pub uplinks: u32,
    pub host_gbs: f64,
    pub uplink_gbs: f64,
    /// The share of a host's traffic that stays on the leaf, below 1.
    pub local_fraction: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    NonBlocking,
    Safe,
    Exposed,
}

impl Leaf {
    /// What one sender asks of the uplinks.
    pub fn offered_gbs(&self) -> f64 {
        self.host_gbs * (1.0 - self.local_fraction)
    }

    pub fn capacity_gbs(&self) -> f64 {
        f64::from(self.uplinks) * self.uplink_gbs
    }

    pub fn per_host_gbs(&self, senders: u32) -> f64 {
        self.offered_gbs().min(self.capacity_gbs() / f64::from(senders))
    }

    /// The most senders that all get what they ask.
    pub fn saturation_point(&self) -> u64 {
        round::floor(self.capacity_gbs() / self.offered_gbs()) as u64
    }

    pub fn oversubscription(&self) -> f64 {
        f64::from(self.hosts) * self.host_gbs / self.capacity_gbs()
    }

    pub fn bisection_fraction(&self) -> f64 {
        if round::at_most(self.oversubscription(), 1.0) {
            1.0
        } else {
            1.0 / self.oversubscription()
        }
    }

    pub fn verdict(&self, senders: u32) -> Verdict {
        match self.bisection_fraction() {
            1.0 => Verdict::NonBlocking,
            _ if u64::from(senders) <= self.saturation_point() => Verdict::Safe,
            _ => Verdict::Exposed,
        }
    }
}
