//! Numbers and users' text as people read them. Rounding happens here and nowhere else.

use crate::round;

const SIGNIFICANT_DIGITS: i32 = 4;

/// `4,096`.
pub fn count(n: impl Into<u64>) -> String {
    group(&n.into().to_string())
}

/// `1 leaf`, `1,024 leaves`.
pub fn counted(n: impl Into<u64>, noun: &str) -> String {
    let n = n.into();
    let plural = match noun.strip_suffix("leaf") {
        _ if n == 1 => noun.to_owned(),
        Some(start) => format!("{start}leaves"),
        None if noun.ends_with("ch") || noun.ends_with("ss") => format!("{noun}es"),
        None => format!("{noun}s"),
    };
    format!("{} {plural}", count(n))
}

/// Four significant digits, or every whole digit: `0.07813`, `47.06`, `1,638`, `10,240`.
pub fn number(x: f64) -> String {
    if x == 0.0 {
        return "0".to_owned();
    }
    let magnitude = x.abs().log10().floor() as i32;
    if !(-7..18).contains(&magnitude) {
        return format!("{x:.2e}");
    }
    decimals(x, (SIGNIFICANT_DIGITS - 1 - magnitude).max(0) as usize)
}

/// Raised to the digits that [`number`] shows, so that a positive least still suffices when it is
/// typed back.
pub fn rounded_up(x: f64) -> f64 {
    let step = 10f64.powi((x.max(1.0).log10().floor() as i32 + 1 - SIGNIFICANT_DIGITS).max(0));
    round::ceil(x / step) * step
}

/// A large count: `123.6 million`, `70.55 billion`.
pub fn in_words(x: f64) -> String {
    scaled(x, &[(1e6, "million"), (1e9, "billion"), (1e12, "trillion")])
}

/// At most `places` decimals, without trailing zeroes.
pub fn decimals(x: f64, places: usize) -> String {
    let text = format!("{x:.places$}");
    group(if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text })
}

/// Every digit, for echoing what was typed.
pub fn exact(x: f64) -> String {
    if x != 0.0 && !(1e-12..1e18).contains(&x.abs()) {
        format!("{x:e}")
    } else {
        group(&x.to_string())
    }
}

pub fn percent(fraction: f64) -> String {
    let percent = fraction * 100.0;
    let places =
        if percent == 0.0 { 0 } else { (2 - percent.abs().log10().floor() as i32).clamp(1, 9) };
    format!("{}%", decimals(percent, places as usize))
}

/// For a share that is only predicted: `38%`, `8.4%`, `0.7%`.
pub fn rough_percent(fraction: f64) -> String {
    match fraction * 100.0 {
        percent if percent > 0.0 && percent < 0.05 => "under 0.1%".into(),
        percent if (10.0..99.0).contains(&percent) => format!("{}%", percent.round()),
        percent => format!("{}%", decimals(percent, 1)),
    }
}

/// `3:1`.
pub fn ratio(x: f64) -> String {
    format!("{}:1", number(x))
}

pub fn seconds(s: f64) -> String {
    scaled(s, &[(1e-9, "ns"), (1e-6, "µs"), (1e-3, "ms"), (1.0, "s")])
}

/// To three digits, for a figure that is not known better.
pub fn rough(x: f64) -> String {
    number(to_three_digits(x))
}

pub fn rough_seconds(s: f64) -> String {
    seconds(to_three_digits(s))
}

