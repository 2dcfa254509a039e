//! Changes to a design or to its running, each with the goodput that it would give.

use fabricalc_cluster::design::Design;
use fabricalc_cluster::reliability::census::{Census, can_fail_over};
use fabricalc_cluster::reliability::outlook::{Outlook, Recovery, Risks};
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::spec::Spec;
use fabricalc_model::finding::Findings;
use fabricalc_model::show;

/// Sharded checkpoints have been published that block a job for about this long.
const QUICK_CHECKPOINT_S: f64 = 10.0;

pub struct Remedy {
    pub change: String,
    pub outlook: Outlook,
    /// Idle nodes that it adds, or takes away.
    pub more_nodes: f64,
}

/// Those that differ from how things are. Spares that never run out are costed as the best number.
pub fn try_all(design: &Design, census: &Census, risks: &Risks) -> Vec<Remedy> {
    let (mut remedies, enough_nodes) = (Vec::new(), risks.best_spare_nodes(census));
    let mut add = |change: &str, census: &Census, recovery: Recovery| {
        let [before, after] = [risks.recovery, recovery]
            .map(|own| f64::from(own.spare_nodes.unwrap_or(enough_nodes)));
        let outlook = Risks { recovery, ..*risks }.outlook(census);
        remedies.push(Remedy { change: change.to_owned(), outlook, more_nodes: after - before });
    };
    let recovery = risks.recovery;
    if let Some((change, other)) = other_planes(design) {
        let cluster = other.wire(&mut Findings::default());
        // A link keeps its medium if the wiring is the same, and is otherwise taken as optical.
        let mut rewired =
            Census::new(&LiveFabric::healthy(&cluster.graph), other.spec(), &|_| false);
        for kind in rewired.kinds.iter_mut().filter(|_| other.blueprint() == design.blueprint()) {
            let same =
                census.kinds.iter().find(|own| (own.part, own.count) == (kind.part, kind.count));
            kind.copper = same.map_or(0, |own| own.copper);
        }
        add(change, &rewired, recovery);
    }
    let stopping = census.kinds.iter().filter(|kind| kind.stops_job && kind.part.is_link());
    let (copper, all) =
        stopping.fold((0, 0), |sum, kind| (sum.0 + kind.copper, sum.1 + kind.count));
    if copper < all {
        add("Copper for every link that stops the job", &census.with_copper(true), recovery);
    }
    if copper > 0 {
        add("Optics in place of its copper", &census.with_copper(false), recovery);
    }
    if recovery.checkpoint_s > QUICK_CHECKPOINT_S {
        let change = format!("Checkpoints of {}", show::seconds(QUICK_CHECKPOINT_S));
        add(
            &change,
            census,
            Recovery { checkpoint_s: QUICK_CHECKPOINT_S, interval_s: None, ..recovery },
        );
    }
    if recovery.interval_s.is_some() {
        add("The best interval", census, Recovery { interval_s: None, ..recovery });
    }
    if risks.rates.flaps > 0.0 {
        let retry_window_s = 2.0 * recovery.retry_window_s;
        add("NCCL's timeout one step higher", census, Recovery { retry_window_s, ..recovery });
    }
    let mut stocks = vec![0, enough_nodes / 2, enough_nodes];
    stocks.dedup();
    for spares in
        stocks.into_iter().filter(|&own| Some(own) != recovery.spare_nodes && enough_nodes > 0)
    {
        let change =
            if spares == 0 { "No spare node".into() } else { show::counted(spares, "spare node") };
        let change =
            if spares == enough_nodes { format!("{change}, which pays best") } else { change };
        add(&change, census, Recovery { spare_nodes: Some(spares), ..recovery });
    }
    remedies
}

/// With failover turned over, or with each port split between two planes so that it can be on.
fn other_planes(design: &Design) -> Option<(&'static str, Design)> {
    let spec = design.spec();
    if can_fail_over(spec) {
        let change = if spec.has_failover { "No failover" } else { "Failover between its planes" };
        return Some((
            change,
            design.with_spec(Spec { has_failover: !spec.has_failover, ..spec.clone() })?,
        ));
    }
    let split = Spec {
        planes: 2 * spec.planes,
        ports_per_node: 2 * spec.ports_per_node,
        port_rate: spec.port_rate / 2.0,
        uplink_rate: spec.uplink_rate.map(|rate| rate / 2.0),
        has_failover: true,
        ..spec.clone()
    };
    let split = Some(split).filter(|own| can_fail_over(own) && !own.is_on_chip)?;
    Some(("Each port split over two planes, with failover", design.with_spec(split)?))
}
