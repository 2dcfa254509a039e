//! GPUs that are not the ones ordered: another model, or without their links.

use std::collections::HashMap;

use fabricalc_catalogue::gpus;
use fabricalc_formats::fabric::names::family;
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::link_class::Class;
use fabricalc_model::show;
use fabricalc_model::stats::most_common;

use super::nvlink;
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::symptom::{Area, SCALE_UP, Symptom, level};

pub fn judge(case: &Case, notes: &mut Notes) {
    wrong_models(case, notes);
    let evidence = case.evidence;
    // Grace's link to its GPUs carries GPUDirect too.
    let has_grace = evidence
        .nvlinks
        .iter()
        .flat_map(|seen| seen.what.first())
        .filter_map(|gpu| gpus::within(&gpu.model))
        .chain(case.gpu())
        .any(|gpu| gpu.name.starts_with('G'));
    let has_gpudirect =
        has_grace || evidence.nccl.iter().any(|seen| seen.what.gpudirect_on.is_some());
    let is_gpudirect_in_doubt = !has_gpudirect && !evidence.ports.is_empty();
    // Other tools may leave a link out.
    for seen in evidence.topologies.iter().filter(|seen| seen.what.format == "nvidia-smi-topo") {
        if let Some(gpu) =
            case.gpu().filter(|_| case.expects_direct_links() && is_unlinked(&seen.what))
        {
            let what = format!("No two GPUs have an NVLink, where {} was ordered.", gpu.name);
            let symptom = Symptom::warning(Code::NvlinkInactive, Check::Topology, what)
                .on(&seen.host, "")
                .seen(seen.source)
                .tied_to(nvlink::spot(&seen.host));
            notes.add(symptom.effect(Area::ScaleUp).gathered(2));
        }
        if is_gpudirect_in_doubt && has_only_distant_adapters(&seen.what) {
            let why = "No adapter shares a PCIe switch with a GPU, so NCCL may do without \
                       GPUDirect. Add a log with NCCL_DEBUG=INFO.";
            notes.doubt(&seen.host, Check::Topology, why);
        }
    }
}

fn wrong_models(case: &Case, notes: &mut Notes) {
    let hosts = &case.evidence.nvlinks;
    let mut of_family = HashMap::<String, Vec<&str>>::new();
    for seen in hosts {
        of_family
            .entry(family(&seen.host))
            .or_default()
            .extend(seen.what.iter().map(|gpu| &*gpu.model));
    }
    let usual: HashMap<String, Option<&str>> =
        of_family.into_iter().map(|(family, models)| (family, most_common(models))).collect();
    for seen in hosts {
        let usual = usual[&family(&seen.host)].unwrap_or_default();
        for gpu in &seen.what {
            let found = show::quoted(&gpu.model);
            let (what, is_firm) = match case.gpu() {
                Some(ordered) if is_as_ordered(&gpu.model, ordered.name, case) => continue,
                // A design has a GPU whether or not its author chose one.
                Some(ordered) => (
                    format!("It has {found}, where {} with NVLink was ordered.", ordered.name),
                    case.hints.gpu.is_some() || is_as_ordered(usual, ordered.name, case),
                ),
                None if gpu.model == usual || case.evidence.unnamed.contains(&seen.host) => {
                    continue;
                }
                None => {
                    (format!("It has {found}, where most have {}.", show::quoted(usual)), false)
                }
            };
            let symptom = Symptom::new(level(is_firm), Code::WrongGpu, Check::Nvlink, what)
                .on(&seen.host, "")
                .seen(seen.source.at(gpu.line));
            notes.add(symptom.acting_as(SCALE_UP).gathered(2));
            break;
        }
    }
}

fn is_as_ordered(model: &str, ordered: &str, case: &Case) -> bool {
    match gpus::within(model) {
        Some(gpu) => gpu.name == ordered && !(gpus::is_card(model) && case.expects_direct_links()),
        // A driver that is older than the GPU calls it "Graphics Device".
        None => !model.contains(|c: char| c.is_ascii_digit()) || !case.expects_direct_links(),
    }
}

fn is_unlinked(topology: &Topology) -> bool {
    let is_plain = |class| !matches!(class, Class::DirectLink | Class::Unknown);
    topology.gpus.len() > 1 && topology.cells.iter().flatten().all(|cell| is_plain(cell.class))
}

fn has_only_distant_adapters(topology: &Topology) -> bool {
    let mut cells = topology.cells.iter().flat_map(|row| &row[topology.gpus.len()..]);
    !topology.nics.is_empty() && cells.all(|cell| cell.class > Class::PcieSwitch)
}
