//! Why a run is slow: the faults that fit it, likeliest first, each with its evidence.

use std::ops::Range;

use fabricalc_formats::benchmark::run::{Clue, Run};
use fabricalc_model::collective::{Collective, Communicator};
use fabricalc_model::show;
use serde::Serialize;

use super::faults::{self, Fault};
use super::shape;
use super::share::share;

/// Weights only put causes in order; they are not probabilities. What the log states comes first,
/// then a rate that the model reproduces with a given fault, then what merely could be.
mod weight {
    pub const CORRUPTION: u8 = u8::MAX;
    pub const SOCKETS_STATED: u8 = 100;
    pub const NICS_LISTED: u8 = 95;
    pub const GPUDIRECT_STATED: u8 = 90;
    pub const PEER_ACCESS_STATED: u8 = 88;
    pub const NVLS_STATED: u8 = 85;
    /// From here up, the log states the cause outright.
    pub const STATED: u8 = 80;
    pub const COLLAPSE: u8 = 79;
    pub const SOCKETS_RATE_AND_LATENCY: u8 = 78;
    pub const ONE_NIC_RATE: u8 = 72;
    pub const ALGORITHM_SET: u8 = 70;
    pub const SOCKETS_RATE: u8 = 68;
    pub const NVLS_RATE: u8 = 65;
    pub const HALF_NIC_RATE: u8 = 65;
    pub const GPUDIRECT_ON_SOME_PATHS: u8 = 62;
    /// Many counts of NICs lie close together, so a simple fraction of them tells more.
    pub const EVEN_SHARE_OF_NICS_RATE: u8 = 60;
    pub const PCIE_RATE: u8 = 60;
    pub const ACS_USUAL_RATE: u8 = 58;
    pub const GPUDIRECT_NOT_SHOWN: u8 = 55;
    pub const ACS_POSSIBLE: u8 = 50;
    pub const PAIRS_CONGESTED: u8 = 50;
    pub const ODD_SHARE_OF_NICS_RATE: u8 = 45;
    pub const SLOW_GPU_POSSIBLE: u8 = 40;
    pub const CONGESTION_POSSIBLE: u8 = 40;
    pub const SLOW_LINK_POSSIBLE: u8 = 30;
    /// Added to a rate that fits some NICs, where the log shows that NICs were chosen.
    pub const NICS_CHOSEN_BONUS: u8 = 7;
}

/// Kernel sockets hardly pass this bus bandwidth, in GB/s.
const SOCKETS_GBS: f64 = 15.0;

// Misfits are |ln| of measured over modelled rate.
/// A fault explains a run if the model with that fault is this close to it.
const NICS_MISFIT: f64 = 0.12;
const NVLS_MISFIT: f64 = 0.15;
/// The loss of NVLS is small, so it must also fit this much better than no fault does.
const NVLS_MARGIN: f64 = 0.05;
/// NICs that the log lists as lost do not account for the rate if they leave this much.
const UNEXPLAINED_MISFIT: f64 = 0.3;

// Shares of the predicted rate.
/// Below this, a run inside one node is nearer PCIe's rate than the scale-up links'.
const PCIE_SHARE: f64 = 0.3;
const SOCKETS_SHARE: f64 = 0.35;
/// Below this at the smallest sizes, the latency is that of sockets too.
const SOCKETS_LATENCY_SHARE: f64 = 0.6;
const GPUDIRECT_SHARE: f64 = 0.7;
/// ACS leaves about 60%; these are the usual range and the possible one.
const ACS_USUAL_SHARES: Range<f64> = 0.54..0.68;
const ACS_SHARES: Range<f64> = 0.2..0.75;

/// The rules for a run that is slower than predicted, in the order in which they are tried.
const RULES: &[fn(&SlowRun, &mut Causes)] = &[
    nvls_off,
    forced_algorithm,
    inside_the_node,
    collapse,
    lost_nics,
    sockets,
    unstated_network_faults,
];

#[derive(Serialize)]
pub struct Cause {
    pub cause: &'static str,
    pub title: &'static str,
    pub evidence: String,
    pub confirm: &'static str,
    pub in_log: bool,
    #[serde(skip)]
    weight: u8,
}

