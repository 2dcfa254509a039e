//! `fat-tree`: what levels and radix buy, and what oversubscription does not cost.

use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Action, Anchor, Frame, Paint, Sheet};
use fabricalc_model::fat_tree::{capacity, levels_for, link_traversals};
use fabricalc_model::read::Unit;
use fabricalc_model::show;

use super::fields::{distinct, doublings};
use fabricalc_fabric::spec::MAX_RADIX;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::{Annotate, Table, View};

const MOST_LEVELS: u32 = 16;

inputs! {
    pub struct Input {
        /// Endpoints to connect.
        nodes: u32 = Field::count("Nodes", 1, 1 << 30, "4096").doubling(2.0, 1_048_576.0),
        /// Ports on a switch.
        radix: u32 = Field::count("Switch ports", 2, MAX_RADIX, "64").steps(4.0, 256.0, 4.0),
        /// Levels of switches.
        levels: u32 = Field::count("Levels", 1, MOST_LEVELS, "3").steps(1.0, 5.0, 1.0),
        /// Host links for each uplink, as 2 or 2:1.
        oversubscription: f64 =
            Field::number("Oversubscription", Unit::Ratio, 1.0, 1024.0, "1").steps(1.0, 8.0, 0.5),
    }
}

pub struct FatTree {
    capacity: u64,
    link_traversals: u32,
    bisection_fraction: f64,
}

/// As a share of full. One level is a single switch, which has no uplinks to take away.
fn bisection(levels: u32, oversubscription: f64) -> f64 {
    if levels == 1 { 1.0 } else { 1.0 / oversubscription }
}

impl Tool for FatTree {
    type Input = Input;

    const ABOUT: About = About {
        name: "fat-tree",
        title: "Fat-tree",
        question: Question::Learn,
        summary: "What do levels and radix buy?",
        examples: &["--nodes 2048 --radix 64 --levels 2", "--oversubscription 2:1"],
        files: None,
        codes: &[],
    };

    fn run(
        &Input { nodes, radix, levels, oversubscription }: &Input,
        context: &mut Context,
    ) -> Result<Self, Refusal> {
        if levels == 1 {
            context.ignores(&["oversubscription"], "a single switch has no uplinks");
        }
        let tree = format!("{} of {radix}-port switches", show::counted(levels, "level"));
        let needed = levels_for(nodes.into(), radix).filter(|&needed| needed <= MOST_LEVELS);
        match capacity(radix, levels) {
            None => Err(Refusal::of(
                "levels",
                format!("{tree} hold too many endpoints to count exactly"),
            )
            .try_values(needed)),
            Some(most) if most < nodes.into() => {
                let refusal = Refusal::of(
                    "nodes",
                    format!(
                        "{} do not fit {tree}: the most is {}",
                        show::count(nodes),
                        show::count(most)
                    ),
                );
                Err(needed.iter().fold(refusal.try_values([most]), |refusal, levels| {
                    refusal.try_setting("levels", levels)
                }))
            }
            Some(capacity) => Ok(Self {
                capacity,
                link_traversals: link_traversals(levels),
                bisection_fraction: bisection(levels, oversubscription),
            }),
        }
    }

    fn results(&self) -> Results {
        Results::default()
            .exact("capacity", self.capacity)
            .exact("link_traversals", self.link_traversals)
            .exact("bisection_fraction", self.bisection_fraction)
    }

