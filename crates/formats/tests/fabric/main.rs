//! The readers and writers of whole fabrics. Every fixture here is invented.

mod damage;
mod ibnetdiscover;
#[cfg(target_os = "linux")]
mod ibsim;
mod slurm;

use fabricalc_fabric::device::Role;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::Spec;
use fabricalc_fabric::wire::wire;
use fabricalc_formats::fabric::capture::Capture;
use fabricalc_formats::readers;
use fabricalc_model::units::Gbps;

/// Nodes of four ports on switches of eight: 32 GPUs fill two tiers, and 128 fill three.
fn small(gpus: u32) -> Spec {
    Spec {
        gpus,
        gpus_per_node: 4,
        ports_per_node: 4,
        radix: 8,
        port_rate: Gbps(200.0),
        ..Spec::REFERENCE
    }
}

fn design(spec: &Spec) -> Graph {
    wire(spec, &Plan::new(spec).unwrap())
}

fn read(text: &str) -> Capture {
    readers::fabric(text).expect("the format is recognised").unwrap()
}

fn problem(text: &str) -> String {
    readers::fabric(text).expect("the format is recognised").unwrap_err().to_string()
}

fn counts(graph: &Graph) -> [u32; 5] {
    Role::ALL.map(|role| graph.count(role))
}

#[track_caller]
fn assert_same(found: &Graph, expected: &Graph) {
    assert_eq!(counts(found), counts(expected));
    assert_eq!(found.link_types, expected.link_types);
    assert_eq!(found.ports, expected.ports);
    assert_eq!(found.links, expected.links);
}
