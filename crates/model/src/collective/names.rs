//! The collectives and the transports that the model knows.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Collective {
    AllReduce,
    AllGather,
    ReduceScatter,
    AllToAll,
    Broadcast,
    Reduce,
    SendRecv,
}

/// What carries messages between nodes. The `network` input chooses it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    InfiniBand,
    Roce,
    Efa,
    Tcpxo,
    Slingshot,
    /// All nodes are in one scale-up domain.
    NvLink,
}

impl Transport {
    /// LL128 needs 128-byte writes to land whole and in order, which Slingshot does not promise.
    pub fn allows_ll128(self) -> bool {
        self != Self::Slingshot
    }
}

impl Collective {
    /// Bus bandwidth over algorithm bandwidth, as nccl-tests defines it.
    pub fn bus_factor(self, ranks: f64) -> f64 {
        match self {
            Self::AllReduce => 2.0 * (ranks - 1.0) / ranks,
            Self::AllGather | Self::ReduceScatter | Self::AllToAll => (ranks - 1.0) / ranks,
            Self::Broadcast | Self::Reduce | Self::SendRecv => 1.0,
        }
    }
}

choices!(Collective {
    AllReduce: "all_reduce" "All-reduce",
    AllGather: "all_gather" "All-gather",
    ReduceScatter: "reduce_scatter" "Reduce-scatter",
    AllToAll: "alltoall" "All-to-all",
    Broadcast: "broadcast" "Broadcast",
    Reduce: "reduce" "Reduce",
    SendRecv: "sendrecv" "Send and receive",
});

choices!(Transport {
    InfiniBand: "infiniband" "InfiniBand",
    Roce: "roce" "RoCE",
    Efa: "efa" "EFA",
    Tcpxo: "tcpxo" "TCPXO",
    Slingshot: "slingshot" "Slingshot",
    NvLink: "nvlink" "One NVLink domain",
});
