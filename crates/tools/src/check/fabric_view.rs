//! How a fabric as built is shown.

use fabricalc_model::show;

use super::fabric_pictures;
use fabricalc_acceptance::fabric::built::{Built, Leaf};

use fabricalc_acceptance::fabric::list::List;
use fabricalc_acceptance::punch_list::Item;
use fabricalc_fabric::device::Device;
use fabricalc_fabric::groups::Family;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, NONE, Table, View};

const MOST_ROWS: usize = 40;

/// `items` are the punch list.
pub fn present(built: &Built, selected: Option<Device>, items: &[Item], view: &mut View) {
    let is_cabled = built.capture.format.lists_cables();
    let noun = if is_cabled { "host link" } else { "node" };
    let tiers = [(built.leaves, "leaf"), (built.spines, "spine"), (built.cores, "core")];
    let tiers: Vec<String> =
        tiers.iter().filter(|tier| tier.0 > 0).map(|&(n, noun)| show::counted(n, noun)).collect();
    view.say(&format!(
        "This {} has {} on {}.",
        match (built.capture.format.is_plan(), built.capture.graph.groups.family) {
            (true, _) => "plan".into(),
            (false, Family::Tree) => "fabric".into(),
            (false, family) => family.noun(),
        },
        show::counted(built.hosts as u64, noun),
        show::list(&tiers, "and")
    ));
    if items.is_empty() && built.design.is_some() {
        view.say("It is wired as designed.");
    }

    let switches = show::count(built.leaves + built.spines + built.cores);
    view.key_figure("Switches", switches, tiers.join(", "), Basis::Read);
    let between = show::count(built.switch_links as u64) + " between switches";
    view.key_figure("Links", show::count(built.links as u64), between, Basis::Read);
    let mut by_ratio: Vec<&Leaf> = built.each_leaf.iter().collect();
    by_ratio.sort_by(|a, b| {
        b.oversubscription.unwrap_or(0.0).total_cmp(&a.oversubscription.unwrap_or(0.0))
    });
    if let Some(Leaf { oversubscription: Some(ratio), name, down, up, .. }) = by_ratio.first() {
        view.key_figure(
            "Worst leaf",
            show::ratio(*ratio),
            format!("{name}: {down} down, {up} up"),
            Basis::Read,
        );
        view.step(
            "Oversubscription",
            format!("{name}'s host bandwidth ÷ its uplinks' = {}", show::ratio(*ratio)),
        );
    }
    if let Some(design) = &built.design {
        let [missing, extra] = [&design.missing_cables, &design.extra_cables]
            .map(|list| show::count(list.count as u64));
        view.key_figure("Missing cables", missing, extra + " not in the design", Basis::Read);
    }

    fabric_pictures::draw(built, items, selected, view);
    if let Some(changes) = &built.changes {
        for (list, what) in changes.lists() {
            present_list(list, &format!("Since the earlier capture: links {what}"), view);
        }
    }
    if built.spines > 0 || built.capture.graph.groups.family == Family::Tree {
        present_leaves(built, &by_ratio, view);
    }
    view.leave_out(&["A capture holds only the links that were up, so a dead cable and an \
                      absent one look the same."]);
}

fn present_leaves(built: &Built, by_ratio: &[&Leaf], view: &mut View) {
    let mut table = Table::new(&["Leaf", "Block", "Rail", "Down", "Up", "Oversubscription"]);
    for leaf in by_ratio.iter().take(MOST_ROWS) {
        let [block, rail, down, up] =
            [leaf.block, leaf.rail.into(), leaf.down, leaf.up].map(show::count);
        let ratio = leaf.oversubscription.map_or(NONE.into(), show::ratio);
        table.row(vec![show::one_line(&leaf.name), block, rail, down, up, ratio]).stands_out =
            leaf.is_above(built.allowed_ratio());
    }
    view.table("Leaves, the most oversubscribed first", table)
        .caption(shortened(built.each_leaf.len()));
    view.step(
        "Tiers",
        "A leaf has hosts, a spine is linked to a leaf, and a core to spines only. A few hosts do \
         not make a spine a leaf"
            .into(),
    );
}

fn present_list(list: &List, title: &str, view: &mut View) {
    if list.count > 0 {
        let mut table = Table::new(&["Which", "Where"]);
        for item in list.items.iter().take(MOST_ROWS) {
            table.row(vec![item.name.clone(), show::one_line(&item.detail)]);
        }
        view.table(title, table).caption(shortened(list.count));
    }
}

fn shortened(count: usize) -> String {
    if count <= MOST_ROWS {
        return String::new();
    }
    format!("The first {MOST_ROWS} of {}. The JSON report has more.", show::count(count as u64))
}
