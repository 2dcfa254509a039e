//! A safe rules file for allreduce, from the model of one flat ring against two levels, and the
//! flags that load it.

use std::fmt::Write;

use fabricalc_model::allreduce::{Setup, Winner};
use fabricalc_model::choice::Choice;
use fabricalc_model::show;

use crate::mca::{Mca, Parameter};
use crate::names::Version;

pub const FILE_NAME: &str = "han.rules";

/// The model is asked at each doubling up to these, and at the job's own figures.
const MOST_NODES: u64 = 4096;
const MOST_BYTES: u64 = 1 << 36;

/// For each communicator size, the message sizes from which two levels do or do not win.
type Plan = Vec<(u64, Vec<(u64, bool)>)>;

pub fn generate(job: &Setup, version: Version) -> String {
    let mut text = format!(
        "# HAN rules for Open MPI {}, for nodes of {}.\n# Modelled by fabricalc: a starting point \
         for measurement.\n",
        version.name(),
        show::counted(job.gpus_per_node, "rank"),
    );
    // 4.1 has no algorithms in files, and crashes if an allreduce chooses tuned.
    let (plan, two_levels) = match version {
        Version::V4_1 => (vec![(1, vec![(0, true)])], "han"),
        Version::V5_0 => (plan(job), "han @simple"),
    };
    let mut line = |entry: String, comment: &str| _ = writeln!(text, "{entry:<32} # {comment}");
    line("1".into(), "1 collective");
    line("allreduce 1".into(), "1 level");
    let count = |n: usize, noun| show::counted(n as u64, noun);
    line(
        format!("  2 {}", plan.len()),
        &format!("global_communicator, {}", count(plan.len(), "configuration")),
    );
    for (ranks, rules) in &plan {
        let comment =
            format!("from {}, {}", show::counted(*ranks, "rank"), count(rules.len(), "rule"));
        line(format!("    {ranks} {}", rules.len()), &comment);
        for &(bytes, wins) in rules {
            let (choice, meaning) =
                if wins { (two_levels, "two levels from ") } else { ("tuned", "flat from ") };
            line(
                format!("      {bytes} {choice}"),
                &[meaning, &show::bytes(bytes as f64)].concat(),
            );
        }
    }
    text
}

fn plan(job: &Setup) -> Plan {
    let mut plan = Plan::new();
    // HAN plays no part on one node, so the rules for two start from one rank.
    for nodes in stops(2, MOST_NODES, &[job.nodes.into(), job.crossover().unwrap_or(0).into()]) {
        let mut rules: Vec<(u64, bool)> = Vec::new();
        for bytes in stops(1, MOST_BYTES, &[job.bytes as u64]) {
            let wins = Setup { nodes: nodes as u32, bytes: bytes as f64, ..*job }.winner()
                == Winner::TwoLevel;
            match rules.last() {
                None => rules.push((0, wins)),
                Some(&(_, before)) if before != wins => rules.push((bytes, wins)),
                Some(_) => {}
            }
        }
        match plan.last() {
            None => plan.push((1, rules)),
            Some((_, before)) if *before != rules => {
                plan.push((nodes * u64::from(job.gpus_per_node), rules));
            }
            Some(_) => {}
        }
    }
    plan
}

/// The doublings from `from` to `to`, and those of `own` that are not below them, in rising order.
fn stops(from: u64, to: u64, own: &[u64]) -> Vec<u64> {
    let mut stops: Vec<u64> = (from.ilog2()..=to.ilog2()).map(|power| 1 << power).collect();
    for &stop in own.iter().filter(|&&stop| stop >= from) {
        if let Err(place) = stops.binary_search(&stop) {
            stops.insert(place, stop);
        }
    }
    stops
}

/// The priority that puts HAN ahead of every other component.
pub const LEADING_PRIORITY: i32 = 100;

/// The `mpirun` flags that load [`FILE_NAME`] and put HAN in charge, with those of `mca` that bear
/// on a look-up.
pub fn flags(mca: &Mca) -> Vec<String> {
    let priority = LEADING_PRIORITY.to_string();
    let mut pairs = vec![
        ("coll_han_use_dynamic_file_rules", "1"),
        ("coll_han_dynamic_rules_filename", FILE_NAME),
    ];
    if mca.version == Version::V4_1 {
        pairs.push(("coll_han_priority", &priority));
    }
    for Parameter { name, value, .. } in mca.given.iter().filter(|given| given.is_used) {
        pairs.retain(|(earlier, _)| earlier != name);
        pairs.push((name, value));
    }
    pairs.iter().map(|(name, value)| format!("--mca {name} {value}")).collect()
}
