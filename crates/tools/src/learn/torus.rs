//! `torus`: what a grid of direct links gives up as it grows.

use fabricalc_fabric::lattice::LONGEST_SIDE;
use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Action, Paint, Sheet};
use fabricalc_model::finding::Code as _;
use fabricalc_model::torus::{Grid, all_to_all_floor, arrangements, equal_side, side_within};
use fabricalc_model::{codes, fat_tree, show};

use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Accepts, Field, Slider};
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::values::Values;
use fabricalc_kit::view::{Annotate, Table, View};

use crate::inputs::sides;

const MOST_NODES: u32 = 1 << 30;
const MOST_DIMS: u32 = 30;
/// The most nodes that are offered to the designer.
const MOST_WIRED: u32 = 1 << 16;

inputs! {
    pub struct Input {
        /// Nodes in all, with equal sides; it must be a whole power.
        nodes: u32 = Field::count("Nodes", 2, MOST_NODES, "4096")
            .sliding(Slider::Depending(node_stops))
            .giving_way_to("shape"),
        /// Dimensions, with equal sides.
        dims: u32 = Field::count("Dimensions", 1, MOST_DIMS, "3")
            .sliding(Slider::Depending(dimension_stops))
            .giving_way_to("shape"),
        /// Sides, such as 4x4x8, in place of nodes and dimensions.
        shape: Option<String> =
            Field::new("Or sides, such as 4x4x8", Accepts::Text, "equal").optional(),
        /// Leave out the wraparound links.
        mesh: bool = Field::new("Mesh: no wraparound", Accepts::Flag, "off"),
        /// What each node sends in all, in an all-to-all.
        bytes: f64 = Field::size("Bytes per node", "1GiB"),
        /// The rate of a link, one way.
        link_gbs: f64 = Field::rate("Link rate", "50"),
        /// Ports on a switch of the fat-tree that it is compared with.
        radix: u32 = Field::count("Fat-tree radix", 4, 1024, "64").under("Comparison"),
    }
}

fn node_stops(values: &Values) -> Vec<f64> {
    let sides = [2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 256, 512, 1024, 4096u32];
    sides
        .iter()
        .filter_map(|side| side.checked_pow(values.get("dims")?))
        .filter(|&n| n <= MOST_NODES)
        .map(f64::from)
        .collect()
}

fn dimension_stops(values: &Values) -> Vec<f64> {
    let nodes = values.get("nodes").unwrap_or(MOST_NODES);
    (1..=MOST_DIMS).filter(|&dims| equal_side(nodes, dims).is_some()).map(f64::from).collect()
}

codes!(
    enum Code {
        /// The sides were given, so the nodes and the dimensions are not used.
        ShapeDecides = "shape-decides",
        /// The bisection is the best cut known, which may not be the least.
        Approximate = "approximate",
    }
);

pub struct Torus {
    nodes: u32,
    sides: Vec<u32>,
    links_per_node: u32,
    diameter: u32,
    bisection_links: u32,
    bisection_fraction: f64,
    all_to_all_floor_s: f64,
    full_duplex_floor_s: f64,
    grid: Grid,
}

impl Tool for Torus {
    type Input = Input;

    const ABOUT: About = About {
        name: "torus",
        title: "Torus",
        question: Question::Learn,
        summary: "What does a torus or mesh give up as it grows?",
        examples: &["--nodes 4096 --dims 4", "--shape 4x4x8 --mesh"],
        files: None,
        codes: &[Code::MEANINGS],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let grid = match &input.shape {
            Some(shape) => shaped(shape, !input.mesh)?,
            None => equal(input)?,
        };
        if input.shape.is_some() {
            context.ignores(&["nodes", "dims"], "the sides decide");
        }
        if input.shape.is_some()
            && (grid.nodes(), grid.sides().len()) != (input.nodes, input.dims as usize)
        {
            context.findings.info(
                Code::ShapeDecides,
                format!(
                    "The sides decide: {} in all. Nodes and dimensions are not used.",
                    show::counted(grid.nodes(), "node")
                ),
            );
        }
        if !grid.is_bisection_exact() {
            context.findings.info(
                Code::Approximate,
                "The bisection is approximate: with unequal sides and an odd longest one, this is \
                 the best cut known here.",
            );
        }
        let floor = all_to_all_floor(grid.bisection_fraction(), input.bytes, input.link_gbs);
        Ok(Self {
            nodes: grid.nodes(),
            sides: grid.sides().to_vec(),
            links_per_node: grid.links_per_node(),
            diameter: grid.diameter(),
            bisection_links: grid.bisection_links(),
            bisection_fraction: grid.bisection_fraction(),
            all_to_all_floor_s: floor,
            full_duplex_floor_s: floor / 2.0,
            grid,
        })
    }

