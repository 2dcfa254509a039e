//! The phases of a design that grows, and what it would take to build each size on its own.

use fabricalc_cluster::bill::Line;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::phases::{Phase, moved_links};
use fabricalc_model::finding::Findings;
use fabricalc_model::units::Dollars;
use serde::Serialize;

use crate::brief::Brief;
use crate::order::Order;

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub gpus: u64,
    /// The compute fabric's so far.
    pub switches: u32,
    pub links: u32,
    /// So far, where there is a floor.
    pub racks: Option<u32>,
    /// What it adds to the compute fabric, and to all networks.
    pub cost_usd: Dollars,
    pub total_cost_usd: Dollars,
    /// Links of the last phase that are no longer between the same ports.
    pub moved_cables: u32,
    pub bill: Vec<Line>,
    /// `None` where a design for this size alone does not fit.
    pub on_its_own: Option<Alone>,
}

/// The compute fabric of a design for one size, with no thought of the next.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Alone {
    pub switches: u32,
    /// All of it, and not what it adds.
    pub cost_usd: Dollars,
    pub moved_cables: u32,
}

/// Empty if the design does not grow.
pub fn steps(order: &Order, brief: &Brief) -> Vec<Step> {
    let design = &order.sizing.design;
    let spec = design.spec();
    if spec.grow_to.is_empty() {
        return Vec::new();
    }
    let (phased, mut steps) = (design.wire_all_phases(), Vec::new());
    let (mut last, mut last_alone): (Option<Graph>, Option<Graph>) = (None, None);
    let moved = |before: &Option<Graph>, after: &Graph| {
        before.as_ref().map_or(0, |own| moved_links(own, after))
    };
    for (&gpus, phase) in [spec.gpus].iter().chain(&spec.grow_to).zip(0 as Phase..) {
        let (graph, added) = (phased.after(phase), order.added_in(phase));
        let alone = design.with_spec(spec.resized(gpus));
        let alone = alone.and_then(|own| Order::new(own, brief, &mut Findings::default()).ok());
        let floor = order.site.as_ref().filter(|_| brief.has_floor).map(|site| &site.floor);
        steps.push(Step {
            gpus: u64::from(spec.nodes_for(gpus)) * u64::from(spec.gpus_per_node),
            switches: graph.switches().len() as u32,
            links: graph.links.len() as u32,
            racks: floor.map(|floor| floor.racks_after(phase)),
            cost_usd: added.compute().cost(),
            total_cost_usd: added.cost(),
            moved_cables: moved(&last, &graph),
            bill: added.compute().lines.clone(),
            on_its_own: alone.as_ref().map(|Order { sizing, .. }| Alone {
                switches: sizing.survey.switches,
                cost_usd: sizing.bill.cost(),
                moved_cables: moved(&last_alone, &sizing.cluster.graph),
            }),
        });
        (last, last_alone) = (Some(graph), alone.map(|own| own.sizing.cluster.graph));
    }
    steps
}
