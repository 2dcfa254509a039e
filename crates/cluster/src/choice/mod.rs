//! Choosing a fabric for some jobs. Many designs are planned, bounds rule most of them out, and the
//! rest are wired, priced and timed.

mod bound;
pub mod field;
pub mod search;
pub mod standings;
pub mod upsets;
