//! What is said about each fabric that was given.

use std::collections::{HashMap, HashSet};

use fabricalc_fabric::device::Role;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::link::{Link, LinkClass};
use fabricalc_formats::fabric::capture::Format;
use fabricalc_model::round::at_most;
use fabricalc_model::show;
use fabricalc_model::stats::quantile;

use super::built::Built;
use super::changes::Changes;
use super::peers::named_hosts;
use super::{absences, against_design, against_plan, family, rates};
use crate::atlas::{End, Wire};
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::coverage::Status;
use crate::evidence::Source;
use crate::evidence::fabrics::Fabric;
use crate::punch_list::some_of;
use crate::symptom::{self, MANY, Symptom};

type Rule = fn(&Built, &Case, &mut Notes);

/// For any capture of links that were up.
const RULES: &[Rule] = &[
    rates::judge,
    against_design::judge,
    family::against_design,
    absences::absent_leaves,
    absences::absent_host_links,
    absences::wrong_rails,
    no_uplinks,
    too_few_nodes,
    extent,
];

/// For a capture with no design or plan to say what is meant.
const UNPLANNED_RULES: &[Rule] = &[
    absences::absent_uplinks,
    absences::wrong_blocks,
    oversubscription,
    sideways_links,
    islands,
    family::flaws,
];

/// Few fabrics are designed between 1:1 and this, and many get there by losing a spine.
const LEAST_MEANT_RATIO: f64 = 1.5;

/// Returns the one to show.
pub fn judge(case: &Case, notes: &mut Notes) -> Option<Built> {
    let fabrics = &case.evidence.fabrics;
    let (mut all, mut compared) = (Vec::new(), Vec::new());
    for (nth, fabric) in fabrics.captured.iter().enumerate() {
        let own_plans = fabrics.plans_for(fabric);
        all.push(judge_capture(fabric, &own_plans, nth == 0, case, notes));
        compared.extend(own_plans);
    }
    against_plan::note_uncompared(&compared, case, notes);
    one_sided_links(case, notes);
    absent_hosts(case, notes);
    for fabric in fabrics.plans.iter().chain(&fabrics.schedules) {
        for (line, gap) in &fabric.listing.gaps {
            let symptom = Symptom::warning(
                Code::SlurmTopology,
                Check::Files,
                format!("{}.", show::capitalised(gap)),
            );
            notes.add(
                symptom
                    .at(&case.evidence.files[fabric.source.file])
                    .seen(fabric.source.at(*line))
                    .gathered_as(MANY, "Parts of Slurm's topology are not whole."),
            );
        }
        for note in &fabric.listing.notes {
            notes.remark(Code::SlurmTopology, note);
        }
    }
    if all.is_empty() && !fabrics.plans.is_empty() {
        notes.coverage.doubt(
            None,
            Check::Cabling,
            "A plan says what should be cabled. Add a capture of what is: ibnetdiscover, or each \
             switch's LLDP neighbours.",
        );
    }
    all.extend(
        fabrics.plans.first().filter(|_| all.is_empty()).map(|plan| Built::new(plan, None, true)),
    );
    for schedule in &fabrics.schedules {
        let built = Built::new(schedule, case.designed.filter(|_| all.is_empty()), all.is_empty());
        judge_schedule(&built, case, notes);
        all.push(built);
    }
    all.into_iter().next()
}

fn judge_capture(
    fabric: &Fabric,
    own_plans: &[&Fabric],
    is_main: bool,
    case: &Case,
    notes: &mut Notes,
) -> Built {
    let plans = &case.evidence.fabrics.plans;
    let mut built = Built::new(fabric, case.designed.filter(|_| is_main), is_main);
    for rule in RULES {
        rule(&built, case, notes);
    }
    if !own_plans.is_empty() {
        against_plan::judge(own_plans, fabric, &built, case, notes);
    } else if built.design.is_none() {
        for rule in UNPLANNED_RULES {
            rule(&built, case, notes);
        }
        if is_main && !plans.is_empty() {
            notes.coverage.doubt(
                None,
                Check::Cabling,
                "The plan has other names than the capture, so the two cannot be compared.",
            );
        }
    } else if !plans.is_empty() {
        notes.remark(
            Code::Caveat,
            "The plan has other names than the capture, so only the fabric's shape was compared: \
             not which host stands where, nor ports, nor labels.",
        );
    }
    if !is_main {
        let file = show::quoted(&case.evidence.files[fabric.source.file]);
        let against = if own_plans.is_empty() { "itself" } else { "the plan" };
        notes.remark(
            Code::Caveat,
            format!("{file} is of another network. It is judged against {against}, and not drawn."),
        );
    }
    built.changes = fabric.before.as_ref().map(|before| Changes::find(before, fabric, case, notes));
    built
}

