//! `inference`: serving with prefill and decode together against apart, on the same GPUs.

use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_model::read::Unit;
use fabricalc_model::serving::{Instance, Outcome, Service, Spread};
use fabricalc_model::{order, show};
use serde::Serialize;

use crate::field::Field;
use crate::report::{Basis, Refusal};
use crate::tool::{About, Job, Question, Tool};
use crate::view::{Annotate, Table, View};
use crate::workload::{GpuInput, ModelInput};

const SERVING: &str = "Serving";
const LARGEST_INSTANCE: u32 = 64;

/// Goodputs this close are within the simulation's noise.
const TIE: f64 = 0.02;

const fn slo(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Plain("ms"), 0.1, 1e7, default)
}

inputs! {
    pub struct Input {
        ..model: ModelInput,
        ..gpu: GpuInput,
        /// The mean length of a prompt.
        prompt_tokens: u32 = Field::count("Prompt tokens", 1, 1 << 24, "4096"),
        /// The mean length of an answer.
        output_tokens: u32 = Field::count("Output tokens", 1, 1 << 17, "256"),
        /// Requests arrive at random at this mean rate.
        requests_per_s: f64 = Field::number("Requests", Unit::Plain("/s"), 0.001, 1e6, "24"),
        /// Copies of the model; both ways of serving get the same number.
        instances: u32 = Field::count("Instances", 2, 256, "8"),
        /// The longest acceptable time to a request's first token.
        ttft_slo_ms: f64 = slo("First token within", "1000"),
        /// The longest acceptable mean time for each later token.
        tpot_slo_ms: f64 = slo("Each token within", "15"),
        /// Instances that only prefill when disaggregated; by default the best number tried.
        prefill_instances: Option<u32> = Field::count("Prefill instances", 1, 255, "auto").optional(),
        /// The rate at which a prefill instance sends caches.
        kv_link_gbps: f64 = Field::number("KV link", Unit::Gbps, 0.01, 1e6, "400"),
        /// GPUs in an instance; by default 8, or more if the model needs them.
        tp: Option<u32> = Field::count("GPUs per instance", 1, 1024, "auto").optional().under(SERVING),
        /// The share of peak memory bandwidth reached while decoding: your assumption.
        memory_utilisation: f64 = Field::number("Memory utilisation", Unit::Fraction, 0.01, 1.0, "0.7").under(SERVING),
        /// Lengths are spread evenly within this share of their means.
        length_spread: f64 = Field::number("Length spread", Unit::Fraction, 0.0, 1.0, "0.5").under(SERVING),
        /// Seeds the arrivals and lengths, which are the same for both ways of serving.
        seed: u32 = Field::seed("1").under(SERVING),
    }
}

#[derive(Serialize)]
pub struct Inference {
    kv_bytes_per_token: u64,
    kv_bytes_per_prompt: f64,
    kv_transfer_s: f64,
    /// On one instance.
    kv_capacity_tokens: f64,
    gpus: u32,
    /// `null`, as are the others below, where an instance cannot hold one request.
    winner: Option<&'static str>,
    aggregated: Option<Outcome>,
    disaggregated: Option<Outcome>,
    prefill_instances: Option<u32>,
    splits: Vec<Split>,
    rates: Vec<Rate>,
    #[serde(skip)]
    service: Service,
}

#[derive(Serialize)]
struct Split {
    prefill_instances: u32,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
struct Rate {
    requests_per_s: f64,
    aggregated: Outcome,
    disaggregated: Outcome,
}

impl Input {
    fn service(&self) -> Result<Service, Refusal> {
        let accelerator = self.gpu.accelerator();
        let memory_bytes_per_s = accelerator.memory_gbs * 1e9 * self.memory_utilisation;
        let instance = Instance {
            shape: self.model.shape()?,
            gpus: self.tp.unwrap_or(8),
            flops: self.gpu.flops(),
            memory_bytes_per_s,
            memory_bytes: accelerator.memory_bytes,
        };
        let mut service = Service {
            instance,
            instances: self.instances,
            requests_per_s: self.requests_per_s,
            prompt_tokens: self.prompt_tokens,
            output_tokens: self.output_tokens,
            spread: self.length_spread,
            kv_link_gbps: self.kv_link_gbps,
            ttft_slo_s: self.ttft_slo_ms / 1e3,
            tpot_slo_s: self.tpot_slo_ms / 1e3,
            requests: (250 * self.instances as usize).clamp(2000, 16_000),
            seed: self.seed,
        };
        while self.tp.is_none()
            && service.instance.gpus < LARGEST_INSTANCE
            && service.instance.kv_capacity_tokens() < 4.0 * service.longest_request_tokens()
        {
            service.instance.gpus *= 2;
        }
        Ok(service)
    }
}

impl Tool for Inference {
    type Input = Input;

