//! A captured fabric as numbers only, with no names or GUIDs.
//!
//! Line 1 is the mark, the version and the format. Line 2 has the nodes, managers, leaves, spines
//! and cores, the aggregation nodes, the ungrouped adapters and the commonest link rate (0 if not
//! known). Line 3 has each device's ports. Each further line is a link, as its differences from the
//! link before, which compress well, and its own rate if that is another. The last line is `end`.

use std::fmt::{self, Display};
use std::str::FromStr;

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::ports::PortSet;
use fabricalc_fabric::recognise;
use fabricalc_model::stats::most_common;
use fabricalc_model::units::Gbps;

use crate::fabric::capture::{ASSUMED_RATE, Capture, Format, MOST_DEVICES, MOST_HOST_PORTS};
use crate::found::{Content, Found};
use crate::problem::Problem;
use crate::stream::Stream;

pub(crate) const MARK: &str = "fabricalc-fabric ";
const VERSION: &str = "1 ";

/// The roles that this version counts, in the order in which it numbers their devices.
const ROLES: [Role; 5] = [Role::Node, Role::Manager, Role::Leaf, Role::Spine, Role::Core];

const FORMATS: [(&str, Format); 10] = [
    ("ibnetdiscover", Format::Ibnetdiscover),
    ("slurm-tree", Format::SlurmTree),
    ("slurm-block", Format::SlurmBlock),
    ("iblinkinfo", Format::Iblinkinfo),
    ("ibdiagnet", Format::Ibdiagnet),
    ("lldp", Format::Lldp),
    ("ptm", Format::Ptm),
    ("cables", Format::Cables),
    ("slurm-yaml-tree", Format::SlurmYamlTree),
    ("slurm-yaml-block", Format::SlurmYamlBlock),
];

/// More than any capture has; they bound the work that a damaged link can cause.
const MOST_PORTS: u64 = 200_000_000;
const MOST_LINK_TYPES: usize = 256;

struct StoredFabric {
    format: String,
    /// For each of [`ROLES`].
    counts: [u32; ROLES.len()],
    aggregation_nodes: u32,
    ungrouped_adapters: u32,
    gbps: f64,
    ports: Vec<u16>,
    links: Vec<StoredLink>,
}

#[derive(Clone, Copy, Default)]
struct StoredLink {
    /// The lower device and its port, then the upper and its.
    ends: [i64; 4],
    gbps: Option<f64>,
}

pub fn write(capture: &Capture) -> String {
    StoredFabric::new(capture).to_string()
}

/// `None` if the text is something else.
pub fn read(text: &str) -> Option<Result<Capture, Problem>> {
    let body = text.strip_prefix(MARK)?;
    let damaged = || Problem::new("this saved fabric is damaged, or from a later release".into());
    Some(StoredFabric::parse(body).and_then(|stored| stored.capture()).ok_or_else(damaged))
}

pub(crate) fn add(stream: &Stream, found: &mut Found) {
    match read(&stream.text) {
        Some(Ok(capture)) => found.add(capture.format.name(), 1, Content::Saved(capture)),
        Some(Err(problem)) => found.problems.push(problem),
        None => {}
    }
}

