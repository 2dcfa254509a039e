//! How a fabric as built is shown.

use fabricalc_model::show;

use super::fabric_pictures;
use fabricalc_acceptance::fabric::built::{Built, Leaf};
use fabricalc_acceptance::fabric::difference::Way;
use fabricalc_acceptance::fabric::list::List;
use fabricalc_fabric::device::Device;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, NONE, Table, View};

const MOST_ROWS: usize = 40;

pub fn present(built: &Built, selected: Option<Device>, view: &mut View) {
    let is_cabled = built.capture.format.lists_cables();
    let noun = if is_cabled { "host link" } else { "node" };
    let tiers = [(built.leaves, "leaf"), (built.spines, "spine"), (built.cores, "core")];
    let tiers: Vec<String> =
        tiers.iter().filter(|tier| tier.0 > 0).map(|&(n, noun)| show::counted(n, noun)).collect();
    view.say(&format!(
        "This fabric has {} on {}.",
        show::counted(built.hosts as u64, noun),
        show::list(&tiers, "and")
    ));
    say_what_is_wrong(built, view);

    let switches = show::count(built.leaves + built.spines + built.cores);
    view.key_figure("Switches", switches, tiers.join(", "), Basis::Read);
    let between = show::count(built.switch_links as u64) + " between switches";
    view.key_figure("Links", show::count(built.links as u64), between, Basis::Read);
    let mut by_ratio: Vec<&Leaf> = built.each_leaf.iter().collect();
    by_ratio.sort_by(|a, b| {
        b.oversubscription.unwrap_or(0.0).total_cmp(&a.oversubscription.unwrap_or(0.0))
    });
    if let Leaf { oversubscription: Some(ratio), name, down, up, .. } = by_ratio[0] {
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

    fabric_pictures::draw(built, selected, view);
    for (list, way, noun) in built.design.iter().flat_map(|design| design.lists()) {
        let (way, plural) = (
            if way == Way::Missing { "Missing " } else { "Extra " },
            if noun == "switch" { "es" } else { "s" },
        );
        present_list(list, &[way, noun, plural].concat(), view);
    }
    for (list, _, title) in built.oddities.lists() {
        present_list(list, title, view);
    }
    let mut table =
        Table::new(&["Leaf", "Calls itself", "Block", "Rail", "Down", "Up", "Oversubscription"]);
    for leaf in by_ratio.iter().take(MOST_ROWS) {
        let [block, rail, down, up] =
            [leaf.block, leaf.rail.into(), leaf.down, leaf.up].map(show::count);
        let ratio = leaf.oversubscription.map_or(NONE.into(), show::ratio);
        table
            .row(vec![leaf.name.clone(), show::one_line(&leaf.label), block, rail, down, up, ratio])
            .stands_out = leaf.is_above(built.allowed_ratio());
    }
    view.table("Leaves, the most oversubscribed first", table)
        .caption(shortened(built.each_leaf.len()));
    view.step(
        "Tiers",
        "A leaf has hosts, a spine is linked to a leaf, and a core to spines only".into(),
    );
    view.leave_out(&[
        "A capture holds only the links that were up, so a dead cable and an absent one look the \
         same.",
        "Routing, error counters and congestion.",
    ]);
}

fn say_what_is_wrong(built: &Built, view: &mut View) {
    let mut say_count = |count: usize, what: &str| {
        let verb = if count == 1 { "is" } else { "are" };
        if count > 0 {
            view.say(&format!("{} {verb} {what}.", show::counted(count as u64, "leaf")));
        }
    };
    say_count(built.oddities.absent_leaves.count, "missing");
    say_count(
        built.oversubscribed(),
        &format!("oversubscribed beyond {}", show::ratio(built.allowed_ratio())),
    );
    let Some(difference) = &built.design else { return };
    match (difference.summary(Way::Missing), difference.summary(Way::Extra)) {
        (None, None) if difference.wrong_rates.is_empty() => view.say("It is wired as designed."),
        (None, None) => {}
        (Some(missing), None) => view.say(&format!("Against the design it lacks {missing}.")),
        (None, Some(extra)) => view.say(&format!("It has {extra} more than the design.")),
        (Some(missing), Some(extra)) => {
            view.say(&format!("Against the design it lacks {missing}, and has {extra} besides."));
        }
    }
    if !difference.wrong_rates.is_empty() {
        view.say("Its links do not run at the design's rates.");
    }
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
