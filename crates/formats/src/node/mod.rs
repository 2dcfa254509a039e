//! What programs print about the inside of one node, read into a topology or a sweep.

pub(crate) mod amd;
pub mod captures;
mod devices;
pub(crate) mod lstopo;
pub(crate) mod nccl_xml;
pub(crate) mod nvidia_smi;
pub mod peer_probe;
pub(crate) mod peer_tests;
pub(crate) mod pieces;
mod smi_codes;

pub mod sweep;
mod table;
pub mod topology;
