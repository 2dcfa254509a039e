//! Nominal figures for each GPU's arithmetic and memory. They are rounded, and the tools let a user replace them.

use crate::collective::Gpu;

#[derive(Clone, Copy, Debug)]
pub struct Accelerator {
    /// Dense bf16.
    pub tflops: f64,
    pub memory_bytes: f64,
    pub memory_gbs: f64,
}

impl Accelerator {
    pub fn of(gpu: Gpu) -> Self {
        let (tflops, memory_gb, memory_gbs) = match gpu {
            Gpu::A100 => (312.0, 80.0, 2000.0),
            Gpu::H100 => (989.0, 80.0, 3350.0),
            Gpu::H200 => (989.0, 141.0, 4800.0),
            Gpu::GH200 => (989.0, 96.0, 4000.0),
            Gpu::B200 => (2250.0, 180.0, 8000.0),
            Gpu::B300 => (2250.0, 288.0, 8000.0),
            Gpu::GB200 => (2500.0, 186.0, 8000.0),
            Gpu::MI300X => (1307.0, 192.0, 5300.0),
            Gpu::MI325X => (1307.0, 256.0, 6000.0),
            Gpu::MI350X => (2300.0, 288.0, 8000.0),
            Gpu::MI355X => (2500.0, 288.0, 8000.0),
        };
        Self { tflops, memory_bytes: memory_gb * 1e9, memory_gbs }
    }
}
