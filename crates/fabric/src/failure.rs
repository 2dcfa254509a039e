//! Parts of a fabric that have died.

use std::fmt;
use std::str::FromStr;

use crate::device::{Device, Name, NotAName, Role};
use crate::graph::Graph;
use crate::link::Link;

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

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("is not a part, such as spine0, leaf0:40, leaf0-spine0 or rail3")]
pub struct NotAPart;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("is not in this fabric")]
pub struct NoSuchPart;

impl From<NotAName> for NotAPart {
    fn from(_: NotAName) -> Self {
        Self
    }
}

impl FromStr for Failure {
    type Err = NotAPart;

    fn from_str(text: &str) -> Result<Self, NotAPart> {
        let text = text.trim().to_ascii_lowercase();
        let number = |digits: &str| digits.trim().parse().map_err(|_| NotAPart);
        if let Some((a, b)) = text.split_once('-') {
            return match (a.parse()?, b.parse()?) {
                (Self::Device(a), Self::Device(b)) => Ok(Self::Between(a, b)),
                (port @ Self::Port(..), Self::Device(_) | Self::Port(..))
                | (Self::Device(_), port @ Self::Port(..)) => Ok(port),
                _ => Err(NotAPart),
            };
        }
        match (text.strip_prefix("rail"), text.strip_prefix("plane"), text.split_once(':')) {
            (Some(rail), ..) => number(rail).map(Self::Rail),
            (_, Some(plane), _) => number(plane).map(Self::Plane),
            (.., Some((device, port))) => Ok(Self::Port(device.parse()?, number(port)?)),
            _ => Ok(Self::Device(text.parse()?)),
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
        Self {
            is_dead_device: vec![false; graph.ports.len()],
            is_dead_link: vec![false; graph.links.len()],
        }
    }

    pub fn add(&mut self, graph: &Graph, failure: Failure) -> Result<(), NoSuchPart> {
        let find = |name| graph.find(name).ok_or(NoSuchPart);
        let is_endpoint = |link: &Link| graph.role(link.lower) == Role::Node;
        match failure {
            Failure::Device(name) => {
                self.is_dead_device[find(name)? as usize] = true;
                self.kill_links_of_dead_devices(graph);
            }
            Failure::Port(name, port) => {
                let device = find(name)?;
                self.kill_links(graph, |link| {
                    let takes =
                        |first: u16| (first..first + graph.type_of(link).width).contains(&port);
                    link.lower == device && takes(link.lower_port)
                        || link.upper == device && takes(link.upper_port)
                })?;
            }
            Failure::Between(a, b) => {
                let (a, b) = (find(a)?, find(b)?);
                self.kill_links(graph, |link| (link.lower, link.upper) == (a.min(b), a.max(b)))?;
            }
            Failure::Rail(rail) => {
                self.kill_links(graph, |link| {
                    is_endpoint(link) && graph.groups.rail(link.lower_port) == rail
                })?;
                self.kill_idle_leaves(graph);
            }
            Failure::Plane(plane) => {
                self.kill_links(graph, |link| {
                    is_endpoint(link) && graph.groups.plane(link.upper) == plane
                })?;
                self.kill_idle_leaves(graph);
            }
        }
        Ok(())
    }

    /// The leaves that had endpoints, and have none left.
    fn kill_idle_leaves(&mut self, graph: &Graph) {
        let mut is_idle = vec![None; graph.ports.len()];
        for (link, &is_dead) in graph.endpoints().iter().zip(&self.is_dead_link) {
            *is_idle[link.upper as usize].get_or_insert(true) &= is_dead;
        }
        for (is_dead, is_idle) in self.is_dead_device.iter_mut().zip(is_idle) {
            *is_dead |= is_idle == Some(true);
        }
        self.kill_links_of_dead_devices(graph);
    }

    fn kill_links_of_dead_devices(&mut self, graph: &Graph) {
        let is_dead_device = |device: Device| self.is_dead_device[device as usize];
        for (is_dead, link) in self.is_dead_link.iter_mut().zip(&graph.links) {
            *is_dead |= is_dead_device(link.lower) || is_dead_device(link.upper);
        }
    }

    fn kill_links(
        &mut self,
        graph: &Graph,
        is_hit: impl Fn(&Link) -> bool,
    ) -> Result<(), NoSuchPart> {
        let mut found = Err(NoSuchPart);
        for (is_dead, _) in
            self.is_dead_link.iter_mut().zip(&graph.links).filter(|(_, link)| is_hit(link))
        {
            (*is_dead, found) = (true, Ok(()));
        }
        found
    }
}
