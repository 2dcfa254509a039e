//! What programs print about the inside of one node, read into a topology or a sweep.

pub(crate) mod amd;
pub mod captures;
mod devices;
pub(crate) mod nccl_xml;
pub(crate) mod nvidia_smi;
pub mod peer_probe;
pub(crate) mod peer_tests;
mod smi_codes;
pub(crate) mod stream;
pub mod sweep;
mod table;
pub mod topology;
