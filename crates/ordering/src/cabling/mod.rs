//! Choosing what goes into every cage.

pub mod cables;
mod cages;
mod market;
pub mod medium;
