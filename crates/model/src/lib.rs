//! The words that every crate shares (units, choices, findings, text) and the closed-form models.
//! Knows no files, clock or page.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

#[macro_use]
pub mod choice;

pub mod allreduce;
pub mod collective;
pub mod consistency;
pub mod fat_tree;
pub mod finding;
pub mod fit;
pub mod gpu;
pub mod injection;
pub mod link_class;
pub mod oversubscription;
pub mod placement;
pub mod random;
pub mod read;
pub mod reliability;
pub mod round;
pub mod serving;
pub mod show;
pub mod software;
pub mod staging;
pub mod stats;
pub mod text;
pub mod torus;
pub mod training;
pub mod transformer;
pub mod units;
pub mod value;
