//! Dragonflies: groups that are each joined directly to every other. In a plain one a group's
//! leaves are all joined to each other. In a dragonfly+ a group is a two-tier fat-tree, and only its
//! spines have global links.

use fabricalc_model::round::{self, divisors};

use super::wiring::{Wiring, check_ports, endpoints, gpus_on};
use crate::device::Role;
use crate::graph::Graph;
use crate::groups::Family;
use crate::link::LinkClass;
use crate::misfit::Misfit;
use crate::plan::ports::{hosts_served, most_hosts, uplinks_for};
use crate::spec::Spec;

/// The counts are for one plane. Every group is built in full.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dragonfly {
    pub groups: u32,
    /// Host ports on a leaf.
    pub hosts: u32,
    /// In a group. A plain dragonfly has no spines.
    pub leaves: u32,
    pub spines: u32,
    /// The links between two neighbours in a group.
    pub parallel: u32,
    /// On each switch that has any. The groups may leave some unused.
    pub global_ports: u32,
}

impl Dragonfly {
    /// What is not given is balanced: twice as many leaves in a group as a leaf has global links,
    /// and as much bandwidth to those as to its hosts.
    pub fn plain(spec: &Spec) -> Result<Self, Misfit> {
        let parallel = spec.parallel_links.unwrap_or(1);
        let balanced = |half: u32| Self {
            groups: 1,
            hosts: spec.hosts_per_leaf.unwrap_or(hosts_served(half, spec).max(1)),
            leaves: spec.leaves_per_group.unwrap_or((2 * half / parallel).max(1)),
            spines: 0,
            parallel,
            global_ports: spec
                .global_ports
                .unwrap_or(uplinks_for(half, spec.core_oversubscription)),
        };
        let from_hosts = spec.hosts_per_leaf.map(|own| uplinks_for(own, spec.hosts_per_uplink()));
        let from_group = spec.leaves_per_group.map(|leaves| (leaves * parallel).div_ceil(2));
        let most = from_hosts.or(from_group).or(spec.global_ports).unwrap_or(spec.leaf_ports());
        let mut shapes = (1..=most.min(spec.leaf_ports())).rev().map(balanced);
        let mut shape = shapes.find(|own| own.check(spec).is_ok()).unwrap_or(balanced(1));
        if let Some(leaves) = shape.lone_group(spec) {
            // The ports that the other leaves would have taken keep its bandwidth.
            let room = spec.leaf_ports().saturating_sub(shape.hosts) / spec.uplink_width();
            let wanted = uplinks_for(shape.hosts, spec.hosts_per_uplink()).div_ceil(leaves);
            let parallel = wanted.min(room / (leaves - 1).max(1)).max(1);
            shape = Self { leaves, parallel: spec.parallel_links.unwrap_or(parallel), ..shape };
        }
        shape.with_groups(spec)
    }

    /// What is not given splits each switch's ports as the ratios allow.
    pub fn with_spines(spec: &Spec) -> Result<Self, Misfit> {
        let parallel = spec.parallel_links.unwrap_or(1);
        let under_spines = spec.spines_per_group.map(|spines| {
            let room = spec.leaf_ports().saturating_sub(spines * parallel * spec.uplink_width());
            hosts_served(spines * parallel, spec).min(room)
        });
        let hosts = spec.hosts_per_leaf.or(under_spines).unwrap_or(most_hosts(spec)).max(1);
        let room = spec.leaf_ports().saturating_sub(hosts) / spec.uplink_width();
        let uplinks = uplinks_for(hosts, spec.hosts_per_uplink()).min(room);
        let spines = spec.spines_per_group.unwrap_or((uplinks / parallel).max(1));

        let (links, taper) = (spec.upper_links(), spec.core_oversubscription);
        let down = match spec.global_ports {
            Some(global) => links.saturating_sub(global),
            None => round::floor(f64::from(links) * taper / (1.0 + taper)) as u32,
        };
        let leaves = spec.leaves_per_group.unwrap_or((down / parallel).max(1));
        let up = uplinks_for(leaves * parallel, taper).min(links.saturating_sub(leaves * parallel));
        let global_ports = spec.global_ports.unwrap_or(up.max(1));
        let mut shape = Self { groups: 1, hosts, leaves, spines, parallel, global_ports };
        if let Some(leaves) = shape.lone_group(spec) {
            shape.leaves = leaves;
            if spec.spines_per_group.or(spec.parallel_links).is_none() {
                let bundles = divisors(spines).into_iter().rfind(|each| each * leaves <= links);
                shape.parallel = bundles.unwrap_or(1);
                shape.spines /= shape.parallel;
            }
        }
        shape.with_groups(spec)
    }

    pub fn family(&self) -> Family {
        if self.spines > 0 { Family::DragonflyPlus } else { Family::Dragonfly }
    }

    /// The switches of a group that have global ports.
    pub fn gateways(&self) -> u32 {
        if self.spines > 0 { self.spines } else { self.leaves }
    }

    /// Whether every spine has its own links to the same spine of every other group.
    pub fn joins_like_spines(&self) -> bool {
        self.spines > 0 && self.groups - 1 <= self.global_ports
    }

    /// The global links between two groups.
    pub fn links_per_pair(&self) -> u32 {
        match self.groups - 1 {
            0 => 0,
            others if self.joins_like_spines() => self.spines * (self.global_ports / others),
            others => self.gateways() * self.global_ports / others,
        }
    }

