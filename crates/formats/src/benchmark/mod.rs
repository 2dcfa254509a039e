//! Benchmark logs: nccl-tests and rccl-tests, as text or JSON, and OSU's `osu_mbw_mr` and
//! `osu_allreduce`.

mod clue;
mod devices;
mod json;
mod log;
mod row;
pub mod run;
pub(crate) mod words;

use self::run::{MOST_RUNS, Run};
use crate::problem::Problem;

/// Every run in the text, which has none if it is not a benchmark log.
pub fn read(text: &str) -> Result<Vec<Run>, Problem> {
    let mut runs = log::read(text)?;
    if text.contains("\"bus_bw\"") {
        for document in crate::json::documents(text).into_iter().take(MOST_RUNS + 1) {
            let document = document?;
            if document.get("results").is_some() {
                runs.push(json::read(&document)?);
            }
        }
    }
    Ok(runs)
}

#[cfg(test)]
mod tests;
