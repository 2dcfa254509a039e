//! The traffic that was asked for, on any state of a cluster's fabric.

use fabricalc_fabric::gpus::Exchange;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::loads::Busiest;
use fabricalc_fabric::load::router::{Router, Spreading};
use fabricalc_fabric::patterns;
use fabricalc_model::placement::Mapping;
use fabricalc_model::training::Job;

use crate::training::traffic::{Seated, Seating};
use crate::wired::Cluster;

#[derive(Clone, Copy, Debug)]
pub enum Demand {
    Uniform,
    Permutation {
        seed: u32,
    },
    Ring {
        mapping: Mapping,
        seed: u32,
    },
    AllToAll,
    /// To the first endpoint.
    Incast {
        senders: u32,
        seed: u32,
    },
    /// Each group to the one this many further on.
    Shift(u32),
    Tornado,
    Training(Job, Seating),
}

impl Demand {
    pub fn on(&self, cluster: &Cluster, fabric: &LiveFabric) -> Exchange {
        let traffic = match *self {
            Self::Uniform => patterns::uniform(fabric),
            Self::Permutation { seed } => patterns::permutation(fabric, seed),
            Self::Shift(offset) => patterns::shift(fabric, &|_| offset as usize),
            Self::Tornado => patterns::tornado(fabric),
            Self::AllToAll => cluster.gpus(fabric).all_to_all(),
            Self::Incast { senders, seed } => patterns::incast(fabric, 0, senders as usize, seed),
            Self::Ring { mapping, seed } => return cluster.gpus(fabric).ring(mapping, seed),
            Self::Training(job, seating) => {
                return Seated::new(cluster, fabric, seating).whole_step(&job);
            }
        };
        Exchange { traffic, ..Exchange::default() }
    }

    pub fn spread_throughput(
        &self,
        cluster: &Cluster,
        router: &Router,
        spreading: Spreading,
    ) -> f64 {
        let loads = router.route(&self.on(cluster, router.fabric).traffic, spreading);
        self.throughput(cluster, loads.busiest(router.fabric))
    }

    /// With nothing on the fabric, either nothing limits the traffic or the failures have stopped
    /// it all.
    pub(crate) fn throughput(&self, cluster: &Cluster, busiest: Option<Busiest>) -> f64 {
        match busiest {
            Some(busiest) => busiest.throughput(),
            None if self.on(cluster, &LiveFabric::healthy(&cluster.graph)).traffic.is_empty() => {
                1.0
            }
            None => 0.0,
        }
    }
}
