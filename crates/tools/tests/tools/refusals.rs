//! Refusals name the input that was given, in plain words, and their fixes work.

use fabricalc_kit::engine::Detail;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::wording;
use fabricalc_tools::ENGINE;

use crate::{refusal, scenario, with_files};

fn refused(scenario: &Scenario) -> Refusal {
    ENGINE.answer(scenario, Detail::Report, &|_| {}).map(drop).unwrap_err()
}

/// Each fix gives a whole answer, and the message has no key in it that the page does not show.
#[track_caller]
pub fn assert_helpful(scenario: &Scenario, refusal: &Refusal) {
    for fix in &refusal.fixes {
        let mut mended = scenario.clone();
        mended.mend(fix).unwrap();
        let outcome = ENGINE.answer(&mended, Detail::Report, &|_| {}).map(drop);
        assert_eq!(outcome, Ok(()), "{refusal}");
    }
    let unquoted: String = refusal.message.split('"').step_by(2).collect();
    for key in scenario.tool.fields().iter().map(|field| field.key()) {
        let is_jargon = key.contains('-') || key == "radix";
        assert!(!(is_jargon && unquoted.contains(&key)), "{refusal}");
    }
}

#[test]
fn each_of_these_gets_a_fix_that_works() {
    let cases = [
        "train?gpus=64&cp=128&tp=1",
        "train?gpus=8&tp=16&cp=16&pp=16",
        "size?layout=tor&leaf-radix=8&hosts-per-leaf=8",
        "size?planes=2&nics-per-node=113",
        "size?gpus=16.384",
        "size?gpus=2M",
        "size?port-gbps=NDR",
        "size?leaf-radix=128",
        "fat-tree?nodes=1M",
    ];
    for case in cases.map(scenario) {
        let refusal = refused(&case);
        assert!(!refusal.fixes.is_empty(), "{refusal}");
        assert_helpful(&case, &refusal);
    }
    assert!(refusal(&scenario("size?gpus=16.384")).ends_with("; try 16384"));
    assert!(refusal(&scenario("train?gpus=64&cp=128&tp=1")).ends_with("; try 8"));
}

#[test]
fn the_blame_goes_to_an_input_that_was_given() {
    for (key, text) in [("leaves-per-group", "1000"), ("tiers", "2"), ("radix", "7")] {
        let line = refusal(&scenario(&format!("size?{key}={text}&spares-percent=0")));
        assert!(line.starts_with(&format!("{key}: \"{text}\" clashes with GPUs")), "{line}");
    }
}

#[test]
fn text_that_is_no_number_gets_an_example() {
    for (input, example) in [
        ("port-gbps=NDR", "400 Gb/s"),
        ("switch-price=€30000", "$149.50"),
        ("oversubscription=3:", "3:1"),
    ] {
        let message = refused(&scenario(&format!("size?{input}"))).message;
        assert!(message.contains("such as") && message.ends_with(example), "{message}");
    }
}

#[test]
fn the_page_words_fixes_and_exports_with_labels() {
    let large = scenario("size?gpus=131072");
    let refusal = refused(&large);
    let buttons = refusal.fixes.iter().map(|fix| wording::fix(large.tool, &refusal, fix));
    assert_eq!(
        Vec::from_iter(buttons),
        ["Use 65536", "Set Switch ports to 128", "Set Layout to Rail-only"]
    );
    let blocks = scenario("size?export=slurm-block");
    assert_helpful(&blocks, &refused(&blocks));
}

#[test]
fn a_file_that_is_not_recognised_gets_one_short_line() {
    assert_eq!(
        refusal(&with_files("check", &["hello"])),
        r#""file0": no capture or log was recognised in it"#
    );
}
