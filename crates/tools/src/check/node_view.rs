//! How a node's topology is shown.

use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Action, Anchor, Frame, Paint, Sheet, clipped};
use fabricalc_figures::grid::{Cell, Grid};
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::link_class::Class;
use fabricalc_model::show;

use fabricalc_acceptance::node::search;
use fabricalc_acceptance::node::topology::{Node, list};
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, Content, NONE, Table, View};

const CLASSES: [Class; 6] = [
    Class::Same,
    Class::DirectLink,
    Class::PcieSwitch,
    Class::PcieHost,
    Class::CrossSocket,
    Class::Unknown,
];

/// A class's paint, and its letter with its name.
fn look(class: Class) -> (Paint, &'static str) {
    match class {
        Class::Same => (Paint::fill(Ink::Soft), "· self"),
        Class::DirectLink => (Paint::fill(Ink::Accent), "D direct-link"),
        Class::PcieSwitch => (Paint::boxed(Ink::AccentSoft, Ink::Accent), "S pcie-switch"),
        Class::PcieHost => (Paint::fill(Ink::Line), "H pcie-host"),
        Class::CrossSocket => (Paint::fill(Ink::SecondSoft), "X cross-socket"),
        Class::Unknown => (Paint::boxed(Ink::Panel, Ink::Fault).dashed(), "? unknown"),
    }
}

/// A larger matrix is left to the JSON report.
const MOST_CELLS: usize = 6000;

pub fn present(node: &Node, view: &mut View) {
    let topology = &node.topology;
    let (gpus, nics, islands) =
        (topology.gpus.len() as u64, topology.nics.len() as u64, search::islands(topology));
    let joined = match (node.worst_all_gpus, islands.len() as u64) {
        (None, _) => "no pair to rank".into(),
        (Some(Class::DirectLink), _) => match node.direct_links.filter(|&[_, most]| most > 1) {
            Some([least, most]) if least < most => {
                format!("every pair has a direct link, of {least} to {most} bonded links")
            }
            Some([links, _]) => format!("every pair has a direct link, of {links} bonded links"),
            None => "every pair has a direct link".into(),
        },
        (Some(worst), 0) => {
            format!("no direct link is shown, and the worst pair is {}", worst.name())
        }
        (Some(worst), count) => {
            format!(
                "direct links form {}, and the worst pair is {}",
                show::counted(count, "island"),
                worst.name()
            )
        }
    };
    view.say(&format!(
        "The node has {} and {}: {joined}.",
        show::counted(gpus, "GPU"),
        show::counted(nics, "adapter")
    ));
    view.key_figure("GPUs", show::count(gpus), format!("from {}", topology.format), Basis::Read);
    let worst = node.worst_all_gpus.map_or(NONE, Class::name);
    view.key_figure(
        "Worst pair",
        worst.into(),
        format!("{} of direct links", show::counted(islands.len() as u64, "island")),
        Basis::Read,
    );
    let mut verdict = "Select GPUs to judge them as one job's placement.".to_owned();
    if let Some(group) = &node.group {
        let (outcome, why) = (if group.accepted { "accepted" } else { "refused" }, group.reason());
        verdict = format!("GPUs {} are {outcome}: their worst pair, {why}.", group.list());
        view.key_figure("Your group", outcome.into(), why, Basis::Read);
    }
    let near = node
        .affinity
        .iter()
        .filter(|near| near.nic_class.is_some_and(|class| class <= Class::PcieSwitch));
    let (gpu_count, nic_count) =
        (("gpus-per-node", gpus.to_string()), ("nics-per-node", nics.to_string()));
    let counts = if nics > 0 { vec![gpu_count, nic_count] } else { vec![gpu_count] };
    view.drawing("The node", &|sheet| draw_node(sheet, node, &islands))
        .caption(verdict)
        .input("group")
        .open("Use this node in the designer", "size", &counts)
        .open("Use it in Injection", "injection", &counts);
    if topology.cells.len() * topology.cells[0].len() <= MOST_CELLS {
        view.drawing("Link classes", &|sheet| draw_matrix(sheet, node));
    }
    if !view.with_pictures {
        view.table("Link classes", matrix(topology))
            .caption(CLASSES.map(|class| look(class).1).join(", "));
    }
    if gpus > 1 {
        view.table("Best groups", best_groups(node)).input("group-size").caption(
            "A group is as good as its worst pair, and is accepted only if that is a direct link \
             with nothing against it.",
        );
    }
    view.table("Nearest adapter and cores", affinities(node)).caption(format!(
        "{} of {gpus} share a PCIe switch with their adapter. The node's count of adapters \
         includes any for storage or management.",
        near.count()
    ));
    view.block("Environment", Content::Code(node.environment.clone()));
    view.step(
        "Classes",
        "best to worst: self, direct-link, pcie-switch, pcie-host, cross-socket, unknown. A code \
         that is not recognised, or a pair that is missing, is unknown"
            .into(),
    );
    view.leave_out(&["A topology says how devices are wired, not how fast they run. Run \
                      peer-probe to find a link that has trained narrow or slow."]);
}

