//! What must hold for any communicator.

use proptest::prelude::*;
use proptest::sample::select;

use super::{Collective::*, Communicator, Gpu::*, Transport::*};

proptest! {
    #[test]
    fn time_is_finite_and_grows_with_size_and_with_fewer_nics(
        collective in select(&[AllReduce, AllGather, ReduceScatter, AllToAll, Broadcast, Reduce, SendRecv][..]),
        gpu in select(&[A100, H100, GH200, GB200, MI355X][..]),
        network in select(&[InfiniBand, Efa, NvLink][..]),
        nodes in select(&[1, 2, 3, 64, 1 << 20][..]),
        gpus in select(&[1, 2, 8, 72][..]),
        nics in 0.1..72.0,
        power in 0..40,
    ) {
        let (communicator, bytes) = (Communicator::new(gpu, network, nodes, gpus, nics, 400.0), 2f64.powi(power));
        let seconds = communicator.predict(collective, bytes).seconds;
        prop_assert!(seconds.is_finite() && (seconds > 0.0) == (communicator.ranks() > 1.0));
        prop_assert!(communicator.predict(collective, 2.0 * bytes).seconds >= seconds);
        let starved = Communicator { nics_per_node: nics / 2.0, ..communicator };
        prop_assert!(starved.predict(collective, bytes).seconds >= seconds);
        // Whatever the algorithm, at least half of the buffer enters some node.
        prop_assert!(!communicator.uses_network() || seconds >= bytes / 2.0 / (nics * 50e9));
    }
}
