//! What readers find in a file.

use crate::benchmark::run::Run;
use crate::fabric::capture::Capture;
use crate::fabric::listing::Listing;
use crate::fabric::neighbours::Neighbour;
use crate::node::sweep::Sweep;
use crate::node::topology::Topology;
use crate::observed::{
    Failure, Function, GpuLinks, NcclSetup, PairRates, Port, PortReports, Transfer,
};
use crate::problem::Problem;
use crate::stream::Stream;

#[derive(Default)]
pub struct Found {
    pub things: Vec<Thing>,
    /// What could not be read.
    pub problems: Vec<Problem>,
}

/// One program's output.
pub struct Thing {
    pub format: String,
    pub line: usize,
    /// The host that the text names for it.
    pub host: Option<String>,
    pub content: Content,
}

pub enum Content {
    Ports(Vec<Port>),
    Reports(PortReports),
    NvLinks(Vec<GpuLinks>),
    /// The driver's complaint that it cannot reach a GPU.
    LostGpu(String),
    Failure(Failure),
    Functions(Vec<Function>),
    Nccl(NcclSetup),
    Topology(Topology),
    Sweep(Sweep),
    Transfer(Transfer),
    Pairs(PairRates),
    /// With the hosts that took part.
    Run(Run, Vec<String>),
    /// One device's view of an Ethernet fabric.
    Neighbours(Vec<Neighbour>),
    /// A capture, a plan or a scheduler's topology.
    Listing(Listing),
    /// A fabric that a link carried.
    Saved(Capture),
}

impl Found {
    pub(crate) fn add(&mut self, format: &str, line: usize, content: Content) {
        self.add_of(None, format, line, content);
    }

    pub(crate) fn add_of(
        &mut self,
        host: Option<String>,
        format: &str,
        line: usize,
        content: Content,
    ) {
        self.things.push(Thing { format: format.to_owned(), line, host, content });
    }

    pub(crate) fn add_listing(&mut self, listing: Result<Listing, Problem>) {
        match listing {
            Ok(listing) => {
                let line = listing.units.first().map_or(1, |unit| unit.line);
                self.add(listing.format.name(), line, Content::Listing(listing));
            }
            Err(problem) => self.problems.push(problem),
        }
    }

    pub(crate) fn add_failure(&mut self, stream: &Stream, line: usize, says: &str) {
        let failure = Failure { command: stream.command.clone(), says: says.to_owned() };
        self.add_of(stream.host.clone(), "failed-command", line, Content::Failure(failure));
    }

    /// Notes a line that its format has no place for. The first few are enough.
    pub(crate) fn stumble(&mut self, line: usize, text: &str, what: &str) {
        const MOST: usize = 3;
        if self.problems.len() < MOST {
            let message = format!("{} is not {what}", fabricalc_model::show::quoted(text));
            self.problems.push(Problem::at(line, message));
        }
    }
}

impl Content {
    /// Whether it tells of the host that printed it, and not of a whole fabric or job.
    pub fn is_local(&self) -> bool {
        match self {
            Self::Reports(reports) => reports.is_local(),
            Self::Pairs(_) | Self::Run(..) | Self::Listing(_) | Self::Saved(_) => false,
            _ => true,
        }
    }
}
