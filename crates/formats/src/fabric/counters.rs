//! The error counters of InfiniBand ports, as `ibqueryerrors` and `perfquery` print them.

use fabricalc_model::show;

use crate::found::{Content, Found};
use crate::observed::{self, Counters, Place, PortReport, PortReports, Trouble};
use crate::stream::Stream;

/// `Errors for [GUID] "DESCRIPTION"`, then `GUID 0x… port N: [Counter == V] …`. Port `ALL` is a
/// sum.
pub fn read_ibqueryerrors(stream: &Stream, found: &mut Found) {
    let (mut reports, mut description, mut first) = (PortReports::default(), None, None);
    // Each device's sum, until one of its ports accounts for it.
    let mut sums = Vec::<(String, PortReport)>::new();
    for (line, text) in stream.lines() {
        if let Some(gap) = gap(text) {
            reports.gap.get_or_insert(gap);
        } else if let Some(rest) = text.strip_prefix("Errors for ") {
            description =
                rest.split_once('"').map(|(_, rest)| rest.trim_end_matches('"').to_owned());
        } else if text.contains("Summary:") && text.contains("nodes checked") {
            first.get_or_insert(line);
            reports.covers_fabric = !text.contains(" 0 nodes checked");
        } else if let Some(rest) = text.strip_prefix("GUID 0x") {
            first.get_or_insert(line);
            match errors_of(rest) {
                Some((id, None, counters)) if counters.signal_errors > 0 => {
                    let name = description.as_ref().unwrap_or(&id);
                    let report = unplaced(line, name, counters);
                    sums.push((id, report));
                }
                Some((_, None, _)) => {}
                Some((id, Some(port), counters)) => {
                    sums.pop_if(|sum| sum.0 == id && counters.signal_errors > 0);
                    let place = Place::Fabric { id, description: description.clone(), port };
                    reports.reports.push(PortReport {
                        line,
                        place,
                        counters: Some(counters),
                        remark: None,
                        rate: None,
                    });
                }
                None => found.stumble(line, text, "a whole line of counters"),
            }
        }
    }
    reports.reports.extend(sums.into_iter().map(|(_, report)| report));
    if let Some(first) = first {
        found.add("ibqueryerrors", first, Content::Reports(reports));
    }
}

fn gap(text: &str) -> Option<String> {
    if text.contains("PMA query failed") {
        return Some("some ports did not answer ibqueryerrors".into());
    }
    let mut suppressed = Counters::default();
    for name in text.strip_prefix("## Suppressed:")?.split_ascii_whitespace() {
        suppressed.add(name, 1);
    }
    (suppressed.signal_errors > 0).then(|| "ibqueryerrors was told to leave errors out".into())
}

fn unplaced(line: usize, device: &str, counters: Counters) -> PortReport {
    let (errors, device) = (show::counted(counters.signal_errors, "error"), show::quoted(device));
    let words = format!("ibqueryerrors counts {errors} on {device}, and names no port");
    PortReport { line, remark: Some((Trouble::Other, words)), ..PortReport::default() }
}

/// The port is `None` for the sum.
fn errors_of(text: &str) -> Option<(String, Option<u16>, Counters)> {
    let (guid, rest) = text.split_once(" port ")?;
    let (port, rest) = rest.split_once(':').filter(|(_, rest)| rest.ends_with(']'))?;
    let mut counters = Counters::default();
    for entry in rest.split('[').skip(1) {
        let (name, count) = entry.split_once("==")?;
        counters.add(name, count.trim_start().split([' ', ']']).next()?.parse().ok()?);
    }
    let port = if port == "ALL" { None } else { Some(port.parse().ok()?) };
    Some((observed::guid(guid), port, counters))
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
            Content::Reports(PortReports { reports, ..PortReports::default() }),
        );
    }
}
