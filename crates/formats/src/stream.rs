//! A file's text, parted into what each host printed.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::fabric::hostlist;
use crate::prefix;
use crate::problem::Problem;

/// How our collecting script heads each command's output: the mark, the host, a colon and the
/// command. Its last heading has [`COLLECTED`] for the command.
pub const COLLECTOR_MARK: &str = "== fabricalc-collect ";
const COLLECTED: &str = "end";

/// The lines that show whether a text's lines are prefixed.
const SAMPLE: usize = 200;
const MOST_STREAMS: usize = 200_000;

#[derive(Clone, Default)]
pub struct Stream<'a> {
    pub host: Option<String>,
    /// What our collecting script ran to get it.
    pub command: Option<String>,
    /// Whether a parallel shell labelled its lines.
    pub is_labelled: bool,
    pub text: Cow<'a, str>,
    /// Each line's number in the file. Empty where the stream is the whole file.
    numbers: Vec<usize>,
}

pub struct Split<'a> {
    /// All the lines in their order, without prefixes.
    pub whole: Stream<'a>,
    /// Empty where the whole is one host's.
    pub parts: Vec<Stream<'a>>,
    pub problems: Vec<Problem>,
}

impl Stream<'_> {
    /// Each line with its number in the file, without the indentation and quoting that pasting puts
    /// in front. A `#` stays, since it starts a comment or a heading in many formats.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.raw_lines().map(|(number, line)| {
            (
                number,
                line.trim_start_matches([' ', '\t', '>', '`']).trim_end_matches([' ', '\t', '`']),
            )
        })
    }

    pub fn raw_lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (1..).zip(self.text.lines()).map(|(own, line)| (self.number(own), line))
    }

    /// The number in the file of the stream's own nth line.
    pub fn number(&self, own: usize) -> usize {
        self.numbers.get(own.wrapping_sub(1)).copied().unwrap_or(own)
    }

    fn push(&mut self, number: usize, line: &str) {
        self.text.to_mut().extend([line, "\n"]);
        self.numbers.push(number);
    }
}

pub fn split(text: &str) -> Split<'_> {
    let mut whole = Stream { text: without_timestamps(text.into()), ..Stream::default() };
    let mut parts = Vec::new();
    if has_labels(&whole.text) {
        parts = by_label(&whole);
        let bare =
            whole.text.lines().map(|line| prefix::labelled(line).map_or(line, |(_, rest)| rest));
        whole.text = without_timestamps(joined(bare).into());
    }
    let mut problems = Vec::new();
    let mut headed = |stream: &Stream| by_heading(stream, &mut problems);
    if parts.is_empty() {
        parts = headed(&whole);
    } else {
        let divide = |part: Stream<'static>| {
            Some(headed(&part)).filter(|own| !own.is_empty()).unwrap_or_else(|| vec![part])
        };
        parts = parts.into_iter().flat_map(divide).collect();
    }
    if parts.len() > MOST_STREAMS {
        parts.clear();
        problems.push(Problem::new("it has more parts than the limit of 200,000".into()));
    }
    Split { whole, parts, problems }
}

fn sample(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().filter(|line| !line.trim_matches([' ', '\t', '>', '`']).is_empty()).take(SAMPLE)
}

fn joined<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn without_timestamps(text: Cow<'_, str>) -> Cow<'_, str> {
    let stamped = sample(&text).filter(|line| prefix::after_timestamp(line).is_some()).count();
    if stamped == 0 {
        return text;
    }
    joined(text.lines().map(|line| prefix::after_timestamp(line).unwrap_or(line))).into()
}

/// Many formats are lines of `Key: value`, but their keys are not on nearly every line, and do not
/// look like hosts or task numbers.
fn has_labels(text: &str) -> bool {
    let lines = sample(text).filter(|line| prefix::prompt(line).is_none());
    let labels: Vec<(&str, &str)> = lines.clone().filter_map(prefix::labelled).collect();
    let (all, is_lower) =
        (lines.count(), |label: &str| !label.contains(|c: char| c.is_ascii_uppercase()));
    if labels.len() * 3 < all * 2 {
        return false;
    }
    let repeats = |label: &str| labels.iter().filter(|other| other.0 == label).nth(1).is_some();
    let is_host =
        |&&(label, rest): &&(&str, &str)| match label.contains(|c: char| c.is_ascii_digit()) {
            _ if rest.starts_with('{') => true,
            true => is_lower(label) || repeats(label),
            false => {
                (is_lower(label) || labels.iter().all(|other| other.0 == label))
                    && repeats(label)
                    && labels.len() * 10 >= all * 9
            }
        };
    let hosts = labels.iter().filter(is_host).count();
    hosts > 0 && hosts * 3 >= all * 2
}

fn by_label(whole: &Stream) -> Vec<Stream<'static>> {
    let (mut places, mut parts) = (HashMap::new(), Vec::<Stream>::new());
    for (number, line) in whole.raw_lines() {
        let Some((label, rest)) = prefix::labelled(complaint(line).unwrap_or(line)) else {
            continue;
        };
        if matches!(label, "srun" | "clush" | "slurmstepd") || parts.len() > MOST_STREAMS {
            continue;
        }
        let place = *places.entry(label).or_insert(parts.len());
        if place == parts.len() {
            // srun labels lines with a task's number.
            let host =
                if label.parse::<u32>().is_ok() { format!("task {label}") } else { label.into() };
            parts.push(Stream { host: Some(host), is_labelled: true, ..Stream::default() });
        }
        parts[place].push(number, prefix::after_timestamp(rest).unwrap_or(rest));
    }
    parts
}

