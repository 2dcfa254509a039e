//! Which of the fabrics that were given are one, which is the later, and which is the plan.

use std::collections::HashSet;

use fabricalc_fabric::device::Role;
use fabricalc_fabric::graph::Graph;
use fabricalc_formats::fabric::assemble::assemble;
use fabricalc_formats::fabric::capture::{Capture, Format};
use fabricalc_formats::fabric::ethernet::NamedLink;
use fabricalc_formats::fabric::listing::{Listed, Listing};
use fabricalc_formats::fabric::neighbours::{self, Neighbour, View};
use fabricalc_formats::problem::Problem;
use fabricalc_model::stats::most_common;

use super::order::lateness;
use super::seen::{Seen, Source};
use crate::fabric::peers::Peers;

const MOST_FABRICS: usize = 64;

/// One device's LLDP neighbours.
pub type Table = Seen<Vec<Neighbour>>;

pub enum Given {
    Listing(Box<Listing>),
    Saved(Box<Capture>),
}

/// A listing with its graph.
pub struct Fabric {
    /// Empty for one that a link carried.
    pub listing: Listing,
    pub capture: Capture,
    pub source: Source,
    /// An earlier capture of the same switches.
    pub before: Option<Box<Fabric>>,
}

#[derive(Default)]
pub struct Fabrics {
    /// Each separate network that was captured, the one with the most host bandwidth first.
    pub captured: Vec<Fabric>,
    /// One for each network of each file, in the files' order.
    pub plans: Vec<Fabric>,
    /// What Slurm is told.
    pub schedules: Vec<Fabric>,
    /// LLDP links that only one end lists.
    pub one_sided: Vec<NamedLink>,
}

impl Fabrics {
    pub(super) fn sort(
        mut given: Vec<(Source, Given)>,
        neighbours: &[Table],
        files: &[String],
        problems: &mut Vec<(usize, Problem)>,
    ) -> Self {
        let mut fabrics = Self::default();
        for (source, own) in &mut given {
            if let Given::Listing(listing) = own {
                listing.set_file(source.file);
            }
        }
        for tables in rounds(neighbours, files) {
            given.extend(fabrics.join_neighbours(&tables, problems));
        }
        if let Some((source, _)) = given.get(MOST_FABRICS) {
            problems.push((
                source.file,
                Problem::new(format!("this makes more fabrics than the limit of {MOST_FABRICS}")),
            ));
        }
        let mut captured = Vec::new();
        for (source, own) in given.into_iter().take(MOST_FABRICS).flat_map(each_network) {
            match Fabric::new(source, own) {
                Ok(fabric) if fabric.capture.format.is_captured() => captured.push(fabric),
                Ok(fabric) if fabric.capture.format.is_plan() => fabrics.plans.push(fabric),
                Ok(fabric) => fabrics.schedules.push(fabric),
                Err(problem) => problems.push((source.file, problem)),
            }
        }
        fabrics.captured = join_planes(latest(captured, files));
        fabrics.captured.sort_by(|a, b| b.host_bandwidth().total_cmp(&a.host_bandwidth()));
        fabrics
    }

    /// The one to show and to hold to the design.
    pub fn main(&self) -> Option<&Fabric> {
        self.captured.first().or(self.plans.first()).or(self.schedules.first())
    }

    /// The networks, of the last plan that fits, which a capture is held to. A plan fits by its
    /// switches' names, or if it fixes ports by its hosts'.
    pub fn plans_for(&self, capture: &Fabric) -> Vec<&Fabric> {
        let switches = capture.switch_names();
        if let Some(last) =
            self.plans.iter().rfind(|own| share_most(&own.switch_names(), &switches))
        {
            let is_seen = |plan: &&Fabric| {
                plan.source.file == last.source.file && !plan.switch_names().is_disjoint(&switches)
            };
            return self.plans.iter().filter(is_seen).collect();
        }
        if capture.capture.format == Format::Lldp {
            return Vec::new();
        }
        // The same hosts are on every network, so the nearest in size is taken.
        let links = |fabric: &Fabric| fabric.capture.graph.host_links().len();
        let fits = |plan: &&Fabric| {
            let is_near = 2 * links(plan).min(links(capture)) > links(plan).max(links(capture));
            plan.fixes_ports() && is_near && share_most(&plan.host_names(), &capture.host_names())
        };
        let fitting = self.plans.iter().filter(fits);
        Vec::from_iter(fitting.min_by_key(|plan| links(plan).abs_diff(links(capture))))
    }

