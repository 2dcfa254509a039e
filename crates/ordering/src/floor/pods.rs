//! Filling racks. A pod is a run of racks of nodes with their leaves' racks in its middle, or a
//! run of the network row.

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::phases::Phase;
use fabricalc_model::round::{self, at_most};
use fabricalc_model::units::Watts;

use crate::brief::{Brief, Hall, LeafPlace, Unmet};
use crate::equipment::{Equipment, Id, Item, Kind, Network};
use crate::networks::wired::Wired;

/// A pod has whole blocks where it can, in at least as many racks of nodes as a SuperPOD's unit.
const FEWEST_NODE_RACKS: u32 = 8;
/// Twisted pair reaches along a pod of this many with room to spare.
const MOST_NODE_RACKS: u32 = 32;
const RACKS_IN_CENTRAL_POD: usize = 16;
/// A site with no more racks of nodes than this keeps its switches in them, while they have room.
const LAB_RACKS: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct Filled {
    pub items: Vec<Id>,
    pub has_nodes: bool,
    pub units: u32,
    pub power: Watts,
}

#[derive(Clone, Debug, Default)]
pub struct Pod {
    pub node_racks: Vec<Filled>,
    pub network_racks: Vec<Filled>,
}

pub struct Packer {
    /// Those with nodes first.
    pub pods: Vec<Pod>,
    hall: Hall,
    nodes_per_rack: u32,
    racks_per_pod: u32,
}

impl Filled {
    pub fn phase(&self, equipment: &Equipment) -> Phase {
        self.items.iter().map(|&item| equipment[item].phase).min().unwrap_or(0)
    }

    fn has_room(&self, item: &Item, hall: &Hall) -> bool {
        self.units + item.height <= hall.rack_units
            && at_most((self.power + item.power).0, hall.rack_power.0)
    }

    fn add(&mut self, id: Id, item: &Item) {
        self.items.push(id);
        self.has_nodes |= item.kind == Kind::Node;
        self.units += item.height;
        self.power += item.power;
    }
}

impl Pod {
    /// In the order in which they stand.
    pub fn racks(&self) -> impl Iterator<Item = &Filled> {
        let (before, after) = self.node_racks.split_at(self.node_racks.len().div_ceil(2));
        before.iter().chain(&self.network_racks).chain(after)
    }

    pub fn racks_mut(&mut self) -> impl Iterator<Item = &mut Filled> {
        let middle = self.node_racks.len().div_ceil(2);
        let (before, after) = self.node_racks.split_at_mut(middle);
        before.iter_mut().chain(&mut self.network_racks).chain(after)
    }

    pub fn rack_count(&self) -> u32 {
        (self.node_racks.len() + self.network_racks.len()) as u32
    }

    pub fn phase(&self, equipment: &Equipment) -> Phase {
        self.racks().map(|rack| rack.phase(equipment)).min().unwrap_or(0)
    }

    fn add_beside_nodes(&mut self, near: usize, id: Id, item: &Item, hall: &Hall) -> bool {
        let roomy =
            self.node_racks.iter_mut().enumerate().filter(|(_, own)| own.has_room(item, hall));
        let nearest = roomy.min_by_key(|(place, _)| place.abs_diff(near));
        nearest.map(|(_, rack)| rack.add(id, item)).is_some()
    }

    fn add_to_network_rack(&mut self, id: Id, item: &Item, hall: &Hall) {
        if !self.network_racks.iter().any(|rack| rack.has_room(item, hall)) {
            self.network_racks.push(Filled::default());
        }
        let rack = self.network_racks.iter_mut().find(|rack| rack.has_room(item, hall));
        rack.expect("every item fits an empty rack").add(id, item);
    }
}

