//! Written by `cargo xtask fit`. Do not edit.

use super::constants::{AtScale, Band, Bands, Constants, Serving, Training};

pub const FITTED: Constants = Constants {
    collectives: AtScale { tree_hop: 1.7, tree_share: 0.588, chunk_us: 32.8, ring_step: 2.43 },
    training: Training {
        ampere_share: 0.816,
        hopper_share: 0.645,
        blackwell_share: 0.564,
        instinct_share: 0.498,
        fp8_speed: 1.83,
        matrix_side: 161.0,
        tuned_attention: 0.787,
        stock_attention: 0.298,
        tuned_passes: 40.2,
        stock_passes: 129.0,
        routing_passes: 42.0,
        layer_us: 153.0,
        expert_layer_us: 303.0,
        tuned_tp_exposed: 0.386,
        ep_exposed: 0.641,
        stragglers: 0.00487,
    },
    serving: Serving {
        memory_share: 0.732,
        layer_us: 29.2,
        expert_layer_us: 34.7,
        all_reduce_us: 5.7,
        request_us: 18.7,
        stock_overhead: 2.31,
    },
};

pub const BANDS: Bands = Bands {
    collectives: Band { low: 0.79, high: 1.4 },
    training: Band { low: 0.79, high: 1.54 },
    serving: Band { low: 0.65, high: 1.73 },
};
