//! How a design is shown.

use fabricalc_fabric::capacity::{self, most_gpus};
use fabricalc_fabric::device::Device;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::spec::Spec;
use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Action, Paint};
use fabricalc_model::show;

use crate::fabric::diagram::{Diagram, LINK, Look, Mark, SWITCH};
use crate::fabric::faceplate::Faceplate;
use crate::inputs::cluster::{hardware_line, show_in_use};
use crate::inputs::parts::PartsInput;
use fabricalc_cluster::sizing::Sizing;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, Content, NONE, Table, View};
use fabricalc_model::choice::Choice;

pub fn present(size: &Sizing, selected: Option<Device>, parts: &PartsInput, view: &mut View) {
    let Sizing { survey, bill, design, cluster } = size;
    let (graph, hardware, counts) = (&cluster.graph, &cluster.hardware, &bill.counts);
    view.hardware = hardware_line(hardware);
    show_in_use(design, view);
    let (spec, prices) = (design.spec(), parts.whose_prices());
    view.uses("leaf-price", parts.parts().leaf(spec.leaf_ports(), spec.radix).price);
    view.sentence = sentence(size);
    let by_tier = [(survey.leaves, "leaf"), (survey.spines, "spine"), (survey.cores, "core")];
    let by_tier: Vec<String> =
        by_tier.iter().filter(|(n, _)| *n > 0).map(|&(n, noun)| show::counted(n, noun)).collect();
    view.key_figure("Switches", show::count(survey.switches), by_tier.join(", "), Basis::Exact);
    let path = format!("longest path {}", show::counted(survey.longest_path_links, "link"));
    view.key_figure("Logical links", show::count(survey.links.total), path, Basis::Exact);
    let per_node = format!("{} a node, one way", survey.injection_per_node_gbps);
    view.key_figure("Injection", show::gbps(survey.injection_tbps * 1e3), per_node, Basis::Exact);
    let share =
        format!("{} of full{}, one way", show::percent(survey.bisection_fraction), within(size));
    view.key_figure("Bisection", show::gbps(survey.bisection_tbps * 1e3), share, Basis::Exact);
    view.key_figure(
        "Power",
        bill.power.to_string(),
        show::counted(counts.rack_units, "rack unit"),
        Basis::Modelled,
    );
    let per_gpu =
        format!("{} a GPU; {prices}", show::about_dollars(bill.cost.0 / hardware.gpus() as f64));
    view.key_figure("Cost", show::millions(bill.cost.0), per_gpu, Basis::Modelled);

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
        view.drawing("Wiring", &|sheet| diagram.draw(sheet))
            .caption(wiring_caption(size))
            .input("switch")
            .pin("Pin to compare", "compare");
    }
    if let Some((name, faceplate)) = &faceplate {
        view.drawing(&format!("Ports of {name}"), &|sheet| faceplate.draw(sheet));
        view.table(&format!("Where the ports of {name} lead"), faceplate.table());
    }
    view.table("Tiers", tiers(size)).export("Cable list (CSV)", "cables");
    let cages = format!(
        "{} of {} switch cages",
        show::count(counts.cages),
        show::count(counts.cages_installed)
    );
    view.table("Bill of materials", materials(size)).export("Bill (CSV)", "bill").caption(format!(
        "{} take {cages} and {}, so {} and {}. Cost is at {}, spares included.{} Storage, \
         front-end and management networks are not counted.",
        show::counted(survey.links.total, "logical link"),
        show::counted(counts.node_cages, "node cage"),
        show::counted(counts.transceivers, "transceiver"),
        show::counted(counts.cables, "cable"),
        prices,
        smaller_leaves(spec, parts),
    ));
    view.chart("Switches per GPU as the cluster grows", || growth(size)).caption(
        "The same hardware at other sizes, in whole blocks. Each step up is the price of another \
         tier.",
    );
    if view.with_pictures {
        view.block("Export to other programs", Content::Nothing)
            .caption(
                "The ibnetdiscover file loads into ibsim, and into Check. Its host names and \
                 GUIDs are invented.",
            )
            .export("ibnetdiscover", "ibnetdiscover")
            .export("Slurm tree", "slurm")
            .export("Slurm blocks", "slurm-block")
            .export("ASTRA-sim", "astra-sim");
    }
}

