//! ECMP as a distribution over seeds.

use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::ecmp::Hashing;
use fabricalc_fabric::load::twins::Twins;
use fabricalc_fabric::load::{Busiest, Loads, Traffic};
use fabricalc_model::{order, show};
use serde::Serialize;

use super::Input;
use crate::report::Refusal;
use crate::tool::Job;

/// Flows over all the seeds, past which fewer seeds are tried; and the most in one.
const FLOW_BUDGET: usize = 600_000;
const MOST_FLOWS: usize = 1 << 22;

#[derive(Serialize)]
pub struct Hashed {
    pub flows: usize,
    /// In rising order of throughput. The report's other figures are those of the median one.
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
    pub fn new(
        network: &LiveFabric,
        twins: &Twins,
        traffic: &Traffic,
        input: &Input,
        job: &mut Job,
    ) -> Result<(Self, Loads), Refusal> {
        let hashing = Hashing::new(network, twins, traffic, input.flows_per_pair, input.seed);
        let flows = hashing.flows();
        if flows > MOST_FLOWS {
            let message = format!(
                "{} makes {} flows, more than the limit of {}",
                input.flows_per_pair,
                show::count(flows as u64),
                show::count(MOST_FLOWS as u64)
            );
            return Err(Refusal::of("flows-per-pair", message).try_setting("routing", "ideal"));
        }
        let count = input.seeds.min((FLOW_BUDGET / flows.max(1)).max(1) as u32);
        if count < input.seeds {
            job.info(
                "fewer-seeds",
                format!(
                    "With {} flows, only {} could be tried in good time.",
                    show::count(flows as u64),
                    show::counted(count, "hashing")
                ),
            );
        }
        if let Some(partners) = hashing.sampled_partners {
            let partners = show::counted(partners as u64, "random partner");
            job.info("sampled", format!("There are too many pairs to hash them all, so each endpoint has {partners}. Fewer flows collide more: this errs low."));
        }
        let seeded = |i: u32| {
            (job.progress)(f64::from(i) / f64::from(count));
            let seed = input.seed.wrapping_add(i);
            let routed = hashing.route(seed);
            let throughput_fraction = routed.loads.busiest(network).map_or(1.0, Busiest::throughput);
            Seeded { seed, throughput_fraction, fair_fraction: routed.fair_share(network.graph) }
        };
        let hashed =
            Self { flows, seeds: order::by((0..count).map(seeded).collect(), |seeded| seeded.throughput_fraction) };
        let loads = hashing.route(hashed.median().seed).loads;
        Ok((hashed, loads))
    }

    pub fn median(&self) -> Seeded {
        self.seeds[(self.seeds.len() - 1) / 2]
    }
}