    fn results(&self) -> Results {
        Results::default()
            .exact("nodes", self.nodes)
            .exact("sides", &self.sides)
            .exact("links_per_node", self.links_per_node)
            .exact("diameter", self.diameter)
            .with(self.bisection_basis(), "bisection_links", self.bisection_links)
            .with(self.bisection_basis(), "bisection_fraction", self.bisection_fraction)
            .modelled("all_to_all_floor_s", self.all_to_all_floor_s)
            .modelled("full_duplex_floor_s", self.full_duplex_floor_s)
    }

    fn present(&self, input: &Input, view: &mut View) {
        let (grid, share) = (&self.grid, show::percent(self.bisection_fraction));
        let (links, hops) =
            (show::counted(self.bisection_links, "link"), show::counted(self.diameter, "hop"));
        view.sentence = format!(
            "A {} is {hops} across, and cutting it in half severs {links}: {share} of full \
             bisection.",
            name(grid)
        );
        view.key_figure(
            "Links per node",
            show::count(self.links_per_node),
            show::counted(self.sides.len() as u64, "dimension"),
            Basis::Exact,
        );
        view.key_figure(
            "Diameter",
            show::count(self.diameter),
            "hops, at the most".into(),
            Basis::Exact,
        );
        view.key_figure(
            "Bisection",
            show::count(self.bisection_links),
            format!("links, {share} of full"),
            self.bisection_basis(),
        );
        let duplex = format!("{} at full duplex", show::seconds(self.full_duplex_floor_s));
        view.key_figure(
            "All-to-all floor",
            show::seconds(self.all_to_all_floor_s),
            duplex,
            Basis::Modelled,
        );

        view.chart("Bisection falls with size", || self.falling_share()).caption(
            "Nodes grow with the volume and the cut only with a face. A 1:1 fat-tree stays at \
             100%.",
        );
        let drawable =
            Some(grid.clone()).filter(|grid| grid.sides().len() == 2 && grid.sides()[0] <= 12);
        if let Some(small) = drawable.or_else(|| Grid::new(&[6, 6], grid.wraps)) {
            let wraps = if small.wraps { " It must sever the wraparound too." } else { "" };
            view.drawing(&format!("The cut, on a {}", name(&small)), &|sheet| {
                draw_cut(sheet, &small)
            })
            .caption(format!(
                "In this drawing the cut takes {}.{wraps}",
                show::counted(small.bisection_links(), "link")
            ));
        }
        let table = view.table( &format!("Ways to arrange {}", show::counted(self.nodes, "node")),
            self.comparison(input),
        )
        .caption(
            "The most even sides for each number of dimensions. More of them buy bisection at the \
             price of ports. A fat-tree's diameter counts links to and between switches.",
        );
        if let Some(inputs) = self.as_designed() {
            table.open_afresh("Wire it, and load it with all-to-all traffic", "load", &inputs);
        }
        self.explain(input, view);
    }
}

fn equal(input: &Input) -> Result<Grid, Refusal> {
    let Input { nodes, dims, .. } = *input;
    equal_side(nodes, dims)
        .and_then(|side| Grid::new(&vec![side; dims as usize], !input.mesh))
        .ok_or_else(|| {
            let below = side_within(nodes, dims);
            let near = [below, below + 1]
                .into_iter()
                .filter_map(|side| side.checked_pow(dims))
                .filter(|n| (2..=MOST_NODES).contains(n));
            let refusal = Refusal::of(
                "nodes",
                format!("{} is not a whole side to the power {dims}", show::count(nodes)),
            )
            .try_values(near);
            let unequal = arrangements(nodes, true).into_iter().nth(dims as usize - 1);
            unequal
                .iter()
                .fold(refusal, |refusal, grid| refusal.try_setting("shape", sides(grid, "x")))
        })
}

