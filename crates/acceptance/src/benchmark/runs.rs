//! All the benchmark runs that were given, judged together.

use fabricalc_model::finding::Findings;

use super::cliff::Cliff;
use super::hardware::Hints;
use super::judge::Judged;
use crate::evidence::Evidence;

pub struct Benchmark {
    /// At least one.
    pub runs: Vec<Judged>,
    /// The place of the first run with the worst verdict.
    pub worst: usize,
    pub cliff: Option<Cliff>,
}

impl Benchmark {
    /// `None` if the evidence has no run.
    pub fn new(evidence: &Evidence, hints: &Hints, findings: &mut Findings) -> Option<Self> {
        let is_alone = evidence.run_files.len() == 1;
        let mut runs = Vec::new();
        for (run, file) in evidence.contents.runs.iter().zip(&evidence.run_files) {
            let mut own = Findings::default();
            runs.push(Judged::new(run, file, hints, is_alone, &mut own));
            let prefix = if is_alone { String::new() } else { format!("Run {}: ", runs.len()) };
            findings.absorb(&prefix, own);
        }
        let verdict = runs.iter().map(|run| run.verdict).max()?;
        let worst = runs.iter().position(|run| run.verdict == verdict)?;
        Some(Self { cliff: Cliff::find(&runs, findings), runs, worst })
    }

    pub fn worst_run(&self) -> &Judged {
        &self.runs[self.worst]
    }

    pub fn rows(&self) -> usize {
        self.runs.iter().map(|run| run.rows).sum()
    }

    pub fn peak_busbw_gbs(&self) -> Option<f64> {
        self.runs.iter().filter_map(|run| run.peak_busbw_gbs).reduce(f64::max)
    }
}
