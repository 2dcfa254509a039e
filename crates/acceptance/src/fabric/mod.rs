//! A whole fabric as it was built: what it has, what is odd about it, and how it differs from its
//! design, its plan and an earlier capture.

mod absences;
mod against_design;
mod against_plan;
pub mod built;
pub mod changes;
mod comparison;
pub mod difference;
mod family;
pub mod list;
mod matching;
pub mod oddities;
pub mod peers;
mod rates;
pub mod rules;
mod translation;
