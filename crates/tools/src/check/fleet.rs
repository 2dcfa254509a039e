//! The `fleet` part of a check: which nodes differ from their like. This sees the node that is slow everywhere.

use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::Action;
use fabricalc_formats::node::sweep::Sweep;
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::{order, show};
use serde::Serialize;

use super::evidence::Machine;
use crate::report::Basis;
use crate::tool::Job;
use crate::view::{Annotate, NONE, Table, View};

/// Like nodes agree far more closely than the pairs within one do.
const SLOW: f64 = 0.85;
const MOST_ROWS: usize = 40;

#[derive(Serialize)]
pub struct Fleet {
    nodes: usize,
    differing: Vec<Member>,
    #[serde(skip)]
    all: Vec<Member>,
    /// The node that the other parts describe.
    pub shown: usize,
}

#[derive(Clone, Serialize)]
struct Member {
    node: usize,
    name: Option<String>,
    /// Its worst pair's rate as a share of that pair's usual rate.
    worst_share: Option<f64>,
    reasons: Vec<String>,
}

impl Fleet {
    pub fn compare(machines: &[Machine], shown: Option<usize>, job: &mut Job) -> Option<Self> {
        machines.get(1)?;
        let member = |(node, machine): (usize, &Machine)| Member {
            node,
            name: machine.name.map(|name| show::one_line(name).chars().take(60).collect()),
            worst_share: None,
            reasons: machine.sweep.map(|sweep| own_faults(sweep, machine.topology)).unwrap_or_default(),
        };
        let mut all: Vec<Member> = machines.iter().enumerate().map(member).collect();
        let everyone: Vec<usize> = (0..machines.len()).collect();
        let model = |node: usize| machines[node].sweep.and_then(|sweep| sweep.devices.first()?.name.as_deref());
        for like in alike(&everyone, &|a, b| model(a) == model(b)) {
            compare_shapes(machines, &like, &mut all);
            let method = |node: usize| {
                machines[node].sweep.map(|sweep| (&sweep.format, sweep.devices.len(), sweep.sizes.last()))
            };
            for measured_alike in alike(&like, &|a, b| method(a) == method(b)).iter().filter(|nodes| nodes.len() > 1) {
                compare_rates(machines, measured_alike, &mut all);
            }
        }
        let differing: Vec<Member> = all.iter().filter(|member| !member.reasons.is_empty()).cloned().collect();
        let broken = machines
            .iter()
            .filter_map(|machine| machine.sweep)
            .filter(|sweep| sweep.pairs.iter().any(|p| p.wrong_bytes > 0 || p.error.is_some()));
        match (broken.count() as u64, differing.len() as u64) {
            (0, 0) => {}
            (0, count) => job.warn(
                "fleet-differs",
                format!("Look into {} of the {}.", show::counted(count, "node"), show::count(machines.len() as u64)),
            ),
            (count, _) => job.fault(
                "fleet-corrupt",
                format!("Copies failed or were corrupted on {}.", show::counted(count, "node")),
            ),
        }
        let shown = shown.or(differing.first().map(|member| member.node)).unwrap_or(0);
        Some(Self { nodes: machines.len(), differing, all, shown })
    }

