//! The inside of a node: its topology, its peer copy rates, and how it compares with its like.

pub mod bandwidth;
pub mod fleet;
pub mod links;
pub mod rules;
pub mod search;
pub mod topology;