/// What the capture covers, and what it leaves out.
fn extent(built: &Built, _: &Case, notes: &mut Notes) {
    let (capture, graph) = (&built.capture, &built.capture.graph);
    if capture.is_whole() {
        notes.coverage.mark(None, Check::Cabling, Status::Passed);
        for host in named_hosts(graph) {
            notes.passed(host, Check::Cabling);
        }
    } else if built.is_main {
        let unlisted = capture.unlisted.iter().filter(|&&device| graph.role(device).is_switch());
        let names: Vec<String> = unlisted.map(|&switch| graph.called(switch)).collect();
        let why = match &names[..] {
            [] => "The fabric's capture shows no host, so it is only a part of the fabric.".into(),
            _ => format!(
                "The fabric's capture is only a part of it: it lacks the links of {}.",
                some_of(&names)
            ),
        };
        notes.coverage.doubt(None, Check::Cabling, &why);
    }
    if built.nodes == 1 && built.design.is_none() {
        notes.coverage.doubt(
            None,
            Check::Cabling,
            "The fabric has one node, and nothing to compare it with. Give a design.",
        );
    }
    if built.ungrouped_adapters > 0 {
        let adapters = show::counted(built.ungrouped_adapters, "adapter");
        notes.remark(
            Code::Ungrouped,
            format!(
                "The descriptions of {adapters} name no host, so each counts as a node. Their \
                 hosts' ibstat would name them."
            ),
        );
    }
    if capture.links_above_leaves > 0 {
        let ports = show::counted(capture.links_above_leaves, "host port");
        notes.remark(
            Code::OtherHosts,
            format!("Spines or cores have {ports}. Those are counted, and not drawn."),
        );
    }
}

/// Where only their number was given. A design shows which are missing.
fn too_few_nodes(built: &Built, case: &Case, notes: &mut Notes) {
    let is_judged = built.is_main && built.design.is_none() && built.capture.is_whole();
    if let Some(ordered) =
        case.nodes().filter(|&ordered| is_judged && ordered > built.nodes as usize)
    {
        let (found, ordered) = (show::counted(built.nodes, "node"), show::count(ordered as u64));
        let what = format!("The fabric has {found}, of the {ordered} that were ordered.");
        notes.add(Symptom::fault(Code::Missing, Check::Cabling, what).seen(built.source));
    }
}

fn no_uplinks(built: &Built, _: &Case, notes: &mut Notes) {
    let leaves = built.capture.graph.devices(Role::Leaf).zip(&built.each_leaf);
    for (_, leaf) in leaves.filter(|(device, leaf)| {
        leaf.up == 0
            && built.spines > 0
            && built.capture.is_whole()
            && built.links_of[*device as usize].len() == leaf.down as usize
    }) {
        let symptom =
            Symptom::warning(Code::NoUplinks, Check::Cabling, "It has no link to a spine.");
        notes.add(symptom.at(&leaf.name).seen(built.source).gathered(MANY));
    }
}

/// That of the usual leaf. One that is worse than its peers lacks uplinks, which another rule
/// finds.
fn oversubscription(built: &Built, case: &Case, notes: &mut Notes) {
    let ratios: Vec<f64> =
        built.each_leaf.iter().filter_map(|leaf| leaf.oversubscription).collect();
    let Some(usual) = quantile(&ratios, 0.5).filter(|_| built.capture.is_whole()) else { return };
    let allowed = case.hints.oversubscription.filter(|_| built.is_main);
    if at_most(usual, allowed.unwrap_or(1.0)) {
        return;
    }
    let most = format!("Most leaves are oversubscribed {}", show::ratio(usual));
    let symptom = match allowed {
        Some(allowed) => Symptom::fault(
            Code::Oversubscribed,
            Check::Cabling,
            format!("{most}, where {} was ordered.", show::ratio(allowed)),
        ),
        None if usual < LEAST_MEANT_RATIO => Symptom::warning(
            Code::Oversubscribed,
            Check::Cabling,
            format!("{most}, as a 1:1 fabric is when it has lost a spine."),
        ),
        None => {
            return notes.coverage.doubt(
                None,
                Check::Cabling,
                &format!(
                    "{most}. Give a design or the oversubscription, to say whether that is meant."
                ),
            );
        }
    };
    notes.add(symptom.seen(built.source).tied_to(LinkClass::LeafSpine.label().into()));
}

fn sideways_links(built: &Built, case: &Case, notes: &mut Notes) {
    let graph = &built.capture.graph;
    let links: Vec<usize> =
        (0..graph.links.len()).filter(|&link| graph.class(link) == LinkClass::Local).collect();
    if links.is_empty() || graph.groups.family != Family::Tree {
        return;
    }
    // Ethernet leaves come in joined pairs, and a fabric without spines has only such links.
    if built.spines == 0 && !join_pairs(graph, &links) {
        let why = "The switches have no tiers, and make no dragonfly or torus that was recognised, \
                   so a missing link would not show. Give a design or a cabling plan.";
        notes.coverage.doubt(None, Check::Cabling, why);
    }
    if built.capture.format == Format::Lldp || built.spines == 0 {
        return notes.remark(
            Code::SidewaysLink,
            format!(
                "{} join switches of one tier, which is taken to be meant.",
                show::counted(links.len() as u64, "link")
            ),
        );
    }
    for wire in links.into_iter().map(|link| case.atlas.link(graph, link)) {
        let symptom = Symptom::warning(
            Code::SidewaysLink,
            Check::Cabling,
            "This joins two switches of one tier.",
        );
        notes.add(
            wire.holds(symptom)
                .seen(wire.source)
                .gathered_as(2, "These join switches of one tier."),
        );
    }
}