fn shaped(text: &str, wraps: bool) -> Result<Grid, Refusal> {
    let refuse = |why: &str| Refusal::of("shape", format!("{} {why}", show::quoted(text)));
    let sides = sides::read(text).ok_or_else(|| refuse(sides::NOT_SIDES))?;
    if sides
        .iter()
        .try_fold(1u32, |nodes, &side| nodes.checked_mul(side))
        .is_none_or(|nodes| nodes > MOST_NODES)
    {
        return Err(refuse(&format!("has more nodes than the most, {}", show::count(MOST_NODES))));
    }
    Grid::new(&sides, wraps).ok_or_else(|| refuse("is a single node, which has no links"))
}

fn sides(grid: &Grid, times: &str) -> String {
    grid.sides().iter().rev().map(u32::to_string).collect::<Vec<_>>().join(times)
}

fn name(grid: &Grid) -> String {
    match grid.sides() {
        [nodes] => {
            format!("{} of {}", if grid.wraps { "ring" } else { "line" }, show::count(*nodes))
        }
        _ => format!("{} {}", sides(grid, "×"), if grid.wraps { "torus" } else { "mesh" }),
    }
}

impl Torus {
    fn bisection_basis(&self) -> Basis {
        if self.grid.is_bisection_exact() { Basis::Exact } else { Basis::Modelled }
    }

    fn falling_share(&self) -> Chart {
        let own = self.sides.len() as u32;
        let largest = self.nodes.max(1 << 20);
        let mut chart = Chart::new(
            Axis::log("Nodes", Quantity::Count),
            Axis::log("Share of full bisection", Quantity::Percent),
        );
        let others = [2, 3, 4].into_iter().filter(|&dims| dims != own).take(2);
        for (dims, stroke) in
            [own].into_iter().chain(others).zip([Stroke::Solid, Stroke::Dashed, Stroke::Dotted])
        {
            let grids = super::fields::doublings(2, largest.into())
                .filter(|&side| (side as u32).checked_pow(dims).is_some_and(|n| n <= largest));
            let grids = grids
                .filter_map(|side| Grid::new(&vec![side as u32; dims as usize], self.grid.wraps));
            chart = chart.series(
                &format!("{dims}D"),
                stroke,
                grids.map(|grid| (grid.nodes().into(), grid.bisection_fraction())),
            );
        }
        let fat_tree =
            super::fields::doublings(4, largest.into()).map(|nodes| (nodes as f64, 1.0)).collect();
        chart.inked_series("fat-tree", Stroke::Solid, Ink::Wire, fat_tree).point(
            "yours",
            self.nodes.into(),
            self.bisection_fraction,
        )
    }

    fn comparison(&self, input: &Input) -> Table {
        let mut table = Table::new(&[
            "Arrangement",
            "Links per node",
            "Diameter",
            "Bisection links",
            "Of full",
            "All-to-all floor",
        ]);
        let row = |name: String, counts: [u32; 3], share: f64| {
            let [links, diameter, cut] = counts.map(show::count);
            [
                name,
                links,
                diameter,
                cut,
                show::percent(share),
                show::seconds(all_to_all_floor(share, input.bytes, input.link_gbs)),
            ]
        };
        let mut grids = arrangements(self.nodes, self.grid.wraps);
        if !grids.contains(&self.grid) {
            grids.insert(self.sides.len(), self.grid.clone());
        }
        for grid in grids {
            let row = table.row(row(
                name(&grid),
                [grid.links_per_node(), grid.diameter(), grid.bisection_links()],
                grid.bisection_fraction(),
            ));
            row.stands_out = grid == self.grid;
            row.actions = match grid.sides() {
                [first, .., last] if first != last => vec![Action::set("shape", sides(&grid, "x"))],
                all => vec![
                    Action::set("shape", ""),
                    Action::set("nodes", self.nodes),
                    Action::set("dims", all.len()),
                ],
            };
        }
        if let Some(levels) = fat_tree::levels_for(self.nodes.into(), input.radix) {
            let name =
                format!("fat-tree, {} of radix {}", show::counted(levels, "level"), input.radix);
            table.row(row(name, [1, fat_tree::link_traversals(levels), self.nodes / 2], 1.0));
        }
        table
    }

