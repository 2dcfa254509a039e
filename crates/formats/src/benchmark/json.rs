//! The file that nccl-tests writes with `-J`.

use serde_json::Value;

use super::clue;
use super::devices::Devices;
use super::row::{Half, Table};
use super::run::{Clue, Format, Run};
use super::words::collective_of;
use crate::problem::Problem;

pub fn read(file: &Value) -> Result<Run, Problem> {
    let mut run = Run { format: Format::NcclTestsJson, ..Run::default() };
    run.collective = file["args"][0].as_str().and_then(collective_of);
    if run.collective.is_some() {
        run.note(Clue::Named);
    }
    for variable in items(&file["env"]).iter().filter_map(Value::as_str) {
        clue::gather(variable, &mut run);
    }
    let mut devices = Devices::default();
    for device in items(&file["config"]["devices"]).iter().chain(items(&file["devices"])) {
        let (Some(rank), Some(host)) = (number(&device["rank"]), device["hostname"].as_str())
        else {
            continue;
        };
        let name: Vec<&str> =
            device["device_info"].as_str().unwrap_or_default().split(' ').collect();
        // Hosts are never masked here, so any place will do that differs from rank 0's.
        devices.add(rank as u32, (host, if rank == 0.0 { "0" } else { "" }, ""), &name, &mut run);
    }
    let mut table = Table::default();
    for result in items(&file["results"]) {
        let root = result["root"].as_str().and_then(|root| root.trim().parse().ok());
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
    let implied = table.settle(&mut run);
    devices.settle(implied, &mut run);
    if run.rows.is_empty() {
        Err(Problem::new("\"results\" holds no row with a size and a time".into()))
    } else {
        Ok(run)
    }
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
