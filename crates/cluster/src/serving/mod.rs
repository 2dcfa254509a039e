//! Serving a model on a cluster's GPUs, with prefill and decode together against apart.

pub mod contest;
pub mod frontier;
pub mod remarks;
pub mod request;