fn best_groups(node: &Node) -> Table {
    let mut table = Table::new(&["GPUs", "Size", "Worst pair", "Class", "Verdict"]);
    let (count, wanted) =
        (node.topology.gpus.len(), node.best_group.as_ref().map(|group| group.gpus.len()));
    let sizes =
        (2..=count).filter(|&size| size.is_power_of_two() || size == count || Some(size) == wanted);
    for group in sizes.filter_map(|size| node.best_set(size)) {
        let verdict = if group.accepted { "accepted" } else { "refused" };
        let gpus = if group.gpus.len() > 8 && group.gpus.len() == count {
            "all".into()
        } else {
            group.list()
        };
        let row = table.row([
            gpus,
            group.gpus.len().to_string(),
            group.worst_pair.clone(),
            group.objection.unwrap_or(group.worst.name()).into(),
            verdict.into(),
        ]);
        (row.stands_out, row.actions) =
            (Some(group.gpus.len()) == wanted, vec![Action::set("group", group.list())]);
    }
    table
}

fn affinities(node: &Node) -> Table {
    let mut table = Table::new(&["GPU", "Adapter", "Path to it", "NUMA node", "CPU cores"]);
    for (place, (gpu, near)) in node.topology.gpus.iter().zip(&node.affinity).enumerate() {
        let nic = near
            .nic
            .map(|nic| format!("NIC{nic} {}", near.nic_name.as_deref().unwrap_or_default()));
        let cells = [
            Some(node.topology.label(place)),
            nic,
            near.nic_class.map(|class| class.name().into()),
            gpu.numa.map(|n| n.to_string()),
            gpu.cpus.clone(),
        ];
        table.row(cells.map(|cell| cell.unwrap_or_else(|| NONE.into())));
    }
    table
}

fn letter(class: Class) -> &'static str {
    look(class).1.split(' ').next().unwrap_or_default()
}

fn matrix(topology: &Topology) -> Table {
    let mut table = Table::new(&[""]);
    table.columns.extend((0..topology.cells[0].len()).map(|device| topology.label(device)));
    for (gpu, row) in topology.cells.iter().enumerate() {
        table.row(
            [topology.label(gpu)]
                .into_iter()
                .chain(row.iter().map(|cell| letter(cell.class).into()))
                .collect::<Vec<_>>(),
        );
    }
    table
}

fn draw_matrix(sheet: &mut Sheet, node: &Node) -> f64 {
    let topology = &node.topology;
    let labels: Vec<String> =
        (0..topology.cells[0].len()).map(|device| topology.label(device)).collect();
    let is_crowded = labels.len() as f64 * 40.0 > sheet.width - 40.0;
    let columns: Vec<String> =
        labels
            .iter()
            .map(|label| {
                if is_crowded {
                    label.replace("GPU", "").replace("NIC", "n")
                } else {
                    label.clone()
                }
            })
            .collect();
    let cell = |a: usize, b: usize| {
        let found = &topology.cells[a][b];
        let (class, code) = (
            found.class,
            if found.code.is_empty() || a == b {
                String::new()
            } else {
                format!(" ({})", found.code)
            },
        );
        let is_worst = node.group.as_ref().is_some_and(|group| {
            !group.accepted && group.worst_pair == format!("{}-{}", labels[a], labels[b])
        });
        let long = format!("{}{code}", letter(class));
        let tip = format!("{} to {}: {}{code}", labels[a], labels[b], class.name());
        Cell {
            outline: is_worst.then_some(Ink::Fault),
            ..Cell::new(look(class).0, &[&long, letter(class)], tip)
        }
    };
    let column_title = if topology.nics.is_empty() { "GPU" } else { "GPU, then adapter" };
    Grid {
        row_title: "GPU",
        column_title,
        rows: &labels[..topology.gpus.len()],
        columns: &columns,
        cell: &cell,
        legend: &CLASSES.map(look)[1..],
    }
    .draw(sheet)
}