/// Likeliest first.
#[derive(Default, Serialize)]
pub struct Causes(pub Vec<Cause>);

struct SlowRun<'a> {
    run: &'a Run,
    curve: &'a [(f64, f64)],
    communicator: Communicator,
    collective: Collective,
    /// Its share of the predicted rate.
    reached: f64,
}

impl Causes {
    /// What the log states, whatever the hardware.
    pub(super) fn from_log(run: &Run, may_use_network: bool) -> Self {
        let mut causes = Self::default();
        // A lone node names a network too, and never uses it.
        let is_on_sockets = run.has(Clue::SocketsUsed)
            || run.has(Clue::SocketsChosen)
                && (run.nodes.is_some() || run.peak_busbw_gbs() < SOCKETS_GBS);
        if may_use_network && is_on_sockets {
            let device = if run.has(Clue::NoRdmaDevice) { ", having no RDMA device" } else { "" };
            let evidence = format!("The log says that NCCL chose the Socket network{device}.");
            causes.add(faults::FALLBACK, weight::SOCKETS_STATED, evidence);
        } else if may_use_network && run.has(Clue::GpuDirectOff) && !run.has(Clue::GpuDirectOn) {
            let evidence = "The log shows network paths without GPUDirect, and none with it.";
            causes.add(faults::GPUDIRECT, weight::GPUDIRECT_STATED, evidence);
        }
        if run.has(Clue::PeerToPeerOff) && !run.has(Clue::PcieCard) {
            let evidence = "The log shows peer access off, or paths through shared memory.";
            causes.add(faults::PEER, weight::PEER_ACCESS_STATED, evidence);
        }
        causes
    }

    /// Tries each fault in the model, to see whether it would give what was measured.
    pub(super) fn of_slow_run(
        run: &Run,
        curve: &[(f64, f64)],
        communicator: Communicator,
        collective: Collective,
    ) -> Self {
        let slow = SlowRun {
            run,
            curve,
            communicator,
            collective,
            reached: share(curve, &communicator, collective),
        };
        let mut causes = Self::from_log(run, communicator.uses_network());
        for rule in RULES {
            rule(&slow, &mut causes);
        }
        causes
    }

    pub(super) fn of_slow_pairs(share: f64) -> Self {
        let mut causes = Self::default();
        let evidence =
            format!("Uplinks at {} would give this rate.", show::ratio(1.0 / share.max(1e-9)));
        causes.add(faults::CONGESTION, weight::PAIRS_CONGESTED, evidence);
        causes.add(
            faults::SLOW_LINK,
            weight::SLOW_LINK_POSSIBLE,
            "Links that trained at a lower rate would too.",
        );
        causes
    }

    pub(super) fn of_unfinished_run(run: &Run, may_use_network: bool) -> Self {
        let mut causes = Self::from_log(run, may_use_network);
        if run.rows.is_empty() {
            let evidence = "It can hang the first transfer between GPUs.";
            causes.add(faults::ACS, weight::ACS_POSSIBLE, evidence);
        }
        let evidence = "Either ends a run, or hangs it.";
        causes.add(faults::DROPOUT, weight::SLOW_LINK_POSSIBLE, evidence);
        causes
    }

    pub(super) fn of_uneven_run() -> Self {
        let mut causes = Self::default();
        let evidence =
            "Other traffic, or a link that retries, slows some transfers and not others.";
        causes.add(faults::CONGESTION, weight::CONGESTION_POSSIBLE, evidence);
        let evidence = "A protocol or a tuner that is wrong for some sizes slows only those.";
        causes.add(faults::FORCED, weight::SLOW_LINK_POSSIBLE, evidence);
        causes
    }

    pub(super) fn add_corruption(&mut self, wrong_rows: usize) {
        let evidence = match wrong_rows {
            0 => "The footer says FAILED.".into(),
            _ => format!("Wrong values in {}.", show::counted(wrong_rows as u64, "row")),
        };
        self.add(faults::CORRUPTION, weight::CORRUPTION, evidence);
    }

