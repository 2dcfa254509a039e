//! The graph itself: devices with numbered ports, and the logical links between them.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// Devices are stored in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Node,
    Manager,
    Leaf,
    Spine,
    Core,
}

impl Role {
    pub const ALL: [Self; 5] = [Self::Node, Self::Manager, Self::Leaf, Self::Spine, Self::Core];
    pub const SWITCHES: [Self; 3] = [Self::Leaf, Self::Spine, Self::Core];

    pub fn name(self) -> &'static str {
        ["node", "ufm", "leaf", "spine", "core"][self as usize]
    }

    /// 0 for a host, then 1 to 3 from leaf to core.
    pub fn tier(self) -> usize {
        (self as usize).saturating_sub(1)
    }
}

/// A device as people write it: `spine12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    pub role: Role,
    pub index: u32,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.role.name(), self.index)
    }
}

impl FromStr for Name {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let text = text.trim().to_ascii_lowercase();
        let named = |role: Role| Some(Self { role, index: text.strip_prefix(role.name())?.trim().parse().ok()? });
        Role::ALL.into_iter().find_map(named).ok_or(())
    }
}

/// A device's place among all the devices of a graph.
pub type Device = u32;

/// One logical link, from the device in the lower tier to the one above it. Ports count from 0. In a captured fabric a
/// link may also join two switches of one tier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub lower: Device,
    pub upper: Device,
    pub lower_port: u16,
    pub upper_port: u16,
}

/// A device's links towards hosts and away from them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Degree {
    pub down: u16,
    pub up: u16,
}

impl Degree {
    pub fn oversubscription(self) -> f64 {
        f64::from(self.down) / f64::from(self.up)
    }
}

#[derive(Clone, Debug)]
pub struct Graph {
    /// Where each role's devices start, and after the last role their total.
    starts: [Device; 6],
    roles: Vec<Role>,
    /// The logical ports that each device has, used or not.
    pub ports: Vec<u16>,
    /// The nodes' links come first, in order of node and port.
    pub links: Vec<Link>,
    /// Line rate, one way.
    pub port_gbps: f64,
    /// In a captured fabric, each link's own rate. Empty if they all run at line rate.
    pub link_gbps: Vec<f64>,
    /// In a captured fabric, what each device calls itself. Empty in a design.
    pub labels: Vec<String>,
}

impl Graph {
    /// Unwired devices: for each [`Role`] in order, how many and with how many ports.
    pub fn new(devices: [(u32, u32); 5], port_gbps: f64) -> Self {
        let (mut starts, mut ports) = ([0; 6], Vec::new());
        for (role, (count, ports_each)) in devices.into_iter().enumerate() {
            starts[role + 1] = starts[role] + count;
            ports.resize(starts[role + 1] as usize, ports_each as u16);
        }
        let roles = Role::ALL
            .into_iter()
            .zip(devices)
            .flat_map(|(role, (count, _))| std::iter::repeat_n(role, count as usize))
            .collect();
        Self { starts, roles, ports, links: Vec::new(), port_gbps, link_gbps: Vec::new(), labels: Vec::new() }
    }

    pub fn devices(&self, role: Role) -> Range<Device> {
        self.starts[role as usize]..self.starts[role as usize + 1]
    }

    pub fn count(&self, role: Role) -> u32 {
        self.devices(role).len() as u32
    }

    pub fn switches(&self) -> Range<Device> {
        self.starts[Role::Leaf as usize]..self.starts[5]
    }

    pub fn role(&self, device: Device) -> Role {
        self.roles[device as usize]
    }

    pub fn name(&self, device: Device) -> Name {
        let role = self.role(device);
        Name { role, index: device - self.starts[role as usize] }
    }

    pub fn find(&self, name: Name) -> Option<Device> {
        self.devices(name.role).nth(name.index as usize)
    }

    /// For each port of `device`, the device and port at the other end of its link.
    pub fn peers(&self, device: Device) -> Vec<Option<(Device, u16)>> {
        let mut peers = vec![None; self.ports[device as usize].into()];
        for link in &self.links {
            if link.lower == device {
                peers[usize::from(link.lower_port)] = Some((link.upper, link.upper_port));
            } else if link.upper == device {
                peers[usize::from(link.upper_port)] = Some((link.lower, link.lower_port));
            }
        }
        peers
    }

    /// The links of nodes.
    pub fn endpoints(&self) -> &[Link] {
        &self.links[..self.links.partition_point(|link| link.lower < self.count(Role::Node))]
    }

    /// A link's rate as a share of line rate.
    pub fn capacity(&self, link: usize) -> f64 {
        self.link_gbps.get(link).map_or(1.0, |gbps| gbps / self.port_gbps)
    }

    /// 0 for a link below a leaf, 1 below a spine and 2 below a core.
    pub fn tier_of_link(&self, link: usize) -> usize {
        self.role(self.links[link].upper).tier() - 1
    }

    /// A device's name, and in a captured fabric its own as well.
    pub fn describe(&self, device: Device) -> String {
        match self.labels.get(device as usize).filter(|label| !label.is_empty()) {
            Some(label) => format!("{} ({label})", self.name(device)),
            None => self.name(device).to_string(),
        }
    }

    pub fn degrees(&self) -> Vec<Degree> {
        let mut degrees = vec![Degree::default(); self.ports.len()];
        for link in &self.links {
            degrees[link.lower as usize].up += 1;
            degrees[link.upper as usize].down += 1;
        }
        degrees
    }

    /// Runs of neighbouring links that join the same two devices. Parallel links need not be neighbours, so a pair
    /// may come more than once.
    pub fn bundles(&self) -> impl Iterator<Item = &[Link]> {
        self.links.chunk_by(|a, b| a.lower == b.lower && a.upper == b.upper)
    }
}

/// One bit for each port of each device.
pub struct PortSet {
    first: Vec<u32>,
    bits: Vec<u64>,
}

impl PortSet {
    pub fn new(graph: &Graph) -> Self {
        let mut total = 0;
        let mut take = |&ports: &u16| {
            total += u32::from(ports);
            total - u32::from(ports)
        };
        let first = graph.ports.iter().map(&mut take).collect();
        Self { first, bits: vec![0; total.div_ceil(64) as usize] }
    }

    /// Adds a port that the device has, and says whether it is new.
    pub fn insert(&mut self, device: Device, port: u16) -> bool {
        let index = self.first[device as usize] as usize + usize::from(port);
        let (word, bit) = (&mut self.bits[index / 64], 1 << (index % 64));
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }
}
