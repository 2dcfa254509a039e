//! The inputs that say how fast a GPU computes, which training and inference share.

use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::view::View;
use fabricalc_model::gpu::Gpu;
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use fabricalc_model::units::Bytes;

const FIGURES: &str = "GPU figures";

inputs! {
    pub struct GpuFigures: Shared {
        /// Peak dense bf16 arithmetic; by default the GPU's nominal figure.
        tflops: Option<f64> = Field::number("Peak", Unit::Plain("TFLOP/s"), 0.1, 1e6, "auto")
            .optional()
            .under(FIGURES),
        /// Memory on one GPU; by default its nominal figure.
        memory: Option<Bytes> = Field::size("Memory", "auto").optional().under(FIGURES),
        /// The share of peak arithmetic reached while computing: your assumption.
        utilisation: f64 =
            Field::number("Compute utilisation", Unit::Fraction, 0.01, 1.0, "0.5").under(FIGURES),
    }
}

impl GpuFigures {
    pub fn applied_to(&self, gpu: Gpu) -> Gpu {
        Gpu {
            tflops: self.tflops.unwrap_or(gpu.tflops),
            memory: self.memory.unwrap_or(gpu.memory),
            ..gpu
        }
    }

    pub fn show_in_use(gpu: &Gpu, view: &mut View) {
        view.uses("tflops", show::number(gpu.tflops));
        view.uses("memory", gpu.memory);
    }
}
