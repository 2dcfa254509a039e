//! Pairs of GPUs that a job should avoid, whatever their class says.

use fabricalc_formats::node::sweep::{Setback, Sweep};
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::link_class::Class;

/// Meshes of fewer links a pair have uneven counts by design.
const LEAST_EVEN_LINKS: u32 = 4;

/// Two GPUs by their places in the topology, the lower first, and what is wrong between them.
pub type Objection = ((usize, usize), &'static str);

/// The most bonded links of any pair, and the pairs with fewer. Where nearly all pairs are linked,
/// one that is not has fewer.
pub fn weak_pairs(topology: &Topology) -> (u32, Vec<(usize, usize)>) {
    let (count, cell) = (topology.gpus.len(), |(a, b): (usize, usize)| &topology.cells[a][b]);
    let pairs = || (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
    let most = pairs().map(|pair| cell(pair).links).max().unwrap_or(0);
    let linked = pairs().filter(|&pair| cell(pair).class == Class::DirectLink).count();
    let is_switched = count > 3 && 2 * linked >= (count - 1) * (count - 2);
    let is_weak = |&pair: &(usize, usize)| match cell(pair).class {
        Class::DirectLink => (1..most).contains(&cell(pair).links),
        class => is_switched && class != Class::Unknown,
    };
    (most, pairs().filter(|_| most >= LEAST_EVEN_LINKS).filter(is_weak).collect())
}

/// The worst first.
pub fn objections(topology: &Topology, sweep: Option<&Sweep>) -> Vec<Objection> {
    let mut found = sweep.map(|sweep| measured(topology, sweep)).unwrap_or_default();
    let place = |index: u32| topology.gpus.iter().position(|gpu| gpu.index == index);
    for (from, to, _) in topology.p2p_status.iter().filter(|(.., status)| status != "OK") {
        found.extend(place(*from).zip(place(*to)).map(|pair| (pair, "has no peer access")));
    }
    found.extend(
        weak_pairs(topology).1.into_iter().map(|pair| (pair, "has fewer links than other pairs")),
    );
    found.into_iter().map(|((a, b), why)| ((a.min(b), a.max(b)), why)).collect()
}

fn measured(topology: &Topology, sweep: &Sweep) -> Vec<Objection> {
    let mut found = Vec::new();
    for pair in sweep.peers() {
        let faults = [
            (pair.wrong_bytes > 0, "corrupts data"),
            (pair.error.is_some(), "fails to copy"),
            (pair.peer_access == Some(false), "has no peer access"),
        ];
        if let Some((_, why)) = faults.into_iter().find(|&(is_so, _)| is_so) {
            found.push(((pair.source, pair.destination), why));
        }
    }
    found.extend(sweep.judge(Some(topology)).pairs.into_iter().map(|pair| (pair, "is slow")));
    let everywhere = match (sweep.setback, sweep.join(topology)) {
        (Some(Setback::Corrupt), _) => "may corrupt data",
        (Some(Setback::Failed), _) => "may fail to copy",
        (Some(Setback::NoPeerAccess), _) => "has no peer access",
        (None, None) if !found.is_empty() => "may be a pair that the rates show to be bad",
        (None, join) => {
            let places = join.map(|join| join.places).unwrap_or_default();
            return found.into_iter().map(|((a, b), why)| ((places[a], places[b]), why)).collect();
        }
    };
    let count = topology.gpus.len();
    (0..count).flat_map(|a| (a + 1..count).map(move |b| ((a, b), everywhere))).collect()
}
