//! How a design's counts come about, in the user's numbers, and what they leave out.

use fabricalc_cluster::sizing::Sizing;
use fabricalc_fabric::blueprint::Blueprint;
use fabricalc_fabric::plan::{Plan, Top};
use fabricalc_fabric::spec::{Build, Spec};
use fabricalc_kit::view::View;
use fabricalc_model::show::{self, count, counted};
use fabricalc_ordering::site::NOMINAL_M;

use super::answer::Size;
use super::family_method;
use super::input::Input;
use crate::inputs::purchase::SparesBy;

pub fn explain(size: &Size, input: &Input, view: &mut View) {
    let sizing @ Sizing { design, survey, bill, .. } = &size.order.sizing;
    let spec = design.spec();
    if let Some(system) = input.cluster.system() {
        view.step("Preset", format!("{}, from {}", system.label, system.source));
    }
    let manager = if spec.fabric_manager { " − 1 for the fabric manager" } else { "" };
    view.step(
        "Nodes",
        format!(
            "⌈{} GPUs ÷ {}⌉{manager} = {}",
            count(spec.gpus),
            spec.gpus_per_node,
            count(design.nodes())
        ),
    );
    if let Some(&last) = spec.grow_to.last() {
        let nodes = counted(design.last_nodes(), "node");
        view.step(
            "Growth",
            format!(
                "the switches below are for {} GPUs in {nodes}; today's part of them is {}",
                count(last),
                count(survey.switches)
            ),
        );
    }
    match design.blueprint() {
        Blueprint::Tree(plan) if spec.build == Build::Lean && plan.top != Top::Nothing => {
            lean_switches(spec, plan, view)
        }
        Blueprint::Tree(plan) => whole_switches(sizing, plan, view),
        Blueprint::Dragonfly(dragonfly) => family_method::dragonfly(spec, dragonfly, view),
        Blueprint::Torus(torus) => family_method::torus(spec, torus, view),
    }
    let (injection, rate) = (show::gbps(survey.injection_tbps * 1e3), spec.port_rate);
    view.step(
        "Injection",
        format!(
            "{} × {} × {rate} = {injection}",
            counted(design.nodes(), "node"),
            counted(spec.ports_per_node, "port")
        ),
    );
    let (share, bisection) =
        (show::percent(survey.bisection_fraction), show::gbps(survey.bisection_tbps * 1e3));
    let thinnest = match spec.layout.is_tree() {
        true => "bandwidth up over down at the worst leaf or group",
        false => "the thinnest cut between groups or across an axis, over half the hosts",
    };
    view.step("Bisection", format!("{injection} ÷ 2 × {share} ({thinnest}) = {bisection}"));
    let (purchase, stock) = (&input.purchase, &input.purchase.stock);
    let spares = match purchase.spares_by {
        SparesBy::Percent => format!("⌈{}% spares⌉", show::number(purchase.parts.spares_percent)),
        SparesBy::Failures => format!(
            "spares for {} days' failures with {} confidence, and at least one",
            show::number(stock.lead_days),
            show::percent(stock.confidence)
        ),
    };
    view.step("Cost", format!("Σ (installed + {spares}) × unit price = {}", bill.cost()));
    let links = counted(survey.links.total, "link");
    view.step(
        "Audit",
        format!("port counts, ratios, equal bundles and connectivity are checked on all {links}"),
    );
    site(size, view);
    leave_out(size, view);
}

fn whole_switches(Sizing { design, cluster, .. }: &Sizing, plan: &Plan, view: &mut View) {
    let spec = design.spec();
    let [all_leaves, all_spines, all_cores] = plan.switches().map(|each| each * plan.networks);
    let networks = match plan.networks {
        1 => String::new(),
        networks => format!(" × {}", counted(networks, cluster.graph.groups.network_noun())),
    };
    let [leaves, ..] = plan.switches();
    if plan.top == Top::Nothing {
        let ports = counted(plan.places * spec.ports_per_node / plan.networks, "host port");
        view.step(
            "Leaves",
            format!("one switch has room for {ports}: 1{networks} = {}", all_leaves),
        );
    } else {
        let (down, up, ratio) = (plan.downlinks, plan.uplinks, show::number(spec.oversubscription));
        let gain = spec.rate_between_switches() / spec.port_rate;
        let formula = if gain == 1.0 {
            format!("{down} ports down and ⌈{down} ÷ {ratio}⌉ = {up} up, of {}", spec.leaf_ports())
        } else {
            let (gain, width) = (show::number(gain), counted(spec.uplink_width(), "port"));
            format!(
                "{down} ports down and ⌈{down} ÷ {ratio} ÷ {gain}⌉ = {up} uplinks of {}, which \
                 take {width} each, of {}",
                spec.rate_between_switches(),
                spec.leaf_ports()
            )
        };
        view.step("A leaf", formula);
        let blocks = format!("⌈{} ÷ {} nodes a block⌉", count(plan.places), plan.nodes_per_block);
        view.step(
            "Leaves",
            format!(
                "{blocks} × {} a block{networks} = {}",
                counted(plan.leaves_per_block, "leaf"),
                count(all_leaves)
            ),
        );
    }
    let shared = |below: u32, uplinks: u32, radix: u32, above: u32| {
        let least = show::number(f64::from(below) * f64::from(uplinks) / f64::from(radix));
        format!(
            "{} × {uplinks} uplinks ÷ {radix} ports = {least}, rounded up to a divisor of \
             {uplinks}: {above}",
            count(below)
        )
    };
    match plan.top {
        Top::Nothing | Top::Pair => {}
        Top::Spines(spines) => {
            let links = counted(plan.uplinks / spines, "link");
            let total = if networks.is_empty() {
                String::new()
            } else {
                format!("; {spines}{networks} = {}", count(all_spines))
            };
            view.step(
                "Spines",
                format!(
                    "{}, with {links} to each leaf{total}",
                    shared(leaves, plan.uplinks, spec.upper_links(), spines)
                ),
            );
        }
        Top::Cores(groups) => {
            let (links, members) =
                (counted(plan.uplinks / groups.spines, "link"), counted(groups.leaves, "leaf"));
            let spines = counted(groups.spines, "spine");
            view.step(
                "A group",
                format!(
                    "{members} share {spines}, {links} a pair; a spine has {} up",
                    groups.spine_uplinks
                ),
            );
            view.step(
                "Spines",
                format!(
                    "{} × {}{networks} = {}",
                    counted(groups.count, "group"),
                    groups.spines,
                    count(all_spines)
                ),
            );
            view.step(
                "A core group",
                shared(groups.count, groups.spine_uplinks, spec.core_links(), groups.cores),
            );
            let core_groups = counted(groups.spines, "core group");
            view.step(
                "Cores",
                format!("{core_groups} × {}{networks} = {}", groups.cores, count(all_cores)),
            );
        }
    }
}

