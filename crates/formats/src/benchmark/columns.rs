//! Which word of an nccl-tests row is which: by the table's headings, or without them by the usual
//! order.

use super::words::number;

/// Headings of columns that hold no number.
const TEXT_HEADINGS: [&str; 6] = ["redop", "op", "algo", "proto", "protocol", "timestamp"];

/// Rates are printed to two decimals, so only from here up do they bear out a time.
const LEAST_CHECKED_GBS: f64 = 0.5;

/// A table's headings.
#[derive(Clone)]
pub struct Columns<'a> {
    /// How many columns before the type the size is.
    size_offset: usize,
    /// Those after the type.
    headings: Vec<&'a str>,
}

/// A row as far as it has been printed; NCCL's own lines can break into it.
pub struct Started<'a> {
    before_type: Vec<&'a str>,
    pub after_type: Vec<&'a str>,
}

/// What a row says.
pub struct Cells<'a> {
    pub bytes: u64,
    pub redop: Option<&'a str>,
    pub root: Option<i32>,
    /// Out of place and in place.
    pub halves: [Option<Half>; 2],
    /// It should have two halves, and has one.
    pub lacks_half: bool,
    /// Its columns had to be guessed, and its time and its rate disagree.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy)]
pub struct Half {
    pub microseconds: f64,
    pub algbw: f64,
    pub busbw: f64,
    /// None where checking was off.
    pub wrong: Option<f64>,
}

impl<'a> Started<'a> {
    /// A row starts with a size, a count and a type, after whatever a launcher put in front.
    pub fn find(words: &[&'a str]) -> Option<Self> {
        let at = words.iter().skip(2).position(|word| is_type(word))? + 2;
        whole(words[at - 1]).and(whole(words[at - 2]))?;
        Some(Self { before_type: words[..at].to_vec(), after_type: words[at + 1..].to_vec() })
    }

    /// Its operation, and the numbers that follow without a break.
    fn operation_and_values(&self) -> (Option<&'a str>, &[&'a str]) {
        let redop = self.after_type.first().copied().filter(|word| !is_value(word));
        let rest = &self.after_type[usize::from(redop.is_some())..];
        (redop, &rest[..rest.iter().take_while(|word| is_value(word)).count()])
    }

