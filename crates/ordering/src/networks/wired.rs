//! One network of a site.

use fabricalc_cluster::parts::Parts;
use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::link::Link;
use fabricalc_fabric::phases::{Phase, Phased};
use fabricalc_model::units::Gbps;

use crate::equipment::{Equipment, Id, Kind, Network};

/// It stands at its last size.
#[derive(Clone, Debug)]
pub struct Wired {
    pub network: Network,
    pub phased: Phased,
    /// For each device of the graph, its item. A host with none has no links either: its ports on
    /// the leaves are kept free.
    pub members: Vec<Option<Id>>,
    pub parts: Parts,
    pub port_rate: Gbps,
    pub is_infiniband: bool,
}

impl Wired {
    pub fn graph(&self) -> &Graph {
        &self.phased.graph
    }

    pub fn item(&self, device: Device) -> Id {
        self.members[device as usize].expect("only a host without links has no item")
    }

    /// The items at a link's lower and upper ends.
    pub fn ends(&self, link: &Link) -> [Id; 2] {
        [self.item(link.lower), self.item(link.upper)]
    }

    pub fn switches_after(&self, phase: Phase, role: Role) -> u32 {
        let is_there = |&switch: &Device| self.phased.phases[switch as usize] <= phase;
        self.graph().devices(role).filter(is_there).count() as u32
    }

    /// The links that stand after a phase, each with its place in the graph.
    pub fn links_after(&self, phase: Phase) -> impl Iterator<Item = (usize, &Link)> {
        let links = self.graph().links.iter().enumerate();
        links.filter(move |(_, link)| self.phased.of_link(link) <= phase)
    }

    /// Makes an item of each switch. The hosts must have theirs.
    pub(crate) fn add_switches(&mut self, equipment: &mut Equipment) {
        for switch in self.phased.graph.switches() {
            let role = self.phased.graph.role(switch);
            let (part, phase) = (self.parts.switch(role), self.phased.phases[switch as usize]);
            let kind = Kind::Switch(self.network, role);
            self.members.push(Some(equipment.add(kind, phase, (part.rack_units, part.most))));
        }
    }
}
