//! What `ibnetdiscover` prints, plain or grouped, and the short form of it that ibsim takes.

use std::collections::HashMap;
use std::fmt::Write;

use fabricalc_fabric::device::Device;
use fabricalc_fabric::graph::Graph;
use fabricalc_model::show;
use fabricalc_model::units::Gbps;

use super::capture::{Format, MOST_DEVICES, MOST_PORTS};
use super::listing::{Cable, Listed, Listing, Unit};
use super::names::Names;
use super::rate;
use crate::found::{Content, Found};
use crate::observed::{self, PortReport, PortReports, Trouble};
use crate::prefix::MONTHS;
use crate::problem::Problem;
use crate::stream::Stream;

/// What the discovery prints for a device behind a live link that does not answer.
pub const NO_ANSWER: &str = ") bad status ";

const TITLE: &str = "# Topology file:";

struct Header<'a> {
    listed: Listed,
    ports: usize,
    id: &'a str,
    description: &'a str,
}

/// One end's account of a link. Ports count from 1.
struct End<'a> {
    line: usize,
    unit: usize,
    port: usize,
    peer: &'a str,
    peer_port: usize,
    rate: Option<Gbps>,
}

pub fn read_complaint(stream: &Stream, found: &mut Found) {
    let Some((line, text)) = stream.lines().find(|(_, text)| text.contains(NO_ANSWER)) else {
        return;
    };
    let words = format!(
        "A device did not answer the discovery, so the capture may lack it: {}",
        fabricalc_model::show::quoted_message(text)
    );
    let report =
        PortReport { line, remark: Some((Trouble::Other, words)), ..PortReport::default() };
    let reports = PortReports { reports: vec![report], ..PortReports::default() };
    found.add("ibnetdiscover", line, Content::Reports(reports));
}

fn header(line: &str) -> Option<Header<'_>> {
    let words = [
        ("Switch", Listed::Switch),
        ("Ca", Listed::Adapter),
        ("Hca", Listed::Adapter),
        ("Rt", Listed::Router),
    ];
    let (rest, listed) =
        words.iter().find_map(|&(word, listed)| Some((line.strip_prefix(word)?, listed)))?;
    let (ports, rest) = rest.strip_prefix([' ', '\t'])?.split_once('"')?;
    let (id, comment) = rest.split_once('"')?;
    let description = comment
        .split_once('"')
        .and_then(|(_, rest)| rest.rsplit_once('"'))
        .map_or(id, |(text, _)| text);

    Some(Header { listed, ports: ports.trim().parse().ok()?, id, description })
}

fn end(line: usize, unit: usize, text: &str) -> Option<End<'_>> {
    let (port, rest) = bracketed(text)?;
    let (peer, rest) = rest.split_once('"')?.1.split_once('"')?;
    let (peer_port, rest) = bracketed(rest.trim_start())?;
    let rate = rest.rsplit([' ', '\t']).take_while(|word| !word.contains('"')).find_map(rate::read);
    Some(End { line, unit, port, peer, peer_port, rate })
}

fn bracketed(text: &str) -> Option<(usize, &str)> {
    let (number, rest) = text.strip_prefix('[')?.split_once(']')?;
    Some((number.parse().ok()?, rest))
}

pub(crate) fn read(stream: &Stream, found: &mut Found) {
    if !stream.lines().any(|(_, line)| header(line).is_some()) {
        return;
    }
    let lines: Vec<(usize, &str)> = stream.lines().collect();
    match read_records(&lines) {
        // Captures of separate planes are one listing, and those of one fabric repeat its records.
        Err(_) if lines.iter().filter(|(_, text)| text.starts_with(TITLE)).count() > 1 => {
            let captures = lines.chunk_by(|_, next| !next.1.starts_with(TITLE));
            for own in captures.filter(|own| own.iter().any(|(_, line)| header(line).is_some())) {
                found.add_listing(read_records(own));
            }
        }
        listing => found.add_listing(listing),
    }
}

