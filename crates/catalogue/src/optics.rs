//! Optical transceivers.

use fabricalc_model::units::Watts;

#[derive(Clone, Copy, Debug)]
pub struct Optic {
    /// The most that one module draws.
    pub power: Watts,
    pub source: &'static str,
}

/// A twin 400 Gb/s multimode module, for a switch's cage.
pub const MMA4Z00_NS: Optic = Optic {
    power: Watts(17.0),
    source: "https://docs.nvidia.com/networking/display/400g100gpam4ovpub/linkx-100g-pam4-product-line-overview",
};
