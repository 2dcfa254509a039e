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
