//! How the counts of a dragonfly or a torus come about, in the user's numbers.

use fabricalc_fabric::families::dragonfly::Dragonfly;
use fabricalc_fabric::families::torus::Torus;
use fabricalc_fabric::spec::Spec;
use fabricalc_kit::view::View;
use fabricalc_model::show::{count, counted};

pub fn dragonfly(spec: &Spec, own: &Dragonfly, view: &mut View) {
    let Dragonfly { groups, hosts, leaves, spines, parallel, global_ports } = *own;
    let inside = match spines {
        0 => format!(
            "{}, each with {} to every other",
            counted(leaves, "leaf"),
            counted(parallel, "link")
        ),
        _ => format!(
            "{}, each with {} to each of {}",
            counted(leaves, "leaf"),
            counted(parallel, "link"),
            counted(spines, "spine")
        ),
    };
    view.step("A group", format!("{inside}; a leaf has {}", counted(hosts, "host port")));
    let endpoints = (spec.nodes_for(spec.gpus) + spec.manager_places()) * spec.rails();
    view.step(
        "Groups",
        format!(
            "⌈{} host ports ÷ ({leaves} × {hosts})⌉ = {}{}",
            count(endpoints),
            count(groups),
            each(spec)
        ),
    );
    if groups > 1 {
        let (gateways, others) = (own.gateways(), groups - 1);
        let shared = match own.joins_like_spines() {
            true => {
                format!("{gateways} spines × ⌊{global_ports} global ports ÷ {others} other groups⌋")
            }
            false => format!("⌊{gateways} × {global_ports} global ports ÷ {others} other groups⌋"),
        };
        let (pair, all) = (own.links_per_pair(), count(own.global_links()));
        view.step(
            "Global links",
            format!("{shared} = {pair} between any two, {all} in all{}", each(spec)),
        );
    }
}

pub fn torus(spec: &Spec, own: &Torus, view: &mut View) {
    let (lattice, hosts) = (own.lattice, counted(own.hosts, "host port"));
    let routers = count(lattice.places());
    view.step("Routers", format!("{lattice} = {routers}{}, each with {hosts}", each(spec)));
    let twist = if lattice.is_twisted {
        "; a short axis wraps round to halfway along each long one"
    } else {
        ""
    };
    view.step(
        "Links",
        format!("{routers} × {} a router ÷ 2 = {}{twist}", own.router_links(), count(own.links())),
    );
}

fn each(spec: &Spec) -> &'static str {
    if spec.planes > 1 { " in each plane" } else { "" }
}
