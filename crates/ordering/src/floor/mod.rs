//! Where everything stands: items in racks, racks in pods, and pods in rows.

pub mod plan;
pub(crate) mod pods;
