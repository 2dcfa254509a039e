//! Corruption and failed calls: recorded, survived and cleaned up after.

use fabricalc_formats::probe::Pair;

use crate::rig::{CLEAN, PEER, SMALL, medians, probe, routes};

fn wrong_bytes(pair: &Pair) -> Vec<u64> {
    pair.rates.iter().chain(&pair.without_peer_access).map(|rate| rate.wrong_bytes).collect()
}

#[test]
fn a_flipped_byte_is_counted_in_every_sample() {
    let run = probe("FLIP=2-0", &format!("{SMALL} --samples 5"));
    let report = run.report(1);
    assert_eq!(routes(&report, |pair| wrong_bytes(pair) == [5; 3]), [(2, 0)]);
    assert_eq!(routes(&report, |pair| wrong_bytes(pair) == [0; 3]).len(), 11);
    assert!(run.stderr.contains("device 2 to 0: 15 bytes arrived wrong"), "{}", run.stderr);
}

#[test]
fn a_self_test_finds_the_last_byte_of_a_size_that_takes_two_pieces() {
    let run =
        probe("FLIP=0-0", &format!("--self-test --samples 1 --copies 1 --sizes {}", (4 << 20) + 3));
    assert_eq!(wrong_bytes(&run.report(1).pairs[0]), [1]);
    assert!(run.stderr.contains("self-test failed"));
}

#[test]
fn a_copy_that_moves_nothing_has_every_byte_wrong() {
    let report = probe("GPUS=2 LOSE=0-1", "--sizes 1027,4096 --samples 2").report(1);
    assert_eq!(wrong_bytes(&report.pairs[0]), [2 * 1027, 2 * 4096, 2 * 4096]);
}

#[test]
fn a_failed_call_keeps_the_finished_sizes_and_the_sweep_goes_on() {
    // A size takes 3 × (4 + 16) = 60 copies and a pair 180, so the 250th is in the second size of
    // the second pair.
    let report = probe("GPUS=3 FAIL=cuMemcpyPeerAsync:250:999", SMALL).report(1);
    let failed = &report.pairs[1];
    assert!(failed.error.as_ref().unwrap().starts_with("cuMemcpyPeerAsync returned 999"));
    assert_eq!((medians(failed), &failed.without_peer_access), (vec![PEER], &None));
    assert_eq!(routes(&report, |pair| pair.error.is_none() && medians(pair) == [PEER; 2]).len(), 5);
}

#[test]
fn after_an_error_that_poisons_the_process_no_other_pair_is_blamed() {
    // CUDA 12.0 has no code 226.
    let run = probe("GPUS=3 FAIL=cuMemcpyPeerAsync:250:226", SMALL);
    let report = run.report(1);
    assert_eq!(routes(&report, |pair| pair.error.is_some()), [(0, 2)]);
    assert_eq!(routes(&report, |pair| pair.rates.is_empty()).len(), 4);
    assert!(
        run.stderr.contains("returned 226") && run.stderr.contains("were not measured"),
        "{}",
        run.stderr
    );
}

#[test]
fn any_call_of_a_pair_may_fail_and_nothing_stays_allocated() {
    let functions = "cuDeviceCanAccessPeer cuCtxEnablePeerAccess cuMemAlloc_v2 cuMemsetD8Async \
                     cuMemcpyHtoDAsync_v2 cuMemcpyDtoHAsync_v2 cuStreamCreate cuEventCreate \
                     cuEventRecord cuEventElapsedTime cuStreamSynchronize";
    let second_calls = functions.split(' ').map(|function| (function, 2));
    // The first two bindings are for asking after free memory.
    for (function, nth) in second_calls.chain([("cuCtxSetCurrent", 5)]) {
        let report = probe(&format!("GPUS=2 FAIL={function}:{nth}:999"), SMALL).report(1);
        assert!(report.pairs[0].error.as_ref().unwrap().starts_with(function), "{function}");
        assert_eq!(report.pairs[1].error, None, "{function}");
    }
}

#[test]
fn a_failed_release_is_reported_and_shows_in_the_ledger() {
    let releases = [
        ("cuMemFree_v2", "buffers"),
        ("cuStreamDestroy_v2", "streams"),
        ("cuEventDestroy_v2", "events"),
    ];
    for (function, held) in releases {
        let run = probe(&format!("GPUS=2 FAIL={function}:1:999"), SMALL);
        assert_eq!(
            (run.status, run.ledger),
            (Some(1), CLEAN.replace(&format!("{held}=0"), &format!("{held}=1")))
        );
        assert!(
            run.stderr.contains(&format!("device 0 to 1: {function} returned 999")),
            "{}",
            run.stderr
        );
    }
    let run = probe("GPUS=2 FAIL=cuDevicePrimaryCtxRelease_v2:1:999", SMALL);
    assert!(
        run.ledger.starts_with("contexts=1")
            && run.stderr.contains("cuDevicePrimaryCtxRelease_v2 returned 999")
    );
}

#[test]
fn access_that_would_not_turn_off_gives_no_rate_without_it() {
    let report = probe("GPUS=2 FAIL=cuCtxDisablePeerAccess:1:999", SMALL).report(1);
    assert_eq!(routes(&report, |pair| pair.without_peer_access.is_none()), [(0, 1)]);
}

#[test]
fn a_gpu_that_cannot_be_opened_fails_only_its_own_pairs() {
    let report = probe("GPUS=3 FAIL=cuDevicePrimaryCtxRetain:2:46", SMALL).report(1);
    assert_eq!(routes(&report, |pair| pair.error.is_none()), [(0, 2), (2, 0)]);
    assert_eq!(routes(&report, |pair| !pair.rates.is_empty()), [(0, 2), (2, 0)]);
}

#[test]
fn a_time_of_zero_is_an_error_and_not_a_rate() {
    let report = probe("GPUS=2 STRETCH=0", SMALL).report(1);
    assert_eq!(report.pairs[0].error.as_deref(), Some("the driver timed the copies at 0 s"));
}
