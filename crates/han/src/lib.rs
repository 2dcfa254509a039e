//! The dynamic rules files of Open MPI's HAN component, for 4.1 and 5.0: read, resolve, lint and
//! write.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod lint;
pub mod mca;
pub mod names;
pub mod notes;
pub mod read;
pub mod resolve;
pub mod rules;
mod scan;
pub mod text;
pub mod write;
