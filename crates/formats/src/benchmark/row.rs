//! The rows of an nccl-tests table in each of its layouts, and what their columns imply.

use fabricalc_model::collective::Collective;

use super::run::{Clue, Row, Run};
use super::words::number;

/// What the header and the rows so far say of a table.
#[derive(Default)]
pub struct Table {
    /// From the header: the measurement columns in all, and where a half's time, algbw, busbw and
    /// check are.
    columns: Option<(usize, [usize; 4])>,
    names_redop: bool,
    names_root: bool,
    is_cpu_time: bool,
    reduces: bool,
    has_redop: bool,
    has_root: bool,
    /// Whether the values of each half were checked.
    is_checked: [bool; 2],
    /// The row with the highest algbw, which has the most digits: algbw, busbw and bytes ÷ time.
    fastest: (f64, f64, f64),
}

/// A row as far as it has been printed; NCCL's own lines can break into it.
pub struct Started<'a> {
    bytes: u64,
    redop: Option<&'a str>,
    pub values: Vec<&'a str>,
}

impl<'a> Started<'a> {
    /// A row starts with a size, a count and a type, after whatever a launcher put in front.
    pub fn find(words: &[&'a str]) -> Option<Self> {
        let at = words.iter().skip(2).position(|word| is_type(word))? + 2;
        let whole =
            |word: &str| number(word.rsplit([':', ']']).next()?).filter(|n| n.fract() == 0.0);
        let bytes = whole(words[at - 1]).and(whole(words[at - 2]))? as u64;
        let mut rest = &words[at + 1..];
        let redop = rest.first().copied().filter(|word| !is_value(word));
        rest = &rest[usize::from(redop.is_some())..];
        Some(Self {
            bytes,
            redop,
            values: rest.iter().copied().take_while(|word| is_value(word)).collect(),
        })
    }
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

impl Table {
    pub fn header(&mut self, words: &[&str]) {
        let Some(first) = words.iter().position(|word| matches!(*word, "time" | "cputime")) else {
            return;
        };
        let (names, measures) = words.split_at(first);
        let place = |wanted: &[&str]| measures.iter().position(|word| wanted.contains(word));
        let width = place(&["timestamp"]).unwrap_or(measures.len());
        if let (Some(algbw), Some(busbw)) = (place(&["algbw"]), place(&["busbw"])) {
            let check = place(&["#wrong", "wrong", "error", "res"]).unwrap_or(width);
            self.columns = Some((width, [0, algbw, busbw, check]));
        }
        self.names_redop = names.contains(&"redop");
        self.names_root = names.contains(&"root");
        self.is_cpu_time = measures[0] == "cputime";
    }

    fn layout(&self, values: usize) -> (usize, [usize; 4]) {
        self.columns.unwrap_or((if values >= 16 { 16 } else { 8 }, [0, 1, 2, 3]))
    }

    pub fn is_whole(&self, row: &Started) -> bool {
        row.values.len() >= self.layout(row.values.len()).0
    }

    pub fn add(&mut self, row: &Started, run: &mut Run) {
        let (width, places) = self.layout(row.values.len());
        let count = row.values.len();
        let root = row.values.first().and_then(|word| word.parse::<i32>().ok());
        let is_spare = count > width || self.columns.is_none() && count == 5;
        let root = root.filter(|&root| root < 0 || is_spare || self.names_root && count != width);
        let values = &row.values[usize::from(root.is_some())..];
        let half = |start: usize| {
            let [time, algbw, busbw, check] =
                places.map(|place| values.get(start + place).copied());
            // A size of 0 can print its rates as nan.
            let rate = |word: &str| number(word).or((row.bytes == 0).then_some(0.0));
            let wrong = check.and_then(|word| {
                Some(number(word.trim_end_matches('*'))?.max(f64::from(word.ends_with('*'))))
            });
            check.or((places[3] >= width).then_some(""))?;
            Some(Half {
                microseconds: number(time?)?,
                algbw: rate(algbw?)?,
                busbw: rate(busbw?)?,
                wrong,
            })
        };
        self.note_operation(row.redop, root);
        let halves = [half(0), half(width / 2).filter(|_| width > 5)];
        let has_two = if self.columns.is_some() { width > 5 } else { values.len() > 4 };
        run.unread_rows += u32::from(has_two && halves[0].is_some() != halves[1].is_some());
        self.push(row.bytes, halves, run);
    }

    pub fn note_operation(&mut self, redop: Option<&str>, root: Option<i32>) {
        self.has_redop |= redop.is_some();
        self.reduces |= redop.is_some_and(|name| !name.is_empty() && !name.starts_with("none"));
        self.has_root |= root.is_some_and(|root| root >= 0);
    }

    pub fn push(&mut self, bytes: u64, mut halves: [Option<Half>; 2], run: &mut Run) {
        let mut wrong = 0.0_f64;
        for (slot, is_checked) in halves.iter_mut().zip(&mut self.is_checked) {
            let Some(half) = slot else { continue };
            // Old logs print the largest error here, and one below 1 is rounding.
            wrong = wrong.max(half.wrong.unwrap_or(0.0).floor());
            *is_checked |= half.wrong.is_some();
            if self.is_cpu_time && half.algbw >= 0.1 {
                half.microseconds = bytes as f64 / half.algbw / 1e3;
            }
            if bytes > 0 && half.microseconds < 1e-3 {
                *slot = None;
            }
        }
        let Some(first) = halves[0].or(halves[1]) else {
            run.unread_rows += 1;
            return;
        };
        if first.algbw > self.fastest.0 {
            self.fastest = (first.algbw, first.busbw, bytes as f64 / first.microseconds / 1e3);
        }
        let in_place_microseconds = halves[1].unwrap_or(first).microseconds;
        run.rows.push(Row {
            bytes,
            microseconds: first.microseconds,
            busbw_gbs: first.busbw,
            in_place_microseconds,
            wrong,
        });
    }

    /// Fills in what the columns imply, and gives the least and the most ranks that busbw ÷ algbw
    /// allows.
    pub fn settle(&self, run: &mut Run) -> Option<(f64, f64)> {
        let (algbw, busbw, by_time) = self.fastest;
        // The earliest layout has milliseconds, and does not say so.
        if by_time > 300.0 * algbw && algbw >= 0.1 {
            for row in &mut run.rows {
                row.microseconds = (row.microseconds * 1e3).min(1e17);
                row.in_place_microseconds = (row.in_place_microseconds * 1e3).min(1e17);
            }
        }
        if self.is_checked != [false; 2] {
            run.note(Clue::Validated);
        }
        if algbw < 0.5 {
            return None;
        }
        if !run.has(Clue::Named) {
            run.collective = self.collective(busbw / algbw);
        }
        let limit = match run.collective? {
            Collective::AllReduce => 2.0,
            Collective::AllGather | Collective::ReduceScatter | Collective::AllToAll
                if busbw < algbw =>
            {
                1.0
            }
            _ => return None,
        };
        // Both rates are printed to two decimals.
        let ranks = |error: f64| limit / (limit - (busbw + error) / (algbw - error)).max(1e-9);
        Some((ranks(-0.006).ceil(), ranks(0.006).floor()))
            .filter(|(least, most)| least <= most && *least < 1e6)
    }

    fn collective(&self, factor: f64) -> Option<Collective> {
        // Only all-to-all and send/receive leave their in-place half unchecked.
        let is_point_to_point =
            self.is_checked == [true, false] && self.columns.is_none_or(|(width, _)| width > 5);
        Some(match (self.has_root, self.reduces) {
            _ if factor > 1.1 => Collective::AllReduce,
            (true, _) if factor < 0.999 => return None,
            (true, true) => Collective::Reduce,
            (true, false) => Collective::Broadcast,
            (_, true) if factor < 0.999 => Collective::ReduceScatter,
            (_, true) if is_point_to_point => Collective::SendRecv,
            (_, true) if self.is_checked[1] => Collective::AllReduce,
            (_, false) if is_point_to_point || self.names_redop && !self.has_redop => {
                Collective::AllToAll
            }
            (_, false) if self.is_checked[1] || self.columns.is_some() && !self.names_redop => {
                Collective::AllGather
            }
            _ => return None,
        })
    }
}

/// The out-of-place or the in-place half of a row.
#[derive(Clone, Copy)]
pub struct Half {
    pub microseconds: f64,
    pub algbw: f64,
    pub busbw: f64,
    /// None where checking was off.
    pub wrong: Option<f64>,
}
