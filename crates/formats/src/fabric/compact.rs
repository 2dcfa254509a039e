//! The anonymous form of a captured fabric that links carry: numbers only, with no names or GUIDs.
//!
//! Line 1 is the mark, the version and the format. Line 2 has the devices of each role, the aggregation nodes, the
//! ungrouped adapters and the line rate (0 if unknown). Line 3 has each device's ports. Each further line is a link, as
//! its differences from the link before, which compress well, and its own rate if it has one. The last line is `end`.

use std::fmt::Write;

use fabricalc_fabric::graph::{Graph, Link, PortSet, Role};

use super::{ASSUMED_GBPS, Capture, Format, MOST_DEVICES, MOST_HOST_PORTS};
use crate::Problem;

pub(super) const MARK: &str = "fabricalc-fabric ";

fn numbers_of(link: &Link) -> [f64; 4] {
    [link.lower.into(), link.lower_port.into(), link.upper.into(), link.upper_port.into()]
}

pub fn write(capture: &Capture) -> String {
    let Capture { graph, format, .. } = capture;
    let mut text = [MARK, "1 ", format.name(), "\n"].concat();
    let counts = Role::ALL.map(|role| graph.count(role));
    for count in counts.into_iter().chain([capture.aggregation_nodes, capture.ungrouped_adapters]) {
        _ = write!(text, "{count} ");
    }
    _ = writeln!(text, "{}", if capture.has_rates { graph.port_gbps } else { 0.0 });
    graph.ports.iter().for_each(|ports| _ = write!(text, "{ports} "));
    let mut before = [0.0; 4];
    for (place, link) in graph.links.iter().enumerate() {
        text.push('\n');
        for (number, before) in numbers_of(link).into_iter().zip(&mut before) {
            _ = write!(text, "{} ", (number - std::mem::replace(before, number)) as i32);
        }
        if graph.capacity(place) != 1.0 {
            _ = write!(text, "{}", graph.link_gbps[place]);
        }
    }
    text + "\nend\n"
}

pub(super) fn read(text: &str) -> Result<Capture, Problem> {
    let mut line = 1;
    read_lines(text, &mut line)
        .ok_or_else(|| Problem::at(line, "this saved fabric is damaged, or from a later release".into()))
}

fn read_lines(text: &str, line: &mut usize) -> Option<Capture> {
    let mut lines = text.trim_end().strip_suffix("\nend")?.lines();
    let name = lines.next()?.strip_prefix(MARK)?.strip_prefix("1 ")?;
    let format = Format::ALL.into_iter().find(|format| format.name() == name)?;
    let mut rows = lines.map(|row| {
        *line += 1;
        row.split_ascii_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<f64>>>()
    });
    let whole = |number: f64, most: usize| {
        (number as usize <= most && number as usize as f64 == number).then_some(number as u32)
    };
    let rate = |gbps: f64| (1.0..=1e5).contains(&gbps).then_some(gbps);

    let head = rows.next()??;
    let (&gbps, counts) = head.split_last().filter(|_| head.len() == 8)?;
    let counts = counts.iter().map(|&count| whole(count, MOST_DEVICES)).collect::<Option<Vec<u32>>>()?;
    let port_gbps = if gbps == 0.0 { ASSUMED_GBPS } else { rate(gbps)? };
    let mut graph = Graph::new(Role::ALL.map(|role| (counts[role as usize], 0)), port_gbps);
    let (ports, first_leaf) = (rows.next()??, graph.switches().start);
    (ports.len() == graph.ports.len() && ports.iter().sum::<f64>() < 2e8).then_some(())?;
    for (device, &ports) in ports.iter().enumerate() {
        let most = if device < first_leaf as usize { 2 * MOST_HOST_PORTS } else { u16::MAX.into() };
        graph.ports[device] = whole(ports, most)? as u16;
    }

    let (mut used, mut now, mut hosts) = (PortSet::new(&graph), [0.0; 4], 0);
    for row in rows {
        let row = row.filter(|row| matches!(row.len(), 4 | 5))?;
        let is_in_order = graph.links.is_empty() || row[0] > 0.0 || row[0] == 0.0 && row[1] > 0.0;
        now.iter_mut().zip(&row).for_each(|(number, step)| *number += step);
        let mut end = |device: f64, port: f64| {
            let device = whole(device, graph.ports.len().checked_sub(1)?)?;
            let port = whole(port, graph.ports[device as usize].checked_sub(1)?.into())? as u16;
            used.insert(device, port).then_some((device, port))
        };
        let ((lower, lower_port), (upper, upper_port)) = (end(now[0], now[1])?, end(now[2], now[3])?);
        let (below, above) = (graph.role(lower).tier(), graph.role(upper).tier());
        (is_in_order && lower < upper && above > 0 && above <= below + 1).then_some(())?;
        hosts += u32::from(lower == hosts && below == 0);
        graph.links.push(Link { lower, lower_port, upper, upper_port });
        graph.link_gbps.push(row.get(4).map_or(Some(port_gbps), |&gbps| rate(gbps))?);
    }
    if graph.link_gbps.iter().all(|&gbps| gbps == port_gbps) {
        graph.link_gbps = Vec::new();
    }
    let (aggregation_nodes, ungrouped_adapters) = (counts[5], counts[6]);
    (hosts > 0 && hosts == first_leaf).then_some(Capture {
        format,
        graph,
        has_rates: gbps > 0.0,
        aggregation_nodes,
        ungrouped_adapters,
    })
}
