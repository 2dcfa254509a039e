//! `allreduce`: one flat ring against two levels.

use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::bars::{self, Bar};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Paint, Sheet};
use fabricalc_figures::grid::{Cell, Grid};
use fabricalc_model::allreduce::{self, Cost, MOST_NODES, Tier, Winner};
use fabricalc_model::show;

use super::allreduce_picture;
use super::fields::{distinct, doublings, latency, size};
use fabricalc_kit::context::Context;
use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::{Annotate, Table, View};

const RATES: &str = "Rates and latencies";

inputs! {
    pub struct Input {
        /// Nodes that take part.
        nodes: u32 = Field::count("Nodes", 1, MOST_NODES, "64").doubling(1.0, 4096.0),
        /// Ranks on each node.
        gpus_per_node: u32 = Field::count("GPUs per node", 1, 1024, "8").steps(1.0, 16.0, 1.0),
        /// Each rank's buffer.
        bytes: f64 = size("Message", "1GiB"),
        /// The fixed cost of starting a phase. The flat ring has one, and two levels have three.
        phase_overhead_us: f64 = latency("Phase overhead", "20000").steps(0.0, 40_000.0, 500.0),
        /// The rate inside a node.
        intra_gbs: f64 = Field::rate("Rate in a node", "100").under(RATES),
        /// The rate between nodes.
        inter_gbs: f64 = Field::rate("Rate between", "25").under(RATES),
        /// The latency of a step inside a node.
        alpha_intra_us: f64 = latency("Step in a node", "1").under(RATES),
        /// The latency of a step between nodes.
        alpha_inter_us: f64 = latency("Step between", "3").under(RATES),
    }
}

impl Input {
    fn setup(&self) -> allreduce::Setup {
        allreduce::Setup {
            nodes: self.nodes,
            gpus_per_node: self.gpus_per_node,
            bytes: self.bytes,
            fast: Tier { gbs: self.intra_gbs, step_us: self.alpha_intra_us },
            slow: Tier { gbs: self.inter_gbs, step_us: self.alpha_inter_us },
            phase_us: self.phase_overhead_us,
        }
    }
}

pub struct AllReduce {
    flat: Cost,
    two_level: Cost,
    winner: Winner,
    crossover_nodes: Option<u32>,
}

impl Tool for AllReduce {
    type Input = Input;

    const ABOUT: About = About {
        name: "allreduce",
        title: "All-reduce",
        question: Question::Learn,
        summary: "When do two levels beat one flat ring?",
        examples: &["--nodes 8 --bytes 4KiB", "--phase-overhead-us 0 --json"],
        files: None,
        codes: &[],
    };

    fn run(input: &Input, _: &mut Context) -> Result<Self, Refusal> {
        let setup = input.setup();
        Ok(Self {
            flat: setup.flat(),
            two_level: setup.two_level(),
            winner: setup.winner(),
            crossover_nodes: setup.crossover(),
        })
    }

    fn results(&self) -> Results {
        let cost = |cost: Cost| {
            Results::default()
                .modelled("seconds", cost.seconds)
                .exact("total_bytes", cost.total_bytes)
                .exact("fast_bytes", cost.fast_bytes)
                .exact("slow_bytes", cost.slow_bytes)
                .exact("fast_steps", cost.fast_steps)
                .exact("slow_steps", cost.slow_steps)
                .exact("phases", cost.phases)
        };
        Results::default()
            .part("flat", cost(self.flat))
            .part("two_level", cost(self.two_level))
            .modelled("winner", self.winner)
            .modelled("crossover_nodes", self.crossover_nodes)
    }

