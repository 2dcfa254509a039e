//! The verdict on one run.

use fabricalc_cluster::collectives::{LARGE, warn_of_two_nodes};
use fabricalc_cluster::hardware::Hardware;
use fabricalc_formats::benchmark::run::{Clue, Format, Run};
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::{Collective, Communicator, Transport};
use fabricalc_model::finding::Findings;
use fabricalc_model::show;
use fabricalc_model::units::Gbs;
use serde::Serialize;

use super::causes::Causes;
use super::fit::Fit;
use super::hardware::{Hints, Known, in_words};
use super::shape;
use super::share::share;
use crate::codes::Code;

/// A run is slow below this share of the predicted rate. Healthy runs without NVLS reach 0.77, and
/// ACS leaves 0.6.
const SLOW: f64 = 0.7;
/// Between `SLOW` and this, a run is slow only if its log shows why.
const LOW: f64 = 0.85;
/// Where the model is less sure: at middle sizes, and for sends between nodes.
const SLOW_IF_UNSURE: f64 = 0.45;
/// With small messages alone, only this much is beyond the model's error.
const SLOW_IF_SMALL: f64 = 0.2;
const SMALL: f64 = (8 << 20) as f64;
/// From this size up, a pair of processes fills its NIC.
const PAIRS_LARGE: f64 = 65_536.0;
/// Pairs that pass their links' line rate by this much did not use those links.
const ABOVE_LINE_RATE: f64 = 1.05;
/// A printed bandwidth below this has too few digits to divide by.
const LEAST_PRINTED_GBS: f64 = 0.1;

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    AsExpected,
    CannotJudge,
    Slow,
    Incomplete,
    Corrupt,
}

#[derive(Serialize)]
pub struct Judged {
    pub format: &'static str,
    collective: Option<&'static str>,
    ranks: Option<u32>,
    nodes: Option<u32>,
    pub pairs: Option<u32>,
    pub rows: usize,
    pub peak_busbw_gbs: Option<f64>,
    /// Measured over predicted rate, at the largest sizes.
    pub share_of_expected: Option<f64>,
    pub verdict: Verdict,
    pub missing: Vec<&'static str>,
    pub causes: Causes,
    pub fit: Option<Fit>,
    #[serde(skip)]
    pub file: String,
    /// The verdict in a sentence.
    #[serde(skip)]
    pub summary: String,
    /// Bytes and seconds.
    #[serde(skip)]
    pub curve: Vec<(f64, f64)>,
    #[serde(skip)]
    pub model: Option<(Communicator, Collective)>,
    /// What turns bytes ÷ time into the bandwidth that the log prints.
    #[serde(skip)]
    pub bus_factor: f64,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::AsExpected => "as expected",
            Self::CannotJudge => "cannot judge",
            Self::Slow => "slow",
            Self::Incomplete => "incomplete",
            Self::Corrupt => "corrupt",
        }
    }
}

impl Judged {
    pub(super) fn new(run: &Run, file: &str, hints: &Hints, findings: &mut Findings) -> Self {
        let (curve, peak) = (run.curve(), run.peak_busbw_gbs());
        let fastest =
            run.rows.iter().find(|row| row.busbw_gbs == peak && peak >= LEAST_PRINTED_GBS);
        let mut judged = Self {
            format: run.format.name(),
            collective: None,
            ranks: None,
            nodes: None,
            pairs: run.pairs,
            rows: run.rows.len(),
            peak_busbw_gbs: (run.format != Format::OsuAllReduce).then_some(peak),
            share_of_expected: None,
            verdict: Verdict::CannotJudge,
            missing: Vec::new(),
            causes: Causes::default(),
            fit: Fit::new(&curve).filter(|_| run.format != Format::OsuPairs),
            file: file.to_owned(),
            summary: String::new(),
            curve,
            model: None,
            bus_factor: fastest.map_or(1.0, |row| {
                row.busbw_gbs * 1e3 * row.microseconds / row.bytes.max(1) as f64
            }),
        };
        match run.format {
            Format::OsuPairs => judged.judge_pairs(run, &hints.with_design(run, findings)),
            Format::OsuAllReduce => {
                judged.summary = "This times MPI's all-reduce, which the NCCL model cannot judge; \
                                  compare it with another run."
                    .into();
            }
            _ => judged.judge_collective(run, hints.complete(run, findings), findings),
        }
        judged.judge_shape(run, findings);
        if run.has(Clue::Unfinished) || run.has(Clue::Aborted) {
            judged.judge_unfinished(run);
        }
        let wrong_rows = run.rows.iter().filter(|row| row.wrong > 0.0).count();
        if wrong_rows > 0 || run.has(Clue::Failed) {
            judged.conclude(
                Verdict::Corrupt,
                "The run gave wrong data, so its speed does not matter. Do not train on this \
                 machine."
                    .into(),
            );
            judged.causes.add_corruption(wrong_rows);
        }
        judged.note(run, findings);
        judged
    }

