//! The inputs that several tools share, and the typed values that they make.

pub mod cluster;
pub mod gpu;
pub mod job;
pub mod measured_on;
mod misfit;
pub mod model;
pub mod parts;
mod presets;
pub mod routing;
pub mod timing;
