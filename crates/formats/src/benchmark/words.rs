//! The words and numbers of a log.

use fabricalc_model::choice::Choice;
use fabricalc_model::collective::Collective;

use super::run::MOST_RANKS;

/// The collective that a program such as `./build/all_reduce_perf` runs.
pub fn collective_of(program: &str) -> Option<Collective> {
    let name = program.rsplit('/').next()?.split("_perf").next()?;
    Collective::named(name)
}

/// A number that a benchmark could have printed.
pub fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number| (0.0..1e18).contains(number))
}

pub fn count(word: &str) -> Option<u32> {
    word.parse().ok().filter(|count| (1..=MOST_RANKS).contains(count))
}

/// The word that follows `key`.
pub fn after<'a>(words: &[&'a str], key: &str) -> Option<&'a str> {
    words.get(words.iter().position(|word| *word == key)? + 1).copied()
}

/// The sizes that a run's header promises.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub most: f64,
    pub factor: f64,
    pub step_bytes: f64,
}

impl Sizes {
    /// From `maxBytes 1024 step: 2(factor)`, or `step: 256(bytes)`.
    pub fn read(words: &[&str]) -> Option<Self> {
        let most = number(after(words, "maxBytes")?)?;
        let (step, unit) = after(words, "step:")?.split_once('(')?;
        Some(match unit {
            "factor)" => Self { most, factor: number(step)?, step_bytes: 0.0 },
            _ => Self { most, factor: 1.0, step_bytes: number(step)? },
        })
    }

    /// Whether a size should follow this one. A row's size is rounded down to a whole share for
    /// each rank, so the next is given a little room.
    pub fn go_past(self, bytes: u64) -> bool {
        let next = bytes as f64 * self.factor + self.step_bytes;
        next > bytes as f64 && next <= self.most && (bytes as f64) < 0.99 * self.most
    }
}
