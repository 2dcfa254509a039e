//! How the paths between two endpoints are shown.

use fabricalc_cluster::paths::{Pair, Route};
use fabricalc_figures::drawing::Action;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{NONE, Table, View};

use fabricalc_model::show;

use super::input::Input;
use super::picture;
use crate::fabric::scene::failures::NO_CONVERGENCE;
use crate::fabric::subject::Subject;

pub fn present(subject: &Subject, route: &Route, input: &Input, view: &mut View) {
    let (Pair { from, to, switch_hops, switch_paths, link_paths, .. }, graph) =
        (&route.pair, subject.graph());
    subject.introduce(view);
    view.uses("from", from);
    view.uses("to", to);
    let were = |count: fn(&Pair) -> u64, note: &str| {
        route
            .healthy
            .as_ref()
            .map_or(note.into(), |pair| format!("{} before the failures", show::count(count(pair))))
    };
    view.sentence = match switch_hops {
        Some(0) => format!("{from} is at both ends, so nothing crosses the fabric."),
        Some(hops) => format!(
            "{from} reaches {to} through {}, by {} ({} counting parallel links).",
            show::counted(*hops, "switch"),
            show::counted(*switch_paths, "shortest path"),
            show::count(*link_paths)
        ),
        None => format!("No path through the fabric joins {from} and {to}."),
    };
    let stranded = format!("{} stranded", show::counted(route.stranded, "endpoint"));
    let hops_note = if route.healthy.is_some() { stranded } else { "on each shortest path".into() };
    view.key_figure(
        "Switch hops",
        switch_hops.map_or(NONE.into(), show::count),
        hops_note,
        Basis::Exact,
    );
    view.key_figure(
        "Switch paths",
        show::count(*switch_paths),
        were(|pair| pair.switch_paths, "distinct runs of switches"),
        Basis::Exact,
    );
    view.key_figure(
        "Link paths",
        show::count(*link_paths),
        were(|pair| pair.link_paths, "with parallel links apart"),
        Basis::Exact,
    );

    let on_path = || {
        graph.switches().zip(&route.places).filter_map(|(switch, place)| Some((switch, (*place)?)))
    };
    if view.with_pictures {
        picture::present(subject, route, input, view);
    }
    let mut table = Table::new(&["Pair", "To", "Switch hops", "Switch paths", "Link paths"]);
    for pair in &route.telling {
        let hops = pair.switch_hops.map_or(NONE.into(), show::count);
        let row = table.row([
            pair.kind.into(),
            pair.to.clone(),
            hops,
            show::count(pair.switch_paths),
            show::count(pair.link_paths),
        ]);
        (row.stands_out, row.actions) = (pair.to == *to, vec![Action::set("to", &pair.to)]);
    }
    if !table.rows.is_empty() {
        view.table(&format!("Telling pairs from {from}"), table);
    }
    let layer = |place| {
        let mut switches = on_path().filter(move |found| found.1 == place).map(|found| found.0);
        switches.next().map(|first| match switches.count() as u64 {
            0 => graph.called(first),
            more => format!("any of {}", show::counted(more + 1, graph.role(first).name())),
        })
    };
    let layers: String = (1..=switch_hops.unwrap_or(0))
        .filter_map(layer)
        .map(|layer| format!("{layer} → "))
        .collect();
    view.step(
        "Route",
        if layers.is_empty() { "none".into() } else { format!("{from} → {layers}{to}") },
    );
    view.step(
        "Counts",
        "a breadth-first search; the paths to a switch are the sum of those to the switches \
         before it, times the links between them"
            .into(),
    );
    view.leave_out(&[
        NO_CONVERGENCE,
        "The routing engine. One that forbids going down and then up again may find fewer paths \
         round a failure: check with ibtracert.",
    ]);
    if graph.groups.family.has_global_links() {
        view.leave_out(&[
            "A dragonfly's own routes. These are the shortest paths, which may cross a \
                          third group; a minimal route takes one global link, and a detour two.",
        ]);
    }
}
