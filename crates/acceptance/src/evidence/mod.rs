//! What users' files told, whatever they hold, with each fact tied to its host, its file and its
//! line.

pub mod fabrics;
pub mod gather;
mod identity;
pub mod machines;
pub mod order;
mod paths;
mod seen;

use std::collections::HashSet;

use fabricalc_formats::benchmark::run::Run;
use fabricalc_formats::node::sweep::Sweep;
use fabricalc_formats::node::topology::Topology;
use fabricalc_formats::observed::{
    Failure, Function, GpuLinks, NcclSetup, PairRates, Port, PortReports, Transfer,
};
use fabricalc_formats::problem::Problem;
use serde::Serialize;

use self::fabrics::{Fabric, Fabrics};
pub use self::seen::{Seen, Source};

#[derive(Default)]
pub struct Evidence {
    /// The files' paths, without the folders that they all share.
    pub files: Vec<String>,
    pub recognised: Vec<Recognised>,
    /// What could not be read, each with the place of its file.
    pub problems: Vec<(usize, Problem)>,
    /// The hosts that nothing names. They are called after their files, or nothing if there is one.
    pub unnamed: HashSet<String>,
    pub ports: Vec<Seen<Vec<Port>>>,
    pub reports: Vec<Seen<PortReports>>,
    pub nvlinks: Vec<Seen<Vec<GpuLinks>>>,
    pub lost_gpus: Vec<Seen<String>>,
    pub failures: Vec<Seen<Failure>>,
    pub functions: Vec<Seen<Vec<Function>>>,
    pub nccl: Vec<Seen<NcclSetup>>,
    pub topologies: Vec<Seen<Topology>>,
    pub sweeps: Vec<Seen<Sweep>>,
    pub transfers: Vec<Seen<Transfer>>,
    pub pairs: Vec<Seen<PairRates>>,
    /// Each with the hosts that took part.
    pub runs: Vec<Seen<(Run, Vec<String>)>>,
    pub fabrics: Fabrics,
}

#[derive(Clone, Serialize)]
pub struct Recognised {
    pub name: String,
    pub format: String,
    pub host: Option<String>,
}

impl Evidence {
    pub fn is_empty(&self) -> bool {
        self.recognised.is_empty()
    }

    /// Whether there is anything besides fabrics, the insides of nodes and benchmarks' logs.
    pub fn has_hosts_facts(&self) -> bool {
        let logs: HashSet<usize> = self.runs.iter().map(|run| run.source.file).collect();
        let counts = [
            self.ports.len(),
            self.reports.len(),
            self.nvlinks.len(),
            self.lost_gpus.len(),
            self.failures.len(),
            self.functions.len(),
            self.transfers.len(),
            self.pairs.len(),
        ];
        counts.iter().any(|&count| count > 0)
            || self.nccl.iter().any(|own| !logs.contains(&own.source.file))
    }

    /// Whether the stored forms, which have no names, keep all that is judged.
    pub fn is_anonymous_alike(&self) -> bool {
        let Fabrics { captured, plans, schedules, one_sided } = &self.fabrics;
        let mut fabrics = captured.iter().chain(plans).chain(schedules);
        let is_plain =
            fabrics.next().is_none_or(Fabric::is_anonymous_alike) && fabrics.next().is_none();
        is_plain && one_sided.is_empty() && self.problems.is_empty() && !self.has_hosts_facts()
    }
}
