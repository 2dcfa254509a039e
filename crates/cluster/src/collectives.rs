//! What NCCL gets from some of a cluster's nodes.

use fabricalc_model::collective::{Collective, Communicator};
use fabricalc_model::finding::Findings;
use fabricalc_model::units::Gbs;
use fabricalc_model::{codes, show};
use serde::Serialize;

use crate::design::Design;
use crate::hardware::Hardware;

codes!(
    pub enum Code {
        /// The GPUs' PCIe links cannot fill the NICs.
        PcieBound = "pcie-bound",
        /// What the job would get if its ranks were scattered over the leaves.
        Placement = "placement",
        /// The prediction is outside what the model was checked against.
        BeyondTheLogs = "beyond-the-logs",
        /// Which nodes of the design take part, and the oversubscription that they meet.
        FromDesign = "from-design",
    }
);

codes!(
    pub enum TwoNodes {
        /// An all-reduce between two nodes says little about the fabric.
        Flattered = "two-nodes",
    }
);

/// From this size up, rates decide the time and latencies hardly matter.
pub const LARGE: f64 = (128 << 20) as f64;

/// With each cluster left out of the fit, nine rows in ten were within these shares of the
/// prediction: below [`LARGE`], and from it up.
const SMALL_ERROR: f64 = 0.7;
const LARGE_ERROR: f64 = 0.12;

/// The most nodes on a network in the logs that those errors come from.
const MOST_NODES_SEEN: u32 = 4;

/// Nodes that all take part in a collective.
#[derive(Clone, Copy, Debug)]
pub struct Participants {
    pub hardware: Hardware,
    /// Applies to the traffic that leaves a leaf.
    pub oversubscription: f64,
    /// Consecutive nodes that share their leaves.
    pub nodes_per_leaf: u32,
    pub nvls: bool,
    pub sharp: bool,
    pub hop_us: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unplaceable {
    #[error("{} is more than the design's {}", show::count(*nodes), show::count(*most))]
    TooMany { nodes: u32, most: u32 },
    #[error(
        "{} is not a whole number of racks or other scale-up domains, of {domain} nodes each",
        show::count(*nodes)
    )]
    SplitDomain { nodes: u32, domain: u32 },
}

#[derive(Serialize)]
pub struct Point {
    pub bytes: u64,
    pub seconds: f64,
    /// The times that a healthy machine's is likely to lie between.
    pub low_s: f64,
    pub high_s: f64,
    pub algbw_gbs: Gbs,
    pub busbw_gbs: Gbs,
    pub algorithm: &'static str,
    pub protocol: &'static str,
}

impl Participants {
    /// Nodes on a fabric whose leaves are not known, so all their traffic is taken to leave one.
    pub fn scattered(hardware: Hardware, oversubscription: f64) -> Result<Self, Unplaceable> {
        let Hardware { nodes, nodes_per_domain: domain, .. } = hardware;
        if nodes > domain && !nodes.is_multiple_of(domain) {
            return Err(Unplaceable::SplitDomain { nodes, domain });
        }
        Ok(Self {
            hardware,
            oversubscription,
            nodes_per_leaf: 1,
            nvls: true,
            sharp: false,
            hop_us: None,
        })
    }

    /// The first nodes of a design; by default all that are in whole scale-up domains.
    pub fn on(design: &Design, nodes: Option<u32>) -> Result<Self, Unplaceable> {
        let all = design.hardware();
        let left_over =
            if all.nodes > all.nodes_per_domain { all.nodes % all.nodes_per_domain } else { 0 };
        let nodes = nodes.unwrap_or(all.nodes - left_over);
        if nodes > all.nodes {
            return Err(Unplaceable::TooMany { nodes, most: all.nodes });
        }
        let scattered =
            Self::scattered(Hardware { nodes, ..all }, design.oversubscription_over(nodes))?;
        Ok(Self { nodes_per_leaf: design.plan().nodes_per_block, ..scattered })
    }

    /// The same with another number of nodes, which must be whole scale-up domains.
    pub fn with_nodes(self, nodes: u32) -> Self {
        Self { hardware: Hardware { nodes, ..self.hardware }, ..self }
    }

