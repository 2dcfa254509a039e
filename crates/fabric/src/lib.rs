//! A fabric as a port-level graph: planning one, wiring it, auditing it and reading counts off it.
//!
//! A [`blueprint::Blueprint`] chooses the shape of a fat-tree, a dragonfly or a torus by arithmetic,
//! and wires it into a [`graph::Graph`]. The audit and the survey see only the graph's links, so
//! they do not share the planner's mistakes. Paths, loads and failures work on any graph.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod audit;
pub mod blueprint;
pub mod capacity;
mod cuts;
pub mod device;
pub mod failure;
pub mod families;
pub mod gpus;
pub mod graph;
pub mod groups;
pub mod infer;
pub mod lattice;
pub mod link;
pub mod live;
pub mod load;
pub mod misfit;

mod own_names;
pub mod paths;
pub mod patterns;
pub mod phases;
pub mod plan;
pub mod ports;
pub mod recognise;
pub mod sets;
pub mod single_points;
pub mod spec;
pub mod survey;
pub mod violation;
pub mod wire;
