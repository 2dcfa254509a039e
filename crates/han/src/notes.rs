//! What there is to say about a file, kept to a few notes of each kind however long the file is.

use std::collections::BTreeMap;
use std::fmt;

use fabricalc_model::codes;

/// Notes of one kind beyond this many are only counted.
pub const MOST_OF_A_KIND: usize = 8;

codes!(
    pub enum Lint {
        /// One error loses the whole file, and the job runs on the MCA parameters.
        Discarded = "discarded",
        /// Open MPI 5.0 dies in `MPI_Init` on `han @ALGORITHM` under a collective with no
        /// algorithms.
        CrashAtStart = "crash-at-start",
        /// Open MPI 4.1 dies when an allreduce chooses `basic` or `tuned` at the global level.
        CrashInAllreduce = "crash-in-allreduce",
        /// The file is UTF-16, or its lines end in CR alone.
        Encoding = "encoding",
        /// Open MPI 4.1 skips a level's name, because it expects a number there.
        LevelName = "level-name",
        /// Text is skipped where a number is due.
        StrayText = "stray-text",
        /// A count is 0, or text is left when the counts are used up.
        WrongCount = "wrong-count",
        /// A number with a leading zero is read as octal: `010` ranks is 8.
        Octal = "octal",
        /// A number is too large to be read as it looks.
        Overflow = "overflow",
        /// A later entry for the same size hides this one.
        Shadowed = "shadowed",
        /// A later entry for a smaller size hides this one.
        Unsorted = "unsorted",
        /// No call reaches this collective, level or size.
        NeverConsulted = "never-consulted",
        /// The component cannot serve this collective at this level.
        Unusable = "unusable-component",
        /// The rules start at 1 byte, so an empty message matches none.
        Gap = "gap",
    }
);

impl Lint {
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
    counts: BTreeMap<Lint, usize>,
}

impl Notes {
    pub(crate) fn at(&mut self, line: u32, lint: Lint, message: fmt::Arguments) {
        self.add(Some(line), lint, message);
    }

    pub(crate) fn add(&mut self, line: Option<u32>, lint: Lint, message: fmt::Arguments) {
        let count = self.counts.entry(lint).or_default();
        *count += 1;
        if *count > MOST_OF_A_KIND {
            self.unlisted += 1;
        } else {
            let place = self.listed.partition_point(|note| note.line <= line);
            self.listed.insert(place, Note { lint, line, message: fmt::format(message) });
        }
    }
}