    /// Adds the numbers with which a later line starts.
    pub fn resume(&mut self, words: &[&'a str]) {
        let (redop, values) = self.operation_and_values();
        self.after_type.truncate(usize::from(redop.is_some()) + values.len());
        self.after_type.extend(words.iter().take_while(|word| is_value(word)));
    }
}

impl<'a> Columns<'a> {
    pub fn new(words: &[&'a str]) -> Option<Self> {
        let place = |names: &[&str]| words.iter().position(|word| names.contains(word));
        let Some(kind) = place(&["type"]) else {
            let first = place(&["time", "cputime", "algbw", "busbw"])?;
            return Some(Self { size_offset: 2, headings: words[first..].to_vec() });
        };
        let size = place(&["size", "bytes"]).filter(|&size| size < kind);
        let size_offset = size.map_or(2, |size| kind - size);
        Some(Self { size_offset, headings: words[kind + 1..].to_vec() })
    }

    /// Those that a row without headings is taken to have.
    pub fn usual(row: &Started) -> Self {
        let mut half = vec!["time", "algbw", "busbw", "#wrong"];
        let values = row.operation_and_values().1.len();
        if values >= 16 {
            half.extend(["min", "max", "p99", "cv"]);
        }
        Self { size_offset: 2, headings: half.repeat(if values > 5 { 2 } else { 1 }) }
    }

    pub fn has(&self, heading: &str) -> bool {
        self.headings.contains(&heading)
    }

    pub fn has_two_halves(&self) -> bool {
        self.headings.iter().filter(|&&heading| heading == "algbw").count() > 1
    }

    pub fn is_whole(&self, row: &Started) -> bool {
        row.after_type.len() == self.headings.len() && !self.is_broken(row)
            || row.operation_and_values().1.len() >= self.measures().len()
    }

    /// A word under each heading is taken as it stands. Otherwise the row has a blank or a spare
    /// cell, and its numbers are laid under the headings of the measurements.
    pub fn read(&self, row: &Started<'a>) -> Option<Cells<'a>> {
        let size = row.before_type.len().checked_sub(self.size_offset)?;
        let bytes = whole(row.before_type[size])?;
        let (redop, values) = row.operation_and_values();
        let is_aligned = row.after_type.len() == self.headings.len() && !self.is_broken(row);
        let (root, cells): (_, Vec<(&str, &str)>) = if is_aligned {
            let root = self.headings.iter().position(|&heading| heading == "root");
            let cells = self.headings.iter().copied().zip(row.after_type.iter().copied());
            (root.and_then(|place| row.after_type[place].parse().ok()), cells.collect())
        } else {
            let measures = self.measures();
            let (count, width) = (values.len(), measures.len());
            let first = values.first().and_then(|word| word.parse::<i32>().ok());
            let root = first
                .filter(|&root| root < 0 || count > width || self.has("root") && count != width);
            let values = values[usize::from(root.is_some())..].iter().copied();
            (root, measures.into_iter().zip(values).collect())
        };
        let halves = [0, 1].map(|nth| self.half(&cells, nth, bytes));
        let is_guessed = !self.has("cputime") && (!is_aligned || !self.has("root"));
        Some(Cells {
            bytes,
            redop,
            root,
            halves,
            lacks_half: self.has_two_halves() && halves[0].is_some() != halves[1].is_some(),
            is_doubtful: is_guessed && halves.iter().flatten().any(|half| half.disagrees(bytes)),
        })
    }

    fn measures(&self) -> Vec<&'a str> {
        let is_measure = |heading: &&str| *heading != "root" && !TEXT_HEADINGS.contains(heading);
        self.headings.iter().copied().filter(is_measure).collect()
    }

    /// Whether a word stands where the headings want a number, or the reverse.
    fn is_broken(&self, row: &Started) -> bool {
        let mut cells = self.headings.iter().zip(&row.after_type);
        cells.any(|(heading, word)| match *heading {
            "redop" | "op" => is_value(word),
            "root" | "time" | "cputime" | "algbw" | "busbw" => !is_value(word),
            _ => false,
        })
    }

    fn half(&self, cells: &[(&str, &str)], nth: usize, bytes: u64) -> Option<Half> {
        const CHECKS: [&str; 4] = ["#wrong", "wrong", "error", "res"];
        let under = |names: &[&str]| {
            cells.iter().filter(|(heading, _)| names.contains(heading)).nth(nth).map(|cell| cell.1)
        };
        // A size of 0 can print its rates as nan.
        let rate = |name| number(under(&[name])?).or((bytes == 0).then_some(0.0));
        let check = under(&CHECKS);
        let checks = self.headings.iter().filter(|heading| CHECKS.contains(heading)).count();
        if check.is_none() && checks > nth {
            return None;
        }
        Some(Half {
            microseconds: number(under(&["time"]).or(under(&["cputime"]))?)?,
            algbw: rate("algbw")?,
            busbw: rate("busbw")?,
            wrong: check.and_then(wrong_values),
        })
    }
}

impl Half {
    /// The earliest layout has milliseconds, and does not say so.
    fn disagrees(&self, bytes: u64) -> bool {
        let ratio = bytes as f64 / self.microseconds / 1e3 / self.algbw;
        let is_near = |expected: f64| (0.7..1.4).contains(&(ratio / expected));
        self.algbw >= LEAST_CHECKED_GBS && !is_near(1.0) && !is_near(1e3)
    }
}

/// A star marks an error above the limit. `nan` and `inf` are what wrong data makes of the largest
/// error.
fn wrong_values(word: &str) -> Option<f64> {
    let figure = word.trim_end_matches('*');
    let count = number(figure).or(figure.parse::<f64>().ok().map(|_| 1.0))?;
    Some(count.max(f64::from(word.ends_with('*'))))
}

fn whole(word: &str) -> Option<u64> {
    let number = number(word.rsplit([':', ']']).next()?)?;
    (number.fract() == 0.0).then_some(number as u64)
}

fn is_type(word: &str) -> bool {
    let family = word.trim_end_matches(|c: char| c.is_ascii_digit());
    matches!(family, "float" | "half" | "double" | "bfloat" | "bf" | "int" | "uint" | "char")
        || word.starts_with("f8e")
        || word.starts_with("fp8")
}

pub fn is_value(word: &str) -> bool {
    word == "N/A" || word.trim_end_matches(['*', '%']).parse::<f64>().is_ok()
}
