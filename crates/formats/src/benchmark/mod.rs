//! Benchmark logs: nccl-tests and rccl-tests, as text or JSON, and OSU's `osu_mbw_mr` and
//! `osu_allreduce`.

pub(crate) mod clue;
mod columns;
mod devices;
mod json;
mod log;

pub mod run;
mod table;
pub(crate) mod words;

use self::run::{Logged, MOST_RUNS};
use crate::found::{Content, Found};
use crate::problem::Problem;
use crate::stream::Stream;

pub(crate) fn add(stream: &Stream, found: &mut Found) {
    match read(&stream.text) {
        Ok(runs) => {
            for Logged { run, line, mut hosts } in runs {
                // A run that a parallel shell started on each host is that host's.
                if hosts.is_empty() && stream.is_labelled {
                    hosts.extend(stream.host.clone());
                }
                found.add(run.format.name(), stream.number(line), Content::Run(run, hosts));
            }
        }
        Err(problem) => {
            found
                .problems
                .push(Problem { line: problem.line.map(|line| stream.number(line)), ..problem });
        }
    }
}

/// Every run in the text, which has none if it is not a benchmark log.
pub fn read(text: &str) -> Result<Vec<Logged>, Problem> {
    let mut runs = log::read(text)?;
    if text.contains("\"bus_bw\"") || text.contains("\"maximum_bytes\"") {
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