    /// Why it cannot be judged, in words that like runs share.
    pub(super) fn doubt(&self) -> String {
        match &self.missing[..] {
            [] => self.summary.clone(),
            missing => format!("To judge a benchmark's rate, give {}.", in_words(missing)),
        }
    }

    fn conclude(&mut self, verdict: Verdict, summary: String) {
        (self.verdict, self.summary) = (verdict, summary);
    }

    /// A pass needs the whole table to bear it out.
    fn judge_shape(&mut self, run: &Run, findings: &mut Findings) {
        if self.verdict >= Verdict::Slow || run.format.is_osu() || run.has(Clue::WithoutMpi) {
            return;
        }
        let stretch = self.model.filter(|_| self.verdict == Verdict::AsExpected).and_then(
            |(communicator, collective)| {
                shape::slow_stretch(&self.curve, &communicator, collective)
            },
        );
        match stretch.or_else(|| shape::contradiction(run, &self.curve)) {
            Some(why) if self.model.is_some() => {
                self.causes = Causes::of_uneven_run();
                self.conclude(Verdict::Slow, format!("The run is slow in part: {why}."));
            }
            Some(why) => findings.warn(Code::Uneven, format!("The run is uneven: {why}.")),
            None if self.verdict == Verdict::AsExpected && run.has(Clue::Inconsistent) => {
                let summary = "The rows' times and rates disagree. Give the log with its headings.";
                self.conclude(Verdict::CannotJudge, summary.into());
                findings.warn(Code::UnreadRows, summary);
            }
            None => {}
        }
    }

    fn judge_unfinished(&mut self, run: &Run) {
        let ending = if run.has(Clue::Aborted) { "died" } else { "hung or died" };
        let summary = match self.curve.last() {
            Some(&(largest, _)) if !run.has(Clue::Unfinished) => {
                format!("The run died after {}.", show::bytes(largest))
            }
            Some(&(largest, _)) => {
                format!("The run {ending} after {}, before its last size.", show::bytes(largest))
            }
            None => format!("The run {ending} before its first size."),
        };
        if self.verdict != Verdict::Slow {
            self.causes = Causes::of_unfinished_run(run, self.nodes != Some(1));
        }
        self.conclude(Verdict::Incomplete, summary);
    }

    fn note(&self, run: &Run, findings: &mut Findings) {
        let why = self.causes.likeliest().map(|cause| match cause.in_log {
            true => format!(" {}: {}", cause.title, cause.evidence),
            false => format!(" First suspect: {}. {}", cause.title, cause.evidence),
        });
        let message = format!("{}{}", self.summary, why.unwrap_or_default());
        match self.verdict {
            Verdict::Slow => findings.fault(Code::Slow, message),
            Verdict::Incomplete if run.has(Clue::Aborted) => findings.fault(Code::Aborted, message),
            Verdict::Incomplete => findings.fault(Code::Incomplete, message),
            Verdict::Corrupt => findings.fault(Code::Corrupt, message),
            Verdict::AsExpected | Verdict::CannotJudge => {
                for cause in self.causes.0.iter().filter(|cause| cause.in_log) {
                    findings.warn(Code::LogShows, format!("{}: {}", cause.title, cause.evidence));
                }
            }
        }

        if run.unread_rows > 0 {
            let rows = show::counted(run.unread_rows, "row");
            findings.warn(Code::UnreadRows, format!("{rows} could not be read in full."));
        }
        if !run.format.is_osu() && !run.has(Clue::Validated) && !run.rows.is_empty() {
            findings.info(
                Code::Unchecked,
                "The values were not checked, so wrong data would not show. Run once with -c 1.",
            );
        }
    }

    fn judge_collective(&mut self, run: &Run, known: Known, findings: &mut Findings) {
        self.collective = known.collective.map(Choice::name);
        (self.ranks, self.nodes) = (known.ranks, known.nodes);
        if let Some(obstacle) = self.obstacle(run) {
            self.summary = obstacle.into();
        } else if let Some((communicator, collective)) = known.communicator.zip(known.collective) {
            warn_of_two_nodes(&communicator, collective, "node", findings);
            self.judge_against(run, communicator, collective, findings);
        } else {
            self.judge_by_log(run, known);
        }
    }

