//! Numbers as people type them: `4,096`, `4k`, `1 GiB`, `1e9`, `400G`, `3:1`, `12,5`.
//! Text that could mean two things is refused with both readings.

use crate::show;

/// What a number counts, which decides the suffixes that it may carry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// Whole things. `k` is 1,024, as the trade says it.
    Count,
    Bytes,
    /// 10⁹ bits a second.
    Gbps,
    /// 10⁹ bytes a second.
    Gbs,
    Microseconds,
    /// `3` or `3:1`.
    Ratio,
    /// `0.25` or `25%`.
    Fraction,
    /// `30000`, `$30,000`, `30k` or `12M`.
    Dollars,
    /// `300B` or `15T`, in powers of 1,000.
    Tokens,
    /// A plain number of the named unit. `k` is 1,000.
    Plain(&'static str),
}

/// Why text is not a number of the unit. The message follows the quoted text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("is not a number")]
    NotANumber,
    #[error("is not a whole number")]
    NotWhole(f64),
    #[error("is not {0}")]
    WrongUnit(&'static str),
    #[error("could mean {0} or {1}")]
    Ambiguous(String, String),
}

impl Unit {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Count | Self::Ratio | Self::Fraction | Self::Tokens => "",
            Self::Bytes => "B",
            Self::Gbps => "Gb/s",
            Self::Gbs => "GB/s",
            Self::Microseconds => "µs",
            Self::Dollars => "$",
            Self::Plain(symbol) => symbol,
        }
    }

    /// Some ways to write a value.
    pub fn example(self) -> &'static str {
        match self {
            Self::Count => "64 or 4k",
            Self::Bytes => "4096 or 1 GiB",
            Self::Gbps => "400 or 400 Gb/s",
            Self::Gbs => "50 or 50 GB/s",
            Self::Microseconds => "3 or 20 ms",
            Self::Ratio => "3 or 3:1",
            Self::Fraction => "0.25 or 25%",
            Self::Dollars => "30000 or $149.50",
            Self::Tokens => "300B or 15T",
            Self::Plain(_) => "12 or 12.5",
        }
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Count | Self::Bytes)
    }

    /// The value in full, with its unit: `1,073,741,824 B`.
    pub fn spell(self, value: f64) -> String {
        match self {
            Self::Ratio => show::ratio(value),
            Self::Dollars => format!("${}", show::exact(value)),
            _ => format!("{} {}", show::exact(value), self.symbol()).trim_end().to_owned(),
        }
    }

    /// The same, but sizes in large units.
    pub fn brief(self, value: f64) -> String {
        match self {
            Self::Bytes => show::bytes(value),
            Self::Tokens => self.write(value),
            _ => self.spell(value),
        }
    }

    /// The value as a link spells it, which [`number`] reads back exactly.
    pub fn write(self, value: f64) -> String {
        let plain = value.to_string();
        if self == Self::Dollars && looks_grouped(&plain) {
            // A fourth decimal shows that the point does not mark thousands.
            return plain + "0";
        }
        let neater = match self {
            Self::Bytes if value >= 1000.0 => Some(show::bytes(value).replace([' ', ','], "")),
            Self::Tokens => [(1e12, "T"), (1e9, "B"), (1e6, "M")]
                .into_iter()
                .find(|(unit, _)| value % unit == 0.0)
                .map(|(unit, name)| format!("{}{name}", value / unit)),
            Self::Ratio if plain.len() > 8 => (2..100).map(f64::from).find_map(|below| {
                let above = (value * below).round();
                (above / below == value).then(|| format!("{above}:{below}"))
            }),
            _ => None,
        };
        neater
            .filter(|text| !text.contains('.') && number(text, self) == Ok(value))
            .unwrap_or(plain)
    }
}

