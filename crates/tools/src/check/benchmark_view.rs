//! The runs against their predictions, in words and pictures.

use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_model::show;

use fabricalc_acceptance::benchmark::cliff::Cliff;
use fabricalc_acceptance::benchmark::fit::Fit;
use fabricalc_acceptance::benchmark::judge::{Judged, Verdict};
use fabricalc_acceptance::benchmark::runs::Benchmark;
use fabricalc_catalogue::gpus;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::view::{Annotate, Block, Content, NONE, Table, View};
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::{Collective, Communicator};

/// Longer sweeps are thinned to about this many sizes.
const MOST_POINTS: usize = 40;
/// After this many runs, only those with a fault are listed.
const MOST_RUNS: usize = 40;

pub fn results(benchmark: &Benchmark) -> Results {
    let worst = benchmark.worst_run();
    Results::default()
        .read("format", worst.format)
        .read("rows", benchmark.rows())
        .measured("peak_busbw_gbs", benchmark.peak_busbw_gbs())
        .modelled("verdict", worst.verdict)
        .modelled("causes", worst.causes.0.iter().map(|cause| cause.cause).collect::<Vec<_>>())
        .measured("cliff", &benchmark.cliff)
        .modelled("runs", &benchmark.runs)
}

pub fn present(benchmark: &Benchmark, view: &mut View) {
    let (run, is_alone) = (benchmark.worst_run(), benchmark.runs.len() == 1);
    let sentence = match &benchmark.cliff {
        Some(cliff) if run.verdict < Verdict::Slow => cliff.sentence(),
        _ if is_alone => run.summary.clone(),
        _ => format!("Run {} of {}: {}", benchmark.worst + 1, benchmark.runs.len(), run.summary),
    };
    let cause = run.causes.likeliest().filter(|_| run.verdict == Verdict::Slow);
    let cause = cause.map_or(String::new(), |cause| format!(" Likeliest cause: {}.", cause.title));
    view.say(&format!("{sentence}{cause}"));
    if let Some((communicator, collective)) = &run.model {
        show_in_use(communicator, *collective, view);
    }

    view.key_figure("Verdict", run.verdict.label().into(), run.format.into(), Basis::Modelled);
    if let Some(peak) = benchmark
        .peak_busbw_gbs()
        .filter(|_| run.pairs.is_some())
        .or(run.peak_busbw_gbs)
        .filter(|_| run.rows > 0)
    {
        let note =
            if run.pairs.is_some() { "over all pairs" } else { "bus bandwidth, out of place" };
        view.key_figure("Peak", show::gbs(peak), note.into(), Basis::Measured);
    }
    if let Some(share) = run.share_of_expected {
        view.key_figure(
            "Share of expected",
            show::percent(share),
            "at the largest sizes".into(),
            Basis::Modelled,
        );
    }
    if !run.missing.is_empty() {
        let caption = if view.with_pictures {
            "For a prediction, fill in the inputs of that name, under More.".into()
        } else {
            format!("For a prediction, give {}.", show::list(&run.missing, "and"))
        };
        let block = view.block("What the log leaves unsaid", Content::Nothing).caption(caption);
        run.missing.iter().fold(block, |block, key| block.input(key));
    }
    if !run.causes.0.is_empty() {
        let (mut table, mut commands) = (Table::new(&["Cause", "Evidence"]), Vec::new());
        for cause in &run.causes.0 {
            table.row([cause.title.into(), cause.evidence.clone()]).stands_out = cause.in_log;
            commands.push(format!("# {}\n{}", cause.title, cause.confirm));
        }
        view.table("Likely causes", table).caption(
            "Likeliest first. Several faults cost about half the rate, and a table alone cannot \
             tell them apart.",
        );
        view.block("How to confirm each", Content::Code(commands.join("\n")))
            .caption("In place of mpirun, launch the benchmark as you did before.");
    }
    if let Some(cliff) = &benchmark.cliff {
        present_cliff(cliff, view);
    }
    if run.curve.is_empty() && is_alone {
        return;
    }
    let bandwidth = |run: &Judged, bytes: f64, seconds: f64| run.bus_factor * bytes / seconds / 1e9;
    let more = if benchmark.runs.len() > Ink::SERIES.len() {
        " The worst run and the four after it are drawn."
    } else {
        ""
    };
    view.chart("Bandwidth over message size", || {
        overlay(benchmark, Axis::linear("Bus bandwidth, GB/s", Quantity::Number), &bandwidth)
    })
    .caption(format!("Each size has the better of its two times.{more}"));
    view.chart("Time over message size", || {
        overlay(benchmark, Axis::log("Time", Quantity::Seconds), &|_, _, seconds| seconds)
    });
    if !is_alone {
        view.table("Runs", runs_table(benchmark));
    }
    if let Some(fit) = &run.fit {
        let caption = format!(
            "Time ≈ {} + size ÷ {}, from the two ends of the sweep.",
            show::seconds(fit.latency_s),
            fit.algbw_gbs
        );
        let block =
            view.block("Latency and bandwidth of this run", Content::Nothing).caption(caption);
        if let Some((communicator, collective)) = run.model {
            offer_fit(block, fit, &fit.matching(&run.curve, communicator, collective), collective);
        }
    }
    if !run.curve.is_empty() {
        view.table("Measured by message size", sizes_table(run));
    }
    view.step(
        "Benchmark",
        "predicted ÷ measured time, as the median over the three largest sizes. Below 70% is \
         slow, as is below 85% with a cause in the log; with no message of 128 MiB the limits are \
         lower"
            .into(),
    );
    view.leave_out(&[
        "Which node or link is to blame: a collective runs at the pace of its slowest part.",
    ]);
}