    fn present(&self, input: &Input, view: &mut View) {
        let (setup, both) =
            (input.setup(), [("Flat ring", self.flat), ("Two levels", self.two_level)]);
        let [flat, two_level] = both.map(|(_, cost)| show::seconds(cost.seconds));
        let outcome = match self.winner {
            Winner::Flat => format!("the flat ring wins, {flat} against {two_level}"),
            Winner::TwoLevel => format!("two levels win, {two_level} against {flat}"),
            Winner::Tie => format!("the two tie at {flat}"),
        };
        view.sentence = format!(
            "For {} on {} of {}, {outcome}.",
            show::bytes(input.bytes),
            show::counted(input.nodes, "node"),
            input.gpus_per_node
        );
        for (name, cost) in both {
            view.key_figure(
                name,
                show::seconds(cost.seconds),
                format!("{} between nodes", show::counted(cost.slow_steps, "step")),
                Basis::Modelled,
            );
        }
        let (crossover, note) = match self.crossover_nodes {
            Some(nodes) => (show::counted(nodes, "node"), "two levels win from here on".into()),
            None => ("none".into(), format!("up to {} nodes", show::count(MOST_NODES))),
        };
        view.key_figure("Crossover", crossover, note, Basis::Modelled);

        if view.with_pictures {
            allreduce_picture::present(&setup, view);
        }
        view.chart("Time over node count", || self.over_nodes(&setup));
        view.drawing("Who wins", &|sheet| draw_winners(sheet, &setup))
            .caption("The case nearest yours is outlined.");
        let bars = both.map(|(name, cost)| Bar {
            label: name.into(),
            parts: vec![cost.slow_bytes, cost.fast_bytes],
            total: show::decimal_bytes(cost.total_bytes),
        });
        let tiers = [
            (Paint::fill(Ink::Second), "between nodes"),
            (Paint::boxed(Ink::AccentSoft, Ink::Accent), "inside a node"),
        ];
        view.drawing("Bytes that a rank sends", &|sheet| {
            bars::draw(sheet, &bars, &tiers, show::decimal_bytes)
        })
        .caption(
            "The totals are always equal. Two levels only move bytes from the slow tier to the \
             fast one.",
        );
        let mut table = Table::new(&[
            "Algorithm",
            "Time",
            "Bytes in all",
            "Slow-tier bytes",
            "Slow-tier steps",
            "Phases",
        ]);
        for (name, cost) in both {
            let (total, slow) =
                (show::decimal_bytes(cost.total_bytes), show::decimal_bytes(cost.slow_bytes));
            table.row([
                name.into(),
                show::seconds(cost.seconds),
                total,
                slow,
                show::count(cost.slow_steps),
                show::count(cost.phases),
            ]);
            view.step(name, formula(&setup, &cost));
        }
        let (nodes, gpus) = (input.nodes.to_string(), input.gpus_per_node.to_string());
        let job = [("nodes", nodes), ("gpus-per-node", gpus), ("bytes", input.bytes.to_string())];
        let costs = [
            ("phase-overhead-us", input.phase_overhead_us),
            ("intra-gbs", input.intra_gbs),
            ("inter-gbs", input.inter_gbs),
            ("alpha-intra-us", input.alpha_intra_us),
            ("alpha-inter-us", input.alpha_inter_us),
        ]
        .map(|(key, value)| (key, value.to_string()));
        view.table("For each rank", table)
            .open_afresh("Predict it on real hardware", "predict", &job)
            .open_afresh("Write Open MPI rules for it", "han", &[&job[..], &costs].concat());
        let (bytes, gpus) = (show::bytes(input.bytes), input.gpus_per_node);
        view.step(
            "Bytes",
            format!(
                "a ring of P ranks sends 2m(P − 1)/P in 2(P − 1) steps. Flat: m = {bytes}, P = \
                 {}. Two levels: P = {gpus} inside a node, then m ÷ {gpus} with P = {}",
                show::count(setup.ranks()),
                show::count(input.nodes)
            ),
        );
        view.leave_out(&[
            "Several NICs. This is one ring through one NIC; NCCL runs a ring for each NIC and \
             overlaps the phases, so it is five to ten times faster on such nodes. The \
             Collectives tool (predict) models that.",
            "Placement. Two levels need consecutive ranks to share a node; under a cyclic or \
             random mapping they keep the slow tier, add phases and lose.",
            "A library's own choice of algorithm and protocol, congestion and stragglers: run \
             nccl-tests over a range of sizes to bound them.",
        ]);
    }
}

