//! How a design is shown.

use fabricalc_fabric::capacity::{self, most_gpus};
use fabricalc_fabric::graph::{Device, Graph, Role};
use fabricalc_fabric::spec::Spec;
use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Action, Paint};
use fabricalc_model::show;

use super::{Input, Size};
use crate::fabric::diagram::{Diagram, LINK, Look, Mark, SWITCH};
use crate::fabric::faceplate::Faceplate;
use crate::inputs::Choice;
use crate::report::Basis;
use crate::view::{Annotate, NONE, Table, View};

pub fn present(size: &Size, input: &Input, view: &mut View) {
    let Size { survey, bill, design, .. } = size;
    view.sentence = sentence(size);
    let by_tier = [(survey.leaves, "leaf"), (survey.spines, "spine"), (survey.cores, "core")];
    let by_tier: Vec<String> =
        by_tier.iter().filter(|(n, _)| *n > 0).map(|&(n, noun)| show::counted(n, noun)).collect();
    view.key_figure("Switches", show::count(survey.switches), by_tier.join(", "), Basis::Exact);
    let path = format!("longest path {}", show::counted(survey.longest_path_links, "link"));
    view.key_figure("Logical links", show::count(survey.links.total), path, Basis::Exact);
    let per_node = format!("{} a node, one way", show::gbps(survey.injection_per_node_gbps));
    view.key_figure("Injection", show::gbps(survey.injection_tbps * 1e3), per_node, Basis::Exact);
    let share = format!("{} of full, one way", show::percent(survey.bisection_fraction));
    view.key_figure("Bisection", show::gbps(survey.bisection_tbps * 1e3), share, Basis::Exact);
    view.key_figure("Power", show::watts(bill.power_w), show::counted(bill.rack_units, "rack unit"), Basis::Modelled);
    let per_gpu = format!("{} a GPU; {}", show::dollars(bill.cost_usd / f64::from(size.gpus)), prices(input));
    view.key_figure("Cost", show::millions(bill.cost_usd), per_gpu, Basis::Modelled);

    let faceplate = size.selected.map(|switch| (design.graph.name(switch), Faceplate::new(&design.graph, switch)));
    if view.with_pictures {
        let peers: Vec<Device> =
            faceplate.iter().flat_map(|(_, plate)| plate.peers.iter().flatten().map(|peer| peer.0)).collect();
        let look = Selection { graph: &design.graph, selected: size.selected, peers };
        let nearby = look.peers.iter().filter(|&&peer| design.graph.role(peer) >= Role::Leaf);
        let focus =
            size.selected.iter().chain(nearby.clone().next()).chain(nearby.clone().next_back()).copied().collect();
        let diagram = Diagram::new(&design.graph, focus, &look, design.network_noun());
        view.drawing("Wiring", &|sheet| diagram.draw(sheet)).caption(wiring_caption(size)).input("switch").pin();
    }
    if let Some((name, faceplate)) = &faceplate {
        view.drawing(&format!("Ports of {name}"), &|sheet| faceplate.draw(sheet));
        view.table(&format!("Where the ports of {name} lead"), faceplate.table());
    }
    view.table("Tiers", tiers(size)).export("Cable list (CSV)", "cables");
    let cages = format!("{} of {} switch cages", show::count(bill.cages), show::count(bill.cages_installed));
    view.table("Bill of materials", materials(size)).export("Bill (CSV)", "bill").caption(format!(
        "{} take {cages} and {}, so {} and {}. Cost is at {}, spares included. Storage, front-end and management \
         networks are not counted.",
        show::counted(survey.links.total, "logical link"),
        show::counted(bill.node_cages, "node cage"),
        show::counted(bill.transceivers, "transceiver"),
        show::counted(bill.cables, "cable"),
        prices(input),
    ));
    view.chart("Switches per GPU as the cluster grows", || growth(size))
        .caption("The same hardware at other sizes, in whole blocks. Each step up is the price of another tier.");
    super::handover::offer(view);
}

fn sentence(Size { survey, design, gpus, .. }: &Size) -> String {
    let tiers = ["one tier", "two tiers", "three tiers"][survey.tiers as usize - 1];
    let layout = design.spec.layout.label().to_lowercase();
    let planes = if design.spec.planes > 1 { format!(" on {} planes", design.spec.planes) } else { String::new() };
    let blocking = match survey.bisection_fraction {
        1.0 => "full bisection".to_owned(),
        fraction => format!("{} of full bisection", show::percent(fraction)),
    };
    let within = if survey.networks > design.spec.planes { " within each rail" } else { "" };
    format!(
        "{} in {} {} {} in {tiers}{planes}, {layout}, with {blocking}{within}.",
        show::counted(*gpus, "GPU"),
        show::counted(survey.nodes, "node"),
        if *gpus == 1 { "needs" } else { "need" },
        show::counted(survey.switches, "switch"),
    )
}

