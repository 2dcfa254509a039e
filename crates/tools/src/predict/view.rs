//! A prediction in words and pictures.

use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Action, Paint, Sheet};
use fabricalc_figures::grid::{Cell, Grid};
use fabricalc_model::collective::{Collective, Communicator};
use fabricalc_model::show;

use super::{Point, Predict, describe};
use crate::inputs::Choice;
use crate::report::Basis;
use crate::view::{Annotate, Table, View};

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

pub fn present(result: &Predict, collective: Collective, view: &mut View) {
    let communicator = &result.communicator;
    let Some(largest) = result.points.iter().max_by_key(|point| point.bytes) else { return };
    let (size, time) = (show::bytes(largest.bytes as f64), show::seconds(largest.seconds));
    let (algbw, busbw) = (show::gbs(largest.algbw_gbs), show::gbs(largest.busbw_gbs));
    view.sentence = format!(
        "{} of {size} takes {time} on {}: {busbw} of bus bandwidth.",
        collective.label(),
        describe(communicator)
    );
    let (best, floor) = (communicator.predict(collective, largest.bytes as f64), communicator.predict(collective, 8.0));
    let limit = if best.is_network_bound { "the network" } else { "the scale-up links" };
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
    let sweep: Vec<Point> = (10..=last).map(|power| Point::new(communicator, collective, 1 << power)).collect();
    let curve = |y: &dyn Fn(&Point) -> f64| sweep.iter().map(|point| (point.bytes as f64, y(point))).collect();
    let over_size = |y: Axis| Chart::new(Axis::log("Message", Quantity::Bytes), y);
    view.chart("Bandwidth over message size", || {
        let bus_at = |point: &Point, seconds: f64| point.busbw_gbs * point.seconds / seconds;
        over_size(Axis::linear("GB/s", Quantity::Number))
            .inked_series("bus bandwidth", Stroke::Solid, Ink::Accent, curve(&|point| point.busbw_gbs))
            .inked_series("algorithm bandwidth", Stroke::Dashed, Ink::Second, curve(&|point| point.algbw_gbs))
            .inked_series("bus, at best", Stroke::Dotted, Ink::Muted, curve(&|point| bus_at(point, point.low_s)))
            .inked_series("bus, at worst", Stroke::Dotted, Ink::Muted, curve(&|point| bus_at(point, point.high_s)))
    })
    .caption("Algorithm bandwidth is what your program sees. Bus bandwidth scales it to what each link of a ring would carry, so with a tree or a reducing switch it can pass the wire's rate.");
    view.chart("Time by algorithm", || {
        let mut chart = over_size(Axis::log("Time", Quantity::Seconds));
        for (i, way) in communicator.candidates(collective, 1.0).iter().enumerate() {
            let time = |point: &Point| communicator.candidates(collective, point.bytes as f64)[i].seconds;
            let stroke = [Stroke::Solid, Stroke::Dashed, Stroke::Dotted][i % 3];
            chart = chart.inked_series(way.algorithm, stroke, Ink::SERIES[i], curve(&time));
        }
        chart
    })
    .caption("Each with its best protocol. The lowest is the prediction.");
    view.drawing("Which algorithm wins", &|sheet| draw_winners(sheet, communicator, collective))
        .caption("The column nearest your node count is outlined.");

    let mut table =
        Table::new(&["Message", "Time", "Likely range", "algbw, GB/s", "busbw, GB/s", "Algorithm", "Protocol"]);
    for point in &result.points {
        table.row([
            show::bytes(point.bytes as f64),
            show::seconds(point.seconds),
            band(point),
            show::number(point.algbw_gbs),
            show::number(point.busbw_gbs),
            point.algorithm.into(),
            point.protocol.into(),
        ]);
    }
    view.table("By message size", table).caption(
        "The range comes from the error that nine measured rows in ten kept within, on clusters left out of the fit.",
    );

    let nics = if communicator.uses_network() {
        format!(", and {} from a node's NICs", show::gbs(communicator.injection_gbs()))
    } else {
        String::new()
    };
    view.step(
        "Rate",
        format!(
            "{} of scale-up for each GPU{nics}. The tiers overlap, so the slower sets the pace: {} by {} with {}",
            show::gbs(communicator.link_gbs()),
            show::gbs(best.rate_gbs),
            best.algorithm,
            best.protocol
        ),
    );
    let ramp = best.seconds - best.latency_s - largest.bytes as f64 / best.rate_gbs / 1e9;
    view.step(
        "Time",
        format!(
            "{} of launch and hops + {size} ÷ {} + {} to fill the pipeline = {time}",
            show::seconds(best.latency_s),
            show::gbs(best.rate_gbs),
            show::seconds(ramp.max(0.0))
        ),
    );
    view.step("Bus bandwidth", format!(
        "{algbw} × {} = {busbw}. With P ranks the factor is 2(P − 1)/P for all-reduce, (P − 1)/P for all-gather, reduce-scatter and all-to-all, and otherwise 1",
        show::number(result.bus_factor)
    ));
    view.leave_out(&[
        "Other jobs, hash collisions, failures and stragglers. This is a healthy, idle fabric.",
        "NCCL's own choice, which is not always the fastest, and what its version and tuning change.",
        "Kernels that compute at the same time, and compete for the GPU.",
    ]);
}

fn band(point: &Point) -> String {
    format!("{} to {}", show::seconds(point.low_s), show::seconds(point.high_s))
}

fn draw_winners(sheet: &mut Sheet, communicator: &Communicator, collective: Collective) -> f64 {
    let first = u32::from(communicator.gpus_per_node == 1);
    let (nodes, bytes) = (|column: usize| 1u32 << (first + column as u32), |row: usize| 1u64 << (34 - 3 * row));
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    (0..9).for_each(|row| rows.push(show::bytes(bytes(row) as f64)));
    (0..12).for_each(|column| columns.push(show::count(nodes(column))));
    let point =
        |row, column| Point::new(&Communicator { nodes: nodes(column), ..*communicator }, collective, bytes(row));
    let cell = |row: usize, column: usize| {
        let point = point(row, column);
        let (_, paint, entry) = *ALGORITHMS.iter().find(|known| known.0 == point.algorithm).unwrap_or(&ALGORITHMS[0]);
        let tip = format!(
            "{} on {}: {} with {}, {}",
            rows[row],
            show::counted(nodes(column), "node"),
            point.algorithm,
            point.protocol,
            show::seconds(point.seconds)
        );
        let is_own =
            f64::from(communicator.nodes).log2().round().min(f64::from(first + 11)) == f64::from(nodes(column).ilog2());
        Cell {
            outline: is_own.then_some(Ink::Text),
            action: Some(Action::set("nodes", nodes(column))),
            ..Cell::new(paint, &[&entry[..1]], tip)
        }
    };
    let mut legend = Vec::new();
    for (name, paint, entry) in ALGORITHMS {
        if (0..rows.len() * columns.len()).any(|i| point(i % rows.len(), i / rows.len()).algorithm == name) {
            legend.push((paint, entry));
        }
    }
    Grid { row_title: "Message", column_title: "Nodes", rows: &rows, columns: &columns, cell: &cell, legend: &legend }
        .draw(sheet)
}