    pub fn likeliest(&self) -> Option<&Cause> {
        self.0.first()
    }

    pub(super) fn is_stated(&self) -> bool {
        self.likeliest().is_some_and(|cause| cause.in_log)
    }

    pub(super) fn is_sockets(&self) -> bool {
        self.likeliest().is_some_and(|cause| cause.cause == faults::FALLBACK.name)
    }

    /// Enters a fault by weight, unless it is there already.
    fn add(
        &mut self,
        Fault { name, title, confirm }: Fault,
        weight: u8,
        evidence: impl Into<String>,
    ) {
        if self.0.iter().all(|known| known.cause != name) {
            let place = self.0.partition_point(|known| known.weight >= weight);
            let in_log = weight >= weight::STATED;
            self.0.insert(
                place,
                Cause { cause: name, title, evidence: evidence.into(), confirm, in_log, weight },
            );
        }
    }
}

impl SlowRun<'_> {
    fn misfit(&self, faulty: Communicator) -> f64 {
        share(self.curve, &faulty, self.collective).ln().abs()
    }

    fn misfit_with_nics(&self, nics: impl Into<f64>) -> f64 {
        self.misfit(Communicator { nics_per_node: nics.into(), ..self.communicator })
    }

    fn reaches(&self) -> String {
        format!("The run reaches {}", show::percent(self.reached))
    }
}

fn nvls_off(slow: &SlowRun, causes: &mut Causes) {
    let misfit = slow.misfit(Communicator { nvls: false, ..slow.communicator });
    if misfit >= NVLS_MISFIT || misfit + NVLS_MARGIN >= slow.reached.ln().abs() {
        return;
    }
    if slow.run.has(Clue::NvlsOff) {
        let evidence =
            "The log says that NVLS is off, and the rate is what the model gives without it.";
        causes.add(faults::NVLS, weight::NVLS_STATED, evidence);
    } else {
        causes.add(
            faults::NVLS,
            weight::NVLS_RATE,
            "The rate is what the model gives without NVLS.",
        );
    }
}

fn forced_algorithm(slow: &SlowRun, causes: &mut Causes) {
    if slow.run.has(Clue::AlgorithmChosen) {
        let evidence =
            "The log shows NCCL_ALGO or NCCL_PROTO set; the prediction is for the fastest choice.";
        causes.add(faults::FORCED, weight::ALGORITHM_SET, evidence);
    }
}

fn inside_the_node(slow: &SlowRun, causes: &mut Causes) {
    if slow.communicator.uses_network() {
        return;
    }
    if slow.reached < PCIE_SHARE {
        let evidence =
            format!("{}, which is nearer PCIe's rate than the scale-up links'.", slow.reaches());
        causes.add(faults::PEER, weight::PCIE_RATE, evidence);
    }
    let evidence = "Every ring passes every GPU, so the slowest one sets the pace.";
    causes.add(faults::SCALE_UP, weight::SLOW_GPU_POSSIBLE, evidence);
}

/// A fault in a host leaves a low plateau. Full uplinks let small messages through, and not large.
fn collapse(slow: &SlowRun, causes: &mut Causes) {
    if let Some(bytes) = shape::collapse(slow.curve).filter(|_| slow.communicator.uses_network()) {
        let evidence = format!("The rate rises until {}, and then collapses.", show::bytes(bytes));
        causes.add(faults::CONGESTION, weight::COLLAPSE, evidence);
    }
}

