//! The README's worked examples, run as they are written.

use std::process::Command;

const README: &str = include_str!("../../../README.md");
/// It stands for the rest of a report.
const CUT: &str = "…";

#[test]
fn each_example_prints_what_the_readme_says() {
    let blocks = README.split("```console\n$ fabricalc ").skip(1);
    let examples: Vec<&str> = blocks.map(|block| block.split("```").next().unwrap()).collect();
    assert_eq!(examples.len(), 3);
    for example in examples {
        let (arguments, expected) = example.split_once('\n').unwrap();
        let output =
            Command::new(env!("CARGO_BIN_EXE_fabricalc")).args(arguments.split(' ')).output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        let expected = expected.trim_end().trim_end_matches(CUT);
        assert!(printed.starts_with(expected), "fabricalc {arguments} prints:\n{printed}");
    }
}
