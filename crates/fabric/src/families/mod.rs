//! The families other than the fat-tree: planning and wiring each, and auditing the result.

pub(crate) mod audit;
pub mod dragonfly;
pub mod torus;
mod wiring;
