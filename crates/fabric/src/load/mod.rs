//! The load that traffic puts on each direction of each link.
//!
//! [`ideal`] spreads a pair's traffic over all its shortest paths; [`ecmp`] hashes flows onto single ones. Both work on
//! the classes of [`twins`], which makes them quick on a regular fabric and leaves them right on any other.

pub mod ecmp;
mod fair;
pub mod ideal;
pub mod twins;

use crate::graph::Graph;

/// Amounts are in line rates: 1 fills a link of the graph's port rate. Only endpoints that can reach each other take part.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    pub flows: Vec<Flow>,
    pub meshes: Vec<Mesh>,
}

#[derive(Clone, Copy, Debug)]
pub struct Flow {
    pub from: u32,
    pub to: u32,
    pub amount: f64,
}

/// Every member sends `each` to every member outside its own circle.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// Endpoints, with the circle of each. The members of a circle are neighbours here.
    pub members: Vec<(u32, u32)>,
    pub each: f64,
}

impl Mesh {
    /// One in which the busiest member sends `amount` in all. `None` if nobody has anyone to send to.
    pub fn new(members: Vec<(u32, u32)>, amount: f64) -> Option<Self> {
        let mut mesh = Self { members, each: 0.0 };
        let others = mesh.members.len() - mesh.circles().map(<[_]>::len).min()?;
        mesh.each = amount / others as f64;
        (others > 0).then_some(mesh)
    }

    pub fn circles(&self) -> impl Iterator<Item = &[(u32, u32)]> {
        self.members.chunk_by(|a, b| a.1 == b.1)
    }
}

impl Traffic {
    pub fn is_empty(&self) -> bool {
        self.flows.is_empty() && self.meshes.is_empty()
    }

    pub fn add(&mut self, other: &Self, scale: f64) {
        self.flows.extend(other.flows.iter().map(|flow| Flow { amount: flow.amount * scale, ..*flow }));
        self.meshes.extend(other.meshes.iter().map(|mesh| Mesh { each: mesh.each * scale, ..mesh.clone() }));
    }
}

/// For each link, its load upwards and then downwards, in line rates.
#[derive(Clone, Debug)]
pub struct Loads(pub Vec<[f64; 2]>);

/// One direction of a link, and how full it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Busiest {
    pub link: usize,
    pub is_up: bool,
    pub utilisation: f64,
}

/// Below this, a load is rounding error.
const IDLE: f64 = 1e-12;

impl Loads {
    /// Of the link's fuller direction.
    pub fn utilisation(&self, graph: &Graph, link: usize) -> f64 {
        self.0[link][0].max(self.0[link][1]) / graph.capacity(link)
    }

    /// The first of the fullest links below each tier of switches, where it carries anything.
    pub fn busiest_by_tier(&self, graph: &Graph) -> [Option<Busiest>; 3] {
        let (mut busiest, mut highest) = ([None; 3], [IDLE; 3]);
        let mut lowest_bar = IDLE;
        for (link, &[up, down]) in self.0.iter().enumerate() {
            let utilisation = self.utilisation(graph, link);
            if utilisation > lowest_bar {
                let tier = graph.tier_of_link(link);
                if utilisation > highest[tier] {
                    busiest[tier] = Some(Busiest { link, is_up: up >= down * (1.0 - 1e-9), utilisation });
                    highest[tier] = utilisation * (1.0 + 1e-9);
                    lowest_bar = highest.iter().copied().fold(f64::MAX, f64::min);
                }
            }
        }
        busiest
    }

    pub fn busiest(&self, graph: &Graph) -> Option<Busiest> {
        self.busiest_by_tier(graph)
            .into_iter()
            .flatten()
            .reduce(|a, b| if b.utilisation > a.utilisation * (1.0 + 1e-9) { b } else { a })
    }
}

impl Busiest {
    /// The share of line rate at which this link is full, at most 1.
    pub fn throughput(self) -> f64 {
        if self.utilisation > 1.0 + 1e-9 { 1.0 / self.utilisation } else { 1.0 }
    }
}
