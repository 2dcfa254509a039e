//! Tables of the rate between pairs of hosts. There is no standard: a row is two names and a
//! number, or the table is a square with the names along two sides.

use fabricalc_model::units::Gbps;

use crate::found::{Content, Found};
use crate::observed::{PairRate, PairRates};
use crate::prefix::is_name;
use crate::problem::Problem;
use crate::stream::Stream;

const MOST_ROWS: usize = 1_000_000;
const RATE_WORDS: [&str; 7] = ["bandwidth", "bw", "rate", "throughput", "gb", "mb", "speed"];
const FAILURES: [&str; 6] = ["fail", "failed", "timeout", "error", "hang", "nan"];
/// Each with its Gb/s.
const UNITS: [(&str, f64); 7] = [
    ("Gb/s", 1.0),
    ("Gbps", 1.0),
    ("gbps", 1.0),
    ("GB/s", 8.0),
    ("Mb/s", 0.001),
    ("MB/s", 0.008),
    ("Mbytes", 0.008),
];

type Line<'a> = (usize, &'a str, Vec<String>);

/// This form is so loose that it is tried only on text in which nothing else was found.
pub fn read(stream: &Stream, found: &mut Found) {
    let bare =
        stream.lines().map(|(line, text)| (line, text.split('#').next().unwrap_or_default()));
    let mut lines = bare
        .filter(|(_, text)| text.contains(char::is_alphanumeric))
        .map(|(line, text)| (line, text, cells(text)));
    // A title and a heading may come first.
    let mut head: Vec<Line> = lines.by_ref().take(4).collect();
    let is_body = |line: &Line| line.2.iter().skip(1).any(|cell| rate(cell).is_some());
    let Some(start) = head.iter().position(is_body) else { return };
    let body = head.split_off(start);
    if host(&body[0].2[0]).is_none() {
        return;
    }
    // Sorting leaves the heading anywhere.
    let is_heading = |line: &Line| !is_body(line) && line.2.len() > 2 && names_a_rate(line.1);
    let lines: Vec<Line> = lines.take(MOST_ROWS + 1).collect();
    if let Some((line, ..)) = lines.get(MOST_ROWS) {
        return found
            .problems
            .push(Problem::at(*line, "this is past the limit of 1,000,000 rows".into()));
    }
    let heading = head.pop().or_else(|| lines.iter().find(|line| is_heading(line)).cloned());
    let names = heading.as_ref().map_or(&[][..], |heading| &heading.2);
    let is_square = body.iter().all(|row| names.contains(&row.2[0]));
    let column = names.iter().rposition(|name| names_a_rate(name));
    let column =
        column.filter(|&column| column >= 2 && body.iter().all(|row| row.2.len() > column));
    let (mut pairs, mut odd_lines) = (Vec::new(), Vec::new());
    for (line, text, cells) in body.into_iter().chain(lines) {
        let own = if is_square {
            square_row(line, &cells, names)
        } else {
            row(line, &cells, column).map(|pair| vec![pair])
        };
        match own {
            Some(own) => pairs.extend(own),
            None if cells == names => {}
            None => odd_lines.push((line, text)),
        }
        if odd_lines.len() > 2 + pairs.len() / 4 {
            return;
        }
    }
    let has_host_names = pairs.iter().all(|pair| {
        pair.hosts
            .iter()
            .all(|host| !host.starts_with("rank ") && host.contains(|c: char| c.is_ascii_digit()))
    });
    let is_headed = column.is_some() || is_square;
    // Ranks run from 0, unlike the sizes and counts of other tables of numbers.
    let mut ranks = pairs
        .iter()
        .flat_map(|pair| &pair.hosts)
        .filter_map(|host| host.strip_prefix("rank ")?.parse::<usize>().ok());
    if !is_square && ranks.any(|rank| rank > 2 * pairs.len()) {
        return;
    }
    if pairs.len() <= odd_lines.len() * 2
        || !is_headed
            && (pairs.len() < 2
                || !has_host_names && pairs.iter().all(|pair| pair.rate.fract() == 0.0))
    {
        return;
    }
    if let Some((line, ..)) = heading
        .as_ref()
        .filter(|own| column.is_none() && own.1.to_ascii_lowercase().contains("lat"))
    {
        return found
            .problems
            .push(Problem::at(*line, "this table has latencies, and no bandwidth".into()));
    }
    for (line, text) in odd_lines {
        found.stumble(line, text, "two hosts and a rate");
    }
    let unit = heading
        .and_then(|own| UNITS.iter().find(|(name, _)| own.1.contains(name)))
        .map(|unit| Gbps(unit.1));
    pairs.retain(|pair| pair.hosts[0] != pair.hosts[1]);
    if let Some(first) = pairs.first() {
        found.add("pairwise", first.line, Content::Pairs(PairRates { pairs, unit }));
    }
}

fn names_a_rate(heading: &str) -> bool {
    let heading = heading.to_ascii_lowercase();
    RATE_WORDS.iter().any(|word| heading.contains(word))
}

/// With semicolons between the cells, a comma is a decimal mark.
fn cells(text: &str) -> Vec<String> {
    let text = if text.contains(';') { text.replace(',', ".") } else { text.to_owned() };
    let is_delimited = text.matches([',', ';']).count() >= 2;
    let cells = text.split(|c| matches!(c, ',' | ';' | '\t' | '|') || c == ' ' && !is_delimited);
    let cells = cells.map(|cell| cell.trim().trim_matches(['"', ':']));
    let is_filler = |cell: &&str| {
        matches!(*cell, "->" | "<->" | "<=>" | "to") || cell.is_empty() && !is_delimited
    };
    cells.filter(|cell| !is_filler(cell)).take(4096).map(str::to_owned).collect()
}

fn rate(cell: &str) -> Option<f64> {
    let is_failure = FAILURES.contains(&cell.to_ascii_lowercase().as_str());
    is_failure.then_some(0.0).or(cell.parse().ok().filter(|rate| (0.0..1e15).contains(rate)))
}

fn host(name: &str) -> Option<String> {
    match name.parse::<u32>() {
        Ok(rank) => Some(format!("rank {rank}")),
        Err(_) => (is_name(name) && name.parse::<f64>().is_err()).then(|| name.to_owned()),
    }
}

fn row(line: usize, cells: &[String], column: Option<usize>) -> Option<PairRate> {
    let [first, second, rest @ ..] = cells else { return None };
    let rate = match column {
        Some(column) => rate(cells.get(column)?)?,
        None => rest.iter().map_while(|cell| rate(cell)).last()?,
    };
    Some(PairRate { line, hosts: [host(first)?, host(second)?], rate })
}

fn square_row(line: usize, cells: &[String], names: &[String]) -> Option<Vec<PairRate>> {
    let (name, rates) = cells.split_first()?;
    let others = names.get(names.len().checked_sub(rates.len())?..)?;
    let pair = |(other, cell): (&String, &String)| {
        Some(PairRate { line, hosts: [host(name)?, host(other)?], rate: rate(cell)? })
    };
    Some(others.iter().zip(rates).filter_map(pair).collect())
}
