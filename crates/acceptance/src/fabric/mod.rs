//! A whole fabric as it was built: what it has, what is odd about it, and how it differs from its
//! design.

pub mod built;
pub mod difference;
pub mod list;
mod matching;
pub mod oddities;
pub mod rules;
