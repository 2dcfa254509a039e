//! The latency and the rate of each algorithm that NCCL could run.

use super::communicator::Communicator;
use super::constants::Constants;
use super::names::Collective;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    pub seconds: f64,
    /// `ring`, `tree`, `nvls`, `nvls-tree`, `nvls-sharp`, `pat`, `direct`, or `none` for a single
    /// rank.
    pub algorithm: &'static str,
    /// `LL`, `LL128` or `Simple`.
    pub protocol: &'static str,
    /// What an empty message would take this way.
    pub latency_s: f64,
    /// The algorithm bandwidth that an endless message would reach this way.
    pub rate_gbs: f64,
    /// Whether the NICs set that rate, and not the scale-up links.
    pub is_network_bound: bool,
}

impl Prediction {
    /// Of the time for a message of this size, the share that its bytes take at the full rate. The
    /// rest is latency.
    pub fn transfer_share(&self, bytes: f64) -> f64 {
        bytes / 1e9 / self.rate_gbs / self.seconds
    }
}

const PROTOCOLS: [&str; 3] = ["LL", "LL128", "Simple"];
const LL128: usize = 1;
const SIMPLE: usize = 2;

// Microseconds for each protocol, from NCCL's tuning tables. Network hops are given as their excess
// over the tree's LL hop, which is the transport's own constant.
const START: [f64; 3] = [0.0, 7.2, 1.6];
const RING_LOCAL: [f64; 3] = [0.6, 1.9, 3.4];
const TREE_LOCAL: [f64; 3] = [0.6, 1.25, 4.0];
const RING_NETWORK: [f64; 3] = [-2.3, -1.0, 9.0];
const TREE_NETWORK: [f64; 3] = [0.0, 3.5, 9.0];
const NVLS_LOCAL: f64 = 25.0;
const NVLS_NETWORK: f64 = 15.9;
/// The least that a step inside a node costs once a ring also crosses the network.
const PROXY_STEP: f64 = 1.0;
const PAT_SHARE: f64 = 0.75;
/// PAT's serial work for each rank.
const PAT_RANK: f64 = 2.8;

/// Up to this many nodes, hardly any node of a tree has both a parent and two children.
const FEW_NODES: f64 = 4.0;
/// A message is cut into at least this many chunks.
const FEWEST_CHUNKS: f64 = 8.0;
/// Larger domains, which are racks, have been seen to run an NVLS tree only in pairs.
const MOST_NVLS_TREE_GPUS: f64 = 32.0;

/// One algorithm with one protocol. The rates are the algorithm bandwidths that each tier would
/// allow alone.
#[derive(Default)]
struct Way {
    algorithm: &'static str,
    protocol: usize,
    hops_us: f64,
    local_gbs: f64,
    network_gbs: f64,
    /// The least that a ring's steps take together. It runs beside the transfer, and shows only
    /// where the steps' bytes take less.
    steps_us: f64,
    /// The ranks that hold a chunk in turn on its way up a tree and down.
    holders: f64,
}

/// Tells `offer` of every way to run the collective, of which a single rank has none.
pub fn cost(
    communicator: &Communicator,
    constants: &Constants,
    collective: Collective,
    bytes: f64,
    offer: &mut dyn FnMut(Prediction),
) {
    if communicator.ranks() < 2.0 {
        return;
    }
    let launch_us = constants.kernels(communicator.gpu.generation).launch_us;
    let mut price = |way: Way| {
        let share = constants.protocol_share.get(way.protocol).unwrap_or(&1.0);
        let rate_gbs = way.local_gbs.min(way.network_gbs) * share;
        let (latency_s, transfer_s) =
            ((launch_us + START[way.protocol] + way.hops_us) * 1e-6, bytes / rate_gbs / 1e9);
        let ramp_s = (constants.ramp * (latency_s * transfer_s).sqrt())
            .min(constants.longest_ramp * latency_s);
        let steps_s = way.steps_us * 1e-6;
        let paced_s = libm::cbrt(transfer_s.powi(3) + steps_s.powi(3));
        let chunk_s = (communicator.at_scale.chunk_us * 1e-6).min(transfer_s / FEWEST_CHUNKS);
        offer(Prediction {
            seconds: latency_s + ramp_s + paced_s + way.holders * chunk_s,
            algorithm: way.algorithm,
            protocol: PROTOCOLS[way.protocol],
            latency_s: latency_s + steps_s,
            rate_gbs,
            is_network_bound: way.network_gbs < way.local_gbs,
        });
    };
    let machine = Machine::new(communicator, constants);
    if matches!(collective, Collective::AllToAll | Collective::SendRecv) {
        return price(machine.direct(collective));
    }
    let allows_ll128 = machine.nodes == 1.0 || communicator.transport.allows_ll128();
    for protocol in (0..PROTOCOLS.len()).filter(|&protocol| protocol != LL128 || allows_ll128) {
        price(machine.ring(collective, protocol));
        if collective == Collective::AllReduce && machine.nodes > 1.0 {
            price(machine.tree(protocol));
        }
    }
    match collective {
        Collective::AllReduce if machine.nvls_gbs > 0.0 => price(machine.nvls()),
        Collective::AllGather | Collective::ReduceScatter if machine.gpus == 1.0 => {
            price(machine.pat());
        }
        _ => {}
    }
}

