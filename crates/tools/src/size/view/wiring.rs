//! The fabric's wiring, and the ports of a switch.

use fabricalc_cluster::sizing::Sizing;
use fabricalc_fabric::device::Device;
use fabricalc_fabric::graph::Graph;
use fabricalc_kit::view::{Annotate, Content, NONE, Packed, Table, View};
use fabricalc_model::show;

/// Keeps a place for the picture, whose code is not in the page's first download.
pub fn keep_place(view: &mut View) {
    if view.with_pictures {
        view.block("Wiring", Content::Scene(Packed::default()))
            .caption("A band stands for all the links of one colour between its ends.")
            .input("switch")
            .pin("Pin to compare", "compare");
    }
}

pub fn present(size: &Sizing, selected: Option<Device>, view: &mut View) {
    let graph = &size.cluster.graph;
    if let Some(switch) = selected {
        view.table(
            &format!("Where the ports of {} lead", graph.name(switch)),
            ports(graph, switch),
        );
    }
    let (title, table) = if size.design.spec().layout.is_tree() {
        ("Tiers", tiers(size))
    } else {
        ("Links", links(graph))
    };
    view.table(title, table).export("Cable list (CSV)", "cables");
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

/// A row for each run of ports that lead to one kind of device.
fn ports(graph: &Graph, switch: Device) -> Table {
    let mut table = Table::new(&["Ports", "Lead to", "Links", "To each"]);
    let role = |peer: &Option<(Device, u16)>| peer.map(|(device, _)| graph.role(device));
    let mut first = 0;
    for run in graph.peers(switch).chunk_by(|a, b| role(a) == role(b)) {
        // A wide link takes several ports.
        let mut links: Vec<(Device, u16)> = run.iter().flatten().copied().collect();
        links.dedup();
        let mut devices: Vec<Device> = links.iter().map(|&(device, _)| device).collect();
        devices.dedup();
        let names: Vec<String> =
            devices.iter().map(|&device| graph.name(device).to_string()).collect();
        let peers = match &names[..] {
            [] => "nothing: free".to_owned(),
            [first, second, _, .., last] => format!("{first}, {second} … {last}"),
            few => few.join(", "),
        };
        let ports = if run.len() == 1 {
            first.to_string()
        } else {
            format!("{first}–{}", first + run.len() - 1)
        };
        let each = links.len().checked_div(devices.len());
        let [links, each] =
            [each.map(|_| links.len()), each].map(|n| n.map_or(NONE.to_owned(), |n| n.to_string()));
        table.row([ports, peers, links, each]);
        first += run.len();
    }
    table
}