/// What pdsh or srun itself says of a host, from that host's name on.
fn complaint(line: &str) -> Option<&str> {
    match line.strip_prefix("pdsh@") {
        Some(rest) => Some(rest.split_once(": ")?.1),
        None => line.strip_prefix("srun: error: ").filter(|rest| rest.contains(": task")),
    }
}

/// Parts the lines where a heading or a prompt names another host. Empty if none does.
fn by_heading(stream: &Stream, problems: &mut Vec<Problem>) -> Vec<Stream<'static>> {
    let text = &stream.text;
    let mut marks = [COLLECTOR_MARK, "@", "show ", RULE].into_iter().chain(prefix::BANNER_MARKS);
    if !marks.any(|mark| text.contains(mark)) {
        return Vec::new();
    }
    let lines: Vec<(usize, &str)> = stream.raw_lines().collect();
    // Each with the place of its first line, its hosts and its command.
    let mut headings: Vec<(usize, Vec<String>, Option<&str>)> = Vec::new();
    let mut room = MOST_STREAMS;
    // One banner alone may be any title.
    let has_banners = lines.iter().filter_map(|line| prefix::banner(line.1)).nth(1).is_some();
    for (place, &(_, line)) in lines.iter().enumerate() {
        let is_collected =
            headings.last().is_some_and(|last| last.2.is_some_and(|own| own != COLLECTED));
        if let Some((host, command)) = collector_heading(line) {
            headings.push((place, vec![host.to_owned()], Some(command)));
        } else if is_collected || stream.is_labelled {
            continue;
        } else if let Some(hosts) = gathered_hosts(&lines[place..], &mut room) {
            headings.push((place, hosts, None));
        } else if has_banners && let Some(host) = prefix::banner(line) {
            headings.push((place, vec![host.to_owned()], None));
        } else if let Some((host, _)) = prefix::prompt(line)
            && headings.last().is_none_or(|last| last.1 != [host])
        {
            headings.push((place, vec![host.to_owned()], None));
        }
    }
    let part = |lines: &[(usize, &str)], host: Option<&String>| {
        let mut part = Stream { host: host.cloned(), ..Stream::default() };
        for &(number, line) in lines {
            part.push(number, line);
        }
        part
    };
    let Some(&(first, ..)) = headings.first() else { return Vec::new() };
    let mut parts = Vec::from_iter((first > 0).then(|| part(&lines[..first], None)));
    // Output that several hosts share is copied for each, up to the size of a large file.
    let mut bytes = 0;
    for (nth, (start, hosts, command)) in headings.iter().enumerate() {
        let next = headings.get(nth + 1);
        let own = &lines[*start..next.map_or(lines.len(), |next| next.0)];
        bytes += hosts.len() * own.iter().map(|line| line.1.len()).sum::<usize>();
        if bytes > MOST_COPIED_BYTES {
            problems.push(Problem::at(
                own[0].0,
                "from here its hosts' output passes the limit of 256 MB".into(),
            ));
            break;
        }
        let ran = command.filter(|&own| own != COLLECTED);
        for host in hosts {
            parts.push(Stream { command: ran.map(str::to_owned), ..part(own, Some(host)) });
        }
        if ran.is_some() && next.is_none_or(|next| next.1 != *hosts) {
            problems.push(Problem::at(
                own[0].0,
                format!("what {} collected stops here, before its end", hosts[0]),
            ));
        }
    }
    parts
}

const MOST_COPIED_BYTES: usize = 256_000_000;
const RULE: &str = "---------------";

fn collector_heading(line: &str) -> Option<(&str, &str)> {
    let (host, command) = line.trim_start().strip_prefix(COLLECTOR_MARK)?.split_once(':')?;
    Some((host, command.trim()))
}

/// The hosts between two short rules, as `clush -b` and `dshbak` head what several printed alike.
fn gathered_hosts(lines: &[(usize, &str)], room: &mut usize) -> Option<Vec<String>> {
    let [(_, above), (_, title), (_, below), ..] = lines else { return None };
    let is_rule =
        |line: &str| line.trim().strip_prefix(RULE).is_some_and(|rest| matches!(rest, "" | "-"));
    if !is_rule(above) || !is_rule(below) {
        return None;
    }
    let list = title.trim().split(" (").next()?;
    hostlist::expand(list, room)
        .ok()
        .filter(|hosts| !hosts.is_empty() && hosts.iter().all(|host| prefix::is_name(host)))
}
