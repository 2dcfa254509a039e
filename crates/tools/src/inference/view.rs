//! How the two ways of serving are shown.

use fabricalc_cluster::hardware::Hardware;
use fabricalc_cluster::serving::{Contest, Rate, Split, Winner, misses_objectives};
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, Table, View};
use fabricalc_model::serving::{Outcome, Service, Spread};
use fabricalc_model::show;

use super::input::Input;
use crate::inputs::cluster::hardware_line;
use crate::inputs::gpu::GpuFigures;

pub fn present(
    hardware: &Hardware,
    service: &Service,
    contest: Option<&Contest>,
    input: &Input,
    view: &mut View,
) {
    let (instance, prompt) = (&service.instance, f64::from(service.prompt_tokens));
    view.hardware = hardware_line(hardware);
    GpuFigures::show_in_use(&hardware.gpu, view);
    view.uses("scale-up-gbs", hardware.scale_up_rate());
    view.uses("tp", instance.gpus);

    let token_bytes = instance.shape.kv_bytes_per_token();
    let (cache, per_token) =
        (show::decimal_bytes(token_bytes * prompt), show::count(token_bytes as u64));
    let transfer = show::seconds(service.transfer_s(prompt));
    view.key_figure(
        "KV cache",
        cache.clone(),
        format!("a prompt; {per_token} B a token"),
        Basis::Exact,
    );
    view.key_figure(
        "Transfer",
        transfer.clone(),
        format!("at {} line rate", service.kv_link),
        Basis::Modelled,
    );
    let capacity = format!("tokens on an instance of {}", show::counted(instance.gpus, "GPU"));
    view.key_figure(
        "KV capacity",
        show::number(instance.kv_capacity_tokens()),
        capacity,
        Basis::Modelled,
    );
    if u64::from(service.gpus()) > hardware.gpus() {
        view.say("The cluster is too small for these instances.");
    }
    match contest {
        Some(contest) => present_both(hardware, service, contest, view),
        None => view.say(&format!(
            "An instance of {} cannot hold the model and one long request. A prompt's cache is \
             {cache}, and would take {transfer} to move.",
            show::counted(instance.gpus, "GPU")
        )),
    }
    view.step(
        "KV cache",
        format!(
            "{} × {} B a layer × {} = {cache}",
            show::counted(instance.shape.layers, "layer"),
            show::number(instance.shape.kv_bytes_per_layer(1)),
            show::counted(input.prompt_tokens, "token")
        ),
    );
    view.step("Transfer", format!("{cache} × 8 ÷ {} = {transfer}", service.kv_link));

    let (prefill, decode) =
        (show::seconds(instance.prefill_s(prompt)), show::seconds(instance.decode_s(1.0, prompt)));
    view.step(
        "A pass",
        format!(
            "the slower of its arithmetic and its reading of weights and cache: {prefill} for a \
             mean prompt, {decode} a token for a lone request"
        ),
    );
    view.step(
        "Queueing",
        format!(
            "{} Poisson arrivals with seed {}, the first tenth not counted; continuous batching, \
             dealt round the instances",
            show::count(service.requests as u64),
            input.seed
        ),
    );
    view.leave_out(&[
        "Chunked prefill, which softens the stalls of aggregated serving, and sending the cache \
         layer by layer, which hides most of the transfer. Benchmark your own server to bound \
         both.",
        "Tensor-parallel communication, quantisation, prefix caching and speculative decoding.",
        "Any universal answer. Which side wins depends on the lengths, the rate, the link and the \
         objectives.",
    ]);
}

fn present_both(hardware: &Hardware, service: &Service, contest: &Contest, view: &mut View) {
    let (together, Split { prefill_instances: prefillers, outcome: apart }) =
        (contest.aggregated, contest.split);
    view.uses("prefill-instances", prefillers);
    let split = format!("{prefillers} prefill and {} decode", service.instances - prefillers);
    let [one, other] = [together, apart].map(|outcome| show::percent(outcome.within_slo_fraction));
    let verdict = match contest.winner {
        _ if misses_objectives(&together, &apart) => "most requests miss the objectives either way",
        Winner::Aggregated => "aggregated serving wins",
        Winner::Disaggregated => "disaggregated serving wins",
        Winner::Tie => "neither way wins",
    };
    view.say(&format!(
        "On {} at {} requests a second, {verdict}: {one} of requests meet both objectives \
         aggregated, and {other} with {split} instances.",
        show::counted(service.gpus(), &format!("{} GPU", hardware.gpu.name)),
        show::number(service.requests_per_s)
    ));
    let goodput = || Axis::linear("Requests a second within both objectives", Quantity::Number);
    view.chart("Goodput over the request rate", || {
        let curve = |side: fn(&Rate) -> Outcome| {
            contest.rates.iter().map(move |rate| (rate.requests_per_s, side(rate).goodput_per_s))
        };
        Chart::new(Axis::linear("Requests a second offered", Quantity::Number), goodput())
            .series("disaggregated", Stroke::Beaded, curve(|rate| rate.disaggregated))
            .series("aggregated", Stroke::Dashed, curve(|rate| rate.aggregated))
            .rule("yours", service.requests_per_s)
    })
    .caption(format!("With {split} instances throughout."));
    let mut table = Table::new(&["Latency", "Mean", "p50", "p95", "p99"]);
    let measures = |outcome: Outcome| [outcome.ttft_s, outcome.itl_s, outcome.tpot_s];
    for (i, name) in ["First token", "Between tokens", "Per output token"].into_iter().enumerate() {
        for (side, outcome) in [("aggregated", together), ("disaggregated", apart)] {
            let Spread { mean, p50, p95, p99 } = measures(outcome)[i];
            table.row(
                [format!("{name}, {side}")]
                    .into_iter()
                    .chain([mean, p50, p95, p99].map(show::seconds))
                    .collect::<Vec<_>>(),
            );
        }
    }
    view.table("Latencies", table).caption(
        "Between tokens is every single gap, so it shows stalls; per output token is each \
         request's mean gap, which hides them.",
    );
    view.chart("Goodput over the split", || {
        let curve = |of: &dyn Fn(&Split) -> f64| {
            contest
                .splits
                .iter()
                .map(|split| (split.prefill_instances.into(), of(split)))
                .collect::<Vec<_>>()
        };
        Chart::new(Axis::linear("Prefill instances", Quantity::Count), goodput())
            .series("disaggregated", Stroke::Beaded, curve(&|split| split.outcome.goodput_per_s))
            .series("aggregated", Stroke::Dashed, curve(&|_| together.goodput_per_s))
            .point("shown above", prefillers.into(), apart.goodput_per_s)
    });
}
