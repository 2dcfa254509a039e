//! Continuous batching on one instance. Between a request joining and one finishing the batch is
//! constant, so those steps are taken together.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::instance::Instance;
use super::trace::Request;

#[derive(Clone, Copy)]
pub struct Served {
    pub request: Request,
    pub first_token: f64,
    pub last_token: f64,
}

/// A gap between two tokens, when it ended, and how many tokens came after one like it.
#[derive(Clone, Copy)]
pub struct Gap {
    pub seconds: f64,
    pub at: f64,
    pub tokens: f64,
}

pub struct Batcher<'a> {
    instance: &'a Instance,
    /// Whether it does a request's prefill, which holds up the others' decoding.
    prefills: bool,
    largest_batch: usize,
    clock: f64,
    /// Decoding steps so far, and when the last one ended.
    steps: u64,
    last_step: f64,
    /// The step at which each request of the batch ends, and its place among those served.
    batch: BinaryHeap<Reverse<(u64, usize)>>,
    /// When the first token came of each request that has joined since the last step.
    newcomers: Vec<f64>,
    context: f64,
    free_tokens: f64,
    /// In the order in which they joined.
    pub served: Vec<Served>,
    pub gaps: Vec<Gap>,
}

fn tokens_needed(request: &Request) -> f64 {
    request.prompt + f64::from(request.output)
}

impl<'a> Batcher<'a> {
    pub fn new(instance: &'a Instance, prefills: bool, largest_batch: usize) -> Self {
        Self {
            instance,
            prefills,
            largest_batch,
            clock: 0.0,
            steps: 0,
            last_step: 0.0,
            batch: BinaryHeap::new(),
            newcomers: Vec::new(),
            context: 0.0,
            free_tokens: instance.kv_capacity_tokens(),
            served: Vec::new(),
            gaps: Vec::new(),
        }
    }

    /// Serves the queue. `follow` is told when each request ends, and may add another.
    pub fn serve(
        &mut self,
        mut queue: VecDeque<Request>,
        follow: &mut dyn FnMut(f64) -> Option<Request>,
    ) {
        while !queue.is_empty() || !self.batch.is_empty() {
            match queue.front().filter(|next| self.has_room_for(next)) {
                Some(&next) if self.batch.is_empty() || next.ready <= self.clock => {
                    queue.pop_front();
                    if !self.admit(next) {
                        queue.extend(follow(self.clock));
                    }
                }
                next => self.decode_until(next.map_or(f64::INFINITY, |next| next.ready)),
            }
            while self.retire_one() {
                queue.extend(follow(self.clock));
            }
        }
    }

    fn has_room_for(&self, request: &Request) -> bool {
        self.batch.is_empty()
            || self.batch.len() < self.largest_batch && tokens_needed(request) <= self.free_tokens
    }

    /// Gives a request its first token. Returns whether it wants more.
    fn admit(&mut self, request: Request) -> bool {
        self.clock = self.clock.max(request.ready);
        if self.prefills {
            self.clock += self.instance.prefill_s(request.prompt);
        }
        self.served.push(Served { request, first_token: self.clock, last_token: self.clock });
        if request.output == 1 {
            return false;
        }
        let last_step = self.steps + u64::from(request.output - 1);
        self.batch.push(Reverse((last_step, self.served.len() - 1)));
        self.newcomers.push(self.clock);
        self.context += request.prompt + 1.0;
        self.free_tokens -= tokens_needed(&request);
        true
    }

    /// Decodes until that time has come, or a request has ended.
    fn decode_until(&mut self, time: f64) {
        let Some(&Reverse((first_end, _))) = self.batch.peek() else { return };
        let size = self.batch.len() as f64;
        let step_at = |context| self.instance.decode(size, context).seconds();
        let steps = ((time - self.clock) / step_at(self.context)).ceil();
        let steps = steps.clamp(1.0, (first_end - self.steps) as f64);
        let step_s = step_at(self.context + size * (steps - 1.0) / 2.0);

        let at = self.clock + step_s;
        let old_hands = size - self.newcomers.len() as f64;
        let waits = self.newcomers.drain(..).map(|since| (at - since, 1.0));
        let gaps = waits.chain([(at - self.last_step, old_hands), (step_s, size * (steps - 1.0))]);
        self.gaps.extend(gaps.filter(|gap| gap.1 > 0.0).map(|(seconds, tokens)| Gap {
            seconds,
            at,
            tokens,
        }));
        self.clock += steps * step_s;
        self.last_step = self.clock;
        self.steps += steps as u64;
        self.context += size * steps;
    }

    /// Takes out a request that has all its tokens, if there is one.
    fn retire_one(&mut self) -> bool {
        let Some(&Reverse((_, place))) = self.batch.peek().filter(|next| next.0.0 <= self.steps)
        else {
            return false;
        };
        self.batch.pop();
        let served = &mut self.served[place];
        served.last_token = self.clock;
        self.context -= tokens_needed(&served.request);
        self.free_tokens += tokens_needed(&served.request);
        true
    }
}
