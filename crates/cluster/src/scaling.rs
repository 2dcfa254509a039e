//! Scaling predicted collectives to a run that the user measured.

use fabricalc_formats::benchmark::run::{Clue, Run};
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::Collective;
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, stats};

use crate::collectives::{Participants, Scale};
use crate::hardware::Hardware;

codes!(
    pub enum Code {
        /// The predictions are scaled to a run that the user measured.
        Scaled = "scaled",
        /// The user's run is so far from the model that the machine or its description is likely
        /// wrong.
        FarFromModel = "far-from-model",
        /// The log is of another collective than the one predicted.
        ScaledByAnother = "scaled-by-another",
    }
);

/// A run that takes more than this many times the prediction, or less than the inverse, is beyond
/// what software and tuning explain.
const FAR: f64 = 1.5;

/// The model's rates are near those of the links, so no run of that hardware takes less than this share of its time.
const TOO_FAST: f64 = 0.8;

/// A row speaks for the latency below the first of these shares of its time in transfer, and for
/// the rate above the second.
const MOSTLY_LATENCY: f64 = 0.2;
const MOSTLY_TRANSFER: f64 = 0.5;

/// Of those for the rate, this many count.
const LARGEST_ROWS: usize = 3;

/// Why a log cannot scale these predictions.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("it holds no nccl-tests or rccl-tests run")]
    NoRun,
    #[error("its run {0}; give it to Check")]
    Faulty(&'static str),
    #[error("it does not list its ranks and their hosts")]
    NoRanks,
    #[error("its collective is not one that is modelled")]
    OtherCollective,
    #[error("its run is on {found}, and the prediction is for {wanted}")]
    OtherGpu { found: &'static str, wanted: &'static str },
    #[error("its run stays in one scale-up domain, and so says nothing of the network")]
    NoNetwork,
    #[error("its run is held back by the network, and so says nothing of one scale-up domain")]
    OnlyNetwork,
    #[error("its ranks do not fill whole scale-up domains of this hardware")]
    OtherShape,
    #[error("its messages are all of middle sizes, which show neither the latency nor the rate")]
    NoTellingRows,
}

/// How far the run's small and large messages were from the model, on its own number of the
/// nodes of `site`. `asked` is its collective unless the log says.
pub fn to_run(
    run: &Run,
    site: &Participants,
    target: &Participants,
    asked: Collective,
    findings: &mut Findings,
) -> Result<Scale, Unusable> {
    let measured = participants(run, site)?;
    let (communicator, collective) = (measured.communicator(), run.collective.unwrap_or(asked));
    match (communicator.uses_network(), target.communicator().uses_network()) {
        (false, true) => return Err(Unusable::NoNetwork),
        (true, false) => return Err(Unusable::OnlyNetwork),
        _ => {}
    }
    let (mut small, mut large) = (Vec::new(), Vec::new());
    for (bytes, seconds) in run.curve() {
        let prediction = communicator.predict(collective, bytes);
        match prediction.transfer_share(bytes) {
            share if share < MOSTLY_LATENCY => small.push(seconds / prediction.seconds),
            share if share > MOSTLY_TRANSFER => large.push(seconds / prediction.seconds),
            _ => {}
        }
    }
    let largest = &large[large.len().saturating_sub(LARGEST_ROWS)..];
    let [latency, transfer] = [&small, largest].map(|ratios| stats::quantile(ratios, 0.5));
    let told = |ratio: Option<f64>| match ratio {
        Some(ratio) => format!("take {:.0}% of the model's time", ratio * 100.0),
        None => "are not in it, and stay as modelled".into(),
    };
    latency.or(transfer).ok_or(Unusable::NoTellingRows)?;
    let message = format!(
        "The predictions are scaled to your {} on {}, taken to be at 1:1. Small messages {}, and large ones {}.",
        collective.label().to_lowercase(),
        measured.hardware,
        told(latency),
        told(transfer)
    );
    findings.info(Code::Scaled, message);
    if collective != asked {
        let message = format!(
            "Your log is of {}, which need not be as far from the model as {} is.",
            collective.label().to_lowercase(),
            asked.label().to_lowercase()
        );
        findings.warn(Code::ScaledByAnother, message);
    }
    if transfer.is_some_and(|ratio| !(TOO_FAST..=FAR).contains(&ratio)) {
        let message = "Your run's rate is far from what this hardware should give. Make sure that \
                       the NICs here are those that it used, and give the log to Check.";
        findings.warn(Code::FarFromModel, message);
    }
    Ok(Scale { latency: latency.unwrap_or(1.0), transfer: transfer.unwrap_or(1.0) })
}

pub fn is_far(ratio: f64) -> bool {
    !(1.0 / FAR..=FAR).contains(&ratio)
}

/// Refuses a run that no prediction should be scaled to.
pub fn vet(run: &Run) -> Result<(), Unusable> {
    let faults = [
        (Clue::Failed, "has wrong values"),
        (Clue::Aborted, "was aborted"),
        (Clue::Unfinished, "did not finish"),
        (Clue::WithoutMpi, "was built without MPI"),
        (Clue::SocketsUsed, "fell back to sockets"),
        (Clue::Inconsistent, "has figures that contradict each other"),
    ];
    if run.format.is_osu() {
        Err(Unusable::NoRun)
    } else if run.rows.iter().any(|row| row.wrong != 0.0) {
        Err(Unusable::Faulty("has wrong values"))
    } else if let Some((_, what)) = faults.into_iter().find(|&(clue, _)| run.has(clue)) {
        Err(Unusable::Faulty(what))
    } else if run.has(Clue::OtherCollective) {
        Err(Unusable::OtherCollective)
    } else {
        Ok(())
    }
}

fn participants(run: &Run, target: &Participants) -> Result<Participants, Unusable> {
    let own = target.hardware;
    let found =
        if run.has(Clue::OtherGpu) { Some("another GPU") } else { run.gpu.map(|gpu| gpu.name) };
    if let Some(found) =
        found.filter(|&found| found != own.gpu.name && own.custom_scale_up.is_none())
    {
        return Err(Unusable::OtherGpu { found, wanted: own.gpu.name });
    }
    let ranks = run.ranks.filter(|&ranks| ranks > 1).ok_or(Unusable::NoRanks)?;
    let nodes = run.nodes.unwrap_or(ranks.div_ceil(own.gpus_per_node));
    let splits_domain = nodes > own.nodes_per_domain && !nodes.is_multiple_of(own.nodes_per_domain);
    if !ranks.is_multiple_of(nodes) || splits_domain {
        return Err(Unusable::OtherShape);
    }
    let gpus_per_node = ranks / nodes;
    let share = (f64::from(gpus_per_node) / f64::from(own.gpus_per_node)).min(1.0);
    let hardware =
        Hardware { nodes, gpus_per_node, nics_per_node: own.nics_per_node * share, ..own };
    // The log's cluster is not the one whose oversubscription is being tried.
    Ok(Participants {
        hardware,
        oversubscription: 1.0,
        sharp: false,
        scale: Scale::NONE,
        ..*target
    })
}
