//! The inputs of `han`: a call to look up, and the job that rules are generated for.

use fabricalc_cluster::description::Description;
use fabricalc_han::names::{Collective, Level, Version};
use fabricalc_kit::field::{Accepts, Field, Place};
use fabricalc_kit::inputs;
use fabricalc_kit::values::Values;
use fabricalc_model::allreduce::{MOST_NODES, Setup, Tier};
use fabricalc_model::choices;
use fabricalc_model::read::Unit;
use fabricalc_model::units::Gbs;

use crate::inputs::cluster;
use crate::learn::fields::latency;

/// The most that the `bytes` and `comm-size` inputs take.
pub const MOST_BYTES: u64 = 1 << 50;
const MOST_RANKS: u32 = i32::MAX as u32;

const RATES: &str = "Rates and latencies";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Rules,
}

choices!(Export {
    Rules: "rules" "The generated rules file",
});

inputs! {
    pub struct Input {
        /// The version of Open MPI that reads the file.
        openmpi: Version = Field::choice::<Version>("Open MPI", "5.0"),
        /// The collective to look up. Auto is the first in the file that HAN handles, or else
        /// allreduce.
        collective: Option<Collective> =
            Field::choice::<Collective>("Collective", "auto").optional(),
        /// The level to look up.
        level: Level = Field::choice::<Level>("Level", "global_communicator"),
        /// Ranks in the communicator at that level. Auto takes it from the nodes and the GPUs per
        /// node.
        comm_size: Option<u32> =
            Field::count("Communicator size", 1, MOST_RANKS, "auto").optional(),
        /// The message; for allgather, gather and scatter, one rank's block.
        bytes: u64 = message(),
        /// Parameters such as coll_han_priority=100, or an mpirun line that holds them.
        mca: Option<String> = Field::new("MCA parameters", Accepts::List(' '), "none").optional(),
        /// Print this file in place of the report.
        export: Option<Export> =
            Field::choice::<Export>("Export", "none").optional().at(Place::Command),
        /// Nodes that take part; with a design, all of its nodes.
        nodes: u32 = Field::count("Nodes", 1, MOST_NODES, "64")
            .doubling(1.0, 4096.0)
            .derived(designed_nodes),
        /// Ranks on each node; with a design, one for each GPU.
        gpus_per_node: u32 = Field::count("GPUs per node", 1, 1024, "8")
            .steps(1.0, 16.0, 1.0)
            .derived(designed_gpus_per_node),
        /// The fixed cost of starting a phase. The flat ring has one, and two levels have three.
        phase_overhead_us: f64 = latency("Phase overhead", "20000").steps(0.0, 40_000.0, 500.0),
        /// The rate inside a node; with a design, its GPU's scale-up rate.
        intra_gbs: f64 =
            Field::rate("Rate in a node", "100").under(RATES).derived(designed_scale_up_rate),
        /// The rate between nodes; with a design, that of one of its ports.
        inter_gbs: f64 = Field::rate("Rate between", "25").under(RATES).derived(designed_port_rate),
        /// The latency of a step inside a node.
        alpha_intra_us: f64 = latency("Step in a node", "1").under(RATES),
        /// The latency of a step between nodes.
        alpha_inter_us: f64 = latency("Step between", "3").under(RATES),
        /// A link to a design, which fills in the nodes and the rates that are not given.
        design: Option<String> = cluster::followed_design(),
    }
}

impl Input {
    /// The all-reduce that rules are generated for.
    pub fn setup(&self) -> Setup {
        Setup {
            nodes: self.nodes,
            gpus_per_node: self.gpus_per_node,
            bytes: self.bytes as f64,
            fast: Tier { gbs: self.intra_gbs, step_us: self.alpha_intra_us },
            slow: Tier { gbs: self.inter_gbs, step_us: self.alpha_inter_us },
            phase_us: self.phase_overhead_us,
        }
    }
}

/// Unlike other tools' messages, it may be empty.
const fn message() -> Field {
    Field::number("Message", Unit::Bytes, 0.0, MOST_BYTES as f64, "1GiB")
        .doubling(1.0, (64u64 << 30) as f64)
}

fn description(values: &Values) -> Option<Description> {
    cluster::linked(&values.get::<String>("design")?).ok()
}

fn designed_nodes(values: &Values) -> Option<f64> {
    let design = cluster::design(description(values)?).ok()?;
    Some(design.hardware().nodes.into())
}

fn designed_gpus_per_node(values: &Values) -> Option<f64> {
    Some(description(values)?.spec.gpus_per_node.into())
}

fn designed_scale_up_rate(values: &Values) -> Option<f64> {
    Some(description(values)?.hardware(1).scale_up_rate().0)
}

fn designed_port_rate(values: &Values) -> Option<f64> {
    Some(Gbs::from(description(values)?.spec.port_rate).0)
}
