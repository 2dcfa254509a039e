//! Grouping adapters into hosts by their descriptions, and numbering each host's ports by rail.

use fabricalc_model::show;

use super::capture::MOST_HOST_PORTS;
use super::listing::{Cable, Listed, Unit};
use super::names::{Names, is_mac, natural_ranks};
use super::naming::Called;
use crate::problem::Problem;

pub struct Host<'a> {
    pub label: &'a str,
    pub called: &'a str,
    pub is_named: bool,
    /// Each of its cables, and the port that it counts as.
    pub cables: Vec<(usize, usize)>,
}

impl Host<'_> {
    pub fn is_manager(&self) -> bool {
        self.is_named && self.label.to_ascii_lowercase().contains("ufm")
    }
}

/// The hosts, and how many rails a whole one has. A host's end of a cable must come first.
pub fn group<'a>(
    units: &'a [Unit],
    called: &'a [Called],
    cables: &'a [Cable],
) -> Result<(Vec<Host<'a>>, usize), Problem> {
    let (mut names, mut hosts, mut adapters) =
        (Names::default(), Vec::new(), vec![""; cables.len()]);
    for (place, cable) in cables
        .iter()
        .enumerate()
        .filter(|(_, cable)| units[cable.units[0]].listed != Listed::Switch)
    {
        let (unit, Called { device, adapter, is_named }) =
            (&units[cable.units[0]], &called[cable.units[0]]);
        let (host, label) = (names.number(device), if *is_named { device } else { &unit.label });
        if host == hosts.len() {
            hosts.push(Host { label, called: device, is_named: *is_named, cables: Vec::new() });
        }
        adapters[place] = match &cable.port_names {
            // A MAC address says nothing of a port's rail, so its switch's name stands in.
            Some([port, _]) if is_mac(port) => &units[cable.units[1]].label,
            Some([port, _]) => port,
            None => adapter,
        };
        hosts[host].cables.push((place, 0));
        if hosts[host].cables.len() > MOST_HOST_PORTS {
            return Err(Problem::at(
                unit.line,
                show::quoted(label) + " is past the limit of 256 ports a host",
            ));
        }
    }
    let ranks = natural_ranks(&adapters);
    let rails = number_ports(&mut hosts, &|cable| {
        (ranks[cable], if cables[cable].port_names.is_some() { 0 } else { cables[cable].ports[0] })
    });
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
        by_name.sort_by_cached_key(|&place| names[place]);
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
