//! The cabling plan of Cumulus's PTM, `topology.dot`.

use std::collections::HashMap;

use super::capture::Format;
use super::ethernet::{self, NamedLink};
use crate::found::Found;
use crate::problem::Problem;
use crate::stream::Stream;

const HOST_FUNCTIONS: [&str; 3] = ["host", "server", "oob-server"];

pub fn read(stream: &Stream, found: &mut Found) {
    let is_start = |text: &str| {
        text.trim_start_matches("strict ").trim_start_matches("di").starts_with("graph")
    };
    let mut lines = stream.lines().skip_while(|(_, text)| !is_start(text));
    let Some(first) = lines.next() else { return };
    let (mut links, mut stated, mut is_closed) = (Vec::new(), HashMap::new(), false);
    let mut odd_lines = Vec::new();
    for (line, text) in
        [first].into_iter().chain(lines).filter(|(_, text)| !text.starts_with(['#', '/']))
    {
        let body = text.split_once('{').filter(|_| line == first.0).map_or(text, |(_, body)| body);
        is_closed |= body.ends_with('}');
        for statement in body.trim_end_matches('}').split(';') {
            let (subject, attributes) = statement.split_once('[').unwrap_or((statement, ""));
            if let Some((near, far)) = subject.split_once("--").or(subject.split_once("->")) {
                match end(near).zip(end(far)) {
                    Some((near, far)) => {
                        links.push(NamedLink { ends: [near, far], rate: None, file: 0, line })
                    }
                    None => odd_lines.push((line, text)),
                }
            } else if let Some((_, function)) = attributes.split_once("function=") {
                let function = function
                    .trim_start_matches('"')
                    .split(['"', ' ', ',', ']'])
                    .next()
                    .unwrap_or_default();
                stated.insert(
                    ethernet::end(subject.trim().trim_matches('"'), "").0,
                    !HOST_FUNCTIONS.contains(&function),
                );
            }
        }
    }
    if links.is_empty() {
        return;
    } else if !is_closed {
        return found.problems.push(Problem::at(
            first.0,
            "this graph has no closing brace; the file may be cut short".into(),
        ));
    }
    for (line, text) in odd_lines {
        found.stumble(line, text, "a cable such as \"leaf01\":\"swp1\" -- \"gpu01\":\"eth1\"");
    }
    found.add_listing(ethernet::listing(Format::Ptm, links, &stated, &|_| true));
}

/// `"device":"port"`, with or without the quotes.
fn end(text: &str) -> Option<(String, String)> {
    let text = text.split('#').next()?.trim();
    let (device, port) = text.split_once("\":").or(text.split_once(':'))?;
    let [device, port] = [device, port].map(|name| name.trim().trim_matches('"'));
    (!device.is_empty() && !port.is_empty()).then(|| ethernet::end(device, port))
}

/// Each link is two devices with their ports.
pub fn write(links: impl Iterator<Item = [(String, String); 2]>) -> String {
    // In DOT a backslash cannot be escaped, and one at a name's end would swallow the quote.
    let quoted = |name: &str| format!("\"{}\"", name.replace('\\', "/").replace('"', "\\\""));
    // A strict graph would merge parallel links.
    let mut text = String::from("graph G {\n");
    for ends in links {
        let [a, b] = ends.map(|(device, port)| format!("{}:{}", quoted(&device), quoted(&port)));
        text.extend(["  ", &a, " -- ", &b, ";\n"]);
    }
    text + "}\n"
}
