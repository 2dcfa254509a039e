//! Which of two captures of one thing is the later, by the names of their files.

const EARLIER: [&str; 4] = ["before", "old", "pre", "first"];
const LATER: [&str; 4] = ["after", "new", "post", "second"];

/// Sorts the paths that say "before" first, and those that say "after" last.
pub fn lateness(path: &str) -> i8 {
    let has = |words: [&str; 4]| {
        let mut own = path.split(|c: char| !c.is_ascii_alphabetic());
        own.any(|word| words.iter().any(|wanted| word.eq_ignore_ascii_case(wanted)))
    };
    i8::from(has(LATER)) - i8::from(has(EARLIER))
}
