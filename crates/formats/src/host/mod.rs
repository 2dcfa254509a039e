//! What programs print about one host's adapters, GPUs and PCI devices.

pub(crate) mod ibdev2netdev;
pub(crate) mod ibstat;
pub(crate) mod lspci;
pub(crate) mod mlxlink;
pub(crate) mod nccl_info;
pub(crate) mod nvlink;
pub(crate) mod perftest;
mod words;
