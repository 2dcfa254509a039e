//! The inputs of `train`, most of which other tools share.

use fabricalc_cluster::description::Description;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Accepts, Field};
use fabricalc_kit::inputs;
use fabricalc_model::read::Unit;

use crate::fabric::subject::FailInput;
use crate::inputs::cluster::ClusterInput;
use crate::inputs::job::{JobInput, SCHEDULE};
use crate::inputs::timing::TimingInput;

pub const TOOL: &str = "train";

const MEASURED: &str = "Your own measurement";

inputs! {
    pub struct Input {
        ..cluster: ClusterInput,
        ..job: JobInput,
        ..timing: TimingInput,
        ..fail: FailInput,
        /// The tokens to train on, such as 300B or 15T.
        tokens: f64 = Field::number("Tokens to train on", Unit::Tokens, 1e6, 1e16, "1T").under(SCHEDULE),
        /// A step that you timed, to which every prediction is then scaled.
        measured_step_s: Option<f64> =
            Field::number("Measured step", Unit::Plain("s"), 1e-3, 1e6, "none").optional().under(MEASURED),
        /// The link of the training scenario that you timed; by default this one.
        measured_on: Option<String> = Field::new("Measured on", Accepts::OwnLink, "this").optional().under(MEASURED),
    }
}

impl Input {
    pub fn description(&self) -> Description {
        let description = self.cluster.description();
        Description { gpu: self.timing.gpu.applied_to(description.gpu), ..description }
    }

    pub fn note_unused(&self, context: &mut Context) {
        self.job.note_unused(context);
        if self.measured_step_s.is_none() {
            context.ignores(&["measured-on"], "no measured step is given");
        }
    }
}
