//! Hardware and transformer models as data. Each is listed here once, with its source; inputs'
//! choices, presets and the names that readers recognise are all made from these rows.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod gpus;
pub mod measured;
pub mod media;
pub mod models;
pub mod nodes;
pub mod part;
pub mod switches;
pub mod systems;
