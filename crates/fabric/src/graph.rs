//! The graph itself: devices with numbered ports, and the logical links between them.

use std::ops::Range;

use fabricalc_model::units::Gbps;

use crate::device::{Device, Name, OwnNames, Role};
use crate::groups::Groups;
use crate::link::{Link, LinkClass, LinkType};

use crate::sets::DisjointSets;

/// A designed fabric and a captured one are both this type.
#[derive(Clone, Debug)]
pub struct Graph {
    /// Where each role's devices start, and after the last role their total.
    starts: [Device; Role::ALL.len() + 1],
    roles: Vec<Role>,
    /// The logical ports that each device has, used or not.
    pub ports: Vec<u16>,
    /// The hosts' links come first, in order of host and port.
    pub links: Vec<Link>,
    pub link_types: Vec<LinkType>,
    pub groups: Groups,
    /// In a captured fabric, each device's description. Empty in a design.
    pub labels: Vec<String>,
    pub own: OwnNames,
}

/// A switch's links towards the hosts, and away from them. Links within its tier are `across`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Degree {
    pub down: u32,
    pub up: u32,
    pub down_rate: Gbps,
    pub up_rate: Gbps,
    pub across_rate: Gbps,
    pub ports_used: u32,
}

impl Degree {
    /// A ratio of bandwidth. `None` without uplinks.
    pub fn oversubscription(self) -> Option<f64> {
        (self.up > 0).then(|| self.down_rate / self.up_rate)
    }
}

impl Graph {
    /// Unwired devices. `devices` gives, for a role, how many there are and the ports of each.
    pub fn new(devices: impl Fn(Role) -> (u32, u32)) -> Self {
        let (mut starts, mut roles, mut ports) = ([0; Role::ALL.len() + 1], Vec::new(), Vec::new());
        for role in Role::ALL {
            let (count, ports_each) = devices(role);
            let end = starts[role as usize] + count;
            starts[role as usize + 1] = end;
            roles.resize(end as usize, role);
            ports.resize(end as usize, ports_each as u16);
        }
        Self {
            starts,
            roles,
            ports,
            links: Vec::new(),
            link_types: Vec::new(),
            groups: Groups::default(),
            labels: Vec::new(),
            own: OwnNames::default(),
        }
    }

    /// The number by which links refer to a type.
    pub fn add_link_type(&mut self, wanted: LinkType) -> u16 {
        let known = self.link_types.iter().position(|known| *known == wanted);
        known.unwrap_or_else(|| {
            self.link_types.push(wanted);
            self.link_types.len() - 1
        }) as u16
    }

    /// Adds a link between two ports, with the class that its ends imply. Returns `None`, and adds
    /// nothing, if no link may join them.
    pub fn connect(
        &mut self,
        lower: (Device, u16),
        upper: (Device, u16),
        rate: Gbps,
    ) -> Option<()> {
        let ((lower, lower_port), (upper, upper_port)) = (lower, upper);
        let class =
            LinkClass::between(self.role(lower), self.role(upper)).filter(|_| lower < upper)?;
        let link_type = self.add_link_type(LinkType { class, rate, width: 1 });
        self.links.push(Link { lower, upper, lower_port, upper_port, link_type });
        Some(())
    }

    pub fn devices(&self, role: Role) -> Range<Device> {
        self.starts[role as usize]..self.starts[role as usize + 1]
    }

    pub fn count(&self, role: Role) -> u32 {
        self.devices(role).len() as u32
    }

    pub fn switches(&self) -> Range<Device> {
        self.devices(Role::Leaf).start..self.roles.len() as Device
    }

    pub fn role(&self, device: Device) -> Role {
        self.roles[device as usize]
    }

    pub fn name(&self, device: Device) -> Name {
        let role = self.role(device);
        Name { role, index: device - self.devices(role).start }
    }

    pub fn find(&self, name: Name) -> Option<Device> {
        self.devices(name.role).nth(name.index as usize)
    }

    pub fn type_of(&self, link: &Link) -> LinkType {
        self.link_types[usize::from(link.link_type)]
    }

    /// The rate of the link at this place in `links`.
    pub fn rate(&self, link: usize) -> Gbps {
        self.type_of(&self.links[link]).rate
    }

    pub fn class(&self, link: usize) -> LinkClass {
        self.type_of(&self.links[link]).class
    }

