//! The part of `check` that judges benchmark logs: the verdict on each run, and why a slow one is slow.

mod causes;
mod fit;
mod hardware;
mod judge;
mod pairs;
mod view;

use fabricalc_formats::benchmark::Run;
use serde::Serialize;

pub use self::hardware::Hints;
use self::judge::Judged;
use self::pairs::Cliff;
use crate::report::Basis;
use crate::tool::Job;

/// An invented log of a job that uses one NIC of its eight. [`Hints::with_sample`] describes its hardware.
pub const SAMPLE: &str = include_str!("sample.txt");

/// Over all runs: their rows, the highest peak, and the verdict and causes of the worst.
#[derive(Serialize)]
pub struct Benchmark {
    format: &'static str,
    rows: usize,
    peak_busbw_gbs: Option<f64>,
    verdict: &'static str,
    causes: Vec<&'static str>,
    cliff: Option<Cliff>,
    runs: Vec<Judged>,
    #[serde(skip)]
    worst: usize,
}

impl Benchmark {
    /// Each run comes with the name of its file.
    pub fn new(logs: &[(String, Run)], hints: &Hints, job: &mut Job) -> Option<Self> {
        let mut runs: Vec<Judged> = Vec::new();
        let (mut worst, mut rows, mut peak_busbw_gbs) = (0, 0, None::<f64>);
        for (i, (file, run)) in logs.iter().enumerate() {
            let before = job.findings.len();
            let judged = Judged::new(run, file, hints, logs.len() == 1, job);
            for finding in job.findings[before..].iter_mut().filter(|_| logs.len() > 1) {
                finding.message = format!("Run {}: {}", i + 1, finding.message);
            }
            rows += judged.rows;
            peak_busbw_gbs = judged.peak_busbw_gbs.map(|own| own.max(peak_busbw_gbs.unwrap_or(0.0))).or(peak_busbw_gbs);
            runs.push(judged);
            if runs[i].outcome > runs[worst].outcome {
                worst = i;
            }
        }
        let shown = runs.get(worst)?;
        Some(Self {
            format: shown.format,
            rows,
            peak_busbw_gbs,
            verdict: shown.verdict,
            causes: shown.causes.iter().map(|cause| cause.cause).collect(),
            cliff: Cliff::find(&runs, job),
            runs,
            worst,
        })
    }

    /// `path` starts with `benchmark`.
    pub fn basis(path: &str) -> Basis {
        match path.split_once('.').map(|(_, field)| field) {
            Some("peak_busbw_gbs" | "cliff") => Basis::Measured,
            Some("verdict" | "causes" | "runs") => Basis::Modelled,
            _ => Basis::Read,
        }
    }
}
