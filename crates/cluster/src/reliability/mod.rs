//! What failures cost a job that has the whole cluster.

pub mod census;
pub mod money;
pub mod outlook;
pub mod slowing;
