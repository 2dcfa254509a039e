//! An embedded tool as an exercise: what is shown when, each student's numbers, and whether the
//! goal is met. `docs/embedding.md` gives the syntax.

pub mod deal;
pub mod figure;
pub mod judge;
pub mod parts;
