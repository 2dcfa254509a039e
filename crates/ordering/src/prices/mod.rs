//! The catalogue with a user's prices and parts, and the two forms in which those are kept.

pub mod list;
pub mod sheet;
pub mod text;