pub fn number(text: &str, unit: Unit) -> Result<f64, Unreadable> {
    let text = text.trim().replace('−', "-");
    let text = text.strip_prefix('$').filter(|_| unit == Unit::Dollars).unwrap_or(&text);
    if let (Unit::Ratio | Unit::Fraction, Some((above, below))) =
        (unit, text.split_once([':', '/']))
    {
        let (above, below) = (bare(above.trim())?, bare(below.trim())?);
        return Some(above / below).filter(|ratio| ratio.is_finite()).ok_or(Unreadable::NotANumber);
    }
    let (digits, suffix) = split(text);
    let written = bare(digits)?;
    let value = written * scale(digits, suffix, unit)?;
    if !value.is_finite() {
        return Err(Unreadable::NotANumber);
    }
    if (unit.is_whole() || unit == Unit::Dollars)
        && looks_grouped(digits)
        && matches!(suffix, "" | "$")
    {
        return Err(Unreadable::Ambiguous(digits.replace('.', ""), unit.write(written)));
    }
    if !unit.is_whole() {
        // Adding zero turns -0 into 0.
        return Ok(value + 0.0);
    }
    // `0.1 GiB` is no whole number of bytes, but nobody means the fraction.
    let may_round = unit == Unit::Bytes && !suffix.is_empty() && value >= 1000.0;
    if may_round || crate::round::same(value, value.round()) {
        Ok(value.round() + 0.0)
    } else {
        Err(Unreadable::NotWhole(value))
    }
}

/// Whether a point may mark thousands, as it does in much of the world: `30.000`.
pub fn looks_grouped(text: &str) -> bool {
    text.trim().split_once('.').is_some_and(|(whole, rest)| is_grouped(&[whole, rest]))
}

/// The value that a name such as `NDR` usually stands for, to suggest in its place.
pub fn named(text: &str, unit: Unit) -> Option<f64> {
    const INFINIBAND_GBPS: [(&str, f64); 4] =
        [("edr", 100.0), ("hdr", 200.0), ("ndr", 400.0), ("xdr", 800.0)];
    let (_, gbps) = INFINIBAND_GBPS.iter().find(|(name, _)| text.eq_ignore_ascii_case(name))?;
    match unit {
        Unit::Gbps => Some(*gbps),
        Unit::Gbs => Some(gbps / 8.0),
        _ => None,
    }
}

/// The digits, and the unit after them.
fn split(text: &str) -> (&str, &str) {
    let is_exponent = |i: usize| {
        text[i + 1..].trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit())
    };
    let suffix = text.char_indices().find(|&(i, c)| match c {
        'e' | 'E' => !is_exponent(i),
        _ => c.is_alphabetic() || matches!(c, '%' | '×' | '$'),
    });
    let (digits, suffix) = text.split_at(suffix.map_or(text.len(), |(i, _)| i));
    (digits.trim(), suffix)
}

/// A number without a unit. A comma before exactly three digits groups thousands; any other is a
/// decimal point.
fn bare(text: &str) -> Result<f64, Unreadable> {
    let (whole, fraction) = match (text.rfind('.'), text.rfind(',')) {
        (Some(point), comma) if comma.is_none_or(|comma| comma < point) => {
            (&text[..point], &text[point + 1..])
        }
        (_, Some(comma)) if !is_grouped(&groups(text)) => (&text[..comma], &text[comma + 1..]),
        _ => (text, ""),
    };
    let mut parts = groups(whole);
    if parts.len() == 1
        && text.len() > whole.len() + 1
        && (text.matches('.').count() > 1 || text.contains(','))
    {
        parts = whole.split('.').collect();
    }
    let is_digits = text.chars().all(|c| !c.is_alphabetic() || matches!(c, 'e' | 'E'));
    if !is_digits
        || text.matches('.').count() > 1 && !text.contains(',')
        || parts.len() > 1 && !is_grouped(&parts)
    {
        return Err(Unreadable::NotANumber);
    }
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{}{point}{fraction}", parts.concat()).parse().map_err(|_| Unreadable::NotANumber)
}

fn groups(text: &str) -> Vec<&str> {
    text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '_' | '\'' | '’')).collect()
}

/// Whether the parts look like thousands: `12`, `345`, `678`.
fn is_grouped(parts: &[&str]) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let first = parts[0].trim_start_matches(['+', '-']);
    let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0') && is_digits(first);
    starts_well && parts[1..].iter().all(|part| part.len() == 3 && is_digits(part))
}

