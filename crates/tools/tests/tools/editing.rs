//! What was typed is kept, and what is no longer of use never blocks.

use fabricalc_kit::field::{Accepts, Place};
use fabricalc_kit::file::File;
use fabricalc_kit::keystrokes::Word;
use fabricalc_kit::pins::{self, Unpinned};
use fabricalc_kit::saved::{self, Saved};
use fabricalc_kit::workspace::Visit;
use fabricalc_kit::{link, wording};
use fabricalc_tools::TOOLS;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::every_tool::telling_values;
use crate::tab::Tab;
use crate::{answer, codes, export, scenario};

pub const FOUR_GPUS: &str = include_str!("../../src/check/samples/two-islands.txt");
const TWO_GPUS: &str = "\tGPU0\tGPU1\nGPU0\t X \tNV4\nGPU1\tNV4\t X \n";
pub const LOG: &str = include_str!("../../src/check/samples/one-nic.txt");

#[test]
fn valid_edits_are_kept_beside_a_typo_in_the_link_the_file_and_the_tab() {
    let mut tab = Tab::new("size");
    tab.enter(&[("gpus", "16384"), ("cable-price", "12"), ("cable-price", "12o")]);
    tab.enter(&[("switch-price", "27500"), ("spares-percent", "5"), ("gpus", "8k")]);
    let expected = "#/v1/size?gpus=8192&spares-percent=5&switch-price=27500&cable-price=12";
    assert_eq!((tab.link().as_str(), tab.held()), (expected, vec!["cable-price"]));
    assert_eq!(
        wording::stand_ins("The link", &tab.draft, Vec::new()).unwrap(),
        "The link uses the last good value of Cable price ($12)."
    );

    let restored = saved::read(&TOOLS, &tab.saved().to_file(None).unwrap()).unwrap().unwrap();
    assert_eq!(restored.opened.scenario.link(), expected);
    for mut again in [Tab::from_saved(restored.saved), tab.reloaded()] {
        assert_eq!(
            [again.link(), again.text("gpus"), again.text("cable-price")],
            [expected, "8k", "12o"]
        );
    }
}

#[test]
fn a_value_that_was_only_passed_on_the_way_is_not_the_last_good_one() {
    let cases = [
        ("gpus", "2o48", "1024"),
        ("gpus", "131072", "1024"),
        ("gpus", "2048x", "2048"),
        ("switch-price", "30.000", "1024"),
    ];
    for (key, word, kept) in cases {
        let (mut tab, mut typing) = (Tab::new("size"), None);
        tab.enter(&[(key, "1024")]);
        for end in 1..=word.len() {
            typing = Some(Word::go_on(typing, &word[..end], &mut tab.draft));
            tab.enter(&[(key, &word[..end])]);
        }
        assert_eq!((tab.link(), tab.text(key)), (format!("#/v1/size?{key}={kept}"), word.into()));
    }
}

#[test]
fn other_tools_and_pins_get_the_last_good_value_and_coming_back_keeps_both() {
    let mut tab = Tab::new("size");
    tab.enter(&[("gpus", "1024"), ("gpus", "1024x")]).go("predict");
    assert_eq!(tab.workspace.home_link(), "#/v1/size?gpus=1024");
    assert_eq!(tab.text("gpus"), "1024");
    tab.go("size");
    assert_eq!([tab.link(), tab.text("gpus")], ["#/v1/size?gpus=1024", "1024x"]);
    tab.go("predict").enter(&[("gpus", "512")]).go("size");
    assert_eq!((tab.text("gpus").as_str(), tab.held()), ("512", vec![]));
}

#[test]
fn the_field_that_was_changed_is_the_one_marked_until_another_change_makes_room() {
    for (key, text) in [("leaves-per-group", "1000"), ("tiers", "2"), ("radix", "7")] {
        let mut tab = Tab::new("size");
        tab.enter(&[(key, text), ("spares-percent", "0")]);
        assert_eq!(tab.held(), [key]);
        assert_eq!(tab.link(), "#/v1/size?spares-percent=0");
    }
    let mut tab = Tab::new("size");
    tab.enter(&[("tiers", "2"), ("radix", "7"), ("gpus", "2048")]);
    assert_eq!((tab.link().as_str(), tab.held()), ("#/v1/size?gpus=2048&tiers=2", vec!["radix"]));
}

#[test]
fn going_back_to_custom_brings_back_what_was_typed_from_any_tool_and_after_a_reload() {
    let mut tab = Tab::new("size");
    tab.enter(&[
        ("gpus", "512"),
        ("radix", "40"),
        ("ports-per-cage", "1"),
        ("preset", "dgx-b300-xdr"),
    ]);
    assert_eq!(tab.text("radix"), "144");
    let mut tab = tab.go("predict").enter(&[("preset", "dgx-h100")]).reloaded();
    tab.enter(&[("preset", "custom")]).go("size");
    assert_eq!(tab.link(), "#/v1/size?gpus=512&radix=40&ports-per-cage=1");
}

