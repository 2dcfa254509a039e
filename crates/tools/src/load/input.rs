//! The inputs of `load`.

use fabricalc_cluster::load::demand::Demand;
use fabricalc_cluster::load::hashing::Ecmp;
use fabricalc_cluster::wired::Cluster;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Accepts, Field, Place};
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::choices;
use fabricalc_model::finding::Findings;
use fabricalc_model::placement::Mapping;

use crate::fabric::subject::FailInput;
use crate::inputs::cluster::ClusterInput;
use crate::inputs::job::{self, JobInput};

const DETAILS: &str = "Pattern and hashing";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Uniform,
    Permutation,
    Ring,
    AllToAll,
    Incast,
    Train,
}

choices!(Pattern {
    Uniform: "uniform" "Uniform",
    Permutation: "permutation" "Permutation",
    Ring: "ring" "Ring",
    AllToAll: "all-to-all" "All-to-all among GPUs",
    Incast: "incast" "Incast",
    Train: "train" "The training job",
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Routing {
    Ideal,
    Ecmp,
}

choices!(Routing {
    Ideal: "ideal" "Ideal spreading",
    Ecmp: "ecmp" "ECMP hashing",
});

inputs! {
    pub struct Input {
        ..cluster: ClusterInput,
        ..fail: FailInput,
        ..job: JobInput,
        /// Who sends to whom. Uniform: every endpoint equally to every other that it can reach.
        pattern: Pattern = Field::choice::<Pattern>("Traffic", "uniform"),
        /// Ideal spreads a pair over all its shortest paths; ECMP hashes each flow onto one.
        routing: Routing = Field::choice::<Routing>("Routing", "ideal"),
        /// Where the ranks of the ring sit.
        mapping: Mapping = Field::choice::<Mapping>("Ring mapping", "block").under(DETAILS),
        /// Endpoints that send to node0:0 in an incast.
        senders: u32 = Field::count("Incast senders", 1, 1 << 20, "32").under(DETAILS),
        /// Flows (queue pairs) between two endpoints, each hashed on its own.
        flows_per_pair: u32 = Field::count("Flows per pair", 1, 64, "1").under(DETAILS),
        /// Seeds the random patterns, and the first hashing.
        seed: u32 = Field::seed("1").under(DETAILS),
        /// How many hashings to try; fewer are tried on a large fabric.
        seeds: u32 = Field::count("Hashings", 1, 64, "9").under(DETAILS),
        /// Also try single failures, and rank the worst.
        worst_failures: bool = Field::new("Rank them", Accepts::Flag, "off").at(Place::Figure),
        /// The plane or rail to draw, by a leaf in it; by default the bottleneck's.
        show: Option<String> =
            Field::new("Draw the network of", Accepts::Text, "auto").optional().at(Place::Figure),
    }
}

impl Input {
    pub fn demand(&self, cluster: &Cluster, findings: &mut Findings) -> Result<Demand, Refusal> {
        let Self { mapping, senders, seed, .. } = *self;
        Ok(match self.pattern {
            Pattern::Uniform => Demand::Uniform,
            Pattern::Permutation => Demand::Permutation { seed },
            Pattern::Ring => Demand::Ring { mapping, seed },
            Pattern::AllToAll => Demand::AllToAll,
            Pattern::Incast => Demand::Incast { senders, seed },
            Pattern::Train => {
                let job = self.job.request()?.job(cluster.hardware.gpus() as u32, findings);
                Demand::Training(job.map_err(job::refusal)?)
            }
        })
    }

    /// Says which inputs this pattern and routing have no use for.
    pub fn note_unused(&self, context: &mut Context) {
        let is_random = matches!(self.pattern, Pattern::Permutation | Pattern::Incast)
            || (self.pattern, self.mapping) == (Pattern::Ring, Mapping::Random);
        if self.pattern != Pattern::Ring {
            context.ignores(&["mapping"], "the traffic is not a ring");
        }
        if self.pattern != Pattern::Incast {
            context.ignores(&["senders"], "the traffic is not an incast");
        }
        if self.pattern != Pattern::Train {
            let job: Vec<&str> = JobInput::fields().iter().map(|field| field.name).collect();
            context.ignores(&job, "the traffic is not the training job");
        }
        if self.routing != Routing::Ecmp {
            context.ignores(&["flows-per-pair", "seeds"], "ideal routing does not hash");
            if !is_random {
                context.ignores(&["seed"], "nothing here is random");
            }
        }
    }

    pub fn ecmp(&self) -> Option<Ecmp> {
        let Self { flows_per_pair, seed, seeds, .. } = *self;
        (self.routing == Routing::Ecmp).then_some(Ecmp { flows_per_pair, first_seed: seed, seeds })
    }
}
