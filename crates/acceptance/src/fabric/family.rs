//! What is said about a captured dragonfly or torus, which has no tiers to judge.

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
use crate::symptom::{MANY, Symptom, between};

/// Against its own pattern.
pub fn flaws(built: &Built, case: &Case, notes: &mut Notes) {
    let graph = &built.capture.graph;
    if !built.capture.is_whole() {
        return;
    }
    let missing =
        |what: String| Symptom::warning(Code::Missing, Check::Cabling, what).seen(built.source);
    let of = |found: u32, usual: u32| {
        format!("{}, where most have {usual}", show::counted(found, "link"))
    };
    let group = |first: Device| format!("the group of {}", graph.called(first));
    for flaw in flaws::find(graph) {
        notes.add(match flaw {
            Flaw::Thin { ends, found, usual } => {
                let [a, b] = ends.map(|end| graph.called(end));
                missing(format!("These neighbours have {}.", of(found, usual)))
                    .at(&format!("{a} to {b}"))
                    .tied_to(between(&a, &b))
                    .gathered_as(MANY, "These neighbours have fewer links than most.")
            }
            Flaw::ThinBetweenGroups { firsts, found, usual } => {
                missing(format!("These groups have {}.", of(found, usual)))
                    .at(&firsts.map(group).join(" to "))
                    .gathered_as(MANY, "These groups have fewer links than most.")
            }
            Flaw::SmallGroup { first, found, usual } => {
                missing(format!("It has {found} switches, where most have {usual}."))
                    .at(&group(first))
            }
            Flaw::NoRouter { beside } => {
                missing("A place of the torus beside it has no router.".into())
                    .at(&graph.called(beside))
            }
            Flaw::Stray(link) => {
                let what = format!("These are not neighbours in a {}.", graph.groups.family.noun());
                let wire = case.atlas.link(graph, link);
                wire.holds(Symptom::warning(Code::Miscabled, Check::Cabling, what))
                    .seen(wire.source)
                    .gathered(MANY)
            }
        });
    }
}

/// Against a design whose devices it cannot be matched with, one by one.
pub fn against_design(built: &Built, case: &Case, notes: &mut Notes) {
    let graph = &built.capture.graph;
    let is_unmatched = built.is_main && built.design.is_none() && built.capture.is_whole();
    let Some(design) = case.designed.filter(|_| is_unmatched) else { return };
    let [found, wanted] = [graph, design].map(|own| comparable(own.groups.family));
    // A dragonfly of one group is too plain to be told from other things, and so is a small torus.
    if found != wanted && (found != Family::Tree || graph.count(Role::Core) != 0) {
        let what = format!("This is a {}, and the design is a {}.", found.noun(), wanted.noun());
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
        lattice.sides.sort_by_key(|&side| (side == 1, side));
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