fn overlay(benchmark: &Benchmark, y: Axis, value: &dyn Fn(&Judged, f64, f64) -> f64) -> Chart {
    let mut chart = Chart::new(Axis::log("Message", Quantity::Bytes), y);
    let first = if benchmark.runs.len() > Ink::SERIES.len() { benchmark.worst } else { 0 };
    let mut drawn = Vec::new();
    for (step, &ink) in Ink::SERIES.iter().enumerate().take(benchmark.runs.len()) {
        let i = (first + step) % benchmark.runs.len();
        let run = &benchmark.runs[i];
        let name =
            if benchmark.runs.len() == 1 { "measured".into() } else { format!("run {}", i + 1) };
        let points = |seconds: &dyn Fn(f64, f64) -> f64| {
            thinned(run)
                .map(|&(bytes, measured)| (bytes, value(run, bytes, seconds(bytes, measured))))
                .collect()
        };
        let stroke = [Stroke::Beaded, Stroke::Solid, Stroke::Dots, Stroke::Dotted][step % 4];
        chart = chart.inked_series(&name, stroke, ink, points(&|_, measured| measured));
        if let Some(model @ (communicator, collective)) =
            run.model.filter(|model| !drawn.contains(model))
        {
            let (name, ink) = if benchmark.runs.len() == 1 {
                ("predicted".into(), Ink::Second)
            } else {
                (name + ", predicted", ink)
            };
            let predicted = points(&|bytes, _| communicator.predict(collective, bytes).seconds);
            chart = chart.inked_series(&name, Stroke::Dashed, ink, predicted);
            drawn.push(model);
        }
    }
    chart
}

fn runs_table(benchmark: &Benchmark) -> Table {
    let mut table =
        Table::new(&["Run", "File", "Peak, GB/s", "Of expected", "Verdict", "Likeliest cause"]);
    let shown = benchmark
        .runs
        .iter()
        .enumerate()
        .filter(|&(i, run)| i < MOST_RUNS || run.verdict >= Verdict::Slow);
    for (i, run) in shown.take(2 * MOST_RUNS) {
        table
            .row([
                (i + 1).to_string(),
                show::quoted(&run.file),
                run.peak_busbw_gbs.map_or(NONE.into(), show::number),
                run.share_of_expected.map_or(NONE.into(), show::percent),
                run.verdict.label().into(),
                run.causes.likeliest().map_or(NONE, |cause| cause.title).into(),
            ])
            .stands_out = i == benchmark.worst;
    }
    table
}

fn thinned(run: &Judged) -> impl Iterator<Item = &(f64, f64)> {
    let step = run.curve.len().div_ceil(MOST_POINTS).max(1);
    run.curve.iter().skip(run.curve.len().saturating_sub(1) % step).step_by(step)
}