/// `# Topology file: generated on Thu Oct 10 08:15:02 2024`.
fn taken(title: &str) -> Option<[u32; 6]> {
    let words: Vec<&str> = title
        .split_once("generated on")?
        .1
        .split([' ', ':'])
        .filter(|word| !word.is_empty())
        .collect();
    let [_, month, day, hour, minute, second, year] = words[..] else { return None };
    let month = MONTHS.iter().position(|&own| own == month)? as u32 + 1;
    let [year, day, hour, minute, second] =
        [year, day, hour, minute, second].map(|word| word.parse().ok());
    Some([year?, month, day?, hour?, minute?, second?])
}

/// The LID of a switch is at the end of its header, and an adapter's port's starts its comment.
fn note_ids(unit: &mut Unit, text: &str) {
    let lid = |rest: &str| observed::lid(rest.split_once("lid ")?.1.split(' ').next()?);
    if !text.starts_with('[') {
        unit.add_id(text.rsplit_once('"').and_then(|(_, rest)| lid(rest)));
    } else if unit.listed != Listed::Switch {
        let own = text.split('"').next().unwrap_or_default();
        unit.add_id(own.split(['(', ')']).nth(1).map(observed::guid));
        unit.add_id(text.split_once('#').and_then(|(_, rest)| lid(rest.split('"').next()?)));
    }
}

fn read_records(lines: &[(usize, &str)]) -> Result<Listing, Problem> {
    let (mut ids, mut units, mut ends) = (Names::default(), Vec::<Unit>::new(), Vec::new());
    for &(line, text) in lines {
        let refuse =
            |what: &str, why: &str| Err(Problem::at(line, [&show::quoted(what), why].join(" ")));
        if matches!(text.as_bytes(), [b'[', b'0'..=b'9', ..]) {
            let place = units.len().wrapping_sub(1);
            let Some(unit) = units.last_mut() else {
                return refuse(
                    text,
                    "comes before any Switch or Ca line; the start of the file is missing",
                );
            };
            note_ids(unit, text);
            match end(line, place, text) {
                Some(end) if (1..=unit.ports).contains(&end.port) => ends.push(end),
                Some(_) => return refuse(text, "is for a port that its device does not have"),
                None => return refuse(text, "is not a whole port line; the file may be cut short"),
            }
        } else if let Some(Header { listed, ports, id, description }) = header(text) {
            if ids.number(id) != units.len() {
                return refuse(id, "has a record already");
            } else if ports > MOST_PORTS || units.len() == MOST_DEVICES {
                return refuse(
                    text,
                    "is past the limit of 2,048 ports a device or 500,000 devices",
                );
            }
            let mut unit = Unit::new(listed, ports, line, description);
            let digits = id.split_once('-').map(|(_, digits)| digits);
            unit.add_id(digits.filter(|digits| digits.len() == 16).map(observed::guid));
            note_ids(&mut unit, text);
            units.push(unit);
        }
    }
    let cables = pair_ends(&ids, &units, &ends)?;
    let taken =
        lines.iter().find(|(_, text)| text.starts_with(TITLE)).and_then(|(_, title)| taken(title));
    Ok(Listing { taken, ..Listing::new(Format::Ibnetdiscover, units, cables) })
}

