//! A prediction in words and pictures.

use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Action, Paint, Sheet};
use fabricalc_figures::grid::{Cell, Grid};
use fabricalc_model::collective::Collective;
use fabricalc_model::show;

use crate::evidence;
use crate::inputs::cluster::hardware_line;
use fabricalc_cluster::collectives::{Limit, Participants, Point, Scale};
use fabricalc_cluster::hardware::Hardware;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, Table, View};
use fabricalc_model::choice::Choice;

/// Each algorithm's name, and its paint, letter and entry in the map's legend.
const ALGORITHMS: [(&str, Paint, &str); 7] = [
    ("ring", Paint::fill(Ink::AccentSoft), "R: ring"),
    ("tree", Paint::fill(Ink::SecondSoft), "T: tree"),
    ("nvls", Paint::fill(Ink::Soft), "N: NVLS, in the NVSwitch"),
    ("nvls-tree", Paint::boxed(Ink::Soft, Ink::Third), "V: NVLS and a tree"),
    ("nvls-sharp", Paint::boxed(Ink::Soft, Ink::Fourth), "S: NVLS and SHARP"),
    ("pat", Paint::fill(Ink::SecondSoft), "P: PAT, in log₂ N steps"),
    ("direct", Paint::fill(Ink::Soft), "D: direct sends"),
];

/// `whole` is all of the cluster, if one was given.
pub fn present(
    participants: &Participants,
    whole: Option<Hardware>,
    collective: Collective,
    points: &[Point],
    view: &mut View,
) {
    let (hardware, communicator) = (&participants.hardware, participants.communicator());
    view.hardware = hardware_line(&whole.unwrap_or(*hardware));
    view.uses("nodes", show::count(hardware.nodes));
    view.uses("nodes-per-leaf", participants.nodes_per_leaf);
    view.uses("scale-up-gbs", hardware.scale_up_rate());
    let Some(largest) = points.iter().max_by_key(|point| point.bytes) else { return };
    let (size, time) = (show::bytes(largest.bytes as f64), show::seconds(largest.seconds));
    let (algbw, busbw) = (largest.algbw_gbs.to_string(), largest.busbw_gbs.to_string());
    let Scale { latency, transfer } = participants.scale;
    let factor = if largest.limit == Limit::Latency { latency } else { transfer };
    let scaled = if factor == 1.0 { "" } else { ", scaled to your run" };
    view.sentence = format!(
        "{} of {size} takes {time} on {}: {busbw} of bus bandwidth{scaled}.",
        collective.label(),
        format_args!(
            "{} of {} {}",
            show::counted(hardware.nodes, "node"),
            hardware.gpus_per_node,
            hardware.gpu.name
        )
    );
    let best = communicator.predict(collective, largest.bytes as f64);
    let floor = participants.point(collective, 8);
    let limit = match largest.limit {
        Limit::Latency => format!("latency ({})", best.algorithm),
        Limit::Network => "the network".into(),
        Limit::ScaleUp => "the scale-up links".into(),
    };
    view.key_figure("Time", time.clone(), format!("likely {}", band(largest)), Basis::Modelled);
    view.key_figure("Bus bandwidth", busbw.clone(), format!("limited by {limit}"), Basis::Modelled);
    view.key_figure("Algorithm bandwidth", algbw.clone(), "size ÷ time".into(), Basis::Modelled);
    view.key_figure(
        "Latency floor",
        show::seconds(floor.seconds),
        format!("8 B by {}", floor.algorithm),
        Basis::Modelled,
    );

    let last = (largest.bytes.ilog2() + 1).max(34);
    let sweep: Vec<Point> =
        (10..=last).map(|power| participants.point(collective, 1 << power)).collect();
    let curve = |y: &dyn Fn(&Point) -> f64| {
        sweep.iter().map(|point| (point.bytes as f64, y(point))).collect()
    };
    let over_size = |y: Axis| Chart::new(Axis::log("Message", Quantity::Bytes), y);
    view.chart("Bandwidth over message size", || {
        let bus_at = |point: &Point, seconds: f64| point.busbw_gbs.0 * point.seconds / seconds;
        over_size(Axis::linear("GB/s", Quantity::Number))
            .inked_series(
                "bus bandwidth",
                Stroke::Solid,
                Ink::Accent,
                curve(&|point| point.busbw_gbs.0),
            )
            .inked_series(
                "algorithm bandwidth",
                Stroke::Dashed,
                Ink::Second,
                curve(&|point| point.algbw_gbs.0),
            )
            .inked_series(
                "bus, at best",
                Stroke::Dotted,
                Ink::Muted,
                curve(&|point| bus_at(point, point.low_s)),
            )
            .inked_series(
                "bus, at worst",
                Stroke::Dotted,
                Ink::Muted,
                curve(&|point| bus_at(point, point.high_s)),
            )
    })
    .caption(
        "Algorithm bandwidth is what your program sees. Bus bandwidth scales it to what each link \
         of a ring would carry, so with a tree or a reducing switch it can pass the wire's rate.",
    );
    view.chart("Time by algorithm", || {
        let mut chart = over_size(Axis::log("Time", Quantity::Seconds));
        for (i, way) in communicator.candidates(collective, 1.0).iter().enumerate() {
            let time =
                |point: &Point| communicator.candidates(collective, point.bytes as f64)[i].seconds;
            let stroke = [Stroke::Solid, Stroke::Dashed, Stroke::Dotted][i % 3];
            chart = chart.inked_series(way.algorithm, stroke, Ink::SERIES[i], curve(&time));
        }
        chart
    })
    .caption("Each with its best protocol. The lowest is the prediction.");
    view.drawing("Which algorithm wins", &|sheet| {
        draw_winners(sheet, participants, whole, collective)
    })
    .caption("The column nearest your node count is outlined.");

    let mut table = Table::new(&[
        "Message",
        "Time",
        "Likely range",
        "algbw, GB/s",
        "busbw, GB/s",
        "Algorithm",
        "Protocol",
    ]);
    for point in points {
        table.row([
            show::bytes(point.bytes as f64),
            show::seconds(point.seconds),
            band(point),
            show::number(point.algbw_gbs.0),
            show::number(point.busbw_gbs.0),
            point.algorithm.into(),
            point.protocol.into(),
        ]);
    }
    view.table("By message size", table).caption(
        "About nine measured runs in ten lay within the range, with their source left out of the fit.",
    );

    let nics = if communicator.uses_network() {
        format!(", and {} from a {}'s NICs", communicator.injection(), participants.unit_noun())
    } else {
        String::new()
    };
    view.step(
        "Rate",
        format!(
            "{} of scale-up for each GPU{nics}. The tiers overlap, so the slower sets the pace: \
             {} by {} with {}",
            communicator.scale_up_rate(),
            show::gbs(best.rate_gbs),
            best.algorithm,
            best.protocol
        ),
    );
    let transfer_s = best.seconds * best.transfer_share(largest.bytes as f64);
    let scaling = match largest.seconds / best.seconds {
        1.0 => String::new(),
        scale => format!(", × {} for your run", show::decimals(scale, 2)),
    };
    view.step(
        "Time",
        format!(
            "{size} ÷ {} + {} of launch, hops and filling the pipeline{scaling} = {time}",
            show::gbs(best.rate_gbs),
            show::seconds((best.seconds - transfer_s).max(0.0))
        ),
    );
    view.step(
        "Bus bandwidth",
        format!(
            "{algbw} × {} = {busbw}. With P ranks the factor is 2(P − 1)/P for all-reduce, (P − \
             1)/P for all-gather, reduce-scatter and all-to-all, and otherwise 1",
            show::number(collective.bus_factor(communicator.ranks()))
        ),
    );
    view.leave_out(&[
        "Other jobs, hash collisions, failures and stragglers. This is a healthy, idle fabric.",
        "NCCL's own choice, which is not always the fastest, and what its version and tuning \
         change.",
        "Kernels that compute at the same time, and compete for the GPU.",
    ]);
}

