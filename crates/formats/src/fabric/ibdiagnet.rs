//! The two files of ibdiagnet that describe a fabric: `net_dump` and `db_csv`.

use std::collections::HashMap;

use fabricalc_model::units::Gbps;

use super::capture::Format;
use super::rate;
use super::sightings::{Sighted, Sightings};
use crate::found::{Content, Found};
use crate::observed::{self, Counters, Place, PortReport, PortReports, State, Trouble};
use crate::problem::Problem;
use crate::stream::Stream;

const FORMAT: &str = "ibdiagnet";
/// Each width's code in the database, with its lanes.
const WIDTHS: [(&str, f64); 5] = [("1", 1.0), ("2", 4.0), ("4", 8.0), ("8", 12.0), ("16", 2.0)];
/// Each speed's bit, fastest first, with its Gb/s a lane. A slower bit may be set too.
const SPEEDS: [(u32, f64); 10] = [
    (1 << 25, 200.0),
    (1 << 24, 200.0),
    (1 << 11, 100.0),
    (1 << 10, 50.0),
    (1 << 9, 25.0),
    (1 << 8, 14.0),
    (1 << 16, 10.0),
    (1 << 2, 10.0),
    (1 << 1, 5.0),
    (1, 2.5),
];

pub fn read_net_dump(stream: &Stream, found: &mut Found) {
    let (mut sightings, mut reports) = (Sightings::default(), PortReports::default());
    let (mut switch, mut headings, mut taken) = (None, Vec::new(), None);
    for (line, text) in stream.lines() {
        if let Some(when) = text.strip_prefix("# Running timestamp") {
            taken = numbers(when).try_into().ok();
        } else if text.contains("IB#") {
            headings = text.split(':').map(str::trim).collect();
        } else if let Some(device) = switch_line(text) {
            switch = Some(device);
        } else if let Some(switch) =
            switch.as_ref().filter(|_| !text.starts_with('#') && text.contains(':'))
        {
            // A description holds the separator.
            let (cells, description) = text.split_once('"').unwrap_or((text, ""));
            let cells: Vec<&str> = cells.split(':').map(str::trim).collect();
            let cell =
                |name: &str| cells.get(headings.iter().position(|own| *own == name)?).copied();
            let state = cell("Sta").and_then(|state| State::read(state, ""));
            let port = cell("IB#").and_then(|port| port.parse().ok());
            let Some(port) = port.filter(|_| state.is_some() && cells.len() + 1 >= headings.len())
            else {
                found.stumble(line, text, "a whole port line; the file may be cut short");
                continue;
            };
            let near = Sighted { port, ..switch.clone() };
            let far =
                cell("Neighbor Guid").filter(|guid| guid.starts_with("0x")).and_then(|guid| {
                    Some(Sighted {
                        guid: Some(observed::guid(guid)),
                        lid: cell("NLID").and_then(observed::lid),
                        description: description.trim_end_matches('"'),
                        port: cell("N#")?.rsplit('/').next()?.parse().ok()?,
                        is_switch: None,
                    })
                });
            let rate =
                cell("LWA").zip(cell("LSA")).and_then(|(width, lane)| rate::of_lanes(width, lane));
            if state == Some(State::Unconfigured) {
                reports.reports.push(unconfigured(line, &near));
            }
            if let Err(problem) = sightings.add(line, &near, far.as_ref(), rate) {
                return found.problems.push(problem);
            }
        }
    }
    if switch.is_some() {
        add(sightings, taken, reports, found);
    }
}

/// `"DESCRIPTION", Vendor, GUID, LID n`.
fn switch_line(text: &str) -> Option<Sighted<'_>> {
    let (description, rest) = text.strip_prefix('"')?.rsplit_once('"')?;
    let guid = rest.split(',').map(str::trim).find(|part| part.starts_with("0x"))?;
    let lid = rest.rsplit_once("LID").and_then(|(_, lid)| observed::lid(lid));
    Some(Sighted {
        guid: Some(observed::guid(guid)),
        lid,
        description,
        port: 0,
        is_switch: Some(true),
    })
}

/// A row of the database, by its columns' names in lower case.
struct Record<'a> {
    line: usize,
    headings: &'a [String],
    cells: csv::StringRecord,
}

impl Record<'_> {
    fn get(&self, name: &str) -> &str {
        let place = self.headings.iter().position(|heading| heading == name);
        place.and_then(|place| self.cells.get(place)).unwrap_or_default()
    }

    fn port(&self, guid: &str, number: &str) -> (String, u16) {
        (observed::guid(self.get(guid)), self.get(number).parse().unwrap_or(0))
    }
}

#[derive(Default)]
struct Database {
    /// Each node's description, and whether it is a switch.
    nodes: HashMap<String, (String, bool)>,
    /// Each port's LID and rate.
    ports: HashMap<(String, u16), (Option<String>, Option<Gbps>)>,
}

