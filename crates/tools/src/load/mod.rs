//! `load`: what a pattern of traffic gets from the fabric, which link limits it, and what failures cost.

mod failures;
mod hashing;
mod view;

use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::twins::Twins;
use fabricalc_fabric::load::{self, Busiest, Loads, Traffic, ideal};
use fabricalc_fabric::patterns::{self, Exchange};
use fabricalc_model::placement::Mapping;
use fabricalc_model::{show, training};
use serde::Serialize;

use self::failures::WorstFailure;
use self::hashing::Hashed;
use crate::fabric::FabricInput;
use crate::fabric::subject::{CAPTURE, FailInput, Subject};
use crate::field::{Accepts, Field, Place};
use crate::inputs::{Choice, Inputs};
use crate::report::{Basis, Refusal};
use crate::tool::{About, Fold, Job, Question, Tool};
use crate::train::job::JobInput;
use crate::train::traffic;
use crate::view::View;

const DETAILS: &str = "Pattern and hashing";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Uniform,
    Permutation,
    Ring,
    AllToAll,
    Incast,
    Train,
}

choices!(Pattern {
    Uniform: "uniform" "Uniform",
    Permutation: "permutation" "Permutation",
    Ring: "ring" "Ring",
    AllToAll: "all-to-all" "All-to-all among GPUs",
    Incast: "incast" "Incast",
    Train: "train" "The training job",
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Routing {
    Ideal,
    Ecmp,
}

choices!(Routing {
    Ideal: "ideal" "Ideal spreading",
    Ecmp: "ecmp" "ECMP hashing",
});

inputs! {
    pub struct Input {
        ..fabric: FabricInput,
        ..fail: FailInput,
        ..job: JobInput,
        /// Who sends to whom. Uniform: every endpoint equally to every other that it can reach.
        pattern: Pattern = Field::new("Traffic", Accepts::Choice(Pattern::OPTIONS), "uniform"),
        /// Ideal spreads a pair over all its shortest paths; ECMP hashes each flow onto one.
        routing: Routing = Field::new("Routing", Accepts::Choice(Routing::OPTIONS), "ideal"),
        /// Where the ranks of the ring sit.
        mapping: Mapping = Field::new("Ring mapping", Accepts::Choice(Mapping::OPTIONS), "block").under(DETAILS),
        /// Endpoints that send to node0:0 in an incast.
        senders: u32 = Field::count("Incast senders", 1, 1 << 20, "32").under(DETAILS),
        /// Flows (queue pairs) between two endpoints, each hashed on its own.
        flows_per_pair: u32 = Field::count("Flows per pair", 1, 64, "1").under(DETAILS),
        /// Seeds the random patterns, and the first hashing.
        seed: u32 = Field::seed("1").under(DETAILS),
        /// How many hashings to try; fewer are tried on a large fabric.
        seeds: u32 = Field::count("Hashings", 1, 64, "9").under(DETAILS),
        /// Also try single failures, and rank the worst.
        worst_failures: bool = Field::new("Rank them", Accepts::Flag, "off").at(Place::Figure),
        /// The plane or rail to draw, by a leaf in it; by default the bottleneck's.
        show: Option<String> = Field::new("Draw the network of", Accepts::Text, "auto").optional().at(Place::Figure),
    }
}

#[derive(Serialize)]
pub struct Load {
    throughput_fraction: f64,
    ideal_throughput_fraction: f64,
    disconnected_endpoints: u32,
    bottleneck: Option<Bottleneck>,
    tiers: Vec<Tier>,
    ecmp: Option<Hashed>,
    worst_failures: Option<Vec<WorstFailure>>,
    #[serde(skip)]
    subject: Subject,
    #[serde(skip)]
    loads: Loads,
    #[serde(skip)]
    training: Option<training::Job>,
}

#[derive(Serialize)]
struct Bottleneck {
    from: String,
    to: String,
    /// As `fail` takes it.
    link: String,
    tier: &'static str,
    utilisation: f64,
    #[serde(skip)]
    index: usize,
}

/// Utilisation with every sender at line rate, so above 1 where that is more than a link can carry.
#[derive(Serialize)]
struct Tier {
    tier: &'static str,
    mean_utilisation: f64,
    max_utilisation: f64,
}

const TIERS: [&str; 3] = ["endpoint_leaf", "leaf_spine", "spine_core"];

/// The traffic that was asked for, on any state of the fabric.
struct Offer<'a> {
    input: &'a Input,
    subject: &'a Subject,
    training: Option<training::Job>,
}

impl Offer<'_> {
    fn on(&self, network: &LiveFabric) -> Exchange {
        let (seed, gpus) = (self.input.seed, || self.subject.gpus(network));
        let plain = |traffic: Traffic| Exchange { traffic, ..Exchange::default() };
        match (self.input.pattern, &self.training) {
            (_, Some(job)) => traffic::of_step(job, &gpus()),
            (Pattern::Permutation, _) => plain(patterns::permutation(network, seed)),
            (Pattern::Ring, _) => gpus().ring(self.input.mapping, seed),
            (Pattern::AllToAll, _) => plain(gpus().all_to_all()),
            (Pattern::Incast, _) => plain(patterns::incast(network, 0, self.input.senders as usize, seed)),
            _ => plain(patterns::uniform(network)),
        }
    }

    fn ideal_throughput(&self, network: &LiveFabric) -> f64 {
        let loads = ideal::route(network, &Twins::new(network), &self.on(network).traffic);
        self.throughput(loads.busiest(network))
    }

    /// With nothing on the fabric, either nothing limits the traffic or the failures have stopped it all.
    fn throughput(&self, busiest: Option<Busiest>) -> f64 {
        busiest.map_or_else(
            || f64::from(self.on(&LiveFabric::healthy(&self.subject.graph)).traffic.is_empty()),
            Busiest::throughput,
        )
    }
}