    /// The rate that most links of a class have; of several, the fastest.
    pub fn usual_rate(&self, class: LinkClass) -> Option<Gbps> {
        let of_class =
            self.link_counts().into_iter().filter(|(link_type, _)| link_type.class == class);
        let commonest =
            of_class.max_by(|a, b| a.1.cmp(&b.1).then(a.0.rate.0.total_cmp(&b.0.rate.0)));
        commonest.map(|(link_type, _)| link_type.rate)
    }

    /// Each type of link in use, and how many links have it.
    pub fn link_counts(&self) -> Vec<(LinkType, u32)> {
        let mut counts = vec![0; self.link_types.len()];
        for run in self.runs() {
            counts[usize::from(run[0].link_type)] += run.len() as u32;
        }
        self.link_types.iter().copied().zip(counts).filter(|&(_, count)| count > 0).collect()
    }

    /// The links of nodes. An endpoint is a place in this list, and so in `links`.
    pub fn endpoints(&self) -> &[Link] {
        &self.links[..self.links.partition_point(|link| link.lower < self.count(Role::Node))]
    }

    /// The links of nodes and managers.
    pub fn host_links(&self) -> &[Link] {
        &self.links[..self.links.partition_point(|link| link.lower < self.switches().start)]
    }

    /// The links between switches.
    pub fn switch_links(&self) -> &[Link] {
        &self.links[self.host_links().len()..]
    }

    /// For each device, the places of its links, rising.
    pub fn links_by_device(&self) -> Vec<Vec<usize>> {
        let mut links = vec![Vec::new(); self.ports.len()];
        for (place, link) in self.links.iter().enumerate() {
            links[link.lower as usize].push(place);
            links[link.upper as usize].push(place);
        }
        links
    }

    /// For each port of `device`, the device and port at the other end of its link.
    pub fn peers(&self, device: Device) -> Vec<Option<(Device, u16)>> {
        let mut peers = vec![None; self.ports[device as usize].into()];
        for link in self.links.iter().filter(|link| link.lower == device || link.upper == device) {
            let (peer, far_port) = link.far_end(device);
            let port = usize::from(link.far_end(peer).1);
            peers[port..port + usize::from(self.type_of(link).width)].fill(Some((peer, far_port)));
        }
        peers
    }

    /// The degree of each switch, the first leaf's first.
    pub fn degrees(&self) -> Vec<Degree> {
        let (first, count) = (self.switches().start, self.switches().len());
        let mut degrees = vec![Degree::default(); count];
        // For each type of link, how many each switch has below it and above it.
        let mut tallies = vec![(0u32, 0u32); count * self.link_types.len()];
        let place = |link: &Link, switch: Device| {
            usize::from(link.link_type) * count + (switch - first) as usize
        };
        for link in self.host_links() {
            tallies[place(link, link.upper)].0 += 1;
        }
        for link in self.switch_links() {
            tallies[place(link, link.upper)].0 += 1;
            tallies[place(link, link.lower)].1 += 1;
        }
        for (link_type, tally) in self.link_types.iter().zip(tallies.chunks(count.max(1))) {
            for (degree, &(down, up)) in degrees.iter_mut().zip(tally) {
                degree.ports_used += (down + up) * u32::from(link_type.width);
                if matches!(link_type.class, LinkClass::Local | LinkClass::Global) {
                    degree.across_rate += link_type.rate * f64::from(down + up);
                } else {
                    degree.down += down;
                    degree.up += up;
                    degree.down_rate += link_type.rate * f64::from(down);
                    degree.up_rate += link_type.rate * f64::from(up);
                }
            }
        }
        degrees
    }

    /// The sets of switches that links of these classes join.
    pub fn parts(&self, classes: &[LinkClass]) -> DisjointSets {
        let mut parts = DisjointSets::apart(self.ports.len());
        let is_used: Vec<bool> =
            self.link_types.iter().map(|link_type| classes.contains(&link_type.class)).collect();
        for link in self.switch_links() {
            if is_used[usize::from(link.link_type)] {
                parts.join(link.lower, link.upper);
            }
        }
        parts
    }

    /// The links in runs of one type.
    pub fn runs(&self) -> impl Iterator<Item = &[Link]> {
        self.links.chunk_by(|a, b| a.link_type == b.link_type)
    }
}
