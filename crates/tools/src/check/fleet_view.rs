//! How a fleet of nodes is shown.

use fabricalc_acceptance::node::fleet::Fleet;
use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::Action;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, NONE, Table, View};
use fabricalc_model::show;

const MOST_ROWS: usize = 40;
/// Up to this many nodes are all listed, whether they differ or not.
const FEW_NODES: usize = 12;

pub fn present(fleet: &Fleet, view: &mut View) {
    let (nodes, differing) = (show::count(fleet.nodes as u64), fleet.differing.len());
    view.say(&match differing {
        0 if fleet.uncompared == fleet.nodes => {
            format!("No two of the {nodes} nodes are alike, so none was compared.")
        }
        0 if fleet.uncompared > 0 => {
            format!("{} of {nodes} nodes had no like to be compared with.", fleet.uncompared)
        }
        0 => format!("None of {nodes} nodes differs from its like."),
        1 => format!("1 of {nodes} nodes stands out."),
        _ => format!("{differing} of {nodes} nodes stand out."),
    });
    let shown = fleet.all.get(fleet.shown).and_then(|member| member.name.clone());
    view.say(&format!("Shown in full: {}.", shown.unwrap_or(format!("node {}", fleet.shown))));
    view.key_figure(
        "Nodes that stand out",
        differing.to_string(),
        format!("of {nodes}"),
        Basis::Measured,
    );
    let mut table = Table::new(&["Node", "Number", "Worst pair against its like", "What differs"]);
    let rest = fleet.all.iter().filter(|member| {
        member.reasons.is_empty() && (fleet.nodes <= FEW_NODES || member.node == fleet.shown)
    });
    for member in fleet.differing.iter().take(MOST_ROWS).chain(rest) {
        let reasons = match &member.reasons[..] {
            [] if member.is_compared => "nothing".into(),
            [] => "it has no like".into(),
            reasons => reasons.join("; "),
        };
        let (name, share) = (
            member.name.clone().unwrap_or_else(|| format!("node {}", member.node)),
            member.worst_share.map_or(NONE.into(), show::percent),
        );
        let row = table.row([name, member.node.to_string(), share, reasons]);
        (row.stands_out, row.actions) =
            (member.node == fleet.shown, vec![Action::set("node", member.node)]);
    }
    let more = if differing > MOST_ROWS {
        format!(" The first {MOST_ROWS} are listed; the JSON report has them all.")
    } else {
        String::new()
    };
    view.table("Nodes", table).input("node").caption(format!(
        "Select a node, or give its number as the node input, to see it in full.{more}"
    ));
    if fleet.all.iter().filter(|member| member.worst_share.is_some()).count() > 2 {
        view.chart("Each node against its like", || {
            let points = |is_odd: bool| {
                fleet
                    .all
                    .iter()
                    .filter(|m| m.reasons.is_empty() != is_odd)
                    .filter_map(|m| Some((m.node as f64, m.worst_share?)))
                    .collect()
            };
            Chart::new(
                Axis::linear("Node", Quantity::Count),
                Axis::linear("Worst pair, as a share of its usual rate", Quantity::Percent),
            )
            .inked_series("like the rest", Stroke::Dots, Ink::Accent, points(false))
            .inked_series("stands out", Stroke::Dots, Ink::Fault, points(true))
        });
    }
    view.step(
        "Fleets",
        "nodes with the same GPU model are alike. A pair is slow under 85% of what the best tenth \
         reach, of those measured the same way"
            .into(),
    );
}
