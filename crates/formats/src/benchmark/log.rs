//! A text log, line by line: where runs begin and end, and what each line is.

use fabricalc_model::show;

use super::clue;
use super::devices::Devices;
use super::row::{self, Started, Table};
use super::run::{Clue, Format, MOST_RUNS, Row, Run};
use super::words::{after, collective_of, count, number};
use crate::problem::Problem;
use fabricalc_model::text;

/// No line of a benchmark has more words.
const MOST_WORDS: usize = 48;

#[derive(Default)]
struct Reader<'a> {
    runs: Vec<Run>,
    run: Run,
    table: Table,
    devices: Devices<'a>,
    started: Option<Started<'a>>,
    has_ended: bool,

    /// The first line that only a benchmark prints.
    first_line: Option<usize>,
    /// The first line that says why there may be no rows.
    trouble: Option<(usize, &'a str)>,
}

pub fn read(text: &str) -> Result<Vec<Run>, Problem> {
    let (mut reader, mut words) = (Reader::default(), Vec::new());
    for (number, line) in text::lines(text) {
        let own = line.find("NCCL INFO").or_else(|| line.find("NCCL WARN"));
        words.clear();
        let all = line[..own.unwrap_or(line.len())].split([' ', '\t', '|']);
        words.extend(all.map(without_rank).filter(|word| !is_prefix(word)).take(MOST_WORDS));
        reader.line(number, line, &words)?;
        if let Some(at) = own {
            reader.nccl_line(number, &line[at..]);
        }
        if reader.runs.len() >= MOST_RUNS && !reader.run.rows.is_empty() {
            return Err(Problem::at(
                number,
                format!("this starts a run beyond the limit of {MOST_RUNS}"),
            ));
        }
    }
    reader.next_run();
    match (reader.runs.is_empty(), reader.first_line, reader.trouble) {
        (true, Some(_), Some((number, line))) => Err(Problem::at(
            number,
            format!("the benchmark has no readable row: {}", show::quoted(line)),
        )),
        (true, Some(number), None) => {
            Err(Problem::at(number, "a benchmark starts here, but it has no rows".into()))
        }
        _ => Ok(reader.runs),
    }
}

/// What launchers put before a line, or inside one: `[1,0]<stdout>:`, `0:` and `[0]`.
fn is_prefix(word: &str) -> bool {
    let word = word.trim_end_matches('#');
    let digits = word.strip_suffix(':').or_else(|| word.strip_prefix('[')?.strip_suffix(']'));
    word.is_empty()
        || word.ends_with(">:")
        || digits.is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_digit()))
}

/// A launcher repeats its `[0]` or `[1,0]<stdout>:` wherever the program flushed, which can be
/// straight after a value.
fn without_rank(word: &str) -> &str {
    let tagged =
        word.ends_with(">:").then(|| word.rsplit_once('[')).flatten().map(|(value, _)| value);
    word.strip_suffix("[0]").or(tagged).unwrap_or(word)
}