    pub fn communicator(&self) -> Communicator {
        let Hardware { nodes, nodes_per_domain, gpus_per_node, .. } = self.hardware;
        let joined = nodes_per_domain.min(nodes);
        Communicator {
            oversubscription: self.oversubscription,
            nodes_per_leaf: (self.nodes_per_leaf / joined).max(1),
            nvls: self.nvls,
            sharp: self.sharp,
            hop_us: self.hop_us,
            ..self.hardware.communicator(nodes / joined, gpus_per_node * joined)
        }
    }

    /// What NICs join: `node`, or `scale-up domain` where that is several nodes.
    pub fn unit_noun(&self) -> &'static str {
        if self.hardware.nodes_per_domain > 1 { "scale-up domain" } else { "node" }
    }

    pub fn point(&self, collective: Collective, bytes: u64) -> Point {
        let communicator = self.communicator();
        let prediction = communicator.predict(collective, bytes as f64);
        let (seconds, gigabytes) = (prediction.seconds, bytes as f64 / 1e9);
        // The error is that of the latency for small messages, and gives way to that of the rate.
        let transfer_share = gigabytes / prediction.rate_gbs / seconds;
        let error = SMALL_ERROR + (LARGE_ERROR - SMALL_ERROR) * transfer_share;
        let algbw_gbs = Gbs(gigabytes / seconds);
        Point {
            bytes,
            seconds,
            low_s: seconds / (1.0 + error),
            high_s: seconds / (1.0 - error),
            algbw_gbs,
            busbw_gbs: algbw_gbs * collective.bus_factor(communicator.ranks()),
            algorithm: prediction.algorithm,
            protocol: prediction.protocol,
        }
    }

    /// Says what of a design they are.
    pub fn note_place(&self, design: &Design, findings: &mut Findings) {
        let (nodes, all) = (self.hardware.nodes, design.hardware().nodes);
        let which = if nodes == all {
            format!("all {}", show::counted(all, "node"))
        } else {
            format!("the first {} of its {} nodes", show::count(nodes), show::count(all))
        };
        findings.info(
            Code::FromDesign,
            format!("On the design: {which}, at {}.", show::ratio(self.oversubscription)),
        );
    }

    /// What a reader of a prediction should know.
    pub fn note(&self, collective: Collective, findings: &mut Findings) {
        let communicator = self.communicator();
        let uses_network = communicator.uses_network();
        warn_of_two_nodes(&communicator, collective, self.unit_noun(), findings);
        if uses_network && communicator.injection() < communicator.nics_rate() {
            let message = format!(
                "The GPUs' PCIe links feed only {} of a {}'s NICs. Give a scale-up rate to lift \
                 this limit.",
                communicator.injection(),
                self.unit_noun()
            );
            findings.info(Code::PcieBound, message);
        }
        if uses_network && self.oversubscription > 1.0 && communicator.nodes_per_leaf > 1 {
            let scattered = Self { nodes_per_leaf: 1, ..*self }.point(collective, 8 << 30);
            let message = format!(
                "This takes the ranks to be in the order of the leaves. Scattered, they would \
                 reach {} of bus bandwidth at 8 GiB.",
                scattered.busbw_gbs
            );
            findings.info(Code::Placement, message);
        }
        let is_point_to_point = matches!(collective, Collective::AllToAll | Collective::SendRecv);
        let is_rooted = matches!(collective, Collective::Broadcast | Collective::Reduce);
        if is_rooted
            || uses_network
                && (communicator.nodes > MOST_NODES_SEEN || is_point_to_point || self.sharp)
        {
            findings.info(
                Code::BeyondTheLogs,
                "The error band comes from logs of up to four nodes, with no broadcast, reduce or \
                 SHARP, and no all-to-all or send/receive between nodes. Here it may be wider.",
            );
        }
    }
}

/// Says why an all-reduce between two nodes, or whatever `noun` calls them, proves little.
pub fn warn_of_two_nodes(
    communicator: &Communicator,
    collective: Collective,
    noun: &str,
    findings: &mut Findings,
) {
    if communicator.nodes == 2 && communicator.uses_network() && collective == Collective::AllReduce
    {
        let message = format!(
            "Two {noun}s flatter a fabric: a tree sends the buffer only once, so bus bandwidth \
             can be nearly twice what the NICs carry, and lost NICs hardly show. Test four \
             {noun}s or more, or set NCCL_ALGO=Ring."
        );
        findings.warn(TwoNodes::Flattered, message);
    }
}
