//! Adding the storage, in-band and out-of-band networks to a site, in that order, since each has
//! to serve what came before it.

use fabricalc_catalogue::part::Kind as PartKind;
use fabricalc_cluster::design::Design;
use fabricalc_fabric::phases::Phase;
use fabricalc_model::finding::Findings;

use super::front_end::{self, Host, PORTS_PER_HOST};
use super::out_of_band;
use super::wired::Wired;
use crate::brief::{Brief, Others, Storage, Unmet};
use crate::equipment::{ARRAY, Equipment, Id, Kind, Network, SERVER};
use crate::floor::pods::{Packer, check_all_fit, check_fit};

/// In-band ports that are kept for the site's own network.
pub const BORDER_PORTS: u32 = 4;

pub(crate) struct Builder<'a> {
    pub brief: &'a Brief,
    pub others: &'a Others,
    /// The nodes in a rack that is one scale-up domain.
    pub domain: Option<u32>,
    pub findings: &'a mut Findings,
}

impl Builder<'_> {
    /// Returns the racks, which the out-of-band network is sized from.
    pub fn add_others(
        &mut self,
        design: &Design,
        networks: &mut Vec<Wired>,
        equipment: &mut Equipment,
    ) -> Result<Packer, Unmet> {
        self.add_arrays(&design.spec().nodes_by_phase(), equipment)?;
        for _ in 0..self.others.servers {
            equipment.add(Kind::Server, 0, SERVER);
        }
        let (brief, ports) = (self.brief, self.others.storage_ports);
        if self.others.storage == Storage::Separate {
            let (hosts, is_infiniband) =
                (hosts(&[Kind::Array, Kind::Node], equipment), networks[0].is_infiniband);
            let mut storage = front_end::connect(
                Network::Storage,
                &hosts,
                ports,
                is_infiniband,
                brief,
                self.findings,
            )
            .ok_or(Unmet::NoStorageSwitch)?;
            storage.add_switches(equipment);
            networks.push(storage);
        }
        // In-band switches have to be managed, and the switches that do so are in-band hosts. So
        // ports are kept for as many as the last try needed, until that is enough.
        let mut kept = Vec::new();
        loop {
            let mut tried = equipment.clone();
            match self.add_management(&kept, networks, &mut tried)? {
                Ok(packer) => {
                    *equipment = tried;
                    return Ok(packer);
                }
                Err(needed) => kept = needed,
            }
        }
    }

    fn add_arrays(&self, nodes_by_phase: &[u32], equipment: &mut Equipment) -> Result<(), Unmet> {
        let (ports, today) = (self.others.ports_for_storage(), f64::from(nodes_by_phase[0]));
        let most = front_end::node_rate(ports) * today;
        if self.others.storage_rate > most {
            return Err(Unmet::StorageTooFast(most));
        }
        for (&nodes, phase) in nodes_by_phase.iter().zip(0..) {
            let arrays =
                front_end::arrays_for(self.others.storage_rate * f64::from(nodes) / today, ports);
            for _ in equipment.count(Kind::Array)..arrays {
                equipment.add(Kind::Array, phase, ARRAY);
            }
        }
        Ok(())
    }

    /// Adds the in-band and out-of-band networks, with ports kept for out-of-band switches of these
    /// phases. If those are too few it adds neither, and gives the phases to keep ports for.
    fn add_management(
        &mut self,
        kept: &[Phase],
        networks: &mut Vec<Wired>,
        equipment: &mut Equipment,
    ) -> Result<Result<Packer, Vec<Phase>>, Unmet> {
        let (brief, free) = (self.brief, |phase: Phase| Host { item: None, phase });
        let mut all: Vec<Host> = kept.iter().copied().map(free).collect();
        all.extend((0..BORDER_PORTS / PORTS_PER_HOST).map(|_| free(0)));
        all.extend(match self.others.storage {
            Storage::Separate => hosts(&[Kind::Server, Kind::Manager, Kind::Node], equipment),
            Storage::Converged => {
                hosts(&[Kind::Server, Kind::Manager, Kind::Array, Kind::Node], equipment)
            }
        });
        let ports = self.others.in_band_ports;
        let mut in_band =
            front_end::connect(Network::InBand, &all, ports, false, brief, self.findings)
                .ok_or(Unmet::NoInBandSwitch)?;
        in_band.add_switches(equipment);
        let switch = brief
            .prices
            .switches(PartKind::ManagementSwitch)
            .next()
            .ok_or(Unmet::NoManagementSwitch)?;
        check_all_fit(equipment, &brief.hall)?;
        check_fit(&switch.name, (switch.rack_units, switch.most), &brief.hall)?;
        networks.push(in_band);
        let mut packer = Packer::new(equipment, networks, self.domain, brief);
        let mut in_band = networks.pop().expect("it was just added");
        let managed = out_of_band::connect(&mut packer, equipment, switch, brief, self.findings);

        let mut switches: Vec<Id> =
            managed.graph().switches().map(|own| managed.item(own)).collect();
        switches.sort_by_cached_key(|&id| equipment[id].phase);
        let needed: Vec<Phase> = switches.iter().map(|&id| equipment[id].phase).collect();
        if needed.len() > kept.len() || needed.iter().zip(kept).any(|(needed, kept)| needed < kept)
        {
            let earliest = |place: usize| {
                *[needed.get(place), kept.get(place)].into_iter().flatten().min().unwrap_or(&0)
            };
            return Ok(Err((0..needed.len().max(kept.len())).map(earliest).collect()));
        }
        for (host, (&id, phase)) in switches.iter().zip(needed).enumerate() {
            (in_band.members[host], in_band.phased.phases[host]) = (Some(id), phase);
        }
        front_end::finish(&mut in_band, equipment);
        networks.extend([in_band, managed]);
        Ok(Ok(packer))
    }
}

fn hosts(kinds: &[Kind], equipment: &Equipment) -> Vec<Host> {
    let ids = kinds.iter().flat_map(|&kind| equipment.of_kind(kind));
    ids.map(|id| Host { item: Some(id), phase: equipment[id].phase }).collect()
}
