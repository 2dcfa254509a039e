//! Tables of the rate between pairs of hosts. There is no standard: a row is two names and a
//! number, or the table is a square with the names along two sides.

use std::collections::HashSet;

use fabricalc_model::units::Gbps;

use crate::found::{Content, Found};
use crate::observed::{PairRate, PairRates};
use crate::prefix::is_name;
use crate::problem::Problem;
use crate::stream::Stream;

const MOST_ROWS: usize = 1_000_000;
const RATE_WORDS: [&str; 7] = ["bandwidth", "bw", "rate", "throughput", "gb", "mb", "speed"];
/// How the headings of the two hosts' columns start.
const HOST_WORDS: [&str; 14] = [
    "src", "source", "from", "client", "sender", "dst", "dest", "to", "server", "receiver", "peer",
    "host", "node", "rank",
];
const FAILURES: [&str; 6] = ["fail", "failed", "timeout", "error", "hang", "nan"];
/// Each with its Gb/s.
const UNITS: [(&str, f64); 10] = [
    ("Gb/s", 1.0),
    ("Gbps", 1.0),
    ("gbps", 1.0),
    ("Gbits/sec", 1.0),
    ("GB/s", 8.0),
    ("Mb/s", 0.001),
    ("Mbps", 0.001),
    ("Mbits/sec", 0.001),
    ("MB/s", 0.008),
    ("Mbytes", 0.008),
];

#[derive(Clone)]
struct Line<'a> {
    number: usize,
    text: &'a str,
    cells: Vec<String>,
}

enum Shape<'a> {
    /// With the names along its top.
    Square(&'a [String]),
    /// The columns of the two hosts, and that of the rate if a heading names it.
    Rows([usize; 2], Option<usize>),
}

/// This form is so loose that it is tried only on text in which nothing else was found.
pub fn read(stream: &Stream, found: &mut Found) {
    let bare = stream.lines().map(|(line, text)| (line, text.split('#').next().unwrap_or("")));
    let mut rest = bare
        .filter(|(_, text)| text.contains(char::is_alphanumeric))
        .map(|(number, text)| Line { number, text, cells: cells(text) });
    // A title and a heading may come first.
    let mut lines: Vec<Line> = rest.by_ref().take(4).collect();
    let Some(first) = lines.iter().find(|line| line.has_a_rate()).cloned() else { return };
    if first.cells.iter().all(|cell| host(cell).is_none()) {
        return;
    }
    lines.extend(rest.take(MOST_ROWS));
    if let Some(line) = lines.get(MOST_ROWS) {
        let message = "this is past the limit of 1,000,000 rows".into();
        return found.problems.push(Problem::at(line.number, message));
    }
    let above = lines.iter().rfind(|line| line.number < first.number);
    // Sorting leaves a heading anywhere.
    let named = lines.iter().find(|line| line.names_hosts_and_rate());
    let heading = above.filter(|line| line.cells.contains(&first.cells[0])).or(named).or(above);
    let start = heading.map_or(first.number, |heading| heading.number.min(first.number));
    let body = lines.iter().filter(|line| {
        line.number >= start && heading.is_none_or(|heading| heading.cells != line.cells)
    });
    let shape = Shape::new(heading, &first);
    let (mut pairs, mut odd_lines, mut empty_rows) = (Vec::new(), Vec::new(), Vec::new());
    for line in body {
        match shape.pairs_in(line) {
            Some(own) if own.iter().all(|pair| pair.hosts[0] == pair.hosts[1]) => {
                empty_rows.push(line)
            }
            Some(own) => pairs.extend(own),
            None => odd_lines.push(line),
        }
        if odd_lines.len() > 2 + pairs.len() / 4 {
            return;
        }
    }
    if pairs.len() <= 2 * odd_lines.len() || !shape.is_believable(&pairs) {
        return;
    }
    let is_of_latencies = |line: &&Line| line.text.to_ascii_lowercase().contains("lat");
    if let Some(heading) = heading.filter(is_of_latencies).filter(|own| !names_a_rate(own.text)) {
        let message = "this table has latencies, and no bandwidth".into();
        return found.problems.push(Problem::at(heading.number, message));
    }
    for line in odd_lines {
        found.stumble(line.number, line.text, "two hosts and a rate");
    }
    if matches!(shape, Shape::Square(_)) {
        found.problems.extend(untested(&empty_rows, &pairs));
    }
    let unit_in = |line: &Line| UNITS.iter().find(|unit| line.text.contains(unit.0));
    // A rate with its own unit has been turned into Gb/s.
    let unit = unit_in(&first).map(|_| 1.0).or(heading.and_then(unit_in).map(|unit| unit.1));
    pairs.retain(|pair| pair.hosts[0] != pair.hosts[1]);
    if let Some(line) = pairs.first().map(|pair| pair.line) {
        found.add("pairwise", line, Content::Pairs(PairRates { pairs, unit: unit.map(Gbps) }));
    }
}

/// The first host of a square that has no result. A triangle's first or last row is empty too, but
/// its host is in a column.
fn untested(empty_rows: &[&Line], pairs: &[PairRate]) -> Option<Problem> {
    if empty_rows.is_empty() {
        return None;
    }
    let tested: HashSet<&String> = pairs.iter().flat_map(|pair| &pair.hosts).collect();
    empty_rows.iter().find_map(|line| {
        let name = host(&line.cells[0]).filter(|name| !tested.contains(name))?;
        Some(Problem::at(line.number, format!("{name} has no result in this table")))
    })
}

