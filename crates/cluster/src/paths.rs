//! The shortest ways between two endpoints.

use fabricalc_fabric::device::Device;
use fabricalc_fabric::failure::Failure;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::link::Link;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::paths::{Paths, Reach};

use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};
use serde::Serialize;

use crate::wired::Cluster;

codes!(
    pub enum Code {
        /// The two endpoints are on separate planes or rails.
        Separate = "separate",
        /// The failures have cut the two endpoints off from each other.
        CutOff = "cut-off",
        /// The failures strand some endpoints, although these two are still joined.
        OthersStranded = "others-stranded",
        /// The two endpoints are in one scale-up domain.
        SameDomain = "same-domain",
    }
);

/// How two endpoints stand to each other, nearest first.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Relation {
    SameLeaf,
    SameRail,
    AcrossRails,
    AcrossBanks,
    SameGroup,
    AcrossGroups,
    Neighbours,
    Diagonal,
    FarCorner,
}

impl Relation {
    const ALL: [Self; 9] = [
        Self::SameLeaf,
        Self::SameRail,
        Self::AcrossRails,
        Self::AcrossBanks,
        Self::SameGroup,
        Self::AcrossGroups,
        Self::Neighbours,
        Self::Diagonal,
        Self::FarCorner,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::SameLeaf => "same leaf",
            Self::SameRail => "same rail",
            Self::AcrossRails => "across rails",
            Self::AcrossBanks => "across banks",
            Self::SameGroup => "same group",
            Self::AcrossGroups => "across groups",
            Self::Neighbours => "neighbours",
            Self::Diagonal => "a step on each axis",
            Self::FarCorner => "halfway round",
        }
    }
}

#[derive(Serialize)]
pub struct Pair {
    /// How the two stand to each other, or `chosen`.
    pub kind: &'static str,
    pub from: String,
    pub to: String,
    pub switch_hops: Option<u32>,
    pub switch_paths: u64,
    pub link_paths: u64,
}

/// The paths between two endpoints, and from the first to a few others.
pub struct Route {
    pub ends: [u32; 2],
    pub pair: Pair,
    /// The same pair before the failures, if there are any.
    pub healthy: Option<Pair>,
    pub telling: Vec<Pair>,
    /// For each switch on the paths, its place along them, from 1.
    pub places: Vec<Option<u32>>,
    pub stranded: u32,
}

impl Route {
    /// By default `to` is the furthest endpoint on the same rail; but a near one on a torus, since
    /// nearly every link lies on a path to the furthest.
    pub fn new(
        cluster: &Cluster,
        fabric: &LiveFabric,
        before: Option<&LiveFabric>,
        from: u32,
        to: Option<u32>,
        findings: &mut Findings,
    ) -> Self {
        let telling = telling(&cluster.graph, from);
        let furthest = telling
            .iter()
            .rfind(|(relation, _)| !matches!(relation, Relation::AcrossRails | Relation::FarCorner))
            .or(telling.last());
        let to = to.or(furthest.map(|&(_, endpoint)| endpoint)).unwrap_or(from);
        let search = Search::new(fabric, from);
        let stranded = fabric.stranded();
        if from != to {
            search.note(cluster, to, stranded, findings);
        }
        Self {
            ends: [from, to],
            pair: search.pair(to, None),
            healthy: before.map(|before| Search::new(before, from).pair(to, None)),
            telling: telling
                .into_iter()
                .map(|(relation, to)| search.pair(to, Some(relation)))
                .collect(),
            places: search.places(to),
            stranded,
        }
    }
}

/// The paths from one endpoint.
struct Search<'a> {
    fabric: &'a LiveFabric<'a>,
    from: u32,
    paths: Paths,
}

impl<'a> Search<'a> {
    fn new(fabric: &'a LiveFabric<'a>, from: u32) -> Self {
        Self { fabric, from, paths: Paths::from(fabric, fabric.leaf(from)) }
    }

