//! The measured runs, and the figures that are quoted from them.

use fabricalc_kit::engine::Detail;
use fabricalc_kit::link;
use fabricalc_model::choice::Choice;
use fabricalc_tools::accuracy::subject::Subject;
use fabricalc_tools::{ENGINE, TOOLS};

use crate::{assert_near, result};

#[test]
fn each_run_opens_as_a_scenario_with_the_time_that_is_plotted() {
    for subject in Subject::ALL {
        let pointer = match subject {
            Subject::Training => "/step_s",
            Subject::Inference => "/aggregated/tpot_s/mean",
            Subject::Collectives => "/points/0/seconds",
        };
        for run in subject.trials().iter().map(|trial| trial.compare()) {
            let opened = link::open(&TOOLS, &run.link);
            assert_eq!(opened.problems, []);
            let found = ENGINE.answer_link(opened, Detail::Report).unwrap().report.result;
            assert_near(found.pointer(pointer).unwrap().as_f64().unwrap(), run.predicted_s, 0.01);
            let nearest = found["nearest_runs"].as_array().unwrap();
            assert!(nearest.iter().any(|near| near["link"] == *run.link), "{}", run.run);
        }
    }
}

#[test]
fn the_fitted_models_are_within_their_targets() {
    let found = result("accuracy");
    for (of, median, p90) in
        [("training", 0.10, 0.27), ("inference", 0.15, 0.40), ("collectives", 0.10, 0.35)]
    {
        let errors = &found[of]["fitted"];
        assert!(
            errors["median"].as_f64() < Some(median) && errors["p90"].as_f64() < Some(p90),
            "{of}: {errors}"
        );
    }
}

#[test]
fn the_manual_quotes_the_left_out_errors() {
    let found = result("accuracy");
    for (page, text) in [
        ("accuracy.md", include_str!("../../../../docs/accuracy.md")),
        ("README.md", include_str!("../../../../README.md")),
    ] {
        for subject in Subject::ALL {
            let percent = |key: &str| {
                (found[subject.name()]["left_out"][key].as_f64().unwrap() * 100.0).round()
            };
            let quoted = format!("{}% / {}%", percent("median"), percent("p90"));
            assert!(
                text.lines().any(|line| line.contains(subject.label()) && line.contains(&quoted)),
                "{page} lacks {quoted}"
            );
        }
    }
}
