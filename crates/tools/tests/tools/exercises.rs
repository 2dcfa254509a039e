//! Goals, guesses, concealed parts and each student's numbers.

use std::collections::BTreeSet;

use fabricalc_kit::exercise::deal::deal;
use fabricalc_kit::exercise::judge::{self, Riddle};
use fabricalc_kit::exercise::parts::Parts;
use fabricalc_kit::message::Shown;
use fabricalc_tools::{ENGINE, TOOLS};
use serde_json::Value;

use crate::{answer, scenario};

fn report(link: &str) -> Value {
    serde_json::to_value(answer(&scenario(link)).report).unwrap()
}

fn goal(link: &str, goal: &str) -> Result<Vec<bool>, String> {
    let outcomes = judge::goal(&ENGINE, &report(link), goal).map_err(|own| own.to_string())?;
    Ok(outcomes.iter().map(|own| own.is_met).collect())
}

#[test]
fn each_comparison_is_right_at_its_edge() {
    // 64 leaves and 32 spines.
    let edge = "switches<96; switches<=96; switches=96; switches!=96; switches>=96; switches>96";
    assert_eq!(goal("size?gpus=2048", edge).unwrap(), [false, true, true, false, true, false]);
    let units =
        "gpus=2k; links.total = 4,096; bisection-fraction>=100%; input.layout=Rail; cost_usd<$1M;";
    assert_eq!(goal("size?gpus=2048", units).unwrap(), [true, true, true, true, false]);
}

#[test]
fn a_goal_may_ask_another_tool_about_the_same_cluster() {
    let outcomes = judge::goal(&ENGINE, &report("load?gpus=2048&fail=spine0"), "size:switches<=90");
    assert_eq!(outcomes.unwrap()[0].text, "Switches should be at most 90, and is 96");
}

#[test]
fn what_is_not_known_meets_no_condition() {
    let stopped = "train?gpus=512&fail=node0";
    assert_eq!(goal(stopped, "step_s<100; step_s!=1; layouts.99.tp!=1").unwrap(), [false; 3]);
}

#[test]
fn a_mistaken_goal_is_refused_by_name() {
    for (text, words) in [
        ("swiches<9", "did you mean switches?"),
        ("switches", "\"switches\" is not a condition"),
        ("switches<lots", "\"lots\""),
        ("bisection_fraction<90", "\"90\" needs its % sign"),
        ("hardware!=x, tiers>9", "compares twice"),
        ("links<9", "\"links\" has several fields"),
        ("hardware<9", "\"hardware\" is not a number"),
        ("sise:switches<9", "did you mean size?"),
    ] {
        let refusal = goal("size?gpus=64", text).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_guess_is_read_in_the_figures_own_unit() {
    let judge = |link: &str, riddle: &str, guess: &str| {
        let riddle = Riddle::new(&ENGINE, &report(link), riddle).unwrap();
        riddle.judge(guess).map(|own| own.is_met).ok()
    };
    // A gigabyte over 20 GB/s twice, and over 10 GB/s once.
    for (guess, right) in [
        ("0.2", Some(true)),
        ("215 ms", Some(true)),
        ("0.2 seconds", Some(true)),
        ("200 milliseconds", Some(true)),
        ("225ms", Some(false)),
        ("", None),
        ("soon", None),
    ] {
        assert_eq!(judge("staging", "serial.direct_s~10%", guess), right, "{guess}");
    }
    for (guess, right) in
        [("25%", Some(true)), ("0.25", Some(true)), ("50%", Some(false)), ("25", None)]
    {
        assert_eq!(judge("torus", "bisection_fraction", guess), right, "{guess}");
    }
    assert_eq!(judge("torus", "bisection_links", "511"), Some(false));
    assert_eq!(judge("allreduce", "winner", "Two level"), Some(true));
    for (guess, right) in [
        ("512 links.", Some(true)),
        ("0.5k", Some(true)),
        ("512 thousand", None),
        ("512 or 513", None),
    ] {
        assert_eq!(judge("torus", "bisection_links", guess), right, "{guess}");
    }
    for (guess, right) in [
        ("GPU 3 of node 9.", true),
        ("node9, gpu3", true),
        ("node3 GPU 9", false),
        ("node9", false),
    ] {
        assert_eq!(
            judge("check?sample=delivery", "punch_list.1.place", guess),
            Some(right),
            "{guess}"
        );
    }
    assert!(Riddle::new(&ENGINE, &report("torus"), "diameter~10").is_err());
    assert_eq!(judge("check?sample=slow-links", "bandwidth.suspect_pairs", "1-3, 0-3"), Some(true));
    assert_eq!(judge("check?sample=slow-links", "bandwidth.suspect_pairs", "1-3"), Some(false));
}

#[test]
fn students_keep_their_own_numbers() {
    let dealt = |student: &str| deal(TOOLS.home(), "gpus=1k|2k|4k; radix=60..63", student).unwrap();
    assert_eq!(dealt("s1024"), dealt(" S1024 "));
    // Frozen: a class in the middle of its term must not be given other numbers.
    assert_eq!(dealt("s1024"), [("gpus".into(), "4k".into()), ("radix".into(), "61".into())]);
    let all: BTreeSet<_> = (0..200).map(|student| dealt(&student.to_string())).collect();
    assert_eq!(all.len(), 3 * 4);
    for mistaken in ["gpus", "gpus=9..1", "gpus=1k..2k", "gpus=1||2", "gpsu=1|2"] {
        assert!(deal(TOOLS.home(), mistaken, "a").is_err(), "{mistaken}");
    }
}

#[test]
fn nothing_but_what_is_listed_shows_before_a_guess() {
    let list = |text: &str| Some(text.split(',').map(String::from).collect());
    let parts = Parts {
        at_once: list("Where the ports of leaf7 lead,tires"),
        after_guess: list("sentence"),
        has_guess: true,
    };
    for has_guessed in [false, true] {
        let mut shown =
            Shown { view: answer(&scenario("size?gpus=64&switch=leaf0")).view, ..Shown::default() };
        let remarks = parts.conceal(&mut shown, has_guessed);
        let titles: Vec<&str> =
            shown.view.blocks.iter().map(|block| block.title.as_str()).collect();
        assert_eq!(titles, ["Where the ports of leaf0 lead"]);
        assert_eq!(shown.view.sentence.is_empty(), !has_guessed);
        assert!(shown.view.key_figures.is_empty() && shown.view.method.is_empty());
        assert!(remarks.len() == 1 && remarks[0].contains("\"tires\""));
    }
}
