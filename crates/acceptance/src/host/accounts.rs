//! Each host's ports, with what several programs said of them put together.

use std::collections::{BTreeMap, HashMap, HashSet};

use fabricalc_formats::observed::{Port, State};

use crate::atlas::{Atlas, End};
use crate::case::Notes;
use crate::check::Check;
use crate::evidence::{Evidence, Source};

pub struct Host<'a> {
    pub name: &'a str,
    /// Each port once, with all that any program said of it.
    pub ports: Vec<(Port, Source)>,
}

pub fn hosts(evidence: &Evidence) -> Vec<Host<'_>> {
    let mut hosts = BTreeMap::<&str, BTreeMap<String, (Port, Source)>>::new();
    for seen in &evidence.ports {
        let ports = hosts.entry(&seen.host).or_default();
        for port in &seen.what {
            let mut new = (port.clone(), seen.source.at(port.line));
            if let Some(mut known) = ports.remove(&port.name()) {
                // The account with the worse state, or the fuller one, is kept.
                let worth = |own: &Port| {
                    (
                        own.state.is_some_and(|state| state != State::Active),
                        own.is_ethernet.is_some(),
                        own.model.is_some(),
                    )
                };
                if worth(&known.0) >= worth(&new.0) {
                    std::mem::swap(&mut known, &mut new);
                }
                let (kept, other) = (&mut new.0, known.0);
                kept.interface = kept.interface.take().or(other.interface);
                kept.model = kept.model.take().or(other.model);
                kept.is_ethernet = kept.is_ethernet.or(other.is_ethernet);
                kept.rate = kept
                    .rate
                    .into_iter()
                    .chain(other.rate)
                    .reduce(|a, b| if a < b { a } else { b });
                kept.ids.extend(other.ids);
            }
            ports.insert(port.name(), new);
        }
    }
    hosts
        .into_iter()
        .map(|(name, ports)| Host { name, ports: ports.into_values().collect() })
        .collect()
}

/// The port of a host's adapter, where some program listed it, and its end of the cable. `hosts`
/// are in the order that [`hosts`] gives.
pub fn find<'a>(
    hosts: &'a [Host],
    atlas: &Atlas,
    host: &str,
    device: &str,
) -> (Option<&'a Port>, End) {
    let ports = hosts
        .binary_search_by_key(&host, |own| own.name)
        .map_or(&[][..], |place| &hosts[place].ports);
    let port = ports.iter().map(|(port, _)| port).find(|port| port.device == device);
    (port, port.map_or(End::of_host(host, device), |port| atlas.end_of(host, port)))
}

/// Two listings of one host's adapters share a GUID.
pub(super) fn shared_names(evidence: &Evidence, notes: &mut Notes) {
    let mut known = HashMap::new();
    for seen in &evidence.ports {
        let ids = seen.what.iter().flat_map(|port| &port.ids);
        let guids: HashSet<&String> = ids.filter(|id| id.starts_with("0x")).collect();
        if !guids.is_empty()
            && known.entry(&seen.host).or_insert_with(|| guids.clone()).is_disjoint(&guids)
        {
            let why = "Several machines have one name, as their GUIDs show, and were judged as \
                       one. Give each its own.";
            notes.doubt(&seen.host, Check::Ports, why);
        }
    }
}
