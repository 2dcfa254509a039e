//! What NCCL gets from some of a cluster's nodes.

use fabricalc_fabric::gpus::Exchange;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::router::Router;
use fabricalc_model::collective::{Collective, Communicator, Transport};
use fabricalc_model::finding::Findings;
use fabricalc_model::fit::BANDS;
use fabricalc_model::fit::constants::Band;
use fabricalc_model::units::Gbs;
use fabricalc_model::{codes, show};
use serde::Serialize;

use crate::design::Design;
use crate::hardware::Hardware;
use crate::routing::Routing;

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
        /// SHARP was asked for where it cannot run.
        NoSharp = "no-sharp",
        /// A good part of the cluster is in a scale-up domain that is not full, and takes no part.
        PartDomain = "part-domain",
        /// The time is that of one among many that follow each other, and a lone one takes longer.
        BackToBack = "back-to-back",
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

/// A message so large that only rates count.
pub const ENDLESS: f64 = 1e15;

/// Up to this size, latencies decide.
const SMALL: f64 = (16 << 20) as f64;

/// Of the logs of a few nodes that the launch and hop times come from, with each cluster left out:
/// nine rows in ten were within about this, at any size,
const SMALL_BAND: Band = Band { low: 0.65, high: 1.8 };
/// and within this from [`LARGE`] up. It serves where no network is used.
const LOCAL_BAND: Band = Band { low: 0.88, high: 1.15 };

/// The most ranks in any measured run.
const MOST_RANKS_SEEN: f64 = 2048.0;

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
    pub scale: Scale,
}

/// What the two parts of a time are multiplied by, to match a run that the user measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scale {
    pub latency: f64,
    pub transfer: f64,
}

impl Scale {
    pub const NONE: Self = Self { latency: 1.0, transfer: 1.0 };
}

