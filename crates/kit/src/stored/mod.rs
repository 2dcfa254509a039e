//! What users keep: links and saved scenarios. These formats are a promise, so they have types of
//! their own, which know nothing of the working ones. `docs/links.md` describes them.

pub mod link;
pub mod scenario;
