//! The hardware behind a run: what its log says, then the user's hints, then the design.

use fabricalc_cluster::collectives::Participants;
use fabricalc_cluster::design::Design;
use fabricalc_formats::benchmark::run::{Clue, Run};
use fabricalc_model::collective::{Collective, Communicator, Transport};
use fabricalc_model::finding::Findings;
use fabricalc_model::gpu::{Generation, Gpu};
use fabricalc_model::show;
use fabricalc_model::units::{Bytes, Gbps, Gbs};

use crate::codes::Code;

/// For a GPU that is known only by its scale-up rate. Its kernels are taken to start as Hopper's
/// do.
const UNLISTED_GPU: Gpu = Gpu {
    name: "GPUs",
    generation: Generation::Hopper,
    tflops: 0.0,
    memory: Bytes(0.0),
    memory_rate: Gbs(0.0),
    scale_up: Gbs(0.0),
    mesh_peers: None,
    has_fp8: false,
    is_card: false,
    source: "",
};

/// What the user knows of a run, for what its log leaves unsaid.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    pub collective: Option<Collective>,
    pub gpu: Option<Gpu>,
    pub nodes: Option<u32>,
    pub ranks: Option<u32>,
    pub gpus_per_node: Option<u32>,
    pub nics_per_node: Option<f64>,
    pub nic_rate: Option<Gbps>,
    pub transport: Option<Transport>,
    pub oversubscription: Option<f64>,
    pub nodes_per_leaf: Option<u32>,
    pub scale_up: Option<Gbs>,
    /// The cluster that it should have run on.
    pub design: Option<&'a Design>,
}

/// What is known of a run.
pub(super) struct Known {
    pub collective: Option<Collective>,
    pub ranks: Option<u32>,
    pub nodes: Option<u32>,
    pub transport: Option<Transport>,
    /// There when nothing is missing.
    pub communicator: Option<Communicator>,
    /// The hints that are still needed, as their inputs are spelled.
    pub missing: Vec<&'static str>,
}

/// Hints by their keys, for a sentence.
pub(super) fn in_words(keys: &[&str]) -> String {
    let words = keys.iter().map(|&key| match key {
        "gpu" => "the GPU".into(),
        "scale-up-gbs" => "the scale-up rate".into(),
        "nics-per-node" => "the NICs per node".into(),
        "nic-gbps" => "the NIC rate".into(),
        plain => format!("the {plain}"),
    });
    show::list(&words.collect::<Vec<String>>(), "and")
}

