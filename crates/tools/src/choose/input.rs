//! The inputs of `choose`, and the jobs that they make.

use fabricalc_cluster::choice::standings::Limits;
use fabricalc_cluster::training::request::Open;
use fabricalc_kit::field::{Accepts, Field, Place, Sharing};
use fabricalc_kit::inputs;
use fabricalc_kit::values::Values;
use fabricalc_model::read::Unit;
use fabricalc_model::units::{Dollars, Watts};

use crate::inputs::cluster::ClusterInput;
use crate::inputs::failures::{RisksInput, YearsInput};
use crate::inputs::job::JobInput;
use crate::inputs::purchase::PurchaseInput;
use crate::inputs::timing::TimingInput;

pub const PARALLEL: &str = "Parallel layout";
const SEARCH: &str = "More jobs, and what may change";

const fn degree(label: &'static str, most: u32, name: &'static str) -> Field {
    Field::count(label, 1, most, "auto")
        .optional()
        .sharing(Sharing::StandsFor(name))
        .under(PARALLEL)
}

const fn further_job(label: &'static str) -> Field {
    Field::new(label, Accepts::Text, "none").optional().under(SEARCH)
}

const fn may_change(label: &'static str) -> Field {
    Field::new(label, Accepts::Flag, "on").under(SEARCH)
}

inputs! {
    pub struct Input {
        ..cluster: ClusterInput,
        ..job: JobInput,
        ..timing: TimingInput,
        ..purchase: PurchaseInput,
        ..risks: RisksInput,
        ..years: YearsInput,
        /// Tensor parallelism; by default the best for each design.
        tp: Option<u32> = degree("Tensor (TP)", 1024, "tp"),
        /// Context parallelism; by default the best for each design.
        cp: Option<u32> = degree("Context (CP)", 1024, "cp"),
        /// Pipeline stages; by default the best for each design.
        pp: Option<u32> = degree("Pipeline (PP)", 1024, "pp"),
        /// Expert parallelism; by default the best, or 1 if the other three are given.
        ep: Option<u32> = degree("Expert (EP)", 4096, "ep"),
        /// The most that a step may lengthen against the design given. With none, as by default
        /// under another limit, the quickest design wins.
        within: Option<f64> =
            Field::number("Step longer by", Unit::Fraction, 0.0, 1.0, "3%").or("none").derived_word(without_step_limit),
        /// The most that the compute fabric may cost.
        budget: Option<Dollars> = Field::number("Budget", Unit::Dollars, 0.0, 1e12, "none").optional(),
        /// The most that it may typically draw.
        power_kw: Option<f64> = Field::number("Power", Unit::Plain("kW"), 0.0, 1e9, "none").optional(),
        /// Another job that must keep the limit: a model, such as deepseek-v3, or a Training link.
        job_b: Option<String> = further_job("Second job"),
        /// A third.
        job_c: Option<String> = further_job("Third job"),
        /// Try dragonflies and tori, as well as fat-trees.
        other_families: bool = may_change("Other families"),
        /// Try the catalogue's other switches for this network.
        other_switches: bool = may_change("Other switches"),
        /// Try other numbers of planes, and splitting each port between two.
        other_planes: bool = may_change("Other planes"),
        /// The design to show, by its number in the report; by default the choice.
        show: Option<u32> = Field::count("Show design", 1, 100_000, "auto").optional().at(Place::Figure),
    }
}

fn without_step_limit(values: &Values) -> Option<&'static str> {
    ["budget", "power_kw"].iter().any(|name| values.get::<f64>(name).is_some()).then_some("none")
}

impl Input {
    pub fn limits(&self) -> Limits {
        Limits {
            within: self.within,
            budget: self.budget,
            power: self.power_kw.map(|kw| Watts(1000.0 * kw)),
        }
    }

    pub fn open(&self) -> Open {
        let [tp, cp, pp] = [self.tp, self.cp, self.pp].map(|degree| degree.is_none());
        Open { tp, cp, pp, ep: self.ep.is_none() && (tp || cp || pp) }
    }
}
