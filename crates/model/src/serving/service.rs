//! Instances under a load. Requests are dealt round the decoding instances, so all of those fare
//! alike, and one is simulated for as long as it takes to settle.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::batching::Batcher;
use super::instance::Instance;
use super::outcome::{Objectives, Outcome};
use super::trace::{Lengths, Request, Trace};
use crate::units::{Gbps, Gbs};

/// The most requests that one lane of an instance decodes together, unless more are kept in flight.
const LARGEST_BATCH: f64 = 256.0;

/// The most in all the lanes together.
const LARGEST_WHOLE_BATCH: f64 = 32_768.0;

/// With more users than this and than two batches, the rest would only lengthen the queue.
const ENOUGH_USERS: usize = 2048;

/// Further credit would hide a shortage of prefill instances from the requests that are counted.
const MOST_AHEAD: f64 = 8.0;

/// Full batches that are served before any request is counted.
const WARM_UP_BATCHES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Load {
    /// Random arrivals, at this many a second over all instances.
    Rate(f64),
    /// This many requests for each instance are in flight, and each that ends starts another.
    Concurrency(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Service {
    pub instance: Instance,
    pub instances: u32,
    pub load: Load,
    pub lengths: Lengths,
    pub objectives: Objectives,
    /// Out of each prefill instance.
    pub kv_link: Gbps,
    /// How many are counted, at least. It should be a prime.
    pub requests: usize,
    pub seed: u32,
}

/// The pace of an instance that always has a batch of one size, in requests of the mean lengths.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub tpot_s: f64,
    pub requests_per_s: f64,
}

impl Service {
    pub fn gpus(&self) -> u32 {
        self.instance.gpus * self.instances
    }

    pub fn transfer_s(&self, tokens: f64) -> f64 {
        tokens * self.instance.kv_bytes_per_token() / Gbs::from(self.kv_link).bytes_per_s()
    }

    pub fn longest_request_tokens(&self) -> f64 {
        (self.mean_request_tokens() * (1.0 + self.lengths.spread)).ceil() + 2.0
    }

    pub fn holds(&self, longest_requests: f64) -> bool {
        let in_a_lane = self.instance.kv_capacity_tokens() / self.instance.lanes();
        in_a_lane >= longest_requests * self.longest_request_tokens()
    }

    /// The most requests of the mean lengths that an instance decodes together.
    pub fn fullest_batch(&self) -> f64 {
        let held = self.instance.kv_capacity_tokens() / self.mean_request_tokens();
        held.floor().clamp(1.0, self.batch_limit())
    }

    /// With `prefills`, the instance does each request's prefill too, and the others wait for it.
    pub fn pace(&self, batch: f64, prefills: bool) -> Pace {
        let [prompt, output] = [self.lengths.prompt, self.lengths.output].map(f64::from);
        let step_s = self.instance.decode(batch, batch * (prompt + output / 2.0)).seconds();
        let prefill_s = if prefills { self.instance.prefill_s(prompt) } else { 0.0 };
        let steps = (output - 1.0).max(1.0);
        Pace {
            tpot_s: step_s + (batch - 1.0) * prefill_s / steps,
            requests_per_s: batch / (steps * step_s + batch * prefill_s),
        }
    }

    /// The most requests a second that one prefill instance passes on.
    pub fn prefill_rate(&self) -> f64 {
        let prompt = f64::from(self.lengths.prompt);
        1.0 / self.instance.prefill_s(prompt).max(self.transfer_s(prompt))
    }

    /// The most requests a second that can be kept up, with this many instances that only prefill.
    pub fn capacity(&self, prefillers: u32) -> f64 {
        let pace = self.pace(self.fullest_batch(), prefillers == 0);
        let decoded = f64::from(self.instances - prefillers) * pace.requests_per_s;
        match prefillers {
            0 => decoded,
            _ => decoded.min(f64::from(prefillers) * self.prefill_rate()),
        }
    }

    /// Roughly the requests that one simulated run takes.
    pub fn effort(&self) -> usize {
        self.requests + (WARM_UP_BATCHES + 2) * self.fullest_batch() as usize
    }

    /// A prefill goes first, and holds up the decoding on its instance.
    pub fn aggregated(&self) -> Outcome {
        self.run(0)
    }

    /// `prefillers` instances, fewer than all, share one queue. Each sends its caches in turn to
    /// the others.
    pub fn disaggregated(&self, prefillers: u32) -> Outcome {
        self.run(prefillers)
    }

    fn run(&self, prefillers: u32) -> Outcome {
        match self.load {
            Load::Rate(rate) => self.at_rate(rate, prefillers),
            Load::Concurrency(each) => self.in_flight(each, prefillers),
        }
    }

    fn at_rate(&self, rate: f64, prefillers: u32) -> Outcome {
        let mut trace = Trace::new(self.lengths, rate, self.requests, self.seed);
        if prefillers > 0 {
            trace = self.prefilled(&trace, prefillers);
        }
        for request in &mut trace.lap {
            request.ready += self.instance.prefill_lag_s(request.prompt);
        }
        let (decoders, batch) = (self.instances - prefillers, self.fullest_batch() as usize);
        let counted = WARM_UP_BATCHES * batch..WARM_UP_BATCHES * batch + self.requests.max(batch);
        // The last batch keeps the instance as busy as ever while the counted ones end.
        let mut own: Vec<Request> =
            (0..counted.end + batch).map(|turn| trace.nth(turn * decoders as usize)).collect();
        own.sort_by(|a, b| a.ready.total_cmp(&b.ready));

        let mut batcher =
            Batcher::new(&self.instance, prefillers == 0, self.batch_limit() as usize);
        batcher.serve(own.into(), &mut |_| None);
        let (served, capacity) = (&batcher.served[counted], self.capacity(prefillers));
        Outcome::new(served, &batcher.gaps, self.objectives, rate.min(capacity), rate >= capacity)
    }

    /// The trace with the times at which its caches have been made and sent. The first lap only
    /// fills the queue.
    fn prefilled(&self, trace: &Trace, prefillers: u32) -> Trace {
        // Times are not negative, and so sort as their bits do.
        let mut free: BinaryHeap<_> =
            (0..prefillers as usize).map(|own| Reverse((0, own))).collect();
        let (mut links, mut lap) = (vec![0.0_f64; prefillers as usize], trace.lap.clone());
        let prefills: Vec<f64> =
            lap.iter().map(|own| self.instance.prefill_s(own.prompt)).collect();
        for start in [0.0, trace.lap_s] {
            for (request, prefill_s) in lap.iter_mut().zip(&prefills) {
                let Reverse((since, own)) = free.pop().expect("there is a prefill instance");
                let made = f64::from_bits(since).max(start + request.arrives) + prefill_s;
                free.push(Reverse((made.to_bits(), own)));
                links[own] = links[own].max(made) + self.transfer_s(request.prompt);
                request.ready = links[own] - start;
            }
        }
        Trace { lap, ..*trace }
    }

    fn in_flight(&self, each: u32, prefillers: u32) -> Outcome {
        let decoders = self.instances - prefillers;
        let mean_users = f64::from(each * self.instances) / f64::from(decoders);
        let all_users = mean_users.round() as usize;
        let users = all_users.min(ENOUGH_USERS.max(2 * self.fullest_batch() as usize));
        let trace = Trace::new(self.lengths, 1.0, self.requests, self.seed);
        // A decoding instance has its share of the prefill instances' time. Between them they have
        // many such shares, so it can run ahead of its own by some requests before it must wait.
        let (share, mut busy_until) = (f64::from(prefillers) / f64::from(decoders), 0.0_f64);
        let ahead = (1.0 / share - 1.0).clamp(0.0, MOST_AHEAD);
        let mut start = |turn: usize, arrives: f64| {
            let request = trace.nth(turn);
            let lag_s = self.instance.prefill_lag_s(request.prompt);
            if prefillers == 0 {
                return Request { arrives, ready: arrives + lag_s, ..request };
            }
            let (prefill_s, transfer_s) =
                (self.instance.prefill_s(request.prompt), self.transfer_s(request.prompt));
            let turn_s = prefill_s.max(transfer_s) / share;
            let begins = arrives.max(busy_until - ahead * turn_s);
            busy_until = busy_until.max(arrives) + turn_s;
            let ready = begins + prefill_s + transfer_s + lag_s;
            Request { arrives, ready, ..request }
        };

        // The first requests are cut short by turns, so that the users do not march in step.
        let batch = users.min(self.fullest_batch() as usize);
        let mut first = VecDeque::new();
        for turn in 0..users {
            let request = start(turn, 0.0);
            let left = ((turn + 1) as f64 / batch as f64).min(1.0);
            let output = (f64::from(request.output) * left).ceil() as u32;
            first.push_back(Request { output, ..request });
        }
        let counted = 2 * users..2 * users + self.requests.max(users);
        let mut later = users..counted.end + batch;
        let mut batcher =
            Batcher::new(&self.instance, prefillers == 0, self.batch_limit() as usize);
        batcher.serve(first, &mut |now| later.next().map(|turn| start(turn, now)));

        // Little's law gives the throughput, and what the users that were left out add to each wait.
        let served = &mut batcher.served[counted];
        let waited_s: f64 = served.iter().map(|own| own.last_token - own.request.arrives).sum();
        let rate = (users * served.len()) as f64 / waited_s;
        for own in served.iter_mut() {
            own.request.arrives -= (all_users - users) as f64 / rate;
        }
        // The users seldom fall evenly on the instances, and the one simulated has a whole number.
        let simulated = f64::from(decoders) * rate;
        let most = simulated.max(self.capacity(prefillers));
        let throughput = (simulated * mean_users / all_users as f64).min(most);
        Outcome::new(served, &batcher.gaps, self.objectives, throughput, false)
    }

    fn batch_limit(&self) -> f64 {
        let usual = (LARGEST_BATCH * self.instance.lanes()).min(LARGEST_WHOLE_BATCH);
        match self.load {
            Load::Rate(_) => usual,
            Load::Concurrency(each) => usual.max(each.into()),
        }
    }

    fn mean_request_tokens(&self) -> f64 {
        f64::from(self.lengths.prompt) + f64::from(self.lengths.output)
    }
}