/// How many of `unit` one `suffix` is.
fn scale(digits: &str, suffix: &str, unit: Unit) -> Result<f64, Unreadable> {
    let lower = suffix.to_lowercase();
    let known = |table: &[(&str, f64)], expected| {
        table
            .iter()
            .find(|(name, _)| *name == lower)
            .map(|&(_, scale)| scale)
            .ok_or(Unreadable::WrongUnit(expected))
    };
    match unit {
        _ if suffix.is_empty() => Ok(1.0),
        Unit::Count => {
            let prefix =
                ["gpus", "gpu"].iter().find_map(|noun| lower.strip_suffix(noun)).unwrap_or(&lower);
            match prefix.trim() {
                "" => Ok(1.0),
                "k" | "ki" => Ok(1024.0),
                "m" | "mi" => Ok(1024.0 * 1024.0),
                _ => Err(Unreadable::WrongUnit("a count, such as 4096 or 4k")),
            }
        }
        Unit::Bytes => size(digits, suffix),
        Unit::Gbps | Unit::Gbs => rate(digits, suffix, unit),
        Unit::Microseconds => known(
            &[("ns", 1e-3), ("us", 1.0), ("µs", 1.0), ("μs", 1.0), ("ms", 1e3), ("s", 1e6)],
            "a time, such as 3 us",
        ),
        Unit::Ratio => known(&[("x", 1.0), ("×", 1.0)], "a ratio, such as 3 or 3:1"),
        Unit::Fraction => known(&[("%", 0.01)], "a fraction, such as 0.25 or 25%"),
        Unit::Dollars => known(
            &[("$", 1.0), ("usd", 1.0), ("k", 1e3), ("k$", 1e3), ("m", 1e6), ("million", 1e6)],
            "a price in dollars, such as 30000 or $149.50",
        ),
        Unit::Tokens => known(
            &[
                ("k", 1e3),
                ("m", 1e6),
                ("million", 1e6),
                ("b", 1e9),
                ("g", 1e9),
                ("billion", 1e9),
                ("t", 1e12),
                ("trillion", 1e12),
            ],
            "a number of tokens, such as 300B or 15T",
        ),
        Unit::Plain(symbol) => {
            let symbol = symbol.to_lowercase();
            known(
                &[(&symbol, 1.0), ("k", 1e3), (&format!("k{symbol}"), 1e3)],
                "a plain number, such as 12 or 12.5",
            )
        }
    }
}

/// A leading `k`, `Mi`, `G` and so on as a factor, and what follows it.
fn prefix(suffix: &str) -> (f64, &str) {
    let Some(power) = suffix.chars().next().and_then(|c| "kmgtp".find(c.to_ascii_lowercase()))
    else {
        return (1.0, suffix);
    };
    match suffix[1..].strip_prefix(['i', 'I']) {
        Some(rest) => (1024f64.powi(power as i32 + 1), rest),
        None => (1000f64.powi(power as i32 + 1), &suffix[1..]),
    }
}

fn size(digits: &str, suffix: &str) -> Result<f64, Unreadable> {
    let (factor, rest) = prefix(suffix);
    let letter = suffix.to_uppercase();
    match rest {
        "" if suffix.len() == 1 => Err(Unreadable::Ambiguous(
            format!("{digits} {letter}B"),
            format!("{digits} {letter}iB"),
        )),
        "b" if suffix != suffix.to_lowercase() => {
            Err(Unreadable::WrongUnit("in bytes (a small b means bits)"))
        }
        "" | "B" | "b" | "byte" | "bytes" => Ok(factor),
        _ => Err(Unreadable::WrongUnit("a size, such as 4096, 1 GB or 1 GiB")),
    }
}

