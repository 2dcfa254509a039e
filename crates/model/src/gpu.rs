//! What the models need to know of a GPU. The GPUs themselves are listed in the catalogue.

use crate::units::{Bytes, Gbs};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gpu {
    /// As inputs spell it, and as it appears in a device's name in a log.
    pub name: &'static str,
    pub generation: Generation,
    /// Peak dense bf16 arithmetic.
    pub tflops: f64,
    /// Whether it multiplies fp8 matrices, at twice that peak.
    pub has_fp8: bool,
    pub memory: Bytes,
    pub memory_rate: Gbs,
    /// All of its scale-up links together.
    pub scale_up: Gbs,
    /// Where GPUs are wired to each other and not to a switch, the peers that share the links.
    pub mesh_peers: Option<u32>,
    /// Whether it is a PCIe card, whose slot is its only scale-up link.
    pub is_card: bool,
    pub source: &'static str,
}

/// GPUs of one generation share their kernels' constants and their PCIe link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Generation {
    Ampere,
    Hopper,
    Blackwell,
    Instinct,
    /// No run on one has been fitted, so it takes Ampere's constants.
    Tpu,
}

impl Gpu {
    /// At its peak.
    pub fn flops(&self) -> f64 {
        self.tflops * 1e12
    }

    /// The fastest NIC that its 16 lanes of PCIe keep full: 200, 400 or 800 Gb/s.
    pub fn pcie(&self) -> Gbs {
        match self.generation {
            // Of a slot's 32 or 64 GB/s.
            _ if self.is_card => self.scale_up * (25.0 / 32.0),
            Generation::Ampere => Gbs(25.0),
            // Its six links leave the chip itself, and two of them stay in the node.
            Generation::Tpu => self.scale_up * 3.0,
            Generation::Hopper | Generation::Instinct => Gbs(50.0),
            Generation::Blackwell => Gbs(100.0),
        }
    }
}
