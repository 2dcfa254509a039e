//! Runs that finish: what is measured, and how it is written.

use std::fs;

use fabricalc_formats::probe::{Mode, Rate, Report};

use crate::rig::{PEER, Rig, SMALL, STAGED, medians, probe, routes};

fn steady(bytes: u64, gbs: f64) -> Rate {
    Rate { bytes, median_gbs: gbs, min_gbs: gbs, max_gbs: gbs, wrong_bytes: 0 }
}

#[test]
fn a_healthy_machine_gives_every_ordered_pair_at_every_size() {
    let run = probe("GPUS=3", "--sizes 16KiB,1001kB,1KiB,16384 --samples 1 --copies 2");
    let report = run.report(0);
    assert_eq!((report.mode, report.driver_version.as_str()), (Mode::Sweep, "12.4"));
    assert_eq!((report.method.samples, report.method.copies_per_sample), (1, 2));
    assert!(
        report
            .devices
            .iter()
            .all(|device| device.name.contains("not real") && device.l2_bytes == 1024)
    );
    assert_eq!(routes(&report, |_| true), [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]);
    for pair in report.pairs {
        assert_eq!((pair.peer_access, pair.error), (Some(true), None));
        assert_eq!(pair.rates, [1024, 16384, 1_001_000].map(|bytes| steady(bytes, PEER)));
        assert_eq!(pair.without_peer_access, Some(steady(1_001_000, STAGED)));
    }
    assert_eq!(run.stdout.lines().count(), 1);
    // A log gets a line for each source and the summary, with no terminal controls.
    assert_eq!(run.stderr.lines().count(), 5, "{}", run.stderr);
    assert!(run.stderr.contains("pair 3 of 6") && !run.stderr.contains(['\r', '\x1b']));
}

#[test]
fn one_slow_direction_shows_in_that_direction_only() {
    let report = probe("SLOW=1-2 SLOW_GBS=20", SMALL).report(0);
    assert_eq!(routes(&report, |pair| medians(pair) == [20.0; 2]), [(1, 2)]);
    assert_eq!(routes(&report, |pair| medians(pair) == [PEER; 2]).len(), 11);
}

#[test]
fn a_rate_is_the_median_of_its_samples_with_their_spread() {
    let first_rate = |samples| {
        let report =
            probe("GPUS=2 STRETCH=8,1,2,4", &format!("--sizes 4KiB --samples {samples}")).report(0);
        let rate = &report.pairs[0].rates[0];
        [rate.min_gbs, rate.median_gbs, rate.max_gbs]
    };
    assert_eq!(first_rate(3), [PEER / 8.0, PEER / 2.0, PEER]);
    assert_eq!(first_rate(4), [PEER / 8.0, (PEER / 2.0 + PEER / 4.0) / 2.0, PEER]);
}

#[test]
fn latency_slows_the_small_sizes() {
    // 16 kB at 160 GB/s takes 0.1 µs, and 144 kB 0.9 µs; each waits 0.1 µs more.
    let report = probe("GPUS=2 LATENCY_US=0.1", "--sizes 16kB,144kB").report(0);
    assert_eq!(medians(&report.pairs[0]), [80.0, 144.0]);
}

#[test]
fn without_peer_access_both_ways_a_pair_is_staged_and_says_so() {
    let report = probe("GPUS=3 NO_PEER=0-2", SMALL).report(0);
    let staged = [(0, 2), (2, 0)];
    assert_eq!(routes(&report, |pair| pair.peer_access == Some(false)), staged);
    assert_eq!(routes(&report, |pair| medians(pair) == [STAGED; 2]), staged);
    assert_eq!(routes(&report, |pair| pair.without_peer_access.is_none()), staged);
}

#[test]
fn access_that_is_already_enabled_changes_nothing() {
    assert_eq!(probe("ENABLED=all", SMALL).report(0), probe("", SMALL).report(0));
}

#[test]
fn ten_gpus_stay_within_the_limit_of_eight_peers() {
    let report = probe("GPUS=10", "--sizes 4KiB --samples 1").report(0);
    assert_eq!(routes(&report, |pair| medians(pair) == [PEER]).len(), 10 * 9);
}

#[test]
fn default_sizes_stop_at_half_the_free_memory_and_warn_of_the_cache() {
    let run = probe("GPUS=2 FREE_BYTES=600000 L2_BYTES=131072", "--samples 1");
    let sizes: Vec<u64> = run.report(0).pairs[0].rates.iter().map(|rate| rate.bytes).collect();
    assert_eq!(sizes, [64 << 10, 256 << 10]);
    assert!(
        run.stderr.contains("256 KiB, is under 4 times the 128 KiB L2 cache"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_self_test_is_one_pair_within_one_gpu() {
    for gpus in [1, 4] {
        let run = probe(&format!("GPUS={gpus} LOCAL_GBS=900"), "--self-test --sizes 4KiB");
        let report = run.report(0);
        assert_eq!((report.mode, report.devices.len()), (Mode::SelfTest, 1));
        assert_eq!(routes(&report, |_| true), [(0, 0)]);
        assert_eq!(
            (report.pairs[0].peer_access, &report.pairs[0].rates[..]),
            (None, &[steady(4096, 900.0)][..])
        );
        assert!(run.stderr.ends_with("self-test passed; it tests no link\n"));
    }
}

#[test]
fn output_replaces_a_file_and_leaves_standard_output_empty() {
    let mut rig = Rig::new("GPUS=2");
    let path = rig.folder.join("node.json");
    fs::write(&path, "old".repeat(10_000)).unwrap();
    let run = rig.run(&format!("{SMALL} --output node.json"));
    assert_eq!((run.status, run.stdout.as_str()), (Some(0), ""));
    let written: Report = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert_eq!(written, probe("GPUS=2", SMALL).report(0));
}
