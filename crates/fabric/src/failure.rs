//! Parts of a fabric that have died.

use std::fmt;
use std::str::FromStr;

use crate::graph::{Device, Graph, Link, Name, Role};

/// As people write them: `spine0`, `leaf0:40`, `leaf0-spine0`, `rail3`, `plane1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Device(Name),
    /// The link on one port; on a node, that is a NIC.
    Port(Name, u16),
    /// Every link between two devices.
    Between(Name, Name),
    /// That port of every node in each plane, and the leaves that serve nothing else.
    Rail(u16),
    Plane(u16),
}

impl FromStr for Failure {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let text = text.trim().to_ascii_lowercase();
        let number = |digits: &str| digits.trim().parse().map_err(drop);
        if let Some((a, b)) = text.split_once('-') {
            return match (a.parse()?, b.parse()?) {
                (Self::Device(a), Self::Device(b)) => Ok(Self::Between(a, b)),
                (port @ Self::Port(..), Self::Device(_) | Self::Port(..))
                | (Self::Device(_), port @ Self::Port(..)) => Ok(port),
                _ => Err(()),
            };
        }
        match (text.strip_prefix("rail"), text.strip_prefix("plane"), text.split_once(':')) {
            (Some(rail), ..) => number(rail).map(Self::Rail),
            (_, Some(plane), _) => number(plane).map(Self::Plane),
            (.., Some((device, port))) => Ok(Self::Port(device.parse()?, number(port)?)),
            _ => text.parse().map(Self::Device),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Device(name) => name.fmt(f),
            Self::Port(name, port) => write!(f, "{name}:{port}"),
            Self::Between(a, b) => write!(f, "{a}-{b}"),
            Self::Rail(rail) => write!(f, "rail{rail}"),
            Self::Plane(plane) => write!(f, "plane{plane}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Damage {
    pub is_dead_device: Vec<bool>,
    pub is_dead_link: Vec<bool>,
}

impl Failure {
    /// The failure of one link, named by its lower port.
    pub fn of_link(graph: &Graph, link: usize) -> Self {
        Self::Port(graph.name(graph.links[link].lower), graph.links[link].lower_port)
    }
}

impl Damage {
    pub fn none(graph: &Graph) -> Self {
        Self { is_dead_device: vec![false; graph.ports.len()], is_dead_link: vec![false; graph.links.len()] }
    }

    /// Says whether the graph has such a part. `planes` is how many a node's ports alternate between.
    pub fn add(&mut self, graph: &Graph, failure: Failure, planes: u16) -> bool {
        let find = |name| graph.find(name).unwrap_or(Device::MAX);
        let nodes = graph.devices(Role::Node);
        let found = match failure {
            Failure::Device(name) => return graph.find(name).map(|device| self.kill_device(graph, device)).is_some(),
            Failure::Port(name, port) => {
                let end = (find(name), port);
                self.kill_links(graph, |link| {
                    (link.lower, link.lower_port) == end || (link.upper, link.upper_port) == end
                })
            }
            Failure::Between(a, b) => {
                let (a, b) = (find(a), find(b));
                self.kill_links(graph, |link| (link.lower, link.upper) == (a, b) || (link.lower, link.upper) == (b, a))
            }
            Failure::Rail(rail) => {
                self.kill_links(graph, |link| nodes.contains(&link.lower) && link.lower_port / planes == rail)
            }
            Failure::Plane(plane) => {
                self.kill_links(graph, |link| nodes.contains(&link.lower) && link.lower_port % planes == plane)
            }
        };
        if found && matches!(failure, Failure::Rail(_) | Failure::Plane(_)) {
            let mut serves_nothing = vec![None; graph.ports.len()];
            for (link, &is_dead) in graph.endpoints().iter().zip(&self.is_dead_link) {
                *serves_nothing[link.upper as usize].get_or_insert(true) &= is_dead;
            }
            self.is_dead_device
                .iter_mut()
                .zip(&serves_nothing)
                .for_each(|(is_dead, idle)| *is_dead |= *idle == Some(true));
            self.kill_links(graph, |link| {
                [link.lower, link.upper].iter().any(|&end| serves_nothing[end as usize] == Some(true))
            });
        }
        found
    }

    fn kill_device(&mut self, graph: &Graph, device: Device) {
        self.is_dead_device[device as usize] = true;
        self.kill_links(graph, |link| link.lower == device || link.upper == device);
    }

    fn kill_links(&mut self, graph: &Graph, is_hit: impl Fn(&Link) -> bool) -> bool {
        let mut found = false;
        for (is_dead, _) in self.is_dead_link.iter_mut().zip(&graph.links).filter(|(_, link)| is_hit(link)) {
            (*is_dead, found) = (true, true);
        }
        found
    }
}
