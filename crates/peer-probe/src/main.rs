//! The `peer-probe` command: times and verifies copies between GPUs, and writes a report.

mod arguments;
#[allow(unsafe_code)]
mod driver;
mod failure;
mod inventory;
mod measure;
mod output;
mod pattern;
mod progress;
mod sizes;
mod smi;
mod summary;
mod sweep;

use std::process::ExitCode;

use crate::failure::Result;
use arguments::Options;
use driver::Driver;
use fabricalc_formats::probe::{FORMAT, Method, Mode, Report, VERSION};
use progress::say;
use sweep::Sweep;

const FAULT: u8 = 1;
const REFUSED: u8 = 2;

fn main() -> ExitCode {
    arguments::read().and_then(|options| run(&options)).unwrap_or_else(|refusal| {
        say(&refusal);
        REFUSED.into()
    })
}

fn run(options: &Options) -> Result<ExitCode> {
    let driver = Driver::load()?;
    let report = probe(&driver, options)?;
    if driver::is_poisoned() {
        say("an error left CUDA unusable, so any pairs after it were not measured");
    }
    if let Err(failure) = driver.check_releases() {
        say(&format!("after the last pair, {failure}"));
    }
    output::write(&report, options.output.as_deref())?;
    summary::print(&report);
    let has_fault = report.pairs.iter().any(|pair| summary::fault(pair).is_some());
    Ok(if has_fault { FAULT.into() } else { ExitCode::SUCCESS })
}

fn probe(driver: &Driver, options: &Options) -> Result<Report> {
    let driver_version = driver.version()?;
    let visible = driver.gpus()?;
    let gpus = inventory::choose(&visible, options.mode)?;
    let mut devices = gpus
        .iter()
        .map(|gpu| inventory::describe(gpu, options.identify))
        .collect::<Result<Vec<_>>>()?;
    let host = options.identify.then(inventory::host).transpose()?;
    let sweep = Sweep::open(&gpus, options.mode);
    let l2_bytes = devices.iter().map(|device| device.l2_bytes).max().unwrap_or(0);
    let sizes = sizes::choose(options.sizes.as_deref(), l2_bytes, sweep.room()?)?;
    output::check(options.output.as_deref())?;

    // Nothing is said before this point, so that a refusal is the only line.
    if options.mode == Mode::Sweep && gpus.len() < visible.len() {
        say("devices at one PCI address are MIG slices of one GPU; only the first slice of each \
             GPU is used");
    }
    if let Some(caveat) = sizes::caveat(&sizes, l2_bytes) {
        say(&caveat);
    }
    let topology = smi::topology(&mut devices)
        .inspect_err(|why| say(&format!("link classes are unknown: {why}")))
        .ok();
    let method = Method {
        direction: "push".to_owned(),
        warm_up_copies: measure::WARM_UP_COPIES,
        copies_per_sample: options.copies,
        samples: options.samples,
    };
    Ok(Report {
        format: FORMAT.to_owned(),
        version: VERSION,
        mode: options.mode,
        probe_version: env!("CARGO_PKG_VERSION").to_owned(),
        driver_version,
        host,
        visible_devices: inventory::visible_devices(),
        device_order: inventory::device_order(),
        pairs: sweep.run(driver, &sizes, &method),
        method,
        devices,
        topology,
    })
}