    fn pair(&self, to: u32, relation: Option<Relation>) -> Pair {
        let Self { fabric, from, .. } = *self;
        let reach =
            self.paths.reach[fabric.leaf(to) as usize].filter(|_| fabric.connects(from, to));
        // The one path from an endpoint to itself is the empty one.
        let reach = if from == to {
            Some(Reach { hops: 0, switch_paths: 1, link_paths: 1 })
        } else {
            reach
        };
        let [from, to] = [from, to]
            .map(|endpoint| fabric.graph.spell(Failure::of_link(fabric.graph, endpoint as usize)));
        Pair {
            kind: relation.map_or("chosen", Relation::name),
            from,
            to,
            switch_hops: reach.map(|reach| reach.hops),
            switch_paths: reach.map_or(0, |reach| reach.switch_paths),
            link_paths: reach.map_or(0, |reach| reach.link_paths),
        }
    }

    fn places(&self, to: u32) -> Vec<Option<u32>> {
        if self.from != to && self.fabric.connects(self.from, to) {
            self.paths.towards(self.fabric, self.fabric.leaf(to))
        } else {
            vec![None; self.fabric.switches()]
        }
    }

    fn note(&self, cluster: &Cluster, to: u32, stranded: u32, findings: &mut Findings) {
        if !self.fabric.connected_when_healthy(self.from, to) {
            let noun = cluster.graph.groups.network_noun();
            let message = format!(
                "These are on separate {noun}s: traffic between them is relayed inside a scale-up \
                 domain."
            );
            findings.info(Code::Separate, message);
        } else if !self.fabric.connects(self.from, to) {
            findings
                .warn(Code::CutOff, "The failures have cut these endpoints off from each other.");
        } else if stranded > 0 {
            let message = format!(
                "These two are joined, but the failures strand {}.",
                show::counted(stranded, "endpoint")
            );
            findings.warn(Code::OthersStranded, message);
        }
        let domain = |endpoint: u32| {
            cluster.graph.links[endpoint as usize].lower / cluster.hardware.nodes_per_domain
        };
        if domain(self.from) == domain(to) {
            let message =
                "These are in one scale-up domain, so their GPUs need not use the fabric at all.";
            findings.info(Code::SameDomain, message);
        }
    }
}

/// How two leaves of a dragonfly or a torus stand, if that is telling.
fn in_family(graph: &Graph, from: Device, to: Device) -> Option<Relation> {
    let groups = &graph.groups;
    match groups.family {
        _ if groups.network(from) != groups.network(to) => None,
        _ if from == to => Some(Relation::SameLeaf),
        Family::Torus(lattice) => {
            let [from, to] = [from, to].map(|router| groups.place(router));
            let halfway = |axis: usize| {
                (lattice.place(from)[axis] + lattice.sides[axis] / 2) % lattice.sides[axis]
            };
            let diagonal = lattice.axes().fold(from, |at, axis| lattice.step(at, axis, true));
            if to == diagonal {
                Some(Relation::Diagonal)
            } else if lattice.place(to) == [0, 1, 2].map(halfway) {
                Some(Relation::FarCorner)
            } else {
                lattice.neighbours(from).contains(&to).then_some(Relation::Neighbours)
            }
        }
        _ if groups.group(from) == groups.group(to) => Some(Relation::SameGroup),
        _ => Some(Relation::AcrossGroups),
    }
}

/// The first endpoint of another node in each relation that the fabric has to `from`.
fn telling(graph: &Graph, from: u32) -> Vec<(Relation, u32)> {
    let (groups, own) = (&graph.groups, graph.links[from as usize]);
    let bank =
        |leaf: Device| (groups.network(leaf), groups.banks[groups.seat(leaf).block as usize]);
    let relation = |link: &Link| {
        if link.lower == own.lower {
            None
        } else if groups.family != Family::Tree {
            in_family(graph, own.upper, link.upper)
        } else if link.lower_port != own.lower_port {
            (groups.plane(link.upper) == groups.plane(own.upper)).then_some(Relation::AcrossRails)
        } else if link.upper == own.upper {
            Some(Relation::SameLeaf)
        } else if bank(link.upper) == bank(own.upper) {
            Some(Relation::SameRail)
        } else {
            Some(Relation::AcrossBanks)
        }
    };
    let first = |&wanted: &Relation| {
        let endpoint = graph.endpoints().iter().position(|link| relation(link) == Some(wanted))?;
        Some((wanted, endpoint as u32))
    };
    Relation::ALL.iter().filter_map(first).collect()
}
