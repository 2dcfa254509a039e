//! An invented fabric with faults, made from a design.

use fabricalc_fabric::graph::Role;
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::Spec;
use fabricalc_fabric::wire::wire;
use fabricalc_formats::fabric::ibnetdiscover;

/// Four blocks of four rails. One leaf has no cables, and two others lack uplinks.
pub fn text() -> String {
    let spec = Spec { gpus: 128, gpus_per_node: 4, ports_per_node: 4, radix: 16, ..Spec::REFERENCE };
    let Ok(plan) = Plan::new(&spec) else { return String::new() };
    let mut graph = wire(&spec, &plan);
    let first = graph.devices(Role::Leaf).start;
    let cut = [(first + 1, 8), (first + 1, 13), (first + 11, 10)];
    graph.links.retain(|link| {
        ![link.lower, link.upper].contains(&(first + 6)) && !cut.contains(&(link.lower, link.lower_port))
    });
    ibnetdiscover::write(&graph).unwrap_or_default()
}
