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
use fabricalc_model::show;

use super::input::{Input, Pattern};
use crate::fabric::diagram::{Diagram, LINK, Look, Mark, SWITCH};
use crate::fabric::marks::{FAILED, FAILED_LINK, FailureMarks, NO_CONVERGENCE};
use crate::fabric::subject::Subject;
use crate::fabric::{picture, routing_rule};

use fabricalc_kit::view::{Annotate, Content, Table, View};
use fabricalc_model::choice::Choice;

/// Lines grow thicker as well as warmer. Each is for utilisation up to its bound.
const BANDS: [(f64, Paint, &str); 5] = [
    (1e-9, LINK, "idle"),
    (0.5, Paint::stroke(Ink::Third, 0.75), "up to 50%"),
    (1.000_001, Paint::stroke(Ink::Accent, 0.9), "up to 100%"),
    (1.05, Paint::stroke(Ink::Second, 1.1), "just over"),
    (f64::INFINITY, Paint::stroke(Ink::Second, 2.4), "over 105%"),
];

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
        // Following the bottleneck from one failure to the next would move what was just chosen.
        let ends = bottleneck
            .iter()
            .filter(|_| subject.failures.is_empty())
            .flat_map(|link| [graph.links[link.index].upper, graph.links[link.index].lower]);
        let focus = asked
            .into_iter()
            .chain(subject.failed_switches())
            .chain(ends.filter(|end| graph.switches().contains(end)))
            .collect();
        let heat = Heat { subject, marks: FailureMarks::new(subject), loads: &load.loads };
        let diagram = Diagram::new(graph, focus, &heat);
        let block = view.drawing("Utilisation", &|sheet| picture::draw(&diagram, sheet));
        subject.offer_failures(block, "load").caption(
            "Select a switch to fail it, or a line to fail one of its links; a line from a leaf to \
             its nodes is a NIC. Each line shows its fullest link.",
        );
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

/// Links coloured by how full they are.
struct Heat<'a> {
    subject: &'a Subject,
    marks: FailureMarks<'a>,
    loads: &'a Loads,
}

impl Look for Heat<'_> {
    fn switch(&self, switch: Device) -> Mark {
        self.marks.switch(switch, SWITCH)
    }

    /// A dead link shows before a sound one, but not before one that is well overloaded.
    fn rank(&self, link: usize) -> f64 {
        if self.subject.damage.is_dead_link[link] {
            BANDS[3].0
        } else {
            self.loads.utilisation(self.subject.graph(), link)
        }
    }

    fn link(&self, link: usize) -> Mark {
        let utilisation = self.loads.utilisation(self.subject.graph(), link);
        let paint = BANDS.iter().find(|band| utilisation <= band.0).map_or(LINK, |band| band.1);
        self.marks.link(
            link,
            paint,
            &show::percent(if utilisation < BANDS[0].0 { 0.0 } else { utilisation }),
        )
    }

    fn network(&self, first_leaf: Device) -> Action {
        Action::set("show", self.subject.graph().called(first_leaf))
    }

    fn legend(&self) -> Vec<(Paint, &'static str)> {
        BANDS
            .iter()
            .map(|&(_, paint, meaning)| (paint, meaning))
            .chain([(FAILED_LINK, "failed link"), (FAILED, "✕ failed")])
            .collect()
    }
}
