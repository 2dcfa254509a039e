//! How much of a node's network each GPU gets, against its scale-up link.

use crate::round;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub gpus: u32,
    pub nic_gbs: f64,
    pub scale_up_gbs: f64,
}

impl Node {
    pub fn share_gbs(&self, nics: u64) -> f64 {
        nics as f64 * self.nic_gbs / f64::from(self.gpus)
    }

    pub fn ratio(&self, nics: u64) -> f64 {
        self.share_gbs(nics) / self.scale_up_gbs
    }

    pub fn nics_for(&self, ratio: f64) -> u64 {
        round::ceil(ratio * self.scale_up_gbs * f64::from(self.gpus) / self.nic_gbs) as u64
    }
}
