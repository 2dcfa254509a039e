//! Where the time of one training step goes.

use fabricalc_fabric::gpus::Exchange;
use fabricalc_fabric::link::LinkClass;
use fabricalc_model::training::{Computing, Dimension};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub struct Step {
    #[serde(skip)]
    pub seconds: f64,
    pub compute_s: f64,
    pub bubble_s: f64,
    pub exposed_s: f64,
    pub exposed_fraction: f64,
    pub computing: Computing,
    /// For each dimension that sends anything.
    pub traffic: Vec<Overlap>,
    pub stages: Vec<Timed>,
    #[serde(skip)]
    pub counts: Exchange,
}

/// One dimension's communication, parted by whether the GPUs compute meanwhile.
#[derive(Clone, Copy, Serialize)]
pub struct Overlap {
    pub dimension: Dimension,
    pub hidden_s: f64,
    pub exposed_s: f64,
}

#[derive(Serialize)]
pub struct Timed {
    pub dimension: Dimension,
    pub collective: &'static str,
    pub ranks: u32,
    pub bytes_per_gpu: f64,
    /// The highest that it touches.
    pub tier: Tier,
    pub algorithm: &'static str,
    /// For all of them in a step, as are the others.
    pub uncontended_s: f64,
    /// How many times over the fullest link is asked for.
    pub slowdown: f64,
    pub seconds: f64,
    /// The ranks that its most thinly held scale-up domain has, and that the average one has.
    #[serde(skip)]
    pub thinnest: [u32; 2],
}

/// How far up some traffic goes, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    ScaleUp,
    Leaf,
    Spine,
    Core,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Self::ScaleUp => "scale-up",
            Self::Leaf => "leaf",
            Self::Spine => "spine",
            Self::Core => "core",
        }
    }

    pub(super) fn reached_by(class: LinkClass) -> Self {
        match class {
            LinkClass::EndpointLeaf | LinkClass::Local => Self::Leaf,
            LinkClass::LeafSpine => Self::Spine,
            LinkClass::SpineCore | LinkClass::Global => Self::Core,
        }
    }
}

impl Serialize for Tier {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Step {
    /// The highest tier that a dimension's traffic touches. `None` if it sends nothing.
    pub fn tier(&self, dimension: Dimension) -> Option<Tier> {
        let own = self.stages.iter().filter(|stage| stage.dimension == dimension);
        own.map(|stage| stage.tier).max()
    }
}
