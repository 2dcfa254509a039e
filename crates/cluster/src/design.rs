//! A description that is known to fit, and its wiring.

use fabricalc_fabric::audit::{Violation, audit};
use fabricalc_fabric::phases::{self, Phased};
use fabricalc_fabric::plan::{Misfit, Plan, Top};
use fabricalc_fabric::spec::Spec;
use fabricalc_fabric::wire::wire;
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
    plan: Plan,
}

impl Design {
    pub fn new(description: Description) -> Result<Self, Misfit> {
        Ok(Self { plan: Plan::new(&description.spec)?, description })
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    pub fn spec(&self) -> &Spec {
        &self.description.spec
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Today's. The plan's are those of the last size that it grows to.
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
        self.plan.links(self.spec())
    }

    /// The oversubscription that a job on the first `nodes` nodes meets when it leaves a leaf.
    pub fn oversubscription_over(&self, nodes: u32) -> f64 {
        let (spec, plan) = (self.spec(), &self.plan);
        let uplinks = spec.rate_between_switches() * f64::from(plan.uplinks);
        let at_leaf = || (spec.port_rate * f64::from(plan.downlinks) / uplinks).max(1.0);
        match plan.top {
            Top::Nothing => 1.0,
            Top::Cores(groups) if nodes > groups.leaves * plan.nodes_per_block => {
                at_leaf() * spec.core_oversubscription
            }
            Top::Pair | Top::Spines(_) | Top::Cores(_) => at_leaf(),
        }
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
        let (graph, nodes) = (wire(self.spec(), &self.plan), self.spec().nodes_by_phase());
        let is_node = |host: u32| host < self.plan.nodes;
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