fn formula(setup: &allreduce::Setup, cost: &Cost) -> String {
    let tiers = [
        (setup.fast, cost.fast_bytes, cost.fast_steps),
        (setup.slow, cost.slow_bytes, cost.slow_steps),
    ];
    let term = |&(tier, bytes, steps): &(Tier, f64, u64)| {
        format!(
            "{} ÷ {} + {} × {} + ",
            show::bytes(bytes),
            show::gbs(tier.gbs),
            show::count(steps),
            show::seconds(tier.step_us * 1e-6)
        )
    };
    let terms: String = tiers.iter().filter(|(_, _, steps)| *steps > 0).map(term).collect();
    format!(
        "{terms}{} × {} = {}",
        show::counted(cost.phases, "phase"),
        show::seconds(setup.phase_us * 1e-6),
        show::seconds(cost.seconds)
    )
}

impl AllReduce {
    fn over_nodes(&self, setup: &allreduce::Setup) -> Chart {
        let largest =
            (2 * setup.nodes.max(self.crossover_nodes.unwrap_or(0))).clamp(1024, MOST_NODES);
        let steps = doublings(1, largest.into())
            .flat_map(|nodes| [nodes as u32, (nodes * 3 / 2) as u32])
            .filter(|&nodes| nodes <= largest);
        let counts: Vec<u32> = distinct(steps.chain([setup.nodes]).chain(self.crossover_nodes));
        let curve = |cost: fn(&allreduce::Setup) -> Cost| {
            counts.iter().map(move |&nodes| {
                (nodes.into(), cost(&allreduce::Setup { nodes, ..*setup }).seconds)
            })
        };
        let chart = Chart::new(
            Axis::log("Nodes", Quantity::Count),
            Axis::linear("Time", Quantity::Seconds),
        )
        .series("two levels", Stroke::Solid, curve(allreduce::Setup::two_level))
        .series("flat ring", Stroke::Dashed, curve(allreduce::Setup::flat))
        .point("yours", setup.nodes.into(), self.flat.seconds.min(self.two_level.seconds));
        self.crossover_nodes.iter().fold(chart, |chart, &nodes| {
            chart.rule(&format!("crossover at {}", show::count(nodes)), nodes.into())
        })
    }
}

fn draw_winners(sheet: &mut Sheet, setup: &allreduce::Setup) -> f64 {
    const LEGEND: [(Paint, &str); 3] = [
        (Paint::fill(Ink::SecondSoft), "F: flat ring"),
        (Paint::fill(Ink::AccentSoft), "2: two levels"),
        (Paint::fill(Ink::Soft), "=: tie"),
    ];
    let nodes: Vec<f64> = doublings(1, 4096).map(|nodes| nodes as f64).collect();
    let sizes: Vec<f64> = (0..8).rev().map(|step| 8192.0 * 8f64.powi(step)).collect();
    let nearest = |stops: &[f64], value: f64| {
        (0..stops.len()).min_by(|&a, &b| {
            (stops[a] / value).ln().abs().total_cmp(&(stops[b] / value).ln().abs())
        })
    };
    let own = (nearest(&sizes, setup.bytes), nearest(&nodes, setup.nodes.into()));
    let cell = |row: usize, column: usize| {
        let setup = allreduce::Setup { nodes: nodes[column] as u32, bytes: sizes[row], ..*setup };
        let (paint, meaning) = LEGEND[setup.winner() as usize];
        let [flat, two_level] =
            [setup.flat(), setup.two_level()].map(|cost| show::seconds(cost.seconds));
        let tip = format!(
            "{} on {}: flat {flat}, two levels {two_level}",
            show::bytes(setup.bytes),
            show::counted(setup.nodes, "node")
        );
        Cell {
            outline: (own == (Some(row), Some(column))).then_some(Ink::Text),
            ..Cell::new(paint, &[&meaning[..1]], tip)
        }
    };
    let (rows, columns): (Vec<_>, Vec<_>) = (
        sizes.iter().copied().map(show::bytes).collect(),
        nodes.iter().copied().map(show::number).collect(),
    );
    Grid {
        row_title: "Message",
        column_title: "Nodes",
        rows: &rows,
        columns: &columns,
        cell: &cell,
        legend: &LEGEND,
    }
    .draw(sheet)
}
