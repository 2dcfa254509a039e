//! Judging a delivered machine from its captures and logs.
//!
//! [`evidence`] gathers what the files told, and ties it to hosts. Rules in [`host`], [`fabric`],
//! [`node`] and [`benchmark`] report [symptoms](symptom) and say what they checked. [`delivery`]
//! runs them, and makes of that a [punch list](punch_list), a grid of [`coverage`] and a verdict.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod atlas;
pub mod benchmark;
pub mod case;
pub mod check;
pub mod codes;
pub mod coverage;
pub mod delivery;
pub mod evidence;
pub mod fabric;
pub mod host;
pub mod node;
pub mod punch_list;
pub mod symptom;
