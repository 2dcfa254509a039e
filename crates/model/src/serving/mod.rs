//! Serving a model: what one instance takes over a pass, and a simulation of many requests, with
//! every instance doing both phases or with prefill and decode apart.

mod batching;
mod instance;
mod outcome;
mod service;
mod trace;

pub use instance::{Engine, Instance, Pass, Traffic};
pub use outcome::{Objectives, Outcome, Spread};
pub use service::{Load, Pace, Service};
pub use trace::Lengths;

#[cfg(test)]
mod tests;
