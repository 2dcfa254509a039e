//! How large a fabric of given parts can grow, and what it costs in switches on the way.

use crate::plan::Plan;
use crate::spec::Spec;

/// The most GPUs that any design may have.
pub const MAX_GPUS: u32 = 1 << 20;

/// The most GPUs that fit the spec in at most `tiers` tiers, if any do.
pub fn most_gpus(spec: &Spec, tiers: u32) -> Option<u32> {
    let fits = |nodes: u32| {
        let sized = spec.resized(nodes * spec.gpus_per_node);
        let mut allowed = (1..=tiers).filter(|&own| spec.allows_tiers(own));
        allowed.any(|own| Plan::new(&Spec { tiers: Some(own), ..sized.clone() }).is_ok())
    };
    let mut fitting = 1 + u32::from(spec.fabric_manager);
    let mut too_many = MAX_GPUS.div_ceil(spec.gpus_per_node) + 1;
    if !fits(fitting) {
        return None;
    }
    while too_many - fitting > 1 {
        let middle = fitting.midpoint(too_many);
        if fits(middle) { fitting = middle } else { too_many = middle }
    }
    Some(fitting * spec.gpus_per_node)
}

/// Switches per GPU at one cluster size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub gpus: u32,
    pub tiers: u32,
    pub switches: u32,
}

/// Designs from the largest single switch up to the largest that fits. Sizes are whole blocks, so
/// that the curve shows the tiers and not how full the last leaf happens to be; the spec's own size
/// is among them.
pub fn curve(spec: &Spec) -> Vec<Point> {
    /// Samples for each doubling of the size.
    const SAMPLES: f64 = 6.0;
    let limits: Vec<u32> = (1..=3).filter_map(|tiers| most_gpus(spec, tiers)).collect();
    let Some((&largest, plan)) =
        limits.last().and_then(|most| Some((most, with_gpus(spec, *most)?)))
    else {
        return Vec::new();
    };
    let block = plan.nodes_per_block * spec.gpus_per_node;
    let whole_blocks =
        (0..).map(|step| (f64::from(step) / SAMPLES).exp2().round() * f64::from(block));
    let mut sizes: Vec<u32> = whole_blocks
        .take_while(|&gpus| gpus < f64::from(largest))
        .map(|gpus| gpus as u32)
        .collect();
    sizes.extend(limits.iter().flat_map(|&most| [most, (most / block + 1) * block]));
    sizes.push(spec.gpus.next_multiple_of(spec.gpus_per_node));
    if plan.tiers() == 1 || limits.len() == 3 {
        sizes.push((limits[0] / 2).next_multiple_of(spec.gpus_per_node).max(spec.gpus_per_node));
    }
    let point = |gpus| {
        let plan = with_gpus(spec, gpus).filter(|_| gpus <= largest)?;
        let switches = plan.all_switches();
        Some(Point { gpus: plan.nodes * spec.gpus_per_node, tiers: plan.tiers(), switches })
    };
    sizes.sort_unstable();
    sizes.dedup();
    sizes.into_iter().filter_map(point).collect()
}

fn with_gpus(spec: &Spec, gpus: u32) -> Option<Plan> {
    Plan::new(&spec.resized(gpus)).ok()
}
