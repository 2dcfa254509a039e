//! Whose an output is, and where it was read.

/// One program's output.
pub struct Seen<T> {
    pub what: T,
    /// Empty for output that is no one host's.
    pub host: String,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    /// Its place in the list of files.
    pub file: usize,
    pub line: usize,
}

impl Source {
    /// Another line of the same file.
    pub fn at(self, line: usize) -> Self {
        Self { line, ..self }
    }
}