    pub fn present(&self, view: &mut View) {
        let (nodes, differing) = (show::count(self.nodes as u64), self.differing.len());
        view.say(&match differing {
            0 => format!("None of {nodes} nodes differs from its like."),
            1 => format!("1 of {nodes} nodes stands out."),
            _ => format!("{differing} of {nodes} nodes stand out."),
        });
        view.say(&format!("Node {} is shown.", self.shown));
        view.key_figure("Nodes that stand out", differing.to_string(), format!("of {nodes}"), Basis::Measured);
        let mut table = Table::new(&["Node", "From", "Worst pair against its like", "What differs"]);
        let rest = self
            .all
            .iter()
            .filter(|member| member.reasons.is_empty() && (self.nodes <= 12 || member.node == self.shown));
        for member in self.differing.iter().take(MOST_ROWS).chain(rest) {
            let reasons = if member.reasons.is_empty() { "nothing".into() } else { member.reasons.join("; ") };
            let (name, share) = (
                member.name.clone().unwrap_or_else(|| NONE.into()),
                member.worst_share.map_or(NONE.into(), show::percent),
            );
            let row = table.row([format!("node {}", member.node), name, share, reasons]);
            (row.stands_out, row.actions) = (member.node == self.shown, vec![Action::set("node", member.node)]);
        }
        let more = if differing > MOST_ROWS {
            format!(" The first {MOST_ROWS} are listed; the JSON report has them all.")
        } else {
            String::new()
        };
        view.table("Nodes", table)
            .input("node")
            .caption(format!("Select a node, or give its number as the node input, to see it in full.{more}"));
        if self.all.iter().filter(|member| member.worst_share.is_some()).count() > 2 {
            view.chart("Each node against its like", || {
                let points = |is_odd: bool| {
                    self.all
                        .iter()
                        .filter(|m| m.reasons.is_empty() != is_odd)
                        .filter_map(|m| Some((m.node as f64, m.worst_share?)))
                        .collect()
                };
                Chart::new(
                    Axis::linear("Node", Quantity::Count),
                    Axis::linear("Worst pair, as a share of its usual rate", Quantity::Percent),
                )
                .inked_series("like the rest", Stroke::Dots, Ink::Accent, points(false))
                .inked_series("stands out", Stroke::Dots, Ink::Fault, points(true))
            });
        }
        view.step("Fleets", "nodes with the same GPU model are alike. A pair is slow under 85% of its upper quartile over those measured the same way".into());
    }
}

fn own_faults(sweep: &Sweep, topology: Option<&Topology>) -> Vec<String> {
    let counts = [
        (sweep.pairs.iter().filter(|pair| pair.wrong_bytes > 0).count(), "corrupt direction"),
        (sweep.pairs.iter().filter(|pair| pair.error.is_some()).count(), "failed direction"),
        (sweep.judge(topology).pairs.len(), "suspect pair"),
    ];
    counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, what)| show::counted(count as u64, what)).collect()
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
        machines[node].sweep.map(|sweep| sweep.devices.len()).or(machines[node].topology.map(|t| t.gpus.len()))
    };
    let grades = |node: usize| {
        machines[node]
            .topology
            .into_iter()
            .flat_map(|topology| topology.cells.iter().flatten().map(|cell| cell.grade()))
    };
    let is_same = |a: usize, b: usize| {
        gpus(a) == gpus(b) && (machines[a].topology.zip(machines[b].topology).is_none() || grades(a).eq(grades(b)))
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
    let sweeps: Vec<(usize, &Sweep)> = nodes.iter().filter_map(|&node| Some((node, machines[node].sweep?))).collect();
    let count = sweeps.first().map_or(0, |(_, sweep)| sweep.devices.len());
    let rates = |sweep: &Sweep| {
        sweep
            .peers()
            .filter_map(|pair| Some((pair.source * count + pair.destination, pair.rate()?)))
            .collect::<Vec<_>>()
    };
    let mut by_pair = vec![Vec::new(); count * count];
    sweeps.iter().flat_map(|(_, sweep)| rates(sweep)).for_each(|(pair, gbs)| by_pair[pair].push(gbs));
    let usual: Vec<f64> = by_pair.iter().map(|rates| order::quantile(rates, 0.75).unwrap_or(0.0)).collect();
    for (node, sweep) in sweeps {
        let shares: Vec<f64> = rates(sweep)
            .into_iter()
            .filter(|&(pair, _)| usual[pair] > 0.0)
            .map(|(pair, gbs)| gbs / usual[pair])
            .collect();
        all[node].worst_share = shares.iter().copied().reduce(f64::min);
        match shares.iter().filter(|&&share| share < SLOW).count() {
            0 => {}
            slow if slow == shares.len() => all[node].reasons.push("slower than its like everywhere".into()),
            slow => {
                all[node].reasons.push(format!("slower than its like in {}", show::counted(slow as u64, "direction")))
            }
        }
    }
}