    /// Our own list, given with a capture in other names, is held to it as a design is.
    pub fn plan_without_names(&self) -> Option<&Graph> {
        let (capture, last) = (self.captured.first()?, self.plans.last()?);
        let plan = self.plans.iter().find(|plan| plan.source.file == last.source.file)?;
        (plan.capture.format == Format::Cables && self.plans_for(capture).is_empty())
            .then_some(&plan.capture.graph)
    }

    fn join_neighbours(
        &mut self,
        tables: &[&Table],
        problems: &mut Vec<(usize, Problem)>,
    ) -> Option<(Source, Given)> {
        let source = tables.first()?.source;
        let views = tables.iter().map(|table| View {
            device: if table.host.is_empty() { "this device" } else { &table.host },
            file: table.source.file,
            neighbours: &table.what,
        });
        match neighbours::join(&views.collect::<Vec<_>>()) {
            Ok(joined) => {
                self.one_sided = joined.one_sided;
                Some((source, Given::Listing(Box::new(joined.listing))))
            }
            // Hosts on InfiniBand have neighbours only on their management network.
            Err(Problem { line: None, .. }) => None,
            Err(problem) => {
                problems.push((source.file, problem));
                None
            }
        }
    }
}

impl Fabric {
    fn new(source: Source, given: Given) -> Result<Self, Problem> {
        let (listing, capture) = match given {
            Given::Saved(capture) => {
                let capture = *capture;
                (Listing::new(capture.format, Vec::new(), Vec::new()), capture)
            }
            Given::Listing(listing) => {
                let capture = assemble(&listing)?;
                (*listing, capture)
            }
        };
        Ok(Self { listing, capture, source, before: None })
    }

    /// Whether it is a plan that says on which ports its cables must be, and not a bare list.
    pub fn fixes_ports(&self) -> bool {
        self.capture.format == Format::Ptm || !self.listing.labels.is_empty()
    }

    /// In lower case.
    pub fn switch_names(&self) -> HashSet<String> {
        let graph = &self.capture.graph;
        graph.switches().map(|switch| graph.called(switch).to_lowercase()).collect()
    }

    fn host_names(&self) -> HashSet<String> {
        let graph = &self.capture.graph;
        (0..graph.switches().start).map(|host| graph.called(host).to_lowercase()).collect()
    }

    /// Whether its graph alone tells all that it does.
    pub(super) fn is_anonymous_alike(&self) -> bool {
        let Self { capture, listing, before, .. } = self;
        let peers = Peers::new(&capture.graph);
        let has_only_nodes =
            peers.apart[..capture.graph.count(Role::Node) as usize].iter().all(Option::is_none);
        has_only_nodes
            && capture.is_whole()
            && capture.links_above_leaves == 0
            && before.is_none()
            && listing.gaps.is_empty()
    }

    fn switches(&self) -> HashSet<&str> {
        let switches = self.listing.units.iter().filter(|unit| unit.listed == Listed::Switch);
        switches.map(|unit| unit.guid().unwrap_or(&unit.label)).collect()
    }

    fn host_bandwidth(&self) -> f64 {
        let graph = &self.capture.graph;
        (0..graph.host_links().len()).map(|link| graph.rate(link).0).sum()
    }

