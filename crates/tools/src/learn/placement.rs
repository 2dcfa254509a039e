//! `placement`: how the order of ranks moves a ring's load.

use fabricalc_figures::Ink;
use fabricalc_figures::bars::{self, Bar};
use fabricalc_figures::drawing::{Action, Anchor, Frame, Paint, Sheet};
use fabricalc_formats::rank_list;
use fabricalc_model::allreduce::{self, Tier, ring_bytes};
use fabricalc_model::finding::Code as _;
use fabricalc_model::placement::{MOST_RANKS, Mapping, Seat, crossings, hop, ring};
use fabricalc_model::{codes, show};
use serde::Serialize;

use super::fields::latency;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::Field;
use fabricalc_kit::file::File;
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::tool::{Files, Takes};
use fabricalc_kit::view::{Annotate, Table, View};
use fabricalc_model::choice::Choice;

const RATES: &str = "Rates and latencies";
const LISTED: &str = "listed";
const HOPS: [(Paint, &str); 3] = [
    (Paint::stroke(Ink::Wire, 1.2), "inside a node"),
    (Paint::stroke(Ink::Accent, 1.5), "along a rail"),
    (Paint::stroke(Ink::Second, 1.5).dashed(), "across rails, through a spine"),
];

codes!(
    enum Code {
        /// The hosts of a rank list have unequal numbers of ranks.
        UnevenHosts = "uneven-hosts",
    }
);

inputs! {
    pub struct Input {
        /// Block fills a node at a time; cyclic deals ranks round the nodes; snake is block,
        /// reversed on every other node.
        mapping: Mapping = Field::choice::<Mapping>("Mapping", "block"),
        /// Nodes in the job.
        nodes: u32 = Field::count("Nodes", 1, MOST_RANKS, "64").steps(1.0, 128.0, 1.0),
        /// Ranks on each node.
        gpus_per_node: u32 = Field::count("GPUs per node", 1, 1024, "8").steps(1.0, 16.0, 1.0),
        /// Rails; a GPU uses the rail of its index modulo this.
        rails: u32 = Field::count("Rails", 1, 1024, "8").steps(1.0, 16.0, 1.0),
        /// Each rank's buffer.
        bytes: f64 = Field::size("Message", "1GiB"),
        /// Seeds the random mapping, which shuffles as Python's random.Random(seed) does.
        seed: u32 = Field::seed("7"),
        /// The rate between nodes.
        inter_gbs: f64 = Field::rate("Rate between", "25").under(RATES),
        /// The latency of a step between nodes.
        alpha_inter_us: f64 = latency("Step between", "3").under(RATES),
        /// The rate inside a node, which sets the pace only when there is one node.
        intra_gbs: f64 = Field::rate("Rate in a node", "100").under(RATES),
        /// The latency of a step inside a node.
        alpha_intra_us: f64 = latency("Step in a node", "1").under(RATES),
    }
}

pub struct Placement {
    ranks: u32,
    chosen: Score,
    pace_s: f64,
    mappings: Vec<Score>,
    nodes: u32,
    gpus_per_node: u32,
    listed: Option<Vec<Seat>>,
}

#[derive(Clone, Serialize)]
struct Score {
    mapping: &'static str,
    cross_node: u32,
    cross_rail: u32,
    fabric_bytes: f64,
    spine_bytes: f64,
}

impl Tool for Placement {
    type Input = Input;

