//! Our own cable list as a plan, as exported or after a spreadsheet has had it.

use std::collections::HashMap;

use fabricalc_fabric::device::Name;
use fabricalc_model::units::Gbps;

use super::capture::Format;
use super::ethernet::{self, NamedLink};
use crate::found::Found;
use crate::stream::Stream;

const COLUMNS: [&str; 4] = ["a_device", "a_port", "b_device", "b_port"];

pub fn read(stream: &Stream, found: &mut Found) {
    let is_header = |text: &str| {
        let text = spelled_as_ours(text);
        COLUMNS.iter().all(|column| text.contains(column))
    };
    let lines: Vec<(usize, &str)> = stream
        .lines()
        .skip_while(|(_, text)| !is_header(text))
        .filter(|(_, text)| text.contains(char::is_alphanumeric))
        .collect();
    let Some(&(_, header)) = lines.first() else { return };
    let delimiter =
        b";\t|,".iter().copied().find(|&byte| header.contains(char::from(byte))).unwrap_or(b' ');
    let table: String = lines.iter().flat_map(|(_, text)| [text, "\n"]).collect();
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder
        .delimiter(delimiter)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(table.as_bytes());
    let headings = reader.headers().cloned().unwrap_or_default();
    let headings: Vec<String> = headings.iter().map(spelled_as_ours).collect();
    let (mut links, mut stated) = (Vec::new(), HashMap::new());
    for (record, &(line, text)) in reader.records().zip(&lines[1..]) {
        let record = record.unwrap_or_default();
        let cell = |name: &str| {
            record.get(headings.iter().position(|own| own == name)?).filter(|cell| !cell.is_empty())
        };
        if cell("network").is_some_and(|network| network != "compute") || is_header(text) {
            continue;
        }
        let [Some(a), Some(a_port), Some(b), Some(b_port)] = COLUMNS.map(cell) else {
            found.stumble(line, text, "two devices and their ports");
            continue;
        };
        let rate = cell("gbps")
            .and_then(|gbps| gbps.replace(',', ".").parse().ok())
            .filter(|gbps| (1.0..=1e5).contains(gbps));
        let ends = [(a, a_port), (b, b_port)]
            .map(|(device, port)| ethernet::end(device, port.trim_end_matches(".0")));
        for (device, _) in &ends {
            stated
                .extend(device.parse::<Name>().map(|name| (device.clone(), name.role.is_switch())));
        }
        links.push(NamedLink { ends, rate: rate.map(Gbps), file: 0, line });
    }
    // In our list the second end is always a switch, unless the columns have changed places.
    let is_host_port = |port: &str| port.parse::<u32>().is_err();
    for (device, _) in links.iter().map(|link| &link.ends[1]).filter(|end| !is_host_port(&end.1)) {
        stated.entry(device.clone()).or_insert(true);
    }
    found.add_listing(ethernet::listing(Format::Cables, links, &stated, &|_| true));
}

/// `a_device` for `A Device`.
fn spelled_as_ours(heading: &str) -> String {
    heading.to_ascii_lowercase().replace([' ', '-'], "_")
}
