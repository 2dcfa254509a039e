//! The tools. Each is a thin module: its inputs, a call into the cluster or a model, and a view.
//! The form, the flags, the link and the JavaScript API are all made from that one definition.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod accuracy;
mod check;
mod choose;
mod compare;
mod dropped;
pub mod evidence;
mod fabric;
mod han;
mod inference;
mod inputs;
mod learn;
mod list;
mod load;
mod paths;
mod predict;
mod reliability;
mod size;
mod train;

pub use dropped::{filling_from, reader_of};
pub use list::{ENGINE, LIGHT_ENGINE, TOOLS};
