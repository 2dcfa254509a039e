//! How the fabric spreads traffic over its paths.

use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::load::loads::Loads;

/// The share of an even spread that adaptive routing is taken to reach. It is what NVIDIA claims
/// for Spectrum-X, and no measurement here supports it.
pub const ADAPTIVE_SHARE: f64 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Routing {
    /// Each pair's traffic is spread equally over its shortest paths.
    Ideal,
    /// The switches spread it so packet by packet, at a small loss.
    Adaptive,
    /// Each flow is hashed onto one path.
    Ecmp(Ecmp),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ecmp {
    pub flows_per_pair: u32,
    pub first_seed: u32,
    pub seeds: u32,
}

/// Makes ideal loads those of adaptive routing. A host's link offers no choice, and loses nothing.
pub fn adapt(loads: &mut Loads, graph: &Graph) {
    for load in loads.0[graph.endpoints().len()..].as_flattened_mut() {
        *load /= ADAPTIVE_SHARE;
    }
}
