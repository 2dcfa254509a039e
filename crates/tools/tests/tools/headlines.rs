//! The sentence, the key figures and the level carry the worst truth.

use fabricalc_kit::engine::Detail;
use fabricalc_kit::link;

use fabricalc_kit::report::Answer;
use fabricalc_model::finding::Level;
use fabricalc_tools::{ENGINE, TOOLS};
use serde_json::json;

use crate::{answer, assert_holds, export, refusal, result, scenario, table, with_files};

const NO_SPINES: &str = "gpus=512&fail=spine0,spine1,spine2,spine3,spine4,spine5,spine6,spine7";

fn figure<'a>(answer: &'a Answer, label: &str) -> &'a str {
    &answer.view.key_figures.iter().find(|figure| figure.label == label).unwrap().value
}

fn row<'a>(answer: &'a Answer, title: &str, first: &str) -> &'a [String] {
    &table(answer, title).rows.iter().find(|row| row.cells[0] == first).unwrap().cells[1..]
}

#[test]
fn stranded_endpoints_come_before_the_throughput_of_the_rest() {
    // One leaf's 32 endpoints are left, of 512.
    let load = answer(&scenario(&format!("load?{NO_SPINES}")));
    assert!(
        load.view.sentence.starts_with("480 of 512 endpoints are cut off with 8 parts failed.")
    );
    assert_eq!((figure(&load, "Throughput"), load.report.level), ("6.25%", Level::Warning));
    assert_holds(
        &load.report.result,
        json!({ "throughput_fraction": 1.0, "traffic_fraction": 0.0625 }),
    );

    let paths = answer(&scenario(&format!("paths?{NO_SPINES}&to=node1:0")));
    assert!(paths.report.findings[0].message.contains("strand 480 endpoints"));
}

#[test]
fn a_job_that_has_stopped_has_no_rate_and_no_times() {
    for (tool, label) in [
        ("load?pattern=train&", "Throughput"),
        ("load?pattern=ring&", "Throughput"),
        ("train?", "Step"),
    ] {
        let stopped = answer(&scenario(&format!("{tool}{NO_SPINES}")));
        let sentence = &stopped.view.sentence;
        assert!(sentence.contains(" stops") && !sentence.contains('%'), "{sentence}");
        assert_eq!((figure(&stopped, label), stopped.report.level), ("stopped", Level::Fault));
    }
}

#[test]
fn a_job_that_does_not_fit_says_so_before_its_time() {
    let sentence = answer(&scenario("train?gpus=64&model=llama3-405b")).view.sentence;
    assert!(
        sentence.starts_with("Llama 3.1 405B on 64 GPUs does not fit in memory."),
        "{sentence}"
    );
}

#[test]
fn a_part_that_is_listed_twice_fails_once() {
    let sentence = answer(&scenario("load?gpus=512&fail=spine0,Spine0")).view.sentence;
    assert!(sentence.contains("with spine0 failed"), "{sentence}");
}

#[test]
fn a_comparison_says_what_each_share_is_a_share_of() {
    let compared =
        answer(&scenario("compare?a=#/v1/size?oversubscription=3&b=#/v1/size?layout=rail-only"));
    let row = |first| row(&compared, "Side by side", first);
    assert_eq!(row("Share of full")[1], "100% within each rail");
    // A leaf's 48 hosts send to 4,048 of their 4,095 peers through 16 uplinks.
    assert_eq!(row("Uniform traffic, nothing failed"), ["33.7%", "100% within each rail"]);
    assert!(row("Worst single failure").iter().all(|part| !part.starts_with("rail")));
    assert!(compared.view.sentence.ends_with("but has no path between its rails."));
}

#[test]
fn an_endpoint_reaches_itself_through_no_switch() {
    let itself = answer(&scenario("paths?gpus=64&from=node0:0&to=node0:0"));
    assert_eq!(itself.report.result["switch_hops"], 0);
    assert_eq!(itself.view.sentence, "node0:0 is at both ends, so nothing crosses the fabric.");
}

