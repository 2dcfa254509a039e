//! Judging a delivered machine from its captures and logs.
//!
//! [`evidence`] gathers what the files told. Each other module works out the facts about one kind
//! of thing, and has a table of rules that make findings of them.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod benchmark;
pub mod codes;
pub mod evidence;
pub mod fabric;
pub mod node;
