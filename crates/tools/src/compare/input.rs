//! The inputs of `compare`, and the designs that they name.

use fabricalc_cluster::description::Description;
use fabricalc_kit::field::{Accepts, Field, Place};
use fabricalc_kit::form::Form;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::{inputs, link};

use fabricalc_model::show;

use crate::inputs::cluster::{followed_design, gpu_field, gpu_named};
use crate::inputs::failures::{RisksInput, YearsInput};
use crate::inputs::job::JobInput;
use crate::inputs::timing::TimingInput;
use crate::size;

/// The second example has this oversubscription, unless the first is already tapered.
const EXAMPLE_RATIO: &str = "3";

const fn design(label: &'static str) -> Field {
    Field::new(label, Accepts::Link, "none").optional().at(Place::Pin)
}

const fn name(label: &'static str, of: &'static str) -> Field {
    Field::new(label, Accepts::Text, "unnamed").optional().at(Place::PinName(of))
}

inputs! {
    pub struct Input {
        ..job: JobInput,
        ..timing: TimingInput,
        ..risks: RisksInput,
        ..years: YearsInput,
        /// The link of the design that the others are set against.
        a: Option<String> = design("Design A"),
        /// The link of another design.
        b: Option<String> = design("Design B"),
        /// The link of a third.
        c: Option<String> = design("Design C"),
        /// The link of a fourth.
        d: Option<String> = design("Design D"),
        /// What to call design A.
        a_name: Option<String> = name("Name of A", "a"),
        /// What to call design B.
        b_name: Option<String> = name("Name of B", "b"),
        /// What to call design C.
        c_name: Option<String> = name("Name of C", "c"),
        /// What to call design D.
        d_name: Option<String> = name("Name of D", "d"),
        /// The GPU that every design is timed with; by default the first design's.
        gpu: Option<String> = gpu_field("auto").optional(),
        /// Time each design with its own GPU, which compares the GPUs as well as the fabrics.
        own_gpus: bool = Field::new("Each with its own GPU", Accepts::Flag, "off"),
        /// A link to the design that the examples are made from, while none is pinned.
        design: Option<String> = followed_design(),
    }
}

impl Input {
    pub fn has_pins(&self) -> bool {
        self.pins().iter().any(|(_, link)| link.is_some())
    }

    /// Each design's letter and its inputs: those that are pinned, or else two examples.
    pub fn designs(&self) -> Vec<(&'static str, Form)> {
        let form = |link: &str| link::form_of(size::input::Input::fields(), link);
        if self.has_pins() {
            return self
                .pins()
                .into_iter()
                .filter_map(|(name, link)| Some((name, form(link.as_ref()?))))
                .collect();
        }
        let first = form(self.design.as_deref().unwrap_or_default());
        let is_tapered =
            first.values().is_ok_and(|values| values.get::<f64>("oversubscription") > Some(1.0));
        let mut second = first.clone();
        let ratio = second.field("oversubscription").expect("it is an input of size");
        second.put(ratio, Some(if is_tapered { "1" } else { EXAMPLE_RATIO }));
        vec![("A", first), ("B", second)]
    }

    /// What the user calls the design with this letter, or else the letter.
    pub fn label(&self, letter: &str) -> String {
        let names = [&self.a_name, &self.b_name, &self.c_name, &self.d_name];
        let mut named = self.pins().into_iter().zip(names);
        let name = named.find(|((own, link), _)| *own == letter && link.is_some());
        name.and_then(|(_, name)| name.as_deref()).map_or(letter.into(), show::one_line)
    }

    /// A design with the GPU that it is to be timed with. `first` is the first design.
    pub fn with_gpu(&self, own: &Description, first: &Description) -> Description {
        let (gpu, custom_scale_up) = match &self.gpu {
            _ if self.own_gpus => (own.gpu, own.custom_scale_up),
            Some(name) => (gpu_named(name), None),
            None => (first.gpu, first.custom_scale_up),
        };
        Description { gpu: self.timing.gpu.applied_to(gpu), custom_scale_up, ..own.clone() }
    }

    fn pins(&self) -> [(&'static str, &Option<String>); 4] {
        [("A", &self.a), ("B", &self.b), ("C", &self.c), ("D", &self.d)]
    }
}
