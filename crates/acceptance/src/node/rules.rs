//! What is said about the inside of each node.

use fabricalc_formats::node::sweep::{Pair, SELF_TEST_FORMAT, Setback, Sweep};
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::link_class::Class;
use fabricalc_model::show;

use super::bandwidth::Bandwidth;
use super::links::weak_pairs;
use super::topology::Node;
use crate::case::Notes;
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::machines::Machine;
use crate::symptom::{Area, MANY, SCALE_UP, Symptom};

const TOPOLOGY_RULES: &[fn(&Topology) -> Option<Symptom>] =
    &[unknown_cells, no_peer_access, weak_links];

const BANDWIDTH_RULES: &[fn(&Bandwidth) -> Option<Symptom>] =
    &[corrupt_copies, failed_copies, setback, suspect_pairs, unknown_rates, staged_direct_pairs];

pub fn judge(machine: &Machine, notes: &mut Notes) {
    let mut add = |symptom: Symptom, source| {
        let part = symptom.place.clone();
        let symptom = symptom.on(machine.host, &part).seen(source);
        let symptom = if symptom.code == Code::Suspect || symptom.code == Code::NvlinkInactive {
            symptom.effect(Area::ScaleUp)
        } else {
            symptom
        };
        notes.add(if symptom.theme.is_some() { symptom } else { symptom.gathered(MANY) });
    };
    if let Some(topology) = &machine.topology {
        for symptom in TOPOLOGY_RULES.iter().filter_map(|rule| rule(topology)) {
            add(symptom, machine.topology_source);
        }
    }
    if let Some(sweep) = machine.sweep {
        let bandwidth = Bandwidth::new(sweep, machine.topology.as_ref());
        for symptom in BANDWIDTH_RULES.iter().filter_map(|rule| rule(&bandwidth)) {
            add(symptom, machine.sweep_source);
        }
    }
}

/// For the node that is shown in full.
pub fn comment(
    machine: &Machine,
    node: Option<&Node>,
    bandwidth: Option<&Bandwidth>,
    notes: &mut Notes,
) {
    if let Some(node) = node {
        if let Some(set) = node.group.as_ref().filter(|set| !set.accepted) {
            let symptom = Symptom::warning(
                Code::GroupRefused,
                Check::Topology,
                format!("The group is refused: {}.", set.reason()),
            );
            notes.add(symptom.on(machine.host, "").seen(machine.topology_source));
        }
        far_nics(node, notes);
    }
    if let Some(bandwidth) = bandwidth {
        staged_copies(&bandwidth.sweep, notes);
        unsure_classes(bandwidth, notes);
    }
}

fn unknown_cells(topology: &Topology) -> Option<Symptom> {
    let what = format!("In the topology, {}.", topology.notes.join("; "));
    (!topology.notes.is_empty()).then(|| Symptom::warning(Code::Unknown, Check::Topology, what))
}

fn no_peer_access(topology: &Topology) -> Option<Symptom> {
    let denied: Vec<_> = topology.p2p_status.iter().filter(|(.., status)| status != "OK").collect();
    let (a, b, status) = denied.first()?;
    let what = format!(
        "There is no peer access for {}, such as GPU{a} to GPU{b} ({status}): their copies go \
         through the host.",
        show::counted(denied.len() as u64, "ordered pair")
    );
    Some(Symptom::warning(Code::NoPeerAccess, Check::Topology, what).acting_as(SCALE_UP))
}

fn weak_links(topology: &Topology) -> Option<Symptom> {
    let (most, pairs) = weak_pairs(topology);
    let &(a, b) = pairs.first()?;
    let others = topology.gpus.len() - 1;
    let is_in_all = |gpu: &usize| {
        others > 1 && pairs.iter().filter(|pair| pair.0 == *gpu || pair.1 == *gpu).count() == others
    };
    let place =
        match (0..=others).filter(is_in_all).map(|gpu| topology.label(gpu)).collect::<Vec<_>>() {
            gpus if gpus.is_empty() => format!("{}-{}", topology.label(a), topology.label(b)),
            gpus => show::list(&gpus, "and"),
        };
    let what = format!(
        "Linked by {}, where other pairs have {most}.",
        show::counted(topology.cells[a][b].links, "NVLink")
    );
    Some(Symptom::warning(Code::NvlinkInactive, Check::Topology, what).at(&place))
}

fn corrupt_copies(bandwidth: &Bandwidth) -> Option<Symptom> {
    let pair = bandwidth.sweep.pairs.iter().find(|pair| pair.wrong_bytes > 0)?;
    let what = format!(
        "Data was corrupted in {}: {} to {} had {}.",
        show::counted(bandwidth.corrupt_pairs.len() as u64, "direction"),
        pair.source,
        pair.destination,
        show::counted(pair.wrong_bytes, "wrong byte")
    );
    Some(
        Symptom::fault(Code::Corrupt, Check::PeerCopies, what)
            .acting_as(SCALE_UP)
            .gathered_as(MANY, "Data was corrupted in copies between GPUs."),
    )
}

