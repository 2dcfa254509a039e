//! All the benchmark runs that were given, judged together.

use std::collections::HashMap;

use fabricalc_formats::benchmark::run::Run;
use fabricalc_model::finding::{Findings, Level};
use fabricalc_model::show;

use super::cliff::Cliff;
use super::judge::{Judged, Verdict};
use crate::case::{Case, Notes, yardstick};
use crate::check::Check;
use crate::codes::Code;
use crate::coverage::Status;
use crate::evidence::Seen;
use crate::symptom::{Area, MANY, Role, Symptom};

/// One node's run is slow under this share of the same run on the best like nodes.
const SLOW_NODE: f64 = 0.85;
/// Smaller messages vary too much for that.
const LEAST_COMPARED_BYTES: f64 = (64 << 20) as f64;

pub struct Benchmark {
    /// At least one.
    pub runs: Vec<Judged>,
    /// The place of the first run with the worst verdict.
    pub worst: usize,
    pub cliff: Option<Cliff>,
}

type Logged = Seen<(Run, Vec<String>)>;

impl Benchmark {
    /// `None` if the evidence has no run.
    pub fn new(case: &Case, notes: &mut Notes) -> Option<Self> {
        let logs = &case.evidence.runs;
        let judge = |seen: &Logged| {
            let mut findings = Findings::default();
            (
                Judged::new(
                    &seen.what.0,
                    &case.evidence.files[seen.source.file],
                    &case.hints,
                    &mut findings,
                ),
                findings,
            )
        };
        let (mut runs, findings): (Vec<Judged>, Vec<Findings>) = logs.iter().map(judge).unzip();
        let is_excused = excuse_few_pairs(&mut runs);
        for (nth, findings) in findings.into_iter().enumerate().filter(|&(nth, _)| !is_excused[nth])
        {
            let place = if logs.len() > 1 { format!("Run {}", nth + 1) } else { String::new() };
            note(&runs[nth], &logs[nth], &place, findings, notes);
        }
        compare_nodes(&runs, logs, notes);
        let verdict = runs.iter().map(|run| run.verdict).max()?;
        // Of equals, the one that got furthest has the most to say.
        let largest = |run: &Judged| run.curve.last().map_or(0, |&(bytes, _)| bytes as u64);
        let worst = (0..runs.len())
            .rev()
            .filter(|&nth| runs[nth].verdict == verdict)
            .max_by_key(|&nth| largest(&runs[nth]))?;
        let cliff = Cliff::find(&runs)
            .filter(|cliff| cliff.saturation_pairs.is_none() || verdict != Verdict::AsExpected);
        if let Some(warning) = cliff.as_ref().and_then(Cliff::warning) {
            notes.add(
                Symptom::warning(Code::Cliff, Check::Collectives, warning).seen(logs[worst].source),
            );
        }
        Some(Self { cliff, runs, worst })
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

/// A few processes may not fill a NIC, so they are not slow if more of them do. Returns which runs
/// that excuses.
fn excuse_few_pairs(runs: &mut [Judged]) -> Vec<bool> {
    let passed = runs
        .iter()
        .filter(|run| run.verdict == Verdict::AsExpected)
        .filter_map(|run| run.pairs)
        .max();
    let excuse = |run: &mut Judged| {
        let is_excused = run.verdict == Verdict::Slow && run.pairs.is_some() && run.pairs < passed;
        if is_excused {
            (run.verdict, run.causes) = (Verdict::AsExpected, Default::default());
        }
        is_excused
    };
    runs.iter_mut().map(excuse).collect()
}

/// A run in one node is that node's. Any other may be slow for any of its hosts, and names none.
fn note(run: &Judged, seen: &Logged, place: &str, findings: Findings, notes: &mut Notes) {
    let hosts = &seen.what.1;
    let own = hosts.first().filter(|_| hosts.len() == 1).map(String::as_str);
    match run.verdict {
        Verdict::CannotJudge => notes.coverage.doubt(own, Check::Collectives, &run.doubt()),
        Verdict::AsExpected if !hosts.is_empty() => {
            for host in hosts {
                notes.passed(host, Check::Collectives);
            }
        }
        _ => notes.coverage.mark(own, Check::Collectives, Status::Passed),
    }
    for finding in findings.0 {
        let Some(code) = Code::of(&finding).filter(|_| finding.level != Level::Info) else {
            notes.keep(finding);
            continue;
        };
        let mut symptom = Symptom::new(finding.level, code, Check::Collectives, finding.message)
            .seen(seen.source);
        symptom = match own {
            Some(host) => symptom.on(host, ""),
            None => symptom.at(place),
        };
        if matches!(
            code,
            Code::Slow
                | Code::LogShows
                | Code::Incomplete
                | Code::Aborted
                | Code::OnTheLowSide
                | Code::Uneven
        ) {
            let area = if own.is_some() { Area::ScaleUp } else { Area::Either };
            symptom = symptom
                .acting_as(Role::Effect(area, hosts.clone()))
                .tied_to(format!("the run at {:?} {place}", seen.source));
            if let Some(cause) = run.causes.likeliest() {
                symptom = symptom
                    .mended_by(format!("To confirm: {}.", cause.confirm.replace("  # ", " — ")));
            }
        }
        notes.add(match code {
            Code::Slow => symptom.gathered_as(MANY, "These runs are slow."),
            _ => symptom.gathered(2),
        });
    }
}

/// The model allows a node much room, and its like allow less.
fn compare_nodes(runs: &[Judged], logs: &[Logged], notes: &mut Notes) {
    let mut alike = HashMap::<_, Vec<(&Logged, f64)>>::new();
    for (judged, seen) in runs
        .iter()
        .zip(logs)
        .filter(|(judged, seen)| seen.what.1.len() == 1 && judged.verdict < Verdict::Slow)
    {
        if let Some(&(bytes, seconds)) =
            judged.curve.last().filter(|last| last.0 >= LEAST_COMPARED_BYTES)
        {
            let run = &seen.what.0;
            let key = (
                run.collective.map(|own| own as u8),
                run.ranks,
                run.gpu.map(|gpu| gpu.name),
                bytes as u64,
            );
            alike.entry(key).or_default().push((seen, 1.0 / seconds));
        }
    }
    for like in alike.values() {
        let best = yardstick(like.iter().map(|own| own.1)).unwrap_or(0.0);
        for (seen, rate) in like.iter().filter(|own| {
            own.1 < SLOW_NODE * best && like.iter().any(|other| other.0.what.1 != own.0.what.1)
        }) {
            let what =
                format!("Its run reaches {} of the best like nodes'.", show::percent(rate / best));
            let symptom = Symptom::warning(Code::SlowHost, Check::Collectives, what)
                .on(&seen.what.1[0], "")
                .seen(seen.source);
            notes.add(
                symptom
                    .mended_by(Code::Suspect.action())
                    .effect(Area::ScaleUp)
                    .gathered_as(MANY, "Their runs are slower than the best like nodes'."),
            );
        }
    }
}
