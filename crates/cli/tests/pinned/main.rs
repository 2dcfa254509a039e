//! Snapshots of what the command prints: every tool for a few inputs, and every reader on a small
//! corpus.
//!
//! Snapshots catch change; they do not show that a figure is right. After a change that is meant,
//! run `INSTA_UPDATE=always cargo test --test pinned` and read the difference in git.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pinned");

/// Each tool, and the arguments of each of its cases.
const CASES: &[(&str, &[&str])] = &[
    (
        "size",
        &[
            "",
            "--preset gb200-nvl72 --gpus 1000 --switch leaf1",
            "--preset dgx-b300-spectrum-x --gpus 512 --fabric-manager",
            "--preset dgx-b200 --gpus 64 --export astra-sim",
            "--gpus 1M",
            "--layout dragonfly --gpus 2048",
            "--preset tpu-v4 --gpus 128 --twist",
        ],
    ),
    ("choose", &["--gpus 512", "--gpus 512 --budget 1000"]),
    ("compare", &["", "--a #/v1/size?gpus=512 --b #/v1/size?gpus=512&layout=rail-only"]),
    (
        "load",
        &[
            "",
            "--gpus 512 --fail spine0,node3:1 --worst-failures",
            "--gpus 512 --pattern permutation --routing ecmp --seeds 3",
            "--gpus 768 --oversubscription 3 --pattern train",
            "--layout dragonfly-plus --pattern shift",
            "corpus/ibnetdiscover.two-rails.invented.txt --fail spine0",
        ],
    ),
    ("paths", &["", "--gpus 512 --to node32:0 --fail spine0", "--layout rail-only --to node1:1"]),
    (
        "train",
        &[
            "",
            "--preset dgx-b200 --gpus 1024 --model deepseek-v3 --tp 1 --pp 16 --ep 64",
            "--gpus 512 --fail leaf0",
        ],
    ),
    ("reliability", &["", "--preset alibaba-hpn-dual-tor --gpus 1024 --flaps 20 --spare-nodes 2"]),
    ("inference", &["", "--model mixtral-8x7b --gpu B200 --kv-link-gbps 25 --instances 2"]),
    (
        "predict",
        &[
            "",
            "--gpu MI300X --nodes 2 --network roce --bytes 1MiB,1GiB",
            "--collective alltoall --design #/v1/size?gpus=768&oversubscription=3 --bytes 1GiB",
        ],
    ),
    ("accuracy", &["--of inference"]),
    ("han", &["", "--openmpi 4.1 --nodes 4 --bytes 4KiB"]),
    (
        "check",
        &[
            "",
            "--sample two-islands --group 1,2",
            "--sample slow-links",
            "--sample one-nic",
            "--sample missing-leaf --design \
             #/v1/size?gpus=128&gpus-per-node=4&nics-per-node=4&radix=16",
        ],
    ),
    ("torus", &["", "--shape 3x5x4 --mesh"]),
    ("fat-tree", &["", "--radix 36 --levels 2 --nodes 600 --oversubscription 2"]),
    ("allreduce", &["", "--nodes 8 --bytes 4KiB"]),
    ("oversubscription", &["", "--senders 32 --local-fraction 0.75"]),
    ("placement", &["", "--nodes 7 --mapping random"]),
    ("staging", &["", "--bytes 64KiB --net-gbs 50"]),
    ("injection", &["", "--nics-per-node 8 --nic-gbs 50"]),
];

#[test]
fn every_tool_reports_as_before() {
    let pinned: Vec<&str> = CASES.iter().map(|(tool, _)| *tool).collect();
    let tools: Vec<&str> =
        fabricalc_tools::TOOLS.tools.iter().map(|tool| tool.about.name).collect();
    assert_eq!(pinned, tools, "each tool has its cases");
    for (tool, cases) in CASES {
        let commands = cases.iter().map(|arguments| format!("{tool} {arguments}"));
        let printed: String = commands.map(|line| text(&line) + &json(&line, true)).collect();
        assert_pinned("reports", tool, &printed);
    }
}

/// A corpus file is named for its format, then its quirk.
#[test]
fn every_reader_reads_its_corpus_as_before() {
    let mut read = 0;
    for entry in fs::read_dir(Path::new(FOLDER).join("corpus")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let Some(name) = file.strip_suffix(".txt") else { continue };
        let tool = match name.split('.').next() {
            Some("han") => "han",
            Some("rank-list") => "placement",
            _ => "check",
        };
        assert_pinned("corpus", name, &json(&format!("{tool} corpus/{file}"), false));
        read += 1;
    }
    assert!(read > 0);
}

fn assert_pinned(folder: &str, name: &str, printed: &str) {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(Path::new(FOLDER).join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, printed));
}

/// A heading with the command, its exit status and its standard error; and its standard output.
fn run(line: &str) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fabricalc"));
    let done = command.args(line.split_whitespace()).current_dir(FOLDER).output().unwrap();
    let (status, errors) = (done.status.code().unwrap(), String::from_utf8(done.stderr).unwrap());
    let heading = format!("\n$ fabricalc {line}  # exit {status}\n{errors}");
    (heading, String::from_utf8(done.stdout).unwrap())
}

fn text(line: &str) -> String {
    let (heading, output) = run(line);
    heading + &output
}

/// The JSON report with a line for each figure, so that a difference is easy to read.
fn json(line: &str, is_whole: bool) -> String {
    let (mut lines, output) = run(&format!("{line} --json"));
    let Ok(report) = serde_json::from_str::<Value>(&output) else { return lines };
    if is_whole {
        lines += &format!("input: {}\n", report["input"]);
        for basis in ["exact", "measured", "read", "modelled"] {
            let stated = report["basis"].as_object().unwrap().iter();
            let mut paths: Vec<&str> =
                stated.filter(|(_, own)| *own == basis).map(|(path, _)| path.as_str()).collect();
            paths.sort_unstable();
            if !paths.is_empty() {
                lines += &format!("{basis}: {}\n", paths.join(" "));
            }
        }
    }
    for (name, value) in report["result"].as_object().unwrap() {
        match value.as_object() {
            Some(fields) => {
                for (field, value) in fields {
                    lines += &format!("result.{name}.{field}: {}\n", rounded(value));
                }
            }
            None => lines += &format!("result.{name}: {}\n", rounded(value)),
        }
    }
    for finding in report["findings"].as_array().unwrap() {
        lines += &format!("finding: {finding}\n");
    }
    lines + &format!("link: {}\n", report["link"])
}

/// To nine digits, so that the order of a sum does not show.
fn rounded(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => {
            format!("{:.8e}", number.as_f64().unwrap()).parse::<f64>().unwrap().into()
        }
        Value::Array(items) => items.iter().map(rounded).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(name, value)| (name.clone(), rounded(value))).collect()
        }
        _ => value.clone(),
    }
}
