//! A training job: how its ranks are grouped, what each group sends, what a GPU must hold, and how
//! long it computes.

mod compute;
mod groups;
mod job;
mod memory;
mod stages;

pub use compute::Computing;
pub use groups::Peers;
pub use job::{Dimension, Job, Recompute, Sharding};
pub use stages::Stage;
