//! The faults that can make a run slow or wrong, each with a way to confirm it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    /// As reports spell it.
    pub name: &'static str,
    pub title: &'static str,
    /// A command, and after `#` what to look for.
    pub confirm: &'static str,
}

pub const CORRUPTION: Fault = Fault {
    name: "data_corruption",
    title: "Corrupted data",
    confirm: "mpirun -x NCCL_NET_GDR_LEVEL=LOC -x NCCL_PROTO=Simple all_reduce_perf -e 1G -f 2 -c \
              1  # right now? then suspect GPUDirect or LL128; if not, halve the nodes until one \
              is left",
};

pub const FALLBACK: Fault = Fault {
    name: "sockets_fallback",
    title: "TCP sockets in place of RDMA",
    confirm: "mpirun -x NCCL_DEBUG=INFO all_reduce_perf | grep 'Using network'  # must not be \
              Socket",
};

const LIST_NICS: &str = "mpirun -x NCCL_DEBUG=INFO all_reduce_perf | grep -E \
                         'NET/.*Using|NCCL_IB_HCA'; ibstat  # every NIC listed and Active";

pub const ONE_NIC: Fault =
    Fault { name: "one_nic", title: "Only one NIC in use", confirm: LIST_NICS };

pub const SOME_NICS: Fault =
    Fault { name: "nic_subset", title: "Only some NICs in use", confirm: LIST_NICS };

pub const GPUDIRECT: Fault = Fault {
    name: "gpudirect_off",
    title: "GPUDirect RDMA off",
    confirm: "mpirun -x NCCL_DEBUG=INFO all_reduce_perf | grep 'via NET'  # each should have \
              GDRDMA",
};

pub const ACS: Fault = Fault {
    name: "pcie_acs",
    title: "PCIe ACS or the IOMMU on",
    confirm: "sudo lspci -vvv | grep ACSCtl  # ReqRedir+ sends peer traffic through the CPU",
};

pub const CONGESTION: Fault = Fault {
    name: "oversubscription",
    title: "Oversubscribed or congested uplinks",
    confirm: "mpirun osu_mbw_mr  # across two leaves, at 1, 2, 4 and more node pairs; drop the \
              logs here",
};

pub const SLOW_LINK: Fault = Fault {
    name: "slow_link",
    title: "One slow link",
    confirm: "ibstat | grep Rate; sudo lspci -vv | grep downgraded  # on every node, under load: \
              an idle GPU slows its link",
};

pub const NVLS: Fault = Fault {
    name: "nvls_off",
    title: "No reduction in the NVSwitch",
    confirm: "mpirun -x NCCL_DEBUG=INFO all_reduce_perf | grep -i nvls; systemctl status \
              nvidia-fabricmanager",
};

pub const PEER: Fault = Fault {
    name: "p2p_off",
    title: "GPUs talking through host memory",
    confirm: "nvidia-smi topo -p2p r  # all OK, and NCCL_P2P_DISABLE unset; on AMD, rocm-smi \
              --showtopo",
};

pub const SCALE_UP: Fault = Fault {
    name: "slow_gpu",
    title: "A slow GPU or scale-up link",
    confirm: "peer-probe; nvidia-smi nvlink -s  # drop the report here; on AMD, amd-smi xgmi",
};

pub const FORCED: Fault = Fault {
    name: "forced_algorithm",
    title: "An algorithm or protocol was forced",
    confirm: "env | grep -E 'NCCL_(ALGO|PROTO)'; cat /etc/nccl.conf  # unset them and run again",
};

pub const DROPOUT: Fault = Fault {
    name: "dropout",
    title: "A GPU or a link that dropped out",
    confirm: "sudo dmesg | grep -i xid; sudo ibqueryerrors  # on every node; then run it again \
              with -x NCCL_DEBUG=WARN",
};
