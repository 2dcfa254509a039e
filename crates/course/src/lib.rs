//! The course. Its lessons are Markdown in `lessons/`, whose figures the tools work out when the
//! site is built. `docs/course.md` says how to write one.

pub mod figures;
pub mod lesson;
pub mod pages;
