//! Rules over what hosts say of their own parts, each held to the design or to the other hosts.

pub mod counters;
pub mod gpus;
pub mod nccl;
pub mod nvlink;
pub mod pairs;
pub mod pcie;
pub mod ports;