/// A long time, roughly.
pub fn duration(s: f64) -> String {
    let units =
        [(365.25 * 86_400.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    match units.iter().find(|(unit, _)| s >= 2.0 * unit) {
        Some((unit, name)) => format!("{} {name}", rough(s / unit)),
        None => rough_seconds(s),
    }
}

/// In binary units where the size is a round number of them, otherwise in decimal units.
pub fn bytes(size: f64) -> String {
    let binary = ["KiB", "MiB", "GiB", "TiB", "PiB"]
        .into_iter()
        .zip(1..)
        .map(|(name, i)| (1024f64.powi(i), name));
    match binary.take_while(|(unit, _)| *unit <= size).last() {
        Some((unit, name)) if size % unit == 0.0 && size % 1000.0 != 0.0 => {
            format!("{} {name}", number(size / unit))
        }
        _ => decimal_bytes(size),
    }
}

pub fn decimal_bytes(size: f64) -> String {
    scaled(size, &[(1.0, "B"), (1e3, "kB"), (1e6, "MB"), (1e9, "GB"), (1e12, "TB"), (1e15, "PB")])
}

pub fn gbs(rate: f64) -> String {
    format!("{} GB/s", number(rate))
}

pub fn gbps(rate: f64) -> String {
    if rate >= 1000.0 {
        format!("{} Tb/s", decimals(rate / 1000.0, 3))
    } else {
        format!("{} Gb/s", number(rate))
    }
}

pub fn watts(power: f64) -> String {
    scaled(power, &[(1.0, "W"), (1e3, "kW"), (1e6, "MW")])
}

/// To the cent: `$150`, `$149.50`.
pub fn dollars(amount: f64) -> String {
    let cents = group(&format!("{amount:.2}"));
    format!("${}", cents.strip_suffix(".00").unwrap_or(&cents))
}

/// To the dollar, unless it is small.
pub fn about_dollars(amount: f64) -> String {
    dollars(if amount < 100.0 { amount } else { amount.round() })
}

/// `$24.05M`.
pub fn millions(amount: f64) -> String {
    if amount >= 1e6 { format!("${}M", number(amount / 1e6)) } else { about_dollars(amount) }
}

/// The same to three digits.
pub fn rough_dollars(amount: f64) -> String {
    millions(to_three_digits(amount))
}

/// `a, b or c`.
pub fn list(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// Our own words, at the start of a sentence.
pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A user's text in quotes, kept to one short line whatever it holds.
pub fn quoted(text: &str) -> String {
    quoted_up_to(60, text)
}

/// The same for a program's message, of which the end may matter.
pub fn quoted_message(text: &str) -> String {
    quoted_up_to(160, text)
}

fn quoted_up_to(longest: usize, text: &str) -> String {
    let cut = if text.chars().nth(longest).is_some() { "…" } else { "" };
    format!("\"{}{cut}\"", one_line(&text.chars().take(longest).collect::<String>()))
}

/// Text with line breaks and terminal controls spelled out.
pub fn one_line(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

fn to_three_digits(x: f64) -> f64 {
    format!("{x:.2e}").parse().unwrap_or(x)
}

fn scaled(value: f64, units: &[(f64, &str)]) -> String {
    let fitting = units
        .iter()
        .rev()
        .find(|(unit, _)| round::at_most(*unit, value) || value == 0.0 && *unit == 1.0);
    let (unit, name) = fitting.unwrap_or(&units[0]);
    format!("{} {name}", number(value / unit))
}

fn group(digits: &str) -> String {
    let end = digits.find('.').unwrap_or(digits.len());
    let mut grouped = String::new();
    for (i, c) in digits.char_indices() {
        grouped.push(c);
        if c.is_ascii_digit() && i + 1 < end && (end - i - 1).is_multiple_of(3) {
            grouped.push(',');
        }
    }
    grouped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_trimmed() {
        assert_eq!(
            [1638.4, 47.0588, 0.078126, 100.0, -1234.0].map(number),
            ["1,638", "47.06", "0.07813", "100", "-1,234"]
        );
        assert_eq!([1.0, 0.0625, 0.88167].map(percent), ["100%", "6.25%", "88.2%"]);
        assert_eq!(
            [0.0, 0.0002, 0.00749, 0.0843, 0.384, 0.996].map(rough_percent),
            ["0%", "under 0.1%", "0.7%", "8.4%", "38%", "99.6%"]
        );
        assert_eq!(
            [counted(1u32, "leaf"), counted(2048u32, "leaf"), counted(2u32, "switch")],
            ["1 leaf", "2,048 leaves", "2 switches"]
        );
    }

    #[test]
    fn units_keep_decimal_and_binary_apart() {
        assert_eq!(
            [1e9, 1073741824.0, 1536.0, 512.0].map(bytes),
            ["1 GB", "1 GiB", "1.536 kB", "512 B"]
        );
        assert_eq!([0.0888, 3e-6, 0.0].map(seconds), ["88.8 ms", "3 µs", "0 s"]);
        assert_eq!(gbps(1638400.0), "1,638.4 Tb/s");
    }

    #[test]
    fn quoted_text_is_one_short_line() {
        assert_eq!(quoted("a\nb\u{1b}"), "\"a\\nb\\u{1b}\"");
        assert_eq!(quoted(&"é".repeat(500)).chars().count(), 63);
    }
}