impl<'a> Reader<'a> {
    fn line(&mut self, at: usize, line: &'a str, words: &[&'a str]) -> Result<(), Problem> {
        let has = |word: &str| words.contains(&word);
        if let Some(started) = Started::find(words) {
            self.finish_row();
            if self.has_ended || self.run.format.is_osu() {
                self.next_run();
            }
            self.trouble.get_or_insert((at, line));
            self.continue_row(started);
        } else if let Some(program) = after(words, "starting:").filter(|_| has("Collective")) {
            self.begin(at);
            self.run.collective = collective_of(program);
            self.run.note(Clue::Named);
            if self.run.collective.is_none() {
                self.run.note(Clue::OtherCollective);
            }
        } else if has("nThread") && has("minBytes") {
            self.begin(at);
        } else if has("algbw") && has("busbw") && (has("time") || has("cputime")) {
            self.begin(at);
            self.table.header(words);
        } else if has("Rank") && has("device") {
            self.device(words);
        } else if has("OSU") && has("Test") {
            self.begin(at);
            self.run.format = match (has("Multiple") && has("Bandwidth"), has("Allreduce")) {
                (true, _) => Format::OsuPairs,
                (_, true) => Format::OsuAllReduce,
                _ => {
                    return Err(Problem::at(
                        at,
                        format!("{} is neither osu_mbw_mr nor osu_allreduce", show::quoted(line)),
                    ));
                }
            };
        } else if let Some(pairs) =
            after(words, "pairs:").filter(|_| self.run.format == Format::OsuPairs)
        {
            self.begin(at);
            (self.run.format, self.run.pairs) = (Format::OsuPairs, count(pairs));
        } else if has("bounds") && has("values") {
            self.finish_row();
            self.has_ended = !self.run.rows.is_empty();
            if has("FAILED") {
                self.run.note(Clue::Failed);
            }
        } else if has("Test") && has("failure") {
            self.trouble.get_or_insert((at, line));
            self.run.note(Clue::Aborted);
        } else if (has("rccl-tests:") || has("RCCL")) && !self.run.format.is_osu() {
            self.run.format = Format::RcclTests;
        } else if words.first().is_some_and(|word| row::is_value(word)) {
            self.numbers(at, line, words);
        }
        Ok(())
    }

    fn nccl_line(&mut self, at: usize, line: &'a str) {
        if line.starts_with("NCCL WARN") {
            self.trouble.get_or_insert((at, line));
        }
        if !self.has_ended {
            clue::gather(line, &mut self.run);
        } else if !line.contains("COMPLETE") {
            self.next_run();
            clue::gather(line, &mut self.run);
        }
    }

    /// A line of numbers alone: the rest of a broken row, or a row of OSU.
    fn numbers(&mut self, at: usize, line: &'a str, words: &[&'a str]) {
        if let Some(mut started) = self.started.take() {
            started.values.extend(words.iter().take_while(|word| row::is_value(word)));
            return self.continue_row(started);
        }
        if !self.run.format.is_osu() {
            return;
        }
        match osu_row(self.run.format, words) {
            Some(row) => self.run.rows.push(row),
            None => {
                self.trouble.get_or_insert((at, line));
                self.run.unread_rows += 1;
            }
        }
    }

    fn continue_row(&mut self, started: Started<'a>) {
        let is_whole = self.table.is_whole(&started);
        self.started = Some(started);
        if is_whole {
            self.finish_row();
        }
    }

    fn finish_row(&mut self) {
        if let Some(started) = self.started.take() {
            self.table.add(&started, &mut self.run);
        }
    }

    fn device(&mut self, words: &[&'a str]) {
        let rank = after(words, "Rank").and_then(|rank| rank.parse().ok());
        let (Some(rank), Some(host), Some(device)) =
            (rank, after(words, "on"), after(words, "device"))
        else {
            return;
        };
        if !self.run.rows.is_empty() {
            self.next_run();
        }
        let bus = words.iter().rposition(|word| word.starts_with('[')).unwrap_or(words.len() - 1);
        self.devices.add(rank, (host, device, words[bus]), &words[bus..], &mut self.run);
    }

    /// At a line that heads a run.
    fn begin(&mut self, at: usize) {
        self.first_line.get_or_insert(at);
        self.finish_row();
        if !self.run.rows.is_empty() {
            self.next_run();
        }
    }

    fn next_run(&mut self) {
        self.finish_row();
        let mut run = std::mem::take(&mut self.run);
        let implied = std::mem::take(&mut self.table).settle(&mut run);
        std::mem::take(&mut self.devices).settle(implied, &mut run);
        self.has_ended = false;
        if !run.rows.is_empty() {
            self.runs.push(run);
        }
    }
}

fn osu_row(format: Format, words: &[&str]) -> Option<Row> {
    let (bytes, value) =
        (words[0].parse::<u64>().ok().filter(|&bytes| bytes < 1 << 50)?, number(words.get(1)?)?);
    let (microseconds, busbw_gbs) =
        if format == Format::OsuPairs { (bytes as f64 / value, value / 1e3) } else { (value, 0.0) };
    let wrong = f64::from(words.contains(&"Fail"));
    let row = Row { bytes, microseconds, busbw_gbs, in_place_microseconds: microseconds, wrong };
    (1e-12..1e17).contains(&microseconds).then_some(row)
}