fn lost_nics(slow: &SlowRun, causes: &mut Causes) {
    if !slow.communicator.uses_network() {
        return;
    }
    let (run, nics) = (slow.run, slow.communicator.nics_per_node);
    let fault = |count: u32| if count == 1 { faults::ONE_NIC } else { faults::SOME_NICS };
    let of_all = |count: u32| format!("{count} of the {} NICs", show::number(nics));
    let by_misfit =
        |a: &u32, b: &u32| slow.misfit_with_nics(*a).total_cmp(&slow.misfit_with_nics(*b));
    let nearest = (1..nics.ceil() as u32)
        .min_by(by_misfit)
        .filter(|&count| slow.misfit_with_nics(count) < NICS_MISFIT);
    if let Some(used) = run.nics_used.filter(|&used| f64::from(used) < nics) {
        causes.add(
            fault(used),
            weight::NICS_LISTED,
            format!("The log lists {} on a node.", of_all(used)),
        );
    } else if let Some(count) = nearest.filter(|_| run.nics_used.is_none()) {
        let weight = match count {
            1 => weight::ONE_NIC_RATE,
            _ if nics % f64::from(count) == 0.0 => weight::EVEN_SHARE_OF_NICS_RATE,
            _ => weight::ODD_SHARE_OF_NICS_RATE,
        };
        let (bonus, chosen) = if run.has(Clue::NicsChosen) {
            (weight::NICS_CHOSEN_BONUS, ", and NCCL_IB_HCA is set")
        } else {
            (0, "")
        };
        causes.add(
            fault(count),
            weight + bonus,
            format!("The rate is what {} would give{chosen}.", of_all(count)),
        );
    } else if nics > 1.0 && slow.misfit_with_nics(0.5) < NICS_MISFIT {
        let evidence =
            "The rate is half of one NIC's, as when a single port of a two-plane NIC is in use.";
        causes.add(faults::ONE_NIC, weight::HALF_NIC_RATE, evidence);
    }
}

fn sockets(slow: &SlowRun, causes: &mut Causes) {
    let (run, peak) = (slow.run, slow.run.peak_busbw_gbs());
    let has_rdma = run.nics_used.is_some() || run.has(Clue::GpuDirectOn);
    if !slow.communicator.uses_network()
        || has_rdma
        || slow.reached >= SOCKETS_SHARE
        || peak >= SOCKETS_GBS
    {
        return;
    }
    let smallest = &slow.curve[..slow.curve.len().min(3)];
    let (weight, latency) =
        if share(smallest, &slow.communicator, slow.collective) < SOCKETS_LATENCY_SHARE {
            (weight::SOCKETS_RATE_AND_LATENCY, ", and small messages are slow too")
        } else {
            (weight::SOCKETS_RATE, "")
        };
    causes.add(
        faults::FALLBACK,
        weight,
        format!("It peaks at {}, as kernel sockets do{latency}.", show::gbs(peak)),
    );
}

/// What the log states ends the search, unless it is a loss of NICs that does not account for the
/// rate.
fn unstated_network_faults(slow: &SlowRun, causes: &mut Causes) {
    let (run, reached) = (slow.run, slow.reached);
    let is_unexplained =
        run.nics_used.is_some_and(|used| slow.misfit_with_nics(used) > UNEXPLAINED_MISFIT);
    if !slow.communicator.uses_network() || causes.is_stated() && !is_unexplained {
        return;
    }
    if run.has(Clue::GpuDirectOff) {
        let evidence = "The log shows some network paths without GPUDirect.";
        causes.add(faults::GPUDIRECT, weight::GPUDIRECT_ON_SOME_PATHS, evidence);
    } else if !run.has(Clue::GpuDirectOn) && reached < GPUDIRECT_SHARE {
        let evidence =
            format!("{}. Copying through host memory leaves half or less.", slow.reaches());
        causes.add(faults::GPUDIRECT, weight::GPUDIRECT_NOT_SHOWN, evidence);
    }
    if ACS_SHARES.contains(&reached) {
        let weight = if ACS_USUAL_SHARES.contains(&reached) {
            weight::ACS_USUAL_RATE
        } else {
            weight::ACS_POSSIBLE
        };
        causes.add(
            faults::ACS,
            weight,
            format!("{}. ACS leaves about 60%, and shows in no log.", slow.reaches()),
        );
    }
    if slow.communicator.nodes > 2 {
        let evidence = "With this many nodes, traffic may cross the spines.";
        causes.add(faults::CONGESTION, weight::CONGESTION_POSSIBLE, evidence);
    }
    let evidence = "The channels finish together, so one NIC at a lower rate holds back all.";
    causes.add(faults::SLOW_LINK, weight::SLOW_LINK_POSSIBLE, evidence);
}