fn failed_copies(bandwidth: &Bandwidth) -> Option<Symptom> {
    let (pair, error) =
        bandwidth.sweep.pairs.iter().find_map(|pair| Some((pair, pair.error.as_ref()?)))?;
    let what = format!(
        "Copies failed in {}: {} to {} gave {}.",
        show::counted(bandwidth.failed_pairs.len() as u64, "direction"),
        pair.source,
        pair.destination,
        show::quoted(error)
    );
    Some(Symptom::fault(Code::CopyFailed, Check::PeerCopies, what).acting_as(SCALE_UP))
}

fn setback(bandwidth: &Bandwidth) -> Option<Symptom> {
    let symptom = match bandwidth.sweep.setback? {
        Setback::Corrupt => Symptom::fault(
            Code::Corrupt,
            Check::PeerCopies,
            "A copy failed nvbandwidth's check of its data.",
        ),
        Setback::Failed => Symptom::fault(
            Code::CopyFailed,
            Check::PeerCopies,
            "The test of copies stopped with an error.",
        ),
        Setback::NoPeerAccess => Symptom::warning(
            Code::NoPeerAccess,
            Check::PeerCopies,
            "nvbandwidth waived its test between GPUs, as it does when they have no peer access.",
        ),
    };
    Some(symptom.acting_as(SCALE_UP))
}

fn suspect_pairs(bandwidth: &Bandwidth) -> Option<Symptom> {
    let symptom = || Symptom::warning(Code::Suspect, Check::PeerCopies, bandwidth.headline());
    (!bandwidth.suspects.is_empty()).then(|| {
        symptom().gathered_as(
            MANY,
            "Some copies between GPUs are slower than others show that they should be.",
        )
    })
}

fn unknown_rates(bandwidth: &Bandwidth) -> Option<Symptom> {
    let (measured, all) =
        (bandwidth.measured_pairs(), bandwidth.gpus() * bandwidth.gpus().saturating_sub(1));
    if !bandwidth.sweep.notes.is_empty() {
        return Some(Symptom::warning(
            Code::Unknown,
            Check::PeerCopies,
            format!("In the rates, {}.", bandwidth.sweep.notes.join("; ")),
        ));
    }
    let what =
        format!("Only {measured} of {all} ordered pairs have a rate; the others are unknown.");
    let is_explained =
        !bandwidth.failed_pairs.is_empty() || bandwidth.sweep.format == SELF_TEST_FORMAT;
    ((1..all).contains(&measured) && !is_explained)
        .then(|| Symptom::warning(Code::Unmeasured, Check::PeerCopies, what))
}

/// Across sockets there may well be no peer access, but a direct link is useless without it.
fn staged_direct_pairs(bandwidth: &Bandwidth) -> Option<Symptom> {
    let topology = bandwidth.topology.as_ref()?;
    let places = bandwidth.sweep.join(topology)?.places;
    let is_direct = |pair: &&Pair| {
        topology.cells[places[pair.source]][places[pair.destination]].class == Class::DirectLink
    };
    let pair =
        bandwidth.sweep.peers().filter(is_direct).find(|pair| pair.peer_access == Some(false))?;
    let what = format!(
        "GPUs {} and {} have a direct link, and no peer access.",
        pair.source, pair.destination
    );
    Some(Symptom::warning(Code::NoPeerAccess, Check::PeerCopies, what).acting_as(SCALE_UP))
}

fn far_nics(node: &Node, notes: &mut Notes) {
    let gpus = node.topology.gpus.len();
    let far = (0..gpus).filter(|&gpu| node.affinity[gpu].nic_class >= Some(Class::PcieHost));
    let far: Vec<String> = far.map(|gpu| node.topology.label(gpu)).collect();
    if !far.is_empty() {
        let named = if far.len() == gpus { "any GPU".into() } else { show::list(&far, "or") };
        let message = format!(
            "No adapter shares a PCIe switch with {named}. By default NCCL then uses no GPUDirect \
             RDMA, except over C2C."
        );
        notes.remark(Code::FarNic, message);
    }
}

fn staged_copies(sweep: &Sweep, notes: &mut Notes) {
    let staged = sweep.peers().filter(|pair| pair.peer_access == Some(false)).count();
    if staged > 0 {
        let pairs = show::counted(staged as u64, "ordered pair");
        notes.remark(
            Code::Staged,
            format!("Without peer access, the copies of {pairs} went through the host."),
        );
    }
}

fn unsure_classes(bandwidth: &Bandwidth, notes: &mut Notes) {
    let classes = bandwidth.topology.as_ref().filter(|topology| topology.has_classes());
    let caveat = match classes.map(|topology| bandwidth.sweep.join(topology)) {
        _ if bandwidth.measured_pairs() == 0 => return,
        None => {
            "Without a topology, a slow tier cannot be told from slow links that touch every GPU: \
             add nvidia-smi topo -m."
        }
        Some(None) => {
            "The topology does not match the GPUs of these rates, so its classes were not used."
        }
        Some(Some(join)) if !join.is_certain => {
            "Rates and topology are matched by GPU number, which holds only under \
             CUDA_DEVICE_ORDER=PCI_BUS_ID."
        }
        Some(Some(join)) if !join.places.iter().copied().eq(0..bandwidth.gpus()) => {
            "The rates number the GPUs differently from the topology. They were matched by PCI \
             address, and each keeps its own numbers."
        }
        Some(Some(_)) => return,
    };
    notes.remark(Code::Caveat, caveat);
}
