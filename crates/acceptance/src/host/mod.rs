//! Rules over what hosts say of their own parts, each held to the design or to the other hosts.

mod accounts;
mod bystanders;
pub mod counters;
pub mod failures;
pub mod gpus;
pub mod link_rates;
pub mod models;
pub mod nccl;
pub mod nvlink;
pub mod pairs;

pub mod pcie;
pub mod ports;
mod rails;
