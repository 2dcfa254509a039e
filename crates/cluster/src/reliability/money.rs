//! What a cluster's time is worth.

use fabricalc_model::reliability::{HOUR_S, YEAR_S};
use fabricalc_model::units::Dollars;

use super::outlook::Recovery;
use crate::hardware::Hardware;

#[derive(Clone, Copy, Debug)]
pub struct Money {
    /// All that a GPU costs for an hour, but the compute fabric.
    pub gpu_hour: Dollars,
    /// Over which the fabric is written off.
    pub years: f64,
}

/// The GPUs that are paid for: the cluster's, and those of any spare nodes.
pub fn paid_gpus(hardware: &Hardware, recovery: &Recovery) -> f64 {
    let spares = f64::from(recovery.spare_nodes.unwrap_or(0));
    hardware.gpus() as f64 + spares * f64::from(hardware.gpus_per_node)
}

impl Money {
    /// `kept_per_s` is the tokens in a second of the clock, with goodput counted.
    pub fn tokens_per_dollar(&self, kept_per_s: f64, gpus: f64, fabric: Dollars) -> f64 {
        kept_per_s / (gpus * self.gpu_hour.0 / HOUR_S + fabric.0 / (self.years * YEAR_S))
    }
}
