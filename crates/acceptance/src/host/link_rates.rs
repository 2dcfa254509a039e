//! The rates that `mlxlink` shows, against the same port of like hosts and against the order.

use std::collections::{BTreeMap, HashMap, HashSet};

use fabricalc_formats::fabric::names::family;
use fabricalc_formats::observed::Place;
use fabricalc_model::units::Gbps;

use super::accounts;
use super::ports::HOST_RATE;
use crate::case::{Case, Notes, yardstick};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::Source;
use crate::symptom::{MANY, NETWORK, Symptom};

struct Link<'a> {
    host: &'a str,
    device: &'a str,
    rate: Gbps,
    source: Source,
}

pub fn judge(case: &Case, notes: &mut Notes) {
    let mut slots = BTreeMap::<_, Vec<Link>>::new();
    let mut fastest = HashMap::<&str, f64>::new();
    for seen in &case.evidence.reports {
        for report in &seen.what.reports {
            if let (Place::Local(device), Some(rate)) = (&report.place, report.rate) {
                let (host, device) = (&*seen.host, device.as_deref().unwrap_or_default());
                let link = Link { host, device, rate, source: seen.source.at(report.line) };
                slots.entry((family(host), device)).or_default().push(link);
                let best = fastest.entry(host).or_default();
                *best = best.max(rate.0);
            }
        }
    }
    if slots.is_empty() {
        return;
    }
    let hosts = accounts::hosts(case.evidence);
    let with_ports: HashSet<&str> = hosts.iter().map(|host| host.name).collect();
    for ((_, device), links) in &slots {
        // Links without a name may be any of their hosts' ports.
        let usual = yardstick(links.iter().map(|link| link.rate.0)).filter(|_| !device.is_empty());
        for link in links {
            // A storage port may be slower than the order, but not every port of a host.
            let ordered = case.nic_rate().filter(|ordered| {
                fastest[link.host] < ordered.0 && !with_ports.contains(link.host)
            });
            let symptom = if let Some(usual) = usual.filter(|&usual| link.rate.0 < usual) {
                let what = format!("Running at {}, where {} is expected.", link.rate, Gbps(usual));
                Symptom::fault(Code::SlowLink, Check::Ports, what).gathered(MANY)
            } else if let Some(ordered) = ordered {
                let what =
                    format!("Host links run at {}, and were ordered at {ordered}.", link.rate);
                Symptom::warning(Code::DesignRate, Check::Ports, what)
                    .gathered(2)
                    .tied_to(HOST_RATE.into())
            } else {
                continue;
            };
            let symptom = symptom.seen(link.source).acting_as(NETWORK);
            let (_, end) = accounts::find(&hosts, &case.atlas, link.host, link.device);
            notes.add(case.atlas.place(symptom, &end, link.device));
        }
    }
}
