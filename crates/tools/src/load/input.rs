//! The inputs of `load`.

use fabricalc_cluster::load::demand::Demand;

use fabricalc_cluster::training::traffic::Placement;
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
use crate::inputs::job::JobInput;
use crate::inputs::routing::{HASHING, Method, RoutingInput};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Uniform,
    Permutation,
    Ring,
    AllToAll,
    Incast,
    Shift,
    Tornado,
    Train,
}

choices!(Pattern {
    Uniform: "uniform" "Uniform",
    Permutation: "permutation" "Permutation",
    Ring: "ring" "Ring",
    AllToAll: "all-to-all" "All-to-all among GPUs",
    Incast: "incast" "Incast",
    Shift: "shift" "Shift: group to group",
    Tornado: "tornado" "Tornado",
    Train: "train" "The training job",
});

inputs! {
    pub struct Input {
        ..cluster: ClusterInput,
        ..fail: FailInput,
        ..job: JobInput,
        ..routing: RoutingInput,
        /// Who sends to whom. Uniform: every endpoint equally to every other that it can reach.
        pattern: Pattern = Field::choice::<Pattern>("Traffic", "uniform"),
        /// Where the ranks of the ring sit.
        mapping: Mapping = Field::choice::<Mapping>("Ring mapping", "block").under(HASHING),
        /// Endpoints that send to node0:0 in an incast.
        senders: u32 = Field::count("Incast senders", 1, 1 << 20, "32").under(HASHING),
        /// In a shift, how many groups further on each group sends.
        offset: u32 = Field::count("Shift by", 1, 1 << 20, "1").under(HASHING),
        /// How many hashings to try; fewer are tried on a large fabric.
        seeds: u32 = Field::count("Hashings", 1, 64, "9").under(HASHING),
        /// Also try single failures, and rank the worst.
        worst_failures: bool = Field::new("Rank them", Accepts::Flag, "off").at(Place::Figure),
        /// A switch to zoom to in the picture, such as leaf0.
        show: Option<String> =
            Field::new("Zoom to", Accepts::Text, "auto").optional().at(Place::Figure),
    }
}

impl Input {
    pub fn demand(&self, cluster: &Cluster, findings: &mut Findings) -> Result<Demand, Refusal> {
        let Self { mapping, senders, .. } = *self;
        let seed = self.routing.seed;
        Ok(match self.pattern {
            Pattern::Uniform => Demand::Uniform,
            Pattern::Permutation => Demand::Permutation { seed },
            Pattern::Ring => Demand::Ring { mapping, seed },
            Pattern::Shift => Demand::Shift(self.offset),
            Pattern::Tornado => Demand::Tornado,
            Pattern::AllToAll => Demand::AllToAll,
            Pattern::Incast => Demand::Incast { senders, seed },
            Pattern::Train => {
                let job = self.job.job(cluster.hardware.gpus() as u32, findings)?;
                Demand::Training(job, self.job.seating(seed))
            }
        })
    }

    /// Says which inputs this pattern and routing have no use for.
    pub fn note_unused(&self, context: &mut Context) {
        let is_random = matches!(self.pattern, Pattern::Permutation | Pattern::Incast)
            || (self.pattern, self.mapping) == (Pattern::Ring, Mapping::Random)
            || (self.pattern, self.job.placement) == (Pattern::Train, Placement::Scattered);
        if self.pattern != Pattern::Ring {
            context.ignores(&["mapping"], "the traffic is not a ring");
        }
        if self.pattern != Pattern::Shift {
            context.ignores(&["offset"], "the traffic is not a shift");
        }
        if self.pattern != Pattern::Incast {
            context.ignores(&["senders"], "the traffic is not an incast");
        }
        if self.pattern != Pattern::Train {
            let job: Vec<&str> = JobInput::fields().iter().map(|field| field.name).collect();
            context.ignores(&job, "the traffic is not the training job");
        }
        if !self.hashes() {
            context.ignores(&["flows-per-pair", "seeds"], "only ECMP hashes");
            if !is_random {
                context.ignores(&["seed"], "nothing here is random");
            }
        }
    }

    pub fn hashes(&self) -> bool {
        self.routing.routing == Method::Ecmp
    }
}
