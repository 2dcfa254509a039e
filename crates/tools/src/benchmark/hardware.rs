//! The hardware behind a run: what its log says, and the user's hints for the rest.

use fabricalc_formats::benchmark::{Clue, Run};
use fabricalc_model::collective::{Collective, Communicator, Gpu, Transport};

use crate::field::{Accepts, Field};
use crate::inputs::Choice;
use crate::predict::{self, MOST_NODES};
use crate::tool::Job;

const UNSAID: &str = "What a benchmark log leaves unsaid";

const fn hint(field: Field) -> Field {
    field.optional().under(UNSAID)
}

inputs! {
    pub struct Hints {
        /// Older logs do not name it.
        collective: Option<Collective> = hint(Field::new("Collective", Accepts::Choice(Collective::OPTIONS), "unknown")),
        /// For another GPU, give its scale-up rate.
        gpu: Option<Gpu> = hint(Field::new("GPU", Accepts::Choice(Gpu::OPTIONS), "unknown")),
        /// Nodes that took part.
        nodes: Option<u32> = hint(Field::count("Nodes", 1, MOST_NODES, "unknown")),
        /// Ranks in all.
        ranks: Option<u32> = hint(Field::count("Ranks", 1, 16 * MOST_NODES, "unknown")),
        /// Ranks on each node.
        gpus_per_node: Option<u32> = hint(Field::count("GPUs per node", 1, 1024, "unknown")),
        /// The NICs that the run should have used.
        nics_per_node: Option<f64> = hint(predict::nics("unknown")),
        /// One NIC's line rate, one way.
        nic_gbps: Option<f64> = hint(predict::nic_rate("unknown")),
        /// The transport that the run should have used.
        network: Option<Transport> = hint(Field::new("Network", Accepts::Choice(Transport::OPTIONS), "unknown")),
        /// How far a leaf's host links outnumber its uplinks; if not given, the run is held to full bandwidth.
        oversubscription: Option<f64> = hint(predict::taper("unknown")),
        /// Consecutive nodes of the job that share their leaves.
        nodes_per_leaf: Option<u32> = hint(Field::count("Nodes per leaf", 1, MOST_NODES, "unknown")),
        /// A GPU's rate to the others of its node, one way, where that is not its datasheet's.
        scale_up_gbs: Option<f64> = hint(Field::rate("Scale-up rate", "unknown")),
    }
}

pub struct Hardware {
    pub collective: Option<Collective>,
    pub ranks: Option<u32>,
    pub nodes: Option<u32>,
    pub network: Option<Transport>,
    /// There when nothing is missing.
    pub communicator: Option<Communicator>,
    /// The inputs that are still needed.
    pub missing: Vec<&'static str>,
}

impl Hints {
    /// Fills in the hardware of [`super::SAMPLE`].
    pub fn with_sample(&self) -> Self {
        Self {
            gpu: self.gpu.or(Some(Gpu::H100)),
            nodes: self.nodes.or(Some(4)),
            nics_per_node: self.nics_per_node.or(Some(8.0)),
            nic_gbps: self.nic_gbps.or(Some(400.0)),
            ..self.clone()
        }
    }

    pub(super) fn complete(&self, run: &Run, job: &mut Job) -> Hardware {
        let mut overruled = |key: &str, differs: bool| {
            if differs {
                job.warn("hint-overruled", format!("The log disagrees with the {key} given, and the log is followed."));
            }
        };
        let stated = run.collective.filter(|_| run.has(Clue::Named));
        let collective = stated.or(self.collective).or(run.collective).filter(|_| !run.has(Clue::OtherCollective));
        let (gpu, nodes) = (run.gpu.or(self.gpu), run.nodes.or(self.nodes));
        let shaped = nodes.zip(self.gpus_per_node).and_then(|(nodes, gpus)| nodes.checked_mul(gpus));
        let ranks = run.ranks.or(self.ranks).or(shaped);
        let nodes = nodes.or(ranks.zip(self.gpus_per_node).map(|(ranks, gpus)| ranks.div_ceil(gpus)));
        overruled("collective", self.collective.is_some() && self.collective != collective);
        overruled("gpu", self.gpu.is_some() && self.gpu != gpu);
        overruled("nodes", self.nodes.is_some() && self.nodes != nodes);
        overruled("ranks", self.ranks.is_some() && self.ranks != ranks);

        let network = self.network.or(run.network);
        let has_nics = nodes != Some(1) && network != Some(Transport::NvLink);
        let is_even = ranks.zip(nodes).is_none_or(|(ranks, nodes)| ranks.is_multiple_of(nodes));
        if !is_even {
            job.warn("uneven-ranks", "The ranks do not divide evenly between the nodes, which the model needs.".into());
        }
        let needs = [
            ("collective", collective.is_none()),
            ("gpu", gpu.is_none() && self.scale_up_gbs.is_none()),
            ("scale-up-gbs", run.has(Clue::PcieCard) && ranks != nodes && self.scale_up_gbs.is_none()),
            ("nodes", nodes.is_none() || !is_even),
            ("ranks", ranks.is_none()),
            ("network", has_nics && network.is_none()),
            ("nics-per-node", has_nics && self.nics_per_node.is_none()),
            ("nic-gbps", has_nics && self.nic_gbps.is_none()),
        ];
        let missing: Vec<&str> = needs.iter().filter(|need| need.1).map(|need| need.0).collect();
        // What is filled in here is either unused, or only picks latencies for a GPU of custom rates.
        let communicator = ranks.zip(nodes).filter(|_| missing.is_empty()).map(|(ranks, nodes)| Communicator {
            scale_up_gbs: self.scale_up_gbs,
            oversubscription: self.oversubscription.unwrap_or(1.0),
            nodes_per_leaf: self.nodes_per_leaf.unwrap_or(1),
            ..Communicator::new(
                gpu.unwrap_or(Gpu::H100),
                network.unwrap_or(Transport::InfiniBand),
                nodes,
                ranks / nodes,
                self.nics_per_node.unwrap_or(8.0),
                self.nic_gbps.unwrap_or(400.0),
            )
        });
        Hardware { collective, ranks, nodes, network, communicator, missing }
    }
}
