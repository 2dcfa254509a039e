//! The anonymous forms in which links and saved scenarios carry what was read from users' files.
//!
//! Users keep these, so each has types and words of its own, apart from the working ones. They
//! change only by gaining something that older text may lack; frozen links test that.

pub mod captures;
pub mod fabric;
mod node;
pub mod run;
