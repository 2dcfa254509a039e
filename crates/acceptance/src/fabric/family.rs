//! What is said about a captured dragonfly or torus, which has no tiers to judge.

use std::collections::HashSet;

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::link::LinkClass;
use fabricalc_fabric::recognise::flaws::{self, Flaw};
use fabricalc_model::show;

use super::built::Built;
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::symptom::{self, MANY, Symptom, between};

/// Against its own pattern.
pub fn flaws(built: &Built, case: &Case, notes: &mut Notes) {
    let graph = &built.capture.graph;
    if !built.capture.is_whole() {
        return;
    }
    let missing =
        |what: String| Symptom::warning(Code::Missing, Check::Cabling, what).seen(built.source);
    let of = |found: u32, usual: u32| {
        format!("{}, where others have {usual}", show::counted(found, "link"))
    };
    let group = |first: Device| format!("the group of {}", graph.called(first));
    let flaws = &built.oddities.flaws;
    // Two cables that were swapped are missed between the very switches that they now join.
    let ends = |link: usize| [graph.links[link].lower, graph.links[link].upper];
    let astray: HashSet<Device> = flaws::strays(flaws).flat_map(ends).collect();
    let tie = |symptom: Symptom, end: Device| symptom.tied_to(format!("a stray link of {end}"));
    for &flaw in flaws {
        notes.add(match flaw {
            Flaw::Thin { ends, found, usual } => {
                let [a, b] = ends.map(|end| graph.called(end));
                let symptom = missing(format!("These neighbours have {}.", of(found, usual)))
                    .at(&format!("{a} to {b}"))
                    .tied_to(between(&a, &b))
                    .gathered_as(MANY, "These neighbours have fewer links than others.");
                match ends.iter().any(|end| astray.contains(end)) {
                    true => ends.into_iter().fold(symptom, tie).acting_as(symptom::Role::Absence),
                    false => symptom,
                }
            }
            Flaw::ThinBetweenGroups { firsts, found, usual } => {
                let symptom = missing(format!("These groups have {}.", of(found, usual)))
                    .at(&firsts.map(group).join(" to "))
                    .gathered_as(MANY, "These groups have fewer links than others.");
                blame_absent_switch(symptom, &firsts, built)
            }
            Flaw::FewGlobal { switch, found, usual } => {
                missing(format!("To the other group it has {}.", of(found, usual)))
                    .at(&graph.called(switch))
                    .gathered_as(2, "These have fewer links to the other group than their peers.")
            }
            Flaw::SmallGroup { first, found, usual } => {
                missing(format!("It has {found} switches, where most have {usual}."))
                    .at(&group(first))
                    .tied_to(switch_of(graph.groups.group(first)))
            }
            Flaw::NoRouter { beside } => {
                missing("A place of the torus beside it has no router.".into())
                    .at(&graph.called(beside))
            }
            Flaw::Stray(link) => {
                let what =
                    format!("These are not neighbours in {}.", graph.groups.family.with_article());
                let wire = case.atlas.link(graph, link);
                let symptom = wire.holds(Symptom::warning(Code::Miscabled, Check::Cabling, what));
                ends(link).into_iter().fold(symptom, tie).seen(wire.source).gathered(MANY)
            }
        });
    }
}

/// `symptom` is of links that are missed beside these switches. If the group of one lacks a switch,
/// that explains them.
pub fn blame_absent_switch(symptom: Symptom, beside: &[Device], built: &Built) -> Symptom {
    let groups = &built.capture.graph.groups;
    let is_small = |group: &u32| built.oddities.small_groups.contains(group);
    match beside.iter().map(|&switch| groups.group(switch)).find(is_small) {
        Some(group) => symptom.tied_to(switch_of(group)).acting_as(symptom::Role::Absence),
        None => symptom,
    }
}

fn switch_of(group: u32) -> String {
    format!("a switch of group {group}")
}

/// Against a design whose devices it cannot be matched with, one by one.
pub fn against_design(built: &Built, case: &Case, notes: &mut Notes) {
    let graph = &built.capture.graph;
    let is_unmatched = built.is_main && built.design.is_none() && built.capture.is_whole();
    let Some(design) = case.designed.filter(|_| is_unmatched) else { return };
    let [found, wanted] = [graph, design].map(|own| comparable(own.groups.family));
    // A dragonfly of one group is too plain to be told from other things, and so is a small torus.
    if found != wanted && (found != Family::Tree || graph.count(Role::Core) != 0) {
        let what = format!(
            "This is {}, and the design is {}.",
            found.with_article(),
            wanted.with_article()
        );
        return notes.add(Symptom::fault(Code::Miscabled, Check::Cabling, what).seen(built.source));
    }
    for ((noun, here), (_, there)) in counts(graph).into_iter().zip(counts(design)) {
        let what = format!(
            "The fabric has {} {noun}, and the design {}.",
            show::count(here),
            show::count(there)
        );
        if here < there {
            notes.add(Symptom::fault(Code::Missing, Check::Cabling, what).seen(built.source));
        } else if here > there {
            notes.add(Symptom::warning(Code::Extra, Check::Cabling, what).seen(built.source));
        }
    }
    if found == wanted {
        let message = "The capture has other names than the design, so its pattern and its counts \
                       were compared, and not which cable goes where.";
        notes.remark(Code::Caveat, message);
    } else {
        let why = format!("Its links were not recognised as the design's {}.", wanted.noun());
        notes.coverage.doubt(None, Check::Cabling, &why);
    }
}

/// A torus's sides may come in any order.
fn comparable(mut family: Family) -> Family {
    if let Family::Torus(lattice) = &mut family {
        lattice.sides.sort_unstable_by_key(|&side| (side == 1, side));
    }
    family
}

fn counts(graph: &Graph) -> [(&'static str, u32); 4] {
    let global =
        (0..graph.links.len()).filter(|&link| graph.class(link) == LinkClass::Global).count();
    [
        ("switches", graph.switches().len()),
        ("host links", graph.host_links().len()),
        ("links between groups", global),
        ("other links between switches", graph.switch_links().len() - global),
    ]
    .map(|(noun, count)| (noun, count as u32))
}
