//! Reads a file's bytes as a version of Open MPI does. Only the counts give it structure.

use std::fmt;

use crate::names::{self, Algorithm, Collective, Component, Level, Version};
use crate::notes::{Lint, Notes};
use crate::rules::{Block, Configuration, LevelBlock, Rule};
use crate::scan::Scanner;
use crate::text::quoted;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub fate: Fate,
    /// Empty unless the file loads.
    pub blocks: Vec<Block>,
    pub notes: Notes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Loaded,
    /// The job runs on, without the file.
    Discarded,
    /// The job dies in `MPI_Init`.
    Crashes,
}

pub fn read(bytes: &[u8], version: Version) -> Reading {
    let mut reader = Reader { scanner: Scanner::new(bytes), version, within: None };
    let (fate, blocks) = match reader.file() {
        Ok(blocks) => (Fate::Loaded, blocks),
        Err(fate) => (fate, Vec::new()),
    };
    let mut notes = reader.scanner.notes;
    if bytes.contains(&0) {
        // Every other byte would have a note of its own.
        notes.listed.retain(|note| note.lint.is_fault());
        notes.unlisted = 0;
        let message = "The file has zero bytes in it, as UTF-16 does, which Open MPI cannot read. \
                       Save it as ASCII.";
        notes.add(None, Lint::Encoding, format_args!("{message}"));
    } else if bytes.contains(&b'\r')
        && !bytes.trim_ascii_end().contains(&b'\n')
        && bytes.contains(&b'#')
    {
        let message = "Lines end in CR alone, so Open MPI takes all after the first # as a \
                       comment. Save it with LF.";
        notes.add(None, Lint::Encoding, format_args!("{message}"));
    }
    Reading { fate, blocks, notes }
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    version: Version,
    /// The count that called for what is being read.
    within: Option<Count>,
}

#[derive(Clone, Copy)]
struct Count {
    line: u32,
    noun: &'static str,
    of: i64,
    begun: i64,
}

impl<'a> Reader<'a> {
    fn file(&mut self) -> Result<Vec<Block>, Fate> {
        let (mut blocks, mut count) = (Vec::new(), self.count("collective", 1)?);
        while self.begins(&mut count) {
            blocks.push(self.block()?);
        }
        if let Some(word) = self.scanner.word() {
            let hint = if word.starts_with(b"@") {
                "An algorithm needs han and 5.0."
            } else {
                "Is a count too low?"
            };
            let message = format_args!(
                "the counts are used up, so all from {} on is ignored. {hint}",
                quoted(word)
            );
            self.scanner.notes.at(self.scanner.last_line, Lint::WrongCount, message);
        }
        Ok(blocks)
    }

    fn block(&mut self) -> Result<Block, Fate> {
        let word = self.word()?;
        let collective =
            Collective::from_word(word).ok_or_else(|| self.unknown(word, "a collective"))?;
        let (line, mut levels, mut count) =
            (self.scanner.last_line, Vec::new(), self.count("level", 0)?);
        while self.begins(&mut count) {
            levels.push(self.level(collective)?);
        }
        Ok(Block { line, collective, levels })
    }

    fn level(&mut self, collective: Collective) -> Result<LevelBlock, Fate> {
        let number;
        let word = match self.version {
            Version::V5_0 => self.word()?,
            Version::V4_1 => {
                number = self.integer()?.to_string();
                number.as_bytes()
            }
        };
        let level = Level::from_word(word)
            .or_else(|| Some(Level::BY_ID[names::id(word, Level::BY_ID.len())?]));
        let level = level.ok_or_else(|| self.unknown(word, "a level"))?;
        let (line, mut configurations) = (self.scanner.last_line, Vec::new());
        let mut count = self.count("configuration", 0)?;
        while self.begins(&mut count) {
            configurations.push(self.configuration(collective, configurations.is_empty())?);
        }
        Ok(LevelBlock { line, level, configurations })
    }

    fn configuration(
        &mut self,
        collective: Collective,
        is_first: bool,
    ) -> Result<Configuration, Fate> {
        let written = self.integer()?;
        if written < 1 || is_first && written != 1 {
            let why = format_args!(
                "communicator sizes must start at 1 and stay above 0, but this one is {written}"
            );
            return Err(self.discard(why));
        }
        let (line, size) = (self.scanner.last_line, written as i32);
        if i64::from(size) != written {
            let message =
                format_args!("the communicator size {written} overflows, and is read as {size}.");
            self.scanner.notes.at(line, Lint::Overflow, message);
        }
        let (mut rules, mut count) = (Vec::new(), self.count("rule", 0)?);
        while self.begins(&mut count) {
            rules.push(self.rule(collective, rules.is_empty())?);
        }
        Ok(Configuration { line, size, rules })
    }

