//! Benchmark logs: nccl-tests and rccl-tests, as text or JSON, and OSU's `osu_mbw_mr` and `osu_allreduce`.

mod clue;
mod devices;
mod json;
mod log;
mod row;
mod summary;

pub use clue::Clue;
use fabricalc_model::collective::{Collective, Gpu, Transport};
pub use summary::write;

use crate::Problem;

pub const MOST_RUNS: usize = 256;
const MOST_RANKS: u32 = 1 << 24;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    #[default]
    NcclTests,
    RcclTests,
    NcclTestsJson,
    OsuPairs,
    OsuAllReduce,
}

impl Format {
    pub fn name(self) -> &'static str {
        ["nccl-tests", "rccl-tests", "nccl-tests-json", "osu_mbw_mr", "osu_allreduce"][self as usize]
    }

    pub fn is_osu(self) -> bool {
        matches!(self, Self::OsuPairs | Self::OsuAllReduce)
    }
}

/// One table, and what the lines around it say. It holds nothing that identifies a machine.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub format: Format,
    /// Named by the log, or else the only one that fits its columns.
    pub collective: Option<Collective>,
    pub ranks: Option<u32>,
    pub nodes: Option<u32>,
    pub gpu: Option<Gpu>,
    pub network: Option<Transport>,
    /// The fewest NICs that NCCL listed on any node.
    pub nics_used: Option<u32>,
    /// Pairs of processes, in `osu_mbw_mr`.
    pub pairs: Option<u32>,
    /// Lines that start like rows and could not be read, or only by half.
    pub unread_rows: u32,
    clues: u32,
    /// At least one, in the order of the log.
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub bytes: u64,
    /// Out of place, where the log has that. In `osu_mbw_mr` it is the time between messages, over all pairs.
    pub microseconds: f64,
    /// As printed beside that time; in `osu_mbw_mr`, the sum over all pairs. `osu_allreduce` has 0.
    pub busbw_gbs: f64,
    /// The same as `microseconds` where the log has one time.
    pub in_place_microseconds: f64,
    /// Wrong values, in the worse half.
    pub wrong: f64,
}

impl Run {
    pub fn has(&self, clue: Clue) -> bool {
        self.clues & 1 << clue as u32 != 0
    }

    fn note(&mut self, clue: Clue) {
        self.clues |= 1 << clue as u32;
    }

    pub fn peak_busbw_gbs(&self) -> f64 {
        self.rows.iter().fold(0.0, |peak, row| row.busbw_gbs.max(peak))
    }

    /// Bytes and seconds, by rising size and without size 0. Each size has its best time, as one half of a row can
    /// spike alone.
    pub fn curve(&self) -> Vec<(f64, f64)> {
        let mut sizes: Vec<u64> = self.rows.iter().map(|row| row.bytes).filter(|&bytes| bytes > 0).collect();
        sizes.sort_unstable();
        sizes.dedup();
        let mut curve: Vec<(f64, f64)> = sizes.iter().map(|&bytes| (bytes as f64, f64::MAX)).collect();
        for row in &self.rows {
            if let Ok(at) = sizes.binary_search(&row.bytes) {
                curve[at].1 = curve[at].1.min(row.microseconds.min(row.in_place_microseconds) * 1e-6);
            }
        }
        curve
    }
}

/// Every run in the text, which has none if it is not a benchmark log.
pub fn read(text: &str) -> Result<Vec<Run>, Problem> {
    let mut runs = log::read(text)?;
    if text.contains("\"bus_bw\"") {
        for document in crate::json::documents(text).into_iter().take(MOST_RUNS + 1) {
            let document = document?;
            if document.get("results").is_some() {
                runs.push(json::read(&document)?);
            }
        }
    }
    Ok(runs)
}

/// The collective that a program such as `./build/all_reduce_perf` runs.
fn collective_of(program: &str) -> Option<Collective> {
    let name = program.rsplit('/').next()?.split("_perf").next()?;
    summary::COLLECTIVES.iter().find(|known| known.1 == name).map(|known| known.0)
}

/// A number that a benchmark could have printed.
fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number| (0.0..1e18).contains(number))
}

fn count(word: &str) -> Option<u32> {
    word.parse().ok().filter(|count| (1..=MOST_RANKS).contains(count))
}

/// The word that follows `key`.
fn after<'a>(words: &[&'a str], key: &str) -> Option<&'a str> {
    words.get(words.iter().position(|word| *word == key)? + 1).copied()
}

#[cfg(test)]
mod tests;
