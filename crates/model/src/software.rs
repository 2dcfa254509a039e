//! How a job's software uses its GPUs, for training and for serving alike.

use crate::fit::constants::Training;
use crate::gpu::Gpu;

/// The type in which a layer's matrices are multiplied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Bf16,
    Fp8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Software {
    /// A GPU or cloud vendor's own recipe.
    Tuned,
    /// A framework as it comes.
    Stock,
}

choices!(Precision {
    Bf16: "bf16" "bf16",
    Fp8: "fp8" "fp8",
});

choices!(Software {
    Tuned: "tuned" "Tuned: a vendor's recipe",
    Stock: "stock" "Stock: as it comes",
});

impl Precision {
    pub fn bytes(self) -> f64 {
        match self {
            Self::Bf16 => 2.0,
            Self::Fp8 => 1.0,
        }
    }

    /// The peak rate over that of bf16.
    pub fn peak(self, gpu: &Gpu) -> f64 {
        if self == Self::Fp8 && gpu.has_fp8 { 2.0 } else { 1.0 }
    }
}

/// The FLOP/s that one GPU's kernels reach.
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    /// On endless matrices, in the job's precision.
    pub matrices: f64,
    /// The same in bf16.
    pub plain_matrices: f64,
    /// Always in bf16.
    pub attention: f64,
}

impl Rates {
    pub fn new(gpu: &Gpu, precision: Precision, software: Software, constants: &Training) -> Self {
        let plain_matrices = gpu.flops() * constants.matrix_share(gpu.generation);
        let attention_share = match software {
            Software::Tuned => constants.tuned_attention,
            Software::Stock => constants.stock_attention,
        };
        Self {
            matrices: plain_matrices * precision.peak(gpu).min(constants.fp8_speed),
            plain_matrices,
            attention: plain_matrices * attention_share,
        }
    }
}
