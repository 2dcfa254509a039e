//! `choose`, against Training and the designer themselves.

use std::cell::Cell;

use fabricalc_kit::draft::Draft;
use fabricalc_kit::engine::Detail;
use fabricalc_kit::{link, message};
use fabricalc_tools::{ENGINE, TOOLS};
use serde_json::Value;

use crate::{answer, assert_near, codes, refusal, result, scenario};

fn number(found: &Value, name: &str) -> f64 {
    found[name].as_f64().unwrap()
}

fn opened(link: &str) -> Value {
    ENGINE.answer_link(link::open(&TOOLS, link), Detail::Report).unwrap().report.result
}

#[test]
fn each_link_gives_its_step_and_its_cost() {
    for question in [
        "gpus=512",
        "gpus=576&preset=gb200-nvl72&model=mixtral-8x7b&routing=ecmp&placement=scattered",
        "gpus=300&floor=on&build=lean&prices=QM9700=20000&spares-by=failures&tp=4",
        "gpus=1024&preset=frontier&model=llama3-8b",
    ] {
        let found = result(&format!("choose?{question}"));
        for design in [&found["frontier"], &found["layouts"]]
            .into_iter()
            .flat_map(|own| own.as_array().unwrap())
        {
            let link = design["link"].as_str().unwrap();
            assert_eq!(link::open(&TOOLS, link).problems, []);
            assert_near(number(&opened(link), "step_s"), number(design, "step_s"), 1e-12);
            assert_eq!(
                opened(&link.replacen("/train", "/size", 1))["cost_usd"],
                design["cost_usd"],
                "{link}"
            );
        }
    }
}

#[test]
fn a_budget_alone_buys_the_quickest_design() {
    let question = "choose?gpus=512&model=mixtral-8x7b&tp=1&cp=1&pp=4&ep=8&placement=scattered";
    let frontier = result(question)["frontier"].as_array().unwrap().clone();
    let middle = &frontier[frontier.len() / 2];
    let best = &result(&format!("{question}&budget={}", middle["cost_usd"]))["best"];
    assert_near(number(best, "step_s"), number(middle, "step_s"), 2e-3);
}

#[test]
fn a_search_that_finds_nothing_says_which_limit_binds() {
    for (limits, binds) in [
        ("budget=1000", "The budget of $1,000 binds: the cheapest design costs $"),
        (
            "budget=100M&power-kw=1&within=1%",
            "The power of 1 kW binds: the most frugal design with a step within 1% that",
        ),
    ] {
        let answer = answer(&scenario(&format!("choose?gpus=256&{limits}")));
        assert!(answer.report.result["best"].is_null() && codes(&answer)[0] == "nothing-fits");
        assert!(
            answer.report.findings[0].message.starts_with(binds),
            "{:?}",
            answer.report.findings[0]
        );
    }
}

#[test]
fn every_job_must_keep_the_limit() {
    let question = "choose?gpus=1024&within=1%&other-families=off&other-planes=off&tp=8&cp=1&pp=1";
    let experts = "#/v2/train?model=mixtral-8x7b";
    let (alone, both) = (result(question), {
        let mut both = scenario(question);
        both.set(
            "job-b",
            &format!("{experts}&tp=8&pp=2&ep=8&order=tp,cp,pp,dp&tp-experts=split&batch=256"),
        )
        .unwrap();
        answer(&both).report.result
    });
    assert!(number(&both["best"], "cost_usd") > number(&alone["best"], "cost_usd"));
    for job in 0..2 {
        let [best, given] = ["best", "given"].map(|own| number(&both[own]["jobs"][job], "step_s"));
        assert!(best <= 1.01 * given);
    }
    assert!(
        refusal(&scenario("choose?job-b=deepseek-v4"))
            .starts_with("job-b: \"deepseek-v4\" is not known; did you mean deepseek-v3?")
    );
}

#[test]
fn an_upset_is_timed_as_training_times_it() {
    let found = result("choose?gpus=1024&tp=8&cp=1&pp=4");
    let scattered =
        found["upsets"].as_array().unwrap().iter().find(|own| own["upset"] == "scattered").unwrap();
    let link = format!("{}&placement=scattered", found["best"]["link"].as_str().unwrap());
    assert_eq!(opened(&link)["step_s"], scattered["step_s"]);
}

#[test]
fn the_upsets_are_those_of_the_job_that_fares_worst() {
    let upsets = |first: &str, second: &str| {
        let question = "choose?gpus=2048&other-families=off&other-planes=off&other-switches=off";
        let found = result(&format!("{question}&model={first}&job-b={second}"));
        let slowness = |own: &Value| number(own, "step_s") / number(own, "given_step_s");
        found["upsets"].as_array().unwrap().iter().map(slowness).collect::<Vec<_>>()
    };
    let found = upsets("llama3-70b", "deepseek-v3");
    assert!(found.iter().any(|&slowness| slowness > 1.1), "{found:?}");
    assert_eq!(found, upsets("deepseek-v3", "llama3-70b"));
}

#[test]
fn a_thin_fabric_is_timed_with_a_layout_that_suits_it() {
    let [found, usual] = ["choose?other-families=off&", "train?"]
        .map(|start| result(&format!("{start}layout=torus&gpus=2048")));
    assert!(number(&found["given"], "step_s") <= number(&usual, "step_s"));
}

#[test]
fn the_least_that_is_named_suffices() {
    let unmet = answer(&scenario("choose?gpus=4096&budget=1000"));
    let least = unmet.report.findings[0].message.rsplit('$').next().unwrap().trim_end_matches('.');
    assert!(!result(&format!("choose?gpus=4096&budget={least}"))["best"].is_null());
    assert!(refusal(&scenario("choose?within=3")).ends_with("try 3%"));
}

#[test]
fn points_are_shown_as_they_are_found() {
    let sketches = Cell::new(0);
    let count = |view: fabricalc_kit::view::View| sketches.set(sketches.get() + view.blocks.len());
    message::reply(&ENGINE, &Draft::new(scenario("choose?gpus=512")), &|_| {}, Some(&count));
    assert!(sketches.get() > 5);
}
