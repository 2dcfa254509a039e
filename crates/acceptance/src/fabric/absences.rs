//! Links that a fabric lacks or has misplaced, as its other links show. A capture holds only the
//! links that are up, so all of this is inferred from what peers have.

use std::collections::{BTreeMap, HashSet};

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::link::LinkClass;
use fabricalc_formats::fabric::capture::Format;
use fabricalc_model::show;
use fabricalc_model::stats::most_common;

use super::built::Built;
use super::family::blame_absent_switch;
use super::peers::is_unnamed;
use crate::atlas::{End, Wire};
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::symptom::{self, MANY, Symptom, between};

fn gap(block: u32, rail: u16) -> String {
    format!("rail {rail} of block {block}")
}

pub fn absent_leaves(built: &Built, _: &Case, notes: &mut Notes) {
    let (graph, blocks) = (&built.capture.graph, built.capture.graph.groups.blocks());
    for &(block, rail) in &built.oddities.gaps {
        let place = format!(
            "The leaf for {} beside {}",
            built.peers.rail_name(rail),
            graph.called(blocks[block][0])
        );
        let symptom = Symptom::warning(
            Code::AbsentLeaf,
            Check::Cabling,
            "It is not in the fabric, so those hosts lack that rail.",
        );
        notes.add(
            symptom.at(&place).seen(built.source).tied_to(gap(block as u32, rail)).gathered(MANY),
        );
    }
}

pub fn absent_host_links(built: &Built, case: &Case, notes: &mut Notes) {
    let (graph, groups) = (&built.capture.graph, &built.capture.graph.groups);
    let nodes: Vec<_> = graph
        .endpoints()
        .chunk_by(|a, b| a.lower == b.lower)
        .filter(|links| built.peers.is_node(graph, links[0].lower))
        .collect();
    let mut users = BTreeMap::<u16, usize>::new();
    for link in nodes.iter().copied().flatten() {
        *users.entry(link.lower_port).or_default() += 1;
    }
    // An adapter without a name may be any host's.
    let unnamed = graph.endpoints().iter().filter(|link| is_unnamed(graph, link.lower));
    let unsure: HashSet<_> =
        unnamed.map(|link| (groups.seat(link.upper).block, link.lower_port)).collect();
    // Most nodes may lack a rail, but the few that have it then make a whole number of rails.
    let common = users.values().filter(|&&count| 2 * count >= nodes.len()).count();
    let is_rail = |count: usize| {
        2 * count >= nodes.len()
            && (count > 1 || !common.saturating_sub(1).is_power_of_two() || common > 2)
            || !common.is_power_of_two()
    };
    whole_rails(built, case, [common, users.len()], notes);
    let is_whole = built.capture.is_whole();
    // A host's own LLDP table has all its links, whatever else the capture lacks.
    let is_known = |host: Device| {
        is_whole || built.capture.format == Format::Lldp && built.capture.is_listed(host)
    };
    for links in nodes.iter().filter(|links| is_known(links[0].lower)) {
        let (host, block) = (graph.called(links[0].lower), groups.seat(links[0].upper).block);
        let lacked = users.iter().filter(|&(rail, &count)| {
            is_rail(count) && links.iter().all(|link| link.lower_port != *rail)
        });
        for (&rail, _) in lacked.filter(|&(&rail, _)| !unsure.contains(&(block, rail))) {
            let end = End::of_host(&host, &built.peers.rail_name(rail));
            let is_above = |wire: &&Wire| {
                built.capture.links_above_leaves > 0 && wire.source.file == built.source.file
            };
            if let Some(wire) = case.atlas.wire(&end).filter(is_above) {
                let symptom = Symptom::warning(
                    Code::Miscabled,
                    Check::Cabling,
                    "It goes to a switch that is no leaf.",
                );
                notes.add(wire.holds(symptom).seen(wire.source));
                continue;
            }
            let symptom = Symptom::warning(
                Code::PortDown,
                Check::Cabling,
                "No link is up, where the other nodes have one.",
            );
            let source = case.atlas.link(graph, built.links_of[links[0].lower as usize][0]).source;
            let mut symptom = case
                .atlas
                .place(symptom, &end, &end.port)
                .seen(source)
                .acting_as(symptom::Role::Absence);
            if built.oddities.gaps.contains(&(block as usize, rail)) {
                symptom = symptom.tied_to(gap(block, rail));
            }
            notes.add(blame_absent_switch(symptom, &[links[0].upper], built).gathered(4 * MANY));
        }
    }
}

