//! Serving a model, simulated request by request: every instance doing both phases, or prefill and
//! decode apart.

use serde::Serialize;

use crate::random::Random;
use crate::transformer::{ELEMENT_BYTES, Shape};
use crate::units::{Bytes, Gbps, Gbs};

/// The share of requests at the start that find the system empty, and are not counted.
const WARM_UP: f64 = 0.1;
const LARGEST_BATCH: usize = 256;

/// Of a GPU's memory, what weights and cache may take.
const USABLE_MEMORY: f64 = 0.9;

/// One copy of the model on `gpus` GPUs. Rates are what each GPU achieves.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    pub shape: Shape,
    pub gpus: u32,
    pub flops: f64,
    pub memory_rate: Gbs,
    pub memory: Bytes,
}

#[derive(Clone, Copy, Debug)]
pub struct Service {
    pub instance: Instance,
    pub instances: u32,
    pub requests_per_s: f64,
    pub prompt_tokens: u32,
    pub output_tokens: u32,
    /// Lengths are even within this share of their mean.
    pub spread: f64,
    /// Out of each prefill instance.
    pub kv_link: Gbps,
    pub ttft_slo_s: f64,
    pub tpot_slo_s: f64,
    pub requests: usize,
    pub seed: u32,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Outcome {
    /// Time to first token.
    pub ttft_s: Spread,
    /// Over every gap between two tokens.
    pub itl_s: Spread,
    /// Over each request's mean gap.
    pub tpot_s: Spread,
    pub within_slo_fraction: f64,
    pub goodput_per_s: f64,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
}

#[derive(Clone, Copy, Default)]
struct Request {
    arrives: f64,
    prompt: f64,
    output: u32,
    /// When a decoding instance may take it.
    ready: f64,
    first_token: f64,
    last_token: f64,
    made: u32,
}

impl Instance {
    pub fn weight_bytes(&self) -> f64 {
        self.shape.parameters() * ELEMENT_BYTES
    }

    pub fn kv_capacity_tokens(&self) -> f64 {
        let free = USABLE_MEMORY * self.memory.0 - self.weight_bytes() / f64::from(self.gpus);
        (free / self.kv_bytes_per_gpu()).floor().max(0.0)
    }

    pub fn prefill_s(&self, tokens: f64) -> f64 {
        self.pass(self.shape.forward_flops(tokens / 2.0) * tokens, tokens, 0.0)
    }

    /// One token for each of `batch` requests that hold `context` tokens in all.
    pub fn decode_s(&self, batch: f64, context: f64) -> f64 {
        self.pass(self.shape.forward_flops(context / batch) * batch, batch, context)
    }

    /// The slower of the arithmetic and of reading the cache and the weights, of experts only those
    /// that are used.
    fn pass(&self, flops: f64, tokens: f64, cached: f64) -> f64 {
        let unused = self
            .shape
            .experts
            .map_or(0.0, |e| libm::pow(1.0 - f64::from(e.per_token) / f64::from(e.count), tokens));
        let weights = (self.weight_bytes()
            - unused * self.shape.expert_parameters() * ELEMENT_BYTES)
            / f64::from(self.gpus);
        (flops / (self.flops * f64::from(self.gpus)))
            .max((weights + cached * self.kv_bytes_per_gpu()) / self.memory_rate.bytes_per_s())
    }

    fn kv_bytes_per_gpu(&self) -> f64 {
        f64::from(self.shape.layers) * self.shape.kv_bytes_per_layer(self.gpus)
    }
}

impl Service {
    pub fn gpus(&self) -> u32 {
        self.instance.gpus * self.instances
    }

    pub fn transfer_s(&self, tokens: f64) -> f64 {
        tokens * self.instance.shape.kv_bytes_per_token() / Gbs::from(self.kv_link).bytes_per_s()
    }

    pub fn longest_request_tokens(&self) -> f64 {
        ((f64::from(self.prompt_tokens) + f64::from(self.output_tokens)) * (1.0 + self.spread))
            .ceil()
            + 2.0
    }

    /// A prefill goes first, and holds up the decoding on its instance.
    pub fn aggregated(&self) -> Outcome {
        self.decode(self.arrivals(), self.instances, true)
    }

