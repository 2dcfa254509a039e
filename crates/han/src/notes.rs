//! What there is to say about a file, kept to a few notes of each kind however long the file is.

use std::fmt;

/// Notes of one kind beyond this many are only counted.
pub const MOST_OF_A_KIND: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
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

impl Kind {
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
    pub kind: Kind,
    /// `None` for what concerns the whole file, or an MCA parameter.
    pub line: Option<u32>,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub listed: Vec<Note>,
    pub unlisted: u32,
    counts: [usize; Kind::CODES.len()],
}

impl Notes {
    pub(crate) fn at(&mut self, line: u32, kind: Kind, message: fmt::Arguments) {
        self.add(Some(line), kind, message);
    }

    pub(crate) fn add(&mut self, line: Option<u32>, kind: Kind, message: fmt::Arguments) {
        self.counts[kind as usize] += 1;
        if self.counts[kind as usize] > MOST_OF_A_KIND {
            self.unlisted += 1;
        } else {
            let place = self.listed.partition_point(|note| note.line <= line);
            self.listed.insert(place, Note { kind, line, message: fmt::format(message) });
        }
    }
}
