//! One description of a cluster, and what is worked out from it.
//!
//! A [`description::Description`] is what was asked for. Checked, it is a [`design::Design`];
//! wired, or read from a capture, it is a [`wired::Cluster`]. Every model here takes one of those,
//! and so no two can disagree about the [`hardware::Hardware`]. Nothing here knows an input's name.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod bill;
pub mod captured;
pub mod choice;
pub mod collectives;
pub mod comparison;
pub mod description;
pub mod design;
pub mod hardware;
pub mod load;
pub mod parts;
pub mod paths;
pub mod reliability;
pub mod routing;
pub mod scaling;
pub mod serving;
pub mod sizing;
pub mod support;
pub mod training;
pub mod wired;
