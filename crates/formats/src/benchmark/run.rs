//! One run of a benchmark, whichever program printed it.

use std::collections::BTreeSet;

use fabricalc_model::collective::{Collective, Transport};
use fabricalc_model::gpu::Gpu;

pub const MOST_RUNS: usize = 25_000;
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
    /// In the order of the log. Only an unfinished run has none.
    pub rows: Vec<Row>,
}

/// A run, and where it is from.
#[derive(Clone, Debug, PartialEq)]
pub struct Logged {
    pub run: Run,
    pub line: usize,
    /// Those that its list of ranks names.
    pub hosts: Vec<String>,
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
    /// It has no rows, or they stop before the size that its header promises.
    Unfinished,
    /// The log names a GPU that the catalogue does not have.
    OtherGpu,
    /// Some rows' times and rates disagree, so their columns may have been mistaken.
    Inconsistent,
}

impl Logged {
    /// Whether the next is of the same program on the same ranks, at a larger size.
    pub(super) fn is_continued_by(&self, next: &Self) -> bool {
        let (own, other) = (&self.run, &next.run);
        let sizes = own.rows.last().zip(other.rows.first());
        self.hosts == next.hosts
            && own.ranks.zip(other.ranks).is_some_and(|(own, other)| own == other)
            && own.collective.zip(other.collective).is_none_or(|(own, other)| own == other)
            && sizes.is_some_and(|(last, first)| last.bytes < first.bytes)
    }
}

impl Run {
    pub fn has(&self, clue: Clue) -> bool {
        self.clues.contains(&clue)
    }

    pub(super) fn note(&mut self, clue: Clue) {
        self.clues.insert(clue);
    }

    /// For a log that names its program. `None` is one that the model does not have.
    pub(super) fn name(&mut self, collective: Option<Collective>) {
        self.collective = collective;
        self.note(Clue::Named);
        if collective.is_none() {
            self.note(Clue::OtherCollective);
        }
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.collective = more.collective.or(self.collective);
        self.unread_rows += more.unread_rows;
        self.clues.extend(more.clues);
        self.rows.extend(more.rows);
    }

    pub fn peak_busbw_gbs(&self) -> f64 {
        self.rows.iter().fold(0.0, |peak, row| row.busbw_gbs.max(peak))
    }

    /// Bytes and seconds, by rising size and without size 0. Each row counts with its better time,
    /// as one half can spike alone.
    pub fn curve(&self) -> Vec<(f64, f64)> {
        self.curve_of(|row| row.microseconds.min(row.in_place_microseconds), 0.5)
    }

    /// The same for any time of a row. Of a size's repeats, `share` are at least as quick.
    pub fn curve_of(&self, microseconds: fn(&Row) -> f64, share: f64) -> Vec<(f64, f64)> {
        let sized = self.rows.iter().filter(|row| row.bytes > 0);
        let mut times: Vec<(u64, f64)> = sized.map(|row| (row.bytes, microseconds(row))).collect();
        times.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let point = |repeats: &[(u64, f64)]| {
            let (bytes, time) = repeats[((repeats.len() - 1) as f64 * share).round() as usize];
            (bytes as f64, time * 1e-6)
        };
        times.chunk_by(|a, b| a.0 == b.0).map(point).collect()
    }
}
