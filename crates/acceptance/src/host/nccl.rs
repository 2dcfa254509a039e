//! What NCCL's log shows of how each host reaches the others.

use fabricalc_formats::observed::{NcclFailure, NcclSetup};
use fabricalc_model::show;

use crate::case::{Case, Notes, yardstick};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::Seen;
use crate::symptom::{Area, NETWORK, SCALE_UP, Symptom, level};

pub fn judge(case: &Case, notes: &mut Notes) {
    let logs = &case.evidence.nccl;
    let usual_nics = yardstick(logs.iter().filter_map(|seen| Some(f64::from(seen.what.nics?.1))))
        .unwrap_or(0.0) as usize;
    // A job on a few of a node's GPUs may rightly use a few of its NICs, so only the user's own
    // figure counts, and not the design's.
    let wanted_nics =
        case.hints.nics_per_node.map_or(usual_nics, |nics| usual_nics.max(nics as usize));

    let count = |has: fn(&NcclSetup) -> bool| logs.iter().filter(|seen| has(&seen.what)).count();
    let is_any_complete = count(|setup| setup.completed.is_some()) > 0;
    // Most machines have some NIC that is too far from some GPU, but then all their like have.
    let is_gpudirect_usual = 4 * count(|setup| setup.gpudirect_off.is_some()) <= logs.len();

    for seen in logs {
        let mut add = |symptom: Symptom, line: usize| {
            let symptom = symptom.on(&seen.host, "").seen(seen.source.at(line));
            let is_effect = matches!(
                symptom.code,
                Code::FewNics | Code::NcclWarning | Code::AcsOn | Code::LinkErrors
            );
            notes.add(if is_effect { symptom.effect(Area::Network) } else { symptom });
        };
        transports(seen, wanted_nics, &mut add);
        let NcclSetup { spans_nodes, gpudirect_on, gpudirect_off, started, completed, .. } =
            seen.what;
        if let Some(line) = gpudirect_off.filter(|_| gpudirect_on.is_some() && is_gpudirect_usual) {
            let what =
                "GPUDirect RDMA is off for some of its paths, and on for all of other hosts'.";
            add(
                Symptom::warning(Code::GpudirectOff, Check::Nccl, what)
                    .acting_as(NETWORK)
                    .gathered(2),
                line,
            );
        }
        let unfinished = started.filter(|_| completed.is_none());
        match (&seen.what.failure, unfinished) {
            (Some((line, failure @ NcclFailure::Timeout)), _) => {
                notes.add(failed(failure).at("The job").seen(seen.source.at(*line)));
            }
            (Some((line, failure)), _) => add(failed(failure), *line),
            (None, Some(line)) if is_any_complete => {
                let what = "NCCL began to set up and never finished, as it did on other hosts.";
                add(Symptom::warning(Code::NcclWarning, Check::Nccl, what).gathered(2), line);
            }
            (None, Some(_)) if case.evidence.runs.is_empty() => {
                notes.doubt(
                    &seen.host,
                    Check::Nccl,
                    "NCCL's log ends before its set-up does. Give all of it.",
                );
            }
            (None, _) => {}
        }
        if spans_nodes == Some(true) && gpudirect_on.is_some() {
            notes.passed(&seen.host, Check::Nccl);
        } else if case.evidence.runs.is_empty() {
            notes.coverage.of_host(&seen.host);
            if spans_nodes == Some(false) {
                notes.remark(
                    Code::Caveat,
                    "A job in one node uses no network, so NCCL's log of it says nothing of RDMA.",
                );
            }
        }
    }
}

fn transports(seen: &Seen<NcclSetup>, wanted_nics: usize, add: &mut dyn FnMut(Symptom, usize)) {
    let setup = &seen.what;
    if let Some(line) = setup.peer_access_off {
        let what = "NCCL is told not to use peer access, so GPUs talk through host memory.";
        let action = "Unset NCCL_P2P_LEVEL and NCCL_P2P_DISABLE, in the job and in /etc/nccl.conf.";
        add(
            Symptom::warning(Code::NoPeerAccess, Check::Nccl, what)
                .mended_by(action)
                .acting_as(SCALE_UP)
                .gathered(2),
            line,
        );
    }
    let is_sure = setup.spans_nodes == Some(true);
    match (setup.sockets, setup.gpudirect_off) {
        _ if setup.spans_nodes == Some(false) => {}
        (Some(line), _) => {
            let why =
                if setup.no_rdma_device.is_some() { ", as it found no RDMA device" } else { "" };
            let unless =
                if is_sure { "" } else { " That is harmless only if the job stays in one node." };
            let what = format!("NCCL uses TCP sockets{why}.{unless}");
            add(
                Symptom::new(level(is_sure), Code::SocketFallback, Check::Nccl, what)
                    .acting_as(NETWORK)
                    .gathered(2),
                line,
            );
        }
        (None, Some(line)) if setup.gpudirect_on.is_none() => {
            let what = "GPUDirect RDMA is off, so network traffic is copied through host memory.";
            add(
                Symptom::warning(Code::GpudirectOff, Check::Nccl, what)
                    .acting_as(NETWORK)
                    .gathered(2),
                line,
            );
        }
        _ => {}
    }
    if let Some((line, nics)) = setup
        .nics
        .filter(|&(_, nics)| (nics as usize) < wanted_nics && setup.spans_nodes != Some(false))
    {
        let what =
            format!("NCCL uses {}, where {wanted_nics} are expected.", show::counted(nics, "NIC"));
        add(Symptom::warning(Code::FewNics, Check::Nccl, what).gathered(2), line);
    }
}

fn failed(failure: &NcclFailure) -> Symptom {
    match failure {
        NcclFailure::Protection => {
            let what = "RDMA was refused access to memory, which with GPUDirect usually means \
                        that PCIe ACS or the IOMMU is on.";
            Symptom::fault(Code::AcsOn, Check::Nccl, what).gathered(2)
        }
        NcclFailure::Retries => {
            let action = "Check the GID index, the MTU, the routes and PFC, and then the link's \
                          error counters.";
            Symptom::fault(
                Code::LinkErrors,
                Check::Nccl,
                "RDMA ran out of retries: packets to a peer are being lost.",
            )
            .mended_by(action)
            .gathered(2)
        }
        NcclFailure::Timeout => {
            let what = "A collective timed out, so some host hung or was cut off.";
            Symptom::warning(Code::NcclWarning, Check::Nccl, what)
                .mended_by("Look for the rank that did not time out, and run nccl-tests on halves of the hosts.")
                .tied_to("a timeout".into())
        }
        NcclFailure::Other(warning) => Symptom::warning(
            Code::NcclWarning,
            Check::Nccl,
            format!("NCCL warns: {}.", show::quoted(warning)),
        )
        .gathered_as(2, "NCCL gave warnings."),
    }
}
