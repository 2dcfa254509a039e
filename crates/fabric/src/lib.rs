//! A fabric as a port-level graph: planning one, wiring it, auditing it and reading counts off it.
//!
//! [`plan::Plan`] chooses a shape by arithmetic and [`wire::wire`] turns it into a [`graph::Graph`]. The audit, the
//! survey and the bill see only the graph, so they do not share the planner's mistakes.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod audit;
pub mod bill;
pub mod capacity;
pub mod failure;
pub mod graph;
pub mod live;
pub mod load;
pub mod outline;
mod parts;
pub mod paths;
pub mod patterns;
pub mod plan;
pub mod spec;
pub mod survey;
pub mod wire;
