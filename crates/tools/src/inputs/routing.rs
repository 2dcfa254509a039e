//! The inputs that say how the fabric routes, which load and training share.

use fabricalc_cluster::load::hashing::TooManyFlows;
use fabricalc_cluster::routing::{Ecmp, Routing};
use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::choices;

pub const HASHING: &str = "Pattern and hashing";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Ideal,
    Adaptive,
    Ecmp,
}

choices!(Method {
    Ideal: "ideal" "Ideal spreading",
    Adaptive: "adaptive" "Adaptive",
    Ecmp: "ecmp" "ECMP hashing",
});

inputs! {
    pub struct RoutingInput: Shared {
        /// Ideal spreads a pair over all its shortest paths; adaptive comes within 5% of that; ECMP
        /// hashes each flow onto one.
        routing: Method = Field::choice::<Method>("Routing", "ideal"),
        /// Flows (queue pairs) between two endpoints, each hashed on its own.
        flows_per_pair: u32 = Field::count("Flows per pair", 1, 64, "1").under(HASHING),
        /// Seeds the random patterns, a scattered job's nodes and the first hashing.
        seed: u32 = Field::seed("1").under(HASHING),
    }
}

impl RoutingInput {
    /// Under ECMP, up to `seeds` hashings are tried.
    pub fn routing(&self, seeds: u32) -> Routing {
        match self.routing {
            Method::Ideal => Routing::Ideal,
            Method::Adaptive => Routing::Adaptive,
            Method::Ecmp => Routing::Ecmp(self.ecmp(seeds)),
        }
    }

    pub fn ecmp(&self, seeds: u32) -> Ecmp {
        Ecmp { flows_per_pair: self.flows_per_pair, first_seed: self.seed, seeds }
    }

    pub fn refusal(&self, too_many: TooManyFlows) -> Refusal {
        let message = format!("{} {too_many}", self.flows_per_pair);
        Refusal::of("flows-per-pair", message).try_setting("routing", "ideal")
    }
}
