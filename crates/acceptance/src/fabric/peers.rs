//! Which of a fabric's hosts should be alike. Storage, login and management hosts have fewer ports
//! than the nodes, or slower ones, and that is no fault.

use std::collections::HashMap;

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_formats::fabric::names::family;

/// How the names of hosts that do not compute start, or a word in them does.
const SERVICES: [&str; 16] = [
    "stor", "oss", "mds", "nas", "nfs", "lustre", "weka", "vast", "ddn", "gpfs", "login", "head",
    "mgmt", "slurm", "cache", "gateway",
];

pub struct Peers {
    /// For each host, the family that it is compared within. `None` for the nodes.
    pub apart: Vec<Option<String>>,
    /// For each rail, what most nodes call its port.
    rail_names: Vec<String>,
}

/// The hosts that the file names.
pub fn named_hosts(graph: &Graph) -> impl Iterator<Item = &str> {
    let hosts = graph.own.devices.iter().zip(&graph.labels).take(graph.switches().start as usize);
    hosts.filter(|(called, label)| called == label).map(|(called, _)| called.as_str())
}

/// Whether the host is an adapter whose description names no host. Of a fabric that a link carried,
/// any host with one link may be.
pub fn is_unnamed(graph: &Graph, host: Device) -> bool {
    if graph.labels.is_empty() {
        let links = graph.host_links();
        let first = links.partition_point(|link| link.lower < host);
        return links.get(first + 1).is_none_or(|next| next.lower != host);
    }
    graph.own.devices[host as usize] != graph.labels[host as usize]
}

impl Peers {
    pub fn new(graph: &Graph) -> Self {
        let hosts: Vec<_> = graph.host_links().chunk_by(|a, b| a.lower == b.lower).collect();
        let family_of = |host: Device| {
            if is_unnamed(graph, host) { String::new() } else { family(&graph.called(host)) }
        };
        let is_service = |family: &str| {
            family
                .split(['-', '_'])
                .any(|word| SERVICES.iter().any(|service| word.starts_with(service)))
        };
        // For each family: its hosts, its links, and the most links of one host.
        let mut families = HashMap::<String, (usize, usize, usize)>::new();
        for links in &hosts {
            let own = families.entry(family_of(links[0].lower)).or_default();
            *own = (own.0 + 1, own.1 + links.len(), own.2.max(links.len()));
        }
        let candidates = families.iter().filter(|(name, _)| !name.is_empty());
        let main = candidates.max_by_key(|&(name, own)| (!is_service(name), own.1, name));
        let apart = |host: Device| {
            let (own, (main, &(_, _, main_ports))) = (family_of(host), main?);
            let is_smaller = 2 * families[&own].2 <= main_ports;
            let is_apart = graph.role(host) == Role::Manager || is_service(&own) || is_smaller;
            (is_apart && own != *main && !own.is_empty()).then_some(own)
        };
        let apart: Vec<Option<String>> = hosts.iter().map(|links| apart(links[0].lower)).collect();
        let mut votes = HashMap::<(u16, String), usize>::new();
        for link in graph
            .endpoints()
            .iter()
            .filter(|link| apart[link.lower as usize].is_none() && !is_unnamed(graph, link.lower))
        {
            *votes
                .entry((link.lower_port, graph.port_called(link.lower, link.lower_port)))
                .or_default() += 1;
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_unstable_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
        let mut rail_names = Vec::new();
        for ((rail, name), _) in votes {
            rail_names.resize(rail_names.len().max(usize::from(rail) + 1), String::new());
            rail_names[usize::from(rail)] = name;
        }
        Self { apart, rail_names }
    }

    pub fn is_node(&self, graph: &Graph, host: Device) -> bool {
        graph.role(host) == Role::Node
            && self.apart[host as usize].is_none()
            && !is_unnamed(graph, host)
    }

    /// Such as `mlx5_3`, or failing that `rail 3`.
    pub fn rail_name(&self, rail: u16) -> String {
        let is_usable = |name: &&String| {
            !name.is_empty() && !name.contains(':') && name.parse::<u32>().is_err()
        };
        self.rail_names
            .get(usize::from(rail))
            .filter(is_usable)
            .cloned()
            .unwrap_or_else(|| format!("rail {rail}"))
    }
}
