//! A cluster in its hall: all its equipment, its networks, and where they stand.

use fabricalc_cluster::design::Design;
use fabricalc_fabric::device::Role;
use fabricalc_fabric::phases::{Phase, Phased};
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::Transport;
use fabricalc_model::finding::Findings;

use crate::brief::{Brief, Unmet};
use crate::cabling::cables::{Cable, Cabling};
use crate::cabling::medium::Medium;
use crate::equipment::{Equipment, Id, Kind, Network, SERVER};
use crate::floor::plan::Floor;
use crate::floor::pods::{Packer, check_all_fit, check_fit};
use crate::networks::others::Builder;
use crate::networks::wired::Wired;

/// The most links of a compute fabric that is laid out: three tiers for 1,048,576 GPUs.
pub const MOST_LINKS: u64 = 3 << 20;

/// Without a floor plan, every cable is taken to be this long.
pub const NOMINAL_M: f64 = 30.0;

/// It holds every phase.
#[derive(Clone, Debug)]
pub struct Site {
    pub equipment: Equipment,
    /// The compute fabric first.
    pub networks: Vec<Wired>,
    /// For each network.
    pub cablings: Vec<Cabling>,
    pub floor: Floor,
}

impl Site {
    /// `compute` is the design's fabric.
    pub fn new(
        design: &Design,
        compute: Phased,
        brief: &Brief,
        findings: &mut Findings,
    ) -> Result<Self, Unmet> {
        let (mut equipment, domain) = (Equipment::default(), rack_system(design, brief));
        let mut networks = vec![add_compute(design, compute, domain, brief, &mut equipment)?];
        let packer = match &brief.others {
            Some(others) => {
                let mut builder = Builder { brief, others, domain, findings };
                builder.add_others(design, &mut networks, &mut equipment)?
            }
            None => Packer::new(&equipment, &networks, domain, brief),
        };
        let floor = Floor::new(&packer.pods, &equipment, &brief.hall);
        let length_m = |a: Id, b: Id| if brief.has_floor { floor.cable_m(a, b) } else { NOMINAL_M };
        let cablings =
            networks.iter().map(|wired| Cabling::new(wired, &brief.prices, &length_m)).collect();
        Ok(Self { equipment, networks, cablings, floor })
    }

    pub fn cabled(&self) -> impl Iterator<Item = (&Wired, &Cabling)> {
        self.networks.iter().zip(&self.cablings)
    }

    /// How many cables of each of [`Medium::ALL`] these networks have after a phase.
    pub fn media(&self, phase: Phase, is_counted: impl Fn(Network) -> bool) -> Vec<(Medium, u32)> {
        let mut counts: Vec<(Medium, u32)> =
            Medium::ALL.iter().map(|&medium| (medium, 0)).collect();
        for (_, cabling) in self.cabled().filter(|(wired, _)| is_counted(wired.network)) {
            for medium in cabling.after(phase).filter_map(|cable| cabling.medium(cable)) {
                counts[medium as usize].1 += 1;
            }
        }
        counts
    }

    /// The cables of any phase that no part reaches for, with their networks.
    pub fn out_of_reach(&self) -> impl Iterator<Item = (&Wired, &Cable)> {
        self.cabled().flat_map(|(wired, cabling)| {
            cabling
                .cables
                .iter()
                .filter(|cable| cable.part.is_none())
                .map(move |cable| (wired, cable))
        })
    }
}

/// The nodes in a rack, where a scale-up domain is delivered as one.
fn rack_system(design: &Design, Brief { node, .. }: &Brief) -> Option<u32> {
    let domain = design.spec().nodes_per_domain();
    (node.rest_of_rack.is_some() && (2..=node.per_rack).contains(&domain)).then_some(domain)
}

fn add_compute(
    design: &Design,
    phased: Phased,
    domain: Option<u32>,
    Brief { node, hall, parts, prices, .. }: &Brief,
    equipment: &mut Equipment,
) -> Result<Wired, Unmet> {
    let (graph, size) = (&phased.graph, (node.rack_units, node.power));
    let manager = prices.manager(design.spec().port_rate);
    let manager = manager.map_or(SERVER, |part| (part.rack_units, part.most));
    let rest = domain.zip(node.rest_of_rack);
    match rest {
        Some((nodes, (height, power))) => {
            let whole = (nodes * size.0 + height, size.1 * f64::from(nodes) + power);
            check_fit(&format!("a scale-up domain of {nodes} {}s", node.name), whole, hall)?;
        }
        None => check_fit(&format!("one {}", node.name), size, hall)?,
    }
    let mut members = Vec::new();
    for host in 0..graph.switches().start {
        let (kind, size) = match graph.role(host) {
            Role::Node => (Kind::Node, size),
            _ => (Kind::Manager, manager),
        };
        members.push(Some(equipment.add(kind, phased.phases[host as usize], size)));
    }
    let mut wired = Wired {
        network: Network::Compute,
        phased,
        members,
        parts: parts.clone(),
        port_rate: design.spec().port_rate,
        is_infiniband: design.description().transport == Transport::InfiniBand,
    };
    wired.add_switches(equipment);
    if let Some((nodes, size)) = rest {
        for first in (0..design.last_nodes()).step_by(nodes as usize) {
            equipment.add(Kind::RestOfRack, equipment[first].phase, size);
        }
    }
    check_all_fit(equipment, hall)?;
    Ok(wired)
}