fn band(point: &Point) -> String {
    evidence::band([point.low_s, point.high_s])
}

/// A column can be chosen if the cluster has that many nodes.
fn draw_winners(
    sheet: &mut Sheet,
    participants: &Participants,
    whole: Option<Hardware>,
    collective: Collective,
) -> f64 {
    let hardware = &participants.hardware;
    let fewest = if hardware.gpus_per_domain() == 1 { 2 } else { hardware.nodes_per_domain };
    let (nodes, bytes) = (|column: usize| fewest << column, |row: usize| 1u64 << (34 - 3 * row));
    let rows: Vec<String> = (0..9).map(|row| show::bytes(bytes(row) as f64)).collect();
    let columns: Vec<String> = (0..12).map(|column| show::count(nodes(column))).collect();
    let doublings = (f64::from(hardware.nodes) / f64::from(fewest)).log2().round();
    let own_column = (doublings as usize).min(columns.len() - 1);
    let point = |row, column| participants.with_nodes(nodes(column)).point(collective, bytes(row));
    let cell = |row: usize, column: usize| {
        let point = point(row, column);
        let (_, paint, entry) =
            *ALGORITHMS.iter().find(|known| known.0 == point.algorithm).unwrap_or(&ALGORITHMS[0]);
        let tip = format!(
            "{} on {}: {} with {}, {}",
            rows[row],
            show::counted(nodes(column), "node"),
            point.algorithm,
            point.protocol,
            show::seconds(point.seconds)
        );
        let is_there = whole.is_none_or(|whole| nodes(column) <= whole.nodes);
        Cell {
            outline: (column == own_column).then_some(Ink::Text),
            action: is_there.then(|| Action::set("nodes", nodes(column))),
            ..Cell::new(paint, &[&entry[..1]], tip)
        }
    };
    let mut legend = Vec::new();
    for (name, paint, entry) in ALGORITHMS {
        if (0..rows.len() * columns.len())
            .any(|i| point(i % rows.len(), i / rows.len()).algorithm == name)
        {
            legend.push((paint, entry));
        }
    }
    Grid {
        row_title: "Message",
        column_title: "Nodes",
        rows: &rows,
        columns: &columns,
        cell: &cell,
        legend: &legend,
    }
    .draw(sheet)
}
