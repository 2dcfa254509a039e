//! Which nodes differ from their like. This sees the node that is slow everywhere.

use fabricalc_formats::node::sweep::Sweep;
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::finding::Findings;
use fabricalc_model::show;
use fabricalc_model::stats::quantile;
use serde::Serialize;

use crate::codes::Code;
use crate::evidence::Machine;

/// Like nodes agree far more closely than the pairs within one do.
const SLOW: f64 = 0.85;
/// A pair's usual rate is the upper quartile over like nodes.
const USUAL_QUANTILE: f64 = 0.75;

#[derive(Serialize)]
pub struct Fleet {
    pub nodes: usize,
    pub differing: Vec<Member>,
    #[serde(skip)]
    pub all: Vec<Member>,
    /// The node that the other parts describe.
    pub shown: usize,
}

#[derive(Clone, Serialize)]
pub struct Member {
    pub node: usize,
    pub name: Option<String>,
    /// Its worst pair's rate as a share of that pair's usual rate.
    pub worst_share: Option<f64>,
    pub reasons: Vec<String>,
}

impl Fleet {
    pub fn compare(
        machines: &[Machine],
        shown: Option<usize>,
        findings: &mut Findings,
    ) -> Option<Self> {
        machines.get(1)?;
        let member = |(node, machine): (usize, &Machine)| Member {
            node,
            name: machine.name.map(|name| show::one_line(name).chars().take(60).collect()),
            worst_share: None,
            reasons: machine
                .sweep
                .map(|sweep| own_faults(sweep, machine.topology))
                .unwrap_or_default(),
        };
        let mut all: Vec<Member> = machines.iter().enumerate().map(member).collect();
        let everyone: Vec<usize> = (0..machines.len()).collect();
        let model = |node: usize| {
            machines[node].sweep.and_then(|sweep| sweep.devices.first()?.name.as_deref())
        };
        for like in alike(&everyone, &|a, b| model(a) == model(b)) {
            compare_shapes(machines, &like, &mut all);
            let method = |node: usize| {
                machines[node]
                    .sweep
                    .map(|sweep| (&sweep.format, sweep.devices.len(), sweep.sizes.last()))
            };
            for measured_alike in
                alike(&like, &|a, b| method(a) == method(b)).iter().filter(|nodes| nodes.len() > 1)
            {
                compare_rates(machines, measured_alike, &mut all);
            }
        }
        let differing: Vec<Member> =
            all.iter().filter(|member| !member.reasons.is_empty()).cloned().collect();
        let broken = machines
            .iter()
            .filter_map(|machine| machine.sweep)
            .filter(|sweep| sweep.pairs.iter().any(|p| p.wrong_bytes > 0 || p.error.is_some()));
        match (broken.count() as u64, differing.len() as u64) {
            (0, 0) => {}
            (0, count) => findings.warn(
                Code::FleetDiffers,
                format!(
                    "Look into {} of the {}.",
                    show::counted(count, "node"),
                    show::count(machines.len() as u64)
                ),
            ),
            (count, _) => findings.fault(
                Code::FleetCorrupt,
                format!("Copies failed or were corrupted on {}.", show::counted(count, "node")),
            ),
        }
        let shown = shown.or(differing.first().map(|member| member.node)).unwrap_or(0);
        Some(Self { nodes: machines.len(), differing, all, shown })
    }
}

fn own_faults(sweep: &Sweep, topology: Option<&Topology>) -> Vec<String> {
    let counts = [
        (sweep.pairs.iter().filter(|pair| pair.wrong_bytes > 0).count(), "corrupt direction"),
        (sweep.pairs.iter().filter(|pair| pair.error.is_some()).count(), "failed direction"),
        (sweep.judge(topology).pairs.len(), "suspect pair"),
    ];
    counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| show::counted(count as u64, what))
        .collect()
}

/// `nodes` in sets that `is_alike`.
fn alike(nodes: &[usize], is_alike: &dyn Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut sets: Vec<Vec<usize>> = Vec::new();
    for &node in nodes {
        match sets.iter_mut().find(|set| is_alike(set[0], node)) {
            Some(set) => set.push(node),
            None => sets.push(vec![node]),
        }
    }
    sets
}

/// Marks the nodes whose devices or link classes are not the most common ones.
fn compare_shapes(machines: &[Machine], like: &[usize], all: &mut [Member]) {
    let gpus = |node: usize| {
        machines[node]
            .sweep
            .map(|sweep| sweep.devices.len())
            .or(machines[node].topology.map(|t| t.gpus.len()))
    };
    let grades = |node: usize| {
        machines[node]
            .topology
            .into_iter()
            .flat_map(|topology| topology.cells.iter().flatten().map(|cell| cell.grade()))
    };
    let is_same = |a: usize, b: usize| {
        gpus(a) == gpus(b)
            && (machines[a].topology.zip(machines[b].topology).is_none() || grades(a).eq(grades(b)))
    };
    let shapes = alike(like, &is_same);
    let Some(usual) = shapes.iter().rev().max_by_key(|set| set.len()) else { return };
    for &node in shapes.iter().filter(|set| set[0] != usual[0]).flatten() {
        let (own, theirs, other) = (gpus(node).unwrap_or(0), gpus(usual[0]).unwrap_or(0), usual[0]);
        let reason = if own == theirs {
            format!("its links are not those of node {other}")
        } else {
            format!("{own} GPUs where node {other} has {theirs}")
        };
        all[node].reasons.push(reason);
    }
}

fn compare_rates(machines: &[Machine], nodes: &[usize], all: &mut [Member]) {
    let sweeps: Vec<(usize, &Sweep)> =
        nodes.iter().filter_map(|&node| Some((node, machines[node].sweep?))).collect();
    let count = sweeps.first().map_or(0, |(_, sweep)| sweep.devices.len());
    let rates = |sweep: &Sweep| {
        sweep
            .peers()
            .filter_map(|pair| Some((pair.source * count + pair.destination, pair.rate()?)))
            .collect::<Vec<_>>()
    };
    let mut by_pair = vec![Vec::new(); count * count];
    for (pair, gbs) in sweeps.iter().flat_map(|(_, sweep)| rates(sweep)) {
        by_pair[pair].push(gbs);
    }
    let usual: Vec<f64> =
        by_pair.iter().map(|rates| quantile(rates, USUAL_QUANTILE).unwrap_or(0.0)).collect();
    for (node, sweep) in sweeps {
        let shares: Vec<f64> = rates(sweep)
            .into_iter()
            .filter(|&(pair, _)| usual[pair] > 0.0)
            .map(|(pair, gbs)| gbs / usual[pair])
            .collect();
        all[node].worst_share = shares.iter().copied().reduce(f64::min);
        match shares.iter().filter(|&&share| share < SLOW).count() {
            0 => {}
            slow if slow == shares.len() => {
                all[node].reasons.push("slower than its like everywhere".into());
            }
            slow => all[node].reasons.push(format!(
                "slower than its like in {}",
                show::counted(slow as u64, "direction")
            )),
        }
    }
}
