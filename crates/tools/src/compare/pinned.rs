//! One design of a comparison.

use fabricalc_cluster::comparison::Entry;
use fabricalc_cluster::hardware::Hardware;
use fabricalc_cluster::training::outcome::Outcome;
use fabricalc_kit::form::Form;
use fabricalc_kit::link;
use fabricalc_kit::tool::Tool;
use serde_json::{Value, json};

use crate::size::{self, Size};

pub struct Pinned {
    pub name: &'static str,
    /// Its inputs, which are the designer's.
    pub form: Form,
    /// As it was described, whichever GPU it is timed with.
    pub hardware: Hardware,
    pub entry: Entry,
}

impl Pinned {
    pub fn step_s(&self) -> Option<f64> {
        self.entry.training.as_ref().and_then(Outcome::step_s)
    }

    pub fn tokens_per_s(&self) -> Option<f64> {
        self.entry.training.as_ref().and_then(Outcome::tokens_per_s)
    }

    pub fn batch(&self) -> Option<u32> {
        self.entry.training.as_ref().map(|outcome| outcome.job.batch)
    }

    pub fn timed_gpu(&self) -> &'static str {
        self.entry.sizing.cluster.hardware.gpu.name
    }

    /// The figures of the job are `null` where it does not fit the design.
    pub fn json(&self) -> Value {
        let (mut size, _) = size::results(&self.entry.sizing).into_json();
        size["hardware"] = self.hardware.to_string().into();
        json!({
            "name": self.name,
            "link": link::write(Size::ABOUT.name, &self.form),
            "size": size,
            "gpu": self.timed_gpu(),
            "batch": self.batch(),
            "step_s": self.step_s(),
            "tokens_per_s": self.tokens_per_s(),
            "worst_failure": self.entry.worst_failure,
        })
    }
}
