//! Runs that cannot start: one line, status 2 and no report.

use std::fs;
use std::os::unix::fs::symlink;

use crate::rig::{CLEAN, Rig, SMALL, probe};

#[test]
fn no_driver() {
    let mut rig = Rig::new("");
    fs::remove_file(rig.folder.join("libcuda.so")).unwrap();
    // Empty files end the loader's search, which hides a real driver if this machine has one.
    for name in ["libcuda.so", "libcuda.so.1"] {
        fs::write(rig.folder.join(name), "").unwrap();
    }
    rig.run("").assert_refused("no NVIDIA driver found");
}

#[test]
fn a_library_without_the_functions() {
    let mut rig = Rig::new("");
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let other = maps.split_whitespace().find(|word| word.contains("/libgcc_s")).unwrap();
    fs::remove_file(rig.folder.join("libcuda.so")).unwrap();
    symlink(other, rig.folder.join("libcuda.so")).unwrap();
    rig.run("").assert_refused("has no cuInit");
}

#[test]
fn a_machine_that_cannot_be_swept() {
    for (settings, words) in [
        ("FAIL=cuInit:1:802", "did not start: cuInit returned 802"),
        ("GPUS=0", "cuInit returned 100"),
        ("GPUS=1", "only one GPU is visible"),
        ("BUSES=3B,3B,3B", "3 visible devices are MIG slices of the GPU at 0000:3b:00.0"),
        ("FAIL=cuDeviceGetPCIBusId:2:999", "cuDeviceGetPCIBusId returned 999"),
    ] {
        probe(settings, SMALL).assert_refused(words);
    }
    probe("FAIL=cuDevicePrimaryCtxRetain:1:46", "--self-test")
        .assert_refused("no GPU can be opened");
}

#[test]
fn a_size_that_does_not_fit() {
    let run = probe("FREE_BYTES=1048576", "--sizes 2MiB");
    run.assert_refused("2 MiB does not fit: the fullest GPU has room for 1 MiB");
    assert_eq!(run.ledger, CLEAN);
    // A self-test has both of its buffers on one GPU.
    probe("FREE_BYTES=1048576", "--self-test --sizes 1MiB").assert_refused("has room for 512 KiB");
}

#[test]
fn bad_arguments() {
    for (arguments, words) in [
        ("--sizes 1G", "\"1G\" could mean 1 GB or 1 GiB"),
        ("--sizes 1MiB,lots", "\"lots\" is not a number"),
        ("--sizes 4,096", "\"4\" is not from 1 KiB to 1 TiB"),
        ("--sizes 1e30", "\"1e30\" is not from"),
        ("--samples 0", "--samples: \"0\" is not from 1 to 1,000"),
        ("--copies -2", "--copies: \"-2\" is not from"),
        ("--samples 2.5", "\"2.5\" is not a whole number"),
        ("--identfy", "'--identify'"),
        ("--output missing/node.json", "cannot write \"missing/node.json\""),
    ] {
        probe("", arguments).assert_refused(words);
    }
}
