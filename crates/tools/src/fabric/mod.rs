//! What the tools that work on a fabric share: its failures, and its pictures.

mod diagram;
mod dragonfly_picture;

pub mod picture;
pub mod routing_rule;

pub mod scene;
pub mod subject;
mod torus_picture;