fn rate(digits: &str, suffix: &str, unit: Unit) -> Result<f64, Unreadable> {
    let (factor, rest) = prefix(suffix);
    let (name, per_second) = ["/s", "/sec", "ps", "PS", "/S", "s"]
        .iter()
        .find_map(|ending| Some((rest.strip_suffix(ending)?, *ending)))
        .unwrap_or((rest, ""));
    // In a field of bytes, `25G` and `25gb/s` are as likely to be careless as to mean bits.
    let is_unclear =
        name.is_empty() || name == "b" && per_second != "ps" && suffix == suffix.to_lowercase();
    let bits = match name {
        _ if unit == Unit::Gbs && is_unclear => {
            let letters = suffix[..suffix.len() - rest.len()].to_uppercase();
            return Err(Unreadable::Ambiguous(
                format!("{digits} {letters}B/s"),
                format!("{digits} {letters}b/s"),
            ));
        }
        "" | "b" | "bit" | "bE" => 1.0,
        "B" => 8.0,
        _ => return Err(Unreadable::WrongUnit("a rate, such as 400 Gb/s or 50 GB/s")),
    };
    Ok(factor * bits / if unit == Unit::Gbps { 1e9 } else { 8e9 })
}

#[cfg(test)]
mod tests {
    use super::Unit::*;
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reads_what_people_type() {
        let cases = [
            (
                Count,
                4096.0,
                &[
                    "4096",
                    " 4,096 ",
                    "4 096",
                    "4\u{202f}096",
                    "4_096",
                    "4k",
                    "4K GPUs",
                    "4.096e3",
                    "+4096",
                ][..],
            ),
            (Count, 1536.0, &["1.5k", "1,5k"]),
            (Count, 1048576.0, &["1M", "1,048,576"]),
            (Bytes, 1e9, &["1e9", "1GB", "1 gb", "1,000 MB", "1000000000 B"]),
            (Bytes, 1073741824.0, &["1GiB", "1 gib", "1Gi", "1024 MiB"]),
            (Gbps, 400.0, &["400", "400G", "400 Gb/s", "400gbps", "400GbE", "50 GB/s", "0.4T"]),
            (Gbs, 12.5, &["12,5", "12.5 GB/s", "100 Gb/s", "100gbps", "12500 MB/s"]),
            (Microseconds, 20000.0, &["20ms", "20,000 µs", "0,02 s"]),
            (Ratio, 3.0, &["3", "3:1", "6 : 2", "3x"]),
            (Fraction, 0.25, &["25%", "0,250", ".25", "1/4"]),
            (Dollars, 1234.5, &["$1,234.50", "1.234,5", "1 234,5", "1.2345k"]),
        ];
        for (unit, value, spellings) in cases {
            for text in spellings {
                assert_eq!(number(text, unit), Ok(value), "{text}");
            }
        }
    }

    #[test]
    fn says_when_text_could_be_either() {
        let message = |text, unit| number(text, unit).unwrap_err().to_string();
        assert_eq!(message("1G", Bytes), "could mean 1 GB or 1 GiB");
        assert_eq!(message("25G", Gbs), "could mean 25 GB/s or 25 Gb/s");
        assert_eq!(message("4.000", Count), "could mean 4000 or 4");
        assert_eq!(message("30.000", Dollars), "could mean 30000 or 30");
        assert_eq!(message("$27.495", Dollars), "could mean 27495 or 27.4950");
        assert_eq!(message("1Gb", Bytes), "is not in bytes (a small b means bits)");
    }

    #[test]
    fn refuses_what_is_no_number() {
        for text in [
            "", "lots", "NaN", "inf", "1e999", "1,2,3", "4 0", "1.2.3", "--1", "0x10", "3:0",
            "1,23,456", "4kk",
        ] {
            assert!(number(text, Ratio).is_err() && number(text, Count).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn any_text_gives_a_finite_number_or_a_reason(text in "[0-9.,:eEkKGiBbs/µ%é _+-]{0,9}") {
            for unit in [Count, Bytes, Gbps, Gbs, Microseconds, Ratio, Fraction, Plain("W")] {
                prop_assert!(number(&text, unit).map_or(true, f64::is_finite));
            }
        }

        #[test]
        fn links_spell_values_exactly(
            size in 1u64..4096,
            shift in 0..38,
            above in 1u32..99,
            below in 1u32..99,
        ) {
            let (size, ratio) = ((size << shift) as f64, f64::from(above) / f64::from(below));
            prop_assert_eq!(number(&Bytes.write(size), Bytes), Ok(size));
            prop_assert_eq!(number(&Ratio.write(ratio), Ratio), Ok(ratio));
        }
    }
}