/// A communicator as the algorithms see it: a scale-up domain is a node, and rates are the usable
/// ones.
struct Machine<'a> {
    communicator: &'a Communicator,
    nodes: f64,
    gpus: f64,
    ranks: f64,
    has_switch: bool,
    /// From a GPU to the others of its node; endless where there are none.
    local_gbs: f64,
    /// From a node through all its NICs; endless where there is one node.
    network_gbs: f64,
    /// The algorithm bandwidth of a reduction in the NVSwitches, or 0.
    nvls_gbs: f64,
    hop_us: f64,
    tree_share: f64,
}

impl<'a> Machine<'a> {
    fn new(communicator: &'a Communicator, constants: &Constants) -> Self {
        let (ranks, generation) =
            (communicator.ranks(), constants.kernels(communicator.gpu.generation));
        let transport =
            constants.wire(communicator.transport).filter(|_| communicator.uses_network());
        let nodes = if transport.is_some() { f64::from(communicator.nodes) } else { 1.0 };
        let gpus = ranks / nodes;
        // In a mesh only the links to ranks that take part carry anything, and a ring that leaves
        // the node spares one of every `gpus` hops.
        let mesh = communicator.gpu.mesh_peers.map(f64::from);
        let reach = mesh.map_or(1.0, |peers| {
            (gpus - f64::from(nodes == 1.0)).min(peers + f64::from(nodes > 1.0)) / peers
        });
        let has_switch = mesh.is_none() && !communicator.gpu.is_card;
        let has_nvls = communicator.nvls
            && has_switch
            && gpus > 4.0
            && (nodes <= 2.0 || gpus <= MOST_NVLS_TREE_GPUS || communicator.sharp);
        let nvls_bus_gbs = communicator.scale_up_rate().0 * generation.nvls_share;
        Self {
            communicator,
            nodes,
            gpus,
            ranks,
            has_switch,
            local_gbs: if gpus > 1.0 {
                communicator.scale_up_rate().0 * generation.link_share * reach
            } else {
                f64::INFINITY
            },
            network_gbs: transport.map_or(f64::INFINITY, |transport| {
                communicator.injection().0 * transport.wire_share
            }),
            nvls_gbs: if has_nvls {
                nvls_bus_gbs / Collective::AllReduce.bus_factor(gpus)
            } else {
                0.0
            },
            hop_us: transport
                .map_or(0.0, |transport| communicator.hop_us.unwrap_or(transport.hop_us)),
            tree_share: constants.tree_share,
        }
    }

    /// A node's rate when `leaving` nodes' worth of each leaf's traffic must go through its
    /// uplinks.
    fn through_fabric(&self, leaving: f64) -> f64 {
        let per_leaf = f64::from(self.communicator.nodes_per_leaf);
        let load = if self.nodes > per_leaf { leaving.min(per_leaf) / per_leaf } else { 0.0 };
        self.network_gbs / (load * self.communicator.oversubscription).max(1.0)
    }

    fn depth(&self) -> f64 {
        self.nodes.log2().ceil()
    }

    /// The share of the nodes that are beyond the first few, and bring the costs of scale.
    fn inner_share(&self) -> f64 {
        (1.0 - FEW_NODES / self.nodes).max(0.0)
    }

    /// The network hops from the bottom of a tree to its top, counting the slower ones as more.
    fn tree_hops(&self) -> f64 {
        self.depth() * (1.0 + (self.communicator.at_scale.tree_hop - 1.0) * self.inner_share())
    }

