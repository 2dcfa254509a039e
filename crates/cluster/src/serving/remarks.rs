//! What a reader should know of a service on its hardware.

use fabricalc_model::finding::Findings;
use fabricalc_model::fit::constants::Band;
use fabricalc_model::serving::{Instance, Service};
use fabricalc_model::units::Gbps;
use fabricalc_model::{codes, round, show};

use super::contest::Contest;
use crate::hardware::Hardware;
use crate::support::{self, Doubts};

codes!(
    pub enum Code {
        /// The instances need more GPUs than the cluster has.
        TooFewGpus = "too-few-gpus",
        /// Tensor parallelism crosses the fabric.
        TpLeavesDomain = "tp-leaves-domain",
        /// TP does not divide the heads, or EP the experts.
        UnevenSplit = "uneven-split",
        /// The fabric gives the KV link less than its rate.
        KvLinkShared = "kv-link-shared",
        /// The objective for each token lies inside the band, so a real server may fall on either side of it.
        ObjectiveInBand = "objective-in-band",
    }
);

/// Returns the reasons to widen the band. `line_rate` is the KV link that was asked for.
pub fn note(
    service: &Service,
    hardware: &Hardware,
    line_rate: Gbps,
    findings: &mut Findings,
) -> Doubts {
    let (instance, domain) = (&service.instance, hardware.gpus_per_domain());
    if u64::from(service.gpus()) > hardware.gpus() {
        let (needed, there) = (show::count(service.gpus()), show::count(hardware.gpus()));
        let message = format!("These instances need {needed} GPUs, and the cluster has {there}.");
        findings.warn(Code::TooFewGpus, message);
    }
    if instance.tp > domain {
        let experts =
            if instance.shape.experts.is_some() { ", or EP with a smaller TP" } else { "" };
        let message = format!(
            "TP {} leaves the {domain}-GPU scale-up domain, so every token waits {} on the fabric. \
             Try fp8{experts}, or a GPU with more memory.",
            instance.tp,
            show::rough_seconds(instance.tp_traffic.latency_s)
        );
        findings.warn(Code::TpLeavesDomain, message);
    }
    note_uneven(instance, findings);
    if !round::at_most(line_rate.0, service.kv_link.0) {
        let message = format!(
            "With every prefill instance sending, its NICs and the fabric give each KV link {} of its {line_rate}.",
            service.kv_link
        );
        findings.info(Code::KvLinkShared, message);
    }
    support::note_precision(&instance.gpu, instance.engine.precision, findings);

    let mut doubts = Doubts::of_gpu(&instance.gpu);
    doubts.add(
        instance.gpus > 8 || instance.gpus > domain,
        "no measured instance is larger than one node",
    );
    doubts.add(instance.ep_traffic.latency_s > 0.0, "no measured instance has EP");
    doubts.add(
        instance.gpu.mesh_peers.is_some(),
        "the few measured runs on GPUs like these are far apart",
    );
    doubts.add(
        instance.engine.replaces_the_model(),
        "a utilisation that was given takes the fitted one's place",
    );
    doubts.note(findings);
    doubts
}

fn note_uneven(Instance { shape, tp, gpus, .. }: &Instance, findings: &mut Findings) {
    let mut splits = vec![("TP", tp, shape.heads, "heads")];
    if let Some(experts) = shape.experts.filter(|_| gpus > tp) {
        splits.push(("EP", gpus, experts.count, "experts"));
    }
    for (name, degree, count, parts) in splits {
        if !count.is_multiple_of(*degree) {
            let message = format!(
                "{name} {degree} does not divide the {count} {parts}, which most servers require. They are taken as evenly spread."
            );
            findings.warn(Code::UnevenSplit, message);
        }
    }
}

/// How far the winner can be trusted. `band` is that of a time per token.
pub fn note_winner(service: &Service, contest: &Contest, band: Band, findings: &mut Findings) {
    let message = "No measurement supports the winner: the published runs are all of aggregated \
                   serving, and test only the time per token.";
    findings.info(support::Code::Unmeasured, message);

    let objective_s = service.objectives.tpot_s;
    let mut unsure = Vec::new();
    for (side, outcome) in
        [("aggregated", contest.aggregated), ("disaggregated", contest.split.outcome)]
    {
        let [low_s, high_s] = band.around(outcome.tpot_s.mean);
        if !outcome.is_overloaded && (low_s..=high_s).contains(&objective_s) {
            unsure.push(side);
        }
    }
    if !unsure.is_empty() {
        let message = format!(
            "The objective of {} a token lies inside the band of {} serving, so a real server may \
             meet it or miss it.",
            show::seconds(objective_s),
            show::list(&unsure, "and of"),
        );
        findings.info(Code::ObjectiveInBand, message);
    }
}
