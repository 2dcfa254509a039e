//! `iblinkinfo`, with a header for each device or, under `-l`, both ends on each line.

use fabricalc_model::show;

use super::capture::Format;
use super::rate;
use super::sightings::{Sighted, Sightings};
use crate::found::{Content, Found};
use crate::observed::{self, Place, PortReport, PortReports, State, Trouble};
use crate::stream::Stream;

/// `NEAR ==( STATUS )==> FAR ( HINT)`.
struct PortLine<'a> {
    near: Sighted<'a>,
    status: &'a str,
    far: Option<Sighted<'a>>,
    hint: &'a str,
}

pub fn read(stream: &Stream, found: &mut Found) {
    let (mut sightings, mut reports, mut device) =
        (Sightings::default(), Vec::new(), Sighted::default());
    let mut first = None;
    for (line, text) in stream.lines() {
        if !text.contains("==(") {
            device = header(text).unwrap_or(device);
            continue;
        }
        let Some(PortLine { near, status, far, hint }) = port_line(text, &device) else {
            found.stumble(line, text, "a whole port line; the file may be cut short");
            continue;
        };
        first.get_or_insert(line);
        let words: Vec<&str> = status.split([' ', '/']).filter(|word| !word.is_empty()).collect();
        let state = words.iter().find_map(|word| State::read(word, ""));
        let far = far.filter(|_| state != Some(State::Polling));
        let rate =
            words.first().zip(words.get(1)).and_then(|(width, lane)| rate::of_lanes(width, lane));
        if let Err(problem) = sightings.add(line, &near, far.as_ref(), rate) {
            return found.problems.push(problem);
        }
        let remark = match hint.find("Could be") {
            _ if state == Some(State::Unconfigured) => Some((Trouble::Unconfigured, String::new())),
            Some(at) if far.is_some() => {
                let rate = rate.map_or(String::new(), |rate| format!("it runs at {rate}, and "));
                Some((
                    Trouble::Slow,
                    format!("{rate}iblinkinfo says {}", show::quoted(&hint[at..])),
                ))
            }
            _ => None,
        };
        if remark.is_some() {
            let (id, description) =
                (near.guid.or(near.lid).unwrap_or_default(), Some(near.description.to_owned()));
            reports.push(PortReport {
                line,
                place: Place::Fabric { id, description, port: near.port },
                counters: None,
                remark,
                rate: None,
            });
        }
    }
    let Some(first) = first else { return };
    let has_links = !sightings.is_empty();
    if has_links {
        found.add_listing(Ok(sightings.finish(Format::Iblinkinfo)));
    }
    if !reports.is_empty() || !has_links {
        found.add(
            "iblinkinfo",
            first,
            Content::Reports(PortReports { reports, ..PortReports::default() }),
        );
    }
}

/// `CA: DESCRIPTION:` or `Switch: GUID DESCRIPTION:`. Old versions lack the first colon.
fn header(text: &str) -> Option<Sighted<'_>> {
    let (kind, rest) = text.strip_suffix(':')?.split_once(' ')?;
    let (guid, description) = match kind.trim_end_matches(':') {
        "CA" => (None, rest),
        "Switch" => rest
            .trim_start()
            .split_once(' ')
            .map(|(guid, rest)| (Some(observed::guid(guid)), rest))?,
        _ => return None,
    };
    Some(Sighted {
        is_switch: Some(guid.is_some()),
        guid,
        description: description.trim(),
        ..Sighted::default()
    })
}

fn port_line<'a>(text: &'a str, device: &Sighted<'a>) -> Option<PortLine<'a>> {
    let (near, rest) = text.split_once("==(")?;
    let (status, rest) = rest.split_once(")==>")?;
    let (far, hint) = rest.rsplit_once('"')?;
    let own = end(near)?;
    let near = match own.description {
        "" => Sighted {
            guid: own.guid.or(device.guid.clone()),
            lid: own.lid,
            port: own.port,
            ..device.clone()
        },
        _ => own,
    };
    Some(PortLine { near, status, far: end(far), hint: hint.trim_matches([' ', '(', ')']) })
}

/// A GUID perhaps, a LID and `PORT[ ]`, with a quoted description before or after them.
fn end(text: &str) -> Option<Sighted<'_>> {
    let (before, rest) = text.split_once('"').unwrap_or((text, ""));
    let (description, after) = rest.rsplit_once('"').unwrap_or((rest, ""));
    let numbers = if before.contains('[') { before } else { after };
    let mut words = numbers.split('[').next()?.split_ascii_whitespace().rev();
    Some(Sighted {
        port: words.next()?.parse().ok()?,
        lid: observed::lid(words.next()?),
        guid: before
            .split_ascii_whitespace()
            .find(|word| word.starts_with("0x"))
            .map(observed::guid),
        description: description.trim(),
        is_switch: None,
    })
}
