//! A training job's step on a cluster.

pub mod bench;
pub mod options;
pub mod outcome;
pub mod request;
pub mod step;
pub mod timing;
pub mod traffic;
