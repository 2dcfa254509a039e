//! Bandwidth between two hosts, from tables of pairs and from perftest.

use std::collections::{BTreeMap, HashMap};

use fabricalc_formats::observed::{PairRates, Transfer};
use fabricalc_model::show;
use fabricalc_model::units::Gbps;

use crate::case::{Case, Notes, yardstick};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::{Seen, Source};
use crate::symptom::{Area, MANY, Symptom};

/// A healthy link gives perftest 97% of its line rate, and a NIC on another PCIe switch than the
/// GPU loses a fifth.
const SLOW_TRANSFER: f64 = 0.85;
/// Tables also hold collectives' results, which vary more.
const SLOW_PAIR: f64 = 0.8;
/// Smaller messages do not fill a link.
const LEAST_BYTES: u64 = 65_536;
/// A rate this far above a link's was not measured on that link.
const ABOVE_LINE_RATE: f64 = 1.05;

/// No measurement gives a link's whole rate, in Gb/s, on every pair.
const NOMINAL_RATES: [f64; 4] = [100.0, 200.0, 400.0, 800.0];

pub fn judge_tables(case: &Case, notes: &mut Notes) {
    for seen in &case.evidence.pairs {
        let PairRates { pairs, unit } = &seen.what;
        let best = yardstick(pairs.iter().map(|pair| pair.rate)).unwrap_or(0.0);
        let trials = pairs.iter().map(|pair| Trial {
            hosts: [&pair.hosts[0], &pair.hosts[1]],
            is_slow: pair.rate < SLOW_PAIR * best || pair.rate == 0.0,
            words: format!(
                "{}, where the best pairs reach {}",
                show::number(pair.rate),
                show::number(best)
            ),
            source: seen.source.at(pair.line),
        });
        blame(trials.collect(), Code::SlowPair, notes);
        if NOMINAL_RATES.contains(&best) && pairs.iter().all(|pair| pair.rate == best) {
            let why = format!(
                "Every pair has exactly {best}, so the table may be a plan. Give measured rates."
            );
            notes.coverage.doubt(None, Check::Bandwidth, &why);
        }
        match unit.map(|unit| unit * best).zip(case.nic_rate()) {
            Some((best, wanted)) if best.0 < SLOW_PAIR * wanted.0 => {
                let what = format!("Even the best pairs reach only {best}, on NICs of {wanted}.");
                notes.add(Symptom::fault(Code::SlowPair, Check::Bandwidth, what).seen(seen.source));
            }
            None if case.nic_rate().is_some_and(|wanted| 8.0 * best < SLOW_PAIR * wanted.0) => {
                let why = format!(
                    "The best pairs reach {}, which is too slow in GB/s or Gb/s. Put the unit in \
                     the table's heading.",
                    show::number(best)
                );
                notes.coverage.doubt(None, Check::Bandwidth, &why);
            }
            None if pairs.len() < 3 => notes.coverage.doubt(
                None,
                Check::Bandwidth,
                "A table of so few pairs has no yardstick. Add more pairs.",
            ),
            _ => {}
        }
    }
}

struct Trial<'a> {
    hosts: [&'a str; 2],
    is_slow: bool,
    /// Its rate, and what it was held to.
    words: String,
    source: Source,
}

/// A host is blamed if it is slow with two partners that are each fast with another, and is hardly
/// ever fast itself. Any other slow pair is named as a pair.
fn blame(trials: Vec<Trial>, code: Code, notes: &mut Notes) {
    // A pair is as slow as its slower direction.
    let mut pairs = BTreeMap::<[&str; 2], Trial>::new();
    for mut trial in trials {
        trial.hosts.sort_unstable();
        if pairs.get(&trial.hosts).is_none_or(|known| !known.is_slow) {
            pairs.insert(trial.hosts, trial);
        }
    }
    let mut fast = HashMap::<&str, usize>::new();
    for host in pairs.values().filter(|pair| !pair.is_slow).flat_map(|pair| pair.hosts) {
        *fast.entry(host).or_default() += 1;
        notes.passed(host, Check::Bandwidth);
    }
    let mut against = BTreeMap::<&str, Vec<&Trial>>::new();
    for pair in pairs.values().filter(|pair| pair.is_slow) {
        for (host, partner) in [(0, 1), (1, 0)].map(|(a, b)| (pair.hosts[a], pair.hosts[b])) {
            if fast.contains_key(partner) {
                against.entry(host).or_default().push(pair);
            }
        }
    }
    against.retain(|host, slow| {
        slow.len() >= 2 && 10 * fast.get(host).copied().unwrap_or(0) <= slow.len()
    });
    for (host, slow) in &against {
        let what = format!(
            "Slow with {} partners that are each fast with another: {}.",
            slow.len(),
            slow[0].words
        );
        let symptom = Symptom::fault(Code::SlowHost, Check::Bandwidth, what)
            .on(host, "")
            .seen(slow[0].source);
        notes.add(
            symptom
                .effect(Area::Network)
                .gathered_as(MANY, "Slow with partners that are each fast with another."),
        );
    }
    for pair in pairs
        .values()
        .filter(|pair| pair.is_slow && !pair.hosts.iter().any(|host| against.contains_key(host)))
    {
        let mut symptom =
            Symptom::warning(code, Check::Bandwidth, format!("Slow together: {}.", pair.words))
                .seen(pair.source);
        // One that is fast with another, when its partner is with none, is not at fault.
        let untried: Vec<&str> =
            pair.hosts.into_iter().filter(|host| !fast.contains_key(host)).collect();
        symptom = match untried[..] {
            [host] => Symptom {
                what: format!("Slow with a partner that is fast with another: {}.", pair.words),
                ..symptom
            }
            .on(host, ""),
            _ => symptom.on(pair.hosts[0], "").on(pair.hosts[1], "").at(&pair.hosts.join(" with ")),
        };
        let many = "Slow together, though no one host is to blame. If these pairs cross leaves, \
                    suspect the uplinks.";
        notes.add(symptom.effect(Area::Network).gathered_as(MANY, many));
    }
}

