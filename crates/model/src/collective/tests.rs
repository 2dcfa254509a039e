//! What must hold for any communicator.

use proptest::prelude::*;
use proptest::sample::select;

use super::{Collective::*, Communicator, Transport::*};
use crate::gpu::{Generation, Generation::*, Gpu};
use crate::round::at_most;
use crate::units::{Bytes, Gbps, Gbs};

#[test]
fn one_gpu_sends_no_faster_than_its_pcie_link() {
    let gpu = invented(Ampere, 300.0, None);
    let two_nics = Communicator::new(gpu, InfiniBand, 2, 8, 2.0, Gbps(400.0));
    assert!(two_nics.predict(SendRecv, 1e12).seconds >= 1e3 / gpu.pcie().0);
}

fn invented(generation: Generation, scale_up_gbs: f64, mesh_peers: Option<u32>) -> Gpu {
    Gpu {
        name: "invented",
        generation,
        tflops: 1.0,
        has_fp8: true,
        is_card: false,
        memory: Bytes(1.0),
        memory_rate: Gbs(1.0),
        scale_up: Gbs(scale_up_gbs),
        mesh_peers,
        source: "",
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn time_is_finite_and_grows_with_size_and_with_fewer_nics(
        collective in select(&[AllReduce, AllGather, ReduceScatter, AllToAll, Broadcast, Reduce, SendRecv][..]),
        generation in select(&[Ampere, Hopper, Blackwell, Instinct][..]),
        mesh_peers in select(&[None, Some(3), Some(7)][..]),
        scale_up_gbs in 300.0..900.0,
        network in select(&[InfiniBand, Efa, NvLink][..]),
        nodes in select(&[1, 2, 3, 64, 1 << 20][..]),
        gpus in select(&[1, 2, 8, 72][..]),
        nics in 0.1..72.0,
        power in 0..40,
    ) {
        let gpu = invented(generation, scale_up_gbs, mesh_peers);
        let (communicator, bytes) =
            (Communicator::new(gpu, network, nodes, gpus, nics, Gbps(400.0)), 2f64.powi(power));
        let seconds = communicator.predict(collective, bytes).seconds;
        prop_assert!(seconds.is_finite() && (seconds > 0.0) == (communicator.ranks() > 1.0));
        prop_assert!(communicator.predict(collective, 2.0 * bytes).seconds >= seconds);
        let starved = Communicator { nics_per_node: nics / 2.0, ..communicator };
        prop_assert!(at_most(seconds, starved.predict(collective, bytes).seconds));
        // Whatever the algorithm, at least half of the buffer enters some node.
        prop_assert!(!communicator.uses_network() || seconds >= bytes / 2.0 / (nics * 50e9));
    }
}
