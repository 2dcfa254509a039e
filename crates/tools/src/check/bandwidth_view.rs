//! How peer copy rates are reported and shown.

use fabricalc_acceptance::node::bandwidth::{Bandwidth, evidence};
use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Paint, Sheet};
use fabricalc_figures::grid::{Cell, Grid};
use fabricalc_formats::node::sweep::Pair;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::view::{Annotate, Content, Table, View};
use fabricalc_model::consistency::RULE;
use fabricalc_model::show;

const MOST_ROWS: usize = 24;
/// Up to this many GPUs, this many sizes each get a map.
const FEW_GPUS: usize = 16;
const MOST_MAPS: usize = 6;
/// Beyond this many GPUs there is no map.
const MOST_MAPPED_GPUS: usize = 72;

pub fn results(bandwidth: &Bandwidth) -> Results {
    Results::default()
        .read("format", &bandwidth.sweep.format)
        .read("gpus", bandwidth.gpus())
        .measured("cells", &bandwidth.cells)
        .measured("suspect_pairs", &bandwidth.suspect_pairs)
        .measured("suspect_gpus", &bandwidth.suspect_gpus)
        .measured("suspects", &bandwidth.suspects)
        .measured("corrupt_pairs", &bandwidth.corrupt_pairs)
        .measured("failed_pairs", &bandwidth.failed_pairs)
}

pub fn present(bandwidth: &Bandwidth, view: &mut View) {
    view.say(&bandwidth.headline());
    let rates = || bandwidth.sweep.peers().filter_map(Pair::rate);
    if let Some((slowest, fastest)) = rates().reduce(f64::min).zip(rates().reduce(f64::max)) {
        let range = format!("GB/s one way, from {}", bandwidth.sweep.format);
        view.key_figure(
            "Peer copies",
            format!("{} to {}", show::number(slowest), show::number(fastest)),
            range,
            Basis::Measured,
        );
        let of =
            format!("of {}", show::count((bandwidth.gpus() * (bandwidth.gpus() - 1) / 2) as u64));
        view.key_figure(
            "Suspect pairs",
            show::count(bandwidth.suspect_pairs.len() as u64),
            of,
            Basis::Measured,
        );
        let sizes =
            bandwidth.sweep.sizes.iter().enumerate().rev().take(if bandwidth.gpus() <= FEW_GPUS {
                MOST_MAPS
            } else {
                1
            });
        for (place, &size) in sizes.filter(|_| bandwidth.gpus() <= MOST_MAPPED_GPUS) {
            let title = if size > 0 {
                format!("GB/s at {}", show::bytes(size as f64))
            } else {
                "GB/s between GPUs".into()
            };
            let is_judged = place + 1 == bandwidth.sweep.sizes.len();
            view.drawing(&title, &|sheet| draw_map(bandwidth, sheet, place, is_judged));
            if is_judged {
                present_suspects(bandwidth, view);
            }
        }
        if bandwidth.gpus() > MOST_MAPPED_GPUS {
            present_suspects(bandwidth, view);
        }
    }
    view.step("The rule", RULE.into());
    view.leave_out(&["A machine that is slow everywhere alike. Drop the reports of several \
                      nodes together to compare each with its like."]);
}

fn present_suspects(bandwidth: &Bandwidth, view: &mut View) {
    if !bandwidth.suspects.is_empty() {
        let mut table = Table::new(&["Direction", "Rate", "Against", "Which is"]);
        for suspect in bandwidth.suspects.iter().take(MOST_ROWS) {
            let direction = format!("{} to {}", suspect.source, suspect.destination);
            table.row([
                direction,
                show::gbs(suspect.gbs),
                show::gbs(suspect.expected_gbs),
                evidence(suspect.against).0.into(),
            ]);
        }
        let more = (bandwidth.suspects.len() > MOST_ROWS)
            .then(|| format!("The first {MOST_ROWS} of {}.", bandwidth.suspects.len()));
        view.table("Suspect directions", table).caption(more.unwrap_or_default());
        let mut commands: Vec<&str> = Vec::new();
        for command in bandwidth.suspects.iter().map(|suspect| evidence(suspect.against).1) {
            if !commands.contains(&command) {
                commands.push(command);
            }
        }
        view.block("What to run next", Content::Code(commands.join("\n")));
    }
    if bandwidth.sweep.sizes.len() > 1 {
        view.chart("Rate against size", || over_sizes(bandwidth)).caption(
            "Small copies are dominated by the cost of starting them, so only the largest size is \
             judged.",
        );
    }
}

