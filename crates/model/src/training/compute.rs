//! How long a GPU computes in a step, from the shapes of its matrices.

use serde::Serialize;

use super::job::{Job, Recompute};
use crate::fit::constants::Training;
use crate::gpu::Gpu;
use crate::software::{Precision, Rates, Software};
use crate::transformer::ELEMENT_BYTES;

/// Attention's backward pass works out the scores again, so it is two and a half forward ones.
const ATTENTION_PASSES: f64 = 3.5;

/// The feed-forward block's elements pass through memory this often, for each pass of the residual
/// stream's.
const FFN_PASSES: f64 = 0.15;

/// What Adam reads and writes for a parameter.
const OPTIMIZER_TRAFFIC: f64 = 30.0;

/// Seconds in a step, on the stage that sets the pace.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Computing {
    /// With the output layer.
    pub matrices_s: f64,
    pub attention_s: f64,
    /// Norms, activation functions, residuals and the sorting of tokens.
    pub memory_bound_s: f64,
    pub launches_s: f64,
    pub stragglers_s: f64,
    /// After the pipeline has drained.
    pub optimizer_s: f64,
}

/// `count` products of `rows` tokens with a matrix of `inputs` by `outputs`.
struct Product {
    count: f64,
    rows: f64,
    inputs: f64,
    outputs: f64,
}

impl Product {
    /// The FLOPs on endless matrices that would take as long. Short sides waste tiles and leave
    /// too little arithmetic to hide the reading behind.
    fn effective_flops(&self, side: f64) -> f64 {
        let Self { count, rows, inputs, outputs } = *self;
        let waste = side / rows + side / inputs + side / outputs;
        2.0 * count * rows * inputs * outputs * (1.0 + waste)
    }
}

impl Computing {
    pub fn new(
        job: &Job,
        gpu: &Gpu,
        precision: Precision,
        software: Software,
        constants: &Training,
    ) -> Self {
        let rates = Rates::new(gpu, precision, software, constants);
        let memory_rate = gpu.memory_rate.bytes_per_s();
        let (shape, passes) = (&job.shape, job.forwards() + 2.0);
        let repeats = if job.recompute == Recompute::Nothing { 0.0 } else { 1.0 };

        let products = products(job);
        let flops: f64 =
            products.iter().map(|product| product.effective_flops(constants.matrix_side)).sum();
        let moved = moved_bytes(job, software, constants);
        let launches_us = constants.layer_us + constants.expert_layer_us * shape.expert_share();
        let layer = Self {
            matrices_s: passes * flops / rates.matrices,
            attention_s: (ATTENTION_PASSES + repeats) * attention_flops(job) / rates.attention,
            memory_bound_s: (1.0 + repeats / 3.0) * moved / memory_rate,
            launches_s: passes / 3.0 * launches_us * 1e-6,
            ..Self::default()
        };
        let output_flops =
            6.0 * job.tokens() * f64::from(shape.hidden) * f64::from(shape.vocabulary);
        let output_s = output_flops / f64::from(job.tp) / rates.plain_matrices;

        // The last stage has the output layer, and so is among those with fewer layers.
        let [most, fewest] = [shape.layers.div_ceil(job.pp), shape.layers / job.pp].map(f64::from);
        let is_last_slowest = fewest * layer.pipeline_s() + output_s > most * layer.pipeline_s();
        let (layers, output_s) = if is_last_slowest { (fewest, output_s) } else { (most, 0.0) };
        let runs = layers * job.microbatches();
        let step = Self {
            matrices_s: runs * layer.matrices_s + job.microbatches() * output_s,
            attention_s: runs * layer.attention_s,
            memory_bound_s: runs * layer.memory_bound_s,
            launches_s: runs * layer.launches_s,
            stragglers_s: 0.0,
            optimizer_s: OPTIMIZER_TRAFFIC * job.parameters_updated() / memory_rate,
        };
        let doublings = libm::log2(job.ranks() as f64);
        Self { stragglers_s: step.pipeline_s() * constants.stragglers * doublings, ..step }
    }

