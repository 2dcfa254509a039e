//! Where a graph's devices stand in the picture: each tier is a row, and the leaves and nodes that
//! belong together share a stretch of it.

use std::collections::BTreeMap;

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::link::LinkClass;
use fabricalc_figures::scene::row::{Group, Row};

/// The share of a group's stretch that stays empty on each side.
const MARGIN: f64 = 0.02;

/// Devices by the number of their group.
type Grouped = BTreeMap<u32, Vec<Device>>;

/// From the top down, without the tiers that the graph lacks.
pub fn rows(graph: &Graph) -> Vec<(Role, Row)> {
    let homes = Homes::new(graph);
    let leaves = homes.groups(&homes.leaves);
    let spines = match graph.groups.family {
        Family::Tree => homes.spines_by_bank(),
        _ => homes.groups(&gather(graph.devices(Role::Spine), |spine| graph.groups.group(spine))),
    };
    let cores = gather(graph.devices(Role::Core), |core| graph.groups.group(core));
    let is_torus = matches!(graph.groups.family, Family::Torus(_));
    let tiers = [
        (Role::Core, "Cores", "core", side_by_side(cores, [0.0, 1.0], "")),
        (Role::Spine, "Spines", "spine", spines),
        (Role::Leaf, if is_torus { "Routers" } else { "Leaves" }, "leaf", leaves),
        (Role::Node, "Nodes", "node", homes.groups(&homes.hosts())),
    ];
    let is_within_tier = |class| matches!(class, LinkClass::Local | LinkClass::Global);
    let has_arches = graph.link_types.iter().any(|own| is_within_tier(own.class));
    let mut rows = Vec::new();
    for (role, title, noun, groups) in tiers {
        if groups.iter().any(|group| !group.devices.is_empty()) {
            let noun = if is_torus && role == Role::Leaf { "router" } else { noun };
            let row = Row::new(title, noun, &groups);
            rows.push((role, Row { holds_nodes: role == Role::Node, has_arches, ..row }));
        }
    }
    rows
}

fn gather(devices: impl Iterator<Item = Device>, key: impl Fn(Device) -> u32) -> Grouped {
    let mut groups = Grouped::new();
    for device in devices {
        groups.entry(key(device)).or_default().push(device);
    }
    groups
}

/// The `nth` of `count` equal parts of a stretch.
fn share([left, right]: [f64; 2], nth: usize, count: usize) -> [f64; 2] {
    let width = (right - left) / count as f64;
    let margin = if count > 1 { width * MARGIN } else { 0.0 };
    [left + width * nth as f64 + margin, left + width * (nth + 1) as f64 - margin]
}

fn side_by_side(groups: Grouped, span: [f64; 2], outer: &str) -> Vec<Group> {
    let count = groups.len();
    let group = |(nth, (number, devices))| Group {
        label: if count > 1 { format!("group {number}") } else { String::new() },
        outer: outer.into(),
        span: share(span, nth, count),
        devices,
    };
    groups.into_iter().enumerate().map(group).collect()
}

/// A home is the stretch of a fat-tree's block, of a dragonfly's group, or of a torus's row.
struct Homes<'a> {
    graph: &'a Graph,
    leaves: Grouped,
    /// From left to right, each home and the bank or the layer that holds it.
    order: Vec<(u32, u32)>,
}

impl<'a> Homes<'a> {
    fn new(graph: &'a Graph) -> Self {
        let (groups, mut homes) =
            (&graph.groups, Self { graph, leaves: Grouped::new(), order: Vec::new() });
        // Leaves go by rail or by place, which in a capture is not their order in the graph.
        let by_place = gather(graph.devices(Role::Leaf), |leaf| match groups.family {
            Family::Tree => groups.seat(leaf).port.into(),
            Family::Torus(_) => groups.place(leaf),
            _ => 0,
        });
        homes.leaves = gather(by_place.into_values().flatten(), |leaf| homes.home_of(leaf));
        let outer = |home: u32| match groups.family {
            Family::Tree => groups.banks[home as usize],
            Family::Torus(lattice) => home / lattice.sides[1],
            _ => 0,
        };
        for (outer, inside) in gather(homes.leaves.keys().copied(), outer) {
            homes.order.extend(inside.into_iter().map(|home| (home, outer)));
        }
        homes
    }

    fn home_of(&self, leaf: Device) -> u32 {
        let groups = &self.graph.groups;
        match groups.family {
            Family::Tree => groups.seat(leaf).block,
            Family::Torus(lattice) => groups.place(leaf) / lattice.sides[0],
            _ => groups.group(leaf),
        }
    }

    /// Each in the home of its first leaf. One without links stands at the end.
    fn hosts(&self) -> Grouped {
        let (graph, last) = (self.graph, self.order.last().map_or(0, |&(home, _)| home));
        let mut leaves = vec![None; graph.switches().start as usize];
        for link in graph.host_links() {
            leaves[link.lower as usize].get_or_insert(link.upper);
        }
        let by_place = gather(0..graph.switches().start, |host| match leaves[host as usize] {
            Some(leaf) if matches!(graph.groups.family, Family::Torus(_)) => {
                graph.groups.place(leaf)
            }
            Some(leaf) if graph.groups.family != Family::Tree => leaf,
            _ => 0,
        });
        let home = |host: Device| leaves[host as usize].map_or(last, |leaf| self.home_of(leaf));
        gather(by_place.into_values().flatten(), home)
    }

    fn groups(&self, members: &Grouped) -> Vec<Group> {
        if self.order.is_empty() {
            let devices = members.values().flatten().copied().collect();
            return vec![Group { span: [0.0, 1.0], devices, ..Group::default() }];
        }
        let group = |(nth, &(home, outer)): (usize, &(u32, u32))| Group {
            label: match self.graph.groups.family {
                _ if self.order.len() == 1 => String::new(),
                Family::Tree => format!("block {home}"),
                Family::Torus(lattice) => format!("y = {}", home % lattice.sides[1]),
                _ => format!("group {home}"),
            },
            outer: self.outer_label(outer),
            span: share([0.0, 1.0], nth, self.order.len()),
            devices: members.get(&home).cloned().unwrap_or_default(),
        };
        self.order.iter().enumerate().map(group).collect()
    }

    fn outer_label(&self, outer: u32) -> String {
        match self.graph.groups.family {
            _ if self.order.first().map(|own| own.1) == self.order.last().map(|own| own.1) => {
                String::new()
            }
            Family::Torus(_) => format!("z = {outer}"),
            _ => format!("bank {outer}"),
        }
    }

    /// A bank's groups of spines share the stretch of its blocks.
    fn spines_by_bank(&self) -> Vec<Group> {
        let (graph, groups) = (self.graph, &self.graph.groups);
        let first_bank = self.order.first().map_or(0, |&(_, bank)| bank);
        let mut banks = vec![first_bank; graph.ports.len()];
        for link in graph.switch_links().iter().filter(|link| graph.role(link.lower) == Role::Leaf)
        {
            banks[link.upper as usize] = groups.banks[groups.seat(link.lower).block as usize];
        }
        let mut found = Vec::new();
        for (bank, spines) in gather(graph.devices(Role::Spine), |spine| banks[spine as usize]) {
            let edge = |place: usize| place as f64 / self.order.len().max(1) as f64;
            let first = self.order.partition_point(|&(_, own)| own < bank);
            let last = self.order.partition_point(|&(_, own)| own <= bank).max(first + 1);
            let spines = gather(spines.into_iter(), |spine| groups.group(spine));
            found.extend(side_by_side(spines, [edge(first), edge(last)], &self.outer_label(bank)));
        }
        found
    }
}
