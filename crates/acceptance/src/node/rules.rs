//! What is said about one node.

use fabricalc_model::finding::Findings;
use fabricalc_model::link_class::Class;
use fabricalc_model::show;

use super::bandwidth::Bandwidth;
use super::topology::Node;
use crate::codes::Code;

const TOPOLOGY_RULES: &[fn(&Node, &mut Findings)] =
    &[unknown_cells, refused_set, no_peer_access, far_nics, caveats];

const BANDWIDTH_RULES: &[fn(&Bandwidth, &mut Findings)] =
    &[corrupt_copies, failed_copies, suspect_pairs, unknown_rates, staged_copies, unsure_classes];

pub fn judge(node: Option<&Node>, bandwidth: Option<&Bandwidth>, findings: &mut Findings) {
    if let Some(node) = node {
        for rule in TOPOLOGY_RULES {
            rule(node, findings);
        }
    }
    if let Some(bandwidth) = bandwidth {
        for rule in BANDWIDTH_RULES {
            rule(bandwidth, findings);
        }
    }
}

fn unknown_cells(node: &Node, findings: &mut Findings) {
    for note in &node.topology.notes {
        findings.warn(Code::Unknown, format!("In the topology, {note}."));
    }
}

fn refused_set(node: &Node, findings: &mut Findings) {
    if let Some(set) = node.group.as_ref().filter(|set| !set.accepted) {
        let message = format!(
            "The group is refused: {} is {}, not direct-link.",
            set.worst_pair,
            set.worst.name()
        );
        findings.warn(Code::GroupRefused, message);
    }
}

fn no_peer_access(node: &Node, findings: &mut Findings) {
    let denied: Vec<_> =
        node.topology.p2p_status.iter().filter(|(.., status)| status != "OK").collect();
    if let Some((a, b, status)) = denied.first() {
        let message = format!(
            "Peer access is not supported for {}, such as GPU{a} to GPU{b} ({status}): their \
             copies go through the host.",
            show::counted(denied.len() as u64, "ordered pair")
        );
        findings.warn(Code::NoPeerAccess, message);
    }
}

fn far_nics(node: &Node, findings: &mut Findings) {
    let gpus = node.topology.gpus.len();
    let far = (0..gpus).filter(|&gpu| node.affinity[gpu].nic_class >= Some(Class::PcieHost));
    let far: Vec<String> = far.map(|gpu| node.topology.label(gpu)).collect();
    if !far.is_empty() {
        let named = if far.len() == gpus { "any GPU".into() } else { show::list(&far, "or") };
        let message = format!(
            "No adapter shares a PCIe switch with {named}. By default NCCL then uses no GPUDirect \
             RDMA, except over C2C."
        );
        findings.info(Code::FarNic, message);
    }
}

fn caveats(node: &Node, findings: &mut Findings) {
    for caveat in &node.topology.caveats {
        findings.info(Code::Caveat, caveat);
    }
}

fn corrupt_copies(bandwidth: &Bandwidth, findings: &mut Findings) {
    if let Some(pair) = bandwidth.sweep.pairs.iter().find(|pair| pair.wrong_bytes > 0) {
        let message = format!(
            "Data was corrupted in {}: {} to {} had {}. An IOMMU can do this to PCIe peer copies.",
            show::counted(bandwidth.corrupt_pairs.len() as u64, "direction"),
            pair.source,
            pair.destination,
            show::counted(pair.wrong_bytes, "wrong byte")
        );
        findings.fault(Code::Corrupt, message);
    }
}

fn failed_copies(bandwidth: &Bandwidth, findings: &mut Findings) {
    if let Some((pair, error)) =
        bandwidth.sweep.pairs.iter().find_map(|pair| Some((pair, pair.error.as_ref()?)))
    {
        let message = format!(
            "Copies failed in {}: {} to {} gave {}.",
            show::counted(bandwidth.failed_pairs.len() as u64, "direction"),
            pair.source,
            pair.destination,
            show::quoted(error)
        );
        findings.fault(Code::CopyFailed, message);
    }
}

fn suspect_pairs(bandwidth: &Bandwidth, findings: &mut Findings) {
    if !bandwidth.suspects.is_empty() {
        findings.warn(Code::Suspect, bandwidth.headline());
    }
}

fn unknown_rates(bandwidth: &Bandwidth, findings: &mut Findings) {
    for note in &bandwidth.sweep.notes {
        findings.warn(Code::Unknown, format!("In the rates, {note}."));
    }
    let (measured, all) =
        (bandwidth.measured_pairs(), bandwidth.gpus() * bandwidth.gpus().saturating_sub(1));
    if (1..all).contains(&measured) {
        let message =
            format!("Only {measured} of {all} ordered pairs have a rate; the others are unknown.");
        findings.warn(Code::Unmeasured, message);
    }
}

fn staged_copies(bandwidth: &Bandwidth, findings: &mut Findings) {
    let staged = bandwidth.sweep.peers().filter(|pair| pair.peer_access == Some(false)).count();
    if staged > 0 {
        let pairs = show::counted(staged as u64, "ordered pair");
        findings.info(
            Code::Staged,
            format!("Without peer access, the copies of {pairs} went through the host."),
        );
    }
}

fn unsure_classes(bandwidth: &Bandwidth, findings: &mut Findings) {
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
    findings.info(Code::Caveat, caveat);
}
