//! Each lesson's figures and exercises, against the tools. The solutions were worked out by hand.

use fabricalc_course::figures::{answer, fill, report};
use fabricalc_course::lesson::{self, Embed, Piece};
use fabricalc_kit::engine::Detail;
use fabricalc_kit::exercise::judge::{self, Riddle};
use fabricalc_kit::exercise::parts;
use fabricalc_tools::{ENGINE, TOOLS};

fn listed<'a>(embed: &'a Embed, key: &str) -> Vec<&'a str> {
    embed.get(key).unwrap_or_default().split(',').filter(|own| !own.is_empty()).collect()
}

fn is_met(scenario: &str, goal: &str) -> bool {
    judge::goal(&ENGINE, &report(scenario).unwrap(), goal).unwrap().iter().all(|own| own.is_met)
}

#[test]
fn every_part_and_input_that_a_lesson_names_is_there() {
    for piece in lesson::all().unwrap().iter().flat_map(|lesson| &lesson.pieces) {
        let (Piece::Figure(embed) | Piece::Exercise(embed)) = piece else { continue };
        let scenario = embed.get("link").unwrap();
        let answer = answer(scenario, Detail::Pictures).unwrap();
        let known: Vec<String> = parts::of(&answer.view).into_iter().map(|own| own.0).collect();
        for part in [listed(embed, "parts"), listed(embed, "reveal")].concat() {
            assert!(known.iter().any(|own| own == part), "{scenario}: {part} is not in {known:?}");
        }
        for input in listed(embed, "inputs") {
            TOOLS.find(answer.report.tool).unwrap().field(input).unwrap();
        }
    }
}

#[test]
fn every_exercise_starts_unsolved_and_its_solution_solves_it() {
    for lesson in lesson::all().unwrap() {
        assert!((2..=3).contains(&lesson.exercises().count()), "{}", lesson.name);
        for exercise in lesson.exercises() {
            let [start, solution, task] =
                ["link", "solution", "task"].map(|key| exercise.get(key).unwrap());
            if let Some(guess) = exercise.get("guess") {
                let riddle = Riddle::new(&ENGINE, &report(start).unwrap(), guess).unwrap();
                assert!(
                    riddle.judge(solution).unwrap().is_met,
                    "{task} {:?}",
                    riddle.judge(solution)
                );
                assert!(!riddle.judge("7").unwrap().is_met, "{task}");
                continue;
            }
            let key = |pair: &str| pair.split('=').next().unwrap().to_owned();
            let changed: Vec<String> = solution.split('&').map(key).collect();
            assert!(
                changed.iter().all(|own| listed(exercise, "inputs").contains(&own.as_str())),
                "{task}"
            );
            let (tool, given) = start.split_once('?').unwrap();
            let kept = given.split('&').filter(|pair| !changed.contains(&key(pair)));
            let solved = format!("{tool}?{}", kept.chain([solution]).collect::<Vec<_>>().join("&"));
            let goal = exercise.get("goal").unwrap();
            assert!(!is_met(start, goal) && is_met(&solved, goal), "{task}");
        }
    }
}

#[test]
fn a_figure_is_filled_in_and_a_stale_claim_stops_the_build() {
    // 4,096 ports, 32 to a leaf.
    assert_eq!(fill("{{size leaves}} leaves{{holds size tiers=3}}.").unwrap(), "128 leaves.");
    for stale in
        ["{{holds size tiers=2}}", "{{size leafs}}", "{{size floor}}", "{{size?gpu_count=8 gpus}}"]
    {
        assert!(fill(stale).is_err(), "{stale}");
    }
}
