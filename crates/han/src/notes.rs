//! What there is to say about a file, kept to a few notes of each kind however long the file is.

use std::fmt;

/// Notes of one kind beyond this many are only counted.
pub const MOST_OF_A_KIND: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lint {
    Discarded,
    CrashAtStart,
    CrashInAllreduce,
    Encoding,
    LevelName,
    StrayText,
    WrongCount,
    Octal,
    Overflow,
    Shadowed,
    Unsorted,
    NeverConsulted,
    Unusable,
    Gap,
}

impl Lint {
    const CODES: [&str; 14] = [
        "discarded",
        "crash-at-start",
        "crash-in-allreduce",
        "encoding",
        "level-name",
        "stray-text",
        "wrong-count",
        "octal",
        "overflow",
        "shadowed",
        "unsorted",
        "never-consulted",
        "unusable-component",
        "gap",
    ];

    pub fn code(self) -> &'static str {
        Self::CODES[self as usize]
    }

    /// Whether the job loses the whole file, or dies.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Discarded | Self::CrashAtStart | Self::CrashInAllreduce)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub lint: Lint,
    /// `None` for what concerns the whole file, or an MCA parameter.
    pub line: Option<u32>,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub listed: Vec<Note>,
    pub unlisted: u32,
    counts: [usize; Lint::CODES.len()],
}

impl Notes {
    pub(crate) fn at(&mut self, line: u32, lint: Lint, message: fmt::Arguments) {
        self.add(Some(line), lint, message);
    }

    pub(crate) fn add(&mut self, line: Option<u32>, lint: Lint, message: fmt::Arguments) {
        self.counts[lint as usize] += 1;
        if self.counts[lint as usize] > MOST_OF_A_KIND {
            self.unlisted += 1;
        } else {
            let place = self.listed.partition_point(|note| note.line <= line);
            self.listed.insert(place, Note { lint, line, message: fmt::format(message) });
        }
    }
}
