//! Making the explorable picture of a graph.

pub mod builder;
mod classes;
pub mod failures;
pub mod routes;
mod rows;
