//! One copy of a model on its GPUs: what it can hold, and how long a pass takes.

use crate::fit::constants::Constants;
use crate::gpu::Gpu;
use crate::software::{Precision, Rates, Software};
use crate::transformer::{ELEMENT_BYTES, Shape};

/// Of a GPU's memory, what weights and cache may take.
const USABLE_MEMORY: f64 = 0.9;

/// Of the shorter of reading and arithmetic, the share that the longer does not hide.
const UNHIDDEN: f64 = 0.5;

/// Times that a token's residual stream passes through memory in a layer: two norms and two sums,
/// each read and written.
const STREAM_PASSES: f64 = 8.0;

/// The serving software, and what the user assumes of it in place of the model.
#[derive(Clone, Copy, Debug)]
pub struct Engine {
    /// Of the weights, the cache and the matrix products.
    pub precision: Precision,
    pub software: Software,
    /// The shares of a GPU's peak arithmetic and peak memory bandwidth that are reached.
    pub utilisation: Option<f64>,
    pub memory_utilisation: Option<f64>,
    pub constants: Constants,
}

/// What some communication adds to a pass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub latency_s: f64,
    /// For each token of a lane.
    pub per_token_s: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Instance {
    pub shape: Shape,
    pub gpu: Gpu,
    pub engine: Engine,
    /// The GPUs that split one request's attention.
    pub tp: u32,
    /// A multiple of `tp`. Each `tp` of them have requests of their own, and all share the experts.
    pub gpus: u32,
    pub tp_traffic: Traffic,
    pub ep_traffic: Traffic,
}

/// The seconds of one pass through all the layers.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// Reading weights and cache, and arithmetic.
    pub work_s: f64,
    /// Launching kernels, and handling each request.
    pub fixed_s: f64,
    pub tp_s: f64,
    pub ep_s: f64,
}

impl Traffic {
    fn seconds(self, tokens: f64) -> f64 {
        self.latency_s + self.per_token_s * tokens
    }
}

impl Engine {
    /// How many times the fitted fixed times this software takes.
    pub fn overhead(&self) -> f64 {
        match self.software {
            Software::Tuned => 1.0,
            Software::Stock => self.constants.serving.stock_overhead,
        }
    }

    pub fn replaces_the_model(&self) -> bool {
        self.utilisation.or(self.memory_utilisation).is_some()
    }

    fn memory_share(&self) -> f64 {
        self.memory_utilisation.unwrap_or(self.constants.serving.memory_share)
    }
}

impl Pass {
    pub fn seconds(self) -> f64 {
        self.work_s + self.fixed_s + self.tp_s + self.ep_s
    }
}

impl Instance {
    /// The groups of `tp` GPUs.
    pub fn lanes(&self) -> f64 {
        f64::from(self.gpus / self.tp)
    }

    pub fn kv_bytes_per_token(&self) -> f64 {
        self.shape.kv_bytes_per_token() * self.engine.precision.bytes() / ELEMENT_BYTES
    }

    pub fn kv_capacity_tokens(&self) -> f64 {
        let free = USABLE_MEMORY * self.gpu.memory.0 - self.weight_bytes(1.0);
        (free / self.kv_bytes_per_gpu()).floor().max(0.0) * self.lanes()
    }

    /// The instance's time for each prompt, with one in every lane.
    pub fn prefill_s(&self, tokens: f64) -> f64 {
        let lanes = self.lanes();
        self.pass(lanes, lanes * tokens, tokens / 2.0, 0.0).seconds() / lanes
    }

    /// How much longer than that a prompt takes, because only its own lane works on it.
    pub fn prefill_lag_s(&self, tokens: f64) -> f64 {
        if self.gpus == self.tp {
            return 0.0;
        }
        (self.pass(1.0, tokens, tokens / 2.0, 0.0).seconds() - self.prefill_s(tokens)).max(0.0)
    }

    /// One token for each of `batch` requests that hold `context` tokens in all.
    pub fn decode(&self, batch: f64, context: f64) -> Pass {
        self.pass(batch, batch, context / batch, context)
    }

    /// `tokens` that each attend to `context` others, with `cached` tokens to read.
    fn pass(&self, requests: f64, tokens: f64, context: f64, cached: f64) -> Pass {
        let (shape, engine, constants) = (&self.shape, &self.engine, &self.engine.constants);
        let memory_rate = self.gpu.memory_rate.bytes_per_s() * engine.memory_share();
        let unused = shape.experts.map_or(0.0, |experts| {
            libm::pow(1.0 - f64::from(experts.per_token) / f64::from(experts.count), tokens)
        });
        let busy_lanes = self.lanes().min(requests);
        let cache_bytes = cached * self.kv_bytes_per_gpu() / busy_lanes;
        let reading_s = (self.weight_bytes(1.0 - unused) + cache_bytes) / memory_rate;

        let layers = f64::from(shape.layers);
        let stream_bytes = layers * f64::from(shape.hidden) * ELEMENT_BYTES * STREAM_PASSES;
        let [experts_s, others_s] = self.arithmetic_s(context);
        let in_a_lane = tokens / busy_lanes;
        let arithmetic_s = tokens * experts_s / f64::from(self.gpus)
            + in_a_lane * (others_s / f64::from(self.tp) + stream_bytes / memory_rate);

        let fixed_us = layers * constants.serving.layer_us
            + f64::from(shape.expert_layers()) * constants.serving.expert_layer_us
            + requests / busy_lanes * constants.serving.request_us;
        Pass {
            work_s: reading_s.max(arithmetic_s) + UNHIDDEN * reading_s.min(arithmetic_s),
            fixed_s: fixed_us * 1e-6 * engine.overhead(),
            tp_s: self.tp_traffic.seconds(in_a_lane),
            ep_s: self.ep_traffic.seconds(in_a_lane),
        }
    }

    /// For one token, if one GPU did it all: in the routed experts, and in the rest.
    fn arithmetic_s(&self, context: f64) -> [f64; 2] {
        let Engine { precision, software, utilisation, constants, .. } = &self.engine;
        let unrouted = self.shape.parameters() - self.shape.expert_parameters();
        let routed = self.shape.active_parameters() - unrouted;
        let attention =
            f64::from(self.shape.layers) * self.shape.attention_flops_per_layer(context);
        let (matrix_rate, attention_rate) = match utilisation {
            Some(share) => {
                let rate = self.gpu.flops() * precision.peak(&self.gpu) * share;
                (rate, rate)
            }
            None => {
                let rates = Rates::new(&self.gpu, *precision, *software, &constants.training);
                (rates.matrices, rates.attention)
            }
        };
        [2.0 * routed / matrix_rate, 2.0 * unrouted / matrix_rate + attention / attention_rate]
    }

    /// On one GPU, with this share of its experts.
    fn weight_bytes(&self, share: f64) -> f64 {
        let experts = self.shape.expert_parameters();
        let others = self.shape.parameters() - experts;
        (others / f64::from(self.tp) + share * experts / f64::from(self.gpus))
            * self.engine.precision.bytes()
    }

    /// For a token, on each GPU of its lane.
    fn kv_bytes_per_gpu(&self) -> f64 {
        let elements = self.shape.kv_bytes_per_layer(self.tp) / ELEMENT_BYTES;
        f64::from(self.shape.layers) * elements * self.engine.precision.bytes()
    }
}
