//! `cargo xtask fit`: fits the models' constants to the catalogue's measured runs, scores the fit
//! with each source left out, and writes both into the source.

mod search;

use std::fmt::Write;
use std::path::PathBuf;
use std::{fs, io};

use fabricalc_model::choice::Choice;
use fabricalc_model::fit::FITTED;
use fabricalc_model::fit::constants::{Adjustable, Band, Constants};
use fabricalc_model::stats;
use fabricalc_tools::accuracy::subject::{Errors, Subject};
use fabricalc_tools::evidence::Trial;

/// An error much larger than this counts for little more, so that a run on immature software does
/// not drag the fit.
const USUAL_ERROR: f64 = 0.1;

fn main() -> io::Result<()> {
    // Each model builds on those before it.
    let mut all = FITTED;
    let collectives =
        fit(Subject::Collectives, "collectives", &mut all, |all| &mut all.collectives)?;
    let training = fit(Subject::Training, "training", &mut all, |all| &mut all.training)?;
    let serving = fit(Subject::Inference, "serving", &mut all, |all| &mut all.serving)?;

    let mut source = String::from(
        "//! Written by `cargo xtask fit`. Do not edit.\n\n\
         use super::constants::{AtScale, Band, Bands, Constants, Serving, Training};\n\n",
    );
    _ = writeln!(
        source,
        "pub const FITTED: Constants = {all:#?};\n\npub const BANDS: Bands = Bands {{"
    );
    for (name, band) in [("collectives", collectives), ("training", training), ("serving", serving)]
    {
        _ = writeln!(source, "    {name}: {band:?},");
    }
    fs::write(in_crates("model/src/fit/fitted.rs"), source + "};\n")
}

/// Fits one part of the constants, and notes in its table what each run is given when its source
/// is left out. Returns the band.
fn fit<T: Adjustable>(
    subject: Subject,
    table: &str,
    all: &mut Constants,
    part: fn(&mut Constants) -> &mut T,
) -> io::Result<Band> {
    let (trials, others) = (subject.trials(), *all);
    let with = |own: T| {
        let mut constants = others;
        *part(&mut constants) = own;
        constants
    };
    let fitted_to = |runs: Vec<&Trial>| with(search::best(&|own| misfit(&runs, &with(own))));

    let mut left_out = Vec::new();
    for own in trials.chunk_by(|a, b| a.run.source == b.run.source) {
        let constants = fitted_to(
            trials.iter().filter(|other| other.run.source != own[0].run.source).collect(),
        );
        left_out.extend(own.iter().map(|trial| (trial.predict)(&constants)));
    }
    *all = fitted_to(trials.iter().collect());
    write_left_out(table, &left_out)?;

    let starts: Vec<f64> = T::CONSTANTS.iter().map(|constant| constant.start).collect();
    let predictions = |constants| trials.iter().map(|trial| (trial.predict)(&constants)).collect();
    println!("{}: median and 90th percentile of the error", subject.label());
    for (name, predicted) in [
        ("nothing fitted", predictions(with(T::from_values(&starts)))),
        ("all fitted", predictions(*all)),
        ("each source left out", left_out.clone()),
    ] {
        let Errors { median, p90 } = errors(&ratios(trials, &predicted));
        println!("  {name:<22}{:>6.1}%{:>6.1}%", median * 100.0, p90 * 100.0);
    }
    Ok(band(&ratios(trials, &left_out)))
}

/// Two ways to hold nine runs in ten are to leave a twentieth out at each end, and to allow the 90th
/// percentile of the error either way. There are few runs, so the band takes in both.
fn band(ratios: &[f64]) -> Band {
    let at = |share| stats::quantile(ratios, share).expect("there are runs");
    let error = errors(ratios).p90;
    let (low, high) = (at(0.05).min(1.0 / (1.0 + error)), at(0.95).max(1.0 / (1.0 - error)));
    Band { low: (low * 100.0).floor() / 100.0, high: (high * 100.0).ceil() / 100.0 }
}

fn errors(ratios: &[f64]) -> Errors {
    Errors::of(ratios.iter().map(|ratio| 1.0 / ratio - 1.0))
}

/// Cauchy's loss on the logarithm of the error.
fn misfit(trials: &[&Trial], constants: &Constants) -> f64 {
    let loss = |trial: &&Trial| {
        let error = ((trial.predict)(constants) / trial.run.seconds).ln();
        USUAL_ERROR * (error / USUAL_ERROR).powi(2).ln_1p()
    };
    trials.iter().map(loss).sum::<f64>() / trials.len() as f64
}

/// Measured over predicted, for the runs that are quoted.
fn ratios(trials: &[Trial], predicted: &[f64]) -> Vec<f64> {
    let quoted = trials.iter().zip(predicted).filter(|(trial, _)| trial.is_quoted);
    quoted.map(|(trial, predicted)| trial.run.seconds / predicted).collect()
}

fn write_left_out(table: &str, predicted: &[f64]) -> io::Result<()> {
    let path = in_crates(&format!("catalogue/src/measured/{table}.txt"));
    let (mut text, mut predicted) = (String::new(), predicted.iter());
    for line in fs::read_to_string(&path)?.lines() {
        let mut cells: Vec<String> = line.split(" | ").map(str::to_owned).collect();
        if !line.starts_with('#') {
            cells[3] = format!("{:.3e}", predicted.next().expect("each row is a run"));
        }
        text += &(cells.join(" | ") + "\n");
    }
    fs::write(path, text)
}

fn in_crates(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", path].iter().collect()
}
