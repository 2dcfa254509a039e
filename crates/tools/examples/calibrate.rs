//! Fits the collective model's constants to a folder of nccl-tests logs, and scores the fit with
//! each cluster left out.
//!
//! `cargo run --release -p fabricalc-tools --example calibrate -- FOLDER`; `docs/collectives.md`
//! describes the folder.

use std::error::Error;
use std::fs;

use fabricalc_catalogue::gpus::GPUS;
use fabricalc_formats::benchmark;
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::{Collective, Communicator, Constants, Transport};
use fabricalc_model::text;
use fabricalc_model::units::Gbps;
use serde_json::Value;

const LARGE: f64 = (128 << 20) as f64;

/// How firmly a constant is held to its published value, against a log's mean error.
const PULL: f64 = 0.02;

struct Log {
    name: String,
    /// Logs with the same GPU and network are taken for one cluster; a lone node joins the first
    /// that has its GPU.
    group: String,
    communicator: Communicator,
    collective: Collective,
    /// Bytes and out-of-place seconds.
    rows: Vec<(f64, f64)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().nth(1).ok_or("give a folder of logs")?;
    let logs = load(&folder)?;
    let all: Vec<&Log> = logs.iter().collect();
    println!("{:.2?}\n", fit(&all));

    let mut groups: Vec<&str> = logs.iter().map(|log| log.group.as_str()).collect();
    groups.sort_unstable();
    groups.dedup();
    println!("Error in time, median / 90th percentile: from 128 MiB up, and over all sizes");
    let mut left_out = Vec::new();
    for group in groups {
        let (own, others): (Vec<&Log>, Vec<&Log>) = all.iter().partition(|log| log.group == group);
        let constants = fit(&others);
        for log in own {
            report(&format!("{} without {group}", log.name), &errors(&constants, log));
            left_out.extend(errors(&constants, log));
        }
    }
    report("Each cluster left out", &left_out);
    for (name, constants) in
        [("Constants as shipped", Constants::FITTED), ("Nothing fitted", Constants::PUBLISHED)]
    {
        report(name, &logs.iter().flat_map(|log| errors(&constants, log)).collect::<Vec<_>>());
    }
    Ok(())
}

fn load(folder: &str) -> Result<Vec<Log>, Box<dyn Error>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    let mut logs = Vec::new();
    for path in
        paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "txt"))
    {
        let named = |why: &dyn std::fmt::Display| format!("{}: {why}", path.display());
        let facts = fs::read(path.with_extension("expected.json")).map_err(|why| named(&why))?;
        let facts: Value = serde_json::from_slice(&facts).map_err(|why| named(&why))?;
        if facts["verdict"] != "as-expected" {
            continue;
        }
        let runs = benchmark::read(&text::decode(&fs::read(path)?)).map_err(|why| named(&why))?;
        let run = runs.first().ok_or_else(|| named(&"no benchmark"))?;
        let run = &run.run;
        let collective = run.collective.ok_or_else(|| named(&"the collective is unclear"))?;
        let communicator =
            communicator(&facts).ok_or_else(|| named(&"the hardware is not fully described"))?;
        let rows = run
            .rows
            .iter()
            .filter(|row| row.bytes > 0)
            .map(|row| (row.bytes as f64, row.microseconds * 1e-6));
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let group = format!("{} {:?}", communicator.gpu.name, communicator.transport);
        logs.push(Log { name, group, communicator, collective, rows: rows.collect() });
    }
    for i in 0..logs.len() {
        let Communicator { gpu, nodes: 1, .. } = logs[i].communicator else { continue };
        let kin = logs.iter().find(|log| log.communicator.gpu == gpu && log.communicator.nodes > 1);
        logs[i].group = kin.map_or(gpu.name.to_owned(), |log| log.group.clone());
    }
    if logs.is_empty() { Err(format!("{folder} holds no healthy log").into()) } else { Ok(logs) }
}

fn communicator(facts: &Value) -> Option<Communicator> {
    use Transport::NvLink;
    let fact = |key: &str| facts["assumed"].get(key).unwrap_or(&facts[key]);
    let is = |key: &str, name: &str| {
        fact(key)
            .as_str()
            .and_then(|text| text.split([' ', '-']).next())
            .is_some_and(|t| t.eq_ignore_ascii_case(name))
    };
    let gpu = *GPUS.iter().find(|gpu| is("gpu", gpu.name))?;
    let network = Transport::ALL.iter().copied().find(|transport| is("network", transport.name()));
    let (nodes, ranks) = (fact("nodes").as_u64()? as u32, fact("ranks").as_u64()? as u32);
    let network = if nodes == 1 { NvLink } else { network? };
    let nic = |key: &str| if network == NvLink { Some(1.0) } else { fact(key).as_f64() };
    Some(Communicator::new(
        gpu,
        network,
        nodes,
        ranks.checked_div(nodes)?,
        nic("nics_per_node")?,
        Gbps(nic("nic_gbps")?),
    ))
}

