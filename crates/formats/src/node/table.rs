//! Finding the device-by-device tables that nvidia-smi, rocm-smi and amd-smi print, whatever
//! pasting did to their columns.

use super::captures::{Captures, MOST_CAPTURES};
use super::devices::{MOST_DEVICES, pci_numbers, too_many};
use super::smi_codes::is_cell_or_affinity;
use crate::problem::Problem;

/// The longest line that can be part of a table.
const LONGEST_LINE: usize = 16_384;

pub struct Table<'a> {
    pub line: usize,
    /// The last line of other text above it.
    pub title: &'a str,
    pub devices: Vec<&'a str>,
    /// The words of the header that name no device, such as `CPU Affinity`.
    pub other_headings: Vec<&'a str>,
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub line: usize,
    /// Its place in [`Table::devices`].
    pub device: usize,
    pub words: Vec<&'a str>,
    pub text: &'a str,
}

pub fn tables<'a>(text: &'a str, captures: &mut Captures) -> Vec<Table<'a>> {
    let (mut tables, mut title, mut is_open) = (Vec::<Table>::new(), "", false);
    let mut orphan = None;
    for (line, text) in
        (1..).zip(text.lines()).filter(|(_, text)| text.contains(char::is_alphanumeric))
    {
        if text.len() > LONGEST_LINE && text.starts_with("GPU0") {
            captures.problems.push(too_many(line, "devices"));
            break;
        }
        let is_candidate = text.len() <= LONGEST_LINE
            && (is_open || text.contains("GPU") || text.contains(":00.0"));
        let words: Vec<&str> = if is_candidate { words(text).collect() } else { Vec::new() };
        let open = tables.last_mut().filter(|_| is_open);
        let row_of =
            |table: &Table| table.devices.iter().position(|device| Some(device) == words.first());
        match (header(&words), open) {
            // A header that the terminal folded.
            (_, Some(table))
                if table.rows.is_empty()
                    && row_of(table).is_none()
                    && words.iter().all(|w| is_heading(w))
                    && !words.is_empty() =>
            {
                table.extend(&words);
            }
            (Some(start), _) => {
                let mut table = Table {
                    line,
                    title,
                    devices: Vec::new(),
                    other_headings: Vec::new(),
                    rows: Vec::new(),
                };
                table.extend(&words[start..]);
                tables.push(table);
                (title, is_open) = ("", true);
            }
            (None, Some(table))
                if row_of(table)
                    .is_some_and(|device| table.rows.iter().all(|row| row.device != device)) =>
            {
                table.rows.extend(row_of(table).map(|device| Row {
                    line,
                    device,
                    words: words[1..].to_vec(),
                    text,
                }));
            }
            // A row that the terminal folded.
            (None, Some(table))
                if !words.is_empty() && words.iter().all(|word| is_cell_or_affinity(word)) =>
            {
                if let Some(row) =
                    table.rows.last_mut().filter(|row| row.words.len() < 4 * MOST_DEVICES)
                {
                    row.words.extend(&words);
                }
            }
            (None, _) => {
                let is_row = words.len() > 2
                    && is_gpu(words[0])
                    && (words.contains(&"X") || words.contains(&"XGMI") || words.contains(&"PCIE"));
                orphan = orphan.or(is_row.then_some(line));
                (title, is_open) = (text, false);
            }
        }
        if let Some(table) = tables.pop_if(|table| table.devices.len() > 2 * MOST_DEVICES) {
            captures.problems.push(too_many(table.line, "devices"));
            return tables;
        }
        if tables.len() > 5 * MOST_CAPTURES {
            break;
        }
    }
    let complaint = "the header row (GPU0 GPU1 ...) is missing above this row, so its columns \
                     cannot be told apart";
    captures.problems.extend(orphan.map(|line| Problem::at(line, complaint.into())));
    tables.retain(|table| !table.rows.is_empty());
    tables
}

impl<'a> Table<'a> {
    /// Takes in header words, parting those that lost the tab between them: `NIC8NIC9`.
    fn extend(&mut self, words: &[&'a str]) {
        let mut parts = Vec::new();
        for &word in words {
            let mut rest = word;
            while let Some(at) = (1..rest.len()).find(|&at| {
                ["GPU", "NIC", "mlx", "CPU", "NUMA"]
                    .iter()
                    .any(|start| rest.as_bytes()[at..].starts_with(start.as_bytes()))
            }) {
                parts.push(&rest[..at]);
                rest = &rest[at..];
            }
            parts.push(rest);
        }
        for part in parts {
            if part.contains(|c: char| c.is_ascii_digit()) {
                self.devices.push(part);
            } else {
                self.other_headings.push(part);
            }
        }
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', '|'])
        .map(|word| word.trim_matches(['*', '`', '"']))
        .filter(|word| !word.is_empty())
}

/// Where a header starts among a line's words. A prompt or a caption may stand before it.
fn header(words: &[&str]) -> Option<usize> {
    let first = words.iter().position(|word| {
        word.starts_with("GPU") && is_heading(word) && *word != "GPU" || pci_numbers(word).is_some()
    })?;
    let lead = words[..first].iter().rev().take_while(|word| is_heading(word)).count();
    let is_alone = first == lead || words.len() > first + 1;
    (is_alone && words[first..].iter().all(|word| is_heading(word))).then_some(first - lead)
}

fn is_heading(word: &str) -> bool {
    let is_adapter = word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.contains(|c: char| c.is_ascii_digit());
    let is_name = word.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
    let starts = ["GPU", "NIC", "CPU", "NUMA", "Affinity", "ID"];
    is_name && (is_adapter || starts.iter().any(|start| word.starts_with(start)))
        || pci_numbers(word).is_some()
}

pub fn gpu_index(word: &str) -> Option<u32> {
    word.strip_prefix("GPU")?.parse().ok()
}

fn is_gpu(word: &str) -> bool {
    gpu_index(word).is_some()
}