    fn present(&self, input: &Input, view: &mut View) {
        let Input { nodes, radix, levels, oversubscription } = *input;
        let (most, share) = (show::count(self.capacity), show::percent(self.bisection_fraction));
        view.sentence = format!(
            "A {levels}-level fat-tree of {radix}-port switches holds {most} nodes, at most {} \
             links apart, with {share} of full bisection.",
            self.link_traversals
        );
        let used = show::percent(f64::from(nodes) / self.capacity as f64);
        view.key_figure("Capacity", most.clone(), format!("nodes; you use {used}"), Basis::Exact);
        view.key_figure(
            "Longest path",
            show::count(self.link_traversals),
            "links, at any oversubscription".into(),
            Basis::Exact,
        );
        view.key_figure(
            "Bisection",
            share.clone(),
            format!("of full, at {}", show::ratio(1.0 / self.bisection_fraction)),
            Basis::Exact,
        );

        view.chart("Capacity by radix and levels", || self.capacities(input));
        view.drawing("1:1 and 2:1 have the same latency", &draw_tapering).caption(
            "Taking away uplinks takes away paths, not hops. One message at a time cannot tell \
             the two apart.",
        );
        let mut table =
            Table::new(&["Levels", "Capacity", "Longest path", "Bisection", "Holds yours"]);
        for (each, most) in
            (1..=levels.max(4)).filter_map(|each| Some((each, capacity(radix, each)?)))
        {
            let fits = most >= nodes.into();
            let path = show::counted(link_traversals(each), "link");
            let row = table.row([
                show::counted(each, "level"),
                show::count(most),
                path,
                show::percent(bisection(each, oversubscription)),
                if fits { "yes" } else { "no" }.into(),
            ]);
            row.stands_out = each == levels;
            row.actions.extend(fits.then(|| Action::set("levels", each)));
        }
        let table = view.table(&format!("Levels of radix {radix}"), table);
        if levels <= 3 && nodes <= fabricalc_fabric::capacity::MAX_GPUS {
            let counts = [
                ("gpus", nodes),
                ("gpus-per-node", 1),
                ("nics-per-node", 1),
                ("radix", radix),
                ("tiers", levels),
            ];
            let mut inputs = counts.map(|(key, count)| (key, count.to_string())).to_vec();
            inputs.push(("oversubscription", oversubscription.to_string()));
            table.open_afresh("Open this in the designer", "size", &inputs);
        } else {
            table.caption("The designer can wire up to three levels and 1,048,576 nodes.");
        }
        view.step("Capacity", format!("2 × ⌊{radix} ÷ 2⌋^{levels} = {most}"));
        view.step(
            "Longest path",
            format!("2 × {levels} = {} links: up to the top and down again", self.link_traversals),
        );
        view.step(
            "Bisection",
            format!("1 ÷ {} = {share}", show::number(1.0 / self.bisection_fraction)),
        );
        view.leave_out(&[
            "The host ports that oversubscription frees: capacity here is that of the 1:1 tree. \
             The designer counts them, and the switches and cables.",
            "Queueing. Latency is equal only on an idle fabric: measure it again while many hosts \
             send.",
            "Routing. Full bisection needs flows spread evenly over the paths, which hashing does \
             not guarantee.",
        ]);
    }
}

impl FatTree {
    fn capacities(&self, input: &Input) -> Chart {
        let radices =
            distinct(doublings(4, input.radix.max(256).into()).chain([input.radix.into()]));
        let lowest = input.levels.max(2) - 1;
        let mut chart = Chart::new(
            Axis::log("Switch ports", Quantity::Count),
            Axis::log("Nodes", Quantity::Number),
        );
        let others = (lowest..lowest + 3).filter(|&levels| levels != input.levels);
        for (levels, stroke) in [input.levels].into_iter().chain(others).zip([
            Stroke::Solid,
            Stroke::Dashed,
            Stroke::Dotted,
        ]) {
            let points = radices
                .iter()
                .filter_map(|&radix| Some((radix as f64, capacity(radix as u32, levels)? as f64)));
            chart = chart.series(&show::counted(levels, "level"), stroke, points);
        }
        chart.point("your nodes", input.radix.into(), input.nodes.into())
    }
}

/// Two small trees, with a path between their furthest hosts.
fn draw_tapering(sheet: &mut Sheet) -> f64 {
    const PATH: Paint = Paint::stroke(Ink::Accent, 2.5);
    const LINK: Paint = Paint::stroke(Ink::Wire, 0.8);
    let width = sheet.width / 2.0;
    for (side, spines, title) in
        [(0.0, 4, "1:1, 4 links, full bisection"), (1.0, 2, "2:1, 4 links, half")]
    {
        let at = |index: u32, count: u32, y: f64| {
            (side * width + 8.0 + (f64::from(index) + 0.5) / f64::from(count) * (width - 16.0), y)
        };
        let (spine, leaf, host) =
            (|i| at(i, spines, 34.0), |i| at(i, 4, 88.0), |i| at(i, 16, 126.0));
        sheet.bold(((side + 0.5) * width, 8.0), title, Anchor::Middle, Ink::Text);
        for i in 0..16 {
            sheet.line(&[host(i), leaf(i / 4)], LINK);
        }
        for i in 0..4 * spines {
            sheet.line(&[leaf(i % 4), spine(i / 4)], LINK);
        }
        sheet.line(&[host(0), leaf(0), spine(1), leaf(3), host(15)], PATH);
        for at in (0..spines).map(spine).chain((0..4).map(leaf)) {
            sheet.rect(Frame::around(at, 20.0, 13.0), 3.0, Paint::SWITCH);
        }
        for i in 0..16 {
            sheet.circle(host(i), 3.5, Paint::fill(Ink::Muted));
        }
    }
    sheet.legend(138.0, &[(Paint::SWITCH, "switch"), (PATH, "the longest path")])
}