    const ABOUT: About = About {
        name: "inference",
        title: "Inference",
        question: Question::Predict,
        summary: "Should prefill and decode share their GPUs?",
        examples: &["--model llama3-70b --prompt-tokens 8k --kv-link-gbps 100", "--ttft-slo-ms 400 --tpot-slo-ms 50"],
        files: None,
    };

    fn run(input: &Input, job: &mut Job) -> Result<Self, Refusal> {
        if let Some(prefillers) = input.prefill_instances.filter(|&count| count >= input.instances) {
            let message = format!("{prefillers} of {} instances leave none to decode", input.instances);
            return Err(Refusal::of("prefill-instances", message).try_values([input.instances - 1]));
        }
        let service = input.service()?;
        let (instance, prompt) = (service.instance, f64::from(input.prompt_tokens));
        let mut inference = Self {
            kv_bytes_per_token: instance.shape.kv_bytes_per_token() as u64,
            kv_bytes_per_prompt: instance.shape.kv_bytes_per_token() * prompt,
            kv_transfer_s: service.transfer_s(prompt),
            kv_capacity_tokens: instance.kv_capacity_tokens(),
            gpus: instance.gpus * input.instances,
            winner: None,
            aggregated: None,
            disaggregated: None,
            prefill_instances: None,
            splits: Vec::new(),
            rates: Vec::new(),
            service,
        };
        if inference.kv_capacity_tokens < service.longest_request_tokens() {
            job.warn(
                "out-of-memory",
                format!(
                    "An instance of {} cannot hold the model and one long request.",
                    show::counted(instance.gpus, "GPU")
                ),
            );
        } else {
            inference.simulate(input, job);
        }
        Ok(inference)
    }

    fn basis(&self, path: &str) -> Basis {
        Basis::modelled_if(!path.starts_with("kv_bytes") && path != "gpus")
    }

