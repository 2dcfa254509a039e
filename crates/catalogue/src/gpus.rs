//! GPUs. The figures are the makers' nominal ones, rounded. The arithmetic and memory figures were
//! recalled and have not been checked against the documents named, so the tools let a user replace
//! them.

use fabricalc_model::gpu::Generation::{Ampere, Blackwell, Hopper, Instinct};
use fabricalc_model::gpu::{Generation, Gpu};
use fabricalc_model::units::{Bytes, Gbs};

/// Name, generation, `[TFLOP/s, GB, memory GB/s, scale-up GB/s]`, peers in a mesh, and source.
#[rustfmt::skip]
pub const GPUS: &[Gpu] = &[
    row("A100",   Ampere,    [ 312.0,  80.0, 2000.0, 300.0], None,    "NVIDIA A100 datasheet"),
    row("H100",   Hopper,    [ 989.0,  80.0, 3350.0, 450.0], None,    "NVIDIA H100 datasheet"),
    row("H200",   Hopper,    [ 989.0, 141.0, 4800.0, 450.0], None,    "NVIDIA H200 datasheet"),
    row("GH200",  Hopper,    [ 989.0,  96.0, 4000.0, 450.0], Some(3), "NVIDIA GH200 datasheet"),
    row("B200",   Blackwell, [2250.0, 180.0, 8000.0, 900.0], None,    "NVIDIA B200 datasheet"),
    row("B300",   Blackwell, [2250.0, 288.0, 8000.0, 900.0], None,    "NVIDIA B300 datasheet"),
    row("GB200",  Blackwell, [2500.0, 186.0, 8000.0, 900.0], None,    "NVIDIA GB200 datasheet"),
    row("GB300",  Blackwell, [2500.0, 288.0, 8000.0, 900.0], None,    "NVIDIA GB300 NVL72 datasheet"),
    row("MI300X", Instinct,  [1307.0, 192.0, 5300.0, 448.0], Some(7), "AMD MI300X datasheet"),
    row("MI325X", Instinct,  [1307.0, 256.0, 6000.0, 448.0], Some(7), "AMD MI325X datasheet"),
    row("MI350X", Instinct,  [2300.0, 288.0, 8000.0, 535.5], Some(7), "AMD MI350X datasheet"),
    row("MI355X", Instinct,  [2500.0, 288.0, 8000.0, 535.5], Some(7), "AMD MI355X datasheet"),
];

pub fn named(name: &str) -> Option<Gpu> {
    GPUS.iter().find(|gpu| gpu.name == name).copied()
}

/// The GPU in a driver's name for it, such as `NVIDIA A100-SXM4-80GB`.
pub fn within(name: &str) -> Option<Gpu> {
    name.split([' ', '-', '_']).find_map(named)
}

/// Whether a driver's name is of a PCIe card, which lacks the scale-up links of its namesake.
pub fn is_card(name: &str) -> bool {
    name.split([' ', '-', '_']).any(|word| matches!(word, "PCIe" | "PCIE" | "NVL"))
}

const fn row(
    name: &'static str,
    generation: Generation,
    [tflops, memory_gb, memory_gbs, scale_up_gbs]: [f64; 4],
    mesh_peers: Option<u32>,
    source: &'static str,
) -> Gpu {
    Gpu {
        name,
        generation,
        tflops,
        memory: Bytes(memory_gb * 1e9),
        memory_rate: Gbs(memory_gbs),
        scale_up: Gbs(scale_up_gbs),
        mesh_peers,
        source,
    }
}
