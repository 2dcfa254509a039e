//! Which devices are connected to which (union-find).

use std::collections::BTreeMap;

use crate::graph::{Device, Graph, Role};

pub struct Parts {
    parent: Vec<Device>,
}

impl Parts {
    /// Each device in a part of its own.
    pub fn apart(graph: &Graph) -> Self {
        Self { parent: (0..graph.ports.len() as Device).collect() }
    }

    /// The parts that the links between switches make, using those that end in the given tiers.
    pub fn joined_by(graph: &Graph, tiers: &[usize]) -> Self {
        let mut parts = Self::apart(graph);
        let first_switch = graph.switches().start;
        let is_used = Role::ALL.map(|role| tiers.contains(&role.tier()));
        for link in &graph.links {
            let is_new = || parts.parent[link.lower as usize] != parts.parent[link.upper as usize];
            if link.lower >= first_switch && is_used[graph.role(link.upper) as usize] && is_new() {
                parts.join(link.lower, link.upper);
            }
        }
        parts
    }

    pub fn join(&mut self, a: Device, b: Device) {
        let (a, b) = (self.of(a), self.of(b));
        self.parent[a.max(b) as usize] = a.min(b);
    }

    /// `devices` part by part, in order of first appearance.
    pub fn split(&mut self, devices: impl Iterator<Item = Device>) -> Vec<Vec<Device>> {
        let (mut places, mut parts) = (BTreeMap::new(), Vec::new());
        for device in devices {
            let place = *places.entry(self.of(device)).or_insert_with(|| {
                parts.push(Vec::new());
                parts.len() - 1
            });
            parts[place].push(device);
        }
        parts
    }

    /// The first device of the part that holds `device`.
    pub fn of(&mut self, mut device: Device) -> Device {
        while self.parent[device as usize] != device {
            let grandparent = self.parent[self.parent[device as usize] as usize];
            self.parent[device as usize] = grandparent;
            device = grandparent;
        }
        device
    }

    /// How many parts start with one of `devices`.
    pub fn count(&self, devices: impl Iterator<Item = Device>) -> u32 {
        devices.filter(|&device| self.parent[device as usize] == device).count() as u32
    }
}