/// Each link once, having checked that its two ends tell the same story.
fn pair_ends(ids: &Names, units: &[Unit], ends: &[End]) -> Result<Vec<Cable>, Problem> {
    let mut first_listings = HashMap::with_capacity(ends.len());
    for (place, end) in ends.iter().enumerate() {
        first_listings.entry((end.unit, end.port)).or_insert(place);
    }
    let at = |unit, port| first_listings.get(&(unit, port)).copied();
    let peers: Vec<Option<usize>> = ends.iter().map(|end| ids.find(end.peer)).collect();
    let mut cables = Vec::new();
    for (place, end) in ends.iter().enumerate() {
        let refuse = |why: &str, other: Option<usize>| {
            let (peer, other) = (
                show::quoted(end.peer),
                other.map_or(String::new(), |other| ends[other].line.to_string()),
            );
            Err(Problem::at(
                end.line,
                format!(
                    "port {} leads to port {} of {peer}, {why}{other}",
                    end.port, end.peer_port
                ),
            ))
        };
        if at(end.unit, end.port) != Some(place) {
            return refuse("but was listed already on line ", at(end.unit, end.port));
        }
        let Some(peer) = peers[place] else {
            return refuse("which has no record; the file may be cut short", None);
        };
        let Some(back) = at(peer, end.peer_port) else {
            return refuse("whose record does not list that port; the file may be cut short", None);
        };
        let other = &ends[back];
        if back == place || peers[back] != Some(end.unit) || other.peer_port != end.port {
            return refuse("which leads elsewhere on line ", Some(back));
        } else if end.rate.zip(other.rate).is_some_and(|(here, there)| here != there) {
            return refuse("which has another width or speed on line ", Some(back));
        } else if units[end.unit].listed != Listed::Switch && units[peer].listed != Listed::Switch {
            return refuse("and neither is a switch", None);
        } else if place < back {
            let ports = [end.port as u16 - 1, other.port as u16 - 1];
            cables.push(Cable::new([end.unit, peer], ports, end.rate.or(other.rate), end.line));
        }
    }
    Ok(cables)
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{0} is no InfiniBand rate, which ibnetdiscover needs")]
pub struct NoSuchRate(pub Gbps);

/// A design as `ibnetdiscover` would print it, with invented GUIDs and a one-port adapter for each
/// port of a host.
pub fn write(graph: &Graph) -> Result<String, NoSuchRate> {
    let words = graph
        .link_types
        .iter()
        .map(|link_type| rate::word(link_type.rate).ok_or(NoSuchRate(link_type.rate)));
    let words: Vec<String> = words.collect::<Result<_, _>>()?;
    let (links, first_switch) = (graph.links_by_device(), graph.switches().start);
    // Simulators number an adapter's port one above the adapter, so adapters take even GUIDs.
    let guid = |device: Device, port: u16| {
        (u64::from(device) + 1) << 12 | if device < first_switch { u64::from(port) * 2 } else { 0 }
    };
    let adapters = graph.host_links().len();
    let (switches, ports) = (
        graph.switches().len(),
        graph.ports.iter().map(|&own| usize::from(own) + 1).sum::<usize>(),
    );
    let mut text = format!(
        "#\n{TITLE} a design from fabricalc. GUIDs are invented.\n# To load it: ibsim -s -n -N {} \
         -S {switches} -P {} FILE\n# ibsim 0.10 knows no speed above HDR. It warns of each faster \
         link, and takes it for SDR.\n#\n",
        adapters + switches,
        ports + adapters
    );
    for switch in graph.switches().filter(|&switch| !links[switch as usize].is_empty()) {
        let (id, ports, name) = (guid(switch, 0), graph.ports[switch as usize], graph.name(switch));
        _ = writeln!(
            text,
            "\nswitchguid={id:#x}({id:x})\nSwitch\t{ports} \"S-{id:016x}\"\t\t# \"{name}\" base \
             port 0 lid 0 lmc 0"
        );
        for &link in &links[switch as usize] {
            let link = graph.links[link];
            let ((peer, peer_port), rate) =
                (link.far_end(switch), &words[usize::from(link.link_type)]);
            let (port, id, name) =
                (link.far_end(peer).1 + 1, guid(peer, peer_port), graph.name(peer));
            _ = if name.role.is_switch() {
                writeln!(
                    text,
                    "[{port}]\t\"S-{id:016x}\"[{}]\t\t# \"{name}\" lid 0 {rate}",
                    peer_port + 1
                )
            } else {
                writeln!(
                    text,
                    "[{port}]\t\"H-{id:016x}\"[1]({:x}) \t\t# \"{name} mlx5_{peer_port}\" lid 0 \
                     {rate}",
                    id + 1
                )
            };
        }
    }
    for link in graph.host_links() {
        let rate = &words[usize::from(link.link_type)];
        let (id, host, leaf) =
            (guid(link.lower, link.lower_port), graph.name(link.lower), graph.name(link.upper));
        _ = writeln!(
            text,
            "\ncaguid={id:#x}\nCa\t1 \"H-{id:016x}\"\t\t# \"{host} mlx5_{}\"\n[1]({:x}) \
             \t\"S-{:016x}\"[{}]\t\t# lid 0 lmc 0 \"{leaf}\" lid 0 {rate}",
            link.lower_port,
            id + 1,
            guid(link.upper, 0),
            link.upper_port + 1
        );
    }
    Ok(text)
}
