//! A text log, line by line: where runs begin and end, and what each line is.

use fabricalc_model::{show, text};

use super::clue;
use super::columns::{Columns, Started, is_value};
use super::devices::Devices;
use super::run::{Clue, Format, Logged, MOST_RUNS, Row, Run};
use super::table::Table;
use super::words::{Sizes, after, collective_of, count, number};
use crate::problem::Problem;

/// No line of a benchmark has more words.
const MOST_WORDS: usize = 48;

/// What launchers and the system say of a program that died.
const DEATHS: [&str; 7] = [
    "Segmentation fault",
    "exited on signal",
    "non-zero exit code",
    "non-zero status",
    "Exited with exit code",
    "CANCELLED AT",
    "core dumped",
];

#[derive(Default)]
struct Reader<'a> {
    runs: Vec<Logged>,
    current: Current<'a>,
    /// The first line that looked like a row.
    first_row: Option<(usize, &'a str)>,
}

/// The run that is being read.
#[derive(Default)]
struct Current<'a> {
    run: Run,
    table: Table<'a>,
    devices: Devices<'a>,
    started: Option<Started<'a>>,
    /// Its first line, if there has been one that only a benchmark prints.
    line: Option<usize>,
    promised: Option<Sizes>,
    has_ended: bool,
}

pub fn read(text: &str) -> Result<Vec<Logged>, Problem> {
    let (mut reader, mut words) = (Reader::default(), Vec::new());
    for (number, line) in text::lines(text) {
        let own = line.find("NCCL INFO").or_else(|| line.find("NCCL WARN"));
        words.clear();
        let all = line[..own.unwrap_or(line.len())].split([' ', '\t', '|']);
        words.extend(all.map(without_rank).filter(|word| !is_prefix(word)).take(MOST_WORDS));
        reader.line(number, line, &words)?;
        if let Some(at) = own {
            reader.nccl_line(&line[at..]);
        }
        if reader.runs.len() >= MOST_RUNS && !reader.current.run.rows.is_empty() {
            let limit = show::count(MOST_RUNS as u64);
            return Err(Problem::at(
                number,
                format!("this starts a run beyond the limit of {limit}"),
            ));
        }
    }
    reader.next_run();
    match reader.first_row {
        Some((number, line))
            if reader.runs.iter().all(|logged| logged.run.rows.is_empty())
                && reader
                    .runs
                    .iter()
                    .any(|logged| logged.run.unread_rows > 0 && !logged.run.has(Clue::Aborted)) =>
        {
            let why = format!("the benchmark has no readable row: {}", show::quoted(line));
            Err(Problem::at(number, why))
        }
        _ => Ok(join_single_sizes(reader.runs)),
    }
}

