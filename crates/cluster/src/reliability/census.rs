//! The parts of a fabric that can fail, sorted by what the loss of one does to a job.

use fabricalc_fabric::device::{Name, Role};
use fabricalc_fabric::failure::Failure;
use fabricalc_fabric::link::LinkClass;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::single_points::SinglePoints;
use fabricalc_fabric::spec::Spec;

#[derive(Clone, Debug)]
pub struct Census {
    pub nodes: u32,
    /// From the hosts upwards, links first.
    pub kinds: Vec<Kind>,
    /// Where failover leaves a GPU exactly one other port: the endpoints, and their leaves.
    pub paired: Option<(u32, u32)>,
}

/// Parts that are alike in what they are, and in whether the job survives one.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub part: Part,
    pub stops_job: bool,
    pub count: u32,
    /// Of those, the links that have no optics.
    pub copper: u32,
    pub example: Failure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Link(LinkClass),
    Switch(Role),
}

/// Whether every GPU has ports in several planes, to fail over between.
pub fn can_fail_over(spec: &Spec) -> bool {
    spec.planes > 1 && spec.ports_per_node >= 2 * spec.gpus_per_node
}

impl Census {
    /// A part stops the job if its loss parts an endpoint from the others, unless that endpoint's
    /// GPU fails over. What is on a chip fails with its node, and the fabric manager is left out.
    pub fn new(fabric: &LiveFabric, spec: &Spec, is_copper: &dyn Fn(usize) -> bool) -> Self {
        let (graph, single) = (fabric.graph, SinglePoints::new(fabric));
        let fails_over = spec.has_failover && can_fail_over(spec);
        let mut census = Self { nodes: graph.count(Role::Node), kinds: Vec::new(), paired: None };
        let mut is_single = vec![false; graph.links.len()];
        is_single[..graph.endpoints().len()].fill(true);
        for &link in &single.links {
            is_single[link] = true;
        }
        let of_nodes = if spec.is_on_chip { 0..0 } else { 0..graph.endpoints().len() };
        for link in of_nodes.chain(graph.host_links().len()..graph.links.len()) {
            let (part, stops_job) = (Part::Link(graph.class(link)), is_single[link] && !fails_over);
            let kind = census.count(part, stops_job, || Failure::of_link(graph, link));
            kind.copper += u32::from(is_copper(link));
        }
        for (switch, &is_single) in
            graph.switches().zip(&single.switches).filter(|_| !spec.is_on_chip)
        {
            let part = Part::Switch(graph.role(switch));
            census.count(part, is_single && !fails_over, || Failure::Device(graph.name(switch)));
        }
        census.kinds.sort_by_key(|kind| (kind.part, !kind.stops_job));
        if fails_over && spec.ports_per_node < 3 * spec.gpus_per_node {
            census.paired = Some((graph.endpoints().len() as u32, graph.count(Role::Leaf)));
        }
        census
    }

    /// Only what is known to stop a job before a design is wired: its nodes and their optical links.
    pub fn least(spec: &Spec) -> Self {
        let nodes = spec.nodes_for(spec.gpus);
        let links = Kind {
            part: Part::Link(LinkClass::EndpointLeaf),
            stops_job: !(spec.is_on_chip || spec.has_failover && can_fail_over(spec)),
            count: nodes * spec.ports_per_node,
            copper: 0,
            example: Failure::Port(Name { role: Role::Node, index: 0 }, 0),
        };
        Self { nodes, kinds: vec![links], paired: None }
    }

    /// The same, with every link that stops the job of copper, or none.
    pub fn with_copper(&self, is_copper: bool) -> Self {
        let mut census = self.clone();
        for kind in census.kinds.iter_mut().filter(|kind| kind.stops_job && kind.part.is_link()) {
            kind.copper = if is_copper { kind.count } else { 0 };
        }
        census
    }

    fn count(
        &mut self,
        part: Part,
        stops_job: bool,
        example: impl FnOnce() -> Failure,
    ) -> &mut Kind {
        let known =
            self.kinds.iter().rposition(|kind| (kind.part, kind.stops_job) == (part, stops_job));
        let place = known.unwrap_or_else(|| {
            self.kinds.push(Kind { part, stops_job, count: 0, copper: 0, example: example() });
            self.kinds.len() - 1
        });
        self.kinds[place].count += 1;
        &mut self.kinds[place]
    }
}

impl Part {
    pub fn is_link(self) -> bool {
        matches!(self, Self::Link(_))
    }

    pub fn label(self) -> String {
        match self {
            Self::Link(class) => format!("Links, {}", class.label()),
            Self::Switch(Role::Leaf) => "Leaves".into(),
            Self::Switch(Role::Spine) => "Spines".into(),
            Self::Switch(_) => "Cores".into(),
        }
    }
}