impl Line<'_> {
    fn has_a_rate(&self) -> bool {
        self.cells.iter().any(|cell| rate(cell).is_some())
    }

    fn names_hosts_and_rate(&self) -> bool {
        self.cells.len() > 2 && !self.has_a_rate() && names_a_rate(self.text)
    }
}

impl<'a> Shape<'a> {
    fn new(heading: Option<&'a Line>, first: &Line) -> Self {
        let names = heading.map_or(&[][..], |heading| &heading.cells);
        if names.contains(&first.cells[0]) {
            return Self::Square(names);
        }
        let rate = names.iter().rposition(|name| names_a_rate(name));
        let is_of_hosts = |&column: &usize| {
            let name = names[column].to_ascii_lowercase();
            let is_of_a_part =
                ["port", "dev", "nic", "hca", "total"].iter().any(|own| name.contains(own));
            Some(column) != rate
                && !is_of_a_part
                && HOST_WORDS.iter().any(|word| name.starts_with(word))
        };
        let hosts: Vec<usize> = (0..names.len()).filter(is_of_hosts).collect();
        // Headings of several words do not line up with the cells under them.
        match hosts[..] {
            [a, b, ..] if names.len() == first.cells.len() => Self::Rows([a, b], rate),
            _ => Self::Rows([0, 1], rate.filter(|rate| (2..first.cells.len()).contains(rate))),
        }
    }

    /// `None` if the line has no place in the table.
    fn pairs_in(&self, line: &Line) -> Option<Vec<PairRate>> {
        let cells = &line.cells;
        let pair = |a: &str, b: &str, rate: f64| {
            // A name beside a number is a device and its port.
            let hosts = [host(a)?, host(b)?];
            let is_alike = rank(&hosts[0]).is_some() == rank(&hosts[1]).is_some();
            is_alike.then_some(PairRate { line: line.number, hosts, rate })
        };
        match *self {
            Self::Square(names) => {
                let (name, rates) = cells.split_first()?;
                let others = names.get(names.len().checked_sub(rates.len())?..)?;
                let filled = others.iter().zip(rates);
                Some(filled.filter_map(|(other, cell)| pair(name, other, rate(cell)?)).collect())
            }
            Self::Rows([a, b], column) => {
                let rate = match column {
                    Some(column) => rate(cells.get(column)?)?,
                    None => cells.iter().skip(a.max(b) + 1).map_while(|cell| rate(cell)).last()?,
                };
                Some(vec![pair(cells.get(a)?, cells.get(b)?, rate)?])
            }
        }
    }

    /// Other tables of names and numbers have rows of the same form.
    fn is_believable(&self, pairs: &[PairRate]) -> bool {
        let hosts = || pairs.iter().flat_map(|pair| &pair.hosts);
        // Ranks run from 0, unlike sizes and counts.
        let are_ranks_low = hosts().filter_map(|host| rank(host)).all(|own| own <= 2 * pairs.len());
        let has_host_names =
            hosts().all(|host| rank(host).is_none() && host.contains(|c: char| c.is_ascii_digit()));
        let has_fractions = pairs.iter().any(|pair| pair.rate.fract() > 0.0);
        match self {
            Self::Square(_) => true,
            Self::Rows(_, Some(_)) => are_ranks_low,
            Self::Rows(_, None) => {
                are_ranks_low && pairs.len() > 1 && (has_host_names || has_fractions)
            }
        }
    }
}

fn names_a_rate(heading: &str) -> bool {
    let heading = heading.to_ascii_lowercase();
    RATE_WORDS.iter().any(|word| heading.contains(word))
}

/// With semicolons between the cells, a comma is a decimal mark. A unit stays with its number.
fn cells(text: &str) -> Vec<String> {
    const MOST: usize = 4096;
    let text = if text.contains(';') { text.replace(',', ".") } else { text.to_owned() };
    let is_delimited = text.trim_end_matches([',', ';']).matches([',', ';']).count() >= 2;
    let parts = text.split(|c| matches!(c, ',' | ';' | '\t' | '|') || c == ' ' && !is_delimited);
    let mut cells = Vec::<String>::new();
    for part in parts.map(|part| part.trim().trim_matches(['"', ':'])) {
        let is_filler =
            matches!(part, "->" | "<->" | "<=>") || !is_delimited && matches!(part, "" | "to");
        let is_unit = UNITS.iter().any(|unit| unit.0 == part);
        if let Some(number) = cells.last_mut().filter(|last| is_unit && last.parse::<f64>().is_ok())
        {
            number.push_str(part);
        } else if !is_filler && cells.len() < MOST {
            cells.push(part.to_owned());
        }
    }
    cells
}

fn rate(cell: &str) -> Option<f64> {
    if FAILURES.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
        return Some(0.0);
    }
    let with_unit = UNITS.iter().find_map(|&(name, gbps)| Some((cell.strip_suffix(name)?, gbps)));
    let (number, unit) = with_unit.unwrap_or((cell, 1.0));
    number
        .trim()
        .parse()
        .ok()
        .filter(|rate| (0.0..1e15).contains(rate))
        .map(|rate: f64| rate * unit)
}

fn host(name: &str) -> Option<String> {
    match name.parse::<u32>() {
        Ok(rank) => Some(format!("rank {rank}")),
        Err(_) => (is_name(name) && name.parse::<f64>().is_err()).then(|| name.to_owned()),
    }
}

fn rank(host: &str) -> Option<usize> {
    host.strip_prefix("rank ")?.parse().ok()
}
