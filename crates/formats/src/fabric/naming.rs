//! What to call each device and port of a listing, so that someone at the rack can find it.

use std::collections::{HashMap, HashSet};

use super::listing::{Cable, Listed, Unit};
use super::names::{ambiguous_hosts, short_host};
use crate::observed::port_name;

/// What a host is called before anyone has named it.
pub const UNNAMED: [&str; 5] = ["localhost", "ubuntu", "debian", "(none)", "unknown"];

pub struct Called {
    /// The switch or the host. No two switches or hosts have the same.
    pub device: String,
    /// The adapter within its host, where the description has one.
    pub adapter: String,
    /// False for an adapter whose description names no host.
    pub is_named: bool,
}

/// For each unit. One whose description is not its own is called by its GUID.
pub fn call(units: &[Unit]) -> Vec<Called> {
    // Two adapters with one description show that several hosts share the name.
    let (mut descriptions, mut shared) = (HashSet::new(), HashSet::new());
    let mut switches = HashMap::<String, usize>::new();
    let ambiguous = ambiguous_hosts(units.iter().filter_map(host_and_adapter));
    for unit in units {
        match unit.listed {
            Listed::Adapter if !descriptions.insert(&unit.label) => {
                shared.extend(host_and_adapter(unit).map(|own| own.0))
            }
            Listed::Switch => *switches.entry(switch_name(&unit.label)).or_default() += 1,
            _ => {}
        }
    }
    let called = |(place, unit): (usize, &Unit)| {
        let named = match unit.listed {
            Listed::Switch => Some((switch_name(&unit.label), ""))
                .filter(|(name, _)| !name.is_empty() && switches[name] == 1),
            _ => host_and_adapter(unit).filter(|(host, _)| !shared.contains(host)).map(
                |(host, adapter)| {
                    let short = short_host(host);
                    let is_whole = unit.listed == Listed::Node || ambiguous.contains(short);
                    (if is_whole { host } else { short }.to_owned(), adapter)
                },
            ),
        };
        let by_id =
            || unit.guid().map_or_else(|| format!("{} #{}", unit.label, place + 1), str::to_owned);
        let is_named = named.is_some();
        let (device, adapter) = named.unwrap_or_else(|| (by_id(), ""));
        Called { device, adapter: adapter.to_owned(), is_named }
    };
    units.iter().enumerate().map(called).collect()
}

/// The port at one end of a cable, as the file has it.
pub fn port_of(called: &[Called], cable: &Cable, end: usize) -> String {
    match &cable.port_names {
        Some(names) => names[end].clone(),
        None => port_name(&called[cable.units[end]].adapter, cable.ports[end] + 1),
    }
}

/// The device, the adapter in it and whether it is a host, from a description alone.
pub fn described(description: &str) -> (String, String, bool) {
    let unit = Unit::new(Listed::Adapter, 0, 0, description);
    let is_adapter =
        |name: &str| ["HCA", "mlx", "hfi", "ib", "qib"].iter().any(|start| name.starts_with(start));
    match host_and_adapter(&unit).filter(|(_, adapter)| is_adapter(adapter)) {
        Some((host, adapter)) => (short_host(host).to_owned(), adapter.to_owned(), true),
        None => (switch_name(description), String::new(), false),
    }
}

/// The host and the adapter in `node07 mlx5_2`. A factory's description has more words.
fn host_and_adapter(unit: &Unit) -> Option<(&str, &str)> {
    if unit.listed == Listed::Node {
        return Some((&unit.label, ""));
    }
    let (host, adapter) = unit.label.split_once(' ').unwrap_or((&unit.label, ""));
    (!host.is_empty() && !adapter.trim().contains(' ') && !UNNAMED.contains(&short_host(host)))
        .then(|| (host, adapter.trim()))
}

/// `leaf01` of `MF0;leaf01:MQM8700/U1`, and `big/L02` of a director's board
/// `MF0;big:IS5600/L02/U1`.
fn switch_name(label: &str) -> String {
    let Some((name, rest)) = label.split_once(';').and_then(|(_, rest)| rest.split_once(':'))
    else {
        return label.to_owned();
    };
    let parts = rest.split('/').skip(1).filter(|&part| part != "U1");
    [name].into_iter().chain(parts).collect::<Vec<_>>().join("/")
}