/// Whether these links give no switch more than one partner.
fn join_pairs(graph: &Graph, links: &[usize]) -> bool {
    let mut partners = HashMap::new();
    for &link in links {
        let Link { lower, upper, .. } = graph.links[link];
        for (own, other) in [(lower, upper), (upper, lower)] {
            if *partners.entry(own).or_insert(other) != other {
                return false;
            }
        }
    }
    true
}

/// Planes and rails are separate networks too, but the same hosts are on them all.
fn islands(built: &Built, _: &Case, notes: &mut Notes) {
    let graph = &built.capture.graph;
    let mut parts = graph.parts(&LinkClass::BETWEEN_SWITCHES);
    for link in graph.host_links() {
        parts.join(link.lower, link.upper);
    }
    let mut sizes = Vec::new();
    for number in parts.number(graph.devices(Role::Node)) {
        sizes.resize(sizes.len().max(number as usize + 1), 0_u32);
        sizes[number as usize] += 1;
    }
    let is_explained = built.capture.format.is_captured()
        && (built.ungrouped_adapters > 0
            || !built.capture.is_whole()
            || built.spines > 0 && built.each_leaf.iter().any(|leaf| leaf.up == 0));
    if sizes.len() > 1 && !is_explained {
        let listed: Vec<String> = sizes.iter().take(12).map(|&size| show::count(size)).collect();
        let what = format!(
            "The nodes are on {} separate islands, of {} nodes, and a job cannot span them.",
            sizes.len(),
            show::list(&listed, "and")
        );
        notes.add(Symptom::warning(Code::Islands, Check::Cabling, what).seen(built.source));
    }
}

fn judge_schedule(built: &Built, case: &Case, notes: &mut Notes) {
    if built.capture.format.is_tree() {
        islands(built, case, notes);
    }
    if !built.is_main {
        return;
    }
    notes.remark(
        Code::SlurmTopology,
        "A Slurm topology lists no cables, so it cannot show oversubscription.",
    );
    let Some(planned) = built.designed_nodes else { return };
    let (here, there) = (show::counted(built.nodes, "node"), show::count(planned));
    let message =
        format!("Only nodes can be compared with the design: {here} here, and {there} there.");
    if planned == built.nodes {
        notes.remark(Code::DesignNodes, message);
    } else {
        notes.add(Symptom::warning(Code::DesignNodes, Check::Cabling, message).seen(built.source));
    }
}

fn one_sided_links(case: &Case, notes: &mut Notes) {
    for link in &case.evidence.fabrics.one_sided {
        let source = Source { file: link.file, line: link.line };
        let ends = link.ends.clone().map(|(device, port)| End { device, port, is_host: false });
        let known = [false, true]
            .into_iter()
            .find_map(|is_host| case.atlas.wire(&End { is_host, ..ends[0].clone() }));
        let what = format!("{} sees this link, and {} does not.", ends[0].device, ends[1].device);
        let wire = known.cloned().unwrap_or(Wire { ends, rate: None, source });
        notes.add(
            wire.holds(Symptom::warning(Code::OneSided, Check::Cabling, what))
                .seen(source)
                .gathered_as(MANY, "These links are seen from one end only."),
        );
    }
}

/// Hosts that have adapters, or that Slurm is told of, and that no capture has.
fn absent_hosts(case: &Case, notes: &mut Notes) {
    let (evidence, captured) = (case.evidence, &case.evidence.fabrics.captured);
    if captured.is_empty()
        || captured
            .iter()
            .any(|fabric| !fabric.capture.is_whole() || fabric.capture.ungrouped_adapters > 0)
    {
        return;
    }
    let units = captured.iter().flat_map(|fabric| Wire::all_of(&fabric.listing));
    let present: HashSet<String> = units.map(|wire| wire.ends[0].device.to_lowercase()).collect();
    let with_ports = evidence
        .ports
        .iter()
        .filter(|seen| !evidence.unnamed.contains(&seen.host))
        .map(|seen| (seen.host.as_str(), seen.source));
    let scheduled = evidence
        .fabrics
        .schedules
        .iter()
        .flat_map(|own| named_hosts(&own.capture.graph).map(|host| (host, own.source)));
    for known in [with_ports.collect::<Vec<_>>(), scheduled.collect()] {
        let absent: Vec<_> =
            known.iter().filter(|(host, _)| !present.contains(&host.to_lowercase())).collect();
        // If most are not there, the files only call them differently.
        for (host, source) in absent.iter().filter(|_| 2 * absent.len() <= known.len()) {
            let symptom = Symptom::warning(
                Code::DeviceMissing,
                Check::Cabling,
                "It is not in the fabric's capture.",
            )
            .on(host, "")
            .seen(*source);
            notes.add(
                symptom
                    .tied_to(format!("the links of {host}"))
                    .acting_as(symptom::NETWORK)
                    .gathered(MANY),
            );
        }
    }
}