impl Packer {
    /// Places every item. `networks` starts with the compute fabric, and each item must fit a rack.
    pub fn new(
        equipment: &Equipment,
        networks: &[Wired],
        domain: Option<u32>,
        brief: &Brief,
    ) -> Self {
        let block = Block::first_of(&networks[0]);
        let nodes_per_rack = domain.unwrap_or_else(|| nodes_per_rack(&block, &networks[0], brief));
        let racks_per_block = block.nodes.div_ceil(nodes_per_rack);
        let racks_per_pod =
            FEWEST_NODE_RACKS.next_multiple_of(racks_per_block).min(MOST_NODE_RACKS);
        let mut packer = Self { pods: Vec::new(), hall: brief.hall, nodes_per_rack, racks_per_pod };
        packer.add_nodes(equipment);

        let mut is_placed: Vec<bool> = equipment
            .items
            .iter()
            .map(|item| matches!(item.kind, Kind::Node | Kind::RestOfRack))
            .collect();
        if brief.hall.leaves != LeafPlace::NetworkRow {
            for wired in networks {
                for (leaf, node) in homes(wired, equipment, brief.hall.leaves) {
                    packer.add_leaf(leaf, node, equipment);
                    is_placed[leaf as usize] = true;
                }
            }
        }
        let mut rest: Vec<Id> = (0..equipment.items.len() as Id).collect();
        rest.retain(|&id| !is_placed[id as usize]);
        rest.sort_by_cached_key(|&id| (equipment[id].phase, equipment[id].kind));
        packer.add_central(&rest, equipment);
        packer
    }

    /// Puts a small item wherever the pod has room.
    pub fn add_to_pod(&mut self, pod: usize, id: Id, equipment: &Equipment) {
        let (pod, item, hall) = (&mut self.pods[pod], &equipment[id], &self.hall);
        let has_room = pod.network_racks.iter().any(|rack| rack.has_room(item, hall));
        if has_room || !pod.add_beside_nodes(pod.node_racks.len() / 2, id, item, hall) {
            pod.add_to_network_rack(id, item, hall);
        }
    }

    fn add_nodes(&mut self, equipment: &Equipment) {
        let nodes: Vec<Id> = equipment.of_kind(Kind::Node).collect();
        let mut rests = equipment.of_kind(Kind::RestOfRack);
        for in_pod in nodes.chunks((self.nodes_per_rack * self.racks_per_pod) as usize) {
            let mut pod = Pod::default();
            for in_rack in in_pod.chunks(self.nodes_per_rack as usize) {
                let mut rack = Filled::default();
                for id in in_rack.iter().copied().chain(rests.next()) {
                    rack.add(id, &equipment[id]);
                }
                pod.node_racks.push(rack);
            }
            self.pods.push(pod);
        }
    }

    fn is_lab(&self) -> bool {
        self.pods.len() == 1 && self.pods[0].node_racks.len() <= LAB_RACKS
    }

    fn add_leaf(&mut self, leaf: Id, node: Id, equipment: &Equipment) {
        let (item, rack) = (&equipment[leaf], node / self.nodes_per_rack);
        let is_on_top = self.hall.leaves == LeafPlace::TopOfRack
            && item.kind == Kind::Switch(Network::Compute, Role::Leaf);
        let is_beside_nodes = is_on_top || self.is_lab();
        let pod = &mut self.pods[(rack / self.racks_per_pod) as usize];
        let near = (rack % self.racks_per_pod) as usize;
        if !(is_beside_nodes && pod.add_beside_nodes(near, leaf, item, &self.hall)) {
            pod.add_to_network_rack(leaf, item, &self.hall);
        }
    }

    /// A site of one pod has no network row, unless its leaves are to stand in one.
    fn add_central(&mut self, ids: &[Id], equipment: &Equipment) {
        let (hall, is_lab) = (self.hall, self.is_lab());
        if self.pods.len() == 1 && hall.leaves != LeafPlace::NetworkRow {
            for &id in ids {
                if !(is_lab && self.pods[0].add_beside_nodes(0, id, &equipment[id], &hall)) {
                    self.pods[0].add_to_network_rack(id, &equipment[id], &hall);
                }
            }
            return;
        }
        let mut pod = Pod::default();
        for &id in ids {
            let is_full = pod.network_racks.len() == RACKS_IN_CENTRAL_POD
                && !pod.network_racks.iter().any(|rack| rack.has_room(&equipment[id], &hall));
            if is_full {
                self.pods.push(std::mem::take(&mut pod));
            }
            pod.add_to_network_rack(id, &equipment[id], &hall);
        }
        self.pods.extend((!ids.is_empty()).then_some(pod));
    }
}

