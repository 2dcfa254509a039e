//! What diagnostic programs count and say of ports.

use std::collections::{HashMap, HashSet};

use fabricalc_formats::observed::{Counters, Place, PortReport, State, Trouble};
use fabricalc_model::show;
use fabricalc_model::stats::quantile;

use super::accounts;
use super::ports::UNCONFIGURED;
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::coverage::Status;
use crate::evidence::Evidence;
use crate::evidence::order::lateness;
use crate::fabric::peers::named_hosts;
use crate::symptom::{MANY, NETWORK, Spot, Symptom};

/// Plugging a cable in leaves a few errors, and each reboot a link-down.
const FEW_ERRORS: u64 = 10;
const FEW_DOWNS: u64 = 10;
/// Between two readings, one reboot may leave two.
const FEW_NEW_DOWNS: u64 = 3;
/// A port flaps if it has gone down this many times as often as most, or this often in a day.
const DOWNS_OVER_USUAL: f64 = 3.0;
const DOWNS_A_DAY: f64 = 3.0;
/// InfiniBand's and Ethernet's limit on errors after correction.
const WORST_ERROR_RATE: f64 = 1e-12;

pub fn judge(case: &Case, notes: &mut Notes) {
    let (evidence, atlas) = (case.evidence, &case.atlas);
    let hosts = if evidence.reports.is_empty() { Vec::new() } else { accounts::hosts(evidence) };

    let all = evidence.reports.iter().flat_map(|seen| &seen.what.reports);
    let downs: Vec<f64> =
        all.filter_map(|report| Some(report.counters?.link_downs as f64)).collect();
    let usual_downs = quantile(&downs, 0.5).filter(|_| downs.len() >= MANY).unwrap_or(0.0);
    let known_down: HashSet<Spot> =
        notes.symptoms.iter().flat_map(|symptom| symptom.spots.clone()).collect();
    let earlier_downs = earlier_downs(evidence);
    for seen in &evidence.reports {
        let is_later = lateness(&evidence.files[seen.source.file]) > 0;
        if let Some(gap) = &seen.what.gap {
            let why = format!("Link errors may be hidden: {gap}. Run it again, with no options.");
            notes.coverage.doubt(None, Check::Errors, &why);
        } else if seen.what.covers_fabric {
            notes.coverage.mark(None, Check::Errors, Status::Passed);
            for host in evidence
                .fabrics
                .captured
                .iter()
                .take(1)
                .flat_map(|fabric| named_hosts(&fabric.capture.graph))
            {
                notes.passed(host, Check::Errors);
            }
        }
        for report in &seen.what.reports {
            let (end, name, is_unused) = match &report.place {
                Place::Local(device) => {
                    let name = device.as_deref().unwrap_or_default();
                    let (port, end) = accounts::find(&hosts, atlas, &seen.host, name);
                    let is_unused = port.is_some_and(|port| port.state > Some(State::Inactive))
                        && !known_down.contains(&end.spot());
                    (Some(end), name.to_owned(), is_unused)
                }
                place => {
                    let end = atlas.find(place);
                    (end.clone(), end.map(|end| end.port).unwrap_or_default(), false)
                }
            };
            if report.counters.is_some() {
                let host = end.as_ref().filter(|end| end.is_host).map(|end| end.device.as_str());
                notes.coverage.mark(host, Check::Errors, Status::Passed);
            }
            let mut own = symptoms(report, usual_downs, notes);
            if let Some(earlier) = earlier_downs.as_ref().filter(|_| is_later && own.is_empty()) {
                own.extend(flapped(report, earlier));
            }
            for symptom in own.into_iter().filter(|_| !is_unused) {
                let symptom = symptom.seen(seen.source.at(report.line)).acting_as(NETWORK);
                notes.add(match &end {
                    Some(end) => atlas.place(symptom, end, &name),
                    None => symptom,
                });
            }
        }
        if seen.what.reports.is_empty() && !seen.what.covers_fabric {
            let file = show::quoted(&evidence.files[seen.source.file]);
            notes.remark(
                Code::Caveat,
                format!(
                    "{file} shows no fault. It has neither links nor counters, so it does not \
                     show that there is none."
                ),
            );
        }
    }
}

