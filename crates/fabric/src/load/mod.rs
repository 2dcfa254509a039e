//! The load that traffic puts on each direction of each link.
//!
//! [`ideal`] spreads a pair's traffic over all its shortest paths; [`ecmp`] hashes flows onto
//! single ones. Both work on the classes of [`twins`], which makes them quick on a regular fabric
//! and leaves them right on any other.

pub mod ecmp;
mod fair;
pub mod ideal;
pub mod loads;
pub mod traffic;
pub mod twins;
