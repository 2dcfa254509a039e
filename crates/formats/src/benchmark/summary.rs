//! A run in the short, anonymous form that links carry. Links last, so its words never change.

use std::fmt::Write;

use fabricalc_model::collective::{Collective, Transport};

use super::devices::GPUS;
use super::{Format, Row, Run, after, count, number};

pub const TITLE: &str = "benchmark-run";

pub const COLLECTIVES: &[(Collective, &str)] = &[
    (Collective::AllReduce, "all_reduce"),
    (Collective::AllGather, "all_gather"),
    (Collective::ReduceScatter, "reduce_scatter"),
    (Collective::AllToAll, "alltoall"),
    (Collective::Broadcast, "broadcast"),
    (Collective::Reduce, "reduce"),
    (Collective::SendRecv, "sendrecv"),
];

const NETWORKS: &[(Transport, &str)] = &[
    (Transport::InfiniBand, "infiniband"),
    (Transport::Roce, "roce"),
    (Transport::Efa, "efa"),
    (Transport::Tcpxo, "tcpxo"),
    (Transport::Slingshot, "slingshot"),
    (Transport::NvLink, "nvlink"),
];

const FORMATS: [Format; 5] =
    [Format::NcclTests, Format::RcclTests, Format::NcclTestsJson, Format::OsuPairs, Format::OsuAllReduce];

/// Text that [`super::read`] turns into the same run.
pub fn write(run: &Run) -> String {
    let mut text = format!("{TITLE} {} clues {} unread {}", run.format.name(), run.clues, run.unread_rows);
    for (key, count) in [("ranks", run.ranks), ("nodes", run.nodes), ("nics", run.nics_used), ("pairs", run.pairs)] {
        if let Some(count) = count {
            let _ = write!(text, " {key} {count}");
        }
    }
    let names = [name(COLLECTIVES, run.collective), name(GPUS, run.gpu), name(NETWORKS, run.network)];
    let _ = writeln!(text, " {}", names.join(" "));
    for row in &run.rows {
        let Row { bytes, microseconds, busbw_gbs, in_place_microseconds, wrong } = row;
        let _ = writeln!(text, "{bytes} {microseconds} {busbw_gbs} {in_place_microseconds} {wrong}");
    }
    text
}

fn name<T: Copy + PartialEq>(names: &[(T, &'static str)], value: Option<T>) -> &'static str {
    names.iter().find(|known| Some(known.0) == value).map_or("-", |known| known.1)
}

fn named<T: Copy>(names: &[(T, &str)], words: &[&str]) -> Option<T> {
    names.iter().find(|known| words.contains(&known.1)).map(|known| known.0)
}

pub fn run(words: &[&str]) -> Run {
    let stated = |key: &str| count(after(words, key)?);
    Run {
        format: FORMATS.into_iter().find(|format| words.contains(&format.name())).unwrap_or_default(),
        collective: named(COLLECTIVES, words),
        ranks: stated("ranks"),
        nodes: stated("nodes"),
        gpu: named(GPUS, words),
        network: named(NETWORKS, words),
        nics_used: stated("nics"),
        pairs: stated("pairs"),
        unread_rows: stated("unread").unwrap_or(0),
        clues: stated("clues").unwrap_or(0),
        rows: Vec::new(),
    }
}

pub fn row(words: &[&str]) -> Option<Row> {
    let value = |at: usize| number(words.get(at)?);
    let bytes = value(0)? as u64;
    let time = |at: usize| value(at).filter(|&time| time >= 1e-12 || bytes == 0);
    Some(Row { bytes, microseconds: time(1)?, busbw_gbs: value(2)?, in_place_microseconds: time(3)?, wrong: value(4)? })
}