/// The published constants, with the rings' share of the links read from messages of 1 GiB and
/// more. Where switches reduce, a log's plateau is not the ring's, so those generations keep their
/// published share.
fn fit_plateaus(logs: &[&Log]) -> Constants {
    let loss = |constants: &Constants| -> f64 {
        let rows = logs.iter().flat_map(|log| errors(constants, log));
        rows.filter(|row| row.0 >= 8.0 * LARGE).map(|row| row.1.ln_1p().abs()).sum()
    };
    let mut best = Constants::PUBLISHED;
    for (generation, percent) in
        (0..best.generations.len()).flat_map(|i| (50..=100).map(move |percent| (i, percent)))
    {
        let mut tried = best;
        tried.generations[generation].link_share = f64::from(percent) / 100.0;
        if tried.generations[generation].nvls_share == 0.0 && loss(&tried) < loss(&best) {
            best = tried;
        }
    }
    best
}

/// The constants that are fitted to all sizes.
fn free(constants: &mut Constants) -> Vec<&mut f64> {
    let Constants { generations, transports, protocol_share, ramp, longest_ramp, .. } = constants;
    let mut free = vec![ramp, longest_ramp];
    free.extend(generations.iter_mut().map(|own| &mut own.launch_us));
    free.extend(transports.iter_mut().map(|own| &mut own.hop_us).chain(protocol_share));
    free
}

/// Coordinate descent on the mean absolute log error of each log, in which large messages count
/// double.
fn fit(logs: &[&Log]) -> Constants {
    let loss = |mut constants: Constants| {
        let misfit = |log: &&Log| {
            let weighted = |(bytes, error): (f64, f64)| {
                error.ln_1p().abs() * if bytes >= LARGE { 2.0 } else { 1.0 }
            };
            errors(&constants, log).into_iter().map(weighted).sum::<f64>()
                / log.rows.len().max(1) as f64
        };
        let (misfit, mut published) = (logs.iter().map(misfit).sum::<f64>(), Constants::PUBLISHED);
        let moves = free(&mut constants)
            .into_iter()
            .zip(free(&mut published))
            .map(|(now, was)| (*now / *was).ln());
        misfit + PULL * moves.map(|moved| moved * moved + moved.abs()).sum::<f64>()
    };
    let mut best = fit_plateaus(logs);
    for step in [1.5_f64, 1.2, 1.1, 1.03, 1.01] {
        loop {
            let before = best;
            for (i, factor) in
                (0..free(&mut best).len()).flat_map(|i| [(i, step), (i, step.recip())])
            {
                let mut tried = best;
                *free(&mut tried)[i] *= factor;
                let is_physical =
                    tried.protocol_share[0] <= 0.5 && tried.protocol_share[1] <= 120.0 / 128.0;
                if is_physical && loss(tried) < loss(best) {
                    best = tried;
                }
            }
            if best == before {
                break;
            }
        }
    }
    best
}

/// Each row's size, and the relative error in its time.
fn errors(constants: &Constants, log: &Log) -> Vec<(f64, f64)> {
    let predicted = |bytes| log.communicator.predict_with(constants, log.collective, bytes).seconds;
    log.rows.iter().map(|&(bytes, seconds)| (bytes, predicted(bytes) / seconds - 1.0)).collect()
}

fn report(name: &str, errors: &[(f64, f64)]) {
    let band = |least: f64| {
        let mut errors: Vec<f64> =
            errors.iter().filter(|row| row.0 >= least).map(|row| row.1.abs() * 100.0).collect();
        errors.sort_by(f64::total_cmp);
        let at = |share: f64| {
            errors
                .get((errors.len() as f64 * share) as usize)
                .map_or("-".into(), |e| format!("{e:.1}%"))
        };
        format!("{:>6} / {:>6} ({:>3} rows)", at(0.5), at(0.9), errors.len())
    };
    println!("{name:<56} {}   {}", band(LARGE), band(0.0));
}
