//! What every rule is given, and what it adds to.

use fabricalc_fabric::graph::Graph;
use fabricalc_model::finding::{Finding, Findings, Level};
use fabricalc_model::gpu::Gpu;
use fabricalc_model::units::Gbps;

use crate::atlas::Atlas;
use crate::benchmark::hardware::Hints;
use crate::check::Check;
use crate::codes::Code;
use crate::coverage::{Coverage, Status};
use crate::evidence::Evidence;
use crate::symptom::Symptom;

pub struct Case<'a> {
    pub evidence: &'a Evidence,
    pub atlas: Atlas,
    /// What the user says was ordered.
    pub hints: Hints<'a>,
    /// The design's wiring, where there is a fabric to hold to it.
    pub designed: Option<&'a Graph>,
}

#[derive(Default)]
pub struct Notes {
    pub symptoms: Vec<Symptom>,
    pub coverage: Coverage,
    /// What is worth saying, and is no trouble.
    pub remarks: Findings,
}

impl Case<'_> {
    pub fn nics_per_node(&self) -> Option<usize> {
        let designed = self.hints.design.map(|design| design.hardware().nics_per_node);
        self.hints.nics_per_node.or(designed).map(|nics| nics.ceil() as usize)
    }

    pub fn nic_rate(&self) -> Option<Gbps> {
        self.hints.nic_rate.or(self.hints.design.map(|design| design.hardware().nic_rate))
    }

    pub fn gpus_per_node(&self) -> Option<usize> {
        let designed = self.hints.design.map(|design| design.hardware().gpus_per_node);
        self.unless_of_a_run(self.hints.gpus_per_node).or(designed).map(|gpus| gpus as usize)
    }

    pub fn nodes(&self) -> Option<usize> {
        let designed = self.hints.design.map(|design| design.hardware().nodes);
        designed.or(self.unless_of_a_run(self.hints.nodes)).map(|nodes| nodes as usize)
    }

    pub fn gpu(&self) -> Option<Gpu> {
        self.hints.gpu.or(self.hints.design.map(|design| design.hardware().gpu))
    }

    /// Whether the GPUs were ordered with the scale-up links of their datasheet.
    pub fn expects_direct_links(&self) -> bool {
        let designed = self.hints.design.and_then(|design| design.hardware().custom_scale_up);
        self.gpu().is_some_and(|gpu| !gpu.is_card) && self.hints.scale_up.or(designed).is_none()
    }

    /// Beside a benchmark's log, a count is of its ranks and says nothing of the machine.
    fn unless_of_a_run(&self, count: Option<u32>) -> Option<u32> {
        count.filter(|_| self.evidence.runs.is_empty())
    }
}

impl Notes {
    pub fn add(&mut self, symptom: Symptom) {
        self.symptoms.push(symptom);
    }

    /// Says that a check was made. Any symptom or doubt of it outweighs this.
    pub fn passed(&mut self, host: &str, check: Check) {
        self.coverage.mark(Some(host), check, Status::Passed);
    }

    pub fn doubt(&mut self, host: &str, check: Check, why: &str) {
        self.coverage.doubt(Some(host), check, why);
    }

    /// The same words are kept once, however many hosts give rise to them.
    pub fn remark(&mut self, code: Code, message: impl AsRef<str>) {
        self.keep(Finding::new(Level::Info, code, message));
    }

    pub fn keep(&mut self, remark: Finding) {
        const MOST: usize = 40;
        if self.remarks.0.len() < MOST && !self.remarks.0.contains(&remark) {
            self.remarks.0.push(remark);
        }
    }
}

/// The best value that at least a tenth of them reach. Nothing runs above its rating, so most may
/// be slow and still not be the yardstick, while one newer part is not.
pub fn yardstick(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut falling: Vec<f64> = values.into_iter().collect();
    falling.sort_unstable_by(|a, b| b.total_cmp(a));
    falling.get(falling.len().saturating_sub(1) / 10).copied()
}
