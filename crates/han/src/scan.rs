//! Numbers and words as Open MPI takes them from a file with C's `fscanf`, noting what it drops on
//! the way.

use crate::names::Level;
use crate::notes::{Lint, Notes};
use crate::text::{is_space, quoted};
use fabricalc_model::choice::Choice;

/// The width of the C buffer that holds a word.
const LONGEST_WORD: usize = 32;

pub struct Scanner<'a> {
    rest: &'a [u8],
    /// The line of the next byte.
    line: u32,
    /// The line of the last number or word.
    pub last_line: u32,
    pub notes: Notes,
}

impl<'a> Scanner<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        // Open MPI drops a byte-order mark like any other text before the first number.
        let rest = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        Self { rest, line: 1, last_line: 1, notes: Notes::default() }
    }

    /// `%li`: decimal, octal after `0`, hexadecimal after `0x`.
    pub fn integer(&mut self) -> Option<i64> {
        let is_negative = self.seek_digit()?;
        let written = self.rest;
        let radix = match written {
            [b'0', b'x' | b'X', ..] => 16,
            [b'0', ..] => 8,
            _ => 10,
        };
        self.advance(if radix == 16 { 2 } else { 0 });
        let value = self.digits(radix).unwrap_or(u64::MAX).min(i64::MAX as u64) as i64;
        if radix == 8 && (value > 7 || self.rest.first().is_some_and(u8::is_ascii_digit)) {
            let written = quoted(&written[..span(written, &|byte| byte.is_ascii_digit())]);
            let message = format_args!(
                "{written} starts with 0, so it is read as octal: {value}. Remove the 0."
            );
            self.notes.at(self.line, Lint::Octal, message);
        }
        Some(if is_negative { -value } else { value })
    }

    /// `%lu`: always decimal.
    pub fn size(&mut self) -> Option<u64> {
        let is_negative = self.seek_digit()?;
        let written = self.digits(10);
        let value = written
            .map_or(u64::MAX, |value| if is_negative { value.wrapping_neg() } else { value });
        if written != Some(value) {
            let message =
                format_args!("a negative or oversized message size is read as {value} bytes.");
            self.notes.at(self.line, Lint::Overflow, message);
        }
        Some(value)
    }

    /// `%32s`, as the C string that it becomes.
    pub fn word(&mut self) -> Option<&'a [u8]> {
        self.skip(&is_space);
        self.rest.first()?;
        self.last_line = self.line;
        let word = self.advance(span(&self.rest[..self.rest.len().min(LONGEST_WORD)], &|byte| {
            !is_space(byte)
        }));
        Some(&word[..span(word, &|byte| byte != 0)])
    }

    /// Takes `mark` if it comes next; `None` at the end of the file. A carriage return hides a
    /// mark.
    pub fn takes(&mut self, mark: u8) -> Option<bool> {
        self.skip(&|byte| matches!(byte, b' ' | b'\t' | b'\n'));
        let is_next = *self.rest.first()? == mark;
        self.advance(is_next.into());
        Some(is_next)
    }

    /// Moves to the next digit, and says whether a minus sign leads it.
    fn seek_digit(&mut self) -> Option<bool> {
        loop {
            self.skip(&is_space);
            let start = self.rest;
            let found = loop {
                match *self.rest {
                    [b'0'..=b'9', ..] => break Some(0),
                    [b'+' | b'-', b'0'..=b'9', ..] => break Some(1),
                    // A sign that leads nowhere takes the next byte with it, even another sign.
                    [b'+' | b'-', b'+' | b'-', ..] => self.advance(2),
                    [byte, ..] if byte != b'#' && !is_space(byte) => self.advance(1),
                    _ => break None,
                };
            };
            self.note_stray(&start[..start.len() - self.rest.len()]);
            if let Some(sign) = found {
                self.last_line = self.line;
                return Some(self.advance(sign) == b"-");
            }
            self.rest.first()?;
        }
    }

    fn note_stray(&mut self, text: &[u8]) {
        if let Some(level) = Level::from_word(text) {
            let (name, id) = (level.name(), level as u8);
            let message = format_args!(
                "{name} is skipped where a number is due, so later numbers shift. Open MPI 4.1 \
                 needs {id} for this level."
            );
            self.notes.at(self.line, Lint::LevelName, message);
        } else if !text.is_empty() {
            let hint = match text {
                [b'@', ..] => " An algorithm counts only on 5.0, straight after han.",
                [b'a'..=b'z', .., b'a'..=b'z'] => " Is a count above too high?",
                _ => "",
            };
            let message = format_args!("{} is skipped where a number is due.{hint}", quoted(text));
            self.notes.at(self.line, Lint::StrayText, message);
        }
    }

    /// `None` if they overflow.
    fn digits(&mut self, radix: u32) -> Option<u64> {
        let digits = self.advance(span(self.rest, &|byte| char::from(byte).is_digit(radix)));
        digits.iter().try_fold(0u64, |value, &digit| {
            value.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
        })
    }

    /// Passes over comments and the bytes that count as blank.
    fn skip(&mut self, is_blank: &dyn Fn(u8) -> bool) {
        loop {
            match *self.rest {
                [b'#', ..] => self.advance(span(self.rest, &|byte| byte != b'\n')),
                [byte, ..] if is_blank(byte) => self.advance(1),
                _ => return,
            };
        }
    }

    fn advance(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.rest = rest;
        taken
    }
}

fn span(bytes: &[u8], belongs: &dyn Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| belongs(byte)).count()
}