    fn rule(&mut self, collective: Collective, is_first: bool) -> Result<Rule, Fate> {
        let bytes = self.scanner.size().ok_or_else(|| self.ends_early())?;
        let line = self.scanner.last_line;
        if is_first && bytes > 1 {
            return Err(
                self.discard(format_args!("message sizes must start at 0 or 1, not {bytes}"))
            );
        }
        let word = self.word()?;
        let component =
            Component::named(word).ok_or_else(|| self.unknown(word, not_a_component(word)))?;
        let has_algorithm = self.version == Version::V5_0
            && component == Component::Han
            && self.scanner.takes(b'@') == Some(true);
        let algorithm =
            if has_algorithm { self.algorithm(collective)? } else { Algorithm::Default };
        if self.scanner.takes(b'[') == Some(true) {
            self.segment_lengths()?;
        }
        Ok(Rule { line, bytes, component, algorithm })
    }

    fn algorithm(&mut self, collective: Collective) -> Result<Algorithm, Fate> {
        let word = self.word()?;
        if !collective.is_handled() && word != b"default" {
            let (word, name) = (quoted(word), collective.name());
            let message = format_args!(
                "{name} has no algorithms, so {word} crashes Open MPI 5.0 in MPI_Init."
            );
            self.scanner.notes.at(self.scanner.last_line, Lint::CrashAtStart, message);
            return Err(Fate::Crashes);
        }
        collective
            .algorithm(word)
            .ok_or_else(|| self.unknown(word, "an algorithm of this collective"))
    }

    /// Open MPI reads them and keeps none.
    fn segment_lengths(&mut self) -> Result<(), Fate> {
        let line = self.scanner.last_line;
        loop {
            match self.scanner.takes(b']') {
                Some(true) => return Ok(()),
                Some(false) => self.integer()?,
                None => break,
            };
        }
        self.scanner.notes.at(
            line,
            Lint::StrayText,
            format_args!("the [ is never closed, and takes in all after it."),
        );
        Ok(())
    }

    fn count(&mut self, noun: &'static str, least: i64) -> Result<Count, Fate> {
        let of = self.integer()?;
        if of < least {
            return Err(self
                .discard(format_args!("the {noun} count is {of}, and must be at least {least}")));
        }
        let line = self.scanner.last_line;
        if of == 0 {
            let message =
                format_args!("the {noun} count is read as 0, so the MCA parameter decides here.");
            self.scanner.notes.at(line, Lint::WrongCount, message);
        }
        Ok(Count { line, noun, of, begun: 0 })
    }

    /// Whether the count calls for another entry.
    fn begins(&mut self, count: &mut Count) -> bool {
        count.begun += 1;
        self.within = Some(*count);
        count.begun <= count.of
    }

    fn integer(&mut self) -> Result<i64, Fate> {
        self.scanner.integer().ok_or_else(|| self.ends_early())
    }

    fn word(&mut self) -> Result<&'a [u8], Fate> {
        self.scanner.word().ok_or_else(|| self.ends_early())
    }

    fn ends_early(&mut self) -> Fate {
        self.discard(format_args!("the file ends too soon"))
    }

    fn unknown(&mut self, word: &[u8], what: &str) -> Fate {
        self.discard(format_args!("{} is not {what}", quoted(word)))
    }

    fn discard(&mut self, why: fmt::Arguments) -> Fate {
        let place = self.within.map_or_else(String::new, |Count { line, noun, of, begun }| {
            format!(" It was reading {noun} {begun} of the {of} counted on line {line}.")
        });
        let message =
            format_args!("{why}. Open MPI discards the whole file and says nothing.{place}");
        self.scanner.notes.at(self.scanner.last_line, Lint::Discarded, message);
        Fate::Discarded
    }
}

/// What a word in a component's place is not, with the likely slip.
fn not_a_component(word: &[u8]) -> &'static str {
    match word {
        [b'0'..=b'9', ..] => "a component (a file takes names, not ids)",
        [b'k' | b'K' | b'M' | b'G' | b'x' | b'.' | b',', ..] => {
            "a component (sizes are plain digits, with no unit)"
        }
        _ if word.contains(&b'#') || word.contains(&b'@') => {
            "a component (# and @ need a space before them)"
        }
        _ => "a component (such as tuned, basic or han, in lower case)",
    }
}
