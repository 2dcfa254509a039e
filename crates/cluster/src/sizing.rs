//! A design's counts and its bill, and what a reviewer would want pointed out.

use fabricalc_fabric::blueprint::Blueprint;
use fabricalc_fabric::capacity::most_gpus;
use fabricalc_fabric::families::dragonfly::Dragonfly;
use fabricalc_fabric::plan::{Plan, Top};
use fabricalc_fabric::spec::{Build, Layout, MANAGER_LINKS, Spec};
use fabricalc_fabric::survey::{Survey, survey};
use fabricalc_model::finding::{Finding, Findings, Level};
use fabricalc_model::{codes, show};

use crate::bill::Bill;
use crate::design::Design;
use crate::parts::{Counts, Parts};
use crate::wired::Cluster;

codes!(
    pub enum Code {
        /// The last block has room for more nodes.
        FreePorts = "free-ports",
        /// Each leaf has one spine, so one failure cuts the leaves apart.
        SingleSpine = "single-spine",
        /// One switch holds every link of every node.
        SingleSwitch = "single-switch",
        /// No leaf has a free port.
        NoFreePort = "no-free-port",
        /// A slightly smaller cluster would need one tier fewer.
        PastTheCliff = "past-the-cliff",
        /// A core oversubscription was given, and the design has no core.
        NoCore = "no-core",
        /// The rails are not connected to each other.
        RailOnly = "rail-only",
        /// The fabric manager cannot reach every separate network.
        Unmanaged = "unmanaged",
        /// The last scale-up domain is not full.
        PartDomain = "part-domain",
        /// Some switches of a dragonfly or a torus have no hosts.
        EmptySwitches = "empty-switches",
        /// A dragonfly's groups have too few links inside them for their hosts.
        ThinGroups = "thin-groups",
    }
);

/// A design is just past a tier's limit if it is larger by no more than this share.
const JUST_PAST: f64 = 0.25;

#[derive(Clone, Debug)]
pub struct Sizing {
    pub design: Design,
    pub cluster: Cluster,
    pub survey: Survey,
    pub counts: Counts,
    pub bill: Bill,
}

impl Sizing {
    pub fn new(design: Design, parts: &Parts, findings: &mut Findings) -> Self {
        let cluster = design.wire(findings);
        let counts = parts.count(&cluster.graph);
        let bill = parts.bill(&cluster.graph, &counts);
        Self { survey: survey(&cluster.graph), counts, bill, design, cluster }
    }

    /// Whether a plane is several networks, with no path from one rail to another.
    pub fn has_separate_rails(&self) -> bool {
        self.survey.networks > self.design.spec().planes
    }
}

pub fn review(sizing @ Sizing { design, survey, .. }: &Sizing, findings: &mut Findings) {
    let spec = design.spec();
    review_slack(sizing, findings);
    match design.blueprint() {
        Blueprint::Tree(plan) => review_tree(spec, plan, findings),
        _ => review_filling(sizing, findings),
    }
    if let Blueprint::Dragonfly(dragonfly) = design.blueprint() {
        review_groups(spec, dragonfly, findings);
    }
    if spec.fabric_manager && survey.networks > MANAGER_LINKS {
        let networks = survey.networks;
        let message = format!(
            "The fabric manager's {MANAGER_LINKS} links cannot reach all {networks} separate \
             networks."
        );
        findings.warn(Code::Unmanaged, message);
    }
    let domain = spec.nodes_per_domain();
    if !design.nodes().is_multiple_of(domain) {
        let nodes = design.nodes() % domain;
        let message = format!("The last scale-up domain has {nodes} of its {domain} nodes.");
        findings.info(Code::PartDomain, message);
    }
}

/// A route between groups takes nearly two local links, which no cut between groups shows.
fn review_groups(spec: &Spec, own: &Dragonfly, findings: &mut Findings) {
    let local = spec.rate_between_switches() * f64::from(own.leaves * own.parallel);
    let share = local / (spec.port_rate * f64::from(2 * own.hosts));
    if own.spines == 0 && own.groups > 1 && own.leaves > 1 && share * spec.oversubscription < 0.5 {
        let message = format!(
            "The links inside a group hold even traffic to about {} of line rate, whatever the \
             bisection. Give a group more leaves or more parallel links.",
            show::rough_percent(share)
        );
        findings.warn(Code::ThinGroups, message);
    }
}