pub fn read_database(stream: &Stream, found: &mut Found) {
    let mut run = || {
        let (mut database, mut reports) = (Database::default(), PortReports::default());
        each_record(stream, "NODES", &mut |row| {
            let node = (row.get("nodedesc").to_owned(), row.get("nodetype") == "2");
            database.nodes.insert(observed::guid(row.get("nodeguid")), node);
            Ok(())
        })?;
        each_record(stream, "PORTS", &mut |row| {
            let port = row.port("nodeguid", "portnum");
            if matches!(row.get("portstate"), "2" | "3") && port.1 > 0 {
                reports.reports.push(unconfigured(row.line, &database.sighted(&port)));
            }
            let rate = database_rate(row.get("linkwidthactv"), row.get("linkspeedactv"));
            database.ports.insert(port, (observed::lid(row.get("lid")), rate));
            Ok(())
        })?;
        each_record(stream, "PM_INFO", &mut |row| {
            let mut counters = Counters::default();
            for (name, count) in
                row.headings.iter().zip(&row.cells).filter(|(name, _)| !name.contains("ext"))
            {
                counters.add(name, count.parse().unwrap_or(0));
            }
            reports.covers_fabric = true;
            if counters != Counters::default() {
                let place = place_of(&database.sighted(&row.port("nodeguid", "portnumber")));
                reports.reports.push(PortReport {
                    line: row.line,
                    place,
                    counters: Some(counters),
                    remark: None,
                    rate: None,
                });
            }
            Ok(())
        })?;
        let mut sightings = Sightings::default();
        each_record(stream, "LINKS", &mut |row| {
            let ends = [row.port("nodeguid1", "portnum1"), row.port("nodeguid2", "portnum2")];
            let rate = database.ports.get(&ends[0]).and_then(|port| port.1);
            let [near, far] = ends.each_ref().map(|end| database.sighted(end));
            sightings.add(row.line, &near, Some(&far), rate)?;
            sightings.add(row.line, &far, None, None)
        })?;
        add(sightings, None, reports, found);
        Ok(())
    };
    if let Err(problem) = run() {
        found.problems.push(problem);
    }
}

impl Database {
    fn sighted(&self, port: &(String, u16)) -> Sighted<'_> {
        let node = self.nodes.get(&port.0);
        // A switch has its LID on port 0.
        let lid_of = |number: u16| self.ports.get(&(port.0.clone(), number))?.0.clone();
        Sighted {
            guid: Some(port.0.clone()),
            lid: lid_of(0).or_else(|| lid_of(port.1)),
            description: node.map_or("", |node| &node.0),
            port: port.1,
            is_switch: node.map(|node| node.1),
        }
    }
}

/// Visits the rows between `START_SECTION` and `END_SECTION`.
fn each_record(
    stream: &Stream,
    section: &str,
    visit: &mut dyn FnMut(&Record) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let mut lines = stream.lines().filter(|(_, text)| !text.is_empty());
    let Some((start, _)) = lines.find(|(_, text)| text.strip_prefix("START_") == Some(section))
    else {
        return Ok(());
    };
    let (mut numbers, mut table) = (Vec::new(), String::new());
    loop {
        match lines.next() {
            Some((_, text)) if text.starts_with("END_") => break,
            Some((line, text)) => {
                numbers.push(line);
                table.extend([text, "\n"]);
            }
            None => {
                return Err(Problem::at(
                    start,
                    format!("the section {section} has no end; the file may be cut short"),
                ));
            }
        }
    }
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(table.as_bytes());
    let damaged = |_| Problem::at(start, format!("the section {section} is damaged"));
    let headings: Vec<String> =
        reader.headers().map_err(damaged)?.iter().map(str::to_ascii_lowercase).collect();
    for (cells, &line) in reader.records().zip(numbers.iter().skip(1)) {
        visit(&Record { line, headings: &headings, cells: cells.map_err(damaged)? })?;
    }
    Ok(())
}

fn database_rate(width: &str, speed: &str) -> Option<Gbps> {
    let (lanes, bits) = (WIDTHS.iter().find(|own| own.0 == width)?.1, speed.parse::<u32>().ok()?);
    Some(Gbps(lanes * SPEEDS.iter().find(|own| bits & own.0 != 0)?.1))
}

fn place_of(port: &Sighted) -> Place {
    let description = Some(port.description.to_owned()).filter(|own| !own.is_empty());
    Place::Fabric { id: port.guid.clone().unwrap_or_default(), description, port: port.port }
}

fn unconfigured(line: usize, port: &Sighted) -> PortReport {
    PortReport {
        line,
        place: place_of(port),
        counters: None,
        remark: Some((Trouble::Unconfigured, String::new())),
        rate: None,
    }
}

fn numbers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .take(6)
        .collect()
}

fn add(sightings: Sightings, taken: Option<[u32; 6]>, reports: PortReports, found: &mut Found) {
    let has_links = !sightings.is_empty();
    if has_links {
        let mut listing = sightings.finish(Format::Ibdiagnet);
        listing.taken = taken;
        found.add_listing(Ok(listing));
    }
    if reports != PortReports::default() || !has_links {
        found.add(FORMAT, 1, Content::Reports(reports));
    }
}