#[test]
fn a_default_that_is_worked_out_follows_the_value_in_force() {
    let mut tab = Tab::new("inference");
    // Two ports of 400 Gb/s for each of the 8 GPUs.
    tab.enter(&[("nics-per-node", "16"), ("nics-per-node", "16x")]);
    assert_eq!(tab.text("kv-link-gbps"), "800");
}

#[test]
fn a_preset_that_was_altered_stays_as_it_is_under_custom() {
    let mut tab = Tab::new("inference");
    tab.enter(&[("model", "llama3-405b"), ("layers", "100"), ("model", "custom")]);
    assert_eq!([tab.text("layers"), tab.text("hidden")], ["100", "16384"]);
}

#[test]
fn a_value_that_only_one_tool_can_take_stays_there() {
    let mut tab = Tab::new("predict");
    tab.enter(&[("network", "nvlink")]).go("load").enter(&[("gpus", "512")]).go("predict");
    assert_eq!([tab.text("network"), tab.text("gpus")], ["nvlink", "512"]);
}

#[test]
fn the_tab_and_the_saved_file_keep_files_whole_and_the_link_does_not() {
    let rules = "# tuned on gpu004\n1\nbcast 1\n2 1\n1 1\n0 tuned\n";
    let mut tab = Tab::new("han");
    tab.set_files(&[rules]);
    let carried = link::open(&TOOLS, &tab.link()).scenario;
    assert!(!carried.files[0].as_utf8().contains("gpu004"));

    tab.go("check");
    let utf16: Vec<u8> =
        format!("\u{feff}{FOUR_GPUS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let capture = File { name: "gpu004.txt".into(), bytes: utf16 };
    tab.draft.change(|scenario| scenario.give_files(vec![capture.clone()]));
    let from_file =
        saved::read(&TOOLS, &tab.saved().to_file(None).unwrap()).unwrap().unwrap().saved;
    for mut again in [Tab::from_saved(from_file), tab.reloaded()] {
        assert_eq!(*again.at("check").files, std::slice::from_ref(&capture));
        assert_eq!(again.at("han").files[0].as_utf8(), rules);
    }

    let cramped = Saved::from_packed(&TOOLS, &tab.saved().to_packed_without_files()).unwrap();
    assert_eq!(Tab::from_saved(cramped).link(), tab.link(), "what the link carries is left");
}

#[test]
fn files_too_large_to_keep_or_to_open_again_are_not_stored() {
    let with_megabytes = |count: usize| {
        let file = |n| File { name: format!("{n}.txt"), bytes: vec![b'a'; 1_000_000] };
        let mut tab = Tab::new("check");
        tab.draft.change(|scenario| scenario.give_files((0..count).map(file).collect()));
        Saved { current: Visit::new(tab.draft), is_aside: false, others: Vec::new() }
    };
    assert!(with_megabytes(41).to_packed().is_none());
    let refusal = with_megabytes(257).to_file(None).unwrap_err();
    assert!(refusal.message.contains("256 MB"), "{}", refusal.message);
}

#[test]
fn an_example_that_is_shown_unasked_is_not_chosen_after_a_reload() {
    let mut tab = Tab::new("check").reloaded();
    assert!(tab.link().contains("sample=delivery"));
    assert_eq!(tab.text("sample"), "none");
}

#[test]
fn a_frozen_scenario_with_typing_opens_whole() {
    let file = File::text("a.json", include_str!("../frozen/scenario-v1-typed.json").into());
    let mut tab = Tab::from_saved(saved::read(&TOOLS, &file).unwrap().unwrap().saved);
    assert_eq!(tab.at("placement").files[0].as_utf8(), "0 gpu004 0\n1 gpu005 1\n");
    assert_eq!([tab.text("gpus"), tab.text("cable-price")], ["2k", "12o"]);
    tab.enter(&[("preset", "custom")]);
    assert_eq!(tab.link(), "#/v1/size?gpus=2048&radix=128&cable-price=12");
}

#[test]
fn a_pin_is_never_overwritten_or_doubled() {
    let mut form = scenario("compare").form;
    let mut pin = |link: &str| pins::pin(&TOOLS, &mut form, link).map(|slot| slot.link.name);
    let placed = [64, 128, 256, 512].map(|gpus| pin(&format!("#/v1/size?gpus={gpus}")));
    assert_eq!(placed, ["a", "b", "c", "d"].map(Ok));
    assert_eq!(pin("#/v1/size?gpus=1024"), Err(Unpinned::NoRoom));
    let again = pin("https://example.org/#/v1/load?gpus=0.125k&radix=64");
    assert!(matches!(again, Err(Unpinned::Already(slot)) if slot.link.name == "b"));
}

#[test]
fn a_pin_that_cannot_be_built_leaves_the_others_which_go_by_their_names() {
    let answer = answer(&scenario(
        "compare?a=#/v1/size?gpus=1M&b=#/v1/size?gpus=128&b-name=Lab&c=#/v1/size?gpus=256",
    ));
    assert!(
        answer.view.sentence.starts_with("Against Lab, C, with 256 GPUs in place of 128,"),
        "{}",
        answer.view.sentence
    );
    assert_eq!(codes(&answer)[0], "unbuildable");
    assert!(answer.report.findings[0].message.starts_with("Design A is left out"));
}

#[test]
fn what_was_typed_for_files_goes_with_them_or_is_said_to_stay() {
    let mut tab = Tab::new("check");
    tab.set_files(&[FOUR_GPUS]);
    tab.enter(&[("group", "2-3"), ("node", "0")]);
    assert_eq!(
        tab.set_files(&[]).unwrap(),
        "Cleared with the files: Group of GPUs 2-3 and Show node 0."
    );
    tab.set_files(&[TWO_GPUS]);
    assert!(tab.held().is_empty() && tab.settle().unwrap().view.sentence.contains("2 GPUs"));

    tab.set_files(&[LOG]);
    tab.enter(&[("gpu", "H100")]);
    let remark = tab.set_files(&[LOG, &LOG.replace("Invented", "Another invented")]);
    assert_eq!(remark.unwrap(), "Still in force, for the new files too: GPU H100.");
}

#[test]
fn an_input_that_names_what_is_gone_gives_way_and_comes_back() {
    let is_stale =
        |tab: &Tab| tab.draft.held().map(|(change, _)| change.is_stale).collect::<Vec<_>>();
    let mut tab = Tab::new("paths");
    tab.enter(&[("fail", "spine100"), ("to", "node300:0"), ("gpus", "512")]);
    assert_eq!((tab.link().as_str(), is_stale(&tab)), ("#/v1/paths?gpus=512", vec![true, true]));
    let mut tab = tab.reloaded();
    assert_eq!(is_stale(&tab), [true, true]);
    tab.enter(&[("gpus", "4096")]);
    assert_eq!(tab.link(), "#/v1/paths?fail=spine100&to=node300:0");
    tab.set_files(&[&export("gpus=128", "ibnetdiscover")]);
    assert!(tab.link().starts_with("#/v1/paths?data="));

    let mut tab = Tab::new("check");
    tab.set_files(&[FOUR_GPUS, TWO_GPUS]);
    tab.enter(&[("node", "1")]).set_files(&[FOUR_GPUS]);
    assert_eq!((tab.held(), is_stale(&tab)), (vec!["node"], vec![true]));
}

#[test]
fn a_file_that_cannot_be_read_is_held_like_any_other_change() {
    let mut tab = Tab::new("placement");
    tab.set_files(&["0 a 0\n1 b 0\n"]);
    let good = tab.link();
    tab.set_files(&["0 a 0\n1 b 0\n1"]);
    assert_eq!((tab.link(), tab.held()), (good, vec!["files"]));
}

#[test]
fn changing_the_nodes_of_a_torus_takes_over_from_its_sides() {
    let mut tab = Tab::new("torus");
    assert_eq!(tab.enter(&[("shape", "4x8"), ("nodes", "512")]).link(), "#/v1/torus?nodes=512");
}

#[test]
fn choosing_a_ranked_layout_fixes_only_what_it_must() {
    let before = scenario("train?gpus=256");
    let answered = answer(&before);
    let (batch, layouts) = (&answered.report.result["batch"], &answered.report.result["layouts"]);
    let rows = &crate::table(&answered, "The quickest layouts that fit").rows;
    for (row, layout) in rows.iter().zip(layouts.as_array().unwrap()) {
        let mut after = before.clone();
        for action in &row.actions {
            after.form.apply(action);
        }
        let result = answer(&after).report.result;
        assert_eq!((&result["dp"], &result["batch"]), (&layout["dp"], batch));
        assert_eq!(wording::newly_fixed(&before.form, &after.form), None);
    }
    let fixed = scenario("train?gpus=256&batch=64").form;
    assert_eq!(wording::newly_fixed(&before.form, &fixed).unwrap(), "No longer auto: Batch 64.");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4 * TOOLS.tools.len() as u32,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn whatever_is_typed_the_last_good_answer_is_that_of_the_link(
        tool: Index,
        edits in prop::collection::vec(any::<(Index, Index)>(), 5),
    ) {
        let mut tab = Tab::new("size");
        tab.enter(&[("gpus", "128")]).go(tool.get(TOOLS.tools).about.name);
        let mut fields = tab.draft.typed().tool.fields().to_vec();
        fields.retain(|field| field.place != Place::Command && !field.is("gpus"));
        for (field, value) in edits {
            let field = field.get(&fields);
            let mut values = telling_values(field);
            if let Accepts::Number(_) = field.accepts {
                values.extend(["12o", ""].map(String::from));
            }
            let text: &String = value.get(&values);
            tab.enter(&[(field.name, text)]);
            prop_assert_eq!(&tab.text(field.name), text);
        }
        let shown = tab.settle().unwrap();
        let report: serde_json::Value = serde_json::from_str(&shown.report_json).unwrap();
        let linked = answer(&link::open(&TOOLS, &shown.link).scenario).report;
        prop_assert_eq!(&linked.result, &report["result"]);
        let mut again = tab.reloaded();
        prop_assert_eq!(again.link(), shown.link);
        prop_assert_eq!(again.held(), tab.held());
    }
}
