//! Units and closed-form models. Knows no files, clock or page.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod read;
pub mod round;
pub mod show;
