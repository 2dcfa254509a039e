//! The load that traffic puts on each direction of each link.
//!
//! [`ideal`] spreads a pair's traffic over all its shortest paths; [`ecmp`] hashes flows onto single ones. Both work on
//! the classes of [`twins`], which makes them quick on a regular fabric and leaves them right on any other.

pub mod ecmp;
mod fair;
pub mod ideal;
pub mod twins;

use crate::graph::Graph;
use crate::live::LiveFabric;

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

#[derive(Clone, Copy, Debug, Default)]
pub struct Tier {
    pub live_links: usize,
    /// Over those links, of the mean of the two directions.
    pub summed_utilisation: f64,
    /// The first of the fullest, if any carries anything.
    pub busiest: Option<Busiest>,
}

/// Below this a load is rounding error, and within this factor two loads are equal.
const IDLE: f64 = 1e-9;
const SAME: f64 = 1.0 + 1e-9;

impl Loads {
    /// Of the link's fuller direction.
    pub fn utilisation(&self, graph: &Graph, link: usize) -> f64 {
        self.0[link][0].max(self.0[link][1]) / graph.capacity(link)
    }

    /// For the links below each tier of switches.
    pub fn by_tier(&self, fabric: &LiveFabric) -> [Tier; 3] {
        let (graph, mut tiers) = (fabric.graph, [Tier::default(); 3]);
        let mut start = 0;
        while let Some(first) = graph.links.get(start) {
            let switches = graph.devices(graph.role(first.upper));
            let length = graph.links[start..].iter().take_while(|link| switches.contains(&link.upper)).count();
            let (range, tier) = (start..start + length, &mut tiers[graph.tier_of_link(start)]);
            let (mut sum, mut bar) = (0.0, tier.busiest.map_or(IDLE, |busiest| busiest.utilisation * SAME));
            for (link, &load) in range.clone().zip(&self.0[range.clone()]) {
                let [up, down] =
                    if graph.link_gbps.is_empty() { load } else { load.map(|load| load / graph.capacity(link)) };
                sum += up + down;
                if up > bar || down > bar {
                    tier.busiest = Some(Busiest { link, is_up: up * SAME >= down, utilisation: up.max(down) });
                    bar = up.max(down) * SAME;
                }
            }
            tier.summed_utilisation += sum / 2.0;
            tier.live_links += fabric.damage.is_dead_link[range.clone()].iter().filter(|&&is_dead| !is_dead).count();
            start = range.end;
        }
        tiers
    }

    pub fn busiest(&self, fabric: &LiveFabric) -> Option<Busiest> {
        Tier::busiest_of(&self.by_tier(fabric))
    }
}

impl Tier {
    pub fn busiest_of(tiers: &[Self]) -> Option<Busiest> {
        tiers
            .iter()
            .filter_map(|tier| tier.busiest)
            .reduce(|a, b| if b.utilisation > a.utilisation * SAME { b } else { a })
    }
}

impl Busiest {
    /// The share of line rate at which this link is full, at most 1.
    pub fn throughput(self) -> f64 {
        if self.utilisation > SAME { 1.0 / self.utilisation } else { 1.0 }
    }
}
