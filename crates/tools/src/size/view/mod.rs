//! How a design is shown: its sentence and key figures, and then a tab for each thing to decide.

mod bill;
mod floor;
mod floor_pictures;
mod growth;
mod hand_over;
mod other_networks;
mod picture;
mod prices;
mod wiring;

use fabricalc_cluster::sizing::Sizing;
use fabricalc_fabric::blueprint::Blueprint;
use fabricalc_fabric::device::Role;
use fabricalc_fabric::plan::{Plan, Top};
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::View;
use fabricalc_model::choice::Choice;
use fabricalc_model::show;

use super::answer::Size;
use super::input::Input;

use crate::inputs::cluster::{hardware_line, show_in_use};
use crate::inputs::purchase::Nics;

pub const TABS_BEHIND: [&str; 6] =
    ["Bill", "Floor", "Other networks", "Growth", "Price list", "Hand-over"];

pub fn present(size: &Size, input: &Input, view: &mut View) {
    let sizing = &size.order.sizing;
    view.hardware = hardware_line(&sizing.cluster.hardware);
    show_in_use(&sizing.design, view);
    show_brief(size, view);
    view.sentence = sentence(sizing);
    key_figures(size, input, view);
    view.start_tab("Wiring");
    wiring::keep_place(view);
    if sizing.design.spec().layout.is_tree() {
        wiring::present(sizing, size.switch, view);
    }
}

pub fn present_behind(size: &Size, input: &Input, view: &mut View) {
    if view.with_pictures {
        picture::present(size, input, view);
    }
    if !size.order.sizing.design.spec().layout.is_tree() {
        wiring::present(&size.order.sizing, size.switch, view);
    }
    let [bill, floor, other_networks, growth, prices, hand_over] = TABS_BEHIND;
    view.start_tab(bill);
    bill::present(size, input, view);
    view.start_tab(floor);
    floor::present(size, view);
    view.start_tab(other_networks);
    other_networks::present(size, view);
    view.start_tab(growth);
    growth::present(size, input.move_price, view);
    if view.with_pictures {
        view.start_tab(prices);
        prices::present(size, view);
        view.start_tab(hand_over);
        hand_over::present(size, view);
    }
}

/// Says what stands for the inputs that were left to the tool.
fn show_brief(size @ Size { brief, .. }: &Size, view: &mut View) {
    let spine = brief.parts.switch(Role::Spine);
    if !spine.name.is_empty() {
        view.uses("switch-model", &spine.name);
    }
    view.uses("leaf-price", brief.parts.switch(Role::Leaf).price);
    view.uses("leaf-place", brief.hall.leaves.label());
    view.uses("node-kw", brief.node.power);
    view.uses("node-units", brief.node.rack_units);
    view.uses("nics", if brief.buys_nics { Nics::Bought } else { Nics::Supplied }.label());
    if let Some(site) = size.laid_out() {
        view.uses("racks-per-row", site.floor.bays);
        view.uses("rack", size.scheme.rack(site, 0));
    }
    if let Some(others) = brief.others {
        view.uses("storage", others.storage.label());
        view.uses("storage-gbs", others.storage_rate);
        view.uses("in-band-gbps", others.in_band_ports.rate);
        view.uses("in-band-oversubscription", show::ratio(others.in_band_ports.oversubscription));
    }
}

fn key_figures(own: &Size, input: &Input, view: &mut View) {
    let size @ Sizing { survey, counts, bill, cluster, .. } = &own.order.sizing;
    let by_tier = [(survey.leaves, "leaf"), (survey.spines, "spine"), (survey.cores, "core")];
    let by_tier: Vec<String> =
        by_tier.iter().filter(|(n, _)| *n > 0).map(|&(n, noun)| show::counted(n, noun)).collect();
    let (label, note) = match own.brief.parts.are_on_chip {
        true => ("Routers", "on the chips, at no cost".into()),
        false => ("Switches", by_tier.join(", ")),
    };
    view.key_figure(label, show::count(survey.switches), note, Basis::Exact);
    let path = format!("longest path {}", show::counted(survey.longest_path_links, "link"));
    view.key_figure("Logical links", show::count(survey.links.total), path, Basis::Exact);
    let per_node = format!("{} a node, one way", survey.injection_per_node_gbps);
    view.key_figure("Injection", show::gbps(survey.injection_tbps * 1e3), per_node, Basis::Exact);
    let share =
        format!("{} of full{}, one way", show::percent(survey.bisection_fraction), within(size));
    // Outside a fat-tree only the natural cuts are tried, and a thinner one may exist.
    let is_tree = own.order.sizing.design.spec().layout.is_tree();
    let basis = if is_tree { Basis::Exact } else { Basis::Modelled };
    view.key_figure("Bisection", show::gbps(survey.bisection_tbps * 1e3), share, basis);
    let room = match own.laid_out() {
        Some(site) => {
            format!(
                "this fabric alone, in a hall of {}",
                show::counted(site.floor.racks_after(0), "rack")
            )
        }
        None => show::counted(counts.rack_units, "rack unit"),
    };
    view.key_figure("Power", bill.power().to_string(), room, Basis::Modelled);
    let beside = match own.brief.others {
        Some(_) => {
            format!("{} with the other networks", show::millions(own.order.bills[0].cost().0))
        }
        None => {
            format!("{} a GPU", show::about_dollars(bill.cost().0 / cluster.hardware.gpus() as f64))
        }
    };
    let note = format!("{beside}; {}", bill::whose_prices(own, input));
    view.key_figure("Cost", show::millions(bill.cost().0), note, Basis::Modelled);
}

/// What a bisection has to be read with, where the rails are not joined.
pub fn within(sizing: &Sizing) -> &'static str {
    if sizing.has_separate_rails() { " within each rail" } else { "" }
}

fn sentence(size @ Sizing { survey, design, .. }: &Sizing) -> String {
    let gpus = design.hardware().gpus();
    let shape = match design.blueprint() {
        Blueprint::Tree(plan) => tiers(size, plan).to_owned(),
        Blueprint::Dragonfly(own) => {
            format!("a {} of {}", own.family().noun(), show::counted(own.groups, "group"))
        }
        torus => torus.family().with_article(),
    };
    let ahead = match design.spec().grow_to.last() {
        Some(&last) => format!(", built ahead for {}", show::count(last)),
        None => String::new(),
    };
    let layout = match design.spec().layout {
        layout if layout.is_tree() => format!(", {}", layout.label().to_lowercase()),
        _ => String::new(),
    };
    let switches = match design.spec().is_on_chip {
        true => "only the routers on their chips,".into(),
        false => show::counted(survey.switches, "switch"),
    };
    let planes = if design.spec().planes > 1 {
        format!(" on {} planes", design.spec().planes)
    } else {
        String::new()
    };
    let blocking = match survey.bisection_fraction {
        1.0 => "full bisection".to_owned(),
        fraction => format!("{} of full bisection", show::percent(fraction)),
    };
    let within = within(size);
    format!(
        "{} in {} {} {} in {shape}{planes}{layout}, with {blocking}{within}{ahead}.",
        show::counted(gpus, "GPU"),
        show::counted(survey.nodes, "node"),
        if gpus == 1 { "needs" } else { "need" },
        switches,
    )
}

fn tiers(Sizing { survey, .. }: &Sizing, plan: &Plan) -> &'static str {
    match plan.top {
        Top::Pair if survey.links.local > 0 && survey.networks > 1 => "joined pairs",
        Top::Pair if survey.links.local > 0 => "a joined pair",
        _ => ["one tier", "two tiers", "three tiers"][survey.tiers as usize - 1],
    }
}
