//! GPUs. The figures are the makers' nominal ones, rounded, and memory is what the driver reports,
//! which is mostly the marketed size in GiB. Arithmetic, memory bandwidth and the memory of AMD's
//! parts and of the cards were recalled and have not been checked against the documents named, so
//! the tools let a user replace them.

use fabricalc_model::gpu::Generation::{Ampere, Blackwell, Hopper, Instinct, Tpu};
use fabricalc_model::gpu::{Generation, Gpu};
use fabricalc_model::units::{Bytes, Gbs};

/// Name, generation, `[TFLOP/s, GB, memory GB/s, scale-up GB/s]`, peers in a mesh, and source.
///
/// No run on Ada has been fitted. Its cards take Hopper's constants, whose share of peak is also
/// that of a GPU held back by its power.
#[rustfmt::skip]
pub const GPUS: &[Gpu] = &[
    row("A100",   Ampere,    [ 312.0,  85.9, 2000.0, 300.0], None,    "NVIDIA A100 datasheet"),
    row("H100",   Hopper,    [ 989.0,  85.5, 3350.0, 450.0], None,    "NVIDIA H100 datasheet"),
    row("H800",   Hopper,    [ 989.0,  85.5, 3350.0, 200.0], None,    "NVIDIA H800 datasheet"),
    row("H200",   Hopper,    [ 989.0, 151.4, 4800.0, 450.0], None,    "NVIDIA H200 datasheet"),
    row("GH200",  Hopper,    [ 989.0, 102.6, 4000.0, 450.0], Some(3), "NVIDIA GH200 datasheet"),
    row("B200",   Blackwell, [2250.0, 193.3, 8000.0, 900.0], None,    "NVIDIA B200 datasheet"),
    row("B300",   Blackwell, [2250.0, 288.4, 8000.0, 900.0], None,    "NVIDIA B300 datasheet"),
    row("GB200",  Blackwell, [2500.0, 198.7, 8000.0, 900.0], None,    "NVIDIA GB200 datasheet"),
    row("GB300",  Blackwell, [2500.0, 288.4, 8000.0, 900.0], None,    "NVIDIA GB300 NVL72 datasheet"),
    row("MI300X", Instinct,  [1307.0, 206.1, 5300.0, 448.0], Some(7), "AMD MI300X datasheet"),
    row("MI325X", Instinct,  [1307.0, 274.9, 6000.0, 448.0], Some(7), "AMD MI325X datasheet"),
    row("MI350X", Instinct,  [2300.0, 309.2, 8000.0, 535.5], Some(7), "AMD MI350X datasheet"),
    row("MI355X", Instinct,  [2500.0, 309.2, 8000.0, 535.5], Some(7), "AMD MI355X datasheet"),
    card("A100-PCIe",    Ampere,    [312.0,  85.9, 1935.0, 32.0], "NVIDIA A100 datasheet"),
    card("H100-PCIe",    Hopper,    [756.0,  85.5, 2000.0, 64.0], "NVIDIA H100 PCIe product brief"),
    card("L4",           Hopper,    [121.0,  24.2,  300.0, 32.0], "NVIDIA L4 datasheet"),
    card("L40S",         Hopper,    [362.0,  48.3,  864.0, 32.0], "NVIDIA L40S datasheet"),
    card("RTX-PRO-6000", Blackwell, [500.0, 102.6, 1597.0, 64.0], "NVIDIA RTX PRO 6000 Server Edition datasheet"),
];

/// Those of published systems, on which no run has been fitted. They can be designed with, and no
/// log is judged against them. A TPU's scale-up links are the two that stay in its node.
#[rustfmt::skip]
pub const UNFITTED: &[Gpu] = &[
    Gpu { has_fp8: false, ..row("MI250X", Instinct, [383.0, 137.4, 3277.0, 300.0], Some(3), "AMD MI250X datasheet") },
    row("TPU-v4",  Tpu, [275.0,  34.4, 1200.0, 100.0], None, "https://cloud.google.com/tpu/docs/v4"),
    row("TPU-v5p", Tpu, [459.0, 102.0, 2765.0, 200.0], None, "https://docs.cloud.google.com/tpu/docs/v5p"),
];

pub fn named(name: &str) -> Option<Gpu> {
    GPUS.iter().chain(UNFITTED).find(|gpu| gpu.name == name).copied()
}

/// The GPU in a driver's name for it, such as `NVIDIA A100-SXM4-80GB`. A card comes before its
/// namesake.
pub fn within(name: &str) -> Option<Gpu> {
    let has_word =
        |word: &str| name.split([' ', '-', '_']).any(|own| own.eq_ignore_ascii_case(word));
    GPUS.iter().rfind(|gpu| gpu.name.split('-').all(has_word)).copied()
}

/// Whether a driver's name is of a PCIe card, which lacks the scale-up links of any namesake.
pub fn is_card(name: &str) -> bool {
    within(name).is_some_and(|gpu| gpu.is_card)
        || name.split([' ', '-', '_']).any(|word| matches!(word, "PCIe" | "PCIE" | "NVL"))
}

const fn card(
    name: &'static str,
    generation: Generation,
    figures: [f64; 4],
    source: &'static str,
) -> Gpu {
    Gpu { is_card: true, ..row(name, generation, figures, None, source) }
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
        has_fp8: !matches!(generation, Ampere | Tpu),
        memory: Bytes(memory_gb * 1e9),
        memory_rate: Gbs(memory_gbs),
        scale_up: Gbs(scale_up_gbs),
        mesh_peers,
        is_card: false,
        source,
    }
}
