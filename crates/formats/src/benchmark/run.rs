//! One run of a benchmark, whichever program printed it.

use std::collections::BTreeSet;

use fabricalc_model::collective::{Collective, Transport};
use fabricalc_model::gpu::Gpu;

pub const MOST_RUNS: usize = 256;
pub(super) const MOST_RANKS: u32 = 1 << 24;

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
        match self {
            Self::NcclTests => "nccl-tests",
            Self::RcclTests => "rccl-tests",
            Self::NcclTestsJson => "nccl-tests-json",
            Self::OsuPairs => "osu_mbw_mr",
            Self::OsuAllReduce => "osu_allreduce",
        }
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
    pub transport: Option<Transport>,
    /// The fewest NICs that NCCL listed on any node.
    pub nics_used: Option<u32>,
    /// Pairs of processes, in `osu_mbw_mr`.
    pub pairs: Option<u32>,
    /// Lines that start like rows and could not be read, or only by half.
    pub unread_rows: u32,
    pub(crate) clues: BTreeSet<Clue>,
    /// At least one, in the order of the log.
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub bytes: u64,
    /// Out of place, where the log has that. In `osu_mbw_mr` it is the time between messages, over
    /// all pairs.
    pub microseconds: f64,
    /// As printed beside that time; in `osu_mbw_mr`, the sum over all pairs. `osu_allreduce` has 0.
    pub busbw_gbs: f64,
    /// The same as `microseconds` where the log has one time.
    pub in_place_microseconds: f64,
    /// Wrong values, in the worse half.
    pub wrong: f64,
}

/// Something that the lines around a table give away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clue {
    /// The log names its collective.
    Named,
    /// It names one that the model does not have.
    OtherCollective,
    /// The footer reports wrong values.
    Failed,
    Aborted,
    /// Several processes each took themselves for rank 0.
    WithoutMpi,
    /// The GPU is a PCIe card, without the scale-up links of its namesake.
    PcieCard,
    SocketsChosen,
    SocketsUsed,
    NoRdmaDevice,
    NicsChosen,
    GpuDirectOn,
    GpuDirectOff,
    NvlsOff,
    PeerToPeerOff,
    AlgorithmChosen,
    /// The values were compared with the right ones.
    Validated,
}

impl Run {
    pub fn has(&self, clue: Clue) -> bool {
        self.clues.contains(&clue)
    }

    pub(super) fn note(&mut self, clue: Clue) {
        self.clues.insert(clue);
    }

    pub fn peak_busbw_gbs(&self) -> f64 {
        self.rows.iter().fold(0.0, |peak, row| row.busbw_gbs.max(peak))
    }

    /// Bytes and seconds, by rising size and without size 0. Each size has its best time, as one
    /// half of a row can spike alone.
    pub fn curve(&self) -> Vec<(f64, f64)> {
        let mut sizes: Vec<u64> =
            self.rows.iter().map(|row| row.bytes).filter(|&bytes| bytes > 0).collect();
        sizes.sort_unstable();
        sizes.dedup();
        let mut curve: Vec<(f64, f64)> =
            sizes.iter().map(|&bytes| (bytes as f64, f64::MAX)).collect();
        for row in &self.rows {
            if let Ok(at) = sizes.binary_search(&row.bytes) {
                curve[at].1 =
                    curve[at].1.min(row.microseconds.min(row.in_place_microseconds) * 1e-6);
            }
        }
        curve
    }
}
