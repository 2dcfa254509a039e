//! Measured runs as a tool sees them: what it predicts for each, and which are nearest to a case.

use fabricalc_catalogue::measured::Run;
use fabricalc_figures::drawing::Action;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::link;
use fabricalc_kit::view::{Annotate, Table, View};
use fabricalc_model::fit::FITTED;
use fabricalc_model::fit::constants::Constants;
use fabricalc_model::gpu::Gpu;
use fabricalc_model::show;
use serde::Serialize;

const NEAREST: usize = 3;

pub type Predictor = Box<dyn Fn(&Constants) -> f64 + Send + Sync>;

/// A measured run, and the model's account of it.
pub struct Trial {
    pub run: &'static Run,
    pub link: String,
    pub description: String,
    /// Where it lies among all cases. A difference of 1 in any of these counts alike, and is about
    /// a doubling.
    pub traits: Vec<f64>,
    /// Whether the figures that are quoted for the model count it.
    pub is_quoted: bool,
    pub predict: Predictor,
}

/// An error is predicted over measured, less 1.
#[derive(Serialize)]
pub struct Comparison {
    pub run: String,
    pub source: &'static str,
    pub reference: &'static str,
    pub measured_s: f64,
    pub predicted_s: f64,
    pub error: f64,
    /// With the model fitted to the other sources alone.
    pub left_out_error: f64,
    pub link: String,
}

/// The link that opens a run in a tool, and what that gives the tool.
pub fn open<I: Inputs>(tool: &str, run: &Run) -> (String, I) {
    let form = link::form_of(I::fields(), &format!("#/{tool}?{}", run.inputs));
    let values = form.values().expect("each run opens, as a test shows");
    (link::write(tool, &form), I::from_values(&values))
}

/// The traits of a GPU. Another generation counts as a few doublings of anything else.
pub fn gpu_traits(gpu: &Gpu) -> [f64; 3] {
    let is_meshed = f64::from(gpu.mesh_peers.is_some());
    [2.0 * gpu.tflops.log2(), gpu.memory_rate.0.log2(), 3.0 * is_meshed]
}

impl Trial {
    pub fn compare(&self) -> Comparison {
        let (run, predicted_s) = (self.run, (self.predict)(&FITTED));
        Comparison {
            run: self.description.clone(),
            source: run.source.name,
            reference: run.source.reference,
            measured_s: run.seconds,
            predicted_s,
            error: predicted_s / run.seconds - 1.0,
            left_out_error: run.left_out_s / run.seconds - 1.0,
            link: self.link.clone(),
        }
    }
}

pub fn nearest(trials: &[Trial], traits: &[f64]) -> Vec<Comparison> {
    let distance = |trial: &Trial| -> f64 {
        trial.traits.iter().zip(traits).map(|(a, b)| (a - b).abs()).sum()
    };
    let mut trials: Vec<&Trial> = trials.iter().collect();
    trials.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    trials.into_iter().take(NEAREST).map(Trial::compare).collect()
}

/// `of` is the Accuracy page's name for this kind of run.
pub fn present_nearest(nearest: &[Comparison], of: &str, view: &mut View) {
    view.table("The nearest measured runs", table(nearest))
        .caption(
            "The error is our time against the published one. The model was fitted to these runs, \
             so the fairer figure is the second, with the run's source left out of the fit.",
        )
        .open("See every measured run", "accuracy", &[("of", of.into())]);
}

pub fn table(comparisons: &[Comparison]) -> Table {
    let mut table = Table::new(&["Run", "Error", "Left out", "Measured", "Source"]);
    for own in comparisons {
        let row = table.row([
            own.run.clone(),
            signed(own.error),
            signed(own.left_out_error),
            show::seconds(own.measured_s),
            own.source.into(),
        ]);
        row.actions = vec![Action::Open { link: own.link.clone() }];
    }
    table
}

pub fn signed(error: f64) -> String {
    match (error * 100.0).round() {
        0.0 => "0%".into(),
        percent if percent > 0.0 => format!("+{percent}%"),
        percent => format!("−{}%", -percent),
    }
}

/// Two times that are only roughly known.
pub fn band([low_s, high_s]: [f64; 2]) -> String {
    format!("{} to {}", show::rough_seconds(low_s), show::rough_seconds(high_s))
}
