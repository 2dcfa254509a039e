//! One switch's ports, as a picture and as a table.

use fabricalc_fabric::device::Device;
use fabricalc_fabric::graph::Graph;
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Action, Frame, Paint, Sheet};

use super::diagram::{Mark, cell};
use fabricalc_kit::view::{NONE, Table};

const DOWN: Paint = Paint::boxed(Ink::AccentSoft, Ink::Accent);
const UP: Paint = Paint::fill(Ink::Accent);
const FREE: Paint = Paint::boxed(Ink::Panel, Ink::Wire).dashed();

pub struct Faceplate<'a> {
    graph: &'a Graph,
    switch: Device,
    pub peers: Vec<Option<(Device, u16)>>,
}

impl<'a> Faceplate<'a> {
    pub fn new(graph: &'a Graph, switch: Device) -> Self {
        Self { graph, switch, peers: graph.peers(switch) }
    }

    /// Ports run down and then across in pairs, as on a front panel. Choosing one selects the
    /// switch at its far end.
    pub fn draw(&self, sheet: &mut Sheet) -> f64 {
        let marks = self.peers.iter().enumerate().map(|(port, peer)| match *peer {
            None => Mark { tip: format!("Port {port}: free"), ..Mark::plain(FREE) },
            Some((peer, far_port)) => Mark {
                tip: format!("Port {port} to {}, port {far_port}", self.graph.name(peer)),
                action: (self.graph.role(peer).is_switch())
                    .then(|| Action::set("switch", self.graph.name(peer))),
                ..Mark::plain(if peer < self.switch { DOWN } else { UP })
            },
        });
        let bottom = draw_ports(sheet, &marks.collect::<Vec<_>>());
        sheet.legend(bottom, &[(DOWN, "towards hosts"), (UP, "uplink"), (FREE, "free")])
    }

    /// A row for each run of ports that lead to one kind of device.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&["Ports", "Lead to", "Links", "To each"]);
        let role = |peer: &Option<(Device, u16)>| peer.map(|(device, _)| self.graph.role(device));
        let mut first = 0;
        for run in self.peers.chunk_by(|a, b| role(a) == role(b)) {
            // A wide link takes several ports.
            let mut links: Vec<(Device, u16)> = run.iter().flatten().copied().collect();
            links.dedup();
            let mut devices: Vec<Device> = links.iter().map(|&(device, _)| device).collect();
            devices.dedup();
            let names: Vec<String> =
                devices.iter().map(|&device| self.graph.name(device).to_string()).collect();
            let peers = match &names[..] {
                [] => "nothing: free".to_owned(),
                [first, second, _, .., last] => format!("{first}, {second} … {last}"),
                few => few.join(", "),
            };
            let ports = if run.len() == 1 {
                first.to_string()
            } else {
                format!("{first}–{}", first + run.len() - 1)
            };
            let each = links.len().checked_div(devices.len());
            let [links, each] = [each.map(|_| links.len()), each]
                .map(|n| n.map_or(NONE.to_owned(), |n| n.to_string()));
            table.row([ports, peers, links, each]);
            first += run.len();
        }
        table
    }
}

/// Returns where the ports end.
pub fn draw_ports(sheet: &mut Sheet, marks: &[Mark]) -> f64 {
    let pitch = if marks.len() > 1000 { 32.0 } else { 25.0 };
    let columns = ((sheet.width - 2.0) / pitch) as usize / 4 * 4;
    for (port, mark) in marks.iter().enumerate() {
        let (band, column) = (port / 2 / columns, port / 2 % columns);
        let y = band as f64 * 46.0 + (port % 2) as f64 * 20.0;
        cell(
            sheet,
            Frame::new(1.0 + column as f64 * pitch, 1.0 + y, pitch - 2.0, 18.0),
            &port.to_string(),
            mark,
        );
    }
    marks.len().div_ceil(2 * columns) as f64 * 46.0
}
