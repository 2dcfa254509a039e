//! Our own cable list as a plan, as exported or after a spreadsheet has had it.

use std::collections::HashMap;

use fabricalc_fabric::device::Name;
use fabricalc_model::units::Gbps;

use super::capture::Format;
use super::ethernet::{self, NamedLink};
use super::listing::Listing;
use crate::found::Found;
use crate::problem::Problem;
use crate::stream::Stream;
use crate::table::{Row, Table};

const COLUMNS: [&str; 4] = ["a_device", "a_port", "b_device", "b_port"];

const COMPUTE: &str = "compute";
const MOST_NETWORKS: usize = 16;

pub fn read(stream: &Stream, found: &mut Found) {
    let Some(table) = Table::find(stream.lines(), &COLUMNS.each_ref().map(std::slice::from_ref))
    else {
        return;
    };
    let mut networks: Vec<(String, Vec<&Row>)> = vec![(COMPUTE.into(), Vec::new())];
    for row in &table.rows {
        let name = table.cell(row, "network").unwrap_or(COMPUTE).to_lowercase();
        match networks.iter().position(|(own, _)| *own == name) {
            Some(place) => networks[place].1.push(row),
            None if networks.len() == MOST_NETWORKS => {
                let why = format!("this makes more networks than the limit of {MOST_NETWORKS}");
                return found.problems.push(Problem::at(row.line, why));
            }
            None => networks.push((name, vec![row])),
        }
    }
    networks.retain(|(_, rows)| !rows.is_empty() || table.rows.is_empty());
    let mut listings = Vec::new();
    for (name, rows) in &networks {
        match listing(&table, rows, found) {
            Ok(listing) => listings.push(Listing { network: name.clone(), ..listing }),
            // It has only links for management.
            Err(Problem { line: None, .. }) if !listings.is_empty() => {}
            Err(problem) => return found.problems.push(problem),
        }
    }
    let (first, networks) = (listings.remove(0), networks.into_iter().map(|own| own.0).collect());
    found.add_listing(Ok(Listing { networks, others: listings, ..first }));
}

fn listing(table: &Table, rows: &[&Row], found: &mut Found) -> Result<Listing, Problem> {
    let (mut links, mut stated, mut labels) = (Vec::new(), HashMap::new(), HashMap::new());
    for &row in rows {
        let &Row { line, text, .. } = row;
        let cell = |heading: &str| table.cell(row, heading);
        let [Some(a), Some(a_port), Some(b), Some(b_port)] = COLUMNS.map(cell) else {
            found.stumble(line, text, "two devices and their ports");
            continue;
        };
        // A schedule has the ports' own names too. Those of a switch's cages are never in a capture.
        let own = |heading: &str| {
            cell(heading).filter(|name| !name.contains('/') && !name.starts_with("osfp"))
        };
        let is_called = own("b_port_name").is_some_and(|name| name.starts_with("swp"));
        let [a_port, b_port] = [("a_port_name", a_port), ("b_port_name", b_port)]
            .map(|(heading, number)| own(heading).filter(|_| is_called).unwrap_or(number));
        let rate = cell("gbps")
            .and_then(|gbps| gbps.replace(',', ".").parse().ok())
            .filter(|gbps| (1.0..=1e5).contains(gbps));
        let ends = [(a, a_port), (b, b_port)]
            .map(|(device, port)| ethernet::end(device, port.trim_end_matches(".0")));
        for (device, _) in &ends {
            stated
                .extend(device.parse::<Name>().map(|name| (device.clone(), name.role.is_switch())));
        }
        if let Some(label) = cell("cable") {
            let place = |end: &str| {
                let rack = format!("rack {}", cell(&format!("{end}_rack"))?);
                Some(
                    cell(&format!("{end}_port_name"))
                        .map_or(rack.clone(), |port| format!("{port} in {rack}")),
                )
            };
            let route =
                place("a").zip(place("b")).map(|(a, b)| format!(", planned from {a} to {b}"));
            labels.insert(line, format!("{label}{}", route.unwrap_or_default()));
        }
        links.push(NamedLink { ends, rate: rate.map(Gbps), file: 0, line });
    }
    // In our list the second end is always a switch, unless the columns have changed places.
    let is_host_port = |port: &str| port.parse::<u32>().is_err() && !port.starts_with("swp");
    for (device, _) in links.iter().map(|link| &link.ends[1]).filter(|end| !is_host_port(&end.1)) {
        stated.entry(device.clone()).or_insert(true);
    }
    let listing = ethernet::listing(Format::Cables, links, &stated, &|_| true);
    listing.map(|listing| Listing { labels, ..listing })
}
