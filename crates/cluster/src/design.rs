//! A description that is known to fit, and its wiring.

use fabricalc_fabric::audit::audit;
use fabricalc_fabric::blueprint::Blueprint;
use fabricalc_fabric::misfit::Misfit;
use fabricalc_fabric::phases::{self, Phased};

use fabricalc_fabric::spec::Spec;
use fabricalc_fabric::violation::Violation;
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};

use crate::description::Description;
use crate::hardware::Hardware;
use crate::wired::Cluster;

codes!(
    pub enum Code {
        /// The wired design failed its independent audit. This is a bug in fabricalc.
        AuditFailed = "audit-failed",
        /// The GPUs were rounded up to whole nodes.
        RoundedUp = "rounded-up",
        /// One node gave way to the fabric manager.
        FabricManager = "fabric-manager",
    }
);

#[derive(Clone, Debug)]
pub struct Design {
    description: Description,
    blueprint: Blueprint,
}

impl Design {
    pub fn new(description: Description) -> Result<Self, Misfit> {
        Ok(Self { blueprint: Blueprint::new(&description.spec)?, description })
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    pub fn spec(&self) -> &Spec {
        &self.description.spec
    }

    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// At the last size that it grows to.
    pub fn last_nodes(&self) -> u32 {
        self.spec().nodes_for(self.spec().last_gpus())
    }

    /// The neighbouring nodes that share their leaves.
    pub fn nodes_per_leaf(&self) -> u32 {
        self.blueprint.nodes_per_leaf(self.spec())
    }

    /// Known before it is wired, and at the last size.
    pub fn switches(&self) -> u32 {
        self.blueprint.switches(self.spec()).iter().sum()
    }

    /// Today's.
    pub fn nodes(&self) -> u32 {
        self.spec().nodes_for(self.spec().gpus)
    }

    /// The same cluster with another fabric, if that fits.
    pub fn with_spec(&self, spec: Spec) -> Option<Self> {
        Self::new(Description { spec, ..self.description.clone() }).ok()
    }

    pub fn hardware(&self) -> Hardware {
        self.description.hardware(self.nodes())
    }

    /// Known before it is wired.
    pub fn links(&self) -> u64 {
        self.blueprint.links(self.spec())
    }

    /// The oversubscription that a job on the first `nodes` nodes meets when it leaves a leaf.
    pub fn oversubscription_over(&self, nodes: u32) -> f64 {
        self.blueprint.oversubscription_over(self.spec(), nodes)
    }

    /// Wires today's fabric port by port, and audits that.
    pub fn wire(&self, findings: &mut Findings) -> Cluster {
        let cluster = self.wire_unaudited();
        note_audit(audit(&cluster.graph, self.spec()), findings);
        self.note_gpus(findings);
        cluster
    }

    /// For the many variants that a sweep tries.
    pub(crate) fn wire_unaudited(&self) -> Cluster {
        let phased = self.wire_all_phases();
        let graph = if self.spec().grow_to.is_empty() { phased.graph } else { phased.after(0) };
        Cluster { hardware: self.hardware(), graph }
    }

    pub fn wire_all_phases(&self) -> Phased {
        let (graph, nodes) = (self.blueprint.wire(self.spec()), self.spec().nodes_by_phase());
        let last_nodes = self.last_nodes();
        let is_node = |host: u32| host < last_nodes;
        Phased::new(graph, |host| if is_node(host) { phases::of_node(host, &nodes) } else { 0 })
    }

    /// Says why it has other GPUs than were asked for, if it has.
    pub fn note_gpus(&self, findings: &mut Findings) {
        let Spec { gpus, gpus_per_node, fabric_manager, .. } = *self.spec();
        let whole = gpus.next_multiple_of(gpus_per_node);
        if whole != gpus {
            let nodes = show::counted(whole / gpus_per_node, "whole node");
            let (asked, whole) = (show::counted(gpus, "GPU"), show::count(whole));
            findings.info(
                Code::RoundedUp,
                format!("Rounded up from {asked} to {whole}: {nodes} of {gpus_per_node}."),
            );
        }
        if fabric_manager {
            let left = show::counted(self.hardware().gpus(), "GPU");
            let message =
                format!("One node gives way to the fabric manager, ufm0, which leaves {left}.");
            findings.info(Code::FabricManager, message);
        }
    }
}

pub fn note_audit(outcome: Result<(), Violation>, findings: &mut Findings) {
    if let Err(violation) = outcome {
        let message =
            format!("This design failed its audit, which is a bug in fabricalc: {violation}.");
        findings.fault(Code::AuditFailed, message);
    }
}