/// A dragonfly's last group and a torus are built whole, however few hosts they have.
fn review_filling(Sizing { design, survey, .. }: &Sizing, findings: &mut Findings) {
    let (spec, hosts) = (design.spec(), design.blueprint().hosts_per_leaf());
    let used = (design.nodes() + spec.manager_places()) * spec.rails();
    let empty = survey.leaves - used.div_ceil(hosts) * spec.planes;
    if empty == 0 {
        return;
    }
    let room = (survey.leaves / spec.planes * hosts - used) / spec.rails();
    let (empty, room) = (show::count(empty), show::counted(room, "more node"));
    if spec.is_on_chip {
        let message = format!(
            "The torus has {empty} more routers than there are chips to hold them, so it cannot be built as it is drawn. Give it {room}, or a shape that fits."
        );
        findings.warn(Code::EmptySwitches, message);
    } else {
        let message = format!(
            "It is built whole, with {empty} of its leaves only passing traffic on. There is room for {room}."
        );
        findings.info(Code::EmptySwitches, message);
    }
}

fn review_tree(spec: &Spec, plan: &Plan, findings: &mut Findings) {
    let spare_places = (plan.blocks * plan.nodes_per_block).saturating_sub(plan.places);
    if spare_places > 0 && spec.grow_to.is_empty() {
        let ports = show::counted(spare_places * spec.ports_per_node, "free host port");
        let room = show::counted(spare_places, "more node");
        let why = if plan.uplinks > 0 {
            "The last block is built in full, uplinks included. It has"
        } else {
            "There are"
        };
        findings.info(Code::FreePorts, format!("{why} {ports}: room for {room}."));
    }
    let spines_per_leaf = match plan.top {
        Top::Nothing | Top::Pair => None,
        Top::Spines(spines) => Some(spines),
        Top::Cores(groups) => Some(groups.spines),
    };
    if spines_per_leaf == Some(1) {
        findings.warn(
            Code::SingleSpine,
            "Each leaf has only one spine: losing it cuts the leaves off from each other.",
        );
    }
    let below = most_gpus(&Spec { tiers: None, ..spec.clone() }, plan.tiers() - 1);
    let is_just_past = |&most: &u32| {
        spec.last_gpus() > most && f64::from(spec.last_gpus() - most) <= JUST_PAST * f64::from(most)
    };
    if let Some(most) = below.filter(is_just_past) {
        let (most, tiers) = (show::count(most), show::counted(plan.tiers() - 1, "tier"));
        let message = format!(
            "This is just past the {most} GPUs that {tiers} can hold, so it pays for another tier."
        );
        findings.info(Code::PastTheCliff, message);
    }
    if plan.tiers() < 3 && spec.core_oversubscription > 1.0 {
        let tiers = show::counted(plan.tiers(), "tier");
        findings.info(Code::NoCore, format!("With {tiers} there is no core to oversubscribe."));
    }
    if spec.layout == Layout::RailOnly && spec.rails() > 1 {
        let message = "The rails are not connected: traffic between them is relayed inside a \
                       scale-up domain.";
        findings.info(Code::RailOnly, message);
    }
}

/// What a lean build has given up is a warning. A vendor's own table is only remarked on.
fn review_slack(Sizing { design, survey, .. }: &Sizing, findings: &mut Findings) {
    let spec = design.spec();
    let is_lean = spec.build == Build::Lean && spec.layout.is_tree();
    let level = |is_given_up: bool| if is_given_up { Level::Warning } else { Level::Info };
    if survey.switches == 1 && survey.nodes > 1 {
        let message = "One switch carries everything: if it fails, no node can reach another.";
        findings.0.push(Finding::new(level(is_lean), Code::SingleSwitch, message));
    }
    if survey.free_ports.leaf == 0 && is_lean {
        let whole = design.with_spec(Spec { build: Build::Reference, ..spec.clone() });
        let has_saved = whole.is_none_or(|whole| whole.switches() > survey.switches);
        let message = "No leaf has a free port, to replace one that fails or to add a host.";
        findings.0.push(Finding::new(level(has_saved), Code::NoFreePort, message));
    }
}
