//! `ibstat` and `ibstatus`, which tell the same of each port in different words.

use fabricalc_model::units::Gbps;

use super::words::{add_each_host, key_and_value, leading_number};
use crate::found::{Content, Found};
use crate::observed::{self, Port, State};
use crate::problem::Problem;
use crate::stream::Stream;

/// A port's lines so far.
#[derive(Default)]
struct Block<'a> {
    port: Port,
    logical: &'a str,
    physical: &'a str,
}

pub fn read_ibstat(stream: &Stream, found: &mut Found) {
    let (mut blocks, mut adapter) = (Vec::<Block>::new(), None::<Port>);
    let mut is_in_port = false;
    for (line, text) in stream.lines() {
        if text.starts_with("ibpanic") {
            found.add_failure(stream, line, text);
        }
        if let Some(name) = text.strip_prefix("CA '").or(text.strip_prefix("CA: '")) {
            let device = name.trim_end_matches('\'').to_owned();
            (adapter, is_in_port) = (Some(Port { line, device, ..Port::default() }), false);
        }
        let (Some(adapter), Some((key, value))) = (&mut adapter, key_and_value(text)) else {
            continue;
        };
        match (key, key.strip_prefix("Port ").and_then(|number| number.parse().ok())) {
            (_, Some(number)) => {
                blocks.push(Block {
                    port: Port { line, number, ..adapter.clone() },
                    ..Block::default()
                });
                is_in_port = true;
            }
            ("CA type", _) => adapter.model = Some(value.to_owned()),
            ("Node GUID", _) => adapter.ids.push(observed::guid(value)),
            _ if is_in_port => blocks.last_mut().expect("a port has begun").take(line, key, value),
            _ => {}
        }
    }
    if let Some(adapter) = adapter.filter(|_| !is_in_port) {
        blocks.push(Block { port: adapter, ..Block::default() });
    }
    add("ibstat", blocks, found);
}

pub fn read_ibstatus(stream: &Stream, found: &mut Found) {
    let mut blocks = Vec::<Block>::new();
    for (line, text) in stream.lines() {
        if let Some((device, rest)) =
            text.strip_prefix("Infiniband device '").and_then(|rest| rest.split_once('\''))
        {
            let number = rest.split(' ').find_map(|word| word.parse().ok()).unwrap_or(1);
            let port = Port { line, device: device.to_owned(), number, ..Port::default() };
            blocks.push(Block { port, ..Block::default() });
        } else if let Some((block, (key, value))) = blocks.last_mut().zip(key_and_value(text)) {
            block.take(line, key, value);
        }
    }
    add("ibstatus", blocks, found);
}

impl<'a> Block<'a> {
    /// The link layer is a port's last line, and what follows it is another program's.
    fn take(&mut self, line: usize, key: &str, value: &'a str) {
        let port = &mut self.port;
        match key {
            _ if port.is_ethernet.is_some() => {}
            "State" | "state" if self.logical.is_empty() => {
                (self.logical, port.line) = (value, line)
            }
            "Physical state" | "phys state" => self.physical = value,
            "Rate" | "rate" => port.rate = leading_number(value).map(Gbps),
            "Base lid" | "base lid" => port.ids.extend(observed::lid(value)),
            "Port GUID" => port.ids.push(observed::guid(value)),
            // A GID ends with the port's GUID.
            "default gid" => port.ids.extend(
                value.splitn(5, ':').nth(4).map(|end| observed::guid(&end.replace(':', ""))),
            ),
            "Link layer" | "link_layer" => port.is_ethernet = Some(value.starts_with("Eth")),
            _ => {}
        }
    }
}

fn add(format: &str, blocks: Vec<Block>, found: &mut Found) {
    let mut ports = Vec::new();
    for Block { mut port, logical, physical } in blocks {
        port.state = State::read(logical, physical);
        port.rate = port.rate.filter(|rate| rate.0 > 0.0 && port.state <= Some(State::Inactive));
        if port.state.is_none() || port.state == Some(State::Active) && port.rate.is_none() {
            let why = format!(
                "{} has no readable state and rate; the file may be cut short",
                fabricalc_model::show::quoted(&port.device)
            );
            found.problems.push(Problem::at(port.line, why));
        }
        ports.extend(port.state.is_some().then_some(port));
    }
    add_each_host(found, format, ports, |port| (port.line, Some(port.name())), Content::Ports);
}
