//! Why a file, or a part of it, could not be read.

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Problem {
    /// Counted from 1.
    pub line: Option<usize>,
    pub message: String,
}

impl Problem {
    pub fn at(line: usize, message: String) -> Self {
        Self { line: Some(line), message }
    }

    pub fn new(message: String) -> Self {
        Self { line: None, message }
    }
}
