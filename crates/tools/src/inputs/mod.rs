//! The inputs that several tools share, and the typed values that they make.

pub mod cluster;
pub mod failures;
mod family_misfit;
pub mod floor;
pub mod gpu;
pub mod job;
pub mod matched;
pub mod measured_on;
pub mod misfit;
pub mod model;
pub mod names;
pub mod other_networks;
pub mod parts;
mod presets;
pub mod purchase;
pub mod routing;
pub mod sides;
pub mod switches;
pub mod timing;