    /// Planes are wired alike, to the same hosts.
    fn is_plane_of(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|fabric| &fabric.capture.graph);
        let hosts: HashSet<&String> =
            own.own.devices.iter().take(own.switches().start as usize).collect();
        let shared = theirs.own.devices.iter().filter(|name| hosts.contains(name)).count();
        let rate = |fabric: &Self| {
            most_common(fabric.listing.cables.iter().filter_map(|cable| cable.rate))
        };
        let sizes = [own, theirs].map(|graph| graph.host_links().len());
        self.capture.format == other.capture.format
            && rate(self) == rate(other)
            && 2 * shared > hosts.len()
            && 4 * sizes[0].min(sizes[1]) > 3 * sizes[0].max(sizes[1])
    }
}

fn share_most(a: &HashSet<String>, b: &HashSet<String>) -> bool {
    2 * a.intersection(b).count() > a.len().min(b.len())
}

/// A schedule's networks as fabrics of their own.
fn each_network((source, mut given): (Source, Given)) -> Vec<(Source, Given)> {
    let others = match &mut given {
        Given::Listing(listing) => std::mem::take(&mut listing.others),
        Given::Saved(_) => Vec::new(),
    };
    let others = others.into_iter().map(|listing| (source, Given::Listing(Box::new(listing))));
    [(source, given)].into_iter().chain(others).collect()
}

/// The tables as one capture; or as two, the earlier first, if a device has told of a port twice.
fn rounds<'a>(tables: &'a [Table], files: &[String]) -> Vec<Vec<&'a Table>> {
    let mut ordered: Vec<&Table> = tables.iter().collect();
    ordered.sort_by_cached_key(|table| lateness(&files[table.source.file]));
    // The tables that are the first to tell of their ports, in this order.
    let firsts = |tables: &mut dyn Iterator<Item = &'a Table>| {
        let mut told = HashSet::new();
        let is_first = |table: &&'a Table| {
            let ports = || table.what.iter().map(|own| (&table.host, &own.local_port));
            let is_new = !ports().any(|port| told.contains(&port));
            told.extend(ports());
            is_new
        };
        tables.filter(is_first).collect::<Vec<_>>()
    };
    let earlier = firsts(&mut ordered.iter().copied());
    if earlier.len() == tables.len() {
        return vec![earlier];
    }
    vec![earlier, firsts(&mut ordered.iter().rev().copied())]
}

/// Of captures that share switches the last is judged, and the one before it kept to compare. They
/// are ordered by the times in them, failing that by their names, and failing that as given.
fn latest(mut captured: Vec<Fabric>, files: &[String]) -> Vec<Fabric> {
    let has_times = captured.iter().all(|fabric| fabric.listing.taken.is_some());
    captured.sort_by_key(|fabric| {
        let taken = fabric.listing.taken.filter(|_| has_times);
        (fabric.capture.is_whole(), taken, lateness(&files[fabric.source.file]))
    });
    let mut networks: Vec<Fabric> = Vec::new();
    for mut fabric in captured {
        let switches = fabric.switches();
        if let Some(place) =
            networks.iter().position(|known| !known.switches().is_disjoint(&switches))
        {
            let before = Fabric { before: None, ..networks.remove(place) };
            fabric.before = Some(Box::new(before));
        }
        networks.push(fabric);
    }
    networks
}

fn join_planes(networks: Vec<Fabric>) -> Vec<Fabric> {
    let mut sets: Vec<Vec<Fabric>> = Vec::new();
    for network in networks {
        match sets.iter_mut().find(|set| {
            network.before.is_none() && set[0].before.is_none() && network.is_plane_of(&set[0])
        }) {
            Some(set) => set.push(network),
            None => sets.push(vec![network]),
        }
    }
    let join = |planes: Vec<Fabric>| {
        let mut listing = planes[0].listing.clone();
        for plane in &planes[1..] {
            listing.append(plane.listing.clone());
        }
        Fabric::new(planes[0].source, Given::Listing(Box::new(listing)))
            .map_or(planes, |joined| vec![joined])
    };
    sets.into_iter().flat_map(|set| if set.len() > 1 { join(set) } else { set }).collect()
}