/// A rail that no node has. Of the rails, `common` are on most nodes and `all` on any.
fn whole_rails(built: &Built, case: &Case, [common, all]: [usize; 2], notes: &mut Notes) {
    let is_planned = built.design.is_some() || !case.evidence.fabrics.plans.is_empty();
    if all == 0 || is_planned || !built.is_main || !built.capture.is_whole() {
        return;
    }
    match case.nics_per_node() {
        Some(wanted) if all < wanted => {
            let what = format!(
                "The nodes have {} each, of the {wanted} that were ordered.",
                show::counted(all as u64, "link")
            );
            let action = "If the other rails are a separate network, add its capture. Otherwise \
                          see why their switches are down.";
            notes.add(
                Symptom::fault(Code::PortDown, Check::Cabling, what)
                    .seen(built.source)
                    .mended_by(action),
            );
        }
        None if !common.is_power_of_two() => {
            let why = format!(
                "The nodes have {common} links each, as when a whole rail is down. Give the NICs \
                 per node, or a design."
            );
            notes.coverage.doubt(None, Check::Cabling, &why);
        }
        _ => {}
    }
}

pub fn wrong_rails(built: &Built, case: &Case, notes: &mut Notes) {
    let graph = &built.capture.graph;
    for &(link, home) in &built.oddities.strays {
        let (wire, leaf, home) = (
            case.atlas.link(graph, link),
            graph.called(graph.links[link].upper),
            graph.called(home),
        );
        let symptom = Symptom::warning(
            Code::WrongRail,
            Check::Cabling,
            format!("It is on another rail's leaf, and belongs on {home}."),
        );
        let symptom = wire
            .holds(symptom)
            .seen(wire.source)
            .tied_to(format!("the rails of {}", wire.ends[0].device));
        notes.add(
            symptom
                .tied_to(between(&leaf, &home))
                .gathered_as(MANY, "These are each on another rail's leaf."),
        );
    }
}

/// A node's link to a leaf of another block than its other links.
pub fn wrong_blocks(built: &Built, case: &Case, notes: &mut Notes) {
    let graph = &built.capture.graph;
    for node in graph.devices(Role::Node).filter(|&node| built.peers.is_node(graph, node)) {
        let links = &built.links_of[node as usize];
        let block = |&link: &usize| graph.groups.seat(graph.links[link].upper).block;
        let own = most_common(links.iter().map(block));
        let strays: Vec<usize> =
            links.iter().copied().filter(|link| Some(block(link)) != own).collect();
        for &link in strays.iter().filter(|_| 2 * strays.len() < links.len()) {
            let wire = case.atlas.link(graph, link);
            let symptom = Symptom::warning(
                Code::Miscabled,
                Check::Cabling,
                "It is on a leaf of another block than the host's other links.",
            );
            let blocks = [Some(block(&link)), own];
            let tie = format!(
                "rail {} of blocks {:?}",
                graph.links[link].lower_port,
                (blocks[0].min(blocks[1]), blocks[0].max(blocks[1]))
            );
            notes.add(wire.holds(symptom).seen(wire.source).tied_to(tie).gathered(MANY));
        }
    }
}

/// A switch's uplinks: how many go to each switch above.
type Uplinks = BTreeMap<Device, usize>;

pub fn absent_uplinks(built: &Built, case: &Case, notes: &mut Notes) {
    let graph = &built.capture.graph;
    let mut named = HashSet::new();
    for class in [LinkClass::LeafSpine, LinkClass::SpineCore] {
        let (mut parts, mut sets) =
            (graph.parts(&[class]), BTreeMap::<u32, BTreeMap<Device, Uplinks>>::new());
        for link in graph.switch_links().iter().filter(|link| {
            graph.type_of(link).class == class && built.capture.is_listed(link.lower)
        }) {
            *sets
                .entry(parts.root(link.lower))
                .or_default()
                .entry(link.lower)
                .or_default()
                .entry(link.upper)
                .or_default() += 1;
        }
        for peers in sets.values().filter(|peers| peers.len() > 1) {
            let usual = Usual::new(peers, built);
            for (&switch, own) in peers {
                if let Some(symptom) = usual.compare(graph, built, switch, own, &mut named) {
                    let first = built.links_of[switch as usize]
                        .iter()
                        .find(|&&link| graph.links[link].lower == switch);
                    notes.add(symptom.seen(
                        first.map_or(built.source, |&link| case.atlas.link(graph, link).source),
                    ));
                }
            }
        }
    }
    let has_gaps = !built.oddities.gaps.is_empty();
    for (spine, item) in built.oddities.odd_spines.iter().zip(&built.oddities.uneven_spines.items) {
        if named.is_empty()
            && !has_gaps
            && built.capture.is_whole()
            && 2 * built.links_of[*spine as usize].len() <= fullest_spine(built)
        {
            let symptom =
                Symptom::warning(Code::UnevenSpines, Check::Cabling, format!("{}.", item.detail));
            notes.add(
                symptom
                    .at(&item.name)
                    .seen(built.source)
                    .gathered_as(MANY, "These spines have far fewer links than the others."),
            );
        }
    }
}

