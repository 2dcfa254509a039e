//! Grouping adapters into hosts by their descriptions, and numbering each host's ports by rail.

use fabricalc_model::show;

use super::capture::MOST_HOST_PORTS;
use super::listing::{Cable, Listed, Unit};
use super::names::{Names, natural_ranks};
use crate::problem::Problem;

/// What a host is called before anyone has named it.
const UNNAMED: [&str; 5] = ["localhost", "ubuntu", "debian", "(none)", "unknown"];

pub struct Host<'a> {
    pub label: &'a str,
    pub is_named: bool,
    /// Each of its cables, and the port that it counts as.
    pub cables: Vec<(usize, usize)>,
}

impl Host<'_> {
    pub fn is_manager(&self) -> bool {
        self.is_named && self.label.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("ufm"))
    }
}

/// The host and the adapter in `node07 mlx5_2`. A factory's description has more words.
fn host_and_adapter(unit: &Unit) -> Option<(&str, &str)> {
    let (host, adapter) = unit.label.split_once(' ').unwrap_or((&unit.label, ""));
    let short = host.split('.').next().unwrap_or_default();
    let is_usable = !host.is_empty() && !adapter.trim().contains(' ') && !UNNAMED.contains(&short);
    (is_usable || unit.listed == Listed::Node).then_some((host, adapter.trim()))
}

/// The hosts, and how many rails a whole one has. A host's end of a cable must come first.
pub fn group<'a>(units: &'a [Unit], cables: &[Cable]) -> Result<(Vec<Host<'a>>, usize), Problem> {
    // Two adapters with one description show that several hosts share the name.
    let (mut descriptions, mut shared, mut count) = (Names::default(), Names::default(), 0);
    for unit in units.iter().filter(|unit| unit.listed == Listed::Adapter) {
        if descriptions.number(&unit.label) == count {
            count += 1;
        } else if let Some((host, _)) = host_and_adapter(unit) {
            shared.number(host);
        }
    }
    let (mut names, mut hosts, mut adapters) =
        (Names::default(), Vec::new(), vec![""; cables.len()]);
    for (place, cable) in cables
        .iter()
        .enumerate()
        .filter(|(_, cable)| units[cable.units[0]].listed != Listed::Switch)
    {
        let unit = &units[cable.units[0]];
        let named = host_and_adapter(unit).filter(|(host, _)| shared.find(host).is_none());
        // No host name holds a space.
        let host =
            named.map_or_else(|| format!(" {}", cable.units[0]), |(host, _)| host.to_owned());
        let (host, (label, adapter)) = (names.number(&host), named.unwrap_or((&unit.label, "")));
        if host == hosts.len() {
            hosts.push(Host { label, is_named: named.is_some(), cables: Vec::new() });
        }
        adapters[place] = adapter;
        hosts[host].cables.push((place, 0));
        if hosts[host].cables.len() > MOST_HOST_PORTS {
            return Err(Problem::at(
                unit.line,
                show::quoted(label) + " is past the limit of 256 ports a host",
            ));
        }
    }
    let ranks = natural_ranks(&adapters);
    let rails = number_ports(&mut hosts, &|cable| (ranks[cable], cables[cable].ports[0]));
    Ok((hosts, rails))
}

/// A whole host's ports are its rails, in order of adapter name. Any other host's port takes the
/// rail that its name has on whole hosts, so that a missing cable leaves a gap.
fn number_ports(hosts: &mut [Host], name_of: &dyn Fn(usize) -> (usize, u16)) -> usize {
    let mut sizes = [0usize; MOST_HOST_PORTS + 1];
    let votes = |host: &Host| host.is_named && !host.is_manager();
    for host in hosts.iter().filter(|host| votes(host)) {
        sizes[host.cables.len()] += 1;
    }
    let most = sizes.iter().copied().max().unwrap_or(0);
    let rails = sizes.iter().rposition(|&count| count > 0 && count * 8 >= most).unwrap_or(1);

    let mut learnt: Vec<Vec<(u16, usize)>> = Vec::new();
    for host in hosts.iter_mut() {
        let names: Vec<(usize, u16)> =
            host.cables.iter().map(|&(cable, _)| name_of(cable)).collect();
        let mut by_name: Vec<usize> = (0..names.len()).collect();
        by_name.sort_by_key(|&place| names[place]);
        for (rail, place) in by_name.into_iter().enumerate() {
            let (adapter, port) = names[place];
            host.cables[place].1 = rail;
            learnt.resize(learnt.len().max(adapter + 1), Vec::new());
            if votes(host)
                && names.len() == rails
                && learnt[adapter].iter().all(|known| known.0 != port)
            {
                learnt[adapter].push((port, rail));
            }
        }
    }
    for host in hosts.iter_mut().filter(|host| votes(host) && host.cables.len() != rails) {
        let (mut is_taken, mut spare) = (vec![false; rails], rails..);
        for (cable, rail) in &mut host.cables {
            let (adapter, port) = name_of(*cable);
            let known = learnt[adapter].iter().find(|known| known.0 == port).map(|known| known.1);
            let free = known.filter(|&rail| !std::mem::replace(&mut is_taken[rail], true));
            *rail = free.unwrap_or(usize::MAX);
        }
        for (_, rail) in host.cables.iter_mut().filter(|(_, rail)| *rail == usize::MAX) {
            let free =
                is_taken.iter().position(|taken| !taken).inspect(|&rail| is_taken[rail] = true);
            *rail = free.or_else(|| spare.next()).unwrap_or_default();
        }
    }
    rails
}
