//! A cluster to time jobs on. The load engine finds how far each kind of traffic is held up.

use fabricalc_fabric::gpus::Exchange;
use fabricalc_fabric::link::LinkClass;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::ecmp::Hashing;
use fabricalc_fabric::load::loads::Busiest;
use fabricalc_fabric::load::router::{Router, Spreading};
use fabricalc_fabric::load::traffic::Traffic;
use fabricalc_model::training::{Job, Peers};

use super::step::{Step, Tier};
use super::timing::{Assumptions, Lie, Timer};
use super::traffic::{Seated, Seating};
use crate::routing::{Ecmp, Routing};
use crate::wired::Cluster;

/// Flows over all the hashings of one kind of traffic. With more, one hashing is much like another.
const FLOW_BUDGET: usize = 30_000;

/// Hashing a flow takes about as long as routing this many links ideally.
const FLOW_EFFORT: usize = 4;

/// Routing a link of a fat-tree takes about this many of a [`Router::effort`]'s steps.
const STEPS_IN_LINK: usize = 16;

/// The most flows of one kind of traffic that are hashed.
pub const MOST_FLOWS: usize = 1 << 19;

/// How a job meets the fabric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    pub routing: Routing,
    pub seating: Seating,
}

pub struct Bench<'a> {
    pub timer: Timer,
    pub conditions: Conditions,
    pub router: Router<'a>,
    cluster: &'a Cluster,
    fabric: &'a LiveFabric<'a>,
}

/// What one kind of traffic meets.
struct Passage {
    tier: Tier,
    slowdown: f64,
    exchange: Exchange,
}

impl<'a> Bench<'a> {
    pub fn new(
        cluster: &'a Cluster,
        fabric: &'a LiveFabric<'a>,
        assumptions: Assumptions,
        conditions: Conditions,
    ) -> Self {
        let timer = Timer { hardware: cluster.hardware, assumptions };
        Self { timer, conditions, cluster, fabric, router: Router::new(fabric) }
    }

    pub fn step(&self, job: &Job) -> Step {
        self.step_under(job, self.conditions)
    }

    pub fn step_under(&self, job: &Job, Conditions { routing, seating }: Conditions) -> Step {
        let seated = |seating| Seated::new(self.cluster, self.fabric, seating);
        let direct = seated(Seating { relays: false, ..seating });
        let (mut relayed, mut counts) = (None, Exchange::default());
        let step = self.timer.step(job, &mut |peers| {
            let mut passage = self.passage(direct.exchange(job, peers), routing);
            // A relay costs a hop inside the node, so it is taken only where it gains something.
            if seating.relays
                && passage.slowdown > 1.0
                && direct.gpus.crosses_rails(&passage.exchange.traffic)
            {
                let exchange = relayed.get_or_insert_with(|| seated(seating)).exchange(job, peers);
                if exchange.relayed > passage.exchange.relayed && exchange.lost == 0 {
                    let other = self.passage(exchange, routing);
                    if other.slowdown < passage.slowdown {
                        passage = other;
                    }
                }
            }
            counts.count(&passage.exchange);
            Lie { tier: passage.tier, slowdown: passage.slowdown, ..self.worst_lie(job, peers) }
        });
        if counts.lost == 0 {
            counts.lost = direct.dead_ranks(job);
        }
        Step { counts, ..step }
    }

    /// The step if no link were ever full.
    pub fn uncontended_s(&self, job: &Job) -> f64 {
        self.timer.step(job, &mut |peers| self.worst_lie(job, peers)).seconds
    }

    /// How long the engine takes over a step, in links that it routes ideally.
    pub fn effort(&self, routing: Routing) -> usize {
        let graph = &self.cluster.graph;
        let senders = graph.endpoints().len().max(self.cluster.hardware.gpus() as usize);
        let links =
            graph.links.len().max(self.router.effort(routing.spreading()) as usize / STEPS_IN_LINK);
        match routing {
            Routing::Ecmp(ecmp) => links + FLOW_EFFORT * senders * ecmp.flows_per_pair as usize,
            Routing::Spread(_) => links.max(senders),
        }
    }

    /// A step waits for its slowest group.
    pub(crate) fn worst_lie(&self, job: &Job, peers: Peers) -> Lie {
        let per_domain = self.cluster.hardware.gpus_per_domain();
        let mut worst = Lie::alone(&job.first_group(peers), per_domain);
        job.each_group(peers, &mut |ranks| {
            let own = Lie::alone(ranks, per_domain);
            worst.domains = worst.domains.max(own.domains);
            worst.thinnest = worst.thinnest.min(own.thinnest);
        });
        worst
    }

    fn passage(&self, exchange: Exchange, routing: Routing) -> Passage {
        if exchange.traffic.is_empty() {
            return Passage { tier: Tier::ScaleUp, slowdown: 1.0, exchange };
        }
        // Where flows are hashed, this only shows how far they go, and any direct routing does that.
        let spreading = match routing {
            Routing::Spread(spreading) => spreading,
            Routing::Ecmp(_) => Spreading::DimensionOrder,
        };
        let loads = self.router.route(&exchange.traffic, spreading);
        let classes = loads.by_class(self.fabric);
        let used = classes.iter().filter(|class| class.busiest.is_some());
        let has_choices = used.clone().any(|class| class.class != LinkClass::EndpointLeaf);
        let tier = used.map(|class| Tier::reached_by(class.class)).max().unwrap_or(Tier::ScaleUp);
        let slowdown = match routing {
            Routing::Ecmp(ecmp) if has_choices => self.hashed(&exchange.traffic, ecmp),
            _ => slowdown(Busiest::of(&classes)),
        };
        Passage { tier, slowdown, exchange }
    }

    /// The slowdown under the median hashing.
    fn hashed(&self, traffic: &Traffic, Ecmp { flows_per_pair, first_seed, seeds }: Ecmp) -> f64 {
        let hashing =
            Hashing::new(self.fabric, self.router.twins(), traffic, flows_per_pair, first_seed);
        let seeds = seeds.min((FLOW_BUDGET / hashing.flows().max(1)).max(1) as u32);
        let mut slowdowns = Vec::new();
        for turn in 0..seeds {
            let loads = hashing.loads(first_seed.wrapping_add(turn));
            slowdowns.push(slowdown(loads.busiest(self.fabric)));
        }
        slowdowns.sort_unstable_by(f64::total_cmp);
        slowdowns[slowdowns.len() / 2]
    }
}

fn slowdown(busiest: Option<Busiest>) -> f64 {
    busiest.map_or(1.0, |link| 1.0 / link.throughput())
}
