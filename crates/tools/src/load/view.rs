//! The pictures, tables and method of a load.

use fabricalc_cluster::load::failures::WorstFailure;
use fabricalc_cluster::load::hashing::{Hashed, Seeded};
use fabricalc_cluster::load::outcome::{ClassUtilisation, Outcome};
use fabricalc_cluster::routing::Routing;
use fabricalc_fabric::device::Device;
use fabricalc_fabric::load::loads::Loads;
use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::bars::{self, Bar};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Action, Paint};
use fabricalc_figures::scene::model::Colouring;
use fabricalc_model::show;

use super::input::{Input, Pattern};
use crate::fabric::scene::failures::{self, NO_CONVERGENCE};
use crate::fabric::subject::Subject;
use crate::fabric::{picture, routing_rule};

use fabricalc_kit::view::{Annotate, Content, Table, View};
use fabricalc_model::choice::Choice;

pub fn present(
    subject: &Subject,
    load: &Outcome,
    routing: Routing,
    asked: Option<Device>,
    input: &Input,
    view: &mut View,
) {
    let (graph, bottleneck) = (subject.graph(), &load.bottleneck);
    if view.with_pictures {
        draw_heat(subject, &load.loads, asked, view);
    }
    let bar = |tier: &ClassUtilisation| Bar {
        label: tier.class.label().into(),
        parts: vec![tier.mean_utilisation, tier.max_utilisation - tier.mean_utilisation],
        total: format!(
            "{}, at most {}",
            show::percent(tier.mean_utilisation),
            show::percent(tier.max_utilisation)
        ),
    };
    let bars: Vec<Bar> = load.classes.iter().map(bar).collect();
    let legend = [
        (Paint::fill(Ink::Accent), "mean"),
        (Paint::boxed(Ink::SecondSoft, Ink::Second), "the fullest link's excess over it"),
    ];
    view.drawing("Load per tier", &|sheet| bars::draw(sheet, &bars, &legend, show::percent))
        .caption("With every sender at line rate, each direction on its own.");
    if !view.with_pictures {
        let mut table = Table::new(&["Links", "Utilisation"]);
        for bar in bars {
            table.row([bar.label, bar.total]);
        }
        view.table("Load per tier", table);
    }
    if let Some((hashed, ideal)) = load.hashed.as_ref().zip(load.ideal_throughput) {
        present_hashing(hashed, ideal, view);
    }

    view.step("Traffic", traffic_rule(input));
    view.step("Routing", routing_rule::describe(routing, graph.groups.family));
    view.step(
        "Throughput",
        if let Some(link) = bottleneck {
            format!(
                "min(1, 1 ÷ {}) = {}",
                show::percent(link.utilisation),
                show::percent(load.throughput)
            )
        } else {
            "no link is used".into()
        },
    );
    view.leave_out(&[
        NO_CONVERGENCE,
        "Queues, congestion spreading and other tenants. In a fat-tree adaptive routing can also use longer \
         paths, which is not modelled: measure an all-to-all.",
        "Shared failure domains, such as a power feed that takes several switches together. List \
         them all to model one.",
    ]);
}

fn traffic_rule(input: &Input) -> String {
    match input.pattern {
        Pattern::Uniform => "each endpoint sends at its own link's rate, equally to every other \
                             that it can reach"
            .into(),
        Pattern::Permutation => format!(
            "each endpoint sends at its own link's rate to one other, drawn with seed {}",
            input.routing.seed
        ),
        Pattern::Ring => format!(
            "each GPU sends to the next rank under the {} mapping, through the fabric if that is \
             in another scale-up domain",
            input.mapping.name()
        ),
        Pattern::AllToAll => "each GPU sends equally to every other: inside its scale-up domain \
                              directly, and where rails are separate by relaying to the right \
                              rail first"
            .into(),
        Pattern::Incast => format!(
            "{} each send at line rate to node0:0",
            show::counted(input.senders, "random endpoint")
        ),
        Pattern::Shift => format!(
            "each group sends evenly to the one {} further on, and no more than that can take. A \
             torus's groups are its slices, and a fat-tree's its leaves",
            show::count(input.offset)
        ),
        Pattern::Tornado => {
            "each endpoint sends just short of halfway round: along every axis of a torus, if the \
             router there has hosts, or else round the groups"
                .into()
        }
        Pattern::Train => "the job's transfers all at once, in proportion to their bytes in a \
                           step, scaled to fill a NIC"
            .into(),
    }
}

fn present_hashing(hashed: &Hashed, ideal: f64, view: &mut View) {
    let seeds = &hashed.seeds;

    view.chart("The range of routing", || {
        let curve = |of: &dyn Fn(&Seeded) -> f64| {
            (1..).map(f64::from).zip(seeds.iter().map(of)).collect::<Vec<_>>()
        };
        Chart::new(
            Axis::linear("Hashings, worst first", Quantity::Count),
            Axis::linear("Share of line rate", Quantity::Percent),
        )
        .series("slowest flow", Stroke::Beaded, curve(&|seeded| seeded.throughput_fraction))
        .series("all flows, max-min fair", Stroke::Dashed, curve(&|seeded| seeded.fair_fraction))
        .series("ideal", Stroke::Dotted, curve(&|_| ideal))
    })
    .caption("A collective waits for its slowest flow. More flows per pair spread better.")
    .open("Try 16 flows per pair", "load", &[("flows-per-pair", "16".into())]);
}

pub fn present_worst(worst: Option<&[WorstFailure]>, view: &mut View) {
    const TITLE: &str = "The worst single failures";
    let Some(worst) = worst else {
        if view.with_pictures {
            view.block(TITLE, Content::Nothing)
                .caption(
                    "Try one more failure of each kind, and rank them by the traffic that is left.",
                )
                .input("worst-failures");
        }
        return;
    };
    let mut table =
        Table::new(&["Failure", "Stranded endpoints", "Throughput of the rest", "Traffic left"]);
    for tried in worst {
        let row = table.row([
            tried.fail.clone(),
            show::count(tried.disconnected_endpoints),
            show::percent(tried.throughput_fraction),
            show::percent(tried.traffic_fraction),
        ]);
        row.actions = vec![Action::toggle("fail", &tried.fail)];
    }
    view.table(TITLE, table).input("worst-failures").caption(
        "Without hashing. Each tier's busiest link and its three busiest unlike switches are \
         tried; each stands for those like it.",
    );
}

/// Links coloured by how full they are. `asked` is a switch to show.
fn draw_heat(subject: &Subject, loads: &Loads, asked: Option<Device>, view: &mut View) {
    let (graph, mut builder) = (subject.graph(), failures::scene_of(subject, true));
    builder.scene.colouring = Colouring::Load;
    builder.scene.chosen = asked.map(|switch| graph.called(switch));
    for (link, wire) in builder.scene.wires.iter_mut().enumerate() {
        wire.load = thousandths(loads.utilisation(graph, link));
    }
    let block = view
        .scene("Utilisation", &builder.scene)
        .caption("A link is coloured by its fuller direction, with every sender at line rate.");
    failures::offer(subject, block, "load");
    picture::shape(&builder, asked, &|switch| Action::set("show", graph.called(switch)), view);
}

/// A link that is used at all is not shown as idle, nor one that is overloaded as just full.
fn thousandths(utilisation: f64) -> u16 {
    let least = match utilisation {
        1.000_001.. => 1001,
        1e-9.. => 1,
        _ => 0,
    };
    ((utilisation * 1000.0).round() as u16).max(least)
}
