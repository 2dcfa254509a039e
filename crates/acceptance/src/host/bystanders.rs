//! Hosts that were collected with the nodes, and are not meant to have GPUs.

use std::collections::HashSet;

use fabricalc_formats::fabric::names::family;
use fabricalc_formats::observed::Kind;

use crate::evidence::Evidence;

/// Words in the names of hosts that serve a cluster.
const SERVICES: [&str; 9] =
    ["login", "head", "master", "admin", "mgmt", "stor", "nfs", "ufm", "bastion"];

/// Those named unlike any host with a GPU, whose name or whose `lspci` says that they have none. A
/// node whose driver is dead shows no GPU either, so silence is not enough.
pub(super) fn bystanders(evidence: &Evidence) -> HashSet<&str> {
    let (equipped, bare): (Vec<_>, Vec<_>) = evidence
        .functions
        .iter()
        .partition(|seen| seen.what.iter().any(|function| function.kind == Kind::Gpu));
    let with_gpus = (equipped.iter().map(|seen| &seen.host))
        .chain(evidence.nvlinks.iter().map(|seen| &seen.host))
        .chain(evidence.topologies.iter().map(|seen| &seen.host));
    let node_families: HashSet<String> = with_gpus.map(|host| family(host)).collect();
    if node_families.is_empty() {
        return HashSet::new();
    }
    let all = (evidence.lost_gpus.iter().map(|seen| &seen.host))
        .chain(evidence.failures.iter().map(|seen| &seen.host))
        .chain(evidence.ports.iter().map(|seen| &seen.host));
    let servants = all.filter(|host| SERVICES.iter().any(|word| family(host).contains(word)));
    let candidates = servants.chain(bare.iter().map(|seen| &seen.host));
    candidates.filter(|host| !node_families.contains(&family(host))).map(String::as_str).collect()
}
