//! What to say of a capture's differences from its design.

use std::collections::{HashMap, HashSet};

use fabricalc_fabric::device::Device;
use fabricalc_fabric::graph::Graph;
use fabricalc_model::show;

use super::built::Built;
use super::difference::Difference;
use crate::atlas::End;
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::symptom::{MANY, Role, Symptom, between};

pub fn judge(built: &Built, case: &Case, notes: &mut Notes) {
    let (Some(difference), Some(design)) = (&built.design, case.designed) else { return };
    if !built.capture.is_whole() {
        return;
    }
    let comparison = Comparison { built, graph: &built.capture.graph, design, difference, case };
    comparison.absent_devices(notes);
    let mut unplanned = comparison.unplanned_by_lower_end();
    for &link in &difference.absent_links {
        comparison.absent_link(link, &mut unplanned, notes);
    }
    let mut left: Vec<usize> = unplanned.into_values().flatten().collect();
    left.sort_unstable();
    for link in left {
        let wire = case.atlas.link(comparison.graph, link);
        let mut symptom = wire
            .holds(Symptom::warning(Code::Extra, Check::Cabling, "Not in the design."))
            .seen(wire.source);
        let own = comparison.graph.links[link];
        for device in [own.lower, own.upper]
            .into_iter()
            .filter(|device| difference.extra_devices.contains(device))
        {
            symptom =
                symptom.tied_to(format!("the extra {device}")).at(&comparison.graph.called(device));
        }
        notes.add(symptom.gathered(4));
    }
}

struct Comparison<'a> {
    built: &'a Built,
    graph: &'a Graph,
    design: &'a Graph,
    difference: &'a Difference,
    case: &'a Case<'a>,
}

/// A switch, or a host and its rail.
type LowerEnd = (Device, Option<u16>);

impl Comparison<'_> {
    fn twin(&self, designed: Device) -> Option<Device> {
        self.difference.twins[designed as usize]
    }

    /// The design's names mean nothing to someone whose devices have others.
    fn called(&self, designed: Device) -> String {
        match self.twin(designed) {
            Some(twin) => self.graph.called(twin),
            None if self.difference.has_designs_names => self.design.called(designed),
            None => format!("a {}", self.design.role(designed).name()),
        }
    }

    fn absent_devices(&self, notes: &mut Notes) {
        let links = if self.difference.absent_devices.is_empty() {
            Vec::new()
        } else {
            self.design.links_by_device()
        };
        for &device in &self.difference.absent_devices {
            let neighbours = links[device as usize]
                .iter()
                .map(|&link| self.design.links[link].far_end(device).0);
            let near = neighbours
                .filter_map(|neighbour| self.twin(neighbour))
                .min_by_key(|&twin| !self.graph.role(twin).is_switch());
            let (is_host, name) = (!self.design.role(device).is_switch(), self.called(device));
            let place = match near.filter(|_| !self.difference.has_designs_names) {
                Some(near) => {
                    format!("{} linked to {}", show::capitalised(&name), self.graph.called(near))
                }
                None => name.clone(),
            };
            let what = "In the design, and not in the fabric.";
            let mut symptom = Symptom::fault(Code::Missing, Check::Cabling, what)
                .at(&place)
                .seen(self.built.source)
                .tied_to(format!("the design's {device}"));
            if is_host && self.difference.has_designs_names {
                symptom = symptom
                    .on(&name, "")
                    .tied_to(format!("the links of {name}"))
                    .acting_as(Role::Absence);
            }
            notes.add(symptom.gathered_as(if is_host { 4 } else { MANY }, what));
        }
    }

    fn lower_end(&self, device: Device, port: u16) -> LowerEnd {
        (device, (!self.graph.role(device).is_switch()).then_some(port))
    }

    fn unplanned_by_lower_end(&self) -> HashMap<LowerEnd, Vec<usize>> {
        let mut unplanned = HashMap::<_, Vec<usize>>::new();
        for &place in &self.difference.unplanned_links {
            let link = self.graph.links[place];
            // Storage and login hosts are in no design of the compute fabric.
            if self.built.peers.apart.get(link.lower as usize).is_none_or(Option::is_none) {
                unplanned
                    .entry(self.lower_end(link.lower, link.lower_port))
                    .or_default()
                    .push(place);
            }
        }
        unplanned
    }

    fn absent_link(
        &self,
        place: usize,
        unplanned: &mut HashMap<LowerEnd, Vec<usize>>,
        notes: &mut Notes,
    ) {
        let link = self.design.links[place];
        let (lower, upper) = (self.twin(link.lower), self.called(link.upper));
        if let Some(instead) = lower
            .and_then(|lower| unplanned.get_mut(&self.lower_end(lower, link.lower_port))?.pop())
        {
            let wire = self.case.atlas.link(self.graph, instead);
            let is_stray = self.built.oddities.strays.iter().any(|stray| stray.0 == instead);
            let (code, what) = (
                if is_stray { Code::WrongRail } else { Code::Miscabled },
                format!("In the design it goes to {upper}."),
            );
            let symptom = wire
                .holds(Symptom::fault(code, Check::Cabling, what))
                .seen(wire.source)
                .tied_to(between(&wire.ends[1].device, &upper));
            return notes
                .add(symptom.gathered_as(MANY, "These go to other switches than in the design."));
        }
        let gone: HashSet<Device> = [link.lower, link.upper]
            .into_iter()
            .filter(|device| self.difference.absent_devices.binary_search(device).is_ok())
            .collect();
        let is_hosts = !self.design.role(link.lower).is_switch();
        let is_of_a_present_host = is_hosts && lower.is_some();
        if !gone.is_empty() && !is_of_a_present_host {
            return;
        }
        let what = format!("The design has a cable from here to {upper}, and no link is up.");
        let symptom = Symptom::fault(Code::Missing, Check::Cabling, what)
            .seen(self.built.source)
            .acting_as(Role::Absence);
        let mut symptom = match lower.filter(|_| is_hosts) {
            Some(host) => {
                // A rail that no host has leaves no gap in the capture's numbering of the others.
                let has_every_rail =
                    self.graph.ports[host as usize] >= self.design.ports[link.lower as usize];
                let rail = match has_every_rail {
                    true => self.built.peers.rail_name(link.lower_port),
                    false => format!("rail {}", link.lower_port),
                };
                let end = End::of_host(&self.graph.called(host), &rail);
                self.case.atlas.place(symptom, &end, &end.port)
            }
            None => symptom
                .at(&self.called(link.lower))
                .tied_to(between(&self.called(link.lower), &upper)),
        };
        for device in gone {
            symptom = symptom.tied_to(format!("the design's {device}"));
        }
        notes.add(symptom.gathered_as(4 * MANY, "The design has cables here, and no link is up."));
    }
}
