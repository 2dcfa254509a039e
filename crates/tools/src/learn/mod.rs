//! The Learn tools: one idea and one picture each, small enough to sit in a lesson.

pub mod allreduce;
mod allreduce_picture;
pub mod fat_tree;
pub mod fields;
mod funnels;
pub mod injection;
pub mod oversubscription;
pub mod placement;
pub mod staging;
pub mod torus;
