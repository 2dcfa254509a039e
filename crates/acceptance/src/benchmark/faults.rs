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
    confirm: "NCCL_NET_GDR_LEVEL=LOC NCCL_PROTO=Simple mpirun all_reduce_perf -e 1G -f 2 -c 1  # \
              right now? then suspect GPUDirect or LL128; if not, halve the nodes until one is \
              left",
};

pub const FALLBACK: Fault = Fault {
    name: "sockets_fallback",
    title: "TCP sockets in place of RDMA",
    confirm: "NCCL_DEBUG=INFO mpirun all_reduce_perf | grep 'Using network'  # must not be Socket",
};

const LIST_NICS: &str = "NCCL_DEBUG=INFO mpirun all_reduce_perf | grep -E \
                         'NET/.*Using|NCCL_IB_HCA'; ibstat  # every NIC listed and Active";

pub const ONE_NIC: Fault =
    Fault { name: "one_nic", title: "Only one NIC in use", confirm: LIST_NICS };

pub const SOME_NICS: Fault =
    Fault { name: "nic_subset", title: "Only some NICs in use", confirm: LIST_NICS };

pub const GPUDIRECT: Fault = Fault {
    name: "gpudirect_off",
    title: "GPUDirect RDMA off",
    confirm: "NCCL_DEBUG=INFO mpirun all_reduce_perf | grep 'via NET'  # each should end in GDRDMA",
};

pub const ACS: Fault = Fault {
    name: "pcie_acs",
    title: "PCIe ACS or the IOMMU on",
    confirm: "sudo lspci -vvv | grep ACSCtl  # SrcValid+ sends peer traffic through the CPU",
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
    confirm: "ibstat | grep Rate; sudo lspci -vv | grep downgraded  # on every node",
};

pub const NVLS: Fault = Fault {
    name: "nvls_off",
    title: "No reduction in the NVSwitch",
    confirm: "NCCL_DEBUG=INFO mpirun all_reduce_perf | grep -i nvls; systemctl status \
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
