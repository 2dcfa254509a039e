//! The time of one training step: each collective's uncontended time from the NCCL model, slowed by
//! what the load engine finds on the fabric.

use fabricalc_fabric::gpus::{Exchange, Gpus};
use fabricalc_fabric::link::LinkClass;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::ideal;
use fabricalc_fabric::load::loads::Busiest;
use fabricalc_fabric::load::twins::Twins;
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::Collective;
use fabricalc_model::training::{Dimension, Job, Peers, Stage};
use serde::{Serialize, Serializer};

use super::traffic;
use crate::hardware::Hardware;
use crate::wired::Cluster;

/// How well the software uses the hardware. These are the user's to give.
#[derive(Clone, Copy, Debug)]
pub struct Assumptions {
    /// The share of peak arithmetic reached while computing.
    pub utilisation: f64,
    /// The share of TP, CP, PP and EP communication that hides behind computing.
    pub overlap: f64,
    /// The same for the gradients' communication.
    pub dp_overlap: f64,
}

/// A cluster to time jobs on.
pub struct Bench<'a> {
    pub hardware: Hardware,
    assumptions: Assumptions,
    fabric: &'a LiveFabric<'a>,
    twins: Twins,
    gpus: Gpus<'a>,
}

#[derive(Serialize)]
pub struct Step {
    #[serde(skip)]
    pub seconds: f64,
    pub compute_s: f64,
    pub bubble_s: f64,
    pub exposed_s: f64,
    pub exposed_fraction: f64,
    pub stages: Vec<Timed>,
    #[serde(skip)]
    pub counts: Exchange,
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
    pub slowdown: f64,
    pub seconds: f64,
}

/// How far up some traffic goes, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    ScaleUp,
    Leaf,
    Spine,
    Core,
}

/// How the ranks that take part in a stage together lie on the fabric.
struct Lie {
    /// Scale-up domains under the most scattered set of them.
    domains: u32,
    tier: Tier,
    slowdown: f64,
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

    fn reached_by(class: LinkClass) -> Self {
        match class {
            LinkClass::EndpointLeaf | LinkClass::Local => Self::Leaf,
            LinkClass::LeafSpine => Self::Spine,
            LinkClass::SpineCore => Self::Core,
        }
    }
}

impl Serialize for Tier {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Lie {
    fn uncontended(domains: u32) -> Self {
        Self { domains, tier: Tier::ScaleUp, slowdown: 1.0 }
    }
}

impl Step {
    /// The highest tier that a dimension's traffic touches. `None` if it sends nothing.
    pub fn tier(&self, dimension: Dimension) -> Option<Tier> {
        self.along(dimension).map(|stage| stage.tier).max()
    }

    pub fn bytes_per_gpu(&self, dimension: Dimension) -> f64 {
        self.along(dimension).fold(0.0, |sum, stage| sum + stage.bytes_per_gpu)
    }

    fn along(&self, dimension: Dimension) -> impl Iterator<Item = &Timed> {
        self.stages.iter().filter(move |stage| stage.dimension == dimension)
    }
}

impl<'a> Bench<'a> {
    pub fn new(cluster: &Cluster, fabric: &'a LiveFabric<'a>, assumptions: Assumptions) -> Self {
        let (twins, gpus) = (Twins::new(fabric), cluster.gpus(fabric));
        Self { hardware: cluster.hardware, assumptions, fabric, twins, gpus }
    }

    pub fn step(&self, job: &Job) -> Step {
        let mut counts = Exchange::default();
        let step = self.time(job, |peers| self.lie(job, peers, &mut counts));
        Step { counts, ..step }
    }

    /// Without contention, and so without the load engine.
    pub fn estimate(&self, job: &Job) -> f64 {
        self.time(job, |peers| Lie::uncontended(self.domains(&job.first_group(peers)))).seconds
    }

    fn lie(&self, job: &Job, peers: Peers, counts: &mut Exchange) -> Lie {
        let exchange = traffic::of_peers(job, peers, &self.gpus);
        counts.count(&exchange);
        let mut domains = 1;
        job.each_group(peers, &mut |ranks| domains = self.domains(ranks).max(domains));
        if exchange.traffic.is_empty() {
            return Lie::uncontended(domains);
        }
        let classes =
            ideal::route(self.fabric, &self.twins, &exchange.traffic).by_class(self.fabric);
        let used = classes.iter().filter(|class| class.busiest.is_some());
        Lie {
            domains,
            tier: used.map(|class| Tier::reached_by(class.class)).max().unwrap_or(Tier::ScaleUp),
            slowdown: Busiest::of(&classes).map_or(1.0, |link| 1.0 / link.throughput()),
        }
    }

    fn domains(&self, ranks: &[u32]) -> u32 {
        ranks.chunk_by(|&a, &b| self.gpus.domain(a) == self.gpus.domain(b)).count() as u32
    }

    fn time(&self, job: &Job, mut lie_of: impl FnMut(Peers) -> Lie) -> Step {
        let mut stages = Vec::new();
        for alike in job.stages().chunk_by(|a, b| a.peers == b.peers) {
            let lie = lie_of(alike[0].peers);
            stages.extend(alike.iter().map(|stage| self.timed(job, stage, &lie)));
        }
        let Assumptions { utilisation, overlap, dp_overlap } = self.assumptions;
        let flops = self.hardware.gpu.flops() * utilisation;
        let compute_s = job.flops() / (job.ranks() as f64 * flops) * job.imbalance();
        let exposed = |is_gradients: bool, overlap: f64| {
            let these =
                stages.iter().filter(|stage| (stage.dimension == Dimension::Dp) == is_gradients);
            let seconds = these.fold(0.0, |sum, stage| sum + stage.seconds);
            // Nothing can hide behind more computing than there is.
            seconds - (overlap * seconds).min(compute_s)
        };
        let (in_pipeline, after) = (exposed(false, overlap), exposed(true, dp_overlap));
        let bubble_s = (compute_s + in_pipeline) * job.bubble_fraction();
        let exposed_s = in_pipeline + after;
        let seconds = compute_s + bubble_s + exposed_s;
        let exposed_fraction = exposed_s / seconds;
        Step {
            seconds,
            compute_s,
            bubble_s,
            exposed_s,
            exposed_fraction,
            stages,
            counts: Exchange::default(),
        }
    }

    fn timed(&self, job: &Job, stage: &Stage, lie: &Lie) -> Timed {
        let ranks = job.group_size(stage.peers);
        let (taking_part, domains) = if stage.collective == Collective::SendRecv {
            (2, lie.domains.min(2))
        } else {
            (ranks, lie.domains)
        };
        let communicator = self.hardware.communicator(domains, taking_part.div_ceil(domains));
        let one = communicator.predict(stage.collective, stage.bytes);
        let imbalance = if stage.dimension == Dimension::Pp { 1.0 } else { job.imbalance() };
        let uncontended_s = one.seconds * stage.per_step * imbalance;
        Timed {
            dimension: stage.dimension,
            collective: stage.collective.name(),
            ranks,
            bytes_per_gpu: stage.sent * stage.per_step,
            tier: lie.tier,
            algorithm: one.algorithm,
            uncontended_s,
            slowdown: lie.slowdown,
            seconds: uncontended_s * lie.slowdown,
        }
    }
}
