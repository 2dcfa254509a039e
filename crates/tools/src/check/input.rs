//! The inputs of `check`.

use fabricalc_acceptance::benchmark::hardware::Hints;
use fabricalc_cluster::design::Design;
use fabricalc_kit::field::{Accepts, Field, Place, Sharing, Tie};
use fabricalc_kit::inputs;
use fabricalc_model::choices;
use fabricalc_model::collective::{Collective, Transport};
use fabricalc_model::units::{Gbps, Gbs};

use super::samples::Sample;
use crate::inputs::cluster::{MOST_NODES, gpu_field, gpu_named, nics, port_rate, ratio};

const UNSAID: &str = "What was ordered, or a log leaves unsaid";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    PunchList,
    Collector,
}

choices!(Export {
    PunchList: "punch-list" "The punch list, as CSV",
    Collector: "collector" "The script that collects a node's outputs",
});

const fn hint(field: Field) -> Field {
    field.optional().under(UNSAID).tied(Tie::Files)
}

/// An input that picks something out of the files, beside the figure that shows it.
const fn selector(field: Field) -> Field {
    field.optional().at(Place::Figure).tied(Tie::Files)
}

inputs! {
    pub struct HintsInput {
        /// Older logs do not name it.
        collective: Option<Collective> = hint(Field::choice::<Collective>("Collective", "unknown")),
        /// For another GPU, give its scale-up rate.
        gpu: Option<String> = hint(gpu_field("unknown")),
        /// Nodes that took part; with no log, that were ordered.
        nodes: Option<u32> = hint(Field::count("Nodes", 1, MOST_NODES, "unknown")),
        /// Ranks in all.
        ranks: Option<u32> = hint(Field::count("Ranks", 1, 16 * MOST_NODES, "unknown")),
        /// Ranks on each node; with no log, the GPUs that each should have.
        gpus_per_node: Option<u32> = hint(Field::count("GPUs per node", 1, 1024, "unknown")),
        /// The compute ports that each node should have, and a run should have used.
        nics_per_node: Option<f64> = hint(nics("unknown")),
        /// One NIC's line rate, one way.
        nic_gbps: Option<Gbps> = hint(port_rate("NIC rate", "unknown")),
        /// The transport that the run should have used.
        network: Option<Transport> = hint(Field::choice::<Transport>("Network", "unknown")),
        /// How far a leaf's host links outnumber its uplinks; if not given, the run is held to full
        /// bandwidth.
        oversubscription: Option<f64> = hint(ratio("Oversubscription", "unknown")),
        /// Consecutive nodes of the job that share their leaves.
        nodes_per_leaf: Option<u32> =
            hint(Field::count("Nodes per leaf", 1, MOST_NODES, "unknown")),
        /// A GPU's rate to the others of its node, one way, where that is not its datasheet's.
        scale_up_gbs: Option<Gbs> = hint(Field::rate("Scale-up rate", "unknown")),
    }
}

inputs! {
    pub struct Input {
        ..hints: HintsInput,
        /// GPUs to judge as one job's placement, such as 0,1 or 0-3.
        group: Option<String> = selector(Field::new("Group of GPUs", Accepts::List(','), "none")),
        /// Find the best group of this many GPUs.
        group_size: Option<u32> = selector(Field::count("Best group of", 2, 128, "none")),
        /// With several nodes or captures, the one to show in full, counted from 0; by default the
        /// first that stands out.
        node: Option<u32> = selector(Field::count("Show node", 0, 1_000_000, "auto")),
        /// A link to the design that the fabric and the hosts should match. It also gives the
        /// hardware that a benchmark log leaves unsaid.
        design: Option<String> = Field::new("Compare with a design", Accepts::Link, "none")
            .optional()
            .sharing(Sharing::FollowsChanges),
        /// In a captured fabric, the leaf to zoom to in the picture, counted from 0.
        show_leaf: Option<u32> = selector(Field::count("Show leaf", 0, 1_000_000, "none")),
        /// An invented sample to try, used when no file is given.
        sample: Option<Sample> =
            Field::choice::<Sample>("Or try an invented sample", "none").optional(),
        /// Print this file in place of the report.
        export: Option<Export> =
            Field::choice::<Export>("Export", "none").optional().at(Place::Command),
    }
}

impl HintsInput {
    pub fn hints<'a>(&self, design: Option<&'a Design>) -> Hints<'a> {
        Hints {
            collective: self.collective,
            gpu: self.gpu.as_deref().map(gpu_named),
            nodes: self.nodes,
            ranks: self.ranks,
            gpus_per_node: self.gpus_per_node,
            nics_per_node: self.nics_per_node,
            nic_rate: self.nic_gbps,
            transport: self.network,
            oversubscription: self.oversubscription,
            nodes_per_leaf: self.nodes_per_leaf,
            scale_up: self.scale_up_gbs,
            design,
        }
    }
}