    /// With all of the job's FLOPs at one rate, in place of the model above.
    pub fn at_rate(job: &Job, flops: f64) -> Self {
        let passes = job.forwards() + 2.0;
        let [all, without_attention] = [job.sequence.into(), 0.0].map(|context| {
            let step = passes * job.shape.forward_flops(context) * job.tokens_per_step();
            step / (job.ranks() as f64 * flops) * job.imbalance()
        });
        let repeated = if job.recompute == Recompute::Selective { 4.0 / 3.0 } else { 1.0 };
        let attention_s = (all - without_attention) * repeated;
        Self { matrices_s: without_attention, attention_s, ..Self::default() }
    }

    /// All that is done for the microbatches.
    pub fn pipeline_s(&self) -> f64 {
        self.matrices_s
            + self.attention_s
            + self.memory_bound_s
            + self.launches_s
            + self.stragglers_s
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self {
            matrices_s: self.matrices_s * factor,
            attention_s: self.attention_s * factor,
            memory_bound_s: self.memory_bound_s * factor,
            launches_s: self.launches_s * factor,
            stragglers_s: self.stragglers_s * factor,
            optimizer_s: self.optimizer_s * factor,
        }
    }
}

/// Those of one GPU in the forward pass of the average layer.
fn products(job: &Job) -> Vec<Product> {
    let (shape, tokens, tp) = (&job.shape, job.tokens(), f64::from(job.tp));
    let [hidden, heads, kv_heads, size] =
        [shape.hidden, shape.heads, shape.kv_heads, shape.head_size].map(f64::from);
    let one = |rows, inputs, outputs| Product { count: 1.0, rows, inputs, outputs };
    let mut products = match shape.latent.map(|latent| f64::from(latent.kv)) {
        Some(kv) => vec![
            one(tokens / tp, hidden, 4.0 * kv + size / 2.0),
            one(tokens, 3.0 * kv, heads * 1.5 * size / tp),
            one(tokens, kv, heads * 2.0 * size / tp),
        ],
        None => vec![one(tokens, hidden, size * (heads + 2.0 * kv_heads) / tp)],
    };
    products.push(one(tokens, heads * size / tp, hidden));

    let mut feed_forward = |count: f64, rows: f64, width: f64| {
        let widened = (shape.ffn_matrices() - 1.0) * width;
        products.push(Product { count, rows, inputs: hidden, outputs: widened });
        products.push(Product { count, rows, inputs: width, outputs: hidden });
    };
    feed_forward(1.0 - shape.expert_share(), tokens, f64::from(shape.ffn) / tp);
    if let Some(experts) = shape.experts {
        let (held, width) = (f64::from(experts.count) / f64::from(job.ep), f64::from(experts.ffn));
        let routed = tokens * f64::from(experts.per_token) * job.expert_tp() / tp;
        feed_forward(shape.expert_share() * held, routed / held, width / job.expert_tp());
        feed_forward(shape.expert_share() * f64::from(experts.shared), tokens, width / tp);
    }
    products
}

/// One GPU's, in one layer's forward pass. The causal mask spares half.
fn attention_flops(job: &Job) -> f64 {
    let per_token = job.shape.attention_flops_per_layer(f64::from(job.sequence) / 2.0);
    per_token * job.tokens() / f64::from(job.tp)
}

/// What one GPU's kernels without matrices read and write in one layer, forward and back.
fn moved_bytes(job: &Job, software: Software, constants: &Training) -> f64 {
    let (shape, hidden) = (&job.shape, f64::from(job.shape.hidden));
    let passes = match software {
        Software::Tuned => constants.tuned_passes,
        Software::Stock => constants.stock_passes,
    };
    let copies = shape.experts.map_or(0.0, |own| f64::from(own.per_token) * shape.expert_share());
    let elements = passes * (hidden + FFN_PASSES * shape.active_ffn())
        + constants.routing_passes * copies * hidden;
    ELEMENT_BYTES * elements * job.tokens() / f64::from(job.tp)
}
