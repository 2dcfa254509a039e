//! `accuracy`: the predictions against every published run that they are fitted to.

pub mod subject;
mod view;

use fabricalc_kit::context::Context;
use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::choice::Choice;

use self::subject::{Score, Subject};
use crate::evidence::{Comparison, Trial};

inputs! {
    pub struct Input {
        /// The prediction whose runs are shown.
        of: Subject = Field::choice::<Subject>("Prediction", "training"),
    }
}

pub struct Accuracy {
    scores: Vec<(Subject, Score)>,
    runs: Vec<Comparison>,
}

impl Tool for Accuracy {
    type Input = Input;

    const ABOUT: About = About {
        name: "accuracy",
        title: "Accuracy",
        question: Question::Predict,
        summary: "How far are the predictions from measured runs?",
        examples: &["--of collectives"],
        files: None,
        codes: &[],
    };

    fn run(input: &Input, _: &mut Context) -> Result<Self, Refusal> {
        Ok(Self {
            scores: Subject::ALL.iter().map(|&subject| (subject, subject.score())).collect(),
            runs: input.of.trials().iter().map(Trial::compare).collect(),
        })
    }

    fn results(&self) -> Results {
        let mut results = Results::default();
        for (subject, score) in &self.scores {
            results = results.modelled(subject.name(), score);
        }
        results.modelled("runs", &self.runs)
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(input.of, &self.scores, &self.runs, view);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }
}
