//! Bytes as editors, terminals and chat programs leave them, made into plain text with the same
//! lines.

/// Decodes UTF-8, UTF-16 or failing those Latin-1. Drops byte-order marks and terminal escapes, and
/// makes every line ending `\n` and every odd space a plain one.
pub fn decode(bytes: &[u8]) -> String {
    let text = characters(bytes);
    if !text.bytes().any(|byte| matches!(byte, b'\r' | 0x1b | 0x1a | 0x80..))
        && !text.contains("[0m")
    {
        return text;
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some(c) = rest.chars().next() {
        // An escape spelled out inside a JSON string belongs to that string.
        let may_be_escape =
            matches!(c, '\u{1b}' | '^' | '[' | '\u{fffd}' | '␛') && !plain.ends_with("\\u001b");
        let escape = if may_be_escape { escape_length(rest) } else { None };
        rest = &rest[escape.unwrap_or(c.len_utf8())..];
        match c {
            _ if escape.is_some() => {}
            '\r' if rest.starts_with('\n') || rest.starts_with("\r\n") => {}
            '\r' => plain.push('\n'),
            '\u{feff}' | '\u{200b}' | '\u{1a}' => {}
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => plain.push(' '),
            _ => plain.push(c),
        }
    }
    plain
}

/// Whether the bytes are text in one of the encodings that [`decode`] reads.
pub fn is_text(bytes: &[u8]) -> bool {
    !characters(&bytes[..bytes.len().min(4096)]).contains('\0')
}

fn characters(bytes: &[u8]) -> String {
    let wide = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => wide(u16::from_be_bytes),
        _ => str::from_utf8(bytes)
            .map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), str::to_owned),
    }
}

/// The length of the terminal escape that starts `text`. Pasting may have mangled or lost its
/// escape character.
fn escape_length(text: &str) -> Option<usize> {
    let start = ["\u{1b}[", "^[[", "\u{fffd}[", "␛[", "["]
        .into_iter()
        .find(|start| text.starts_with(start))?;
    let body = &text.as_bytes()[start.len()..];
    let digits = body
        .iter()
        .take(16)
        .take_while(|byte| byte.is_ascii_digit() || matches!(byte, b';' | b'?'))
        .count();
    let is_escape = if start == "[" {
        digits > 0 && body.get(digits) == Some(&b'm')
    } else {
        body.get(digits)?.is_ascii_alphabetic()
    };
    is_escape.then_some(start.len() + digits + 1)
}

/// Each line with its number, without the indentation, quoting and comment marks that pasting puts
/// in front.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(|line| {
        line.trim_start_matches([' ', '\t', '>', '#', '`']).trim_end_matches([' ', '\t', '`'])
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        let saved: [&[u8]; 7] = [
            b"GPU0 X\n[1]\n",
            b"\xef\xbb\xbfGPU0 X\r\n[1]\r\n",
            b"\x1b[4mGPU0\xa0X\x1b[0m\r[1]\r",
            b"[4mGPU0 X^[[0m\n[1]\n",
            b"GPU0\xc2\xa0X\r\r\n[1]\n",
            &wide("\u{feff}GPU0 X\r\n[1]\r\n", u16::to_le_bytes),
            &wide("GPU0 X\n[1]\n", u16::to_be_bytes),
        ];
        assert_eq!(saved.map(decode), ["GPU0 X\n[1]\n"; 7]);
        assert!(saved.into_iter().all(is_text) && !is_text(b"\x89PNG\r\n\x1a\n\0\0\0"));
    }
}
