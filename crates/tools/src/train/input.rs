//! The inputs of `train`, all of which other tools share.

use fabricalc_kit::inputs;

use crate::fabric::subject::FailInput;
use crate::inputs::cluster::ClusterInput;
use crate::inputs::job::{JobInput, TimingInput};

inputs! {
    pub struct Input {
        ..cluster: ClusterInput,
        ..job: JobInput,
        ..timing: TimingInput,
        ..fail: FailInput,
    }
}
