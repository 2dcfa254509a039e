//! Open MPI loads a file and dumps its rules. One process does it, with no network transport.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use fabricalc_han::read::{Fate, Reading, read};
use fabricalc_han::rules::{Placed, each_rule};
use fabricalc_han::write::generate;
use fabricalc_model::choice::Choice;
use fabricalc_model::random::Random;

use crate::support::{ODD, any_job, damaged};
use crate::{NO_DEVICES, set_up, words_after};

/// A file's fate, and each rule's collective, level, communicator size, message size and component.
type Dump = (Fate, Vec<[String; 5]>);

#[test]
#[ignore = "needs Open MPI"]
fn files_load_as_we_read_them() {
    let ((version, folder), mut random) = (set_up("loading"), Random::new(1));
    let mut files: Vec<Vec<u8>> = ODD.iter().map(|bytes| bytes.to_vec()).collect();
    files.extend((0..12).map(|_| generate(&any_job(&mut random), version).into_bytes()));
    let count = env::var("HAN_DAMAGED_FILES").map_or(40, |count| count.parse().unwrap());
    files.extend((0..count).map(|_| damaged(&mut random)));
    let differs = |bytes: &Vec<u8>| {
        let (ours, theirs) = (ours(&read(bytes, version)), theirs(&folder, bytes));
        (ours != theirs)
            .then(|| format!("{}\n  we read {ours:?}\n  Open MPI {theirs:?}", bytes.escape_ascii()))
    };
    let differences: Vec<String> = files.iter().filter_map(differs).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn ours(reading: &Reading) -> Dump {
    let mut rules = Vec::new();
    each_rule(&reading.blocks, &mut |Placed { block, level, configuration, rule }| {
        // The dump prints sizes as C's int.
        let [size, bytes] =
            [configuration.size, rule.bytes as i32].map(|number| number.to_string());
        rules.push(
            [block.collective.name(), level.level.name(), &size, &bytes, rule.component.name()]
                .map(String::from),
        );
    });
    (reading.fate, rules)
}

fn theirs(folder: &Path, bytes: &[u8]) -> Dump {
    fs::write(folder.join("test.rules"), bytes).unwrap();
    let parameters = [
        ("coll_han_use_dynamic_file_rules", "1"),
        ("coll_han_dynamic_rules_filename", "test.rules"),
        ("coll_han_dump_dynamic_rules", "1"),
        ("coll_base_verbose", "5"),
        ("ess_singleton_isolated", "1"),
        ("pml", "ob1"),
        ("btl", "self"),
        ("osc", "sm"),
        ("coll", "han,basic,libnbc,self"),
    ];
    let mut probe = Command::new("timeout");
    probe
        .args(["60", "./probe"])
        .envs(parameters.map(|(name, value)| (format!("OMPI_MCA_{name}"), value)));
    let done = probe.envs(NO_DEVICES).current_dir(folder).output().unwrap();
    let log = String::from_utf8_lossy(&done.stderr).replace("mesage", "message");
    let fate = match done.status.success() {
        false if log.contains("Segmentation fault") => Fate::Crashes,
        true if log.contains("could not fully read") => Fate::Discarded,
        true if log.contains(" rules from ") => Fate::Loaded,
        _ => panic!("{}: {log}", bytes.escape_ascii()),
    };
    let rule = |entry| words_after(entry, ["(", "(", "configuration size ", "message size ", "("]);
    (fate, log.split("dump_dynamic_rules").skip(1).filter_map(rule).collect())
}
