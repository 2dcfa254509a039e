//! The real binary: output, exit status and one-line refusals.

use std::process::Command;

fn run(arguments: &str) -> (i32, String, String) {
    let done =
        Command::new(env!("CARGO_BIN_EXE_fabricalc")).args(arguments.split(' ')).output().unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8(done.stdout).unwrap(),
        String::from_utf8(done.stderr).unwrap(),
    )
}

#[test]
fn prints_a_readable_report_that_echoes_a_reading() {
    let (status, report, _) = run("size --gpus 2k --fabric-manager");
    assert_eq!(status, 0);
    assert!(
        report.starts_with("2,040 GPUs in 255 nodes need 96 switches")
            && report.contains("gpus: 2k = 2,048")
    );
    assert!(report.ends_with("Link: #/v1/size?gpus=2048&fabric-manager=on\n"));
}

#[test]
fn a_link_gives_the_same_json_as_flags() {
    let (_, json, _) = run("size --gpus 3072 --oversubscription 3:1 --json");
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(
        (&report["result"]["spines"], &report["basis"]["leaves"]),
        (&16.into(), &"exact".into())
    );
    assert_eq!(run(&format!("open {} --json", report["link"].as_str().unwrap())).1, json);
}

#[test]
fn every_refusal_is_one_line_naming_the_value() {
    let cases = [
        ("size --gpus -5", "-5"),
        ("size --radx 5", "--radix"),
        ("size --gpu 5", "\"5\""),
        ("size --gpus", "--gpus"),
        ("sise", "sise"),
        ("size --gpus a\nb", "a\\nb"),
        ("open #/v1/size none.txt", "none.txt"),
    ];
    for (arguments, named) in cases {
        let (status, out, error) = run(arguments);
        assert!(
            status == 2 && out.is_empty() && error.lines().count() == 1 && error.contains(named),
            "{arguments}: {error}"
        );
    }
}

#[test]
fn help_gives_units_limits_and_defaults() {
    let help = run("size --help").1.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        help.contains(
            "--port-gbps <N> The rate of a node's logical links, one way. [0.1 to 102,400 Gb/s; \
             default 400]"
        ),
        "{help}"
    );
}

#[test]
fn a_standard_error_that_no_one_reads_changes_nothing_else() {
    let run_unheard = |arguments: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_fabricalc"));
        let done = command.args(arguments.split(' ')).stderr(writer).output().unwrap();
        (done.status.code().unwrap(), String::from_utf8(done.stdout).unwrap())
    };
    let (_, bill, findings) = run("size --gpus 100 --export bill");
    assert!(bill.starts_with("item,") && !findings.is_empty());
    assert_eq!(run_unheard("size --gpus 100 --export bill"), (0, bill));
    assert_eq!(run_unheard("size --gpus lots"), (2, String::new()));
}

#[test]
fn the_first_line_has_the_level_of_the_worst_finding() {
    let (status, report, _) = run("load --gpus 512 --fail leaf0");
    assert!(status == 0 && report.starts_with("WARNING: 32 of 512 endpoints"), "{report}");
    assert_eq!(run("open #/v1/load?data=eNp").0, 2);
}
