//! The error counters of InfiniBand ports, as `ibqueryerrors` and `perfquery` print them.

use crate::found::{Content, Found};
use crate::observed::{self, Counters, Place, PortReport, PortReports};
use crate::stream::Stream;

/// `Errors for [GUID] "DESCRIPTION"`, then `GUID 0x… port N: [Counter == V] …`. Port `ALL` is a sum.
pub fn read_ibqueryerrors(stream: &Stream, found: &mut Found) {
    let (mut reports, mut description, mut first) = (PortReports::default(), None, None);
    for (line, text) in stream.lines() {
        if let Some(rest) = text.strip_prefix("Errors for ") {
            description =
                rest.split_once('"').map(|(_, rest)| rest.trim_end_matches('"').to_owned());
        } else if text.contains("Summary:") && text.contains("nodes checked") {
            first.get_or_insert(line);
            reports.covers_fabric = !text.contains(" 0 nodes checked");
        } else if let Some(rest) =
            text.strip_prefix("GUID 0x").filter(|rest| !rest.contains("port ALL"))
        {
            first.get_or_insert(line);
            match errors_of(rest) {
                Some((id, port, counters)) => {
                    let place = Place::Fabric { id, description: description.clone(), port };
                    reports.reports.push(PortReport {
                        line,
                        place,
                        counters: Some(counters),
                        remark: None,
                    });
                }
                None => found.stumble(line, text, "a whole line of counters"),
            }
        }
    }
    if let Some(first) = first {
        found.add("ibqueryerrors", first, Content::Reports(reports));
    }
}

fn errors_of(text: &str) -> Option<(String, u16, Counters)> {
    let (guid, rest) = text.split_once(" port ")?;
    let (port, rest) = rest.split_once(':').filter(|(_, rest)| rest.ends_with(']'))?;
    let mut counters = Counters::default();
    for entry in rest.split('[').skip(1) {
        let (name, count) = entry.split_once("==")?;
        counters.add(name, count.trim_start().split([' ', ']']).next()?.parse().ok()?);
    }
    Some((observed::guid(guid), port.parse().ok()?, counters))
}

/// `# Port counters: Lid L port P`, then `Name:....value`.
pub fn read_perfquery(stream: &Stream, found: &mut Found) {
    let mut reports = Vec::<PortReport>::new();
    for (line, text) in stream.lines() {
        if let Some((_, rest)) = text.split_once("counters: Lid ") {
            let words: Vec<&str> = rest.split_ascii_whitespace().collect();
            let port = words
                .first()
                .and_then(|lid| observed::lid(lid))
                .zip(words.get(2).and_then(|port| port.parse().ok()));
            let place = port.map_or(Place::Unknown, |(id, port)| Place::Fabric {
                id,
                description: None,
                port,
            });
            reports.push(PortReport { line, place, ..PortReport::default() });
        } else if let Some((report, (name, value))) = reports.last_mut().zip(text.split_once(":."))
        {
            // The extended counters of old devices are of data alone.
            if name.contains("Err") || name.contains("LinkDowned") {
                match value.trim_start_matches('.').parse() {
                    Ok(count) => report.counters.get_or_insert_default().add(name, count),
                    Err(_) => found.stumble(line, text, "a count"),
                }
            }
        }
    }
    if let Some(first) = reports.first() {
        found.add(
            "perfquery",
            first.line,
            Content::Reports(PortReports { reports, covers_fabric: false }),
        );
    }
}
