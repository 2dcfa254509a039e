//! Checking a graph against what was asked for. Nothing here knows how the graph was planned or
//! wired.

use fabricalc_model::round::at_most;

use crate::device::{Device, Role};
use crate::families;
use crate::graph::Graph;
use crate::groups::Family;
use crate::link::{Link, LinkClass};
use crate::ports::PortSet;
use crate::spec::{Build, Layout, Spec};
use crate::violation::Violation;

/// The first thing wrong with the graph, if anything is.
pub fn audit(graph: &Graph, spec: &Spec) -> Result<(), Violation> {
    radices(graph, spec)?;
    ports(graph)?;
    link_types(graph, spec)?;
    if graph.groups.family == Family::Tree {
        ratios(graph, spec)?;
    }
    even_groups(graph, spec, Role::Leaf, Role::Spine, LinkClass::LeafSpine)?;
    even_groups(graph, spec, Role::Spine, Role::Core, LinkClass::SpineCore)?;
    networks(graph, spec)?;
    match graph.groups.family {
        Family::Tree => rails(graph, spec).and_then(|()| redundancy(graph, spec)),
        Family::Dragonfly | Family::DragonflyPlus => families::audit::dragonfly(graph, spec),
        Family::Torus(lattice) => families::audit::torus(graph, spec, lattice),
    }
}

fn radices(graph: &Graph, spec: &Spec) -> Result<(), Violation> {
    let is_over = |&switch: &Device| {
        u32::from(graph.ports[switch as usize]) > spec.ports_of(graph.role(switch))
    };
    graph
        .switches()
        .find(is_over)
        .map_or(Ok(()), |switch| Err(Violation::OverRadix(graph.name(switch))))
}

/// What holds for a graph of any shape: no port is used twice, and every port of a host is used.
pub fn ports(graph: &Graph) -> Result<(), Violation> {
    let mut used = PortSet::new(graph);
    for link in &graph.links {
        for lane in 0..graph.type_of(link).width {
            for (device, port) in
                [(link.lower, link.lower_port + lane), (link.upper, link.upper_port + lane)]
            {
                if port >= graph.ports[device as usize] {
                    return Err(Violation::NoSuchPort(graph.name(device), port));
                }
                if !used.insert(device, port) {
                    return Err(Violation::PortUsedTwice(graph.name(device), port));
                }
            }
        }
    }
    let mut hosts = 0..graph.switches().start;
    match hosts.find(|&host| (0..graph.ports[host as usize]).any(|port| used.insert(host, port))) {
        Some(host) => Err(Violation::UncabledHost(graph.name(host))),
        None => Ok(()),
    }
}

/// Each link must join the roles that its class says, at the rate that was asked for that class.
/// The hosts' links must come first and in order, as the later checks assume.
fn link_types(graph: &Graph, spec: &Spec) -> Result<(), Violation> {
    let mut allowed = Vec::new();
    for own in &graph.link_types {
        let (lowers, upper, rate) = match own.class {
            LinkClass::EndpointLeaf => (0..graph.switches().start, Role::Leaf, spec.port_rate),
            LinkClass::LeafSpine => {
                (graph.devices(Role::Leaf), Role::Spine, spec.rate_between_switches())
            }
            LinkClass::SpineCore => {
                (graph.devices(Role::Spine), Role::Core, spec.rate_between_switches())
            }
            LinkClass::Global => {
                let role = graph.groups.family.gateway();
                (graph.devices(role), role, spec.rate_between_switches())
            }
            // Leaves under spines have no such links.
            LinkClass::Local if graph.count(Role::Spine) > 0 => (0..0, Role::Leaf, spec.port_rate),
            LinkClass::Local => {
                (graph.devices(Role::Leaf), Role::Leaf, spec.rate_between_switches())
            }
        };
        let has_right_rate =
            own.rate == rate && at_most(own.rate / spec.port_rate, own.width.into());
        allowed.push((lowers, graph.devices(upper), has_right_rate));
    }
    let (first_switch, mut last_host) = (graph.switches().start, 0);
    for link in &graph.links {
        let (lowers, uppers, has_right_rate) = &allowed[usize::from(link.link_type)];
        if !lowers.contains(&link.lower) || !uppers.contains(&link.upper) {
            return Err(Violation::SkippedTier(graph.name(link.lower), graph.name(link.upper)));
        }
        if !has_right_rate {
            return Err(Violation::WrongRate(graph.name(link.lower), link.lower_port));
        }
        let host = link.lower.min(first_switch);
        if host < std::mem::replace(&mut last_host, host) {
            return Err(Violation::OutOfOrder(graph.name(link.lower)));
        }
    }
    Ok(())
}

fn ratios(graph: &Graph, spec: &Spec) -> Result<(), Violation> {
    for (switch, degree) in graph.switches().zip(graph.degrees()) {
        let uneven = Violation::UnevenLinks(graph.name(switch));
        let (ratio, limit) = match graph.role(switch) {
            Role::Leaf if degree.across_rate.0 > 0.0 => {
                (degree.down_rate / degree.across_rate, spec.oversubscription)
            }
            Role::Leaf if graph.count(Role::Spine) > 0 => {
                (degree.oversubscription().ok_or(uneven)?, spec.oversubscription)
            }
            Role::Spine if graph.count(Role::Core) > 0 => {
                (degree.oversubscription().ok_or(uneven)?, spec.core_oversubscription)
            }
            _ => continue,
        };
        if !at_most(ratio, limit) {
            return Err(Violation::Oversubscribed(graph.name(switch), ratio));
        }
    }
    Ok(())
}