/// The link-downs of each port that has any, if the whole fabric's were read "before".
fn earlier_downs(evidence: &Evidence) -> Option<HashMap<&Place, u64>> {
    let is_earlier = |file: usize| lateness(&evidence.files[file]) < 0;
    let seen = evidence
        .reports
        .iter()
        .find(|seen| seen.what.covers_fabric && is_earlier(seen.source.file))?;
    let counted =
        seen.what.reports.iter().filter_map(|own| Some((&own.place, own.counters?.link_downs)));
    Some(counted.collect())
}

fn flapped(report: &PortReport, earlier: &HashMap<&Place, u64>) -> Option<Symptom> {
    let before = earlier.get(&report.place).copied().unwrap_or(0);
    let since = report.counters?.link_downs.saturating_sub(before);
    (matches!(report.place, Place::Fabric { .. }) && since >= FEW_NEW_DOWNS).then(|| {
        let what = format!(
            "The link has gone down {} times between the two readings.",
            show::count(since)
        );
        Symptom::warning(Code::LinkErrors, Check::Errors, what)
            .gathered_as(4 * MANY, "Links that have gone down between the two readings.")
    })
}

fn symptoms(report: &PortReport, usual_downs: f64, notes: &mut Notes) -> Vec<Symptom> {
    let remarked = report.remark.as_ref().map(|(trouble, words)| {
        let what =
            if words.starts_with("it") { show::capitalised(words) } else { words.clone() } + ".";
        match trouble {
            Trouble::Down => Symptom::fault(Code::PortDown, Check::Errors, format!("Down. {what}")),
            Trouble::Unconfigured => Symptom::fault(Code::PortDown, Check::Cabling, UNCONFIGURED.0)
                .mended_by(UNCONFIGURED.1)
                .gathered(2),
            Trouble::Slow => Symptom::fault(
                Code::SlowLink,
                Check::Cabling,
                format!("The link trained low. {what}"),
            )
            .gathered(MANY),
            Trouble::Signal => {
                Symptom::fault(Code::LinkErrors, Check::Errors, what).gathered(4 * MANY)
            }
            Trouble::Other => Symptom::warning(Code::Diagnosed, Check::Errors, what)
                .gathered_as(MANY, "A diagnostic program reports errors."),
        }
    });
    remarked
        .into_iter()
        .chain(report.counters.and_then(|counters| counted(counters, usual_downs, notes)))
        .collect()
}

fn counted(counters: Counters, usual_downs: f64, notes: &mut Notes) -> Option<Symptom> {
    let Counters { signal_errors, link_downs, error_rate, minutes } = counters;
    let is_often = minutes
        .is_some_and(|minutes| link_downs as f64 > DOWNS_A_DAY * (minutes / 1440.0).max(1.0));
    if let Some(rate) = error_rate.filter(|&rate| rate > WORST_ERROR_RATE) {
        let what = format!(
            "The bit error rate after correction is {rate:e}, above the limit of \
             {WORST_ERROR_RATE:e}."
        );
        Some(Symptom::fault(Code::LinkErrors, Check::Errors, what))
    } else if signal_errors >= FEW_ERRORS {
        let what = format!(
            "{} from a bad signal since the counters were cleared.",
            show::counted(signal_errors, "error")
        );
        Some(
            Symptom::warning(Code::LinkErrors, Check::Errors, what)
                .gathered_as(4 * MANY, "Errors from a bad signal since the counters were cleared."),
        )
    } else if is_often
        || link_downs >= FEW_DOWNS && link_downs as f64 > DOWNS_OVER_USUAL * usual_downs
    {
        let what = format!(
            "The link has gone down {} times since the counters were cleared.",
            show::count(link_downs)
        );
        Some(
            Symptom::warning(Code::LinkErrors, Check::Errors, what)
                .gathered_as(4 * MANY, "Links that have gone down often."),
        )
    } else {
        if signal_errors > 0 {
            notes.remark(
                Code::Caveat,
                "Some ports have counted a few errors, as plugging in leaves. Clear the counters, \
                 load the fabric and read them again.",
            );
        }
        None
    }
}
