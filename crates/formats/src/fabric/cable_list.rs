//! Our own cable list as a plan, as exported or after a spreadsheet has had it.

use std::collections::HashMap;

use fabricalc_fabric::device::Name;
use fabricalc_model::units::Gbps;

use super::capture::Format;
use super::ethernet::{self, NamedLink};
use super::listing::Listing;
use crate::found::Found;
use crate::stream::Stream;
use crate::table::{Row, Table};

const COLUMNS: [&str; 4] = ["a_device", "a_port", "b_device", "b_port"];

pub fn read(stream: &Stream, found: &mut Found) {
    let Some(table) = Table::find(stream.lines(), &COLUMNS.each_ref().map(std::slice::from_ref))
    else {
        return;
    };
    let (mut links, mut stated, mut labels) = (Vec::new(), HashMap::new(), HashMap::new());
    for row @ &Row { line, text, .. } in &table.rows {
        let cell = |heading: &str| table.cell(row, heading);
        if cell("network").is_some_and(|network| network != "compute") {
            continue;
        }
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
            let racks = match (cell("a_rack"), cell("b_rack")) {
                (Some(a), Some(b)) if a == b => format!(", planned in rack {a}"),
                (Some(a), Some(b)) => format!(", planned from rack {a} to rack {b}"),
                _ => String::new(),
            };
            labels.insert(line, format!("{label}{racks}"));
        }
        links.push(NamedLink { ends, rate: rate.map(Gbps), file: 0, line });
    }
    // In our list the second end is always a switch, unless the columns have changed places.
    let is_host_port = |port: &str| port.parse::<u32>().is_err() && !port.starts_with("swp");
    for (device, _) in links.iter().map(|link| &link.ends[1]).filter(|end| !is_host_port(&end.1)) {
        stated.entry(device.clone()).or_insert(true);
    }
    let listing = ethernet::listing(Format::Cables, links, &stated, &|_| true);
    found.add_listing(listing.map(|listing| Listing { labels, ..listing }));
}