    fn present(&self, input: &Input, view: &mut View) {
        let (Service { instance, .. }, cache) = (self.service, show::decimal_bytes(self.kv_bytes_per_prompt));
        let (per_token, transfer) = (show::count(self.kv_bytes_per_token), show::seconds(self.kv_transfer_s));
        view.key_figure("KV cache", cache.clone(), format!("a prompt; {per_token} B a token"), Basis::Exact);
        view.key_figure(
            "Transfer",
            transfer.clone(),
            format!("at {} line rate", show::gbps(input.kv_link_gbps)),
            Basis::Modelled,
        );
        let capacity = format!("tokens on an instance of {}", show::counted(instance.gpus, "GPU"));
        view.key_figure("KV capacity", show::number(self.kv_capacity_tokens), capacity, Basis::Modelled);
        match (self.aggregated, self.disaggregated, self.prefill_instances) {
            (Some(together), Some(apart), Some(prefillers)) => self.present_both(together, apart, prefillers, view),
            _ => view.say(&format!(
                "A prompt's cache is {cache} and takes {transfer} to move, but it does not fit beside the model."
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
        view.step("Transfer", format!("{cache} × 8 ÷ {} = {transfer}", show::gbps(input.kv_link_gbps)));
        let prompt = f64::from(input.prompt_tokens);
        let (prefill, decode) =
            (show::seconds(instance.prefill_s(prompt)), show::seconds(instance.decode_s(1.0, prompt)));
        view.step("A pass", format!("the slower of its arithmetic and its reading of weights and cache: {prefill} for a mean prompt, {decode} a token for a lone request"));
        view.step("Queueing", format!("{} Poisson arrivals with seed {}, the first tenth not counted; continuous batching, dealt round the instances", show::count(self.service.requests as u64), input.seed));
        view.leave_out(&[
            "Chunked prefill, which softens the stalls of aggregated serving, and sending the cache layer by layer, which hides most of the transfer. Benchmark your own server to bound both.",
            "Tensor-parallel communication, quantisation, prefix caching and speculative decoding.",
            "Any universal answer. Which side wins depends on the lengths, the rate, the link and the objectives.",
        ]);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }
}

impl Inference {
    fn simulate(&mut self, input: &Input, job: &mut Job) {
        let service = self.service;
        let eighths = (1..8).map(|eighth| (service.instances * eighth / 8).max(1));
        let tried = order::distinct(eighths.chain([1, service.instances - 1]).chain(input.prefill_instances));
        self.splits = tried
            .iter()
            .map(|&count| Split { prefill_instances: count as u32, outcome: service.disaggregated(count as u32) })
            .collect();
        let is_allowed = |split: &&Split| input.prefill_instances.is_none_or(|count| count == split.prefill_instances);
        // Where several splits serve as many, the one furthest inside the objectives is best.
        let strain = |o: &Outcome| (o.ttft_s.p95 / service.ttft_slo_s).max(o.tpot_s.p95 / service.tpot_slo_s);
        let by_strain = order::by(self.splits.iter().filter(is_allowed).collect(), |split| strain(&split.outcome));
        let Some(&&Split { prefill_instances, outcome: apart }) =
            order::by(by_strain, |split| -split.outcome.goodput_per_s).first()
        else {
            return;
        };
        let together = service.aggregated();
        let rate = |(done, share): (u32, f64)| {
            (job.progress)(f64::from(done) / 8.0);
            let service = Service { requests_per_s: service.requests_per_s * share, ..service };
            Rate {
                requests_per_s: service.requests_per_s,
                aggregated: service.aggregated(),
                disaggregated: service.disaggregated(prefill_instances),
            }
        };
        self.rates = (1..).zip([0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0]).map(rate).collect();
        let lead = apart.within_slo_fraction - together.within_slo_fraction;
        self.winner = Some(if lead.abs() <= TIE {
            "tie"
        } else if lead > 0.0 {
            "disaggregated"
        } else {
            "aggregated"
        });
        (self.aggregated, self.disaggregated, self.prefill_instances) =
            (Some(together), Some(apart), Some(prefill_instances));
        let run_s = service.requests as f64 / service.requests_per_s;
        if [together, apart].iter().any(|outcome| {
            outcome.ttft_s.p95 > (0.1 * run_s).max(10.0 * service.instance.prefill_s(input.prompt_tokens.into()))
        }) {
            job.warn(
                "overloaded",
                "At this rate a queue is still growing when the run ends, so its waits would be longer yet.".into(),
            );
        }
    }

    fn present_both(&self, together: Outcome, apart: Outcome, prefillers: u32, view: &mut View) {
        let (service, split) =
            (&self.service, format!("{prefillers} prefill and {} decode", self.service.instances - prefillers));
        let [one, other] = [together, apart].map(|outcome| show::percent(outcome.within_slo_fraction));
        let verdict = match self.winner {
            Some("aggregated") => "aggregated serving wins",
            Some("disaggregated") => "disaggregated serving wins",
            _ => "neither way wins",
        };
        view.say(&format!(
            "On {} at {} requests a second, {verdict}: {one} of requests meet both objectives aggregated, and {other} with {split} instances.",
            show::counted(self.gpus, "GPU"), show::number(service.requests_per_s)
        ));
        let goodput = || Axis::linear("Requests a second within both objectives", Quantity::Number);
        view.chart("Goodput over the request rate", || {
            let curve = |side: fn(&Rate) -> Outcome| {
                self.rates.iter().map(move |rate| (rate.requests_per_s, side(rate).goodput_per_s))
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
        view.table("Latencies", table).caption("Between tokens is every single gap, so it shows stalls; per output token is each request's mean gap, which hides them.");
        view.chart("Goodput over the split", || {
            let curve = |of: &dyn Fn(&Split) -> f64| {
                self.splits.iter().map(|split| (split.prefill_instances.into(), of(split))).collect::<Vec<_>>()
            };
            Chart::new(Axis::linear("Prefill instances", Quantity::Count), goodput())
                .series("disaggregated", Stroke::Beaded, curve(&|split| split.outcome.goodput_per_s))
                .series("aggregated", Stroke::Dashed, curve(&|_| together.goodput_per_s))
                .point("shown above", prefillers.into(), apart.goodput_per_s)
        });
    }
}
