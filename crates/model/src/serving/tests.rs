//! The simulation against queueing theory and closed forms.

use super::*;
use crate::fit::FITTED;
use crate::gpu::{Generation, Gpu};
use crate::software::{Precision, Software};
use crate::transformer::Shape;
use crate::units::{Bytes, Gbps, Gbs};

fn service(load: Load, output: u32) -> Service {
    let shape = Shape {
        layers: 32,
        hidden: 4096,
        heads: 32,
        kv_heads: 8,
        head_size: 128,
        ffn: 14336,
        vocabulary: 128_256,
        is_gated: true,
        experts: None,
        latent: None,
    };
    let gpu = Gpu {
        name: "invented",
        generation: Generation::Hopper,
        tflops: 800.0,
        has_fp8: true,
        memory: Bytes(80e9),
        memory_rate: Gbs(2000.0),
        scale_up: Gbs(450.0),
        mesh_peers: None,
        is_card: false,
        source: "",
    };
    let engine = Engine {
        precision: Precision::Bf16,
        software: Software::Tuned,
        utilisation: Some(0.5),
        memory_utilisation: Some(1.0),
        constants: FITTED,
    };
    let none = Traffic::default();
    Service {
        instance: Instance {
            shape,
            gpu,
            engine,
            tp: 1,
            gpus: 1,
            tp_traffic: none,
            ep_traffic: none,
        },
        instances: 2,
        load,
        lengths: Lengths { prompt: 2000, output, spread: 0.0 },
        objectives: Objectives { ttft_s: 1e6, tpot_s: 1e6 },
        kv_link: Gbps(1e9),
        requests: 2003,
        seed: 1,
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found / expected - 1.0).abs() < tolerance, "{found} against {expected}");
}

/// Pollaczek and Khinchine: with Poisson arrivals and a fixed service time S at load ρ, the mean
/// wait is ρS / 2(1 − ρ).
#[test]
fn one_prefill_instance_is_an_m_d_1_queue() {
    let time = service(Load::Rate(1.0), 1).instance.prefill_s(2000.0);
    for load in [0.3, 0.7] {
        let service = Service { requests: 100_003, ..service(Load::Rate(load / time), 1) };
        let expected = time + load * time / (2.0 * (1.0 - load));
        for outcome in [service.disaggregated(1), Service { instances: 1, ..service }.aggregated()]
        {
            assert_near(outcome.ttft_s.mean, expected, 0.02);
        }
    }
}

#[test]
fn a_lone_request_decodes_at_the_speed_of_reading_its_weights_and_cache() {
    let outcome = service(Load::Concurrency(1), 101).aggregated();
    let reading_s = (2.0 * 8.03e9 + 2050.0 * 131_072.0) / 2e12;
    let fixed_s = (32.0 * FITTED.serving.layer_us + FITTED.serving.request_us) * 1e-6;
    // Half of its arithmetic shows too, which is 0.3% of that.
    assert_near(outcome.tpot_s.mean, reading_s + fixed_s, 0.005);
    assert_near(outcome.itl_s.p99, reading_s + fixed_s, 0.005);
}

#[test]
fn requests_kept_in_flight_settle_at_the_pace_of_that_batch() {
    for users in [4, 64, 1000, 8000] {
        let service = service(Load::Concurrency(users), 500);
        let pace = service.pace(f64::from(users).min(service.fullest_batch()), true);
        let outcome = service.aggregated();
        assert_near(outcome.tpot_s.mean, pace.tpot_s, 0.01);
        assert_near(outcome.throughput_per_s, 2.0 * pace.requests_per_s, 0.01);
        let stay_s = outcome.ttft_s.mean + 499.0 * outcome.tpot_s.mean;
        assert_near(stay_s * pace.requests_per_s, users.into(), 0.01);
    }
}

#[test]
fn waits_grow_without_end_just_past_the_capacity() {
    for prefillers in [0, 1, 100] {
        let many = Service { instances: 256, ..service(Load::Rate(1.0), 4000) };
        let at = |share: f64| {
            let service = Service { load: Load::Rate(share * many.capacity(prefillers)), ..many };
            if prefillers == 0 { service.aggregated() } else { service.disaggregated(prefillers) }
        };
        let (below, above) = (at(0.9), at(1.1));
        assert!(below.ttft_s.mean < 1.0 && above.ttft_s.mean > 10.0, "{below:?} {above:?}");
        assert_eq!([below.within_slo_fraction, above.within_slo_fraction], [1.0, 0.0]);
    }
}
