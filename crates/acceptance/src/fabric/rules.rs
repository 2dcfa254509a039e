//! What is said about a fabric as built.

use fabricalc_model::finding::Findings;
use fabricalc_model::show;

use super::built::Built;
use super::difference::{Way, WrongRate};
use crate::codes::Code;

/// For a capture that lists its cables.
const RULES: &[fn(&Built, &mut Findings)] =
    &[missing_and_extra, design_rates, oversubscribed, oddities, no_uplinks, ungrouped, no_rates];

pub fn judge(built: &Built, findings: &mut Findings) {
    if !built.lists_cables() {
        return nodes_alone(built, findings);
    }
    for rule in RULES {
        rule(built, findings);
    }
}

fn nodes_alone(built: &Built, findings: &mut Findings) {
    findings.info(
        Code::SlurmTopology,
        "A Slurm topology lists no cables, so it cannot show oversubscription.",
    );
    let Some(planned) = built.designed_nodes else { return };
    let (here, there) = (show::counted(built.nodes, "node"), show::count(planned));
    let message =
        format!("Only nodes can be compared with the design: {here} here, and {there} there.");
    if planned == built.nodes {
        findings.info(Code::DesignNodes, message);
    } else {
        findings.warn(Code::DesignNodes, message);
    }
}

fn missing_and_extra(built: &Built, findings: &mut Findings) {
    let Some(difference) = &built.design else { return };
    if let Some(missing) = difference.summary(Way::Missing) {
        findings.fault(Code::Missing, format!("Missing against the design: {missing}."));
    }
    if let Some(extra) = difference.summary(Way::Extra) {
        findings.warn(Code::Extra, format!("Not in the design: {extra}."));
    }
}

fn design_rates(built: &Built, findings: &mut Findings) {
    for WrongRate { class, built, designed } in
        built.design.iter().flat_map(|difference| &difference.wrong_rates)
    {
        let message =
            format!("Most {} links run at {built}, and the design's at {designed}.", class.label());
        findings.warn(Code::DesignRate, message);
    }
}

fn oversubscribed(built: &Built, findings: &mut Findings) {
    if let Some(worst) = built.worst_leaf_oversubscription.filter(|_| built.oversubscribed() > 0) {
        let (count, allowed) =
            (show::count(built.oversubscribed() as u64), show::ratio(built.allowed_ratio()));
        let message =
            format!("Leaves above {allowed}: {count}. The worst is at {}.", show::ratio(worst));
        findings.warn(Code::Oversubscribed, message);
    }
}

fn oddities(built: &Built, findings: &mut Findings) {
    for (list, code, title) in built.oddities.lists() {
        let Some(first) = list.items.first() else { continue };
        let (count, which) =
            (show::count(list.count as u64), if list.count > 1 { "The first" } else { "It" });
        findings
            .warn(code, format!("{title}: {count}. {which} is {}. {}.", first.name, first.detail));
    }
}

fn no_uplinks(built: &Built, findings: &mut Findings) {
    let cut_off = built.each_leaf.iter().filter(|leaf| leaf.up == 0).count();
    if cut_off > 0 && built.spines > 0 {
        findings.warn(
            Code::NoUplinks,
            format!("Leaves with no link to a spine: {}.", show::count(cut_off as u64)),
        );
    }
}

fn ungrouped(built: &Built, findings: &mut Findings) {
    if built.ungrouped_adapters > 0 {
        let count = show::count(built.ungrouped_adapters);
        let message = format!(
            "Adapters with no usable host name: {count}. Each counts as a node of its own."
        );
        findings.info(Code::Ungrouped, message);
    }
}

fn no_rates(built: &Built, findings: &mut Findings) {
    if built.port_gbps.is_none() {
        findings.info(Code::NoRates, "The file gives no link rates, so all links count as equal.");
    }
}
