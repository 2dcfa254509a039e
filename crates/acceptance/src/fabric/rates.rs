//! Links that run below the design's rate, or below their peers'.

use std::collections::{BTreeMap, HashMap};

use fabricalc_fabric::device::Device;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::link::LinkClass;
use fabricalc_model::show;
use fabricalc_model::units::Gbps;

use super::built::Built;
use super::oddities::SlowLink;
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::host::ports::HOST_RATE;
use crate::symptom::{MANY, NETWORK, Symptom, level};

pub fn judge(built: &Built, case: &Case, notes: &mut Notes) {
    if !built.capture.has_rates {
        notes.remark(
            Code::NoRates,
            "The fabric's capture gives no link rates, so all links count as equal.",
        );
        if case.nic_rate().is_some() && case.evidence.ports.is_empty() && built.is_main {
            notes.coverage.doubt(
                None,
                Check::Cabling,
                "The fabric's capture gives no link rates to hold to those ordered. Add each \
                 host's ibstat.",
            );
        }
        return;
    }
    let slow_classes = whole_classes(built, case, notes);
    single_links(built, case, &slow_classes, notes);
    families(built, notes);
}

/// Returns the classes that are slow throughout, each with the rate that it has.
fn whole_classes(built: &Built, case: &Case, notes: &mut Notes) -> Vec<(LinkClass, Gbps)> {
    let graph = &built.capture.graph;
    let designed = |class| case.designed.filter(|_| built.is_main)?.usual_rate(class);
    let (mut slow, mut below) = (Vec::new(), None);
    let is_tree = graph.groups.family == Family::Tree;
    let classes = [LinkClass::EndpointLeaf].into_iter().chain(LinkClass::BETWEEN_SWITCHES);
    // A fat-tree's links within a tier are too few, and too various, to be a class unless the
    // design has them. A small torus passes for a fat-tree.
    let is_class = |&class: &_| !is_tree || class != LinkClass::Local || designed(class).is_some();
    for class in classes.filter(is_class) {
        let is_hosts = class == LinkClass::EndpointLeaf;
        let usual = if is_hosts { built.node_rate() } else { graph.usual_rate(class) };
        let Some(usual) = usual else { continue };
        let wanted = if is_hosts && built.is_main { case.nic_rate() } else { designed(class) };
        let most = match class {
            LinkClass::Local | LinkClass::Global => {
                format!("Most links {} run at {usual}", class.label())
            }
            _ => format!("Most {} links run at {usual}", class.label()),
        };
        let symptom = match (wanted, below.replace(usual)) {
            (Some(wanted), _) if usual < wanted => Symptom::fault(
                Code::DesignRate,
                Check::Cabling,
                format!("{most}, and were ordered at {wanted}."),
            ),
            (Some(wanted), _) if usual > wanted => {
                let symptom = Symptom::warning(
                    Code::DesignRate,
                    Check::Cabling,
                    format!("{most}, and the design's at {wanted}."),
                );
                notes.add(
                    symptom.seen(built.source).mended_by("Check that this is the right design."),
                );
                continue;
            }
            (None, Some(beneath)) if usual < beneath => Symptom::warning(
                Code::SlowLink,
                Check::Cabling,
                format!("{most}, which is below the {beneath} of the tier beneath them."),
            ),
            _ => continue,
        };
        let links = (0..graph.links.len())
            .filter(|&link| graph.class(link) == class && graph.rate(link) == usual);
        let first =
            links.clone().next().map_or(built.source, |link| case.atlas.link(graph, link).source);
        let mut symptom = symptom.seen(first).tied_to(if is_hosts {
            HOST_RATE.into()
        } else {
            class.label().into()
        });
        if is_hosts {
            symptom.hosts = links.map(|link| graph.called(graph.links[link].lower)).collect();
        }
        notes.add(symptom.acting_as(NETWORK));
        slow.push((class, usual));
    }
    slow
}

fn single_links(built: &Built, case: &Case, slow_classes: &[(LinkClass, Gbps)], notes: &mut Notes) {
    let (graph, all) = (&built.capture.graph, &built.oddities.slow);
    let is_reported = |link: usize| slow_classes.contains(&(graph.class(link), graph.rate(link)));
    let ends = |link: usize| [graph.links[link].lower, graph.links[link].upper];
    let mut counts = HashMap::<Device, usize>::new();
    for device in all.iter().flat_map(|slow| ends(slow.link)) {
        *counts.entry(device).or_default() += 1;
    }
    for &SlowLink { link, expected, is_rare } in all.iter().filter(|slow| !is_reported(slow.link)) {
        let (wire, rate) = (case.atlas.link(graph, link), graph.rate(link));
        let what = format!("Running at {rate}, where {expected} is expected.");
        let is_firm = is_rare || built.design.is_some();
        let mut symptom = wire.holds(
            Symptom::new(level(is_firm), Code::SlowLink, Check::Cabling, what).seen(wire.source),
        );
        // If most of a device's links are slow, it is the device and not its cables.
        for device in ends(link).into_iter().filter(|&device| {
            counts[&device] > 1 && 2 * counts[&device] > built.links_of[device as usize].len()
        }) {
            symptom = symptom.tied_to(format!("the rates of {}", graph.called(device)));
        }
        notes.add(symptom.acting_as(NETWORK).gathered(MANY));
    }
}

/// One line for hosts of another kind that all run at another rate than the nodes.
fn families(built: &Built, notes: &mut Notes) {
    let graph = &built.capture.graph;
    let mut slower = BTreeMap::<(&String, u64), Vec<Device>>::new();
    let node_rate = built.node_rate();
    for (link, own) in graph
        .host_links()
        .iter()
        .enumerate()
        .filter(|&(link, _)| Some(graph.rate(link)) < node_rate)
    {
        if let Some(family) = &built.peers.apart[own.lower as usize] {
            slower.entry((family, graph.rate(link).0 as u64)).or_default().push(own.lower);
        }
    }
    for ((_, gbps), hosts) in slower {
        let (ports, first) = (show::counted(hosts.len() as u64, "port"), graph.called(hosts[0]));
        notes.remark(
            Code::OtherHosts,
            format!(
                "{first} and hosts named like it have {ports} at {}. They are not nodes, so that \
                 is taken to be meant.",
                Gbps(gbps as f64)
            ),
        );
    }
}
