//! A capture against a cabling plan that has its switches' names, or its hosts'.

use std::collections::HashSet;

use fabricalc_formats::fabric::capture::Format;
use fabricalc_model::show;

use super::built::Built;
use super::comparison::Comparison;
use super::translation::{Ports, Translation, translate};
use crate::atlas::{End, Wire};
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::fabrics::Fabric;
use crate::punch_list::{distinct, some_of};
use crate::symptom::{MANY, NETWORK, Role, Symptom, between};

/// LLDP sees all the Ethernet networks at once, so there may be a plan for each of several.
pub fn judge(plans: &[&Fabric], capture: &Fabric, built: &Built, case: &Case, notes: &mut Notes) {
    let all = Wire::all_of(&capture.listing);
    let switches: Vec<HashSet<String>> = plans.iter().map(|plan| plan.switch_names()).collect();
    let mut shares = vec![Vec::new(); plans.len()];
    for wire in &all {
        let has_it = |names: &HashSet<String>| {
            wire.ends.iter().any(|end| names.contains(&end.device.to_lowercase()))
        };
        shares[switches.iter().position(has_it).unwrap_or(0)].push(wire.clone());
    }
    for (plan, found) in plans.iter().zip(&shares) {
        let format = capture.capture.format;
        let translation = translate(plan, visible(plan, format, case, notes), found, format);
        note_translation(&translation, built, notes);
        let Translation { wires, ports, .. } = &translation;
        let comparison = Comparison::new(wires, found, *ports == Ports::MostlyAgree);
        report(comparison, plan, wires, &all, built, case, notes);
    }
}

/// Says which networks of a schedule no capture was compared with.
pub fn note_uncompared(compared: &[&Fabric], case: &Case, notes: &mut Notes) {
    let Some(first) = compared.first() else { return };
    let is_compared = |name: &String| compared.iter().any(|plan| plan.listing.network == *name);
    let whole =
        case.evidence.fabrics.plans.iter().find(|plan| plan.source.file == first.source.file);
    let networks = whole.map_or(&[][..], |plan| &plan.listing.networks);
    let rest: Vec<String> = networks.iter().filter(|name| !is_compared(name)).cloned().collect();
    if rest.is_empty() {
        return;
    }
    let why = not_checked(&show::list(&rest, "and"));
    if is_compared(&networks[0]) {
        notes.remark(Code::Caveat, why);
    } else {
        notes.coverage.doubt(None, Check::Cabling, &why);
    }
}

fn not_checked(which: &str) -> String {
    format!("The plan's {which} cables were not checked, since no capture covers them.")
}

/// PTM's plan may hold both kinds of network, and a capture sees only one.
fn visible(plan: &Fabric, of: Format, case: &Case, notes: &mut Notes) -> Vec<Wire> {
    let wires = Wire::all_of(&plan.listing);
    if plan.capture.format != Format::Ptm {
        return wires;
    }
    let is_ethernet = |wire: &Wire| wire.ends[1].port.starts_with(char::is_alphabetic);
    let (seen, unseen): (Vec<Wire>, Vec<Wire>) =
        wires.into_iter().partition(|wire| is_ethernet(wire) == (of == Format::Lldp));
    if seen.is_empty() {
        return unseen;
    }
    if !unseen.is_empty() && case.evidence.fabrics.captured.len() == 1 {
        let kind = if of == Format::Lldp { "InfiniBand" } else { "Ethernet" };
        notes.remark(Code::Caveat, not_checked(kind));
    }
    seen
}

fn note_translation(translation: &Translation, built: &Built, notes: &mut Notes) {
    if translation.has_inferred_switches {
        notes.remark(
            Code::Caveat,
            "Switches without the plan's names were told by what most of their cables lead to. Two \
             that have changed places whole would not show.",
        );
    }
    match translation.ports {
        Ports::MostlyAgree => {}
        Ports::MostlyDiffer => {
            let what = "Most cables are on other ports than the plan's, so their labels are wrong. \
                        Only the devices at each cable's ends were compared.";
            notes.add(Symptom::warning(Code::Miscabled, Check::Cabling, what).seen(built.source));
        }
        Ports::Incomparable => notes.remark(
            Code::Caveat,
            "The plan and the capture name their ports differently, so only the devices at each \
             cable's ends are compared.",
        ),
    }
}

fn report(
    Comparison { same, moved, absent, extra }: Comparison,
    plan: &Fabric,
    planned: &[Wire],
    found: &[Wire],
    built: &Built,
    case: &Case,
    notes: &mut Notes,
) {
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
    absent_cables(&absent, found, built, case, &labelled, notes);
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
