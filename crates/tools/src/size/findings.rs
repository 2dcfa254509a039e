//! What a reviewer of a design would want pointed out.

use fabricalc_fabric::capacity::most_gpus;
use fabricalc_fabric::plan::Top;
use fabricalc_fabric::spec::{Layout, MANAGER_LINKS, Spec};
use fabricalc_model::show;

use super::Size;
use crate::fabric::Design;
use crate::tool::Job;

pub fn note(size: &Size, job: &mut Job) {
    let Design { spec, plan, .. } = &size.design;
    let spare_places = plan.blocks * plan.nodes_per_block - plan.places;
    if spare_places > 0 {
        let ports = show::counted(spare_places * spec.ports_per_node, "free host port");
        let room = show::counted(spare_places, "more node");
        let why =
            if plan.uplinks > 0 { "The last block is built in full, uplinks included. It has" } else { "There are" };
        job.info("free-ports", format!("{why} {ports}: room for {room}."));
    }
    let spines_per_leaf = match plan.top {
        Top::Nothing => None,
        Top::Spines(spines) => Some(spines),
        Top::Cores(groups) => Some(groups.spines),
    };
    if spines_per_leaf == Some(1) {
        job.warn("single-spine", "Each leaf has only one spine: losing it cuts the leaves off from each other.".into());
    }
    let below = most_gpus(&Spec { tiers: None, ..spec.clone() }, plan.tiers() - 1);
    if let Some(most) = below.filter(|&most| spec.gpus > most && spec.gpus - most <= most / 4) {
        let (most, tiers) = (show::count(most), show::counted(plan.tiers() - 1, "tier"));
        job.info(
            "past-the-cliff",
            format!("This is just past the {most} GPUs that {tiers} can hold, so it pays for another tier."),
        );
    }
    if plan.tiers() < 3 && spec.core_oversubscription > 1.0 {
        job.info("no-core", format!("With {} there is no core to oversubscribe.", show::counted(plan.tiers(), "tier")));
    }
    if spec.layout == Layout::RailOnly && spec.rails() > 1 {
        job.info(
            "rail-only",
            "The rails are not connected: traffic between them is relayed inside a scale-up domain.".into(),
        );
    }
    if spec.fabric_manager && plan.networks > MANAGER_LINKS {
        let networks = plan.networks;
        job.warn(
            "unmanaged",
            format!("The fabric manager's {MANAGER_LINKS} links cannot reach all {networks} separate networks."),
        );
    }
    let domain = spec.nodes_per_domain();
    if !plan.nodes.is_multiple_of(domain) {
        job.info("part-domain", format!("The last scale-up domain has {} of its {domain} nodes.", plan.nodes % domain));
    }
}