/// Refuses something that no rack can take.
pub fn check_fit(what: &str, (height, power): (u32, Watts), hall: &Hall) -> Result<(), Unmet> {
    if !at_most(power.0, hall.rack_power.0) {
        Err(Unmet::TooHot(what.to_owned(), power))
    } else if height > hall.rack_units {
        Err(Unmet::TooTall(what.to_owned(), height))
    } else {
        Ok(())
    }
}

/// The same for the first item of each kind.
pub fn check_all_fit(equipment: &Equipment, hall: &Hall) -> Result<(), Unmet> {
    for item in equipment.items.iter().filter(|item| item.number == 0) {
        check_fit(&item.name(), (item.height, item.power), hall)?;
    }
    Ok(())
}

/// The size of the compute fabric's usual block, over all its networks.
struct Block {
    nodes: u32,
    leaves: u32,
}

impl Block {
    fn first_of(compute: &Wired) -> Self {
        let graph = compute.graph();
        let is_in_it = |leaf: Device| graph.groups.seat(leaf).block == 0;
        let first_links = graph.host_links().iter().filter(|link| link.lower_port == 0);
        Self {
            nodes: first_links.filter(|link| is_in_it(link.upper)).count() as u32,
            leaves: graph.devices(Role::Leaf).filter(|&leaf| is_in_it(leaf)).count() as u32,
        }
    }
}

/// As many as fit, with their share of the leaves if those stand on top of them.
fn nodes_per_rack(block: &Block, compute: &Wired, Brief { node, hall, .. }: &Brief) -> u32 {
    let most =
        (round::floor(hall.rack_power / node.power) as u32).min(hall.rack_units / node.rack_units);
    if hall.leaves != LeafPlace::TopOfRack {
        return most;
    }
    let leaf = compute.parts.switch(Role::Leaf);
    let fits = |&nodes: &u32| {
        let leaves = (nodes * block.leaves).div_ceil(block.nodes);
        let power = node.power * f64::from(nodes) + leaf.most * f64::from(leaves);
        let splits_a_block = nodes > block.nodes && !nodes.is_multiple_of(block.nodes);
        nodes * node.rack_units + leaves * leaf.rack_units <= hall.rack_units
            && at_most(power.0, hall.rack_power.0)
            && !splits_a_block
    };
    (1..=most).rev().find(fits).unwrap_or(most)
}

/// Each leaf that serves nodes, and the node that it should stand near: the middle one, or on top
/// of the racks one of those spread along its block.
fn homes(wired: &Wired, equipment: &Equipment, place: LeafPlace) -> Vec<(Id, Id)> {
    let (graph, blocks) = (wired.graph(), wired.graph().groups.blocks());
    // For each block: its first and last nodes, and how many more links go to nodes than elsewhere.
    let mut spans = vec![(Id::MAX, 0, 0); blocks.len()];
    for link in graph.host_links() {
        let (first, last, lead) = &mut spans[graph.groups.seat(link.upper).block as usize];
        match wired.members[link.lower as usize].filter(|&id| equipment[id].kind == Kind::Node) {
            Some(node) => (*first, *last, *lead) = (node.min(*first), node.max(*last), *lead + 1),
            None if wired.network == Network::Compute => {}
            None => *lead -= 1,
        }
    }
    let is_spread = place == LeafPlace::TopOfRack && wired.network == Network::Compute;
    let mut homes = Vec::new();
    for (leaves, (first, last, _)) in
        blocks.iter().zip(spans.iter().copied()).filter(|(_, span)| span.2 > 0)
    {
        let (nodes, count) = (last - first + 1, leaves.len() as u32);
        for (&leaf, place) in leaves.iter().zip(0..) {
            let offset = if is_spread { nodes * (2 * place + 1) / (2 * count) } else { nodes / 2 };
            homes.push((wired.item(leaf), first + offset));
        }
    }
    if graph.groups.family == Family::DragonflyPlus {
        // A group's spines stand with its leaves. Each plane numbers its groups on from the last.
        for spine in graph.devices(Role::Spine) {
            let (first, last, lead) = spans[graph.groups.group(spine) as usize % spans.len()];
            homes.extend((lead > 0).then(|| (wired.item(spine), first.midpoint(last))));
        }
    }
    homes
}
