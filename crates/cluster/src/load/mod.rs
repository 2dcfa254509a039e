//! What a pattern of traffic gets from a cluster's fabric, and what failures cost.

pub mod demand;
pub mod failures;
pub mod hashing;
pub mod outcome;
