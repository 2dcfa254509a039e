//! Whole fabrics: reading a capture into the same kind of graph as a design, and writing a design for other programs.

mod assemble;
pub mod astra_sim;
pub mod compact;
mod hostlist;
mod hosts;
pub mod ibnetdiscover;
mod names;
mod rate;
pub mod seating;
pub mod slurm;
mod tiers;

use fabricalc_fabric::graph::{Device, Graph};
use fabricalc_model::order;

use crate::Problem;

/// The most switches and adapters in a file, and the most names that its host lists may expand to.
pub const MOST_DEVICES: usize = 500_000;
/// The most ports of one host.
const MOST_HOST_PORTS: usize = 256;
/// Stands in for line rate where a file gives no rate.
pub const ASSUMED_GBPS: f64 = 400.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Ibnetdiscover,
    SlurmTree,
    SlurmBlock,
}

impl Format {
    const ALL: [Self; 3] = [Self::Ibnetdiscover, Self::SlurmTree, Self::SlurmBlock];

    pub fn name(self) -> &'static str {
        ["ibnetdiscover", "slurm-tree", "slurm-block"][self as usize]
    }

    /// Whether its links are cables. Slurm's only say what is near what.
    pub fn lists_cables(self) -> bool {
        self == Self::Ibnetdiscover
    }
}

/// A fabric as a file described it. It has a leaf with a host, and every host has a link.
#[derive(Clone, Debug)]
pub struct Capture {
    pub format: Format,
    pub graph: Graph,
    /// If not, the graph's line rate is [`ASSUMED_GBPS`].
    pub has_rates: bool,
    /// Switches' own reduction engines, which are left out of the graph.
    pub aggregation_nodes: u32,
    /// Adapters whose description names no host. Each is a node of its own.
    pub ungrouped_adapters: u32,
}

/// `None` if the text is in none of the formats.
pub fn read(text: &str) -> Option<Result<Capture, Problem>> {
    if text.starts_with(compact::MARK) {
        Some(compact::read(text))
    } else if lines(text).any(|(_, line)| ibnetdiscover::header(line).is_some()) {
        Some(ibnetdiscover::read(text))
    } else {
        lines(text).any(|(_, line)| slurm::is_definition(line)).then(|| slurm::read(text))
    }
}

/// Numbered lines without what pasting puts in front. A `#` stays, since it starts a comment in these formats.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(|line| line.trim_start_matches([' ', '\t', '>', '`']).trim_end_matches([' ', '\t', '`'])))
}

/// For each device, the places of its links in the graph, rising.
pub fn links_by_device(graph: &Graph) -> Vec<Vec<usize>> {
    let mut links = vec![Vec::new(); graph.ports.len()];
    for (place, link) in graph.links.iter().enumerate() {
        links[link.lower as usize].push(place);
        links[link.upper as usize].push(place);
    }
    links
}

/// The device at the other end of a link, and its port.
pub fn far_end(graph: &Graph, link: usize, near: Device) -> (Device, u16) {
    let link = graph.links[link];
    if link.lower == near { (link.upper, link.upper_port) } else { (link.lower, link.lower_port) }
}

/// The value that comes most often; of several, the greatest.
pub fn most_common(values: &[f64]) -> Option<f64> {
    let places = order::rising(values);
    places.chunk_by(|&a, &b| values[a] == values[b]).max_by_key(|run| run.len()).map(|run| values[run[0]])
}

/// Disjoint sets of numbers, each known by its least.
struct Sets(Vec<usize>);

impl Sets {
    fn apart(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn of(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.of(a), self.of(b));
        self.0[a.max(b)] = a.min(b);
    }
}