impl Tool for Load {
    type Input = Input;

    const ABOUT: About = About {
        name: "load",
        title: "Load and failures",
        question: Question::Predict,
        summary: "Which link limits the traffic, and what if a part dies?",
        examples: &["--fail spine0 --worst-failures", "--pattern permutation --routing ecmp --flows-per-pair 16"],
        files: Some(CAPTURE),
    };
    const FOLDS: &[Fold] = &[("Fabric", FabricInput::fields), ("Training job", JobInput::fields)];

    fn run(input: &Input, job: &mut Job) -> Result<Self, Refusal> {
        let subject = Subject::new(&input.fabric, &input.fail, job)?;
        let network = subject.network();
        let training = (input.pattern == Pattern::Train)
            .then(|| input.job.job(subject.gpus(&network).count(), job))
            .transpose()?;
        let offer = Offer { input, subject: &subject, training };
        let (exchange, twins) = (offer.on(&network), Twins::new(&network));
        let mut loads = ideal::route(&network, &twins, &exchange.traffic);
        let mut tiers = loads.by_tier(&network);
        let ideal_throughput_fraction = offer.throughput(load::Tier::busiest_of(&tiers));
        let mut ecmp = None;
        if input.routing == Routing::Ecmp && load::Tier::busiest_of(&tiers).is_some() {
            let hashed;
            (hashed, loads) = Hashed::new(&network, &twins, &exchange.traffic, input, job)?;
            (tiers, ecmp) = (loads.by_tier(&network), Some(hashed));
        }
        let (busiest, disconnected_endpoints) = (load::Tier::busiest_of(&tiers), network.stranded());
        note(&exchange, disconnected_endpoints, job);
        Ok(Self {
            throughput_fraction: offer.throughput(busiest),
            ideal_throughput_fraction,
            disconnected_endpoints,
            bottleneck: busiest.map(|busiest| Bottleneck::new(&subject, busiest)),
            tiers: TIERS.into_iter().zip(&tiers).filter_map(Tier::new).collect(),
            ecmp,
            worst_failures: input.worst_failures.then(|| failures::rank(&offer, &network, &twins, &loads, job)),
            loads,
            training,
            subject,
        })
    }

    fn basis(&self, path: &str) -> Basis {
        Basis::modelled_if(path != "disconnected_endpoints")
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(self, input, view);
    }

    fn is_slow(input: &Input) -> bool {
        input.fabric.links() > 20_000 || input.routing == Routing::Ecmp || input.worst_failures
    }
}

fn note(exchange: &Exchange, stranded: u32, job: &mut Job) {
    if stranded > 0 {
        job.warn(
            "stranded",
            format!("The failures strand {}. Throughput is that of the others.", show::counted(stranded, "endpoint")),
        );
    }
    if exchange.lost > 0 {
        job.warn(
            "cut-transfers",
            format!("The failures cut {}, so this job would stop.", show::counted(exchange.lost, "transfer")),
        );
    }
    if exchange.traffic.is_empty() {
        job.info("no-traffic", "None of this traffic crosses the fabric.".into());
    }
    traffic::note(exchange, job);
}

impl Bottleneck {
    fn new(subject: &Subject, Busiest { link, is_up, utilisation }: Busiest) -> Self {
        let graph = &subject.graph;
        let [lower, upper] =
            [graph.links[link].lower, graph.links[link].upper].map(|device| graph.name(device).to_string());
        let (from, to) = if is_up { (lower, upper) } else { (upper, lower) };
        Self {
            from,
            to,
            link: subject.link_name(link),
            tier: TIERS[graph.tier_of_link(link)],
            utilisation,
            index: link,
        }
    }
}

impl Tier {
    fn new((tier, found): (&'static str, &load::Tier)) -> Option<Self> {
        // Sums of many shares leave a trace of rounding error.
        let tidy = |utilisation: f64| (utilisation.max(0.0) * 1e9).round() / 1e9;
        let (mean, max) =
            (found.summed_utilisation / found.live_links as f64, found.busiest.map_or(0.0, |link| link.utilisation));
        (found.live_links > 0).then(|| Self { tier, mean_utilisation: tidy(mean), max_utilisation: tidy(max) })
    }
}