fn unfinished(transfer: &Transfer) -> Symptom {
    let what = match &transfer.error {
        Some(error) => format!("perftest failed: {}.", show::quoted_message(error)),
        None => "perftest hung or failed before its first result.".into(),
    };
    Symptom::fault(Code::Incomplete, Check::Bandwidth, what)
        .mended_by("See that both ports are up and that the server was started, and run it again.")
        .gathered_as(MANY, "perftest hung or failed.")
}

pub fn judge_transfers(case: &Case, notes: &mut Notes) {
    let transfers = &case.evidence.transfers;
    let mut port_rates = HashMap::new();
    for seen in case.evidence.ports.iter().filter(|_| !transfers.is_empty()) {
        port_rates.extend(
            seen.what.iter().filter_map(|port| Some(((&seen.host, &port.device), port.rate?))),
        );
    }
    let large = |seen: &Seen<Transfer>| {
        seen.what.result.filter(|&(bytes, _)| bytes >= LEAST_BYTES).map(|(_, rate)| rate)
    };
    // Both ends print one test, which is no yardstick for itself.
    let test = |seen: &Seen<Transfer>| match seen.what.addresses.iter().min() {
        Some(Some(address)) => address.clone(),
        _ => format!("{} {:?}", seen.host, seen.what.device),
    };
    let has_peers = transfers.iter().any(|seen| test(seen) != test(&transfers[0]));
    let best = yardstick(transfers.iter().filter_map(large).map(|rate| rate.0))
        .map(Gbps)
        .filter(|_| has_peers);
    let owners: HashMap<&String, &str> = transfers
        .iter()
        .filter_map(|seen| Some((seen.what.addresses[0].as_ref()?, seen.host.as_str())))
        .collect();
    let mut paired = Vec::new();
    for seen in transfers {
        let (host, device) = (seen.host.as_str(), seen.what.device.as_ref());
        let placed = |symptom: Symptom| {
            symptom
                .on(host, device.map_or("", String::as_str))
                .seen(seen.source)
                .effect(Area::Network)
        };
        let line_rate = case
            .nic_rate()
            .or(device.and_then(|device| port_rates.get(&(&seen.host, device)).copied()));
        let Some(rate) = large(seen) else {
            match seen.what.result {
                Some(_) => notes.doubt(
                    host,
                    Check::Bandwidth,
                    "perftest stopped below 64 KiB, which is too small to fill a link. Run it \
                     with -a.",
                ),
                None => notes.add(placed(unfinished(&seen.what))),
            }
            continue;
        };
        let Some(expected) = line_rate
            .or(best)
            .filter(|expected| rate.0 <= ABOVE_LINE_RATE * expected.0 || line_rate.is_none())
        else {
            let why = match line_rate {
                Some(_) => "perftest is faster than the NIC rate given allows. Check that rate.",
                None => {
                    "perftest's result has no yardstick. Give the NIC rate, that host's ibstat, or \
                     other hosts' results."
                }
            };
            notes.doubt(host, Check::Bandwidth, why);
            continue;
        };
        let against = if line_rate.is_some() { "on a link of" } else { "where the best reach" };
        let memory = if seen.what.uses_gpu_memory { " from GPU memory" } else { "" };
        let (is_slow, words) =
            (rate.0 < SLOW_TRANSFER * expected.0, format!("{rate}{memory}, {against} {expected}"));
        match seen.what.addresses[1]
            .as_ref()
            .and_then(|remote| owners.get(remote))
            .filter(|&&partner| partner != host)
        {
            Some(&partner) => {
                paired.push(Trial { hosts: [host, partner], is_slow, words, source: seen.source })
            }
            None if is_slow => {
                let symptom = Symptom::fault(
                    Code::SlowLink,
                    Check::Bandwidth,
                    format!("perftest reaches {words}."),
                );
                let action = "Run it with another partner to find the slow end. Then check that \
                              port's rate and its PCIe link.";
                notes.add(placed(
                    symptom
                        .mended_by(action)
                        .gathered_as(MANY, format!("perftest falls well short of {expected}.")),
                ));
            }
            None => notes.passed(host, Check::Bandwidth),
        }
    }
    blame(paired, Code::SlowLink, notes);
}