    /// `prefillers` instances, fewer than all, share one queue. Each sends its caches in turn to
    /// the others.
    pub fn disaggregated(&self, prefillers: u32) -> Outcome {
        let mut requests = self.arrivals();
        let mut free = vec![(0.0, 0.0); prefillers as usize];
        for request in &mut requests {
            if let Some((gpus, link)) =
                free.iter_mut().min_by(|a: &&mut (f64, f64), b| a.0.total_cmp(&b.0))
            {
                *gpus = gpus.max(request.arrives) + self.instance.prefill_s(request.prompt);
                *link = link.max(*gpus) + self.transfer_s(request.prompt);
                request.ready = *link;
            }
        }
        requests.sort_by(|a, b| a.ready.total_cmp(&b.ready));
        self.decode(requests, self.instances - prefillers, false)
    }

    fn arrivals(&self) -> Vec<Request> {
        let (mut random, mut clock) = (Random::new(self.seed), 0.0);
        let mut request = |_| {
            clock -= libm::log(1.0 - random.fraction()) / self.requests_per_s;
            let mut length = |mean: u32| {
                (f64::from(mean) * (1.0 + self.spread * (2.0 * random.fraction() - 1.0)))
                    .round()
                    .max(1.0)
            };
            Request {
                arrives: clock,
                ready: clock,
                prompt: length(self.prompt_tokens),
                output: length(self.output_tokens) as u32,
                ..Request::default()
            }
        };
        (0..self.requests).map(&mut request).collect()
    }

    /// Deals the requests round the instances.
    fn decode(&self, requests: Vec<Request>, instances: u32, prefills: bool) -> Outcome {
        let counted_from = WARM_UP * self.requests as f64 / self.requests_per_s;
        let (mut served, mut gaps) = (Vec::new(), Vec::new());
        for instance in 0..instances as usize {
            let mut own: Vec<Request> =
                requests.iter().copied().skip(instance).step_by(instances as usize).collect();
            self.run_instance(&mut own, prefills, counted_from, &mut gaps);
            served.extend(own.into_iter().filter(|request| request.arrives >= counted_from));
        }
        let ttft = |request: &Request| request.first_token - request.arrives;
        let tpot = |request: &Request| {
            (request.last_token - request.first_token) / f64::from((request.output - 1).max(1))
        };
        let within = served
            .iter()
            .filter(|request| ttft(request) <= self.ttft_slo_s && tpot(request) <= self.tpot_slo_s)
            .count();
        let within_slo_fraction = within as f64 / served.len().max(1) as f64;
        let over = |measure: &dyn Fn(&Request) -> f64| {
            Spread::of(served.iter().map(|request| (measure(request), 1.0)).collect())
        };
        Outcome {
            ttft_s: over(&ttft),
            itl_s: Spread::of(gaps),
            tpot_s: over(&tpot),
            within_slo_fraction,
            goodput_per_s: within_slo_fraction * self.requests_per_s,
        }
    }

