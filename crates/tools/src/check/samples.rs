//! Invented captures to try.

use fabricalc_acceptance::benchmark::hardware::Hints;
use fabricalc_catalogue::gpus;
use fabricalc_fabric::device::Role;
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::Spec;
use fabricalc_fabric::wire::wire;
use fabricalc_formats::fabric::ibnetdiscover;
use fabricalc_kit::file::File;
use fabricalc_model::choices;
use fabricalc_model::units::Gbps;

use super::invented;

const TWO_ISLANDS: &str = include_str!("samples/two-islands.txt");
const SLOW_GPU: &str = include_str!("samples/slow-gpu.txt");
const ONE_NIC: &str = include_str!("samples/one-nic.txt");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sample {
    Delivery,
    TwoIslands,
    MissingLeaf,
    SlowLinks,
    OneNic,
}

choices!(Sample {
    Delivery: "delivery" "A delivery with a few faults",
    TwoIslands: "two-islands" "A node with two islands",
    MissingLeaf: "missing-leaf" "A fabric with a missing leaf",
    SlowLinks: "slow-links" "A node with slow links",
    OneNic: "one-nic" "A slow all-reduce",
});

impl Sample {
    pub fn files(self) -> Vec<File> {
        let text = match self {
            Self::Delivery => return invented::delivery(),
            Self::TwoIslands => TWO_ISLANDS.to_owned(),
            Self::MissingLeaf => faulty_fabric(),
            Self::SlowLinks => [TWO_ISLANDS, SLOW_GPU].concat(),
            Self::OneNic => ONE_NIC.to_owned(),
        };
        vec![File::text("invented sample", text)]
    }

    /// A sample is of no design, and the log's hardware is filled in.
    pub fn with_its_hardware(self, hints: Hints) -> Hints {
        if self != Self::OneNic {
            return Hints { design: None, ..hints };
        }
        Hints {
            gpu: hints.gpu.or(gpus::named("H100")),
            nodes: hints.nodes.or(Some(4)),
            nics_per_node: hints.nics_per_node.or(Some(8.0)),
            nic_rate: hints.nic_rate.or(Some(Gbps(400.0))),
            design: None,
            ..hints
        }
    }
}

/// Four blocks of four rails. One leaf has no cables, and two others lack uplinks.
fn faulty_fabric() -> String {
    let spec =
        Spec { gpus: 128, gpus_per_node: 4, ports_per_node: 4, radix: 16, ..Spec::REFERENCE };
    let mut graph = wire(&spec, &Plan::new(&spec).expect("this design fits"));
    let first = graph.devices(Role::Leaf).start;
    let (uncabled, cut) = (first + 6, [(first + 1, 8), (first + 1, 13), (first + 11, 10)]);
    graph.links.retain(|link| {
        link.lower != uncabled
            && link.upper != uncabled
            && !cut.contains(&(link.lower, link.lower_port))
    });
    ibnetdiscover::write(&graph).expect("its rate is InfiniBand's")
}
