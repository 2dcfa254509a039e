//! Predicted against measured, in words, a plot and tables.

use fabricalc_figures::drawing::{Action, INVITATION};
use fabricalc_figures::scatter::{self, Dot};
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, Table, View};
use fabricalc_model::choice::Choice;
use fabricalc_model::fit::FITTED;
use fabricalc_model::fit::constants::{Adjustable, Constant};
use fabricalc_model::show;

use super::subject::{Errors, Score, Subject};
use crate::evidence::{self, Comparison};

pub fn present(of: Subject, scores: &[(Subject, Score)], runs: &[Comparison], view: &mut View) {
    for (subject, score) in scores {
        let note =
            format!("{} at the 90th percentile; {} runs", whole(score.left_out.p90), score.runs);
        view.key_figure(subject.label(), whole(score.left_out.median), note, Basis::Modelled);
        if *subject == of {
            present_score(of, score, runs, view);
        }
    }

    let mut sources = Table::new(&["Source", "Runs", "Median error, left out", "Published in"]);
    for own in runs.chunk_by(|a, b| a.source == b.source) {
        let median = whole(Errors::of(own.iter().map(|run| run.left_out_error)).median);
        sources.row([own[0].source.into(), own.len().to_string(), median, own[0].reference.into()]);
    }
    view.table("Sources", sources);
    view.table("Every run", evidence::table(runs))
        .caption("Choose a run to open it as a scenario.");
    view.table("Fitted constants", constants(of))
        .caption("None belongs to one source or one model.");

    view.step("Error", "predicted time ÷ measured time − 1".into());
    view.step(
        "Left out",
        "the constants are fitted again without any run from one source, and that source is then predicted".into(),
    );
    view.step(
        "The band",
        "of the left-out errors, it spans the 5th to the 95th percentile, and at least the 90th of their size either way".into(),
    );
    view.leave_out(&[
        "That the formulas and the constants' starting values were chosen with these runs in view, \
         which leaving a source out cannot undo. Expect somewhat larger errors on other runs.",
        "What oversubscription, routing and placement do to a step: no source varies the fabric \
         under one job.",
        "Time to first token, disaggregated serving, serving across nodes, SHARP and PCIe cards. No \
         run here has them.",
        "Mistakes in the runs. Where a source does not state its NICs or its batch, those are assumed.",
    ]);
}

fn present_score(of: Subject, score: &Score, runs: &[Comparison], view: &mut View) {
    let what = match of {
        Subject::Training => "a training step",
        Subject::Inference => "the time per output token",
        Subject::Collectives => "a collective of 128 MiB or more",
    };
    view.sentence = format!(
        "For a source that was left out of the fit, {what} is off by {} at the median and {} at the \
         90th percentile, over {} runs from {} sources.",
        whole(score.left_out.median),
        whole(score.left_out.p90),
        score.runs,
        score.sources
    );
    let dot = |run: &Comparison| Dot {
        measured_s: run.measured_s,
        predicted_s: run.predicted_s,
        tip: format!(
            "{}\n{}: {}, and our error is {}{INVITATION}open it",
            run.run,
            run.source,
            show::seconds(run.measured_s),
            evidence::signed(run.error)
        ),
        action: Action::Open { link: run.link.clone() },
    };
    let small = if of == Subject::Collectives {
        " Smaller messages are plotted too, and have a wider band."
    } else {
        ""
    };
    let dots: Vec<Dot> = runs.iter().map(dot).collect();
    view.drawing("Predicted against measured", &|sheet| {
        scatter::draw(sheet, &dots, [score.band.low, score.band.high])
    })
    .caption(format!(
        "With the constants in use, which were fitted to all these runs and are off by {} and {}. \
             Select a point to open it.{small}",
        whole(score.fitted.median),
        whole(score.fitted.p90)
    ));
}

fn constants(of: Subject) -> Table {
    fn listed<T: Adjustable>(model: T) -> Vec<(&'static Constant, f64)> {
        T::CONSTANTS.iter().zip(model.values()).collect()
    }
    let constants = match of {
        Subject::Training => listed(FITTED.training),
        Subject::Inference => listed(FITTED.serving),
        Subject::Collectives => listed(FITTED.collectives),
    };
    let mut table = Table::new(&["Meaning", "Fitted", "Started at"]);
    for (constant, value) in constants {
        table.row([
            constant.meaning.trim_end_matches('.').into(),
            show::number(value),
            show::number(constant.start),
        ]);
    }
    table
}

fn whole(share: f64) -> String {
    format!("{}%", (share * 100.0).round())
}
