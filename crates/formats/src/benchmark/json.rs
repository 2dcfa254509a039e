//! The file that nccl-tests writes with `-J`.

use serde_json::Value;

use super::clue;
use super::columns::Half;
use super::devices::Devices;
use super::run::{Clue, Format, Logged, Run};
use super::table::Table;
use super::words::{Sizes, collective_of};
use crate::problem::Problem;

pub fn read(file: &Value) -> Result<Logged, Problem> {
    let mut run = Run { format: Format::NcclTestsJson, ..Run::default() };
    if let Some(program) = file["args"][0].as_str().filter(|program| program.contains("_perf")) {
        run.name(collective_of(program));
    }
    for variable in items(&file["env"]).iter().filter_map(Value::as_str) {
        clue::gather(variable, &mut run);
    }
    let devices = devices(file, &mut run);
    let mut table = Table::default();
    for result in items(&file["results"]) {
        let root = result["root"].as_str().and_then(|root| root.trim().parse().ok());
        let mut halves = [&result["out_of_place"], &result["in_place"]].into_iter();
        table.is_cpu_time =
            halves.any(|half| half["time"].is_null() && !half["cpu_time"].is_null());
        table.note_operation(result["redop"].as_str(), root);
        match number(&result["size"]) {
            Some(bytes) => table.push(
                bytes as u64,
                [half(&result["out_of_place"]), half(&result["in_place"])],
                &mut run,
            ),
            None => run.unread_rows += 1,
        }
    }
    let bounds = &file["out_of_bounds"];
    if number(&bounds["count"]).or(number(bounds)).is_some_and(|count| count > 0.0) {
        run.note(Clue::Failed);
    }
    if items(&file["errors"]).iter().filter_map(Value::as_str).any(|error| !error.is_empty()) {
        run.note(Clue::Aborted);
    }
    if run.rows.is_empty() && run.unread_rows > 0 {
        return Err(Problem::new("\"results\" holds no row with a size and a time".into()));
    }
    let largest = run.rows.iter().map(|row| row.bytes).max();
    let stops_early =
        promised(&file["config"]).zip(largest).is_some_and(|(sizes, last)| sizes.go_past(last));
    if largest.is_none() || stops_early && bounds.is_null() {
        run.note(Clue::Unfinished);
    }
    let hosts = devices.settle(table.settle(&mut run), &mut run);
    Ok(Logged { run, line: 1, hosts })
}

/// The file lists the first rank of each process. The others follow it on the same host.
fn devices<'a>(file: &'a Value, run: &mut Run) -> Devices<'a> {
    const MOST_RANKS_A_PROCESS: f64 = 256.0;
    let config = &file["config"];
    let [gpus, threads] = ["ngpus", "nthreads"].map(|key| number(&config[key]).unwrap_or(1.0));
    let ranks_each = (gpus * threads).clamp(1.0, MOST_RANKS_A_PROCESS) as u32;
    let mut devices = Devices::default();
    for device in items(&config["devices"]).iter().chain(items(&file["devices"])) {
        let (Some(first), Some(host)) = (number(&device["rank"]), device["hostname"].as_str())
        else {
            continue;
        };
        let first = first as u32;
        // A later version may list every rank.
        if !first.is_multiple_of(ranks_each) {
            continue;
        }
        let name: Vec<&str> =
            device["device_info"].as_str().unwrap_or_default().split(' ').collect();
        for rank in first..first.saturating_add(ranks_each) {
            // Hosts are never masked here, so any place will do that differs from rank 0's.
            devices.add(rank, (host, if rank == 0 { "0" } else { "" }, ""), &name, run);
        }
    }
    devices
}

fn promised(config: &Value) -> Option<Sizes> {
    Some(Sizes {
        most: number(&config["maximum_bytes"])?,
        factor: number(&config["step_factor"]).unwrap_or(1.0),
        step_bytes: number(&config["step_bytes"]).unwrap_or(0.0),
    })
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value) -> Option<f64> {
    crate::json::number(value).filter(|number| (0.0..1e18).contains(number))
}

fn half(half: &Value) -> Option<Half> {
    let rate = |key: &str| number(&half[key]).unwrap_or(0.0);
    let microseconds = number(&half["time"]).or(number(&half["cpu_time"]))?;
    Some(Half {
        microseconds,
        algbw: rate("alg_bw"),
        busbw: rate("bus_bw"),
        wrong: number(&half["nwrong"]),
    })
}
