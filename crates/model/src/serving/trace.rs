//! The requests that are served: their random arrivals and lengths.

use crate::random::Random;

#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    pub arrives: f64,
    pub prompt: f64,
    pub output: u32,
    /// When a decoding instance may take it.
    pub ready: f64,
}

/// Requests that repeat for ever. One instance among hundreds sees few of them in a lap, and so is
/// simulated over many laps at no more cost than a lone one.
#[derive(Clone)]
pub struct Trace {
    pub lap: Vec<Request>,
    pub lap_s: f64,
}

/// The mean lengths of requests, which are spread evenly within a share of those.
#[derive(Clone, Copy, Debug)]
pub struct Lengths {
    pub prompt: u32,
    pub output: u32,
    pub spread: f64,
}

impl Trace {
    /// Poisson arrivals, stretched so that their rate is exactly the one given. `count` should be a
    /// prime, so that an instance which takes every nth request meets them all.
    pub fn new(lengths: Lengths, rate: f64, count: usize, seed: u32) -> Self {
        let (mut random, mut clock, mut lap) = (Random::new(seed), 0.0, Vec::new());
        for _ in 0..count {
            clock -= libm::log(1.0 - random.fraction());
            let [prompt, output] = [lengths.prompt, lengths.output].map(|mean| {
                let share = 1.0 + lengths.spread * (2.0 * random.fraction() - 1.0);
                (f64::from(mean) * share).round().max(1.0)
            });
            lap.push(Request { arrives: clock, prompt, output: output as u32, ready: 0.0 });
        }
        let lap_s = count as f64 / rate;
        for request in &mut lap {
            request.arrives *= lap_s / clock;
            request.ready = request.arrives;
        }
        Self { lap, lap_s }
    }

    pub fn nth(&self, place: usize) -> Request {
        let (request, laps) = (self.lap[place % self.lap.len()], place / self.lap.len());
        let start = laps as f64 * self.lap_s;
        Request { arrives: start + request.arrives, ready: start + request.ready, ..request }
    }
}
