use fabricalc_kit::file::File;
use fabricalc_kit::view::Content;
use fabricalc_tools::{TOOLS, reader_of};
use serde_json::json;

use crate::{answer, assert_holds, codes, refusal, reopened, result, scenario, with_files};

const UNSORTED: &str = "# for host secret7\n1\ngather 1\n 2 1 # secret8\n  1 3\n   0 tuned\n   \
                        900 basic\n   100 han @1\n";

#[test]
fn the_generated_file_changes_sides_where_the_model_does() {
    // On 64 nodes of 8, two levels save 52.5 ps a byte and 2.674 ms of steps for 40 ms of phases:
    // even at 711 MB.
    assert_holds(
        &result("han?bytes=700MB"),
        json!({"valid": true, "component": "tuned", "algorithm": null}),
    );
    assert_holds(
        &result("han?bytes=720MB"),
        json!({"component": "han", "source": "file", "algorithm": "simple"}),
    );
    assert_holds(&result("han?bytes=0"), json!({"component": "tuned", "consulted": false}));
}

#[test]
fn for_4_1_the_generated_file_is_safe_and_the_flags_raise_the_priority() {
    let answer = answer(&scenario("han?openmpi=4.1&bytes=1KiB&export=rules"));
    assert_eq!(codes(&answer), ["flat-on-4.1"]);
    assert!(
        answer.report.result["flags"].as_str().unwrap().ends_with("--mca coll_han_priority 100")
    );
    let file = String::from_utf8(answer.export.unwrap().bytes).unwrap();
    let words: Vec<&str> =
        file.lines().flat_map(|line| line.split('#').next().unwrap().split_whitespace()).collect();
    assert_eq!(words.join(" "), "1 allreduce 1 2 1 1 1 0 han");
}

#[test]
fn a_file_gets_its_deciding_line_and_its_lints() {
    let answer = answer(&with_files("han?bytes=1000", &[UNSORTED]));
    let expected = json!({"collective": "gather", "component": "han", "algorithm": "intra", "line": 8, "consulted": true});
    assert_holds(&answer.report.result, expected);
    assert_eq!(codes(&answer), ["unsorted"]);
    assert!(answer.view.sentence.starts_with("Open MPI 5.0 loads this file, which has 1 problem."));
    assert!(
        answer.report.findings[0].message.starts_with("Line 7: the rule from 900 is never used")
    );
    let decided = answer.view.blocks.iter().find(|block| block.title == "What decided").unwrap();
    assert!(
        matches!(&decided.content, Content::Code(code) if code.ends_with("8     100 han @1\n"))
    );
}

#[test]
fn a_link_carries_the_file_without_its_comments() {
    let first = answer(&with_files("han", &[UNSORTED]));
    let again = reopened(&first);
    assert_eq!(again.report, first.report);
    assert!(
        format!("{:?}", first.view).contains("secret")
            && !format!("{:?}", again.view).contains("secret")
    );
    let stranger = answer(&with_files("han", &[&"Switch 36 rack-four\n".repeat(30)]));
    assert_eq!(stranger.report.link, "#/v1/han?data=omitted");
}

#[test]
fn parameters_are_inputs() {
    let on_4_1 = |mca: &str| {
        answer(&with_files(&format!("han?openmpi=4.1{mca}"), &["1 gather 1 2 1 1 1 0 basic"]))
    };
    assert_eq!(codes(&on_4_1("")), ["low-priority"]);
    assert_holds(&on_4_1("&mca=coll_han_priority=31").report.result, json!({"consulted": true}));
    let fallen_back =
        result("han?collective=bcast&mca=coll_han_bcast_dynamic_global_communicator_module=1");
    assert_holds(&fallen_back, json!({"component": "basic", "source": "mca", "line": null}));
    assert_eq!(
        refusal(&scenario("han?mca=coll_han_priority")),
        r#"mca: "coll_han_priority" takes a whole number, not """#
    );
}

#[test]
fn utf_16_is_reported_and_not_mended() {
    let mut scenario = scenario("han");
    let bytes = format!("\u{feff}{UNSORTED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    scenario.give_files(vec![File { name: "wide.rules".into(), bytes }]);
    let answer = answer(&scenario);
    assert_holds(&answer.report.result, json!({"valid": false, "source": "mca"}));
    assert_eq!(codes(&answer), ["discarded", "encoding"]);
    assert_eq!(codes(&reopened(&answer)), ["discarded", "encoding"]);
}

#[test]
fn a_long_file_gets_a_short_answer() {
    let rules: String = (0..20_000).map(|i| format!("{} basic\n", i / 2)).collect();
    let answer = answer(&with_files("han", &[&format!("1 gather 1 2 1 1 20000\n{rules}")]));
    assert!(answer.report.findings.len() < 12 && format!("{:?}", answer.view).len() < 300_000);
    assert!(refusal(&with_files("han", &[&"0 han\n".repeat(200_000)])).contains("over 1 MiB"));
}

#[test]
fn a_rules_file_is_known_by_its_text_or_its_name() {
    let is_rules_file = |name, text: &str| {
        reader_of(&[File::text(name, text.into())], TOOLS.home()).about.name == "han"
    };
    assert!(is_rules_file("notes.txt", UNSORTED) && is_rules_file("broken.rules", "1 gather"));
    assert!(!is_rules_file("ranks.txt", "0 node-a 0\n1 node-a 1"));
}
