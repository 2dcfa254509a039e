//! The verdict on one run.

use fabricalc_formats::benchmark::{Clue, Format, Run};
use fabricalc_model::collective::{Collective, Communicator, Transport};
use fabricalc_model::show;
use serde::Serialize;

use super::Hints;
use super::causes::{self, Cause};
use super::fit::Fit;
use super::hardware::Hardware;
use crate::inputs::Choice;
use crate::predict::{self, LARGE};
use crate::tool::Job;

/// A run is slow below this share of the predicted rate. Healthy runs without NVLS reach 0.77, and ACS leaves 0.6.
const SLOW: f64 = 0.7;
/// Between `SLOW` and this, a run is slow only if its log shows why.
const LOW: f64 = 0.85;
/// Where the model is less sure: at middle sizes, and for sends between nodes.
const SLOW_IF_UNSURE: f64 = 0.45;
/// With small messages alone, only this much is beyond the model's error.
const SLOW_IF_SMALL: f64 = 0.2;
const SMALL: f64 = (8 << 20) as f64;
/// Kernel sockets hardly pass this bus bandwidth.
pub const SOCKETS_GBS: f64 = 15.0;

/// Best first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Verdict {
    AsExpected,
    CannotJudge,
    Slow,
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
    pub verdict: &'static str,
    pub missing: Vec<&'static str>,
    pub causes: Vec<Cause>,
    pub fit: Option<Fit>,
    #[serde(skip)]
    pub outcome: Verdict,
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

impl Judged {
    pub fn new(run: &Run, file: &str, hints: &Hints, is_alone: bool, job: &mut Job) -> Self {
        let curve = run.curve();
        let fastest = run.rows.iter().find(|row| row.busbw_gbs == run.peak_busbw_gbs() && row.busbw_gbs >= 0.1);
        let mut judged = Self {
            format: run.format.name(),
            collective: None,
            ranks: None,
            nodes: None,
            pairs: run.pairs,
            rows: run.rows.len(),
            peak_busbw_gbs: (run.format != Format::OsuAllReduce).then(|| run.peak_busbw_gbs()),
            share_of_expected: None,
            verdict: "",
            missing: Vec::new(),
            causes: Vec::new(),
            fit: Fit::new(&curve).filter(|_| run.format != Format::OsuPairs),
            outcome: Verdict::CannotJudge,
            file: file.to_owned(),
            summary: String::new(),
            curve,
            model: None,
            bus_factor: fastest.map_or(1.0, |row| row.busbw_gbs * 1e3 * row.microseconds / row.bytes.max(1) as f64),
        };
        match run.format {
            Format::OsuPairs => judged.pairs(run, hints, is_alone),
            Format::OsuAllReduce => {
                judged.summary =
                    "This times MPI's all-reduce, which the NCCL model cannot judge; compare it with another run."
                        .into()
            }
            _ => judged.collective(run, &hints.complete(run, job), job),
        }
        let wrong = run.rows.iter().filter(|row| row.wrong > 0.0).count();
        if wrong > 0 || run.has(Clue::Failed) {
            judged.outcome = Verdict::Corrupt;
            judged.summary =
                "The run gave wrong data, so its speed does not matter. Do not train on this machine.".into();
            judged.causes.insert(0, causes::corruption(wrong));
        }
        judged.verdict = ["as-expected", "cannot-judge", "slow", "corrupt"][judged.outcome as usize];
        match judged.outcome {
            Verdict::Slow | Verdict::Corrupt => {
                let first = judged.causes.first();
                let why = first.map_or(String::new(), |cause| format!(" {}: {}", cause.title, cause.evidence));
                job.fault(judged.verdict, format!("{}{why}", judged.summary));
            }
            _ => judged.causes.iter().filter(|cause| cause.in_log).for_each(|cause| {
                job.warn("log-shows", format!("{}: {}", cause.title, cause.evidence));
            }),
        }
        if run.has(Clue::Aborted) {
            job.fault(
                "aborted",
                "The benchmark reports a failure. Run it again with NCCL_DEBUG=WARN to see why.".into(),
            );
        }
        if run.unread_rows > 0 {
            job.warn("unread-rows", format!("{} could not be read in full.", show::counted(run.unread_rows, "row")));
        }
        if !run.format.is_osu() && !run.has(Clue::Validated) {
            job.info(
                "unchecked",
                "The values were not checked, so wrong data would not show. Run once with -c 1.".into(),
            );
        }
        judged
    }