/// A sweep that was made as one run for each size is one run.
fn join_single_sizes(runs: Vec<Logged>) -> Vec<Logged> {
    let mut joined: Vec<Logged> = Vec::new();
    let mut may_grow = false;
    for next in runs {
        let is_single = next.run.rows.len() == 1 && !next.run.format.is_osu();
        match joined.last_mut() {
            Some(last) if may_grow && is_single && last.is_continued_by(&next) => {
                last.run.extend(next.run);
            }
            _ => {
                joined.push(next);
                may_grow = is_single;
            }
        }
    }
    joined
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
        let format = self.current.run.format;
        if let Some(started) = Started::find(words) {
            self.finish_row();
            if self.current.has_ended || format.is_osu() {
                self.next_run();
            }
            self.first_row.get_or_insert((at, line));
            self.continue_row(at, started);
        } else if let Some(program) = after(words, "starting:").filter(|_| has("Collective")) {
            self.begin_afresh(at);
            self.current.run.name(collective_of(program));
        } else if has("nThread") && has("minBytes") {
            self.begin_afresh(at);
            self.current.promised = Sizes::read(words);
        } else if has("Reducing") && has("maxBytes") {
            if let Some((promised, most)) = self.current.promised.as_mut().zip(after(words, "to")) {
                promised.most = number(most).unwrap_or(promised.most);
            }
        } else if has("algbw") && has("busbw") && (has("time") || has("cputime")) {
            self.begin(at);
            self.current.table = Table::headed(Columns::new(words));
        } else if has("Rank") && has("device") {
            self.device(words);
        } else if has("OSU") && has("Test") {
            self.begin_afresh(at);
            self.current.run.format = osu_format(words).ok_or_else(|| {
                let title = show::quoted(line);
                Problem::at(at, format!("{title} is neither osu_mbw_mr nor osu_allreduce"))
            })?;
        } else if let Some(pairs) = after(words, "pairs:").filter(|_| format == Format::OsuPairs) {
            self.begin(at);
            (self.current.run.format, self.current.run.pairs) = (format, count(pairs));
        } else if has("bounds") && has("values") {
            self.finish_row();
            self.current.has_ended = !self.current.run.rows.is_empty();
            self.current.table.is_passed = has("OK");
            if has("FAILED") {
                self.current.run.note(Clue::Failed);
            }
        } else if has("Test") && (has("failure") || has("timeout")) {
            self.current.line.get_or_insert(at);
            self.current.run.note(Clue::Aborted);
        } else if (has("rccl-tests:") || has("RCCL")) && !format.is_osu() {
            self.current.run.format = Format::RcclTests;
        } else if words.first().is_some_and(|word| is_value(word)) {
            self.numbers(at, line, words);
        } else if !self.current.has_ended && DEATHS.iter().any(|death| line.contains(death)) {
            self.current.run.note(Clue::Aborted);
        }
        Ok(())
    }

    fn nccl_line(&mut self, line: &'a str) {
        if self.current.has_ended {
            if line.contains("COMPLETE") {
                return;
            }
            self.next_run();
        }
        clue::gather(line, &mut self.current.run);
    }

    /// A line of numbers alone: the rest of a broken row, or a row of OSU.
    fn numbers(&mut self, at: usize, line: &'a str, words: &[&'a str]) {
        if let Some(mut started) = self.current.started.take() {
            started.resume(words);
            return self.continue_row(at, started);
        }
        let run = &mut self.current.run;
        if run.format.is_osu() {
            self.first_row.get_or_insert((at, line));
            match osu_row(run.format, words) {
                Some(row) => run.rows.push(row),
                None => run.unread_rows += 1,
            }
        }
    }

    fn continue_row(&mut self, at: usize, started: Started<'a>) {
        let bytes = self.current.table.read(&started).map(|cells| cells.bytes);
        let run = &self.current.run;
        let has_fallen = run.rows.last().zip(bytes).is_some_and(|(last, next)| next < last.bytes);
        if has_fallen && !run.has(Clue::WithoutMpi) {
            self.next_sweep(at);
        }
        let is_whole = self.current.table.is_whole(&started);
        self.current.started = Some(started);
        if is_whole {
            self.finish_row();
        }
        if !self.current.run.rows.is_empty() {
            self.current.line.get_or_insert(at);
        }
    }

    fn finish_row(&mut self) {
        let Current { run, table, started, .. } = &mut self.current;
        match started.take().map(|started| table.read(&started)) {
            Some(Some(cells)) => table.add(cells, run),
            Some(None) => run.unread_rows += 1,
            None => {}
        }
    }

    fn device(&mut self, words: &[&'a str]) {
        let rank = after(words, "Rank").and_then(|rank| rank.parse().ok());
        // The earliest layout names no host.
        let host = after(words, "on").or(after(words, "uses").map(|_| ""));
        let (Some(rank), Some(host), Some(device)) = (rank, host, after(words, "device")) else {
            return;
        };
        if !self.current.run.rows.is_empty() {
            self.next_run();
        }
        let bus = words.iter().rposition(|word| word.starts_with('[')).unwrap_or(words.len() - 1);
        let Current { run, devices, .. } = &mut self.current;
        devices.add(rank, (host, device, words[bus]), &words[bus + 1..], run);
    }

    /// At a line that heads a run.
    fn begin(&mut self, at: usize) {
        self.finish_row();
        if !self.current.run.rows.is_empty() {
            self.next_run();
        }
        self.current.line.get_or_insert(at);
    }

    /// At a line that comes before a run's ranks and headings. If those have been seen already,
    /// they were of a run that got no further. Processes without MPI each print them for one rank.
    fn begin_afresh(&mut self, at: usize) {
        let Current { run, table, devices, .. } = &self.current;
        let has_begun = devices.ranks() > 1 || devices.ranks() == 0 && table.columns.is_some();
        if has_begun || run.has(Clue::Aborted) {
            self.next_run();
        }
        self.begin(at);
    }

    /// Where the sizes start again under one header: another cycle, or another run's rows.
    fn next_sweep(&mut self, at: usize) {
        let Current { run, table, devices, promised, .. } = &mut self.current;
        let rows = std::mem::take(&mut run.rows);
        let next = Current {
            run: Run { unread_rows: 0, ..run.clone() },
            table: Table::headed(table.columns.clone()),
            devices: devices.clone(),
            promised: *promised,
            line: Some(at),
            ..Current::default()
        };
        run.rows = rows;
        self.next_run();
        self.current = next;
    }

    fn next_run(&mut self) {
        self.finish_row();
        let Current { mut run, table, devices, line, promised, has_ended, .. } =
            std::mem::take(&mut self.current);
        if line.is_none() && run.rows.is_empty() {
            return;
        }
        let largest = run.rows.iter().map(|row| row.bytes).max();
        let stops_early = promised.zip(largest).is_some_and(|(sizes, last)| sizes.go_past(last));
        if largest.is_none() || stops_early && !has_ended {
            run.note(Clue::Unfinished);
        }
        let hosts = devices.settle(table.settle(&mut run), &mut run);
        self.runs.push(Logged { run, line: line.unwrap_or(1), hosts });
    }
}

fn osu_format(title: &[&str]) -> Option<Format> {
    if title.contains(&"Multiple") && title.contains(&"Bandwidth") {
        Some(Format::OsuPairs)
    } else {
        title.contains(&"Allreduce").then_some(Format::OsuAllReduce)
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
