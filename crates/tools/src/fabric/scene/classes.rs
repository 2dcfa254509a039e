//! What colours tell apart in a fabric: its planes, and its rails or its kinds of link.

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::link::{Link, LinkClass};
use fabricalc_figures::scene::model::{Classes, Classing};

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Plane,
    Rail,
    Axis,
    Reach,
}

pub struct Classifier<'a> {
    graph: &'a Graph,
    ways: Vec<Way>,
    /// For each switch that serves one rail alone, that rail.
    rails: Vec<Option<u16>>,
}

impl<'a> Classifier<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let own = match graph.groups.family {
            Family::Tree => (graph.groups.rails() > 1).then_some(Way::Rail),
            Family::Torus(_) => Some(Way::Axis),
            _ => Some(Way::Reach),
        };
        let ways = (graph.groups.planes > 1).then_some(Way::Plane).into_iter().chain(own).collect();
        let mut classifier = Self { graph, ways, rails: vec![None; graph.ports.len()] };
        let mut is_mixed = vec![false; graph.ports.len()];
        for role in [Role::Node, Role::Leaf, Role::Spine] {
            let lower = graph.devices(role);
            for link in graph.links.iter().filter(|link| lower.contains(&link.lower)) {
                let (rail, upper) = (classifier.rail(link), link.upper as usize);
                let known = &mut classifier.rails[upper];
                is_mixed[upper] |= rail.is_none() || known.is_some() && *known != rail;
                *known = if is_mixed[upper] { None } else { rail };
            }
        }
        classifier
    }

    pub fn classings(&self) -> Vec<Classing> {
        let groups = &self.graph.groups;
        let numbers = |count: u16| (0..count).map(|own| own.to_string()).collect();
        let classing = |way: &Way| {
            let (title, labels) = match way {
                Way::Plane => ("Plane", numbers(groups.planes)),
                Way::Rail => ("Rail", numbers(groups.rails())),
                Way::Axis => ("Axis", ["x", "y", "z"].map(String::from).into()),
                Way::Reach => ("Reach", ["local", "global"].map(String::from).into()),
            };
            Classing { title: title.into(), labels }
        };
        self.ways.iter().map(classing).collect()
    }

    pub fn of_device(&self, device: Device) -> Classes {
        self.each(|way| match way {
            Way::Plane if self.graph.role(device).is_switch() => {
                Some(self.graph.groups.plane(device))
            }
            Way::Rail => self.rails[device as usize],
            _ => None,
        })
    }

    /// Those that a port has in every node.
    pub fn of_port(&self, port: u16) -> Classes {
        self.each(|way| (way == Way::Rail).then(|| self.graph.groups.rail(port)))
    }

    pub fn of_link(&self, link: &Link) -> Classes {
        let (groups, class) = (&self.graph.groups, self.graph.type_of(link).class);
        self.each(|way| match (way, groups.family) {
            (Way::Plane, _) => Some(groups.plane(link.upper)),
            (Way::Rail, _) => self.rail(link),
            _ if class == LinkClass::EndpointLeaf => None,
            (_, Family::Torus(lattice)) => {
                let [a, b] = [link.lower, link.upper].map(|router| groups.place(router));
                let joins = |&axis: &usize| {
                    [true, false].iter().any(|&ahead| lattice.step(a, axis, ahead) == b)
                };
                lattice.axes().find(joins).map(|axis| axis as u16)
            }
            _ => Some((class == LinkClass::Global).into()),
        })
    }

    fn each(&self, class: impl Fn(Way) -> Option<u16>) -> Classes {
        [0, 1].map(|place| class(*self.ways.get(place)?))
    }

    /// That of what is below it.
    fn rail(&self, link: &Link) -> Option<u16> {
        match self.graph.role(link.lower) {
            Role::Node => Some(self.graph.groups.rail(link.lower_port)),
            _ => self.rails[link.lower as usize],
        }
    }
}
