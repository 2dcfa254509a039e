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
    /// Its letter.
    pub name: &'static str,
    /// What the user calls it, or else the letter.
    pub label: String,
    /// Its inputs, which are the designer's.
    pub form: Form,
    /// As it was described, whichever GPU it is timed with.
    pub hardware: Hardware,
    pub entry: Entry,
}

/// For the start of a sentence.
pub fn title(letter: &str, label: &str) -> String {
    if label == letter { format!("Design {letter}") } else { label.to_owned() }
}

impl Pinned {
    pub fn title(&self) -> String {
        title(self.name, &self.label)
    }

    pub fn step_s(&self) -> Option<f64> {
        self.entry.training.as_ref().and_then(Outcome::step_s)
    }

    pub fn tokens_per_s(&self) -> Option<f64> {
        self.entry.training.as_ref().and_then(Outcome::tokens_per_s)
    }

    pub fn fits_in_memory(&self) -> bool {
        self.entry.training.as_ref().is_some_and(|outcome| outcome.memory.fits)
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
                   "label": self.label,
                   "link": link::write(Size::ABOUT.name, &self.form),
                   "size": size,
                   "gpu": self.timed_gpu(),
                   "batch": self.batch(),
                   "step_s": self.step_s(),
                   "tokens_per_s": self.tokens_per_s(),
                   "throughput_fraction": self.entry.healthy_throughput,
                   "worst_failure": self.entry.worst_failure,
        "goodput_fraction": self.entry.goodput,
        "tokens_per_dollar": self.entry.tokens_per_dollar,
               })
    }
}
