//! What is said about a fabric as built.

use fabricalc_fabric::graph::{Graph, Role};
use fabricalc_model::show;

use super::{Built, List};
use crate::tool::Job;

impl Built {
    /// Each kind of oddity with its code and its title.
    pub(super) fn oddities(&self) -> [(&List, &'static str, &'static str); 5] {
        let found = &self.oddities;
        [
            (&found.absent_leaves, "absent-leaf", "Missing leaves"),
            (&found.slow_links, "slow-link", "Links below their peers' rate"),
            (&found.wrong_rail, "wrong-rail", "Host links on the wrong rail"),
            (&found.uneven_spines, "uneven-spines", "Spines with fewer links than their peers"),
            (&found.sideways_links, "sideways-link", "Links within a tier"),
        ]
    }

    /// Such as `2 cables`, for what is `missing` or what is `extra`.
    pub(super) fn differences(&self, way: &str) -> String {
        let lists =
            self.design.iter().flat_map(|design| design.lists()).filter(|list| list.1 == way && list.0.count > 0);
        show::list(&lists.map(|(list, _, noun)| show::counted(list.count as u64, noun)).collect::<Vec<_>>(), "and")
    }
}

pub fn note(built: &Built, design: Option<&Graph>, job: &mut Job) {
    if !built.capture.format.lists_cables() {
        job.info("slurm-topology", "A Slurm topology lists no cables, so it cannot show oversubscription.".into());
        if let Some(planned) = design.map(|design| design.count(Role::Node)) {
            let (here, there) = (show::counted(built.nodes, "node"), show::count(planned));
            let message = format!("Only nodes can be compared with the design: {here} here, and {there} there.");
            if planned == built.nodes { job.info("design-nodes", message) } else { job.warn("design-nodes", message) }
        }
        return;
    }
    let (missing, extra) = (built.differences("missing"), built.differences("extra"));
    if !missing.is_empty() {
        job.fault("missing", ["Missing against the design: ", &missing, "."].concat());
    }
    if !extra.is_empty() {
        job.warn("extra", ["Not in the design: ", &extra, "."].concat());
    }
    if let Some((here, there)) = built.port_gbps.zip(design.map(|design| design.port_gbps)).filter(|(a, b)| a != b) {
        job.warn(
            "design-rate",
            format!("Most links run at {}, and the design's at {}.", show::gbps(here), show::gbps(there)),
        );
    }
    if let Some(worst) = built.worst_leaf_oversubscription.filter(|_| built.oversubscribed() > 0) {
        let (count, allowed) = (show::count(built.oversubscribed() as u64), show::ratio(built.allowed_ratio()));
        job.warn("oversubscribed", format!("Leaves above {allowed}: {count}. The worst is at {}.", show::ratio(worst)));
    }
    for (list, code, title) in built.oddities() {
        if let Some(first) = list.items.first() {
            let (count, which) = (show::count(list.count as u64), if list.count > 1 { "The first" } else { "It" });
            job.warn(code, format!("{title}: {count}. {which} is {}. {}.", first.name, show::one_line(&first.detail)));
        }
    }
    let cut_off = built.each_leaf.iter().filter(|leaf| leaf.up == 0).count();
    if cut_off > 0 && built.spines > 0 {
        job.warn("no-uplinks", ["Leaves with no link to a spine: ", &show::count(cut_off as u64), "."].concat());
    }
    if built.ungrouped_adapters > 0 {
        let count = show::count(built.ungrouped_adapters);
        job.info("ungrouped", format!("Adapters with no usable host name: {count}. Each counts as a node of its own."));
    }
    if built.port_gbps.is_none() {
        job.info("no-rates", "The file gives no link rates, so all links count as equal.".into());
    }
}
