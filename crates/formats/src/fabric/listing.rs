//! Devices and cables as a file lists them, before they are made into a graph.

use fabricalc_model::units::Gbps;

#[derive(Clone, Copy, PartialEq)]
pub enum Listed {
    Switch,
    Adapter,
    /// A whole host, as Slurm lists it.
    Node,
    Aggregation,
    Router,
}

pub struct Unit {
    pub listed: Listed,
    pub ports: usize,
    pub line: usize,
    pub label: String,
}

/// At least one end is a switch. Ports count from 0.
pub struct Cable {
    pub units: [usize; 2],
    pub ports: [u16; 2],
    pub rate: Option<Gbps>,
}

/// Numbered lines without what pasting puts in front. A `#` stays, since it starts a comment in
/// these formats.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bare = text.lines().map(|line| {
        line.trim_start_matches([' ', '\t', '>', '`']).trim_end_matches([' ', '\t', '`'])
    });
    (1..).zip(bare)
}
