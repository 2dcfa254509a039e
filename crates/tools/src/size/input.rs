//! The inputs of `size`.

use fabricalc_kit::field::{Accepts, Field, Place};
use fabricalc_kit::inputs;

use super::export::Export;
use crate::inputs::cluster::ClusterInput;
use crate::inputs::parts::PartsInput;

inputs! {
    pub struct Input {
        ..cluster: ClusterInput,
        ..parts: PartsInput,
        /// A switch whose ports to show, such as leaf0, spine12 or core3.
        switch: Option<String> =
            Field::new("Show the ports of", Accepts::Text, "none").optional().at(Place::Figure),
        /// Print this file in place of the report.
        export: Option<Export> =
            Field::choice::<Export>("Export", "none").optional().at(Place::Command),
    }
}
