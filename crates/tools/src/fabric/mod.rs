//! What the tools that work on a fabric share: its failures, and its pictures.

pub mod diagram;
mod dragonfly_picture;
pub mod faceplate;
pub mod marks;
pub mod picture;
pub mod routing_rule;

pub mod subject;
mod torus_picture;
