//! Units and closed-form models. Knows no files, clock or page.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod accelerator;
pub mod allreduce;
pub mod collective;
pub mod consistency;
pub mod fat_tree;
pub mod injection;
pub mod link_class;
pub mod order;
pub mod oversubscription;
pub mod placement;
pub mod random;
pub mod read;
pub mod round;
pub mod serving;
pub mod show;
pub mod staging;
pub mod torus;
pub mod training;
pub mod transformer;
