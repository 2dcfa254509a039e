//! `predict`: what NCCL gets from given hardware.

use fabricalc_model::collective::{Collective, Gpu, Network};

choices!(Collective {
    AllReduce: "all_reduce" "All-reduce",
    AllGather: "all_gather" "All-gather",
    ReduceScatter: "reduce_scatter" "Reduce-scatter",
    AllToAll: "alltoall" "All-to-all",
    Broadcast: "broadcast" "Broadcast",
    Reduce: "reduce" "Reduce",
    SendRecv: "sendrecv" "Send and receive",
});

choices!(Gpu {
    A100: "A100" "A100",
    H100: "H100" "H100",
    H200: "H200" "H200",
    GH200: "GH200" "GH200",
    B200: "B200" "B200",
    B300: "B300" "B300",
    GB200: "GB200" "GB200",
    MI300X: "MI300X" "MI300X",
    MI325X: "MI325X" "MI325X",
    MI350X: "MI350X" "MI350X",
    MI355X: "MI355X" "MI355X",
});

choices!(Network {
    InfiniBand: "infiniband" "InfiniBand",
    Roce: "roce" "RoCE",
    Efa: "efa" "EFA",
    Tcpxo: "tcpxo" "TCPXO",
    Slingshot: "slingshot" "Slingshot",
    NvLink: "nvlink" "One NVLink domain",
});