/// A panel for each NUMA node. In it a column for each GPU: its island above it, and its adapter
/// below.
fn draw_node(sheet: &mut Sheet, node: &Node, islands: &[Vec<usize>]) -> f64 {
    const ISLAND: Paint = Paint::fill(Ink::AccentSoft);
    const CHOSEN: Paint = Paint::fill(Ink::Accent);
    const NEAR: Paint = Paint::stroke(Ink::Accent, 2.0);
    const FAR: Paint = Paint::stroke(Ink::Second, 2.0).dashed();
    let topology = &node.topology;
    let mut panels: Vec<Vec<usize>> = Vec::new();
    for (place, gpu) in topology.gpus.iter().enumerate() {
        let is_alike = |panel: &&mut Vec<usize>| {
            (topology.gpus[panel[0]].numa, &topology.gpus[panel[0]].cpus) == (gpu.numa, &gpu.cpus)
        };
        match panels
            .iter_mut()
            .rfind(is_alike)
            .filter(|panel| (panel.len() + 1) as f64 * 72.0 < sheet.width - 16.0)
        {
            Some(panel) => panel.push(place),
            None => panels.insert(
                panels.iter().take_while(|panel| topology.gpus[panel[0]].numa <= gpu.numa).count(),
                vec![place],
            ),
        }
    }
    let pitch = ((sheet.width - 22.0 * panels.len() as f64) / topology.gpus.len() as f64)
        .clamp(72.0, 120.0);
    let gpu_y = if islands.is_empty() { 30.0 } else { 54.0 };
    let height = gpu_y + if topology.nics.is_empty() { 42.0 } else { 90.0 };
    let (mut x, mut y) = (0.0, 0.0);
    for panel in &panels {
        let width = (panel.len() as f64 * pitch + 12.0).min(sheet.width);
        if x + width > sheet.width {
            (x, y) = (0.0, y + height + 10.0);
        }
        let (first, pitch) = (&topology.gpus[panel[0]], (width - 12.0) / panel.len() as f64);
        let numa = first.numa.map_or("NUMA unknown".into(), |numa| format!("NUMA {numa}"));
        let title =
            first.cpus.as_ref().map_or(numa.clone(), |cpus| format!("{numa}, cores {cpus}"));
        sheet.rect(Frame::new(x, y, width, height), 8.0, Paint::fill(Ink::Soft));
        sheet.text((x + 10.0, y + 15.0), &clipped(&title, width - 12.0), Anchor::Start, Ink::Muted);
        let island = |gpu: &usize| islands.iter().position(|island| island.contains(gpu));
        let mut left = x + 10.0;
        for run in panel.chunk_by(|a, b| island(a) == island(b)) {
            if let Some(island) = island(&run[0]) {
                sheet.labelled(
                    Frame::new(left, y + 29.0, run.len() as f64 * pitch - 8.0, 19.0),
                    &format!("island {island}"),
                    ISLAND,
                );
            }
            left += run.len() as f64 * pitch;
        }
        for (column, &gpu) in panel.iter().enumerate() {
            let frame = Frame::new(x + 10.0 + column as f64 * pitch, y + gpu_y, pitch - 8.0, 32.0);
            let near = &node.affinity[gpu];
            if let Some((nic, class)) = near.nic.zip(near.nic_class) {
                let (nic_frame, name) = (
                    Frame { y: frame.y + 54.0, height: 26.0, ..frame },
                    near.nic_name.clone().unwrap_or_else(|| format!("NIC{nic}")),
                );
                sheet.line(
                    &[frame.bottom(), nic_frame.top()],
                    if class <= Class::PcieSwitch { NEAR } else { FAR },
                );
                let tip = format!("NIC{nic}: {}", class.name());
                sheet.item(&tip, None, |sheet| {
                    sheet.labelled(
                        nic_frame,
                        &clipped(&name, frame.width),
                        Paint::boxed(Ink::Panel, Ink::Line),
                    );
                });
            }
            let is_chosen = node.group.as_ref().is_some_and(|group| group.places.contains(&gpu));
            let (label, paint) = (
                topology.label(gpu),
                if is_chosen { CHOSEN } else { Paint::boxed(Ink::Panel, Ink::Wire) },
            );
            sheet.item(&label, pick(node, gpu).as_ref(), |sheet| {
                sheet.labelled(frame, &label, paint);
            });
        }
        x += width + 10.0;
    }
    let legend = [
        (CHOSEN, "in your group"),
        (NEAR, "nearest adapter, on the same PCIe switch"),
        (FAR, "through the CPU"),
    ];
    sheet.legend(y + height + 6.0, &legend[..if topology.nics.is_empty() { 1 } else { 3 }])
}

/// A group has at least two GPUs, so the first choice brings its best partner and the last two
/// leave together.
fn pick(node: &Node, gpu: usize) -> Option<Action> {
    let topology = &node.topology;
    let count = topology.gpus.len();
    let chosen = match &node.group {
        Some(group) => {
            (0..count).filter(|other| group.places.contains(other) != (*other == gpu)).collect()
        }
        None => {
            let partner = (0..count)
                .filter(|&other| other != gpu)
                .min_by_key(|&other| topology.cells[gpu][other].grade())?;
            vec![gpu.min(partner), gpu.max(partner)]
        }
    };
    let numbers: Vec<u32> = chosen.iter().map(|&place| topology.gpus[place].index).collect();
    Some(Action::set("group", if numbers.len() > 1 { list(&numbers) } else { String::new() }))
}
