//! A demand, routed: its throughput and the link that limits it.

use fabricalc_fabric::failure::Failure;
use fabricalc_fabric::gpus::Exchange;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::link::LinkClass;

use fabricalc_fabric::load::loads::{Busiest, ClassLoad, Loads};
use fabricalc_fabric::load::router::{Router, Spreading};
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};
use serde::Serialize;

use super::demand::Demand;
use super::failures::traffic_left;
use super::hashing::{Hashed, TooManyFlows};
use crate::routing::Routing;
use crate::training::traffic;
use crate::wired::Cluster;

codes!(
    pub enum Code {
        /// The failures cut some endpoints off from the rest.
        Stranded = "stranded",
        /// The failures cut transfers of the job, which would stop.
        CutTransfers = "cut-transfers",
        /// None of the traffic crosses the fabric.
        NoTraffic = "no-traffic",
    }
);

/// The [`Router::effort`] that a figure which was not asked for may take.
const SPARE_EFFORT: f64 = 5e7;

pub struct Outcome {
    /// The share of what the senders offer at which the busiest link is full.
    pub throughput: f64,
    /// Over all shortest paths. `None` where another routing was asked for, and this would be slow.
    pub ideal_throughput: Option<f64>,
    pub stranded: u32,
    /// Transfers of a ring or a training job that the failures cut. Any one stops the job.
    pub cut_transfers: u64,
    /// The throughput over all the endpoints, stranded or not, and nothing if the job stops.
    pub traffic_left: f64,
    pub bottleneck: Option<Bottleneck>,
    pub classes: Vec<ClassUtilisation>,
    pub hashed: Option<Hashed>,
    pub loads: Loads,
}

#[derive(Serialize)]
pub struct Bottleneck {
    pub from: String,
    pub to: String,
    /// As a failure names it.
    pub link: String,
    #[serde(rename = "tier")]
    pub class: LinkClass,
    pub utilisation: f64,
    #[serde(skip)]
    pub index: usize,
}

/// With every sender at line rate, so above 1 where that is more than a link can carry.
#[derive(Serialize)]
pub struct ClassUtilisation {
    #[serde(rename = "tier")]
    pub class: LinkClass,
    pub mean_utilisation: f64,
    pub max_utilisation: f64,
}

impl Outcome {
    pub fn new(
        cluster: &Cluster,
        router: &Router,
        demand: &Demand,
        routing: Routing,
        progress: &dyn Fn(f64),
        findings: &mut Findings,
    ) -> Result<Self, TooManyFlows> {
        let (fabric, spreading) = (router.fabric, routing.spreading());
        let exchange = demand.on(cluster, fabric);
        let mut loads = router.route(&exchange.traffic, spreading);
        let mut classes = loads.by_class(fabric);
        let is_quick = cluster.graph.groups.family == Family::Tree
            || router.effort(Spreading::Ideal) <= SPARE_EFFORT;
        let ideal_throughput = match spreading {
            Spreading::Ideal => Some(demand.throughput(cluster, Busiest::of(&classes))),
            _ => is_quick.then(|| demand.spread_throughput(cluster, router, Spreading::Ideal)),
        };
        let mut hashed = None;
        if let Routing::Ecmp(ecmp) = routing
            && Busiest::of(&classes).is_some()
        {
            let (seeds, median_loads) =
                Hashed::new(fabric, router.twins(), &exchange.traffic, ecmp, progress, findings)?;
            classes = median_loads.by_class(fabric);
            (hashed, loads) = (Some(seeds), median_loads);
        }
        let (busiest, stranded) = (Busiest::of(&classes), fabric.stranded());
        note(&exchange, stranded, findings);
        routing.note(router, findings);
        let throughput = demand.throughput(cluster, busiest);
        let going = if exchange.lost > 0 { 0.0 } else { throughput };
        Ok(Self {
            throughput,
            ideal_throughput,
            stranded,
            cut_transfers: exchange.lost,
            traffic_left: traffic_left(&cluster.graph, going, stranded),
            bottleneck: busiest.map(|busiest| Bottleneck::new(&cluster.graph, busiest)),
            classes: classes
                .iter()
                .filter(|class| class.live_links > 0)
                .map(ClassUtilisation::new)
                .collect(),
            hashed,
            loads,
        })
    }
}

fn note(exchange: &Exchange, stranded: u32, findings: &mut Findings) {
    if stranded > 0 {
        let endpoints = show::counted(stranded, "endpoint");
        findings.warn(
            Code::Stranded,
            format!("The failures strand {endpoints}, with no path to most of the others."),
        );
    }
    if exchange.lost > 0 {
        let transfers = show::counted(exchange.lost, "transfer");
        findings.fault(
            Code::CutTransfers,
            format!("The failures cut {transfers}, so this job would stop."),
        );
    }
    if exchange.traffic.is_empty() {
        findings.info(Code::NoTraffic, "None of this traffic crosses the fabric.");
    }
    traffic::note(exchange, findings);
}

impl Bottleneck {
    fn new(graph: &Graph, Busiest { link, is_up, utilisation }: Busiest) -> Self {
        let ends = [graph.links[link].lower, graph.links[link].upper];
        let [lower, upper] = ends.map(|device| graph.called(device));
        let (from, to) = if is_up { (lower, upper) } else { (upper, lower) };
        let name = graph.spell(Failure::of_link(graph, link));
        Self { from, to, link: name, class: graph.class(link), utilisation, index: link }
    }
}

impl ClassUtilisation {
    fn new(found: &ClassLoad) -> Self {
        // Sums of many shares leave a trace of rounding error.
        let tidy = |utilisation: f64| (utilisation.max(0.0) * 1e9).round() / 1e9;
        Self {
            class: found.class,
            mean_utilisation: tidy(found.summed_utilisation / found.live_links as f64),
            max_utilisation: tidy(found.busiest.map_or(0.0, |link| link.utilisation)),
        }
    }
}