/// What sets a collective's time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    Latency,
    Network,
    ScaleUp,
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
    pub limit: Limit,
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
            scale: Scale::NONE,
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
        Ok(Self { nodes_per_leaf: design.nodes_per_leaf(), ..scattered })
    }

    /// On a dragonfly or a torus, gives them what the load engine finds that this collective meets
    /// under the family's own routing. One too large to route keeps the closed form's ratio.
    pub fn route_on(&mut self, design: &Design, collective: Collective) {
        if design.spec().layout.is_tree() {
            return;
        }
        let cluster = design.wire_unaudited();
        let fabric = LiveFabric::healthy(&cluster.graph);
        let (router, routing) = (Router::new(&fabric), Routing::own(cluster.graph.groups.family));
        self.nodes_per_leaf = 1;
        if routing.check(&router).is_err() {
            return;
        }
        let (gpus, mut exchange) = (cluster.gpus(&fabric), Exchange::default());
        let ranks: Vec<u32> = (0..self.hardware.gpus() as u32).collect();
        match collective {
            Collective::AllToAll => gpus.add_all_to_all(&ranks, &mut exchange),
            _ => gpus.add_rings(&ranks, &mut exchange),
        }
        let busiest = router.route(&exchange.traffic, routing.spreading()).busiest(&fabric);
        self.oversubscription = busiest.map_or(1.0, |link| 1.0 / link.throughput());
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
        let (share, Scale { latency, transfer }) =
            (prediction.transfer_share(bytes as f64), self.scale);
        let seconds = prediction.seconds * (latency + (transfer - latency) * share);
        let [low_s, high_s] = self.band(collective, bytes as f64).around(seconds);
        // A protocol that gives up rate to save latency is the latency's doing too.
        let endless = communicator.predict(collective, ENDLESS);
        let limit = match endless.is_network_bound {
            _ if bytes as f64 / ENDLESS * endless.seconds < prediction.seconds / 2.0 => {
                Limit::Latency
            }
            true => Limit::Network,
            false => Limit::ScaleUp,
        };
        let algbw_gbs = Gbs(bytes as f64 / 1e9 / seconds);
        Point {
            bytes,
            seconds,
            low_s,
            high_s,
            limit,
            algbw_gbs,
            busbw_gbs: algbw_gbs * collective.bus_factor(communicator.ranks()),
            algorithm: prediction.algorithm,
            protocol: prediction.protocol,
        }
    }

    /// The error is that of the latency for small messages, and gives way to that of the rate.
    fn band(&self, collective: Collective, bytes: f64) -> Band {
        let large = if self.communicator().uses_network() { BANDS.collectives } else { LOCAL_BAND };
        let progress = ((bytes - SMALL) / (LARGE - SMALL)).clamp(0.0, 1.0);
        let band = Band {
            low: SMALL_BAND.low + (large.low - SMALL_BAND.low) * progress,
            high: SMALL_BAND.high + (large.high - SMALL_BAND.high) * progress,
        };
        if self.unmeasured(collective).is_empty() { band } else { band.widened() }
    }

    /// What of this collective no measured run has.
    fn unmeasured(&self, collective: Collective) -> Vec<&'static str> {
        let communicator = self.communicator();
        let uses_network = communicator.uses_network();
        let is_rooted = matches!(collective, Collective::Broadcast | Collective::Reduce);
        let traits = [
            (communicator.gpu.is_card, "PCIe cards"),
            (is_rooted, "a broadcast or a reduce"),
            (uses_network && collective == Collective::SendRecv, "sends between nodes"),
            (uses_network && self.sharp, "SHARP"),
            (uses_network && self.oversubscription > 1.0, "a known oversubscription"),
            (communicator.ranks() > MOST_RANKS_SEEN, "more than 2,048 GPUs"),
        ];
        traits.into_iter().filter(|&(holds, _)| holds).map(|(_, what)| what).collect()
    }

    /// Turns SHARP on, or warns of why it cannot be.
    pub fn ask_for_sharp(&mut self, collective: Collective, findings: &mut Findings) {
        let (hardware, with) = (self.hardware, Self { sharp: true, ..*self }.communicator());
        let can_run = with
            .candidates(Collective::AllReduce, 1.0)
            .iter()
            .any(|way| way.algorithm == "nvls-sharp");
        let why = if hardware.transport != Transport::InfiniBand {
            "only InfiniBand switches have it"
        } else if !with.uses_network() {
            "these ranks use no network"
        } else if !can_run {
            "it is modelled only with NVLS, which needs NVSwitches of Hopper or later"
        } else if collective != Collective::AllReduce {
            "it is modelled only for all-reduce"
        } else {
            self.sharp = true;
            return;
        };
        findings.warn(Code::NoSharp, format!("This is without SHARP: {why}."));
    }

    /// Says what of a design they are.
    pub fn note_place(&self, design: &Design, findings: &mut Findings) {
        let (nodes, all) = (self.hardware.nodes, design.hardware().nodes);
        let left_over = all - nodes;
        if left_over < self.hardware.nodes_per_domain
            && 10 * left_over > all
            && nodes.is_multiple_of(self.hardware.nodes_per_domain)
        {
            let message = format!(
                "{} of the {} take no part, because they do not fill a scale-up domain. To use all, make the domains a size that divides the cluster.",
                show::count(left_over),
                show::counted(all, "node")
            );
            findings.warn(Code::PartDomain, message);
        }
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
        if uses_network && matches!(collective, Collective::Broadcast | Collective::Reduce) {
            let message = "This is the time of each among many in a row, as nccl-tests has it. A lone one also waits for every hop of its ring.";
            findings.info(Code::BackToBack, message);
        }
        let unmeasured = self.unmeasured(collective);
        if !unmeasured.is_empty() {
            let what = show::list(&unmeasured, "or");
            findings.info(
                Code::BeyondTheLogs,
                format!("No measured run has {what}, so the band is widened."),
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
