//! What endpoints send. An amount is a share of the sender's own link rate.

/// Only endpoints that can reach each other take part.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    pub flows: Vec<Flow>,
    pub meshes: Vec<Mesh>,
    pub sprays: Vec<Spray>,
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

/// Each of some endpoints spreads `amount` equally over some others.
#[derive(Clone, Debug)]
pub struct Spray {
    pub from: Vec<u32>,
    pub to: Vec<u32>,
    pub amount: f64,
}

impl Mesh {
    /// One in which the busiest member sends `amount` in all. `None` if nobody has anyone to send
    /// to.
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
        self.flows.is_empty() && self.meshes.is_empty() && self.sprays.is_empty()
    }

    pub fn add(&mut self, other: &Self, scale: f64) {
        self.flows
            .extend(other.flows.iter().map(|flow| Flow { amount: flow.amount * scale, ..*flow }));
        self.meshes.extend(
            other.meshes.iter().map(|mesh| Mesh { each: mesh.each * scale, ..mesh.clone() }),
        );
        let scaled = |spray: &Spray| Spray { amount: spray.amount * scale, ..spray.clone() };
        self.sprays.extend(other.sprays.iter().map(scaled));
    }
}
