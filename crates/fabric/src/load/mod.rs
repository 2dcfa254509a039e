//! The load that traffic puts on each direction of each link.
//!
//! A [`router::Router`] spreads a pair's traffic over many paths, in its family's own way or over all
//! the shortest; [`ecmp`] hashes flows onto single ones. On a fat-tree both work on the classes of
//! [`twins`], which makes them quick on a regular fabric and leaves them right on any other.

mod between;
mod dragonfly;
pub mod ecmp;
mod fair;
mod hops;
mod ideal;
pub mod loads;
pub mod router;
mod torus;
pub mod traffic;
pub mod twins;
