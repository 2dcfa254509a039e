//! Which nodes differ from their like. This sees the node that is slow everywhere.

use std::collections::{BTreeMap, HashMap};

use fabricalc_formats::fabric::names::family;
use fabricalc_formats::node::sweep::Sweep;
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::link_class::Class;
use fabricalc_model::show;
use serde::Serialize;

use super::links::weak_pairs;
use crate::case::{Notes, yardstick};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::machines::Machine;
use crate::host::gpus;
use crate::symptom::{Area, MANY, Symptom};

/// Like nodes agree far more closely than the pairs within one do.
const SLOW: f64 = 0.85;

#[derive(Serialize)]
pub struct Fleet {
    pub nodes: usize,
    pub differing: Vec<Member>,
    /// How many had nothing to be compared with.
    pub uncompared: usize,
    #[serde(skip)]
    pub all: Vec<Member>,
    /// The node that the other parts describe.
    pub shown: usize,
}

#[derive(Clone, Serialize)]
pub struct Member {
    pub node: usize,
    pub name: Option<String>,
    /// Its worst pair's rate as a share of that pair's on the better nodes.
    pub worst_share: Option<f64>,
    pub reasons: Vec<String>,
    #[serde(skip)]
    pub is_compared: bool,
}

impl Fleet {
    /// `None` for fewer than two nodes, though a lone one still gets its notes.
    pub fn compare(machines: &[Machine], shown: Option<usize>, notes: &mut Notes) -> Option<Self> {
        let member = |(node, machine): (usize, &Machine)| Member {
            node,
            name: machine.name.map(|name| show::one_line(name).chars().take(60).collect()),
            worst_share: None,
            reasons: own_faults(machine),
            is_compared: true,
        };
        let mut all: Vec<Member> = machines.iter().enumerate().map(member).collect();
        let (mut laid_out, mut measured) =
            (BTreeMap::<_, Vec<usize>>::new(), BTreeMap::<_, Vec<usize>>::new());
        for (node, machine) in machines.iter().enumerate() {
            let model = machine.sweep.and_then(|sweep| sweep.devices.first()?.name.as_deref());
            if let Some(topology) =
                machine.topology.as_ref().filter(|topology| topology.has_classes())
            {
                // Login nodes have other names.

                let kin = if machine.is_named && !machine.host.contains(' ') && model.is_none() {
                    family(machine.host)
                } else {
                    String::new()
                };
                laid_out.entry((model, kin, &topology.format)).or_default().push(node);
            }
            if let Some(sweep) = machine.sweep {
                let tool = sweep.format.trim_end_matches("-json");
                measured.entry((model, tool, sweep.sizes.last())).or_default().push(node);
            }
        }
        for like in laid_out.values() {
            compare_layouts(machines, like, &mut all, notes);
        }
        for like in measured.values() {
            compare_rates(machines, like, &mut all, notes);
        }
        machines.get(1)?;
        let differing: Vec<Member> =
            all.iter().filter(|member| !member.reasons.is_empty()).cloned().collect();
        let uncompared = all.iter().filter(|member| !member.is_compared).count();
        let shown = shown.or(differing.first().map(|member| member.node)).unwrap_or(0);
        Some(Self { nodes: machines.len(), differing, uncompared, all, shown })
    }
}

fn own_faults(machine: &Machine) -> Vec<String> {
    let Some(sweep) = machine.sweep else { return Vec::new() };
    let counts = [
        (sweep.pairs.iter().filter(|pair| pair.wrong_bytes > 0).count(), "corrupt direction"),
        (sweep.pairs.iter().filter(|pair| pair.error.is_some()).count(), "failed direction"),
        (sweep.judge(machine.topology.as_ref()).pairs.len(), "suspect pair"),
    ];
    let counted = counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| show::counted(count as u64, what));
    counted.chain(sweep.setback.map(|_| "its test did not finish".into())).collect()
}

/// More is better. A node loses devices and links, and does not gain them.
fn worth(topology: &Topology) -> (usize, usize, u32, usize) {
    let cells = || topology.cells.iter().flatten();
    let near = cells().filter(|cell| cell.class <= Class::PcieSwitch).count();
    (
        topology.gpus.len(),
        cells().filter(|cell| cell.class == Class::DirectLink).count(),
        cells().map(|cell| cell.links).sum(),
        near,
    )
}

