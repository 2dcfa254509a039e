//! The three predictions that have met measurements, and how each has fared.

use fabricalc_model::fit::BANDS;
use fabricalc_model::fit::constants::Band;
use fabricalc_model::{choices, stats};
use serde::Serialize;

use crate::evidence::{Comparison, Trial};
use crate::{inference, predict, train};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Training,
    Inference,
    Collectives,
}

choices!(Subject {
    Training: "training" "Training step",
    Inference: "inference" "Time per output token",
    Collectives: "collectives" "Collectives",
});

#[derive(Serialize)]
pub struct Score {
    pub runs: usize,
    pub sources: usize,
    pub fitted: Errors,
    pub left_out: Errors,
    pub band: Band,
}

/// Of the errors' sizes.
#[derive(Serialize)]
pub struct Errors {
    pub median: f64,
    pub p90: f64,
}

impl Errors {
    pub fn of(errors: impl Iterator<Item = f64>) -> Self {
        let sizes: Vec<f64> = errors.map(f64::abs).collect();
        let at = |share| stats::quantile(&sizes, share).expect("there are runs");
        Self { median: at(0.5), p90: at(0.9) }
    }
}

impl Subject {
    pub fn trials(self) -> &'static [Trial] {
        match self {
            Self::Training => &train::measured::TRIALS,
            Self::Inference => &inference::measured::TRIALS,
            Self::Collectives => &predict::measured::TRIALS,
        }
    }

    pub fn score(self) -> Score {
        let quoted = self.trials().iter().filter(|trial| trial.is_quoted);
        let runs: Vec<Comparison> = quoted.map(Trial::compare).collect();
        Score {
            runs: runs.len(),
            sources: runs.chunk_by(|a, b| a.source == b.source).count(),
            fitted: Errors::of(runs.iter().map(|run| run.error)),
            left_out: Errors::of(runs.iter().map(|run| run.left_out_error)),
            band: match self {
                Self::Training => BANDS.training,
                Self::Inference => BANDS.serving,
                Self::Collectives => BANDS.collectives,
            },
        }
    }
}
