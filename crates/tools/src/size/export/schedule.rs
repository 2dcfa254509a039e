//! What installers work from: the cable schedule, the labels, the racks' contents and PTM's plan.

use std::collections::HashMap;
use std::fmt::Display;

use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::link::Link;
use fabricalc_fabric::phases::Phase;
use fabricalc_formats::fabric::ptm;
use fabricalc_kit::csv::Csv;
use fabricalc_model::choice::Choice;
use fabricalc_model::units::Gbps;
use fabricalc_ordering::brief::Brief;
use fabricalc_ordering::cabling::cables::{Cable, Cabling};
use fabricalc_ordering::cabling::medium::Medium;
use fabricalc_ordering::equipment::{Id, Item, Network};
use fabricalc_ordering::names::{Fill, Names};
use fabricalc_ordering::networks::wired::Wired;
use fabricalc_ordering::site::Site;

/// The list has the first five, the next with other networks, and all of them with a floor.
const COLUMNS: [&str; 21] = [
    "a_device",
    "a_port",
    "b_device",
    "b_port",
    "gbps",
    "network",
    "cable",
    "medium",
    "length_m",
    "part",
    "bundle",
    "phase",
    "a_rack",
    "a_unit",
    "a_cage",
    "a_port_name",
    "b_rack",
    "b_unit",
    "b_cage",
    "b_port_name",
    "pieces",
];

/// In place of the medium of a cable that nothing reaches for.
const NO_MEDIUM: &str = "out-of-reach";

/// For a link that is no cable.
const INTERNAL: &str = "internal";

pub struct Schedule<'a> {
    pub site: &'a Site,
    pub names: Names<'a>,
    pub phase: Phase,
    /// For each network, the bundle of each cable. Like the cables, they are numbered over all
    /// phases.
    bundles: Vec<Vec<u32>>,
}

/// A link, with its cable.
pub struct Run<'a> {
    pub wired: &'a Wired,
    pub ends: [End<'a>; 2],
    pub rate: Gbps,
    pub cable: &'a Cable,
    pub medium: Option<Medium>,
    pub part: &'a str,
    pub label: String,
    bundle: String,
    phase: Phase,
}

pub struct End<'a> {
    pub item: Id,
    pub device: &'a str,
    /// As the device calls it.
    pub port: String,
    /// From 0.
    number: u16,
    pub is_switch: bool,
    /// From 1.
    cage: u16,
    pub rack: &'a str,
    unit: u32,
}

pub fn plain_list(graph: &Graph) -> Csv {
    let mut csv = Csv::new(&COLUMNS[..5]);
    for run in graph.runs() {
        let gbps = graph.type_of(&run[0]).rate.0.to_string();
        for link in run {
            let (lower, upper) = (graph.name(link.lower), graph.name(link.upper));
            csv.row(&[&lower, &link.lower_port, &upper, &link.upper_port, &gbps]);
        }
    }
    csv
}

impl<'a> Schedule<'a> {
    /// A bundle is the cables of one network between the same two racks.
    pub fn new(site: &'a Site, names: Names<'a>, phase: Phase) -> Self {
        let (mut numbers, mut bundles) = (HashMap::new(), Vec::new());
        for (wired, cabling) in site.cabled() {
            let mut bundle = |cable: &Cable| {
                let ends = wired.ends(&wired.graph().links[cable.link as usize]);
                let [a, b] = ends.map(|item| site.floor.seats[item as usize].rack);
                let next = numbers.len() as u32 + 1;
                *numbers.entry((wired.network as u8, a.min(b), a.max(b))).or_insert(next)
            };
            bundles.push(cabling.cables.iter().map(&mut bundle).collect());
        }
        Self { site, names, phase, bundles }
    }