    /// Continuous batching. Between a request joining and one finishing the batch is constant, so
    /// those steps are taken together. Adds the gaps between tokens to `gaps`, each with how often
    /// it came.
    fn run_instance(
        &self,
        requests: &mut [Request],
        prefills: bool,
        counted_from: f64,
        gaps: &mut Vec<(f64, f64)>,
    ) {
        let (mut batch, mut next, mut clock, mut room) =
            (Vec::<usize>::new(), 0, 0.0, self.instance.kv_capacity_tokens());
        let needs = |request: &Request| request.prompt + f64::from(request.output);
        while next < requests.len() || !batch.is_empty() {
            let may_join = requests.get(next).filter(|request| {
                batch.is_empty() || batch.len() < LARGEST_BATCH && needs(request) <= room
            });
            let joins_at = may_join.map_or(f64::INFINITY, |request| request.ready);
            if batch.is_empty() || joins_at <= clock {
                let request = &mut requests[next];
                clock = joins_at.max(clock)
                    + if prefills { self.instance.prefill_s(request.prompt) } else { 0.0 };
                (request.first_token, request.last_token, request.made) = (clock, clock, 1);
                room -= needs(request);
                batch.push(next);
                next += 1;
            } else {
                let size = batch.len() as f64;
                let context: f64 =
                    batch.iter().map(|&i| requests[i].prompt + f64::from(requests[i].made)).sum();
                let until_one_ends =
                    batch.iter().map(|&i| requests[i].output - requests[i].made).min().unwrap_or(1);
                let steps = ((joins_at - clock) / self.instance.decode_s(size, context))
                    .ceil()
                    .clamp(1.0, until_one_ends.into());
                let step = self.instance.decode_s(size, context + size * (steps - 1.0) / 2.0);
                // Those that were already decoding have all waited equally long.
                for run in batch
                    .chunk_by(|&a, &b| requests[a].last_token == requests[b].last_token)
                    .filter(|_| clock >= counted_from)
                {
                    gaps.push((clock - requests[run[0]].last_token + step, run.len() as f64));
                }
                gaps.extend((clock >= counted_from).then_some((step, size * (steps - 1.0))));
                clock += steps * step;
                for &i in &batch {
                    (requests[i].last_token, requests[i].made) =
                        (clock, requests[i].made + steps as u32);
                }
            }
            batch.retain(|&i| {
                let is_done = requests[i].made >= requests[i].output;
                room += if is_done { needs(&requests[i]) } else { 0.0 };
                !is_done
            });
        }
    }
}

impl Spread {
    /// Of values with weights; zeroes if there are none.
    fn of(mut samples: Vec<(f64, f64)>) -> Self {
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let total: f64 = samples.iter().map(|sample| sample.1).sum();
        let at = |share: f64| {
            let mut seen = 0.0;
            let reaches = |sample: &&(f64, f64)| {
                seen += sample.1;
                seen >= share * total
            };
            samples.iter().find(reaches).map_or(0.0, |sample| sample.0)
        };
        Self {
            mean: samples.iter().fold(0.0, |sum, (value, weight)| sum + value * weight)
                / total.max(1.0),
            p50: at(0.5),
            p95: at(0.95),
            p99: at(0.99),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn service() -> Service {
        let shape = Shape {
            layers: 32,
            hidden: 4096,
            heads: 32,
            kv_heads: 8,
            head_size: 128,
            ffn: 14336,
            vocabulary: 128_256,
            is_gated: true,
            experts: None,
            latent: None,
        };
        let instance = Instance {
            shape,
            gpus: 1,
            flops: 400e12,
            memory_rate: Gbs(2000.0),
            memory: Bytes(80e9),
        };
        Service {
            instance,
            instances: 2,
            requests_per_s: 1.0,
            prompt_tokens: 2000,
            output_tokens: 1,
            spread: 0.0,
            kv_link: Gbps(1e9),
            ttft_slo_s: 1.0,
            tpot_slo_s: 1.0,
            requests: 100_000,
            seed: 1,
        }
    }

    /// Pollaczek and Khinchine: with Poisson arrivals and a fixed service time S at load ρ, the
    /// mean wait is ρS / 2(1 − ρ).
    #[test]
    fn one_prefill_instance_is_an_m_d_1_queue() {
        let time = service().instance.prefill_s(2000.0);
        for load in [0.3, 0.7] {
            let service = Service { requests_per_s: load / time, ..service() };
            let expected = time + load * time / (2.0 * (1.0 - load));
            for outcome in
                [service.disaggregated(1), Service { instances: 1, ..service }.aggregated()]
            {
                assert!(
                    (outcome.ttft_s.mean / expected - 1.0).abs() < 0.02,
                    "{} against {expected}",
                    outcome.ttft_s.mean
                );
            }
        }
    }

    #[test]
    fn a_lone_request_decodes_at_the_speed_of_reading_its_weights_and_cache() {
        let outcome =
            Service { requests_per_s: 1e-5, output_tokens: 101, requests: 50, ..service() }
                .aggregated();
        let expected = (2.0 * 8.03e9 + 2050.0 * 131_072.0) / 2e12;
        assert!(
            [outcome.tpot_s.mean, outcome.itl_s.p99]
                .iter()
                .all(|found| (found / expected - 1.0).abs() < 1e-3)
        );
    }
}
