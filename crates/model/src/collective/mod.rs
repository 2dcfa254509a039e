//! How long NCCL takes over a collective: every algorithm and protocol is costed, and the fastest
//! wins.

mod algorithms;
mod communicator;
mod constants;
mod names;
mod predict;

pub use algorithms::Prediction;
pub use communicator::Communicator;
pub use constants::Constants;
pub use names::{Collective, Transport};

#[cfg(test)]
mod tests;
