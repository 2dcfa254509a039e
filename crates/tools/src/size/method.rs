//! How a design's counts come about, in the user's numbers, and what they leave out.

use fabricalc_fabric::plan::Top;
use fabricalc_model::show::{self, count, counted};

use super::input::Input;
use fabricalc_cluster::sizing::Sizing;
use fabricalc_kit::view::View;

pub fn explain(Sizing { design, cluster, survey, bill }: &Sizing, input: &Input, view: &mut View) {
    let (spec, plan) = (design.spec(), design.plan());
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
            count(plan.nodes)
        ),
    );
    let networks = match plan.networks {
        1 => String::new(),
        networks => format!(" × {}", counted(networks, cluster.graph.groups.network_noun())),
    };
    let ([leaves, ..], radix) = (plan.switches(), spec.upper_links());
    if plan.top == Top::Nothing {
        let ports = counted(plan.places * spec.ports_per_node / plan.networks, "host port");
        view.step(
            "Leaves",
            format!("one switch has room for {ports}: 1{networks} = {}", survey.leaves),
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
                count(survey.leaves)
            ),
        );
    }
    let shared = |below: u32, uplinks: u32, above: u32| {
        let least = show::number(f64::from(below) * f64::from(uplinks) / f64::from(radix));
        format!(
            "{} × {uplinks} uplinks ÷ {radix} ports = {least}, rounded up to a divisor of \
             {uplinks}: {above}",
            count(below)
        )
    };
    match plan.top {
        Top::Nothing => {}
        Top::Spines(spines) => {
            let links = counted(plan.uplinks / spines, "link");
            let total = if networks.is_empty() {
                String::new()
            } else {
                format!("; {spines}{networks} = {}", count(survey.spines))
            };
            view.step(
                "Spines",
                format!(
                    "{}, with {links} to each leaf{total}",
                    shared(leaves, plan.uplinks, spines)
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
                    count(survey.spines)
                ),
            );
            view.step("A core group", shared(groups.count, groups.spine_uplinks, groups.cores));
            let core_groups = counted(groups.spines, "core group");
            view.step(
                "Cores",
                format!("{core_groups} × {}{networks} = {}", groups.cores, count(survey.cores)),
            );
        }
    }
    let (injection, rate) = (show::gbps(survey.injection_tbps * 1e3), spec.port_rate);
    view.step(
        "Injection",
        format!(
            "{} × {} × {rate} = {injection}",
            counted(plan.nodes, "node"),
            counted(spec.ports_per_node, "port")
        ),
    );
    let (share, bisection) =
        (show::percent(survey.bisection_fraction), show::gbps(survey.bisection_tbps * 1e3));
    view.step(
        "Bisection",
        format!(
            "{injection} ÷ 2 × {share} (bandwidth up over down at the worst leaf or group) = \
             {bisection}"
        ),
    );
    let spares = show::number(input.parts.spares_percent);
    view.step("Cost", format!("Σ (installed + ⌈{spares}% spares⌉) × unit price = {}", bill.cost));
    let links = counted(survey.links.total, "link");
    view.step(
        "Audit",
        format!("port counts, ratios, equal bundles and connectivity are checked on all {links}"),
    );
    view.leave_out(&[
        "The storage, front-end and out-of-band management networks, and room for growth. They \
         come on top of this port budget.",
        "Cable lengths and types. Every link is counted as optical, with a transceiver in each \
         cage; copper needs none. Check reach against a floor plan.",
        "NICs, racks, cooling, licences and installation. Power and price are unit figures to \
         replace with a vendor's quote.",
        "Congestion and routing. Bisection is a planning figure for evenly spread traffic, not a \
         guarantee: measure an all-to-all across the fabric.",
        "Certification. Link width and rate, firmware and management connectivity are still to be \
         validated, and InfiniBand's credit flow control is not Ethernet's PFC and ECN.",
    ]);
}
