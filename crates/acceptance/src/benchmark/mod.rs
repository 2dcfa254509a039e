//! Benchmark logs: the verdict on each run, and why a slow one is slow.

pub mod causes;
pub mod cliff;
mod faults;
pub mod fit;
pub mod hardware;
pub mod judge;
pub mod runs;
mod shape;
mod share;
