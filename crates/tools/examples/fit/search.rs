//! Finding the constants with the least loss, by Hooke and Jeeves's pattern search. It needs no
//! gradient, which the models' minima and maxima would not give.

use fabricalc_model::fit::constants::Adjustable;

/// The factors by which a constant is moved, coarsest first.
const STEPS: [f64; 4] = [1.3, 1.1, 1.03, 1.01];

/// How firmly a constant is held to its starting value, against the mean loss of a run.
const PULL: f64 = 0.02;

/// Smaller gains than this are rounding.
const GAIN: f64 = 1e-7;

pub fn best<T: Adjustable>(misfit: &dyn Fn(T) -> f64) -> T {
    let loss = |values: &[f64]| {
        let mut pull = 0.0;
        for (value, constant) in values.iter().zip(T::CONSTANTS) {
            if *value > constant.most {
                return f64::INFINITY;
            }
            pull += PULL * (value / constant.start).ln().powi(2);
        }
        misfit(T::from_values(values)) + pull
    };
    let mut best: Vec<f64> = T::CONSTANTS.iter().map(|constant| constant.start).collect();
    let mut least = loss(&best);
    for step in STEPS {
        let mut from = best.clone();
        loop {
            let (found, found_loss) = explore(from.clone(), step, &loss);
            if found_loss < least - GAIN {
                // What has just helped is tried again, in all the constants at once.
                from = found.iter().zip(&best).map(|(now, was)| now * now / was).collect();
                (best, least) = (found, found_loss);
            } else if from == best {
                break;
            } else {
                from.clone_from(&best);
            }
        }
    }
    let rounded = |value: &f64| format!("{value:.2e}").parse().expect("a number reads back");
    T::from_values(&best.iter().map(rounded).collect::<Vec<f64>>())
}

/// Moves each constant in turn, where that helps.
fn explore(mut values: Vec<f64>, step: f64, loss: &dyn Fn(&[f64]) -> f64) -> (Vec<f64>, f64) {
    let mut least = loss(&values);
    for place in 0..values.len() {
        for factor in [step, step.recip()] {
            let mut tried = values.clone();
            tried[place] *= factor;
            let tried_loss = loss(&tried);
            if tried_loss < least - GAIN {
                (values, least) = (tried, tried_loss);
                break;
            }
        }
    }
    (values, least)
}