fn over_sizes(bandwidth: &Bandwidth) -> Chart {
    let mut chart =
        Chart::new(Axis::log("Size", Quantity::Bytes), Axis::linear("GB/s", Quantity::Number));
    let mut pairs: Vec<&Pair> =
        bandwidth.sweep.peers().filter(|pair| pair.rate().is_some()).collect();
    pairs.sort_by(|a, b| a.rate().unwrap_or(0.0).total_cmp(&b.rate().unwrap_or(0.0)));
    let shown = [
        ("fastest", pairs.last(), Stroke::Beaded),
        ("slowest", pairs.first(), Stroke::Dashed),
        ("median", pairs.get(pairs.len() / 2), Stroke::Dotted),
    ];
    for (name, pair, stroke) in
        shown.into_iter().filter_map(|(name, pair, stroke)| Some((name, pair?, stroke)))
    {
        let points = bandwidth
            .sweep
            .sizes
            .iter()
            .zip(&pair.gbs)
            .filter_map(|(&size, gbs)| Some((size as f64, (*gbs)?)));
        chart = chart.series(
            &format!("{name}: {} to {}", pair.source, pair.destination),
            stroke,
            points,
        );
    }
    chart
}

fn draw_map(bandwidth: &Bandwidth, sheet: &mut Sheet, size: usize, is_judged: bool) -> f64 {
    const SHADES: [(Paint, &str); 4] = [
        (Paint::fill(Ink::Accent), "over ⅔ of the fastest"),
        (Paint::fill(Ink::AccentSoft), "over ⅓"),
        (Paint::fill(Ink::Soft), "less"),
        (Paint::boxed(Ink::Panel, Ink::Fault), "! suspect"),
    ];
    let mut rates = vec![None; bandwidth.gpus() * bandwidth.gpus()];
    for pair in bandwidth.sweep.peers() {
        rates[pair.source * bandwidth.gpus() + pair.destination] = pair.gbs[size];
    }
    let fastest = rates.iter().flatten().copied().fold(0.0, f64::max);
    let cell = |from: usize, to: usize| {
        let Some(gbs) = rates[from * bandwidth.gpus() + to] else {
            return Cell::new(
                Paint::stroke(Ink::Line, 0.5),
                &[if from == to { "" } else { "?" }],
                format!("{from} to {to}: not measured"),
            );
        };
        let is_suspect = is_judged
            && bandwidth
                .suspects
                .iter()
                .any(|suspect| (suspect.source, suspect.destination) == (from, to));
        let shade =
            SHADES[usize::from(gbs <= fastest * 2.0 / 3.0) + usize::from(gbs <= fastest / 3.0)].0;
        let mark = if is_suspect { "!" } else { "" };
        let labels = [show::number(gbs), show::decimals(gbs, usize::from(gbs < 10.0))]
            .map(|rate| format!("{rate} {mark}").trim_end().to_owned());
        let cell = Cell::new(
            shade,
            &[&labels[0], &labels[1], mark],
            format!("{from} to {to}: {}", show::gbs(gbs)),
        );
        Cell { outline: is_suspect.then_some(Ink::Fault), ..cell }
    };
    let labels: Vec<String> = (0..bandwidth.gpus()).map(|gpu| gpu.to_string()).collect();
    let legend = &SHADES[..if is_judged { 4 } else { 3 }];
    Grid {
        row_title: "From GPU",
        column_title: "To GPU",
        rows: &labels,
        columns: &labels,
        cell: &cell,
        legend,
    }
    .draw(sheet)
}
