//! ECMP as a distribution over seeds.

use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::ecmp::Hashing;
use fabricalc_fabric::load::loads::{Busiest, Loads};
use fabricalc_fabric::load::traffic::Traffic;
use fabricalc_fabric::load::twins::Twins;
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};
use serde::Serialize;

use crate::routing::Ecmp;
use crate::training::traffic::Code::Sampled;

codes!(
    pub enum Code {
        /// Fewer hashings were tried than were asked for, to answer in good time.
        FewerSeeds = "fewer-seeds",
    }
);

/// Flows over all the seeds, past which fewer seeds are tried.
const FLOW_BUDGET: usize = 600_000;
/// With more flows than this, the fullest link of one hashing is much like that of another.
const ENOUGH_FLOWS: usize = 100_000;
/// The most flows in one seed.
const MOST_FLOWS: usize = 1 << 22;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "makes {} flows, more than the limit of {}",
    show::count(*.0 as u64), show::count(*.1 as u64)
)]
pub struct TooManyFlows(usize, usize);

impl TooManyFlows {
    pub fn check(flows: usize, most: usize) -> Result<(), Self> {
        if flows > most { Err(Self(flows, most)) } else { Ok(()) }
    }
}

#[derive(Serialize)]
pub struct Hashed {
    pub flows: usize,
    /// In rising order of throughput. The other figures of the load are those of the median one.
    pub seeds: Vec<Seeded>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Seeded {
    pub seed: u32,
    pub throughput_fraction: f64,
    /// What max-min fair rates deliver in all, where the first figure is that of the slowest flow.
    pub fair_fraction: f64,
}

impl Hashed {
    /// Also gives the median seed's loads.
    pub(super) fn new(
        fabric: &LiveFabric,
        twins: &Twins,
        traffic: &Traffic,
        ecmp: Ecmp,
        progress: &dyn Fn(f64),
        findings: &mut Findings,
    ) -> Result<(Self, Loads), TooManyFlows> {
        let hashing = Hashing::new(fabric, twins, traffic, ecmp.flows_per_pair, ecmp.first_seed);
        let flows = hashing.flows();
        TooManyFlows::check(flows, MOST_FLOWS)?;
        let most = if flows > ENOUGH_FLOWS { 1 } else { FLOW_BUDGET / flows.max(1) };
        let count = ecmp.seeds.min(most as u32);
        if count < ecmp.seeds {
            let (flows, hashings) = (show::count(flows as u64), show::counted(count, "hashing"));
            findings.info(
                Code::FewerSeeds,
                format!("With {flows} flows, only {hashings} could be tried in good time."),
            );
        }
        if let Some(partners) = hashing.sampled_partners {
            let message = format!(
                "There are too many pairs to hash them all, so each endpoint has {}. Fewer flows \
                 collide more: this errs low.",
                show::counted(partners as u64, "random partner")
            );
            findings.info(Sampled, message);
        }
        let (mut seeds, mut last) = (Vec::new(), None);
        for done in 0..count {
            progress(f64::from(done) / f64::from(count));
            let seed = ecmp.first_seed.wrapping_add(done);
            let routed = hashing.route(seed);
            let throughput_fraction = routed.loads.busiest(fabric).map_or(1.0, Busiest::throughput);
            seeds.push(Seeded {
                seed,
                throughput_fraction,
                fair_fraction: routed.fair_share(fabric.graph),
            });
            last = Some((seed, routed.loads));
        }
        seeds.sort_by(|a, b| a.throughput_fraction.total_cmp(&b.throughput_fraction));
        let hashed = Self { flows, seeds };
        let median = hashed.median().seed;
        let loads =
            last.filter(|own| own.0 == median).map_or_else(|| hashing.loads(median), |own| own.1);
        Ok((hashed, loads))
    }

    pub fn median(&self) -> Seeded {
        self.seeds[(self.seeds.len() - 1) / 2]
    }
}
