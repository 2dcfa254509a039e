//! A rules file as mere text: recognising one, quoting from it and taking its comments out.

use crate::names::{Collective, Component, Level};

/// Whether the text, comments aside, opens with a count and a collective and is mostly numbers and
/// HAN's words.
pub fn looks_like_rules(bytes: &[u8]) -> bool {
    let bare = without_comments(&bytes[..bytes.len().min(1 << 16)]);
    let bare = bare.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bare);
    let is_number = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
    let (mut words, mut strangers, mut components) = (0, 0, 0);
    for word in bare.split(|&byte| is_space(byte) || byte == b'#').filter(|word| !word.is_empty()) {
        let is_collective = Collective::from_word(word).is_some();
        match words {
            0 if !is_number(word) => return false,
            1 if !is_collective => return false,
            _ if Component::named(word).is_some() => components += 1,
            _ if is_number(word)
                || is_collective
                || Level::from_word(word).is_some()
                || word[0] == b'@' => {}
            _ => strangers += 1,
        }
        words += 1;
    }
    components > 0 && strangers * 4 < words
}

/// The file with nothing after any `#`. Its lines keep their numbers, and Open MPI reads it as it
/// reads the original.
pub fn without_comments(bytes: &[u8]) -> Vec<u8> {
    // UTF-16 stays UTF-16 only if no byte moves.
    let is_wide = bytes.contains(&0);
    let (mut bare, mut in_comment) = (Vec::new(), false);
    for &byte in bytes {
        match byte {
            b'\n' | b'\r' | 0 => bare.push(byte),
            _ if !in_comment => bare.push(byte),
            _ if is_wide => bare.push(b' '),
            _ => {}
        }
        in_comment = byte == b'#' || in_comment && byte != b'\n';
    }
    bare
}

/// A line of the file, counted from 1 as Open MPI would, fit to show.
pub fn line(bytes: &[u8], number: u32) -> String {
    let line = bytes.split(|&byte| byte == b'\n').nth(number as usize - 1).unwrap_or_default();
    let text = String::from_utf8_lossy(&line[..line.len().min(100)]);
    text.trim_end().chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// Bytes in quotes, with any that an editor might hide spelled out.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    const LONGEST: usize = 40;
    let mut text = String::from('"');
    for &byte in bytes.iter().take(LONGEST) {
        text.extend(byte.escape_ascii().map(char::from));
    }
    text + if bytes.len() > LONGEST { "…\"" } else { "\"" }
}

/// C's `isspace`.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
