//! A captured fabric as a cluster. A capture shows links and no GPUs, so those are the
//! description's.

use fabricalc_fabric::device::Role;
use fabricalc_fabric::link::LinkClass;
use fabricalc_formats::fabric::capture::{ASSUMED_RATE, Capture};
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};

use crate::description::Description;
use crate::hardware::Hardware;
use crate::wired::Cluster;

codes!(
    pub enum Code {
        /// The answer is for a captured fabric, and says what its nodes were taken to hold.
        Captured = "captured",
        /// A Slurm topology says which nodes are near each other, and not how they are cabled.
        SlurmTopology = "slurm-topology",
        /// The captured fabric gives no link rates.
        NoRates = "no-rates",
    }
);

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the captured fabric has no hosts to send anything")]
pub struct NoNodes;

/// The nodes are the described ones if they have as many ports and planes. Otherwise each is taken
/// to have a GPU for each rail.
pub fn cluster(
    capture: Capture,
    described: &Description,
    findings: &mut Findings,
) -> Result<Cluster, NoNodes> {
    let (mut graph, spec) = (capture.graph, &described.spec);
    let nodes = graph.count(Role::Node);
    let nic_rate =
        graph.usual_rate(LinkClass::EndpointLeaf).filter(|_| nodes > 0).ok_or(NoNodes)?;
    let groups = &mut graph.groups;
    let ports = u32::from(groups.node_ports());
    if groups.is_rail_only() && ports == spec.ports_per_node && ports.is_multiple_of(spec.planes) {
        // Links cannot tell such rails from planes.
        groups.alternate_planes(spec.planes as u16);
    }
    let mut hardware =
        Hardware { nics_per_node: ports.into(), nic_rate, ..described.hardware(nodes) };
    let is_as_described = (ports, u32::from(groups.planes)) == (spec.ports_per_node, spec.planes);
    if !is_as_described {
        hardware.gpus_per_node = groups.rails().into();
        hardware.nodes_per_domain = 1;
    }

    if !capture.format.lists_cables() {
        findings.warn(
            Code::SlurmTopology,
            "A Slurm topology says which nodes are near each other, not how they are cabled. Each \
             entry counts as one link here, so path counts and loads are not those of the real \
             fabric.",
        );
    }
    if !capture.has_rates {
        findings.info(
            Code::NoRates,
            format!("The file gives no link rates, so {ASSUMED_RATE} stands in."),
        );
    }
    let why = if is_as_described {
        "as in the design, whose nodes have the same ports".to_owned()
    } else {
        let (ports, planes) = (show::counted(ports, "port"), show::counted(groups.planes, "plane"));
        format!("one for each rail. If that is wrong, describe a node with {ports} in {planes}")
    };
    findings.info(
        Code::Captured,
        format!(
            "This is the captured fabric, not the design. Each node is taken to have {}, {why}.",
            show::counted(hardware.gpus_per_node, "GPU")
        ),
    );
    Ok(Cluster { hardware, graph })
}
