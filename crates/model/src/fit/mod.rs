//! The constants that are fitted to published runs, and the errors that the fit leaves.

pub mod constants;
mod fitted;

pub use fitted::{BANDS, FITTED};