/// Between two tiers, each switch must reach every upper switch of its group by as many links. In
/// a reference build that number is the same for all.
fn even_groups(
    graph: &Graph,
    spec: &Spec,
    lower: Role,
    upper: Role,
    class: LinkClass,
) -> Result<(), Violation> {
    if graph.count(upper) == 0 {
        return Ok(());
    }
    let mut groups = graph.parts(&[class]);
    let mut group_size = vec![0; graph.ports.len()];
    for switch in graph.devices(upper) {
        group_size[groups.root(switch) as usize] += 1;
    }
    let lowers = graph.devices(lower);
    // A switch's uplinks need not be neighbours in the graph, so its runs of them are gathered
    // first.
    let mut runs = vec![Vec::new(); lowers.len()];
    for run in graph
        .switch_links()
        .chunk_by(|a, b| a.lower == b.lower)
        .filter(|run| lowers.contains(&run[0].lower))
    {
        runs[(run[0].lower - lowers.start) as usize].push(run);
    }
    let (mut links_to, mut reached, mut links_per_pair) =
        (vec![0u32; graph.ports.len()], Vec::new(), None);
    for (switch, runs) in lowers.zip(&runs).filter(|(_, runs)| !runs.is_empty()) {
        for link in runs.iter().copied().flatten() {
            if links_to[link.upper as usize] == 0 {
                reached.push(link.upper);
            }
            links_to[link.upper as usize] += 1;
        }
        if spec.build == Build::Lean {
            links_per_pair = None;
        }
        let is_complete = reached.len() == group_size[groups.root(switch) as usize];
        let mut counts =
            reached.drain(..).map(|upper| std::mem::take(&mut links_to[upper as usize]));
        if !is_complete || !counts.all(|links| *links_per_pair.get_or_insert(links) == links) {
            return Err(Violation::UnevenLinks(graph.name(switch)));
        }
    }
    Ok(())
}

/// There must be as many networks as asked, and a node's ports must take turns among them.
fn networks(graph: &Graph, spec: &Spec) -> Result<(), Violation> {
    let mut parts = graph.parts(&LinkClass::BETWEEN_SWITCHES);
    let (found, expected) = (parts.count(graph.switches()), spec.networks());
    if found != expected {
        return Err(Violation::Networks { found, expected });
    }
    let of_port: Vec<u32> = (0..spec.ports_per_node).map(|port| port % expected).collect();
    one_label_each(graph, |link| (parts.root(link.upper), of_port[usize::from(link.lower_port)]))
}

/// Below spines, a rail leaf serves one port number, and a top-of-rack node uses one leaf in each
/// plane. In a lean build rails may share a leaf, if all of its nodes use it for the same ports.
fn rails(graph: &Graph, spec: &Spec) -> Result<(), Violation> {
    match spec.layout {
        _ if graph.count(Role::Spine) == 0 => Ok(()),
        Layout::Rail | Layout::RailOnly if spec.build == Build::Lean => {
            let (endpoints, ports) = (graph.endpoints(), spec.ports_per_node);
            let first_leaf = graph.switches().start;
            one_label_each(graph, |link| {
                let home = endpoints[(link.lower * ports) as usize].upper - first_leaf;
                (home * ports + u32::from(link.lower_port), link.upper)
            })
        }
        Layout::Rail | Layout::RailOnly => {
            one_label_each(graph, |link| (link.upper, link.lower_port.into()))
        }
        _ => one_label_each(graph, |link| {
            (link.lower * spec.planes + u32::from(link.lower_port) % spec.planes, link.upper)
        }),
    }
}

/// Where that is asked, no one switch may hold two links of a node, or all the uplinks of a leaf.
fn redundancy(graph: &Graph, spec: &Spec) -> Result<(), Violation> {
    if !spec.is_redundant {
        return Ok(());
    }
    let shares = |pair: &&[Link]| pair[0].lower == pair[1].lower && pair[0].upper == pair[1].upper;
    let lone_spine = graph.devices(Role::Spine).next().filter(|_| graph.count(Role::Spine) == 1);
    let single = graph.endpoints().windows(2).find(shares).map(|pair| pair[0].upper).or(lone_spine);
    single.map_or(Ok(()), |switch| Err(Violation::SinglePoint(graph.name(switch))))
}

/// Node links that `classify` gives the same key must get the same label.
fn one_label_each(
    graph: &Graph,
    mut classify: impl FnMut(&Link) -> (u32, u32),
) -> Result<(), Violation> {
    const UNSEEN: u32 = u32::MAX;
    let mut labels = vec![UNSEEN; graph.ports.len()];
    for link in graph.endpoints() {
        let (key, label) = classify(link);
        if labels.len() <= key as usize {
            labels.resize(key as usize + 1, UNSEEN);
        }
        let seen = std::mem::replace(&mut labels[key as usize], label);
        if seen != UNSEEN && seen != label {
            return Err(Violation::Misplaced(graph.name(link.lower), link.lower_port));
        }
    }
    Ok(())
}