    /// A ring for every NIC, so that the NICs' rates add up.
    fn ring(&self, collective: Collective, protocol: usize) -> Way {
        let laps = if collective == Collective::AllReduce { 2.0 } else { 1.0 };
        // Rooted collectives follow each other down the ring, so each is charged one hop.
        let is_rooted = matches!(collective, Collective::Broadcast | Collective::Reduce);
        let steps = if is_rooted { (self.ranks - 1.0).min(1.0) } else { laps * (self.ranks - 1.0) };
        let (crossings, local_us) = match self.nodes > 1.0 {
            true => (steps.min(laps * (self.nodes - 1.0)), RING_LOCAL[protocol].max(PROXY_STEP)),
            false => (0.0, RING_LOCAL[protocol]),
        };
        let network_us = (self.hop_us + RING_NETWORK[protocol]).max(self.hop_us / 2.0);
        let factor = collective.bus_factor(self.ranks);
        let hops_us = (steps - crossings) * local_us + crossings * network_us;
        // All ranks step together, so a long ring has no more of a pipeline to fill than a short
        // one, but none of its steps is quicker than its slowest hop.
        let step_us = network_us * self.communicator.at_scale.ring_step;
        // Each GPU sends its own NIC's ring out of the node, which spares its scale-up links.
        let is_spared = self.has_switch && self.nodes > 1.0 && self.gpus > 1.0;
        let local_share = if is_spared { (self.gpus - 1.0) / self.gpus } else { 1.0 };
        Way {
            algorithm: "ring",
            protocol,
            hops_us: hops_us * (1.0 - self.inner_share()),
            steps_us: hops_us.max(steps * step_us) * self.inner_share(),
            local_gbs: self.local_gbs / local_share / factor,
            network_gbs: self.through_fabric(1.0) / factor,
            ..Way::default()
        }
    }

    /// A chain in each node and two binary trees between nodes, up and then down.
    fn tree(&self, protocol: usize) -> Way {
        let up_us = (self.gpus - 1.0) * TREE_LOCAL[protocol]
            + self.tree_hops() * (self.hop_us + TREE_NETWORK[protocol]);
        let lost_at_scale = self.tree_share - self.communicator.at_scale.tree_share;
        let share = self.tree_share - lost_at_scale * self.inner_share();
        Way {
            algorithm: "tree",
            protocol,
            hops_us: 2.0 * up_us,
            local_gbs: self.local_gbs * share / 2.0,
            network_gbs: self.tree_network_gbs(share),
            holders: 2.0 * (self.gpus - 1.0 + self.depth()) * self.inner_share(),
            ..Way::default()
        }
    }

    /// Two nodes exchange the buffer once. In a larger tree each sends it twice, and about two
    /// nodes' worth leaves a leaf.
    fn tree_network_gbs(&self, share: f64) -> f64 {
        self.through_fabric(2.0) * if self.nodes > 2.0 { share / 2.0 } else { 1.0 }
    }

    fn nvls(&self) -> Way {
        let hop_us = self.hop_us + NVLS_NETWORK;
        let (algorithm, network_us, share, network_gbs) = match self.nodes > 1.0 {
            false => ("nvls", 0.0, 1.0, f64::INFINITY),
            true if self.communicator.sharp => {
                ("nvls-sharp", hop_us, self.tree_share, self.through_fabric(1.0))
            }
            true => (
                "nvls-tree",
                2.0 * self.tree_hops() * hop_us,
                self.tree_share,
                self.tree_network_gbs(self.tree_share),
            ),
        };
        Way {
            algorithm,
            protocol: SIMPLE,
            hops_us: NVLS_LOCAL + network_us,
            local_gbs: self.nvls_gbs * share,
            network_gbs,
            ..Way::default()
        }
    }

    /// Gathers in log₂ N steps, mostly between distant nodes.
    fn pat(&self) -> Way {
        Way {
            algorithm: "pat",
            protocol: SIMPLE,
            hops_us: self.tree_hops() * (self.hop_us + TREE_NETWORK[SIMPLE])
                + PAT_RANK * self.ranks,
            local_gbs: f64::INFINITY,
            network_gbs: self.through_fabric(self.nodes) * PAT_SHARE
                / Collective::AllGather.bus_factor(self.ranks),
            ..Way::default()
        }
    }

    /// Point-to-point sends, for which a GPU has only its own share of the NICs.
    fn direct(&self, collective: Collective) -> Way {
        let network_us = if self.nodes > 1.0 { self.hop_us + RING_NETWORK[SIMPLE] } else { 0.0 };
        let (peers, local_gbs, network_gbs) = if collective == Collective::SendRecv {
            // Each rank sends to the next, so one GPU of a node uses the network.
            let shares = self.communicator.injection() / self.communicator.lone_gpu_injection();
            let links = if self.communicator.gpu.mesh_peers.is_some() {
                self.gpus - f64::from(self.nodes == 1.0)
            } else {
                1.0
            };
            (1.0, self.local_gbs / links, self.through_fabric(1.0 / shares) / shares)
        } else {
            let per_leaf = f64::from(self.communicator.nodes_per_leaf);
            let leaving = per_leaf * (self.nodes - per_leaf).max(0.0) / (self.nodes - 1.0).max(1.0);
            let (near, far) =
                ((self.gpus - 1.0) / self.ranks, (self.ranks - self.gpus) / self.ranks);
            (
                self.ranks - 1.0,
                self.local_gbs / near,
                self.through_fabric(leaving) / far / self.gpus,
            )
        };
        Way {
            algorithm: "direct",
            protocol: SIMPLE,
            hops_us: peers * RING_LOCAL[0] + network_us,
            local_gbs,
            network_gbs,
            ..Way::default()
        }
    }
}
