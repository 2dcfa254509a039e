//! The inputs of `han`: a call to look up, and the scenario that it shares with `allreduce`.

use fabricalc_han::names::{Collective, Level, Version};
use fabricalc_model::read::Unit;

use crate::Values;
use crate::field::{Accepts, Field, Place};
use crate::inputs::{Choice, Inputs};
use crate::learn::allreduce;

/// The most that the `bytes` and `comm-size` inputs take.
pub const MOST_BYTES: u64 = 1 << 50;
const MOST_RANKS: u32 = i32::MAX as u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Rules,
}

choices!(Export {
    Rules: "rules" "The generated rules file",
});

choices!(Version {
    V4_1: "4.1" "4.1",
    V5_0: "5.0" "5.0",
});

choices!(Collective {
    ALLREDUCE: "allreduce" "allreduce",
    ALLGATHER: "allgather" "allgather",
    BARRIER: "barrier" "barrier",
    BCAST: "bcast" "bcast",
    GATHER: "gather" "gather",
    REDUCE: "reduce" "reduce",
    SCATTER: "scatter" "scatter",
});

choices!(Level {
    Global: "global_communicator" "Whole communicator",
    Inter: "inter_node" "Between nodes",
    Intra: "intra_node" "Inside a node",
});

inputs! {
    pub struct Query {
        /// The version of Open MPI that reads the file.
        openmpi: Version = Field::new("Open MPI", Accepts::Choice(Version::OPTIONS), "5.0"),
        /// The collective to look up. Auto is the first in the file that HAN handles, or else allreduce.
        collective: Option<Collective> = Field::new("Collective", Accepts::Choice(Collective::OPTIONS), "auto").optional(),
        /// The level to look up.
        level: Level = Field::new("Level", Accepts::Choice(Level::OPTIONS), "global_communicator"),
        /// Ranks in the communicator at that level. Auto takes it from the nodes and the GPUs per node.
        comm_size: Option<u32> = Field::count("Communicator size", 1, MOST_RANKS, "auto").optional(),
        /// The message; for allgather, gather and scatter, one rank's block.
        bytes: u64 = Field::number("Message", Unit::Bytes, 0.0, MOST_BYTES as f64, "1GiB").doubling(1.0, 68_719_476_736.0),
        /// Parameters such as coll_han_priority=100, or an mpirun line that holds them.
        mca: Option<String> = Field::new("MCA parameters", Accepts::Text, "none").optional(),
        /// Print this file in place of the report.
        export: Option<Export> = Field::new("Export", Accepts::Choice(Export::OPTIONS), "none").optional().at(Place::Command),
    }
}

#[derive(Clone, Debug)]
pub struct Input {
    pub query: Query,
    pub scenario: allreduce::Input,
}

/// Both parts read the query's `bytes`, which unlike the scenario's own may be 0.
impl Inputs for Input {
    fn fields() -> Vec<&'static Field> {
        let mut shared = allreduce::Input::fields();
        shared.retain(|field| !field.is("bytes"));
        [Query::fields(), shared].concat()
    }

    fn from_values(values: &Values) -> Self {
        Self { query: Query::from_values(values), scenario: allreduce::Input::from_values(values) }
    }
}
