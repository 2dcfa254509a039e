//! How the two ways of serving are shown.

use fabricalc_cluster::serving::contest::{Contest, Rate, Split, Winner};
use fabricalc_cluster::serving::frontier::{Frontier, Point};
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, Table, View};
use fabricalc_model::serving::{Load, Outcome, Service, Spread};
use fabricalc_model::show;

use crate::evidence;

/// The cache, which there is whether or not an instance can serve.
pub fn present_cache(service: &Service, view: &mut View) {
    let (instance, prompt) = (&service.instance, f64::from(service.lengths.prompt));
    let cache = show::decimal_bytes(instance.kv_bytes_per_token() * prompt);
    let per_token = show::count(instance.kv_bytes_per_token() as u64);
    view.key_figure("KV cache", cache, format!("a prompt; {per_token} B a token"), Basis::Exact);
    let transfer = show::seconds(service.transfer_s(prompt));
    view.key_figure("Transfer", transfer, format!("at {}", service.kv_link), Basis::Modelled);
    let note = format!("tokens on an instance of {}", show::counted(instance.gpus, "GPU"));
    view.key_figure(
        "KV capacity",
        show::number(instance.kv_capacity_tokens()),
        note,
        Basis::Modelled,
    );
}

/// `band` is that of the aggregated time per token.
pub fn present_contest(service: &Service, contest: &Contest, band: [f64; 2], view: &mut View) {
    let (together, Split { prefill_instances: prefillers, outcome: apart }) =
        (contest.aggregated, contest.split);
    view.uses("prefill-instances", prefillers);
    let split = format!("{prefillers} prefill and {} decode", service.instances - prefillers);
    let verdict = match contest.winner {
        _ if together.is_overloaded && apart.is_overloaded => {
            "the instances are overloaded either way"
        }
        _ if contest.misses_objectives() => "most requests miss the objectives either way",
        Winner::Aggregated => "aggregated serving wins",
        Winner::Disaggregated => "disaggregated serving wins",
        Winner::Tie => "neither way wins",
    };
    let gpus = show::counted(service.gpus(), &format!("{} GPU", service.instance.gpu.name));
    view.say(&match service.load {
        Load::Rate(rate) => {
            let [one, other] =
                [together, apart].map(|own| show::rough_percent(own.within_slo_fraction));
            format!(
                "On {gpus} at {} requests a second, {verdict}: {one} of requests meet both \
                 objectives aggregated, and {other} with {split} instances.",
                show::number(rate)
            )
        }
        Load::Concurrency(each) => {
            let (rate, what): (fn(Outcome) -> f64, _) = if contest.misses_objectives() {
                (|own| own.throughput_per_s, "are served")
            } else {
                (|own| own.goodput_per_s, "meet both objectives")
            };
            let [one, other] = [together, apart].map(|own| show::rough(rate(own)));
            format!(
                "On {gpus} with {} in flight for each instance, {verdict}: {one} a second {what} \
                 aggregated, and {other} with {split} instances.",
                show::counted(each, "request")
            )
        }
    });
    if service.lengths.output > 1 {
        let note = format!("aggregated; likely {}", evidence::band(band));
        view.key_figure(
            "Each token",
            show::rough_seconds(together.tpot_s.mean),
            note,
            Basis::Modelled,
        );
    }

    present_frontier(service, view);
    present_goodput(service, contest, &split, view);
    let mut table = Table::new(&["Latency", "Mean", "p50", "p95", "p99"]);
    let measures = |outcome: Outcome| [outcome.ttft_s, outcome.itl_s, outcome.tpot_s];
    for (i, name) in ["First token", "Between tokens", "Per output token"].into_iter().enumerate() {
        for (side, outcome) in [("aggregated", together), ("disaggregated", apart)] {
            let Spread { mean, p50, p95, p99 } = measures(outcome)[i];
            let is_endless = i == 0 && outcome.is_overloaded;
            let cell = |time| if is_endless { "grows".into() } else { show::seconds(time) };
            let mut cells = vec![format!("{name}, {side}")];
            cells.extend([mean, p50, p95, p99].map(cell));
            table.row(cells);
        }
    }
    view.table("Latencies", table).caption(
        "Between tokens is every single gap, so it shows stalls; per output token is each \
         request's mean gap, which hides them. No measurement supports the times to first token.",
    );
}

fn present_frontier(service: &Service, view: &mut View) {
    view.chart("Tokens for each GPU against tokens for each user", || {
        let Frontier { aggregated, disaggregated } = Frontier::new(service);
        let curve = |points: Vec<Point>| {
            points
                .into_iter()
                .rev()
                .map(|own| (own.tokens_per_s_per_user, own.tokens_per_s_per_gpu))
        };
        Chart::new(
            Axis::linear("Output tokens a second for each user", Quantity::Number),
            Axis::linear("Output tokens a second for each GPU", Quantity::Number),
        )
        .series("disaggregated", Stroke::Beaded, curve(disaggregated))
        .series("aggregated", Stroke::Dashed, curve(aggregated))
    })
    .caption(format!(
        "The batch doubles from 1 on the right to {} on the left. Disaggregated counts the prefill \
         GPUs too, at the ratio that keeps all busy. No measurement supports that curve.",
        show::number(service.fullest_batch())
    ));
}

fn present_goodput(service: &Service, contest: &Contest, split: &str, view: &mut View) {
    let goodput = || Axis::linear("Requests a second within both objectives", Quantity::Number);
    if let Load::Rate(own) = service.load {
        view.chart("Goodput over the request rate", || {
            let curve = |side: fn(&Rate) -> Outcome| {
                contest
                    .rates
                    .iter()
                    .map(move |rate| (rate.requests_per_s, side(rate).goodput_per_s))
            };
            Chart::new(Axis::linear("Requests a second offered", Quantity::Number), goodput())
                .series("disaggregated", Stroke::Beaded, curve(|rate| rate.disaggregated))
                .series("aggregated", Stroke::Dashed, curve(|rate| rate.aggregated))
                .rule("yours", own)
        })
        .caption(format!("With {split} instances throughout."));
    }
    view.chart("Goodput over the split", || {
        let curve = |of: &dyn Fn(&Split) -> f64| -> Vec<(f64, f64)> {
            contest.splits.iter().map(|split| (split.prefill_instances.into(), of(split))).collect()
        };
        let stroke = if contest.splits.len() > 32 { Stroke::Solid } else { Stroke::Beaded };
        let Split { prefill_instances, outcome } = contest.split;
        Chart::new(Axis::linear("Prefill instances", Quantity::Count), goodput())
            .series("disaggregated", stroke, curve(&|split| split.outcome.goodput_per_s))
            .series("aggregated", Stroke::Dashed, curve(&|_| contest.aggregated.goodput_per_s))
            .point("shown above", prefill_instances.into(), outcome.goodput_per_s)
    });
}