fn prices(input: &Input) -> &'static str {
    let defaults = crate::scenario::Scenario::new(&crate::TOOLS[0]).readable_values();
    let prices = [
        ("switch_price", input.switch_price),
        ("cable_price", input.cable_price),
        ("transceiver_price", input.transceiver_price),
        ("node_transceiver_price", input.node_transceiver_price),
    ];
    match prices.iter().filter(|(name, price)| *price == defaults.get::<f64>(name)).count() {
        0 => "your prices",
        4 => "placeholder prices",
        _ => "partly placeholder prices",
    }
}

fn wiring_caption(Size { design, .. }: &Size) -> String {
    let rails = if design.plan.leaves_per_block > 1 { " A leaf's number is its rail." } else { "" };
    let networks = match design.plan.networks {
        1 => String::new(),
        count => format!(" One of {count} separate {}s is drawn, with its own counts.", design.network_noun()),
    };
    format!("Select a switch to see its ports. A line stands for all the links between its ends.{rails}{networks}")
}

fn tiers(Size { survey, .. }: &Size) -> Table {
    let mut table = Table::new(&["Tier", "Switches", "Links down", "Free ports", "Oversubscription as built"]);
    let (links, free) = (survey.links, survey.free_ports);
    let rows = [
        ("Leaf", [survey.leaves, links.endpoint_leaf, free.leaf], survey.leaf_oversubscription),
        ("Spine", [survey.spines, links.leaf_spine, free.spine], survey.core_oversubscription),
        ("Core", [survey.cores, links.spine_core, free.core], None),
        ("Total", [survey.switches, links.total, free.total], None),
    ];
    for (tier, counts, ratio) in rows.into_iter().filter(|(_, counts, _)| counts[0] > 0) {
        let [switches, links, free] = counts.map(show::count);
        table.row([tier.into(), switches, links, free, ratio.map_or(NONE.into(), show::ratio)]).stands_out =
            tier == "Total";
    }
    table
}

fn materials(Size { bill, .. }: &Size) -> Table {
    let mut table = Table::new(&["Item", "Installed", "Spares", "Rack units", "Power", "Each", "Cost"]);
    for line in &bill.lines {
        table.row([
            line.item.into(),
            show::count(line.installed),
            show::count(line.spares),
            if line.rack_units > 0 { show::count(line.rack_units) } else { NONE.into() },
            if line.power_w > 0.0 { show::watts(line.power_w) } else { NONE.into() },
            show::dollars(line.unit_price_usd),
            show::dollars(line.cost_usd),
        ]);
    }
    let (units, power, cost) = (show::count(bill.rack_units), show::watts(bill.power_w), show::dollars(bill.cost_usd));
    table.row(["Total".into(), String::new(), String::new(), units, power, String::new(), cost]).stands_out = true;
    table
}

fn growth(size: &Size) -> Chart {
    let spec = Spec { fabric_manager: false, ..size.design.spec.clone() };
    let curve = capacity::curve(&spec);
    let mut chart = Chart::new(Axis::log("GPUs", Quantity::Count), Axis::linear("Switches per GPU", Quantity::Number));
    for (tiers, stroke) in [(1, Stroke::Dotted), (2, Stroke::Dashed), (3, Stroke::Solid)] {
        let of_tiers = curve.iter().filter(|point| point.tiers == tiers);
        let points = of_tiers.map(|point| (f64::from(point.gpus), f64::from(point.switches) / f64::from(point.gpus)));
        chart = chart.series(&show::counted(tiers, "tier"), stroke, points);
    }
    let gpus = f64::from(size.gpus);
    chart = chart.point("this design", gpus, f64::from(size.survey.switches) / gpus);
    for tiers in (1..3).filter(|&tiers| curve.iter().any(|point| point.tiers == tiers + 1)) {
        if let Some(most) = most_gpus(&spec, tiers) {
            chart = chart.rule(&format!("tier {} past {}", tiers + 1, show::count(most)), most.into());
        }
    }
    chart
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
        let (name, is_selected) = (self.graph.name(switch).to_string(), self.selected == Some(switch));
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
        [(SWITCH, "switch"), (LINK, "links")].into_iter().chain(selection.into_iter().flatten()).collect()
    }
}
