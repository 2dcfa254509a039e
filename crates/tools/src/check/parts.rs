//! The parts of a check that have a result and a view of their own, and the inputs that pick within
//! them.

use fabricalc_acceptance::benchmark::runs::Benchmark;
use fabricalc_acceptance::case::Notes;
use fabricalc_acceptance::check::Check;
use fabricalc_acceptance::codes::Code;
use fabricalc_acceptance::delivery::{Delivery, Examination};
use fabricalc_acceptance::evidence::Evidence;
use fabricalc_acceptance::evidence::machines::Machine;
use fabricalc_acceptance::fabric::built::Built;
use fabricalc_acceptance::node::bandwidth::Bandwidth;
use fabricalc_acceptance::node::fleet::Fleet;
use fabricalc_acceptance::node::rules;
use fabricalc_acceptance::node::topology::{BadSet, Node, read_set};
use fabricalc_acceptance::symptom::Symptom;
use fabricalc_fabric::device::{Device, Role};
use fabricalc_formats::node::sweep::Sweep;
use fabricalc_formats::node::topology::Topology;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::view::View;
use fabricalc_model::show;

use super::input::Input;
use super::{bandwidth_view, benchmark_view, fabric_view, fleet_view, node_view};

/// A part is `None` where no file told of it.
pub struct Parts {
    pub fabric: Option<Built>,
    shown_leaf: Option<Device>,
    fleet: Option<Fleet>,
    pub node: Option<Node>,
    pub bandwidth: Option<Bandwidth>,
    pub benchmark: Option<Benchmark>,
}

impl Parts {
    pub fn new(
        examination: Examination,
        machines: &[Machine],
        input: &Input,
        evidence: &Evidence,
    ) -> Result<(Self, Notes), Refusal> {
        let Examination { fabric, fleet, benchmark, mut notes } = examination;
        let shown_leaf = fabric
            .as_ref()
            .zip(input.show_leaf)
            .map(|(built, leaf)| find_leaf(built, leaf))
            .transpose()?;
        let shown = fleet.as_ref().map_or(input.node.unwrap_or(0) as usize, |fleet| fleet.shown);
        let machine = find_machine(machines, shown)?;
        let (topology, sweep) = (machine.topology.as_ref(), machine.sweep);
        if let Some(group) =
            input.group.as_ref().filter(|_| !evidence.is_empty() && topology.is_none())
        {
            let what =
                format!("The group {} needs a topology capture to be judged.", show::quoted(group));
            notes.add(Symptom::warning(Code::GroupUnjudged, Check::Files, what));
        }
        let group = match topology
            .zip(input.group.as_deref())
            .map(|(own, text)| read_set(own, text))
            .transpose()
        {
            Ok(group) => group,
            // Among several nodes, the one that is shown may be the one that lacks a GPU.
            Err(bad @ BadSet::NoSuchGpu { .. }) if machines.len() > 1 => {
                let symptom = Symptom::warning(
                    Code::GroupRefused,
                    Check::Topology,
                    format!("The group is refused: {bad}."),
                );
                notes.add(symptom.on(machine.host, "").seen(machine.topology_source));
                None
            }
            Err(bad) => return Err(Refusal::of("group", bad.to_string()).try_values(["none"])),
        };
        let node = topology.map(|topology| examine(topology, sweep, group, input)).transpose()?;
        let bandwidth = sweep.map(|sweep| Bandwidth::new(sweep, topology));
        rules::comment(&machine, node.as_ref(), bandwidth.as_ref(), &mut notes);
        // In a whole delivery, one node's matrix is far down the page.
        for caveat in
            topology.iter().filter(|_| !evidence.has_hosts_facts()).flat_map(|own| &own.caveats)
        {
            notes.remark(Code::Caveat, caveat);
        }
        Ok((Self { fabric, shown_leaf, fleet, node, bandwidth, benchmark }, notes))
    }

    /// The kinds of thing that were given: a fabric, nodes, benchmark runs.
    pub fn count(&self) -> usize {
        let has_nodes = self.node.is_some() || self.bandwidth.is_some();
        [self.fabric.is_some(), has_nodes, self.benchmark.is_some()]
            .into_iter()
            .filter(|&has| has)
            .count()
    }

    pub fn add_to(&self, results: Results) -> Results {
        results
            .read("topology", &self.node)
            .read("fabric", &self.fabric)
            .part_or_null(
                "bandwidth",
                self.bandwidth.as_ref().map(bandwidth_view::results),
                Basis::Read,
            )
            .measured("fleet", &self.fleet)
            .part_or_null(
                "benchmark",
                self.benchmark.as_ref().map(benchmark_view::results),
                Basis::Read,
            )
    }

    pub fn present(&self, delivery: &Delivery, view: &mut View) {
        if let Some(built) = &self.fabric {
            fabric_view::present(built, self.shown_leaf, &delivery.items, view);
        }
        if let Some(fleet) = &self.fleet {
            fleet_view::present(fleet, view);
        }
        if let Some(bandwidth) = &self.bandwidth {
            bandwidth_view::present(bandwidth, view);
        }
        if let Some(node) = &self.node {
            node_view::present(node, view);
        }
        if let Some(benchmark) = &self.benchmark {
            benchmark_view::present(benchmark, view);
        }
    }
}

fn find_leaf(built: &Built, leaf: u32) -> Result<Device, Refusal> {
    built.capture.graph.devices(Role::Leaf).nth(leaf as usize).ok_or_else(|| {
        let message =
            format!("{leaf} is past the last leaf here, {}", built.leaves.saturating_sub(1));
        Refusal::of("show-leaf", message).try_values([0])
    })
}

fn find_machine<'a>(machines: &[Machine<'a>], place: usize) -> Result<Machine<'a>, Refusal> {
    match machines.get(place) {
        Some(machine) => Ok(machine.clone()),
        None if machines.is_empty() => Ok(Machine::default()),
        None => {
            let message = format!("{place} is past the last node here, {}", machines.len() - 1);
            Err(Refusal::of("node", message).try_values([0]))
        }
    }
}

fn examine(
    topology: &Topology,
    sweep: Option<&Sweep>,
    group: Option<Vec<usize>>,
    input: &Input,
) -> Result<Node, Refusal> {
    let (gpus, size) = (topology.gpus.len(), input.group_size.map(|size| size as usize));
    if let Some(size) = size.filter(|&size| size > gpus) {
        let message =
            format!("{size} is more than this node's {}", show::counted(gpus as u64, "GPU"));
        let working = if gpus > 1 { gpus.to_string() } else { "none".into() };
        return Err(Refusal::of("group-size", message).try_values([working]));
    }
    Ok(Node::new(topology, sweep, group, size))
}