    const ABOUT: About = About {
        name: "placement",
        title: "Rank placement",
        question: Question::Learn,
        summary: "How does the order of ranks load the fabric?",
        examples: &["--mapping snake --nodes 63", "ranks.csv"],
        files: Some(Files {
            label: "Or score your own list",
            help: "A line for each rank: its number, host and device. The Rank lines of \
                   nccl-tests work too",
            takes: Takes::Typed("0 node-a 0\n1 node-a 1\n2 node-b 1\n3 node-b 0"),
            leads: false,
        }),
        codes: &[Code::MEANINGS],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let listed = context.only_file()?.map(|file| file.read(rank_list::read)).transpose()?;
        if listed.is_some() {
            context.replaces(&["mapping", "nodes", "gpus-per-node"], "your list decides");
        }
        let (nodes, gpus_per_node) = match &listed {
            Some(seats) => {
                let nodes = seats.iter().map(|seat| seat.node + 1).max().unwrap_or(1);
                (nodes, (seats.len() as u32).div_ceil(nodes))
            }
            None if u64::from(input.nodes) * u64::from(input.gpus_per_node) > MOST_RANKS.into() => {
                let (nodes, most) = (show::count(input.nodes), show::count(MOST_RANKS));
                let message = format!(
                    "{nodes} nodes of {} are more than the limit of {most} ranks",
                    input.gpus_per_node
                );
                return Err(
                    Refusal::of("nodes", message).try_values([MOST_RANKS / input.gpus_per_node])
                );
            }
            None => (input.nodes, input.gpus_per_node),
        };
        let score = |mapping, seats: &[Seat]| {
            let (found, each) =
                (crossings(seats, input.rails), ring_bytes(input.bytes, seats.len() as u64));
            let [fabric_bytes, spine_bytes] =
                [found.cross_node, found.cross_rail].map(|links| f64::from(links) * each);
            Score {
                mapping,
                cross_node: found.cross_node,
                cross_rail: found.cross_rail,
                fabric_bytes,
                spine_bytes,
            }
        };
        let mut mappings: Vec<Score> = Mapping::ALL
            .iter()
            .map(|m| score(m.name(), &m.seats(nodes, gpus_per_node, input.seed)))
            .collect();
        mappings.extend(listed.iter().map(|seats| score(LISTED, seats)));
        let ranks = listed.as_ref().map_or(nodes * gpus_per_node, |seats| seats.len() as u32);
        if ranks != nodes * gpus_per_node {
            context.findings.warn(
                Code::UnevenHosts,
                format!(
                    "The hosts have unequal numbers of ranks; the other mappings are for {nodes} \
                     nodes of {gpus_per_node}."
                ),
            );
        }
        context.carried =
            listed.as_ref().map(|seats| File::text("ranks.txt", rank_list::write(seats)));

        // A flat ring's pace depends only on its length and on whether it leaves a node.
        let (ring_nodes, ring_gpus) = if nodes > 1 { (ranks, 1) } else { (1, ranks) };
        let fast = Tier { gbs: input.intra_gbs, step_us: input.alpha_intra_us };
        let slow = Tier { gbs: input.inter_gbs, step_us: input.alpha_inter_us };
        let ring = allreduce::Setup {
            nodes: ring_nodes,
            gpus_per_node: ring_gpus,
            bytes: input.bytes,
            fast,
            slow,
            phase_us: 0.0,
        };
        let name = if listed.is_some() { LISTED } else { input.mapping.name() };
        let chosen =
            mappings.iter().find(|score| score.mapping == name).expect("it was scored").clone();
        Ok(Self {
            ranks,
            chosen,
            pace_s: ring.flat().seconds,
            mappings,
            nodes,
            gpus_per_node,
            listed,
        })
    }

    fn results(&self) -> Results {
        Results::default()
            .exact("ranks", self.ranks)
            .each(Basis::Exact, &self.chosen)
            .modelled("pace_s", self.pace_s)
            .exact("mappings", &self.mappings)
    }

    fn present(&self, input: &Input, view: &mut View) {
        let (Score { mapping, cross_node, cross_rail, fabric_bytes, spine_bytes }, pace) =
            (&self.chosen, show::seconds(self.pace_s));
        let [fabric, spine] = [*fabric_bytes, *spine_bytes].map(show::decimal_bytes);
        view.sentence = format!(
            "The {mapping} mapping puts {} of the ring's {} on the fabric and {} across rails. \
             The modelled pace is {pace} under every mapping.",
            show::count(*cross_node),
            show::counted(self.ranks, "link"),
            show::count(*cross_rail),
        );
        view.key_figure(
            "On the fabric",
            fabric.clone(),
            format!("over {}", show::counted(*cross_node, "cross-node link")),
            Basis::Exact,
        );
        view.key_figure(
            "Through spines",
            spine.clone(),
            format!("over {}", show::counted(*cross_rail, "cross-rail link")),
            Basis::Exact,
        );
        view.key_figure("Pace", pace.clone(), "set by the slowest link".into(), Basis::Modelled);

        // An odd count stays odd, because it changes what snake does.
        let (nodes, gpus) = (self.nodes.min(4 + self.nodes % 2), self.gpus_per_node.min(8));
        let mut rings: Vec<_> =
            Mapping::ALL.iter().map(|m| (m.name(), m.seats(nodes, gpus, input.seed))).collect();
        rings.extend(self.listed.iter().map(|seats| (LISTED, seats.clone())));
        let small = if (nodes, gpus) == (self.nodes, self.gpus_per_node) {
            String::new()
        } else {
            format!(" Drawn for {nodes} nodes of {gpus}.")
        };
        view.drawing("The ring over nodes and rails", &|sheet| {
            draw_rings(sheet, &rings, mapping, input.rails)
        })
        .caption(format!(
            "Each column is a node and each row a GPU position. Numbers are ranks.{small}"
        ));
        let bar = |score: &Score| Bar {
            label: score.mapping.into(),
            parts: vec![score.fabric_bytes - score.spine_bytes, score.spine_bytes],
            total: show::decimal_bytes(score.fabric_bytes),
        };
        let bars: Vec<Bar> = self.mappings.iter().map(bar).collect();
        let legend = [
            (Paint::boxed(Ink::AccentSoft, Ink::Accent), HOPS[1].1),
            (Paint::fill(Ink::Second), HOPS[2].1),
        ];
        view.drawing("Load on the fabric", &|sheet| {
            bars::draw(sheet, &bars, &legend, show::decimal_bytes)
        });
        let mut table = Table::new(&[
            "Mapping",
            "Cross-node links",
            "Cross-rail links",
            "Fabric bytes",
            "Spine bytes",
            "Pace",
        ]);
        for score in &self.mappings {
            let [fabric, spine] = [score.fabric_bytes, score.spine_bytes].map(show::decimal_bytes);
            let row = table.row([
                score.mapping.into(),
                show::count(score.cross_node),
                show::count(score.cross_rail),
                fabric,
                spine,
                pace.clone(),
            ]);
            row.stands_out = score.mapping == *mapping;
            row.actions
                .extend(self.listed.is_none().then(|| Action::set("mapping", score.mapping)));
        }
        view.table("Side by side", table).caption(
            "Load is a sum over links, so it moves. The pace is a maximum over them, so it does \
             not.",
        );

        let (ranks, each) = (
            show::count(self.ranks),
            show::decimal_bytes(ring_bytes(input.bytes, self.ranks.into())),
        );
        view.step(
            "Each link carries",
            format!("2 × {} × ({ranks} − 1) ÷ {ranks} = {each}", show::bytes(input.bytes)),
        );
        view.step("Fabric bytes", format!("{} × {each} = {fabric}", show::count(*cross_node)));
        view.step("Spine bytes", format!("{} × {each} = {spine}", show::count(*cross_rail)));
        let (rate, step) = if self.nodes > 1 {
            (input.inter_gbs, input.alpha_inter_us)
        } else {
            (input.intra_gbs, input.alpha_intra_us)
        };
        view.step(
            "Pace",
            format!(
                "{each} ÷ {} + 2 × ({ranks} − 1) × {} = {pace}",
                show::gbs(rate),
                show::seconds(step * 1e-6)
            ),
        );
        view.leave_out(&[
            "Contention. Every link is given its full rate; on a shared or oversubscribed fabric \
             the extra load does cost time. Time the same job under two mappings.",
            "A library's own ring. NCCL reorders ranks within a node and can move data to the \
             right rail over NVLink: NCCL_DEBUG=INFO prints its rings.",
        ]);
    }