    /// Inside the groups.
    pub fn local_links(&self) -> u64 {
        let [leaves, spines] = [self.leaves, self.spines].map(u64::from);
        let pairs = if spines > 0 { leaves * spines } else { leaves * (leaves - 1) / 2 };
        u64::from(self.groups) * pairs * u64::from(self.parallel)
    }

    pub fn global_links(&self) -> u64 {
        let groups = u64::from(self.groups);
        u64::from(self.links_per_pair()) * groups * (groups - 1) / 2
    }

    /// A leaf's links to other switches, at most.
    pub fn leaf_links(&self) -> u32 {
        match self.spines {
            0 => (self.leaves - 1) * self.parallel + self.most_global_links(),
            spines => spines * self.parallel,
        }
    }

    /// The hosts whose traffic shares the fullest link, where the first `endpoints` all send to
    /// each other by minimal routes.
    pub fn hosts_per_link(&self, endpoints: u32) -> f64 {
        let leaves = endpoints.div_ceil(self.hosts);
        if leaves == 1 {
            return 0.0;
        }
        let ways = if self.spines > 0 { self.spines } else { leaves.min(self.leaves) };
        let local = f64::from(self.hosts) / f64::from(ways * self.parallel);
        match leaves.div_ceil(self.leaves).min(self.groups) {
            1 => local,
            groups => {
                let global =
                    f64::from(self.hosts * self.leaves) / f64::from(groups * self.links_per_pair());
                // Without spines a route has a local hop in each of its two groups.
                global.max(if self.spines > 0 { local } else { 2.0 * local })
            }
        }
    }

    pub fn wire(&self, spec: &Spec) -> Graph {
        let Self { groups, hosts, leaves, spines, .. } = *self;
        let mut wiring = Wiring::new(spec, groups * leaves, groups * spines, hosts);
        for plane in 0..spec.planes {
            for group in 0..groups {
                self.wire_group(&mut wiring, plane, group);
            }
        }
        for plane in 0..spec.planes {
            self.wire_between_groups(&mut wiring, plane);
        }
        wiring.finish(self.family(), groups, &|leaf| leaf / leaves)
    }

    /// The leaves that it needs, if one group holds it all and its size was not given.
    fn lone_group(&self, spec: &Spec) -> Option<u32> {
        let leaves = endpoints(spec).div_ceil(self.hosts);
        (leaves <= self.leaves && spec.leaves_per_group.is_none()).then_some(leaves)
    }

    fn with_groups(self, spec: &Spec) -> Result<Self, Misfit> {
        let in_group = self.hosts * self.leaves;
        let groups = endpoints(spec).div_ceil(in_group);
        let global_ports = if groups == 1 { 0 } else { self.global_ports };
        let shape = Self { groups, global_ports, ..self };
        shape.check(spec)?;
        let most_groups = self.gateways() * self.global_ports + 1;
        if groups > most_groups {
            let most_gpus = gpus_on(spec, u64::from(most_groups) * u64::from(in_group));
            return Err(Misfit::TooManyGroups { most_groups, most_gpus });
        }
        Ok(shape)
    }

    fn check(&self, spec: &Spec) -> Result<(), Misfit> {
        let Self { hosts, leaves, spines, parallel, global_ports, .. } = *self;
        if spines == 0 {
            return check_ports(spec, Role::Leaf, hosts, (leaves - 1) * parallel + global_ports);
        }
        check_ports(spec, Role::Leaf, hosts, spines * parallel)?;
        check_ports(spec, Role::Spine, 0, leaves * parallel + global_ports)
    }

    fn most_global_links(&self) -> u32 {
        (self.links_per_pair() * (self.groups - 1)).div_ceil(self.gateways())
    }

    fn wire_group(&self, wiring: &mut Wiring, plane: u32, group: u32) {
        let first_leaf = wiring.switch(Role::Leaf, plane, group * self.leaves);
        let first_spine = wiring.switch(Role::Spine, plane, group * self.spines);
        for leaf in first_leaf..first_leaf + self.leaves {
            let (peers, class) = match self.spines {
                0 => (leaf + 1..first_leaf + self.leaves, LinkClass::Local),
                spines => (first_spine..first_spine + spines, LinkClass::LeafSpine),
            };
            for peer in peers {
                wiring.join(leaf, peer, self.parallel, class);
            }
        }
    }

    /// A group's global ports are numbered across its gateways. Port t leads t + 1 groups on, round
    /// and round the others, and meets the port that is t from the end there.
    fn wire_between_groups(&self, wiring: &mut Wiring, plane: u32) {
        let (groups, gateways) = (self.groups, self.gateways());
        let role = if self.spines > 0 { Role::Spine } else { Role::Leaf };
        let first = wiring.switch(role, plane, 0);
        let used = self.links_per_pair() * (groups - 1);
        let holder = |port: u32| (u64::from(port) * u64::from(gateways) / u64::from(used)) as u32;
        for group in 0..groups {
            for port in 0..used {
                // Links between the same two spines take neighbouring ports, to share cables.
                let (other, far_holder) = if self.joins_like_spines() {
                    let bundle = port / (self.links_per_pair() / gateways);
                    ((group + bundle % (groups - 1) + 1) % groups, holder(port))
                } else {
                    ((group + port % (groups - 1) + 1) % groups, holder(used - 1 - port))
                };
                if group < other {
                    let near = first + group * gateways + holder(port);
                    wiring.join(near, first + other * gateways + far_holder, 1, LinkClass::Global);
                }
            }
        }
    }
}
