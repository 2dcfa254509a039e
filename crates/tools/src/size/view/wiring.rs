//! The fabric's wiring, and the ports of a switch.

use fabricalc_cluster::sizing::Sizing;
use fabricalc_fabric::device::Device;
use fabricalc_fabric::graph::Graph;
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Action, Paint, Sheet};
use fabricalc_kit::view::{Annotate, NONE, Table, View};
use fabricalc_model::show;

use crate::fabric::diagram::{Diagram, LINK, Look, Mark, SWITCH};
use crate::fabric::faceplate::Faceplate;

pub fn present(
    size: &Sizing,
    selected: Option<Device>,
    draw: &dyn Fn(&Diagram, &mut Sheet) -> f64,
    view: &mut View,
) {
    let graph = &size.cluster.graph;
    let faceplate = selected.map(|switch| (graph.name(switch), Faceplate::new(graph, switch)));
    if view.with_pictures {
        let peers: Vec<Device> = faceplate
            .iter()
            .flat_map(|(_, plate)| plate.peers.iter().flatten().map(|peer| peer.0))
            .collect();
        let look = Selection { graph, selected, peers };
        let nearby = look.peers.iter().filter(|&&peer| graph.role(peer).is_switch());
        let focus = selected
            .iter()
            .chain(nearby.clone().next())
            .chain(nearby.clone().next_back())
            .copied()
            .collect();
        let diagram = Diagram::new(graph, focus, &look);
        view.drawing("Wiring", &|sheet| draw(&diagram, sheet))
            .caption(wiring_caption(size))
            .input("switch")
            .pin("Pin to compare", "compare");
    }
    if let Some((name, faceplate)) = &faceplate {
        view.drawing(&format!("Ports of {name}"), &|sheet| faceplate.draw(sheet));
        view.table(&format!("Where the ports of {name} lead"), faceplate.table());
    }
    let (title, table) = if size.design.spec().layout.is_tree() {
        ("Tiers", tiers(size))
    } else {
        ("Links", links(graph))
    };
    view.table(title, table).export("Cable list (CSV)", "cables");
}

fn wiring_caption(Sizing { design, cluster, .. }: &Sizing) -> String {
    let rails = match design.blueprint().tree().filter(|plan| plan.leaves_per_block > 1) {
        Some(plan) if plan.last_blocks.is_empty() => " A leaf's number is its rail.",
        Some(_) => " A leaf's number is its rail, or the first of those that share it.",
        None => "",
    };
    let networks = match design.spec().networks() {
        1 => String::new(),
        count => {
            format!(
                " One of {count} separate {}s is drawn, with its own counts.",
                cluster.graph.groups.network_noun()
            )
        }
    };
    format!(
        "Select a switch to see its ports. A line stands for all the links between its \
         ends.{rails}{networks}"
    )
}

fn tiers(Sizing { survey, .. }: &Sizing) -> Table {
    let mut table =
        Table::new(&["Tier", "Switches", "Links down", "Free ports", "Oversubscription as built"]);
    let (links, free) = (survey.links, survey.free_ports);
    let rows = [
        (
            "Leaf",
            [survey.leaves, links.endpoint_leaf + links.local, free.leaf],
            survey.leaf_oversubscription,
        ),
        ("Spine", [survey.spines, links.leaf_spine, free.spine], survey.core_oversubscription),
        ("Core", [survey.cores, links.spine_core, free.core], None),
        ("Total", [survey.switches, links.total, free.total], None),
    ];
    for (tier, counts, ratio) in rows.into_iter().filter(|(_, counts, _)| counts[0] > 0) {
        let [switches, links, free] = counts.map(show::count);
        table
            .row([tier.into(), switches, links, free, ratio.map_or(NONE.into(), show::ratio)])
            .stands_out = tier == "Total";
    }
    table
}

fn links(graph: &Graph) -> Table {
    let mut table = Table::new(&["Links", "Count", "Rate"]);
    for (own, count) in graph.link_counts() {
        table.row([show::capitalised(own.class.label()), show::count(count), own.rate.to_string()]);
    }
    table
}

/// A selected switch, and the switches that it is linked to.
struct Selection<'a> {
    graph: &'a Graph,
    selected: Option<Device>,
    peers: Vec<Device>,
}

const SELECTED: Paint = Paint::fill(Ink::Accent);
const PEER: Paint = Paint::boxed(Ink::AccentSoft, Ink::Accent);

impl Look for Selection<'_> {
    fn switch(&self, switch: Device) -> Mark {
        let (name, is_selected) =
            (self.graph.name(switch).to_string(), self.selected == Some(switch));
        let paint = match self.peers.contains(&switch) {
            _ if is_selected => SELECTED,
            true => PEER,
            false => SWITCH,
        };
        Mark {
            action: Some(Action::set("switch", if is_selected { "" } else { &name })),
            tip: name,
            ..Mark::plain(paint)
        }
    }

    fn rank(&self, link: usize) -> f64 {
        let link = self.graph.links[link];
        f64::from(self.selected.is_some_and(|switch| switch == link.lower || switch == link.upper))
    }

    fn link(&self, link: usize) -> Mark {
        Mark::plain(if self.rank(link) > 0.0 { Paint::stroke(Ink::Accent, 1.6) } else { LINK })
    }

    fn network(&self, first_leaf: Device) -> Action {
        Action::set("switch", self.graph.name(first_leaf))
    }

    fn legend(&self) -> Vec<(Paint, &'static str)> {
        let selection = self.selected.map(|_| [(SELECTED, "selected"), (PEER, "linked to it")]);
        [(SWITCH, "switch"), (LINK, "links")]
            .into_iter()
            .chain(selection.into_iter().flatten())
            .collect()
    }
}