fn fullest_spine(built: &Built) -> usize {
    built
        .capture
        .graph
        .devices(Role::Spine)
        .map(|spine| built.links_of[spine as usize].len())
        .max()
        .unwrap_or(0)
}

/// What the switches that share those above them mostly have.
struct Usual {
    total: usize,
    each: Uplinks,
    /// Most have exactly those, so one that differs is miscabled even if it has enough.
    is_regular: bool,
    /// Their links down for each one up.
    ratio: f64,
}

impl Usual {
    fn new(peers: &BTreeMap<Device, Uplinks>, built: &Built) -> Self {
        // Links go missing and do not appear, so the upper half shows what was meant.
        let upper_mode = |mut counts: Vec<usize>| {
            counts.sort_unstable();
            most_common(counts[counts.len() / 2..].iter().copied()).unwrap_or(0)
        };
        let mut counts = BTreeMap::<Device, Vec<usize>>::new();
        for (&above, &count) in peers.values().flatten() {
            counts.entry(above).or_default().push(count);
        }
        let usual_count = |(above, mut counts): (Device, Vec<usize>)| {
            counts.resize(peers.len(), 0);
            (above, most_common(counts).unwrap_or(0))
        };
        let each: Uplinks =
            counts.into_iter().map(usual_count).filter(|&(_, count)| count > 0).collect();
        let total = upper_mode(peers.values().map(|own| own.values().sum()).collect());
        let down =
            upper_mode(peers.iter().map(|(&switch, own)| links_down(built, switch, own)).collect());
        let is_regular = peers.len() > 2
            && 2 * peers.values().filter(|own| **own == each).count() >= peers.len();
        Self { total, each, is_regular, ratio: down as f64 / total as f64 }
    }

    fn compare(
        &self,
        graph: &Graph,
        built: &Built,
        switch: Device,
        own: &Uplinks,
        named: &mut HashSet<Device>,
    ) -> Option<Symptom> {
        let (total, name) = (own.values().sum::<usize>(), graph.called(switch));
        let count = |uplinks: &Uplinks, above: Device| uplinks.get(&above).copied().unwrap_or(0);
        let short: Vec<Device> = self
            .each
            .keys()
            .copied()
            .filter(|&above| count(own, above) < self.each[&above])
            .collect();
        // A leaf with few hosts may have been given few uplinks.
        let is_in_proportion = 4 * total <= 3 * self.total
            && links_down(built, switch, own) as f64 <= self.ratio * total as f64;
        if is_in_proportion || total >= self.total && (!self.is_regular || short.is_empty()) {
            return None;
        }
        let tally = |&above: &Device| {
            format!("{} of {} to {}", count(own, above), self.each[&above], graph.called(above))
        };
        let tallies: Vec<String> = short.iter().take(4).map(tally).collect();
        let more = if short.len() > tallies.len() { ", and others" } else { "" };
        let detail = if tallies.is_empty() {
            String::new()
        } else {
            format!(": {}{more}", tallies.join(", "))
        };
        named.extend(&short);
        let mut symptom = if total < self.total {
            let code = if links_down(built, switch, own) > total {
                Code::Oversubscribed
            } else {
                Code::UnevenSpines
            };
            let what = format!(
                "{} up, where its peers have {}{detail}.",
                show::counted(total as u64, "uplink"),
                self.total
            );
            Symptom::warning(code, Check::Cabling, what)
                .mended_by(Code::UnevenSpines.action())
                .acting_as(symptom::Role::Absence)
                .gathered_as(4 * MANY, "These have fewer uplinks up than their peers.")
        } else {
            let surplus: Vec<String> = own
                .keys()
                .filter(|&&above| own[&above] > count(&self.each, above))
                .map(|&above| graph.called(above))
                .collect();
            let what = format!(
                "Its uplinks are spread unlike its peers'{detail}, and too many to {}.",
                show::list(&surplus, "and")
            );
            let symptom = Symptom::warning(Code::Miscabled, Check::Cabling, what)
                .gathered_as(MANY, "These have their uplinks spread unlike their peers'.");
            symptom.tied_to(between(&graph.called(short[0]), &surplus[0]))
        };
        for above in short {
            symptom = symptom.tied_to(between(&name, &graph.called(above)));
        }
        Some(symptom.at(&name))
    }
}

fn links_down(built: &Built, switch: Device, uplinks: &Uplinks) -> usize {
    built.links_of[switch as usize].len() - uplinks.values().sum::<usize>()
}
