//! A fabric as a port-level graph: planning one, wiring it, auditing it and reading counts off it.
//!
//! [`plan::Plan`] chooses a fat-tree's shape by arithmetic and [`wire::wire`] turns it into a
//! [`graph::Graph`]. The audit and the survey see only the graph's links, so they do not share the
//! planner's mistakes. Paths, loads and failures work on any graph.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod audit;
pub mod capacity;
pub mod device;
pub mod failure;
pub mod gpus;
pub mod graph;
pub mod groups;
pub mod infer;
pub mod link;
pub mod live;
pub mod load;
pub mod outline;
mod own_names;
pub mod paths;
pub mod patterns;
pub mod phases;
pub mod plan;
pub mod ports;
pub mod sets;
pub mod spec;
pub mod survey;
pub mod wire;