    /// The designer's inputs for it, with a host on each router, if it can be wired.
    fn as_designed(&self) -> Option<Vec<(&'static str, String)>> {
        let is_wired = self.grid.wraps
            && self.sides.len() <= 3
            && self.nodes <= MOST_WIRED
            && self.sides.iter().all(|side| (3..=LONGEST_SIDE).contains(side));
        let inputs = [
            ("layout", "torus".into()),
            ("shape", sides(&self.grid, "x")),
            ("gpus", self.nodes.to_string()),
            ("gpus-per-node", "1".into()),
            ("nics-per-node", "1".into()),
        ];
        is_wired.then(|| inputs.into())
    }

    fn explain(&self, input: &Input, view: &mut View) {
        let across = |&side: &u32| {
            if self.grid.wraps { format!("⌊{side}/2⌋") } else { format!("({side} − 1)") }
        };
        view.step(
            "Diameter",
            format!(
                "{} = {}",
                self.sides.iter().map(across).collect::<Vec<_>>().join(" + "),
                show::count(self.diameter)
            ),
        );
        let sections: Vec<String> = self.grid.cut_sections().into_iter().map(show::count).collect();
        let odd = if sections.len() > 1 {
            ", and of the middle slice that an odd side leaves"
        } else {
            ""
        };
        let (twice, links) = (
            if self.grid.wraps { " × 2 for the wraparound" } else { "" },
            show::count(self.bisection_links),
        );
        view.step(
            "Bisection",
            format!(
                "the cross-section of the longest side{odd}: ({}){twice} = {links}",
                sections.join(" + ")
            ),
        );
        let nodes = show::count(self.nodes);
        view.step(
            "Share of full",
            format!("{links} ÷ ({nodes} ÷ 2) = {}", show::percent(self.bisection_fraction)),
        );
        let (bytes, rate, floor) = (
            show::bytes(input.bytes),
            show::gbs(input.link_gbs),
            show::seconds(self.all_to_all_floor_s),
        );
        view.step(
            "All-to-all floor",
            format!(
                "({nodes} × {bytes} ÷ 2) ÷ ({links} × {rate}) = {floor}. That charges both \
                 directions to one rate; full-duplex links halve it"
            ),
        );
        view.leave_out(&[
            "Local traffic. A halo exchange is one hop in any number of dimensions, and gains \
             nothing from more bisection.",
            "Latency, routing and congestion. The floor assumes that the cut is kept full: time \
             an all-to-all to see how near a real one comes.",
            "Twisted wraparound links and cable lengths.",
        ]);
    }
}

fn draw_cut(sheet: &mut Sheet, grid: &Grid) -> f64 {
    const KEPT: Paint = Paint::stroke(Ink::Wire, 1.0);
    const CUT: Paint = Paint::stroke(Ink::Second, 2.0).dashed();
    const HALVES: [Paint; 2] = [Paint::fill(Ink::Accent), Paint::boxed(Ink::Panel, Ink::Accent)];
    let (columns, rows) = (grid.sides()[0], grid.sides()[1]);
    let pitch = ((sheet.width - 50.0) / f64::from(columns)).min(34.0);
    let left = (sheet.width - pitch * f64::from(columns - 1)) / 2.0;
    let at = |(column, row): (u32, u32)| {
        (left + f64::from(column) * pitch, 18.0 + f64::from(row) * pitch)
    };
    let half = |(column, row): (u32, u32)| usize::from(column * rows + row >= grid.nodes() / 2);
    let nodes = || (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));
    for (from @ (column, row), is_across) in nodes().flat_map(|node| [(node, true), (node, false)])
    {
        let to = if is_across { ((column + 1) % columns, row) } else { (column, (row + 1) % rows) };
        let (paint, a, b) = (if half(from) == half(to) { KEPT } else { CUT }, at(from), at(to));
        if to > from {
            sheet.line(&[a, b], paint);
        } else if grid.wraps {
            let bend = if is_across {
                (a.0.midpoint(b.0), a.1 - 0.8 * pitch)
            } else {
                (a.0 - 0.8 * pitch, a.1.midpoint(b.1))
            };
            sheet.curve(a, bend, b, if paint == KEPT { KEPT.faded(0.5) } else { paint });
        }
    }
    for node in nodes() {
        sheet.circle(at(node), 5.0, HALVES[half(node)]);
    }
    sheet.legend(
        at((0, rows - 1)).1 + 14.0,
        &[(HALVES[0], "one half"), (HALVES[1], "the other"), (CUT, "cut link")],
    )
}
