//! `ibnetdiscover -p`: a line for each port.

use super::capture::Format;
use super::rate;
use super::sightings::{Sighted, Sightings};
use crate::found::Found;
use crate::observed;
use crate::stream::Stream;

/// `TYPE LID PORT GUID WIDTH SPEED - TYPE LID PORT GUID ( 'near' - 'far' )`, or without a link
/// `TYPE LID PORT GUID WIDTH SPEED 'near'`.
pub fn read(stream: &Stream, found: &mut Found) {
    let mut sightings = Sightings::default();
    for (line, text) in
        stream.lines().filter(|(_, text)| text.starts_with("CA ") || text.starts_with("SW "))
    {
        let (numbers, names) = text.split_once('\'').unwrap_or((text, ""));
        let words: Vec<&str> = numbers.split_ascii_whitespace().collect();
        if !words.get(3).is_some_and(|word| word.starts_with("0x")) {
            continue;
        }
        let ends = match (
            names.strip_suffix("' )").and_then(|names| names.split_once("' - '")),
            words.get(6),
        ) {
            (Some((near, far)), Some(&"-")) => {
                end(&words, near).zip(end(&words[7..], far).map(Some))
            }
            (_, None) => {
                names.strip_suffix('\'').and_then(|near| end(&words, near)).zip(Some(None))
            }
            _ => None,
        };
        let Some((near, far)) = ends else {
            found.stumble(line, text, "a whole port line; the file may be cut short");
            continue;
        };
        let rate = words.get(4..6).and_then(|words| rate::read(&words.concat()));
        if let Err(problem) = sightings.add(line, &near, far.as_ref(), rate) {
            return found.problems.push(problem);
        }
    }
    if !sightings.is_empty() {
        found.add_listing(Ok(sightings.finish(Format::Ibnetdiscover)));
    }
}

fn end<'a>(words: &[&str], description: &'a str) -> Option<Sighted<'a>> {
    let [kind, lid, port, guid, ..] = words else { return None };
    Some(Sighted {
        guid: Some(observed::guid(guid)),
        lid: observed::lid(lid),
        description,
        port: port.parse().ok()?,
        is_switch: Some(*kind == "SW"),
    })
}
