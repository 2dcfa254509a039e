//! GPUs that a host has lost, by any program's count.

use std::collections::{HashMap, HashSet};

use fabricalc_formats::fabric::names::family;
use fabricalc_formats::observed::Kind;
use fabricalc_model::show;

use super::bystanders::bystanders;
use crate::case::{Case, Notes, yardstick};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::{Seen, Source};
use crate::symptom::{MANY, SCALE_UP, Spot, Symptom, level};

/// What ties together the signs that one host lacks a GPU.
pub fn spot(host: &str) -> String {
    format!("the GPUs of {host}")
}

pub fn judge(case: &Case, notes: &mut Notes) {
    let evidence = case.evidence;
    let noted: HashSet<Spot> = notes.symptoms.iter().flat_map(|own| own.spots.clone()).collect();
    let is_noted = |host: &str| noted.contains(&Spot::Named(spot(host)));
    let bystanders = bystanders(evidence);
    for seen in evidence.lost_gpus.iter().filter(|seen| !bystanders.contains(&*seen.host)) {
        notes.add(complaint(seen));
    }
    let mut counts: Vec<(Check, &str, usize, Source)> = Vec::new();
    counts.extend(
        evidence
            .nvlinks
            .iter()
            .map(|seen| (Check::Nvlink, seen.host.as_str(), seen.what.len(), seen.source)),
    );
    counts.extend(
        evidence
            .topologies
            .iter()
            .map(|seen| (Check::Topology, seen.host.as_str(), seen.what.gpus.len(), seen.source)),
    );
    for seen in &evidence.functions {
        let gpus = seen.what.iter().filter(|own| own.kind == Kind::Gpu && !own.is_lost).count();
        counts.push((Check::Pcie, &seen.host, gpus, seen.source));
    }
    let mut alike = HashMap::<_, Vec<f64>>::new();
    for &(check, host, gpus, _) in &counts {
        alike.entry((check, family(host))).or_default().push(gpus as f64);
    }
    let usual: HashMap<_, usize> =
        alike.into_iter().map(|(key, own)| (key, yardstick(own).unwrap_or(0.0) as usize)).collect();
    for (check, host, gpus, source) in counts {
        let (usual, found) = (usual[&(check, family(host))], show::counted(gpus as u64, "GPU"));
        let (what, is_firm) = match case.gpus_per_node() {
            // Login nodes have none, and lspci is often filtered.
            Some(designed) if gpus < designed && (check != Check::Pcie || gpus < usual) => {
                (format!("{found} found, of the {designed} that were ordered."), true)
            }
            _ if gpus < usual => (
                format!("{found} found, where other hosts have {usual}."),
                !evidence.unnamed.contains(host),
            ),
            _ if matches!(gpus, 7 | 15) && check == Check::Nvlink && !is_noted(host) => {
                (format!("{found} found, which is one short of a whole board."), false)
            }
            _ => continue,
        };
        notes.add(
            Symptom::new(level(is_firm), Code::GpuMissing, check, what)
                .on(host, "")
                .seen(source)
                .tied_to(spot(host))
                .acting_as(SCALE_UP)
                .gathered(MANY),
        );
    }
}

fn complaint(seen: &Seen<String>) -> Symptom {
    let said = show::quoted_message(&seen.what);
    let fault =
        |what: &str| Symptom::fault(Code::GpuMissing, Check::Nvlink, format!("{what}: {said}."));
    let symptom = if seen.what.contains("NVML") || seen.what.contains("NVIDIA-SMI") {
        fault("The GPUs' driver does not answer")
            .mended_by("Load the driver that matches its library, or reboot after an upgrade.")
            .gathered_as(2, "The GPUs' driver does not answer.")
    } else {
        fault("The driver cannot reach a GPU").gathered_as(MANY, "The driver cannot reach a GPU.")
    };
    symptom.on(&seen.host, "").seen(seen.source).tied_to(spot(&seen.host)).acting_as(SCALE_UP)
}
