//! A benchmark run as text: a line of what its log said, then a line for each row.

use std::fmt::Write;

use fabricalc_catalogue::gpus;
use fabricalc_model::choice::Choice;

use crate::benchmark::run::{Clue, Format, Row, Run};
use crate::benchmark::words::{after, count, number};

const TITLE: &str = "benchmark-run";

const FORMATS: [(&str, Format); 5] = [
    ("nccl-tests", Format::NcclTests),
    ("rccl-tests", Format::RcclTests),
    ("nccl-tests-json", Format::NcclTestsJson),
    ("osu_mbw_mr", Format::OsuPairs),
    ("osu_allreduce", Format::OsuAllReduce),
];

/// Each is stored as the bit of its place here, so a new one goes at the end.
const CLUES: [Clue; 19] = [
    Clue::Named,
    Clue::OtherCollective,
    Clue::Failed,
    Clue::Aborted,
    Clue::WithoutMpi,
    Clue::PcieCard,
    Clue::SocketsChosen,
    Clue::SocketsUsed,
    Clue::NoRdmaDevice,
    Clue::NicsChosen,
    Clue::GpuDirectOn,
    Clue::GpuDirectOff,
    Clue::NvlsOff,
    Clue::PeerToPeerOff,
    Clue::AlgorithmChosen,
    Clue::Validated,
    Clue::Unfinished,
    Clue::OtherGpu,
    Clue::Inconsistent,
];

/// The collective, the GPU and the transport are spelled as the inputs spell them, which is just as
/// lasting.
pub fn write(run: &Run) -> String {
    let format = FORMATS
        .iter()
        .find(|(_, format)| *format == run.format)
        .expect("every format has a word")
        .0;
    let clues: u32 = (0..).zip(CLUES).map(|(bit, clue)| u32::from(run.has(clue)) << bit).sum();
    let mut text = format!("{TITLE} {format} clues {clues} unread {}", run.unread_rows);
    for (key, count) in
        [("ranks", run.ranks), ("nodes", run.nodes), ("nics", run.nics_used), ("pairs", run.pairs)]
    {
        if let Some(count) = count {
            _ = write!(text, " {key} {count}");
        }
    }
    let names = [
        run.collective.map(Choice::name),
        run.gpu.map(|gpu| gpu.name),
        run.transport.map(Choice::name),
    ];
    _ = writeln!(text, " {}", names.map(|name| name.unwrap_or("-")).join(" "));
    for row in &run.rows {
        let Row { bytes, microseconds, busbw_gbs, in_place_microseconds, wrong } = row;
        _ = writeln!(text, "{bytes} {microseconds} {busbw_gbs} {in_place_microseconds} {wrong}");
    }
    text
}

/// `None` if the text is damaged.
pub fn read(text: &str) -> Option<Vec<Run>> {
    let mut runs = Vec::new();
    for line in text.lines() {
        let words: Vec<&str> = line.split_ascii_whitespace().collect();
        if words.first() == Some(&TITLE) {
            runs.push(heading(&words)?);
        } else {
            runs.last_mut()?.rows.push(row(&words)?);
        }
    }
    runs.iter().all(|run| !run.rows.is_empty() || run.has(Clue::Unfinished)).then_some(runs)
}

fn heading(words: &[&str]) -> Option<Run> {
    let stated = |key: &str| count(after(words, key)?);
    let clues = stated("clues").unwrap_or(0);
    Some(Run {
        format: FORMATS.iter().find(|(word, _)| words.contains(word))?.1,
        collective: words.iter().find_map(|word| Choice::named(word)),
        ranks: stated("ranks"),
        nodes: stated("nodes"),
        gpu: words.iter().find_map(|word| gpus::named(word)),
        transport: words.iter().find_map(|word| Choice::named(word)),
        nics_used: stated("nics"),
        pairs: stated("pairs"),
        unread_rows: stated("unread").unwrap_or(0),
        clues: (0..)
            .zip(CLUES)
            .filter(|(bit, _)| clues >> bit & 1 == 1)
            .map(|(_, clue)| clue)
            .collect(),
        rows: Vec::new(),
    })
}

fn row(words: &[&str]) -> Option<Row> {
    let value = |at: usize| number(words.get(at)?);
    let bytes = value(0)? as u64;
    let time = |at: usize| value(at).filter(|&time| time >= 1e-12 || bytes == 0);
    Some(Row {
        bytes,
        microseconds: time(1)?,
        busbw_gbs: value(2)?,
        in_place_microseconds: time(3)?,
        wrong: value(4)?,
    })
}
