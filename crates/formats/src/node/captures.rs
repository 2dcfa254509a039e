//! What the readers of nodes have found.

use super::sweep::Sweep;
use super::topology::Topology;
use crate::problem::Problem;

/// The most captures of one kind.
pub const MOST_CAPTURES: usize = 50_000;

/// Everything found in some text, and what could not be read of it.
#[derive(Clone, Debug, Default)]
pub struct Captures {
    pub topologies: Vec<Topology>,
    pub sweeps: Vec<Sweep>,
    pub problems: Vec<Problem>,
}

impl Captures {
    pub(crate) fn is_full(&self) -> bool {
        self.topologies.len().max(self.sweeps.len()).max(self.problems.len()) > MOST_CAPTURES
    }

    pub(super) fn add_topology(&mut self, topology: Result<Topology, Problem>) {
        match topology {
            Ok(topology) => self.topologies.push(topology),
            Err(problem) => self.problems.push(problem),
        }
    }

    pub(super) fn add_sweep(&mut self, sweep: Result<Sweep, Problem>) {
        match sweep {
            Ok(sweep) => self.sweeps.push(sweep),
            Err(problem) => self.problems.push(problem),
        }
    }
}
