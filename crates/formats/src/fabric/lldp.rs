//! One device's LLDP neighbours, as lldpctl, SONiC, Cumulus and Arista print them.

use fabricalc_model::units::Gbps;

use super::ethernet::is_port_name;
use super::names::is_mac;
use super::neighbours::Neighbour;
use crate::found::{Content, Found};
use crate::stream::Stream;

/// What each vendor heads the columns of the local port, the neighbour and its port.
const HEADINGS: [&[&str]; 3] = [
    &["LocalPort", "Port"],
    &["RemoteDevice", "RemoteHost", "Neighbor Device ID"],
    &["RemotePortID", "RemotePort", "Neighbor Port ID"],
];

pub fn read(stream: &Stream, found: &mut Found) {
    let mut neighbours = blocks(stream, found);
    neighbours.extend(tables(stream, found));
    if let Some(first) = neighbours.first() {
        found.add("lldp", first.line, Content::Neighbours(neighbours));
    }
}

/// A block's lines so far.
#[derive(Default)]
struct Block<'a> {
    line: usize,
    local: &'a str,
    chassis: Option<&'a str>,
    device: Option<&'a str>,
    port: Option<&'a str>,
    description: Option<&'a str>,
}

/// lldpctl's `Interface: NAME, via: LLDP` and Arista's `Interface NAME detected N LLDP neighbors:`.
fn blocks(stream: &Stream, found: &mut Found) -> Vec<Neighbour> {
    let (mut blocks, mut aristas_port) = (Vec::<Block>::new(), None);
    for (line, text) in stream.lines() {
        let (key, value) = text.trim_start_matches("- ").split_once(':').unwrap_or((text, ""));
        let (key, value) = (key.trim(), value.trim().trim_matches('"'));
        if key == "Interface" && value.contains("via:") {
            blocks.push(Block {
                line,
                local: value.split(',').next().unwrap_or_default(),
                ..Block::default()
            });
        } else if let Some(rest) =
            text.strip_prefix("Interface ").filter(|rest| rest.contains("LLDP neighbor"))
        {
            aristas_port = rest.split(' ').next();
        } else if let Some(local) = aristas_port.filter(|_| text.starts_with("Neighbor ")) {
            blocks.push(Block { line, local, ..Block::default() });
        } else if let Some(block) = blocks.last_mut() {
            let untyped = value.split_once(' ').map_or(value, |(_, id)| id);
            // Link aggregation has a later `Port ID`.
            match key {
                "ChassisID" => _ = block.chassis.get_or_insert(untyped),
                "Chassis ID" => _ = block.chassis.get_or_insert(value),
                "SysName" | "System Name" => _ = block.device.get_or_insert(value),
                "PortID" => _ = block.port.get_or_insert(untyped),
                "Port ID" => _ = block.port.get_or_insert(value),
                "PortDescr" | "Port Description" => _ = block.description.get_or_insert(value),
                _ => {}
            }
        }
    }
    let mut neighbours = Vec::new();
    for block in blocks {
        match block.device.or(block.chassis).zip(block.port) {
            Some((device, port)) => neighbours.push(Neighbour::new(
                block.line,
                block.local,
                device,
                far_port(port, block.description),
            )),
            None => found.stumble(
                block.line,
                block.local,
                "followed by a whole neighbour; the file may be cut short",
            ),
        }
    }
    neighbours
}

/// A host gives its port as a MAC address, and often its interface's name as the description.
fn far_port<'a>(id: &'a str, description: Option<&'a str>) -> &'a str {
    description.filter(|name| is_mac(id) && is_port_name(name)).unwrap_or(id)
}

fn tables(stream: &Stream, found: &mut Found) -> Vec<Neighbour> {
    let (mut neighbours, mut table) = (Vec::new(), None::<Table>);
    for (line, text) in stream.lines().filter(|(_, text)| !text.is_empty()) {
        if let Some(own) = Table::headed(text) {
            table = Some(own);
        } else if let Some(own) = table.as_ref().filter(|_| !text.starts_with("--")) {
            let is_row = text.split([' ', '\t']).next().is_some_and(is_port_name);
            match own.row(line, text) {
                _ if !is_row => table = None,
                Some(neighbour) => neighbours.push(neighbour),
                None => found.stumble(line, text, "a whole row of neighbours"),
            }
        }
    }
    neighbours
}

struct Table<'a> {
    /// Each heading, and where it starts.
    headings: Vec<(&'a str, usize)>,
}

impl<'a> Table<'a> {
    fn headed(text: &'a str) -> Option<Self> {
        let aristas = ["Port", "Neighbor Device ID", "Neighbor Port ID", "TTL"];
        let names = match text.split_ascii_whitespace().next()? {
            "LocalPort" => text.split_ascii_whitespace().collect(),
            "Port" => aristas.to_vec(),
            _ => return None,
        };
        let mut from = 0;
        let mut headings = Vec::new();
        for name in names {
            let start = from + text[from..].find(name)?;
            headings.push((name, start));
            from = start + name.len();
        }
        Some(Self { headings })
    }

    fn row(&self, line: usize, text: &str) -> Option<Neighbour> {
        let cells = self.cells(text);
        let under = |names: &[&str]| {
            let place = self.headings.iter().position(|heading| names.contains(&heading.0))?;
            cells.get(place).copied().filter(|cell| !cell.is_empty())
        };
        let [local, device, port] = HEADINGS.map(under);
        let port = far_port(port?, under(&["RemotePortDescr"]));
        let rate = under(&["Speed"])
            .and_then(|speed| speed.strip_suffix('G')?.parse().ok())
            .filter(|gbps| (1.0..1e5).contains(gbps));
        let is_management = under(&["Mode"]) == Some("Mgmt");
        Some(Neighbour {
            rate: rate.map(Gbps),
            is_management,
            ..Neighbour::new(line, local?, device?, port)
        })
    }

    /// A port's name may hold a space and a cell may be empty, so a row is cut under the headings
    /// if it lines up with them. Otherwise it is cut at wide gaps, or at every gap.
    fn cells<'b>(&self, text: &'b str) -> Vec<&'b str> {
        let starts_cell = |&(_, start): &(&str, usize)| {
            start == 0 || text.as_bytes().get(start - 1..=start).is_none_or(|gap| gap[0] == b' ')
        };
        let has_columns = text.contains("  ") && self.headings.iter().all(starts_cell);
        let cut = |place: usize| {
            let end =
                self.headings.get(place + 1).map_or(text.len(), |next| next.1.min(text.len()));
            text.get(self.headings[place].1..end).unwrap_or_default().trim()
        };
        let aligned: Vec<&str> = (0..self.headings.len()).map(cut).collect();
        if has_columns
            && aligned.iter().take(3).all(|cell| !cell.is_empty() && !cell.contains("  "))
        {
            return aligned;
        }
        let wide: Vec<&str> = text
            .split('\t')
            .flat_map(|part| part.split("  "))
            .map(str::trim)
            .filter(|cell| !cell.is_empty())
            .collect();
        if wide.len() + 1 >= self.headings.len() {
            wide
        } else {
            text.split_ascii_whitespace().collect()
        }
    }
}