    /// Every link that stands and has a cable, network by network.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let mut cables_before = 0;
        self.site.cabled().zip(&self.bundles).flat_map(move |((wired, cabling), bundles)| {
            let first = cables_before;
            cables_before += cabling.cables.len() as u32;
            wired.links_after(self.phase).filter_map(move |(place, link)| {
                let cable = cabling.of_link[place]?;
                Some(self.run(wired, cabling, link, cable, first + cable, bundles[cable as usize]))
            })
        })
    }

    /// Every item that stands.
    pub fn items(&self) -> impl Iterator<Item = (Id, &Item)> {
        (0..).zip(&self.site.equipment.items).filter(|(_, item)| item.phase <= self.phase)
    }

    pub fn cables(&self, brief: &Brief) -> Csv {
        let columns =
            if brief.has_floor { COLUMNS.len() } else { 5 + usize::from(brief.others.is_some()) };
        let mut csv = Csv::new(&COLUMNS[..columns]);
        let compute = &self.site.networks[0];
        let graph = compute.graph();
        for link in graph.host_links().iter().filter(|_| compute.parts.are_on_chip) {
            let [node, router] = compute.ends(link).map(|item| &self.names.items[item as usize]);
            let (rate, network) = (graph.type_of(link).rate.0, compute.network.name());
            let mut cells: Vec<&dyn Display> = vec![
                node,
                &link.lower_port,
                router,
                &link.upper_port,
                &rate,
                &network,
                &"",
                &INTERNAL,
                &0,
            ];
            cells.resize(columns, &"");
            csv.row(&cells);
        }
        for run in self.runs() {
            let [a, b] = &run.ends;
            // A host's ports are numbered on the compute fabric, and have names on the others.
            let is_named = !a.is_switch && run.wired.network != Network::Compute;
            let cells: [&dyn Display; 21] = [
                &a.device,
                if is_named { &a.port } else { &a.number },
                &b.device,
                &b.number,
                &run.rate.0,
                &run.wired.network.name(),
                &run.label,
                &run.medium.map_or(NO_MEDIUM, Medium::name),
                &run.cable.length_m,
                &run.part,
                &run.bundle,
                &(run.phase + 1),
                &a.rack,
                &a.unit,
                &a.cage,
                &a.port,
                &b.rack,
                &b.unit,
                &b.cage,
                &b.port,
                &run.cable.pieces,
            ];
            csv.row(&cells[..columns]);
        }
        csv
    }

    pub fn racks(&self) -> Csv {
        let mut csv =
            Csv::new(&["device", "rack", "x_m", "y_m", "unit", "height_u", "watts", "phase"]);
        for (id, item) in self.items() {
            let seat = self.site.floor.seats[id as usize];
            let (x, y) = self.site.floor.racks[seat.rack as usize].position();
            let [x, y] = [x, y].map(|metres| (metres * 100.0).round() / 100.0);
            let (device, rack) =
                (&self.names.items[id as usize], &self.names.racks[seat.rack as usize]);
            // Rounded down, so that a full rack does not add up to more than its limit.
            let watts = (item.power.0 * 100.0 + 1e-6).floor() / 100.0;
            csv.row(&[device, rack, &x, &y, &seat.unit, &item.height, &watts, &(item.phase + 1)]);
        }
        csv
    }

    /// One for each plug: two for most cables, and one more for each further leg of a splitter. A
    /// link that takes several fibres has them as `C7.1`, `C7.2` and so on.
    pub fn labels(&self) -> Csv {
        let mut csv = Csv::new(&[
            "cable", "end", "device", "port", "rack", "unit", "to", "medium", "length_m", "part",
            "bundle", "label",
        ]);
        let mut runs: Vec<Run> = self.runs().collect();
        runs.sort_by_key(|run| (run.wired.network, run.cable.link));
        for cable in runs.chunk_by(|a, b| std::ptr::eq(a.cable, b.cable)) {
            let Run { label, cable: Cable { pieces, .. }, .. } = &cable[0];
            for piece in 1..=*pieces {
                let label = if *pieces > 1 { format!("{label}.{piece}") } else { label.clone() };
                label_plugs(&label, cable, &mut csv);
            }
        }
        csv
    }

    /// The compute fabric, and the other Ethernet networks but the out-of-band one. LLDP knows a
    /// node's ports by their interfaces, which by default count from eth1.
    pub fn ptm(&self) -> String {
        let is_checked = |run: &Run| match run.wired.network {
            Network::Compute => true,
            Network::Storage | Network::InBand => !run.wired.is_infiniband,
            Network::OutOfBand => false,
        };
        let link = |Run { wired, ends, .. }: Run| {
            let is_unnamed =
                wired.network == Network::Compute && self.names.scheme.node_ports.is_none();
            ends.map(|end| {
                let port = if is_unnamed && !end.is_switch {
                    format!("eth{}", end.number + 1)
                } else {
                    end.port
                };
                (end.device.to_owned(), port)
            })
        };
        ptm::write(self.runs().filter(is_checked).map(link))
    }

    fn run<'r>(
        &'r self,
        wired: &'r Wired,
        cabling: &'r Cabling,
        link: &Link,
        cable: u32,
        number: u32,
        bundle: u32,
    ) -> Run<'r> {
        let width = wired.graph().type_of(link).width;
        let end = |device, number: u16| {
            let (item, role) = (wired.item(device), wired.graph().role(device));
            let seat = self.site.floor.seats[item as usize];
            End {
                item,
                device: &self.names.items[item as usize],
                port: self.names.scheme.port(self.site, wired, device, number, width),
                number,
                is_switch: role.is_switch(),
                cage: number / wired.parts.cage_size(role) + 1,
                rack: &self.names.racks[seat.rack as usize],
                unit: seat.unit,
            }
        };
        let cable = &cabling.cables[cable as usize];
        Run {
            wired,
            ends: [end(link.lower, link.lower_port), end(link.upper, link.upper_port)],
            rate: wired.graph().type_of(link).rate,
            cable,
            medium: cabling.medium(cable),
            part: cabling.part_of(cable).map_or("", |part| &part.name),
            label: self.names.scheme.cables.fill(&[Fill::Number(number)]),
            bundle: format!("B{bundle}"),
            phase: wired.phased.of_link(link),
        }
    }
}

/// `links` are those of one cable.
fn label_plugs(label: &str, links: &[Run], csv: &mut Csv) {
    let Run { part, bundle, medium, cable: Cable { length_m, .. }, .. } = &links[0];
    let medium = medium.map_or(NO_MEDIUM, Medium::name);
    for (near, side) in ["a", "b"].into_iter().enumerate() {
        let plug = |run: &Run| (run.ends[near].item, run.ends[near].cage);
        for legs in links.chunk_by(|a, b| plug(a) == plug(b)) {
            let join = |words: &dyn Fn(&Run) -> String| {
                legs.iter().map(words).collect::<Vec<_>>().join(" + ")
            };
            let End { device, rack, unit, .. } = &legs[0].ends[near];
            let ports = join(&|run| run.ends[near].port.clone());
            let to = join(&|run| run.ends[1 - near].to_string());
            let text = format!(
                "{label} | {rack} U{unit} {device} {ports} | to {to} | {medium} {length_m} m | {bundle}"
            );
            csv.row(&[
                &label, &side, device, &ports, rack, unit, &to, &medium, length_m, part, bundle,
                &text,
            ]);
        }
    }
}

impl Display for End<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} U{} {} {}", self.rack, self.unit, self.device, self.port)
    }
}