#[test]
fn a_link_that_has_lost_its_file_is_refused_wherever_it_was_cut() {
    let capture = export("gpus=256&oversubscription=3", "ibnetdiscover");
    let whole = answer(&with_files("load", &[&capture])).report.link;
    let open = |link: &str| ENGINE.answer_link(link::open(&TOOLS, link), Detail::Report);
    assert!(open(&whole).is_ok());
    for end in "#/v1/load?da".len()..whole.len() {
        assert!(
            open(&whole[..end]).unwrap_err().message.contains("cut short"),
            "{}",
            &whole[..end]
        );
    }
    for tool in TOOLS.tools.iter().filter(|tool| tool.kept_files().is_some()) {
        let refused = open(&format!("#/v1/{}?data=omitted", tool.about.name)).unwrap_err();
        assert!(refused.message.contains("give them again"));
    }
    let not_rules = answer(&with_files("han", &[&"host-a is not a rule\n".repeat(20)]));
    assert!(open(&not_rules.report.link).is_err());
}

#[test]
fn every_row_of_the_bill_multiplies_out_as_it_is_shown() {
    let cents = |text: &str| (text.replace(['$', ','], "").parse::<f64>().unwrap() * 100.0).round();
    for design in ["cable-price=149.5", "radix=96&leaf-radix=32&gpus=512&switch-price=10000"] {
        let sized = answer(&scenario(&format!("size?{design}")));
        let (total, lines) = table(&sized, "Bill of materials").rows.split_last().unwrap();
        let mut sum = 0.0;
        for line in lines {
            let [.., count, each, cost, _, _] = &line.cells[..] else { panic!() };
            assert_eq!(cents(count) / 100.0 * cents(each), cents(cost), "{:?}", line.cells);
            sum += cents(cost);
        }
        assert_eq!(sum, cents(&total.cells[5]));
    }
    let sized = answer(&scenario("size?cable-price=149.5"));
    assert_eq!(row(&sized, "Bill of materials", "Cables, node to leaf")[3], "$149.50");
}

#[test]
fn a_smaller_leaf_shows_its_own_price_which_can_be_given() {
    let sized = answer(&scenario("size?preset=meta-llama3"));
    assert!(sized.view.in_use.contains(&("leaf-price".into(), "$3,750".into())));
    assert!(
        sized.view.blocks.iter().any(|block| block.caption.contains("that share of its price"))
    );
    assert_eq!(
        result("size?preset=meta-llama3&leaf-price=9000")["bill"][0]["unit_price_usd"],
        9000.0
    );
}

#[test]
fn a_price_that_may_be_in_thousands_is_asked_about_unless_a_program_wrote_it() {
    assert_eq!(
        refusal(&scenario("size?switch-price=30.000")),
        r#"switch-price: "30.000" could mean 30000 or 30; try 30000 or 30"#
    );
    let stored = link::open(&TOOLS, "#/v1/size?cable-price=30.125");
    assert_eq!(answer(&stored.scenario).report.input["cable_price"], 30.125);
    let given = fabricalc_kit::scenario::Scenario::from_json(
        TOOLS.home(),
        &json!({ "cable_price": 30.125 }),
    );
    assert_eq!(answer(&given.unwrap()).report.input["cable_price"], 30.125);
    let echoed = answer(&scenario("size?port-gbps=1.600")).report.findings;
    assert_eq!(echoed[0].message, "port-gbps: 1.600 = 1.6 Gb/s");
}

#[test]
fn serving_that_cannot_work_says_so_first() {
    let cases = [
        ("gpus=32", "The cluster is too small"),
        ("model=llama3-405b&tp=1", "An instance of 1 GPU cannot hold the model"),
        ("instances=2&requests-per-s=2&ttft-slo-ms=1", "most requests miss the objectives"),
    ];
    for (inputs, words) in cases {
        let served = answer(&scenario(&format!("inference?{inputs}")));
        let (first, _) = served.view.sentence.split_once(['.', ':']).unwrap();
        assert!(first.contains(words) && served.report.level == Level::Warning, "{first}");
    }
}

#[test]
fn a_figure_is_not_credited_with_what_the_hardware_lacks() {
    let sentence = answer(&scenario("load?gpus=512&layout=rail-only")).view.sentence;
    assert_eq!(sentence, "Uniform traffic gets 100% of line rate within each rail.");
    assert_eq!(result("predict?network=efa&sharp=on"), result("predict?network=efa"));
    assert_eq!(result("fat-tree?levels=1&nodes=8&oversubscription=4")["bisection_fraction"], 1.0);
}