    fn is_slow(input: &Input) -> bool {
        u64::from(input.nodes) * u64::from(input.gpus_per_node) > 16_384
    }
}

fn draw_rings(sheet: &mut Sheet, rings: &[(&str, Vec<Seat>)], chosen: &str, rails: u32) -> f64 {
    const PITCH: f64 = 23.0;
    let is_drawn = |seat: Seat| seat.node < 5 && seat.local < 8;
    let extent = |of: fn(&Seat) -> u32| {
        rings
            .iter()
            .flat_map(|(_, seats)| seats)
            .filter(|&&s| is_drawn(s))
            .map(of)
            .max()
            .unwrap_or(0)
            + 1
    };
    let (nodes, rows) = (f64::from(extent(|seat| seat.node)), f64::from(extent(|seat| seat.local)));
    let across = if sheet.width > 500.0 { if rings.len() > 4 { 3 } else { 4 } } else { 2 };
    let (width, height) = (sheet.width / across as f64, rows * PITCH + 40.0);
    for (panel, (name, seats)) in rings.iter().enumerate() {
        let (left, top) = ((panel % across) as f64 * width, (panel / across) as f64 * height);
        let column = |node: f64| left + 8.0 + (node + 0.5) * (width - 16.0) / nodes;
        let at =
            |seat: Seat| (column(seat.node.into()), top + 34.0 + f64::from(seat.local) * PITCH);
        if *name == chosen {
            sheet.rect(
                Frame::new(left + 1.0, top + 1.0, width - 2.0, height - 6.0),
                6.0,
                Paint::stroke(Ink::Accent, 1.0),
            );
        }
        sheet.bold((left + width / 2.0, top + 12.0), name, Anchor::Middle, Ink::Text);
        for node in 0..nodes as u32 {
            sheet.rect(
                Frame::new(column(node.into()) - 11.5, top + 22.0, 23.0, rows * PITCH + 1.0),
                11.0,
                Paint::fill(Ink::Soft),
            );
        }
        for (from, to) in ring(seats).filter(|&(from, to)| is_drawn(from) && is_drawn(to)) {
            let (a, b, paint) = (at(from), at(to), HOPS[hop(from, to, rails) as usize].0);
            // A straight line along a row or column would hide behind the ranks that it passes.
            let bend = |far: bool| if far { 20.0 } else { 0.0 };
            let sideways = bend(from.node == to.node && from.local.abs_diff(to.local) > 1);
            let down = bend(from.local == to.local && from.node.abs_diff(to.node) > 1);
            sheet.curve(a, (a.0.midpoint(b.0) + sideways, a.1.midpoint(b.1) + down), b, paint);
        }
        for (rank, &seat) in seats.iter().enumerate().filter(|(_, seat)| is_drawn(**seat)) {
            sheet.circle(at(seat), 8.5, Paint::boxed(Ink::Panel, Ink::Wire));
            sheet.text(
                at(seat),
                &if rank < 1000 { rank.to_string() } else { "…".into() },
                Anchor::Middle,
                Ink::Text,
            );
        }
    }
    sheet.legend(rings.len().div_ceil(across) as f64 * height, &HOPS)
}