fn lean_switches(spec: &Spec, plan: &Plan, view: &mut View) {
    let [leaves, spines, cores] = plan.switches();
    let each = if plan.networks > 1 {
        format!(", in each of {} networks", plan.networks)
    } else {
        String::new()
    };
    let (down, up, ratio) = (plan.downlinks, plan.uplinks, show::ratio(spec.oversubscription));
    if plan.top == Top::Pair {
        let formula = format!(
            "up to {down} host ports on each, and {} between them for {ratio}{each}",
            counted(up, "link")
        );
        return view.step("A joined pair", formula);
    }
    view.step(
        "A leaf",
        format!("up to {down} ports down and {up} up, of {}, for {ratio}", spec.leaf_ports()),
    );
    let full = (plan.blocks > 0).then(|| {
        format!(
            "{} of {} on {} each",
            counted(plan.blocks, "block"),
            counted(plan.nodes_per_block, "node"),
            plan.leaves_per_block
        )
    });
    let last = plan
        .last_blocks
        .iter()
        .map(|block| format!("{} on {}", counted(block.nodes, "node"), block.leaves.len()));
    let blocks: Vec<String> = full.into_iter().chain(last).collect();
    view.step("Leaves", format!("{} = {}{each}", blocks.join(" + "), count(leaves)));
    let above = match plan.top {
        Top::Cores(groups) => format!(
            "{} of up to {} × {} = {} spines, and {} × {} = {} cores",
            counted(groups.count, "group"),
            counted(groups.leaves, "leaf"),
            groups.spines,
            count(spines),
            groups.spines,
            groups.cores,
            count(cores),
        ),
        _ => counted(spines, "spine"),
    };
    view.step("Above them", format!("{above}: the fewest of all the shapes in which a switch has equally many links to each one above it"));
}

fn site(Size { brief, .. }: &Size, view: &mut View) {
    if brief.has_floor {
        let (node, hall) = (&brief.node, &brief.hall);
        let whose = if node.is_estimate { ", by estimate" } else { "" };
        view.step(
            "Racks",
            format!(
                "filled to {} and {} units, on maximum power; a {} takes {} and {} units{whose}",
                hall.rack_power, hall.rack_units, node.name, node.power, node.rack_units
            ),
        );
        view.step("A cable's length", "(up to the tray, along and across the rows, and down + 0.5 m an end) × 1.1, rounded up to a stocked length".into());
        view.step(
            "Its medium",
            "the cheapest that fits both cages and reaches; links that share a cage share it"
                .into(),
        );
    } else if brief.others.is_some() {
        view.step(
            "Other networks' cables",
            format!("without a floor, each is taken as {NOMINAL_M} m"),
        );
    }
}

fn leave_out(Size { brief, .. }: &Size, view: &mut View) {
    view.leave_out(&[
        match brief.others {
            Some(_) => "The storage arrays, control servers and PDUs themselves. They are given ports, and room and power by estimate, but no price.",
            None => "The storage, in-band and out-of-band management networks. They come on top of this port budget.",
        },
        match brief.has_floor {
            true => "The real hall: columns, weight, cooling, patch panels and how full the trays get. Lengths are for planning, so survey before you order.",
            false => "Cable lengths and types, and NICs. Every link is counted as optical, with a transceiver in each cage; copper needs none. Lay out the floor for those.",
        },
        "Nodes, racks, cooling, licences and installation. Prices are listings, estimates or \
         placeholders, to replace with a vendor's quote.",
        "Congestion and routing. Bisection is a planning figure for evenly spread traffic, not a \
         guarantee: measure an all-to-all across the fabric.",
        "Certification. Link width and rate, firmware and management connectivity are still to be \
         validated, and InfiniBand's credit flow control is not Ethernet's PFC and ECN.",
    ]);
}
