//! A capture against a cabling plan that has the same names.

use std::collections::{HashMap, HashSet};

use fabricalc_formats::fabric::capture::Format;
use fabricalc_model::show;

use super::built::Built;
use super::comparison::Comparison;
use crate::atlas::{End, Wire};
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::fabrics::Fabric;
use crate::punch_list::{distinct, some_of};
use crate::symptom::{MANY, NETWORK, Role, Symptom, between};

pub fn judge(plan: &Fabric, capture: &Fabric, built: &Built, case: &Case, notes: &mut Notes) {
    let found = Wire::all_of(&capture.listing);
    let (planned, by_ports) = in_captures_terms(plan, built, &found);
    if !by_ports {
        notes.remark(
            Code::Caveat,
            "The plan and the capture name their ports differently, so only the devices at each \
             cable's ends are compared.",
        );
    }
    let Comparison { same, moved, absent, extra } = Comparison::new(&planned, &found, by_ports);
    // An installer finds a cable by its label, where the plan has one.
    let labelled = |planned: &Wire, mut symptom: Symptom| {
        if let Some(label) = plan.listing.labels.get(&planned.source.line) {
            symptom.place += &format!(" (cable {label})");
        }
        symptom
    };
    for (expected, wire) in same {
        if let Some((rate, wanted)) =
            wire.rate.zip(expected.rate).filter(|(rate, wanted)| rate < wanted)
        {
            let symptom = Symptom::fault(
                Code::SlowLink,
                Check::Cabling,
                format!("Running at {rate}, where {wanted} is expected."),
            );
            let symptom = labelled(expected, wire.holds(symptom));
            notes.add(symptom.seen(wire.source).acting_as(NETWORK).gathered(MANY));
        }
    }
    for (expected, wire) in moved {
        let mut symptom = wire.holds(Symptom::fault(
            Code::Miscabled,
            Check::Cabling,
            format!("The plan has {expected}."),
        ));
        symptom.spots.extend(expected.ends.iter().map(End::spot));
        // Where two hosts' cables have changed places each has a symptom, and no third host is at
        // fault.
        if expected.ends[0].is_host && expected.ends[0].device != wire.ends[0].device {
            symptom.what = format!("The plan has another host's cable on {}.", wire.ends[1]);
        }
        notes.add(
            labelled(expected, symptom)
                .seen(wire.source)
                .gathered_as(4 * MANY, "These cables are not where the plan has them."),
        );
    }
    absent_cables(&absent, &found, built, case, &labelled, notes);
    let is_planned: HashSet<String> =
        planned.iter().flat_map(|wire| &wire.ends).map(|end| end.device.to_lowercase()).collect();
    for wire in extra {
        let mut symptom = wire
            .holds(Symptom::warning(Code::Extra, Check::Cabling, "Not in the plan."))
            .seen(wire.source);
        for end in wire.ends.iter().filter(|end| !is_planned.contains(&end.device.to_lowercase())) {
            symptom = symptom.tied_to(format!("the extra {}", end.device));
        }
        notes.add(symptom.gathered(4));
    }
}

fn absent_cables(
    absent: &[&Wire],
    found: &[Wire],
    built: &Built,
    case: &Case,
    labelled: &dyn Fn(&Wire, Symptom) -> Symptom,
    notes: &mut Notes,
) {
    let graph = &built.capture.graph;
    let present: HashSet<String> =
        found.iter().flat_map(|wire| &wire.ends).map(|end| end.device.to_lowercase()).collect();
    let listed: HashSet<String> = (0..graph.ports.len() as u32)
        .filter(|&device| built.capture.is_listed(device))
        .map(|device| graph.called(device).to_lowercase())
        .collect();
    let is_in = |names: &HashSet<String>, end: &End| names.contains(&end.device.to_lowercase());
    let gone = |wire: &Wire| wire.ends.iter().rfind(|end| !is_in(&present, end)).cloned();
    let (covered, uncovered): (Vec<&Wire>, Vec<&Wire>) =
        absent.iter().partition(|wire| wire.ends.iter().any(|end| is_in(&listed, end)));
    // A device that is known to be gone takes with it the cables that no one else could have
    // listed.
    let missed: HashSet<String> =
        covered.iter().filter_map(|wire| gone(wire)).map(|end| end.device.to_lowercase()).collect();
    let unseen: Vec<&Wire> = uncovered
        .into_iter()
        .filter(|wire| {
            !built.capture.is_whole() || !wire.ends.iter().any(|end| is_in(&missed, end))
        })
        .collect();
    for wire in covered {
        let symptom = Symptom::fault(
            Code::PortDown,
            Check::Cabling,
            "The plan has this cable, and no link is up.",
        );
        let symptom = labelled(wire, wire.holds(symptom))
            .seen(wire.source)
            .acting_as(Role::Absence)
            .gathered(4 * MANY);
        if let Some(End { device, is_host, .. }) = &gone(wire) {
            let whole = Symptom::fault(
                Code::DeviceMissing,
                Check::Cabling,
                "In the plan, and not in the fabric.",
            )
            .seen(wire.source);
            let whole =
                if *is_host { whole.on(device, "").acting_as(NETWORK) } else { whole.at(device) };
            notes.add(whole.tied_to(format!("the links of {device}")).gathered(MANY));
            notes.add(symptom.tied_to(format!("the links of {device}")));
        } else {
            notes.add(symptom.tied_to(between(&wire.ends[0].device, &wire.ends[1].device)));
        }
    }
    if !unseen.is_empty() && case.evidence.fabrics.captured.len() == 1 {
        let cables = show::counted(unseen.len() as u64, "cable");
        let switches = some_of(&distinct(unseen.iter().map(|wire| &wire.ends[1].device)));
        let why = format!(
            "The capture covers neither end of {cables} of the plan. Add the neighbours of \
             {switches}."
        );
        notes.coverage.doubt(None, Check::Cabling, &why);
    }
}

/// The plan's cables with their ends spelled as the capture spells them, and whether its ports
/// could be. Our own list counts a switch's ports from 0, and a host's by rail.
fn in_captures_terms(plan: &Fabric, built: &Built, found: &[Wire]) -> (Vec<Wire>, bool) {
    let spellings: HashMap<String, &String> = found
        .iter()
        .flat_map(|wire| &wire.ends)
        .map(|end| (end.device.to_lowercase(), &end.device))
        .collect();
    // How switches' ports are written, apart from their numbers.
    let stem = found
        .first()
        .map_or("", |wire| wire.ends[1].port.trim_end_matches(|c: char| c.is_ascii_digit()));
    let respelled = |shift: u32| {
        let mut wires = Wire::all_of(&plan.listing);
        for end in wires.iter_mut().flat_map(|wire| &mut wire.ends) {
            if let Some(&own) = spellings.get(&end.device.to_lowercase()) {
                end.device.clone_from(own);
            }
            match end.port.parse::<u16>().ok().filter(|_| plan.capture.format == Format::Cables) {
                Some(rail) if end.is_host && !built.peers.rail_name(rail).starts_with("rail ") => {
                    end.port = built.peers.rail_name(rail)
                }
                Some(number) if !end.is_host => {
                    end.port = format!("{stem}{}", u32::from(number) + shift)
                }
                _ => {}
            }
        }
        (Comparison::new(&wires, found, true).same.len(), wires)
    };
    let (agreeing, wires) =
        [1, 0].map(respelled).into_iter().rev().max_by_key(|own| own.0).expect("there are two");
    let by_devices = Comparison::new(&wires, found, false).same.len();
    (wires, 2 * agreeing >= by_devices)
}