impl Hints<'_> {
    pub(super) fn complete(&self, run: &Run, findings: &mut Findings) -> Known {
        let hints = self.with_log(run, findings).with_design(run, findings);
        let Self { collective, gpu, nodes, ranks, transport, scale_up, .. } = hints;
        let has_nics = nodes != Some(1) && transport != Some(Transport::NvLink);
        let is_even = ranks.zip(nodes).is_none_or(|(ranks, nodes)| ranks.is_multiple_of(nodes));
        if !is_even {
            findings.warn(
                Code::UnevenRanks,
                "The ranks do not divide evenly between the nodes, which the model needs.",
            );
        }
        // A lone GPU in each node sends nothing over its scale-up links.
        let has_peers = ranks.is_none() || ranks != nodes;
        let is_unlisted = run.has(Clue::PcieCard) || run.has(Clue::OtherGpu) && gpu.is_none();
        let needs = [
            ("collective", collective.is_none()),
            ("gpu", has_peers && !is_unlisted && gpu.is_none() && scale_up.is_none()),
            ("scale-up-gbs", has_peers && is_unlisted && scale_up.is_none()),
            ("nodes", nodes.is_none() || !is_even),
            ("ranks", ranks.is_none()),
            ("network", has_nics && transport.is_none()),
            ("nics-per-node", has_nics && hints.nics_per_node.is_none()),
            ("nic-gbps", has_nics && hints.nic_rate.is_none()),
        ];
        let missing: Vec<&str> =
            needs.into_iter().filter(|&(_, is_needed)| is_needed).map(|(name, _)| name).collect();
        let communicator = hints.communicator().filter(|_| missing.is_empty());
        Known { collective, ranks, nodes, transport, communicator, missing }
    }

    /// What the log states overrules a hint, except for the transport, which is the one that the
    /// run should have used.
    fn with_log(&self, run: &Run, findings: &mut Findings) -> Self {
        let stated = run.collective.filter(|_| run.has(Clue::Named));
        let collective = stated
            .or(self.collective)
            .or(run.collective)
            .filter(|_| !run.has(Clue::OtherCollective));
        let (gpu, nodes) = (run.gpu.or(self.gpu), run.nodes.or(self.nodes));
        let shaped =
            nodes.zip(self.gpus_per_node).and_then(|(nodes, gpus)| nodes.checked_mul(gpus));
        let ranks = run.ranks.or(self.ranks).or(shaped);
        let nodes =
            nodes.or(ranks.zip(self.gpus_per_node).map(|(ranks, gpus)| ranks.div_ceil(gpus)));
        let overruled = [
            ("collective", self.collective.is_some() && self.collective != collective),
            ("gpu", self.gpu.is_some() && self.gpu != gpu),
            ("nodes", self.nodes.is_some() && self.nodes != nodes),
            ("ranks", self.ranks.is_some() && self.ranks != ranks),
        ];
        for (name, _) in overruled.into_iter().filter(|&(_, differs)| differs) {
            let message = format!(
                "The log disagrees with {} given, and the log is followed.",
                in_words(&[name])
            );
            findings.warn(Code::HintOverruled, message);
        }
        // The user may know that an unlisted GPU has a listed one's links, but it is not that GPU.
        let stand_in = gpu.filter(|_| run.has(Clue::OtherGpu) && run.gpu.is_none());
        let gpu = stand_in.map(|like| Gpu { name: UNLISTED_GPU.name, ..like }).or(gpu);
        Self { collective, gpu, nodes, ranks, transport: self.transport.or(run.transport), ..*self }
    }

    /// Fills in the rest from the design, unless the run cannot have been on it.
    pub(super) fn with_design(&self, run: &Run, findings: &mut Findings) -> Self {
        let Some(design) = self.design else { return *self };
        let designed = design.hardware();
        let ranks_each = self
            .ranks
            .zip(self.nodes)
            .map_or(designed.gpus_per_node, |(ranks, nodes)| ranks.div_ceil(nodes));
        let contradiction = if run.has(Clue::OtherGpu) {
            Some("another kind of GPU".into())
        } else if let Some(gpu) = self.gpu.filter(|gpu| gpu.name != designed.gpu.name) {
            Some(format!("{} GPUs", gpu.name))
        } else if ranks_each > designed.gpus_per_node {
            Some(format!("{ranks_each} ranks on a node"))
        } else {
            self.nodes
                .filter(|&nodes| nodes > designed.nodes)
                .map(|nodes| show::counted(nodes, "node"))
        };
        if let Some(what) = contradiction {
            let message = format!(
                "The run has {what}, and the design is {designed}. The design is not used to \
                 judge it."
            );
            findings.warn(Code::NotTheDesign, message);
            return *self;
        }
        let mut hints = Self {
            gpu: Some(designed.gpu),
            scale_up: self.scale_up.or(designed.custom_scale_up),
            ..*self
        };
        // Where a scale-up domain spans nodes, only the user knows whether the run left one.
        if designed.nodes_per_domain == 1 {
            let usable_nics = designed.communicator(1, ranks_each).nics_per_node;
            hints.transport.get_or_insert(designed.transport);
            hints.nics_per_node.get_or_insert(usable_nics);
            hints.nic_rate.get_or_insert(designed.nic_rate);
            if let Some(placed) =
                self.nodes.and_then(|nodes| Participants::on(design, Some(nodes)).ok())
            {
                hints.oversubscription.get_or_insert(placed.oversubscription);
                hints.nodes_per_leaf.get_or_insert(placed.nodes_per_leaf);
            }
        }
        hints
    }

    /// NICs that are not known are not used, once nothing is missing.
    fn communicator(&self) -> Option<Communicator> {
        let (gpu, nodes) = (self.gpu.unwrap_or(UNLISTED_GPU), self.nodes?);
        let transport = self.transport.unwrap_or(Transport::InfiniBand);
        let (nics, nic_rate) =
            (self.nics_per_node.unwrap_or(8.0), self.nic_rate.unwrap_or(Gbps(400.0)));
        Some(Communicator {
            custom_scale_up: self.scale_up,
            oversubscription: self.oversubscription.unwrap_or(1.0),
            nodes_per_leaf: self.nodes_per_leaf.unwrap_or(1),
            ..Communicator::new(gpu, transport, nodes, self.ranks? / nodes, nics, nic_rate)
        })
    }
}