/// What a bisection has to be read with, where the rails are not joined.
pub fn within(sizing: &Sizing) -> &'static str {
    if sizing.has_separate_rails() { " within each rail" } else { "" }
}

/// Why a leaf's figures on the bill are not the switch's, if they are not.
fn smaller_leaves(spec: &Spec, parts: &PartsInput) -> String {
    if spec.leaf_ports() == spec.radix {
        return String::new();
    }
    let figures =
        if parts.leaf_price.is_some() { "power and height" } else { "price, power and height" };
    format!(
        " A leaf has {} of a switch's {} ports, and that share of its {figures}.",
        spec.leaf_ports(),
        spec.radix
    )
}

fn sentence(size @ Sizing { survey, design, .. }: &Sizing) -> String {
    let gpus = design.hardware().gpus();
    let tiers = ["one tier", "two tiers", "three tiers"][survey.tiers as usize - 1];
    let layout = design.spec().layout.label().to_lowercase();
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
        "{} in {} {} {} in {tiers}{planes}, {layout}, with {blocking}{within}.",
        show::counted(gpus, "GPU"),
        show::counted(survey.nodes, "node"),
        if gpus == 1 { "needs" } else { "need" },
        show::counted(survey.switches, "switch"),
    )
}

fn wiring_caption(Sizing { design, cluster, .. }: &Sizing) -> String {
    let rails =
        if design.plan().leaves_per_block > 1 { " A leaf's number is its rail." } else { "" };
    let networks = match design.plan().networks {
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
        ("Leaf", [survey.leaves, links.endpoint_leaf, free.leaf], survey.leaf_oversubscription),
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

fn materials(Sizing { bill, .. }: &Sizing) -> Table {
    let mut table = Table::new(&[
        "Item",
        "Rack units",
        "Power",
        "Installed",
        "Spares",
        "To buy",
        "Each",
        "Cost",
    ]);
    for line in &bill.lines {
        table.row([
            line.item.into(),
            if line.rack_units > 0 { show::count(line.rack_units) } else { NONE.into() },
            if line.power_w.0 > 0.0 { line.power_w.to_string() } else { NONE.into() },
            show::count(line.installed),
            show::count(line.spares),
            show::count(line.installed + line.spares),
            line.unit_price_usd.to_string(),
            line.cost_usd.to_string(),
        ]);
    }
    let (units, power, cost) =
        (show::count(bill.counts.rack_units), bill.power.to_string(), bill.cost.to_string());
    let cells = ["Total", &units, &power, "", "", "", "", &cost];
    table.row(cells.map(String::from)).stands_out = true;
    table
}

fn growth(size: &Sizing) -> Chart {
    let spec = Spec { fabric_manager: false, ..size.design.spec().clone() };
    let curve = capacity::curve(&spec);
    let mut chart = Chart::new(
        Axis::log("GPUs", Quantity::Count),
        Axis::linear("Switches per GPU", Quantity::Number),
    );
    for (tiers, stroke) in [(1, Stroke::Dotted), (2, Stroke::Dashed), (3, Stroke::Solid)] {
        let of_tiers = curve.iter().filter(|point| point.tiers == tiers);
        let points = of_tiers.map(|point| {
            (f64::from(point.gpus), f64::from(point.switches) / f64::from(point.gpus))
        });
        chart = chart.series(&show::counted(tiers, "tier"), stroke, points);
    }
    let gpus = size.cluster.hardware.gpus() as f64;
    chart = chart.point("this design", gpus, f64::from(size.survey.switches) / gpus);
    for tiers in (1..3).filter(|&tiers| curve.iter().any(|point| point.tiers == tiers + 1)) {
        if let Some(most) = most_gpus(&spec, tiers) {
            chart =
                chart.rule(&format!("tier {} past {}", tiers + 1, show::count(most)), most.into());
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
