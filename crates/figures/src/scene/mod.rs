//! The explorable picture of a fabric: tiers as rows, which zoom and pan along their length.
//!
//! A [`model::Scene`] holds every device and link. Under a [`lens::Lens`], the [`stage::Stage`]
//! gathers each row's devices into as many boxes as there is room for, and the links between those
//! into bands. What is drawn, what is pointed at and what is tabled all come from that one layout.

mod bands;
mod batch;
mod boxes;
mod draw;
pub mod explorer;
mod inside;
pub mod lens;
pub mod model;
mod naming;
mod palette;
pub mod row;
mod sketch;
mod stage;
mod table;
mod target;
mod traffic;