fn compare_layouts(machines: &[Machine], like: &[usize], all: &mut [Member], notes: &mut Notes) {
    let topology = |node: usize| machines[node].topology.as_ref().expect("these nodes have one");
    if let [node] = *like {
        let (own, host) = (topology(node), machines[node].host);
        let is_all_linked =
            own.gpus.len() > 1 && worth(own).1 == own.gpus.len() * (own.gpus.len() - 1);
        notes.passed(host, Check::Topology);
        if !is_all_linked || weak_pairs(own).0 == 0 || own.gpus.len() < 4 {
            notes.doubt(
                host,
                Check::Topology,
                "A node's layout has no yardstick by itself. Add that of a like node.",
            );
        }
        all[node].is_compared &= machines[node].sweep.is_some();
        return;
    }
    let mut ranked = like.to_vec();
    ranked.sort_by_cached_key(|&node| std::cmp::Reverse(worth(topology(node))));
    let best = topology(ranked[(ranked.len() - 1) / 10]);
    for &node in like {
        let (own, machine) = (topology(node), &machines[node]);
        notes.passed(machine.host, Check::Topology);
        let (reason, area) = match (worth(own), worth(best)) {
            (own, best) if own >= best => continue,
            (own, best) if own.0 < best.0 => {
                (format!("{} GPUs where its like have {}", own.0, best.0), Area::ScaleUp)
            }
            (own, best) if (own.1, own.2) < (best.1, best.2) => {
                ("fewer direct links than its like".into(), Area::ScaleUp)
            }
            _ => ("fewer adapters near its GPUs than its like".into(), Area::Network),
        };
        let symptom =
            Symptom::warning(Code::FleetDiffers, Check::Topology, format!("It has {reason}."));
        let symptom = if own.gpus.len() < best.gpus.len() {
            symptom.tied_to(gpus::spot(machine.host))
        } else {
            symptom
        };
        notes.add(
            symptom.on(machine.host, "").seen(machine.topology_source).effect(area).gathered(MANY),
        );
        all[node].reasons.push(reason);
    }
}

fn compare_rates(machines: &[Machine], like: &[usize], all: &mut [Member], notes: &mut Notes) {
    let sweep = |node: usize| machines[node].sweep.expect("these nodes have one");
    let rates = |sweep: &Sweep| {
        sweep
            .peers()
            .filter_map(|pair| {
                Some(((sweep.devices.len(), pair.source, pair.destination), pair.rate()?))
            })
            .collect::<Vec<_>>()
    };
    let mut by_pair = HashMap::<_, Vec<f64>>::new();
    for (pair, gbs) in like.iter().flat_map(|&node| rates(sweep(node))) {
        by_pair.entry(pair).or_default().push(gbs);
    }
    let best: HashMap<_, f64> = by_pair
        .into_iter()
        .filter(|(_, rates)| rates.len() > 1)
        .filter_map(|(pair, rates)| Some((pair, yardstick(rates)?)))
        .collect();
    let gpus = yardstick(like.iter().map(|&node| sweep(node).devices.len() as f64)).unwrap_or(0.0)
        as usize;
    for &node in like {
        let (machine, own_gpus) = (&machines[node], sweep(node).devices.len());
        let shares: Vec<f64> = rates(sweep(node))
            .into_iter()
            .filter_map(|(pair, gbs)| Some(gbs / best.get(&pair).filter(|&&best| best > 0.0)?))
            .collect();
        all[node].worst_share = shares.iter().copied().reduce(f64::min);
        let placed = |symptom: Symptom| {
            symptom.on(machine.host, "").seen(machine.sweep_source).effect(Area::ScaleUp)
        };
        if own_gpus < gpus {
            let reason = format!("{own_gpus} GPUs where its like have {gpus}");
            notes.add(placed(
                Symptom::warning(Code::GpuMissing, Check::PeerCopies, format!("It has {reason}."))
                    .tied_to(gpus::spot(machine.host))
                    .gathered(MANY),
            ));
            all[node].reasons.retain(|known| *known != reason);
            all[node].reasons.push(reason);
        } else if shares.is_empty() {
            all[node].is_compared = false;
            notes.doubt(
                machine.host,
                Check::PeerCopies,
                "With no like node to compare, copies that are slow everywhere alike would not \
                 show. Add a like node's.",
            );
        }
        notes.passed(machine.host, Check::PeerCopies);
        let reason = match shares.iter().filter(|&&share| share < SLOW).count() {
            0 => continue,
            slow if slow == shares.len() => "slower than its like everywhere".to_owned(),
            slow => format!("slower than its like in {}", show::counted(slow as u64, "direction")),
        };
        let what = format!(
            "Its copies between GPUs are {reason}, down to {}.",
            show::percent(all[node].worst_share.unwrap_or(0.0))
        );
        notes.add(placed(
            Symptom::warning(Code::SlowHost, Check::PeerCopies, what)
                .mended_by(Code::Suspect.action())
                .gathered_as(4, "Copies between GPUs are slower than on the best like nodes."),
        ));
        all[node].reasons.push(reason);
    }
}