    fn obstacle(&self, run: &Run) -> Option<&'static str> {
        if run.has(Clue::WithoutMpi) {
            Some("Several processes each ran alone as rank 0. Build the benchmark with MPI=1.")
        } else if run.has(Clue::OtherCollective) {
            Some("The model does not cover this collective.")
        } else if self.ranks == Some(1) {
            Some("A single rank sends nothing, so there is nothing to judge.")
        } else if self.curve.is_empty() {
            Some("Every row has size 0, so there is nothing to judge.")
        } else {
            None
        }
    }

    /// With the hardware unknown, only a fault that the log states counts.
    fn judge_by_log(&mut self, run: &Run, known: Known) {
        let is_local = known.nodes == Some(1) || known.transport == Some(Transport::NvLink);
        let peak = show::gbs(run.peak_busbw_gbs());
        self.causes = Causes::from_log(run, !is_local);
        self.missing = known.missing;
        if self.causes.is_sockets() {
            self.conclude(
                Verdict::Slow,
                format!("The run is slow: it peaks at {peak} of bus bandwidth, without RDMA."),
            );
        } else {
            let missing = in_words(&self.missing);
            self.summary =
                format!("The run peaks at {peak} of bus bandwidth. To judge that, give {missing}.");
        }
    }

    fn judge_against(
        &mut self,
        run: &Run,
        communicator: Communicator,
        collective: Collective,
        findings: &mut Findings,
    ) {
        self.model = Some((communicator, collective));
        self.bus_factor = collective.bus_factor(communicator.ranks());
        let share = share(&self.curve, &communicator, collective);
        self.share_of_expected = Some(share);
        let (largest, seconds) = self.curve[self.curve.len() - 1];
        let is_sending = matches!(collective, Collective::AllToAll | Collective::SendRecv);
        let (slow, low) = if largest < SMALL {
            (SLOW_IF_SMALL, SLOW_IF_SMALL)
        } else if largest < LARGE || is_sending && communicator.uses_network() {
            (SLOW_IF_UNSURE, SLOW)
        } else {
            (SLOW, LOW)
        };
        if share < low {
            self.causes = Causes::of_slow_run(run, &self.curve, communicator, collective);
        }
        let reach = format!(
            "reaches {} of the rate predicted for {}",
            show::percent(share),
            Hardware::from(&communicator)
        );
        // We advise a ring for two nodes, and it gets about half of what their tree does.
        let share_of_ring = communicator.candidates(collective, largest)[0].seconds / seconds;
        let is_two_nodes = communicator.nodes == 2 && communicator.uses_network();
        let is_ring =
            is_two_nodes && share < slow && share_of_ring >= LOW && !self.causes.is_stated();
        if is_ring && run.has(Clue::AlgorithmChosen) {
            self.causes = Causes::default();
            let summary =
                format!("The run is as expected of a ring, which NCCL_ALGO can force: it {reach}.");
            self.conclude(Verdict::AsExpected, summary);
        } else if is_ring {
            self.summary = format!(
                "The run {reach}. That is right for a ring and slow for a tree; four nodes would \
                 tell."
            );
        } else if share < slow || self.causes.is_stated() {
            self.conclude(Verdict::Slow, format!("The run is slow: it {reach}."));
        } else if largest < SMALL {
            let size = show::bytes(largest);
            self.summary =
                format!("The run stops at {size}, too small to show bandwidth. Run it with -e 8G.");
        } else if share > 1.0 / slow.max(SLOW_IF_UNSURE) {
            self.summary = format!("The run {reach}, which that hardware cannot do.");
            let message = "The run is much faster than this hardware allows, so the hardware \
                           given or the log is wrong.";
            findings.warn(Code::AboveExpected, message);
        } else {
            self.conclude(Verdict::AsExpected, format!("The run is as expected: it {reach}."));
            if share < low {
                findings.warn(
                    Code::OnTheLowSide,
                    "The run is on the low side, though not by enough to call it a fault.",
                );
            }
        }
    }

    /// In `osu_mbw_mr` half of the nodes send, at their NICs' line rate if all is well.
    fn judge_pairs(&mut self, run: &Run, hints: &Hints) {
        let peak = Gbs(run.peak_busbw_gbs());
        let pairs = run.pairs.map_or("The pairs".into(), |pairs| show::counted(pairs, "pair"));
        self.summary = format!("{pairs} reached {peak} in all.");

        let (Some(nodes @ 2..), Some(nics), Some(nic_rate)) =
            (hints.nodes, hints.nics_per_node, hints.nic_rate)
        else {
            self.missing = vec!["nodes", "nics-per-node", "nic-gbps"];
            let missing = in_words(&self.missing);
            self.summary += &format!(" To judge that, give {missing}.");
            return;
        };
        // A process drives one NIC.
        let senders = (f64::from(nodes / 2) * nics).min(run.pairs.map_or(f64::MAX, f64::from));
        let share = peak / (Gbs::from(nic_rate) * senders / hints.oversubscription.unwrap_or(1.0));
        self.share_of_expected = Some(share);
        self.summary +=
            &format!(" That is {} of what the senders' links allow.", show::percent(share));
        if share > ABOVE_LINE_RATE {
            self.summary += " No link can do that, so the hardware given is wrong.";
        } else if share >= SLOW {
            self.verdict = Verdict::AsExpected;
        } else if self.curve.last().is_some_and(|&(largest, _)| largest >= PAIRS_LARGE) {
            (self.verdict, self.causes) = (Verdict::Slow, Causes::of_slow_pairs(share));
        }
    }
}
