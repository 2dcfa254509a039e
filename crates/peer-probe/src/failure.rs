//! How the probe fails.

/// Every error is one line for a person: it ends either in a pair's `error` or on standard error.
pub type Result<T, E = String> = std::result::Result<T, E>;
