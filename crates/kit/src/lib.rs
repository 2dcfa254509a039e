//! What any tool is made of: fields, a form, a report, a view and a link. It knows no particular
//! tool and no fabric.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod codes;
pub mod context;
pub mod csv;
pub mod draft;
pub mod engine;
pub mod exercise;
pub mod field;
pub mod file;
pub mod form;
pub mod inputs;
pub mod keystrokes;
pub mod link;
pub mod message;
pub mod pins;
mod reading;
pub mod refusal;
mod remedy;
pub mod report;
pub mod results;
pub mod saved;
pub mod scenario;
mod settle;
mod stored;
pub mod tool;
pub mod toolbox;
pub mod undo;
pub mod unused;
pub mod values;
pub mod view;
pub mod wording;
pub mod workspace;
