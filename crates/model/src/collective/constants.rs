//! The model's adjustable figures. `docs/collectives.md` gives the origin of each, and the
//! `calibrate` example refits them.

use super::names::Transport;
use crate::gpu::Generation;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constants {
    /// Ampere, Hopper, Blackwell and AMD's Instinct.
    pub generations: [Kernels; 4],
    /// InfiniBand, RoCE, EFA, TCPXO and Slingshot.
    pub transports: [Wire; 5],
    /// The share of the full rate that the LL and LL128 protocols reach.
    pub protocol_share: [f64; 2],
    /// Filling and draining the pipeline costs this many times √(latency × transfer time),
    pub ramp: f64,
    /// but at most this many times the latency, since chunks stop growing.
    pub longest_ramp: f64,
    /// The share of its links' rate that a tree reaches.
    pub tree_share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kernels {
    /// Starting a collective's kernel.
    pub launch_us: f64,
    /// The share of the datasheet's scale-up rate that a ring reaches.
    pub link_share: f64,
    /// Bus bandwidth with reduction in the NVSwitch, over the datasheet's rate; 0 where there is
    /// none.
    pub nvls_share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wire {
    /// A small message from a GPU in one node to a GPU in another.
    pub hop_us: f64,
    /// The share of line rate that is payload.
    pub wire_share: f64,
}

const fn kernels(launch_us: f64, link_share: f64, nvls_share: f64) -> Kernels {
    Kernels { launch_us, link_share, nvls_share }
}

const fn wire(hop_us: f64, wire_share: f64) -> Wire {
    Wire { hop_us, wire_share }
}

impl Constants {
    pub fn kernels(&self, generation: Generation) -> Kernels {
        let [ampere, hopper, blackwell, instinct] = self.generations;
        match generation {
            Generation::Ampere | Generation::Tpu => ampere,
            Generation::Hopper => hopper,
            Generation::Blackwell => blackwell,
            Generation::Instinct => instinct,
        }
    }

    /// `None` for a transport that uses no NICs.
    pub fn wire(&self, transport: Transport) -> Option<Wire> {
        let [infiniband, roce, efa, tcpxo, slingshot] = self.transports;
        match transport {
            Transport::InfiniBand => Some(infiniband),
            Transport::Roce => Some(roce),
            Transport::Efa => Some(efa),
            Transport::Tcpxo => Some(tcpxo),
            Transport::Slingshot => Some(slingshot),
            Transport::NvLink => None,
        }
    }

    /// Where a fit starts, and what it keeps where no log speaks: NCCL's tuning tables and
    /// published plateaus.
    pub const PUBLISHED: Self = Self {
        generations: [
            kernels(6.8, 0.8, 0.0),
            kernels(6.8, 0.82, 1.07),
            kernels(6.8, 0.8, 0.94),
            kernels(6.8, 0.8, 0.0),
        ],
        transports: [wire(5.0, 0.96); 5],
        protocol_share: [0.25, 0.92],
        ramp: 1.0,
        longest_ramp: 2.0,
        tree_share: 0.92,
    };

    pub const FITTED: Self = Self {
        generations: [
            kernels(29.0, 0.75, 0.0),
            kernels(6.8, 0.82, 1.07),
            kernels(20.0, 0.8, 0.94),
            kernels(7.4, 0.71, 0.0),
        ],
        transports: [
            wire(6.2, 0.96),
            wire(6.3, 0.96),
            wire(29.0, 0.96),
            wire(62.0, 0.96),
            wire(5.0, 0.96),
        ],
        protocol_share: [0.25, 0.93],
        ramp: 1.06,
        longest_ramp: 1.8,
        tree_share: 0.92,
    };
}