impl StoredFabric {
    fn new(capture: &Capture) -> Self {
        let graph = &capture.graph;
        let mut first_numbers = Vec::new();
        let mut counted = 0;
        for role in ROLES {
            first_numbers.push((role, counted));
            counted += graph.count(role);
        }
        let number = |device: Device| {
            let name = graph.name(device);
            let first = first_numbers
                .iter()
                .find(|(role, _)| *role == name.role)
                .expect("captures have these roles");
            i64::from(first.1 + name.index)
        };
        let usual = most_common((0..graph.links.len()).map(|link| graph.rate(link)))
            .unwrap_or(ASSUMED_RATE);
        let mut links = Vec::new();
        for link in &graph.links {
            let ends = [
                number(link.lower),
                link.lower_port.into(),
                number(link.upper),
                link.upper_port.into(),
            ];
            let rate = graph.type_of(link).rate;
            links.push(StoredLink { ends, gbps: (rate != usual).then_some(rate.0) });
        }
        let format = FORMATS
            .iter()
            .find(|(_, format)| *format == capture.format)
            .expect("every format has a word");
        Self {
            format: format.0.to_owned(),
            counts: ROLES.map(|role| graph.count(role)),
            aggregation_nodes: capture.aggregation_nodes,
            ungrouped_adapters: capture.ungrouped_adapters,
            gbps: if capture.has_rates { usual.0 } else { 0.0 },
            ports: ROLES
                .iter()
                .flat_map(|&role| graph.devices(role))
                .map(|device| graph.ports[device as usize])
                .collect(),
            links,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let mut lines = text.strip_prefix(VERSION)?.trim_end().strip_suffix("\nend")?.lines();
        let format = lines.next()?.to_owned();
        let (counts, gbps) = lines.next()?.trim_end().rsplit_once(' ')?;
        let [counts @ .., aggregation_nodes, ungrouped_adapters]: [u32; 7] =
            numbers(counts)?.try_into().ok()?;
        let ports = numbers(lines.next()?)?;
        let (mut links, mut link) = (Vec::new(), StoredLink::default());
        for line in lines {
            let mut words = line.split_ascii_whitespace();
            for number in &mut link.ends {
                *number += i64::from(words.next()?.parse::<i32>().ok()?);
            }
            link.gbps = words.next().map(str::parse).transpose().ok()?;
            if words.next().is_some() {
                return None;
            }
            links.push(link);
        }
        Some(Self {
            format,
            counts,
            aggregation_nodes,
            ungrouped_adapters,
            gbps: gbps.parse().ok()?,
            ports,
            links,
        })
    }

    /// `None` unless it is a graph that a reader could have given.
    fn capture(&self) -> Option<Capture> {
        let format = FORMATS.iter().find(|(word, _)| *word == self.format)?.1;
        let (mut graph, devices) = self.unwired()?;
        let usual = if self.gbps == 0.0 { ASSUMED_RATE.0 } else { self.gbps };
        let mut used = PortSet::new(&graph);
        for link in &self.links {
            let mut end = |number: i64, port: i64| {
                let device = *devices.get(usize::try_from(number).ok()?)?;
                let port =
                    u16::try_from(port).ok().filter(|&port| port < graph.ports[device as usize])?;
                used.insert(device, port).then_some((device, port))
            };
            let [lower, lower_port, upper, upper_port] = link.ends;
            let (lower, upper) = (end(lower, lower_port)?, end(upper, upper_port)?);
            let gbps =
                Some(link.gbps.unwrap_or(usual)).filter(|gbps| (1.0..=1e5).contains(gbps))?;
            graph.connect(lower, upper, Gbps(gbps))?;
            if graph.link_types.len() > MOST_LINK_TYPES {
                return None;
            }
        }
        graph.links.sort_unstable_by_key(|link| (link.lower, link.lower_port));
        let linked_hosts = graph.host_links().chunk_by(|a, b| a.lower == b.lower).count();
        if linked_hosts == 0 || linked_hosts != graph.switches().start as usize {
            return None;
        }
        recognise::complete(&mut graph);
        let Self { aggregation_nodes, ungrouped_adapters, .. } = *self;
        Some(Capture {
            format,
            graph,
            has_rates: self.gbps > 0.0,
            aggregation_nodes,
            ungrouped_adapters,
            links_above_leaves: 0,
            unlisted: Vec::new(),
        })
    }

    /// The graph without links, and the device that each stored number stands for.
    fn unwired(&self) -> Option<(Graph, Vec<Device>)> {
        let total_ports: u64 = self.ports.iter().copied().map(u64::from).sum();
        if self.counts.iter().any(|&count| count as usize > MOST_DEVICES)
            || total_ports > MOST_PORTS
        {
            return None;
        }
        let count = |role| {
            ROLES.iter().position(|&stored| stored == role).map_or(0, |place| self.counts[place])
        };
        let mut graph = Graph::new(|role| (count(role), 0));
        let devices: Vec<Device> = ROLES.iter().flat_map(|&role| graph.devices(role)).collect();
        for (&device, &ports) in devices.iter().zip(&self.ports) {
            // A host's spare ports are numbered after its rails.
            if !graph.role(device).is_switch() && usize::from(ports) > 2 * MOST_HOST_PORTS {
                return None;
            }
            graph.ports[device as usize] = ports;
        }
        (devices.len() == self.ports.len()).then_some((graph, devices))
    }
}

impl Display for StoredFabric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MARK}{VERSION}{}", self.format)?;
        for count in self.counts.iter().chain([&self.aggregation_nodes, &self.ungrouped_adapters]) {
            write!(f, "{count} ")?;
        }
        writeln!(f, "{}", self.gbps)?;
        for ports in &self.ports {
            write!(f, "{ports} ")?;
        }
        let mut before = StoredLink::default();
        for &link in &self.links {
            writeln!(f)?;
            for (number, before) in link.ends.into_iter().zip(before.ends) {
                write!(f, "{} ", number - before)?;
            }
            if let Some(gbps) = link.gbps {
                write!(f, "{gbps}")?;
            }
            before = link;
        }
        f.write_str("\nend\n")
    }
}

fn numbers<T: FromStr>(line: &str) -> Option<Vec<T>> {
    line.split_ascii_whitespace().map(|word| word.parse().ok()).collect()
}
