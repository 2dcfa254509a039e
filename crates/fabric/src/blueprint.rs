//! The shape of a fabric of any family, before it is wired.

use fabricalc_model::units::Gbps;

use crate::families::dragonfly::Dragonfly;
use crate::families::torus::Torus;
use crate::graph::Graph;
use crate::groups::Family;
use crate::misfit::Misfit;
use crate::plan::{MAX_LINKS, Plan, Top};
use crate::spec::{Layout, MANAGER_LINKS, Spec};
use crate::wire::wire;

#[derive(Clone, Debug, PartialEq)]
pub enum Blueprint {
    Tree(Plan),
    /// With spines or without.
    Dragonfly(Dragonfly),
    Torus(Torus),
}

/// Runs of neighbouring nodes, from the first, and the links by which traffic must leave each.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub nodes: u32,
    pub count: u32,
    /// The links that leave a run, and the rate of each.
    pub links: u32,
    pub rate: Gbps,
    /// How many of those a flow is hashed among, evenly. 1 where that is not known.
    pub ways: u32,
}

impl Blueprint {
    pub fn new(spec: &Spec) -> Result<Self, Misfit> {
        if spec.is_on_chip && (spec.layout != Layout::Torus || spec.fabric_manager) {
            return Err(Misfit::NotOnChip);
        }
        if spec.layout.is_tree() {
            return Plan::new(spec).map(Self::Tree);
        }
        spec.check()?;
        if !spec.grow_to.is_empty() {
            return Err(Misfit::CannotGrow);
        }
        let blueprint = match spec.layout {
            Layout::Torus => Self::Torus(Torus::new(spec)?),
            Layout::DragonflyPlus => Self::Dragonfly(Dragonfly::with_spines(spec)?),
            _ => Self::Dragonfly(Dragonfly::plain(spec)?),
        };
        match blueprint.links(spec) {
            links if links > MAX_LINKS => Err(Misfit::TooManyLinks(links)),
            _ => Ok(blueprint),
        }
    }

    pub fn tree(&self) -> Option<&Plan> {
        if let Self::Tree(plan) = self { Some(plan) } else { None }
    }

    pub fn family(&self) -> Family {
        match self {
            Self::Tree(_) => Family::Tree,
            Self::Dragonfly(dragonfly) => dragonfly.family(),
            Self::Torus(torus) => Family::Torus(torus.lattice),
        }
    }

    /// The fabric at the last size that it grows to.
    pub fn wire(&self, spec: &Spec) -> Graph {
        match self {
            Self::Tree(plan) => wire(spec, plan),
            Self::Dragonfly(dragonfly) => dragonfly.wire(spec),
            Self::Torus(torus) => torus.wire(spec),
        }
    }

    /// Leaves, spines and cores, in all networks.
    pub fn switches(&self, spec: &Spec) -> [u32; 3] {
        let in_each = match self {
            Self::Tree(plan) => plan.switches(),
            Self::Dragonfly(own) => [own.groups * own.leaves, own.groups * own.spines, 0],
            Self::Torus(torus) => [torus.lattice.places(), 0, 0],
        };
        in_each.map(|count| count * spec.networks())
    }

    /// In all networks.
    pub fn links(&self, spec: &Spec) -> u64 {
        let in_each = match self {
            Self::Tree(plan) => return plan.links(spec),
            Self::Dragonfly(dragonfly) => dragonfly.local_links() + dragonfly.global_links(),
            Self::Torus(torus) => torus.links(),
        };
        u64::from(spec.nodes_for(spec.gpus)) * u64::from(spec.ports_per_node)
            + u64::from(MANAGER_LINKS * u32::from(spec.fabric_manager))
            + in_each * u64::from(spec.planes)
    }

    /// Whether the two come out as the same switches and links, whichever build planned them.
    pub fn is_wired_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tree(own), Self::Tree(other)) => {
                let has_whole_banks = match own.top {
                    Top::Cores(groups) => own.blocks.is_multiple_of(groups.leaves),
                    _ => true,
                };
                own == other
                    || has_whole_banks && *own == Plan { build: own.build, ..other.clone() }
            }
            _ => self == other,
        }
    }

    /// Above the leaves and above the groups, where those hold whole nodes.
    pub fn cuts(&self, spec: &Spec) -> Vec<Cut> {
        // The endpoints of a run in one plane, how many runs there are, their links and their ways.
        let runs = match self {
            Self::Tree(plan) => {
                let (block, leaves) =
                    (plan.nodes_per_block * spec.rails(), plan.leaves_per_block * plan.networks);
                let above_leaves = [block, plan.blocks, leaves * plan.uplinks, plan.uplinks];
                match plan.top {
                    Top::Nothing | Top::Pair => Vec::new(),
                    Top::Spines(_) => vec![above_leaves],
                    Top::Cores(own) => {
                        let ways = own.spines * own.spine_uplinks;
                        vec![
                            above_leaves,
                            [block * own.leaves, plan.blocks / own.leaves, leaves * ways, ways],
                        ]
                    }
                }
            }
            Self::Dragonfly(own) => {
                let global = own.links_per_pair() * (own.groups - 1);
                vec![
                    [own.hosts, own.groups * own.leaves, own.leaf_links() * spec.planes, 1],
                    [own.hosts * own.leaves, own.groups, global * spec.planes, 1],
                ]
            }
            Self::Torus(own) => {
                vec![[own.hosts, own.lattice.places(), own.router_links() * spec.planes, 1]]
            }
        };
        let cut = |[endpoints, count, links, ways]: [u32; 4]| {
            let (nodes, rate) = (endpoints / spec.rails(), spec.rate_between_switches());
            (links > 0 && count > 0 && endpoints.is_multiple_of(spec.rails())).then_some(Cut {
                nodes,
                count,
                links,
                rate,
                ways,
            })
        };
        runs.into_iter().filter_map(cut).collect()
    }

    /// The host ports of a full leaf.
    pub fn hosts_per_leaf(&self) -> u32 {
        match self {
            Self::Tree(plan) => plan.downlinks,
            Self::Dragonfly(dragonfly) => dragonfly.hosts,
            Self::Torus(torus) => torus.hosts,
        }
    }

    /// The neighbouring nodes that share their leaves.
    pub fn nodes_per_leaf(&self, spec: &Spec) -> u32 {
        match self {
            Self::Tree(plan) => plan.nodes_per_block,
            _ => (self.hosts_per_leaf() / spec.rails()).max(1),
        }
    }

    /// The oversubscription that evenly spread traffic among the first `nodes` nodes meets when it
    /// leaves a leaf.
    pub fn oversubscription_over(&self, spec: &Spec, nodes: u32) -> f64 {
        let endpoints = nodes.saturating_mul(spec.rails());
        let hosts_per_link = match self {
            Self::Tree(plan) => return plan.oversubscription_over(spec, nodes),
            Self::Dragonfly(dragonfly) => dragonfly.hosts_per_link(endpoints),
            Self::Torus(torus) => torus.hosts_per_link(endpoints),
        };
        (hosts_per_link / spec.uplink_gain()).max(1.0)
    }
}