    fn collective(&mut self, run: &Run, hardware: &Hardware, job: &mut Job) {
        (self.collective, self.ranks, self.nodes) =
            (hardware.collective.map(Choice::name), hardware.ranks, hardware.nodes);
        let obstacle = match () {
            _ if run.has(Clue::WithoutMpi) => {
                "Several processes each ran alone as rank 0. Build the benchmark with MPI=1."
            }
            _ if run.has(Clue::OtherCollective) => "The model does not cover this collective.",
            _ if hardware.ranks == Some(1) => "A single rank sends nothing, so there is nothing to judge.",
            _ if self.curve.is_empty() => "Every row has size 0, so there is nothing to judge.",
            _ => "",
        };
        if !obstacle.is_empty() {
            self.summary = obstacle.into();
            return;
        }
        let peak = show::gbs(run.peak_busbw_gbs());
        let Some((communicator, collective)) = hardware.communicator.zip(hardware.collective) else {
            self.missing.clone_from(&hardware.missing);
            let is_local = hardware.nodes == Some(1) || hardware.network == Some(Transport::NvLink);
            self.causes = causes::from_log(run, !is_local);
            self.summary = if self.causes.first().is_some_and(|cause| cause.cause == causes::SOCKETS) {
                self.outcome = Verdict::Slow;
                format!("The run is slow: it peaks at {peak} of bus bandwidth, without RDMA.")
            } else {
                format!(
                    "The run peaks at {peak} of bus bandwidth. To judge that, give {}.",
                    show::list(&self.missing, "and")
                )
            };
            return;
        };
        predict::warn_of_two_nodes(&communicator, collective, job);
        self.model = Some((communicator, collective));
        self.bus_factor = collective.bus_factor(communicator.ranks());
        let (share, largest) = (share(&self.curve, &communicator, collective), self.curve[self.curve.len() - 1].0);
        self.share_of_expected = Some(share);
        let is_sending = matches!(collective, Collective::AllToAll | Collective::SendRecv);
        let (slow, low) = match () {
            _ if largest < SMALL => (SLOW_IF_SMALL, SLOW_IF_SMALL),
            _ if largest < LARGE || is_sending && communicator.uses_network() => (SLOW_IF_UNSURE, SLOW),
            _ => (SLOW, LOW),
        };
        if share < low {
            self.causes = causes::rank(run, &self.curve, &communicator, collective);
        }
        let reach =
            format!("reaches {} of the rate predicted for {}", show::percent(share), predict::describe(&communicator));
        let is_stated = self.causes.first().is_some_and(|cause| cause.in_log);
        // We advise a ring for two nodes, and it gets about half of what their tree does.
        let ring = communicator.candidates(collective, largest)[0].seconds / self.curve[self.curve.len() - 1].1;
        let is_ring =
            communicator.nodes == 2 && communicator.uses_network() && share < slow && ring >= LOW && !is_stated;
        (self.outcome, self.summary) = match () {
            _ if is_ring && run.has(Clue::AlgorithmChosen) => {
                self.causes.clear();
                (
                    Verdict::AsExpected,
                    format!("The run is as expected of a ring, which NCCL_ALGO can force: it {reach}."),
                )
            }
            _ if is_ring => (
                Verdict::CannotJudge,
                format!("The run {reach}. That is right for a ring and slow for a tree; four nodes would tell."),
            ),
            _ if share < slow || is_stated => (Verdict::Slow, format!("The run is slow: it {reach}.")),
            _ if largest < SMALL => {
                let size = show::bytes(largest);
                (
                    Verdict::CannotJudge,
                    format!("The run stops at {size}, too small to show bandwidth. Run it with -e 8G."),
                )
            }
            _ => (Verdict::AsExpected, format!("The run is as expected: it {reach}.")),
        };
        if self.outcome == Verdict::AsExpected && share < low && !is_ring {
            job.warn("on-the-low-side", "The run is on the low side, though not by enough to call it a fault.".into());
        } else if self.outcome == Verdict::AsExpected && share > 1.0 / slow {
            job.warn(
                "above-expected",
                "The run is much faster than this hardware allows. Check the NICs and rates given.".into(),
            );
        }
    }

    /// In `osu_mbw_mr` half of the nodes send, at their NICs' line rate if all is well.
    fn pairs(&mut self, run: &Run, hints: &Hints, is_alone: bool) {
        let peak = run.peak_busbw_gbs();
        let pairs = run.pairs.map_or("The pairs".into(), |pairs| show::counted(pairs, "pair"));
        self.summary = format!("{pairs} reached {} in all.", show::gbs(peak));
        // Runs at several pair counts have several node counts, and are judged against each other.
        if !is_alone {
            return;
        }
        let (Some(nodes @ 2..), Some(nics), Some(gbps)) = (hints.nodes, hints.nics_per_node, hints.nic_gbps) else {
            self.missing = vec!["nodes", "nics-per-node", "nic-gbps"];
            self.summary += " To judge that, give nodes, nics-per-node and nic-gbps, or add runs at other pair counts.";
            return;
        };
        // A process drives one NIC.
        let senders = (f64::from(nodes / 2) * nics).min(run.pairs.map_or(f64::MAX, f64::from));
        let share = peak / (senders * gbps / 8.0 / hints.oversubscription.unwrap_or(1.0));
        self.share_of_expected = Some(share);
        self.summary += &format!(" That is {} of what the senders' links allow.", show::percent(share));
        self.outcome = match self.curve.last() {
            _ if share >= SLOW => Verdict::AsExpected,
            Some(&(largest, _)) if largest >= 65_536.0 => Verdict::Slow,
            _ => Verdict::CannotJudge,
        };
        if self.outcome == Verdict::Slow {
            self.causes = causes::of_pairs(share);
        }
    }
}

/// Measured over predicted rate: the median over the three largest sizes, or the better of fewer.
pub fn share(curve: &[(f64, f64)], communicator: &Communicator, collective: Collective) -> f64 {
    let of = |&(bytes, seconds): &(f64, f64)| communicator.predict(collective, bytes).seconds / seconds;
    match curve {
        [.., a, b, c] if a.0 * 16.0 >= c.0 => of(a).min(of(b)).max(of(a).max(of(b)).min(of(c))),
        [.., b, c] if b.0 * 16.0 >= c.0 => of(b).max(of(c)),
        _ => curve.last().map_or(1.0, of),
    }
}
