//! How the paths between two endpoints are shown.

use fabricalc_cluster::paths::{Pair, Route};
use fabricalc_fabric::device::{Device, Role};
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Action, Paint};
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, NONE, Table, View};
use fabricalc_model::choice::Choice;
use fabricalc_model::show;

use super::input::{Click, Input, Layer};
use crate::fabric::diagram::{Diagram, LINK, Look, Mark, SWITCH};
use crate::fabric::marks::{FAILED, FailureMarks, NO_CONVERGENCE};
use crate::fabric::picture;
use crate::fabric::subject::Subject;

const ON_PATH: Paint = Paint::fill(Ink::Accent);
const PATH_LINK: Paint = Paint::stroke(Ink::Accent, 1.5);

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
        let mut focus: Vec<Device> =
            route.ends.map(|endpoint| graph.links[endpoint as usize].upper).into();
        focus.extend(subject.failed_switches());
        focus.extend(
            (2..switch_hops.unwrap_or(0))
                .filter_map(|place| Some(on_path().find(|found| found.1 == place)?.0)),
        );
        let look = Drawn { subject, marks: FailureMarks::new(subject), route, click: input.click };
        let diagram = Diagram::new(graph, focus, &look).hiding(input.hide.map(Layer::role));
        let block = view.drawing("The paths", &|sheet| picture::draw(&diagram, sheet));
        subject
            .offer_failures(block, "paths")
            .caption(
                "Select a switch or a line to fail it. Hiding a layer changes only the drawing.",
            )
            .input("click")
            .input("hide");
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

struct Drawn<'a> {
    subject: &'a Subject,
    marks: FailureMarks<'a>,
    route: &'a Route,
    click: Click,
}

impl Drawn<'_> {
    fn place(&self, device: Device) -> Option<u32> {
        *self
            .route
            .places
            .get(device.checked_sub(self.subject.graph().switches().start)? as usize)?
    }

    fn endpoint_on(&self, leaf: Device) -> Option<String> {
        Some(self.subject.link_name(
            self.subject.graph().endpoints().iter().position(|link| link.upper == leaf)?,
        ))
    }
}

impl Look for Drawn<'_> {
    fn switch(&self, switch: Device) -> Mark {
        let mark =
            self.marks.switch(switch, if self.place(switch).is_some() { ON_PATH } else { SWITCH });
        if self.click == Click::Fail {
            return mark;
        }
        let is_leaf = self.subject.graph().role(switch) == Role::Leaf;
        let action = is_leaf
            .then(|| self.endpoint_on(switch))
            .flatten()
            .map(|endpoint| Action::set(self.click.name(), endpoint));
        Mark { tip: self.subject.graph().called(switch), action, ..mark }
    }

    fn rank(&self, index: usize) -> f64 {
        let link = self.subject.graph().links[index];
        let joins_places = self
            .place(link.lower)
            .zip(self.place(link.upper))
            .is_some_and(|(a, b)| a.abs_diff(b) == 1);
        match self.subject.damage.is_dead_link[index] {
            true => 1.0,
            false if joins_places || self.route.ends.contains(&(index as u32)) => 2.0,
            false => 0.0,
        }
    }

    fn link(&self, link: usize) -> Mark {
        self.marks.link(link, if self.rank(link) > 1.0 { PATH_LINK } else { LINK }, "")
    }

    fn network(&self, first_leaf: Device) -> Action {
        Action::set("from", self.endpoint_on(first_leaf).unwrap_or_default())
    }

    fn legend(&self) -> Vec<(Paint, &'static str)> {
        vec![(ON_PATH, "on a shortest path"), (SWITCH, "not on one"), (FAILED, "✕ failed")]
    }
}