fn sizes_table(run: &Judged) -> Table {
    let columns = ["Message", "Time", "GB/s", "Predicted time", "Of expected"];
    let mut table = Table::new(&columns[..if run.model.is_some() { 5 } else { 3 }]);
    for &(bytes, seconds) in thinned(run) {
        let mut cells = vec![
            show::bytes(bytes),
            show::seconds(seconds),
            show::decimals(run.bus_factor * bytes / seconds / 1e9, 2),
        ];
        if let Some((communicator, collective)) = run.model {
            let predicted = communicator.predict(collective, bytes).seconds;
            cells.extend([show::seconds(predicted), show::percent(predicted / seconds)]);
        }
        table.row(cells);
    }
    table
}

fn present_cliff(cliff: &Cliff, view: &mut View) {
    let block = view.chart("Rate for each pair", || {
        let each = cliff.totals.iter().map(|&(pairs, total)| (pairs, total / pairs)).collect();
        let chart =
            Chart::new(Axis::log("Pairs", Quantity::Count), Axis::linear("GB/s", Quantity::Number))
                .inked_series("measured", Stroke::Beaded, Ink::Accent, each);
        chart.rule("cliff", cliff.saturation_pairs.unwrap_or(0.0))
    });
    let block = block.caption(cliff.sentence());
    if let (Some(full), Some(&(most, _))) = (cliff.saturation_pairs, cliff.totals.last()) {
        let (uplinks, rate) = (full.round().max(1.0), |gbs: f64| format!("{gbs:.3}"));
        block.open_afresh(
            "Explore this leaf",
            "oversubscription",
            &[
                ("senders", most.to_string()),
                ("hosts-per-leaf", most.to_string()),
                ("uplinks", uplinks.to_string()),
                ("host-gbs", rate(cliff.per_pair_gbs)),
                ("uplink-gbs", rate(cliff.ceiling_gbs / uplinks)),
            ],
        );
    }
}

/// The hardware that the run was held to, whether its log or the design gave it.
fn show_in_use(communicator: &Communicator, collective: Collective, view: &mut View) {
    view.uses("collective", collective.label());
    view.uses("gpu", communicator.gpu.name);
    view.uses("nodes", communicator.nodes);
    view.uses("gpus-per-node", communicator.gpus_per_node);
    if communicator.uses_network() {
        view.uses("nics-per-node", show::number(communicator.nics_per_node));
        view.uses("nic-gbps", communicator.nic_rate);
        view.uses("network", communicator.transport.label());
        view.uses("oversubscription", show::ratio(communicator.oversubscription));
    }
}

/// Offers `predict` with the rates at which it matches the run, and `allreduce` with a flat ring
/// that does.
fn offer_fit(block: &mut Block, fit: &Fit, matching: &Communicator, collective: Collective) {
    let text = |value: f64| format!("{value:.3}");
    let shape = [
        ("nodes", matching.nodes.to_string()),
        ("gpus-per-node", matching.gpus_per_node.to_string()),
    ];
    let mut inputs = vec![
        ("collective", collective.name().to_owned()),
        ("network", matching.transport.name().to_owned()),
        ("nics-per-node", matching.nics_per_node.to_string()),
        ("nic-gbps", text(matching.nic_rate.0)),
        ("oversubscription", matching.oversubscription.to_string()),
        ("nodes-per-leaf", matching.nodes_per_leaf.to_string()),
    ];
    inputs.extend_from_slice(&shape);
    inputs.extend(gpus::named(matching.gpu.name).map(|gpu| ("gpu", gpu.name.to_owned())));
    inputs.extend(matching.hop_us.map(|hop_us| ("hop-us", text(hop_us))));
    inputs.extend(matching.custom_scale_up.map(|rate| ("scale-up-gbs", text(rate.0))));
    let block = block.open_afresh("Predict with these rates", "predict", &inputs);
    if collective == Collective::AllReduce {
        let rate = text((fit.algbw_gbs.0 * collective.bus_factor(matching.ranks())).max(0.001));
        let step = text(fit.latency_s * 1e6 / (2.0 * (matching.ranks() - 1.0)));
        let [rate_key, step_key] = if matching.nodes > 1 {
            ["inter-gbs", "alpha-inter-us"]
        } else {
            ["intra-gbs", "alpha-intra-us"]
        };
        let [nodes, gpus] = shape;
        let inputs =
            [nodes, gpus, (rate_key, rate), (step_key, step), ("phase-overhead-us", "0".into())];
        block.open_afresh("Use them in the textbook ring", "allreduce", &inputs);
    }
}
