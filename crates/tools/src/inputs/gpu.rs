//! The inputs that say how fast a GPU computes, which training and inference share.

use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::view::View;
use fabricalc_model::gpu::Gpu;
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use fabricalc_model::software::{Precision, Software};
use fabricalc_model::units::Bytes;

pub const SOFTWARE: &str = "Precision and software";
pub const OVERRIDES: &str = "In place of the model";

inputs! {
    pub struct GpuFigures: Shared {
        /// The type in which matrices are multiplied. For serving, also that of the weights and the
        /// cache.
        precision: Precision = Field::choice::<Precision>("Precision", "bf16").under(SOFTWARE),
        /// Tuned is a GPU or cloud vendor's own recipe; stock is a framework as it comes.
        software: Software = Field::choice::<Software>("Software", "tuned").under(SOFTWARE),
        /// Peak dense bf16 arithmetic; by default the GPU's nominal figure.
        tflops: Option<f64> = Field::number("Peak", Unit::Plain("TFLOP/s"), 0.1, 1e6, "auto")
            .optional()
            .under(OVERRIDES),
        /// Memory on one GPU; by default what its driver reports.
        memory: Option<Bytes> = Field::size("Memory", "auto").optional().under(OVERRIDES),
        /// The share of the precision's peak that is reached while computing; by default it is
        /// worked out from the matrices.
        utilisation: Option<f64> = share("Compute utilisation", 0.01).in_first_links("0.5"),
    }
}

/// A share that the fitted model works out unless the user gives it.
pub const fn share(label: &'static str, least: f64) -> Field {
    Field::number(label, Unit::Fraction, least, 1.0, "auto").optional().under(OVERRIDES)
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
