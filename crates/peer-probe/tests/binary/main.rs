//! The real `peer-probe` binary, run against the stand-in driver.
#![cfg(target_os = "linux")]

mod faults;
mod identity;
mod refusals;
mod rig;
mod schema;
mod sweeps;
