//! How serving is computed, with the service's own numbers.

use fabricalc_kit::view::View;
use fabricalc_model::serving::{Load, Service};
use fabricalc_model::show::{self, seconds};

pub fn explain(service: &Service, view: &mut View) {
    let (instance, prompt) = (&service.instance, f64::from(service.lengths.prompt));
    let (layers, token_bytes) = (instance.shape.layers, instance.kv_bytes_per_token());
    let cache = show::decimal_bytes(token_bytes * prompt);
    view.step(
        "KV cache",
        format!(
            "{} × {} B a layer × {} = {cache}",
            show::counted(layers, "layer"),
            show::number(token_bytes / f64::from(layers)),
            show::counted(service.lengths.prompt, "token")
        ),
    );
    view.step(
        "Transfer",
        format!("{cache} × 8 ÷ {} = {}", service.kv_link, seconds(service.transfer_s(prompt))),
    );

    let pass = instance.decode(1.0, prompt);
    let parts = [
        (pass.work_s, "reading and arithmetic"),
        (pass.fixed_s, "launching kernels"),
        (pass.tp_s, "TP's all-reduces"),
        (pass.ep_s, "EP's all-to-alls"),
    ];
    let present = parts.iter().filter(|(time, _)| *time > 0.0);
    let terms: Vec<String> =
        present.map(|(time, what)| format!("{} {what}", seconds(*time))).collect();
    view.step(
        "A lone request's token",
        format!("{} = {}", terms.join(" + "), seconds(pass.seconds())),
    );
    view.step(
        "A mean prompt",
        format!(
            "the same sum for all its tokens at once: {}",
            seconds(instance.prefill_s(prompt) + instance.prefill_lag_s(prompt))
        ),
    );
    let arrivals = match service.load {
        Load::Rate(_) => "Poisson arrivals",
        Load::Concurrency(_) => "each request that ends starts another",
    };
    view.step(
        "Queueing",
        format!(
            "{arrivals}, with seed {}; one decoding instance stands for all, and at least {} of \
             its requests are counted once it has settled",
            service.seed,
            show::count(service.requests as u64),
        ),
    );
    view.leave_out(&[
        "Any measurement of the time to first token, which on real servers is often twice this or \
         more, or of which way of serving wins. Only the aggregated time per token has met one.",
        "Chunked prefill, which softens the stalls of aggregated serving, and sending the cache \
         layer by layer, which hides most of the transfer. Benchmark your own server to bound both.",
        "With EP, that some GPUs may have no prompt during a prefill: each is taken to have one, \
         which flatters aggregated serving at a low load.",
        "Weights of 4 bits, prefix caching, speculative decoding, uneven expert routing, and \
         overlapping EP's traffic with another batch.",
    ]);
}
